//! Makes the call of `wireproof ai generate`, `stream` or `embed`, and prints its reply.

use serde::Serialize;
use serde_json::{Value, json};
use wireproof_mapping::{Call, Message, Operation, Outcome, Reply, Result, ToolCall, Usage};
use wireproof_runtime::{AiOptions, App};

use crate::exit::Exit;
use crate::output::{Output, safe, safe_line};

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
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_calls: Option<&'a [ToolCall]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<MessageDocument<'a>>,
}

/// The assistant's message, with every member that programs rely on.
#[derive(Serialize)]
struct MessageDocument<'a> {
    role: &'static str,
    content: &'a str,
    tool_calls: &'a [ToolCall],
    state: &'a Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    written_by: &'a Option<String>,
}

impl<'a> From<&'a Message> for MessageDocument<'a> {
    fn from(message: &'a Message) -> Self {
        let Message { content, tool_calls, state, written_by, .. } = message;
        Self { role: "assistant", content, tool_calls, state, written_by }
    }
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
        let tool_calls = (!call.tools.is_empty()).then_some(&reply.tool_calls[..]);
        let message = reply.message.as_ref().map(MessageDocument::from);
        out.json_line(&Document {
            outcome: *outcome,
            text,
            vectors,
            value,
            refusal,
            usage: *usage,
            tool_calls,
            message,
        });
    } else {
        vectors.iter().for_each(|vector| out.json_line(vector));
        for ToolCall { id, name, arguments, .. } in &reply.tool_calls {
            out.line(safe_line(&format!("{name}({arguments})  id: {id}")));
        }
        explain(&reply, out);
    }
    Ok(Exit::verdict(matches!(reply.outcome, Outcome::Answered | Outcome::ToolCalls)))
}

fn explain(reply: &Reply, out: Output) {
    match (reply.outcome, &reply.refusal) {
        (Outcome::Answered, _) => {}
        (Outcome::ToolCalls, _) => {
            out.progress("To go on, run with --json, and pass its `message` and a result for each call in --messages.")
        }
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
