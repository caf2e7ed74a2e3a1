//! The arguments of `wireproof ai generate`, `stream` and `embed`, as a call.

use std::path::{Path, PathBuf};

use clap::value_parser;
use wireproof_mapping::{Call, Error, Media, Message, Operation, Result, Role, ToolChoice, codes};

use super::files::{self, read_text};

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
        call.schema = self.schema.as_deref().map(files::schema).transpose()?;
        call.tools = self.tools.as_deref().map(files::tools).transpose()?.unwrap_or_default();
        call.messages = self.messages.as_deref().map(files::messages).transpose()?.unwrap_or_default();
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
