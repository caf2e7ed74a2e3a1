//! The arguments of `wireproof ai generate`, `stream` and `embed`, as a call.

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::value_parser;
use serde::de::DeserializeOwned;
use wireproof_mapping::{
    Call, Error, Location, Media, Message, Operation, REPLY_LIMIT, Result, Role, ToolChoice, codes,
};
use wireproof_plumbing::text_of;

const MESSAGES: &str = r#"[{"role": "user", "content": …}], with earlier `message`s and {"role": "tool", "id": …, "content": …}; `content` is text, so give JSON as a string, and a system message as --instructions"#;

#[derive(clap::Args)]
pub struct Prompt {
    /// What to ask; `-` reads it from stdin
    #[arg(required_unless_present = "messages")]
    prompt: Option<String>,
    /// The conversation so far, as a JSON list; a prompt is added at its end
    #[arg(long, value_name = "FILE")]
    messages: Option<PathBuf>,
    /// The tools that the model may call, as a JSON list
    #[arg(long, value_name = "FILE")]
    tools: Option<PathBuf>,
    /// Which of them it may call: auto, none, required, or one tool's name
    #[arg(long, value_name = "CHOICE", requires = "tools")]
    tool_choice: Option<String>,
    /// An image to send with the prompt: PNG, JPEG, GIF or WebP. May be repeated
    #[arg(long, value_name = "FILE")]
    image: Vec<PathBuf>,
    /// A PDF to send with the prompt. May be repeated
    #[arg(long, value_name = "FILE")]
    file: Vec<PathBuf>,
    /// A JSON Schema that the answer must fit
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    /// The most tokens to generate
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    max_output: Option<u64>,
    /// Standing instructions for the model
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    instructions: Option<String>,
    /// The model [default: the app's]
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
}

#[derive(clap::Args)]
pub struct Texts {
    /// The texts to embed
    #[arg(required = true, value_name = "TEXT")]
    texts: Vec<String>,
    /// The size of each vector [default: the app's, or the model's]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    dimensions: Option<u64>,
    /// The model [default: the app's embedding model]
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
}

impl Prompt {
    pub async fn into_call(self, op: Operation) -> Result<Call> {
        let mut call = Call::default();
        call.schema = self.schema.as_deref().map(|file| read_json(file, "the schema", "a JSON Schema")).transpose()?;
        if let Some(file) = &self.tools {
            call.tools = read_json(file, "the list of tools", r#"[{"name": …, "description": …, "parameters": …}]"#)?;
        }
        if let Some(file) = &self.messages {
            call.messages = read_json(file, "the conversation", MESSAGES)?;
        }
        call.tool_choice = self.tool_choice.map(|word| match word.as_str() {
            "auto" => ToolChoice::Auto,
            "none" => ToolChoice::None,
            "required" => ToolChoice::Required,
            _ => ToolChoice::Named(word),
        });
        let prompt = match self.prompt.as_deref() {
            Some("-") => Some(crate::interrupt::blocking(|| read_text(Path::new("stdin"), std::io::stdin())).await??),
            _ => self.prompt,
        };
        call.messages.extend(prompt.map(|prompt| Message::new(Role::User, prompt)));
        for (paths, is_image) in [(&self.image, true), (&self.file, false)] {
            for path in paths {
                call = call.media(read_media(path, is_image)?);
            }
        }
        (call.op, call.model) = (op, self.model);
        (call.max_output, call.instructions) = (self.max_output, self.instructions);
        Ok(call)
    }
}

impl Texts {
    pub fn into_call(self) -> Call {
        let mut call = Call::embed(self.texts);
        (call.dimensions, call.model) = (self.dimensions, self.model);
        call
    }
}

fn read_text(name: &Path, from: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    from.take(REPLY_LIMIT as u64 + 1).read_to_end(&mut bytes).map_err(|error| Error::io("read", name, error))?;
    if bytes.len() > REPLY_LIMIT {
        let message = format!("{} is over the limit of {} MiB", name.display(), REPLY_LIMIT >> 20);
        return Err(Error::new(codes::AI_BAD_CALL, message).remedy("send less in one call"));
    }
    let text = text_of(&bytes).whole().map_err(|line| {
        Error::new(codes::AI_BAD_CALL, format!("{} isn't UTF-8 text: see line {line}", name.display()))
            .remedy("save it as UTF-8")
    })?;
    Ok(text.into_owned())
}

/// `what` names the file's content in an error, and `shape` shows how it is written.
fn read_json<T: DeserializeOwned>(file: &Path, what: &str, shape: &str) -> Result<T> {
    let text = read_text(file, std::fs::File::open(file).map_err(|error| Error::io("read", file, error))?)?;
    serde_json::from_str(&text).map_err(|error| {
        let cause = error.to_string().replace("a sequence", "a list").replace("map,", "object,");
        let (message, remedy) = match error.is_data() {
            true => (format!("{what} can't be read: {cause}"), format!("write it as {shape}")),
            false => (format!("{what} isn't JSON: {cause}"), "mend the JSON on this line".to_owned()),
        };
        Error::new(codes::AI_BAD_CALL, message)
            .at(Location::at_line(file.display().to_string(), &text, error.line(), error.column()))
            .remedy(remedy)
    })
}

fn read_media(path: &Path, must_be_image: bool) -> Result<Media> {
    if path.to_string_lossy().contains("://") {
        return Err(Error::new(codes::AI_BAD_CALL, format!("{} is a URL, and no file", path.display()))
            .remedy(r#"download it, or give it in --messages as "media": [{"media_type": …, "url": …}]"#));
    }
    let media = Media::read(path)?;
    if must_be_image && !media.is_image() {
        let message = format!("{} is {}, and no image", path.display(), media.media_type);
        return Err(Error::new(codes::AI_BAD_CALL, message).remedy("send it with --file"));
    }
    Ok(media)
}
