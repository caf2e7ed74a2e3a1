//! `wireproof ai generate`, `stream` and `embed`.

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::value_parser;
use serde::Serialize;
use serde_json::{Value, json};
use wireproof_mapping::{Call, Error, Location, Operation, Outcome, REPLY_LIMIT, Reply, Result, Usage, codes};
use wireproof_runtime::{AiOptions, App};

use crate::exit::Exit;
use crate::output::{Output, safe};

#[derive(clap::Args)]
pub struct Prompt {
    /// What to ask; `-` reads it from stdin
    prompt: String,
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
        let schema = self.schema.as_deref().map(read_schema).transpose()?;
        let prompt = match self.prompt.as_str() {
            "-" => crate::interrupt::blocking(|| read_text(Path::new("stdin"), std::io::stdin())).await??,
            _ => self.prompt,
        };
        let mut call = Call::generate(prompt);
        (call.op, call.schema, call.model) = (op, schema, self.model);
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
    let text = String::from_utf8(bytes).map_err(|_| {
        Error::new(codes::AI_BAD_CALL, format!("{} isn't UTF-8 text", name.display())).remedy("save it as UTF-8")
    })?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

fn read_schema(file: &Path) -> Result<Value> {
    let text = read_text(file, std::fs::File::open(file).map_err(|error| Error::io("read", file, error))?)?;
    serde_json::from_str(&text).map_err(|error| {
        Error::new(codes::AI_BAD_CALL, format!("the schema isn't JSON: {error}"))
            .at(Location::at_line(file.display().to_string(), &text, error.line(), error.column()))
            .remedy("mend the JSON on this line")
    })
}

/// The result line. It is a struct so that a vector's numbers print as short as a float32's are.
#[derive(Serialize)]
struct Document<'a> {
    outcome: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    vectors: Option<&'a [Vec<f32>]>,
    value: &'a Option<Value>,
    refusal: &'a Option<String>,
    usage: Option<Usage>,
}

pub async fn run(call: &Call, app: &App, out: Output) -> Result<Exit> {
    let mut options = AiOptions::default();
    options.notify = Some(out.notify());
    let ai = app.ai_with(options)?;
    let mut screen = Screen { out, started: false, mid_line: false };
    let mut on_piece =
        |piece: &str| if out.json { out.json_line(&json!({ "piece": piece })) } else { screen.write(piece) };
    let result = ai.call(call, &mut on_piece).await;
    if let Some(reply) = result.as_ref().ok().filter(|_| !out.json && !screen.started) {
        screen.write(&reply.text);
    }
    screen.end_line();
    let reply = result?;

    let embed = call.op == Operation::Embed;
    let vectors = reply.vectors.as_deref().unwrap_or_default();
    if out.json {
        let Reply { outcome, value, refusal, usage, .. } = &reply;
        let (text, vectors) = ((!embed).then_some(reply.text.as_str()), embed.then_some(vectors));
        out.json_line(&Document { outcome: *outcome, text, vectors, value, refusal, usage: *usage });
    } else {
        vectors.iter().for_each(|vector| out.json_line(vector));
        explain(&reply, out);
    }
    Ok(Exit::verdict(reply.outcome == Outcome::Answered))
}

fn explain(reply: &Reply, out: Output) {
    match (reply.outcome, &reply.refusal) {
        (Outcome::Answered, _) => {}
        (Outcome::OverBudget, _) => out.warning("over budget: the answer was cut off at the limit; raise --max-output"),
        (_, Some(wording)) => out.warning(&format!("refused: {wording}")),
        (_, None) => out.warning("refused: the model or a filter declined to answer"),
    }
    out.detail(1, &reply.usage.map_or("tokens: not reported".to_owned(), |usage| format!("tokens: {usage}")));
}

/// An answer's text on stdout.
struct Screen {
    out: Output,
    started: bool,
    mid_line: bool,
}

impl Screen {
    fn write(&mut self, text: &str) {
        if !text.is_empty() {
            self.out.write(safe(text));
            (self.started, self.mid_line) = (true, !text.ends_with('\n'));
        }
    }

    fn end_line(self) {
        if self.mid_line {
            self.out.line("");
        }
    }
}
