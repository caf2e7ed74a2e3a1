//! The JSON lines that an adapter reads and prints.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use wireproof_mapping::{
    Call, Error, Message, Operation, Outcome, Reply, Result, Role, Tool, ToolCall, ToolChoice, Usage, codes,
    drop_empty_fractions, whole_number,
};
use wireproof_secrets::Secret;
use zeroize::Zeroizing;

use super::process::failed;
use crate::json_text::json_text;
use crate::typed::shortened;
use crate::{Connection, Library};

const VERSION: u64 = 1;

/// The codes that an adapter's error may keep. Any other is the provider's failure.
const CODES: [&str; 6] = [
    codes::AI_NETWORK,
    codes::AI_TIMEOUT,
    codes::AI_BAD_REPLY,
    codes::AI_INCOMPLETE,
    codes::AI_SCHEMA_MISMATCH,
    codes::AI_UNSUPPORTED,
];

pub(super) enum Line {
    Piece(String),
    Result(Box<Result<Reply>>),
}

#[derive(Serialize)]
struct CallLine<'a> {
    op: Operation,
    host: &'a str,
    key: Option<&'a str>,
    model: Option<&'a str>,
    instructions: Option<&'a str>,
    messages: Option<&'a [Message]>,
    schema: Option<&'a Value>,
    max_output: Option<u64>,
    texts: Option<&'a [String]>,
    dimensions: Option<u64>,
    #[serde(flatten)]
    offer: Option<Offer<'a>>,
}

/// The members that only an adapter that fills `tools` is sent.
#[derive(Serialize)]
struct Offer<'a> {
    tools: Option<&'a [Tool]>,
    tool_choice: Option<&'a ToolChoice>,
}

#[derive(Deserialize)]
struct ResultLine {
    outcome: Outcome,
    text: Option<String>,
    value: Option<Value>,
    refusal: Option<String>,
    vectors: Option<Vec<Vec<f32>>>,
    usage: Option<UsageLine>,
    tool_calls: Option<Vec<ToolCallLine>>,
    message: Option<Value>,
}

#[derive(Deserialize)]
struct ToolCallLine {
    id: Option<String>,
    name: Option<String>,
    #[serde(default)]
    arguments: Value,
}

#[derive(Deserialize)]
struct UsageLine {
    input: Option<u64>,
    output: Option<u64>,
    cached: Option<u64>,
}

#[derive(Deserialize)]
struct ErrorLine {
    code: Option<Value>,
    message: String,
    details: Option<Map<String, Value>>,
}

/// The adapter that is spoken to.
pub(super) struct Speaker {
    /// Its package and dialect, which mark the state that it writes.
    pub name: String,
    pub fills_tools: bool,
}

impl Speaker {
    /// The message with its state only if this adapter wrote that.
    fn for_adapter(&self, message: &Message) -> Message {
        let mut message = message.clone();
        let is_foreign =
            message.mapping_state_owner().is_some() || message.written_by.take().is_some_and(|by| by != self.name);
        message.state.take_if(|_| is_foreign || !self.fills_tools);
        message
    }
}

pub(super) fn call(connection: &Connection, call: &Call, to: &Speaker) -> Zeroizing<Vec<u8>> {
    let messages: Vec<Message> = call.messages.iter().map(|message| to.for_adapter(message)).collect();
    let embed = call.op == Operation::Embed;
    let line = CallLine {
        op: call.op,
        host: &connection.host,
        key: connection.key.as_ref().map(Secret::expose),
        model: call.model.as_deref(),
        instructions: call.instructions.as_deref(),
        messages: (!embed).then_some(&messages),
        schema: call.schema.as_ref(),
        max_output: call.max_output,
        texts: embed.then_some(&call.texts),
        dimensions: call.dimensions,
        offer: to.fills_tools.then(|| Offer {
            tools: Some(&call.tools[..]).filter(|tools| !tools.is_empty()),
            tool_choice: call.tool_choice.as_ref(),
        }),
    };
    // In ASCII, so that the adapter's locale and its idea of a line break don't matter.
    let text = Zeroizing::new(json_text(&line));
    let mut bytes = Zeroizing::new(Vec::with_capacity(text.len() + 1));
    for unit in text.encode_utf16() {
        match u8::try_from(unit).ok().filter(u8::is_ascii) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(format!("\\u{unit:04x}").bytes()),
        }
    }
    bytes.push(b'\n');
    bytes
}

fn trimmed(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii()
}

fn object(line: &[u8]) -> Option<Map<String, Value>> {
    Some(trimmed(line)).filter(|line| line.starts_with(b"{")).and_then(|line| serde_json::from_slice(line).ok())
}

/// The library, if this is the ready line.
pub(super) fn ready(line: &[u8]) -> Result<Option<Library>> {
    let Some(members) = object(line).filter(|members| members.contains_key("ready")) else { return Ok(None) };
    if members.get("ready").and_then(whole_number) != Some(VERSION) {
        let error = bad_line(line, &format!("this wireproof speaks protocol {VERSION}"));
        return Err(error.remedy(format!(r#"print {{"ready":{VERSION},"library":"…","version":"…"}}"#)));
    }
    let word = |name| members.get(name).and_then(Value::as_str).map_or("unknown".to_owned(), shortened);
    Ok(Some(Library { name: word("library"), version: word("version") }))
}

/// What a line says, unless it is only a log line.
pub(super) fn read(line: &[u8], from: &Speaker) -> Result<Option<Line>> {
    let Some(mut members) = object(line) else {
        let meant =
            [r#"{"outcome""#, r#"{"piece""#, r#"{"ok""#].iter().any(|s| trimmed(line).starts_with(s.as_bytes()));
        return if meant { Err(bad_line(line, "it isn't JSON in UTF-8")) } else { Ok(None) };
    };
    let bad = |error: serde_json::Error| bad_line(line, &error.to_string());
    if let Some(piece) = members.remove("piece") {
        return serde_json::from_value(piece).map(|piece| Some(Line::Piece(piece))).map_err(bad);
    }
    // A result that lacks its outcome would otherwise be logged, and waited out as a hang.
    let is_result = members.contains_key("usage") && ["text", "vectors"].iter().any(|name| members.contains_key(*name));
    if members.contains_key("outcome") || is_result {
        members.get_mut("usage").into_iter().for_each(drop_empty_fractions);
        // An adapter that doesn't fill `tools` may use these names for its own ends.
        members.retain(|name, _| from.fills_tools || !matches!(name.as_str(), "tool_calls" | "message"));
        return serde_json::from_value(members.into())
            .map(|line| Some(Line::Result(Box::new(Ok(reply(line, from))))))
            .map_err(bad);
    }
    if members.get("ok") == Some(&Value::Bool(false)) {
        let document = serde_json::from_value(members.remove("error").unwrap_or_default());
        return document.map(|line| Some(Line::Result(Box::new(Err(error(line)))))).map_err(bad);
    }
    Ok(None)
}

fn reply(line: ResultLine, from: &Speaker) -> Reply {
    let mut reply = Reply::new(line.outcome);
    reply.text = line.text.unwrap_or_default();
    reply.value = line.value;
    reply.refusal = line.refusal;
    reply.vectors = line.vectors;
    let call =
        |made: ToolCallLine| ToolCall::new(made.id.unwrap_or_default(), made.name.unwrap_or_default(), made.arguments);
    reply.tool_calls = line.tool_calls.into_iter().flatten().map(call).collect();
    let state = line.message.and_then(|mut message| message.get_mut("state").map(Value::take));
    reply.message = state.filter(|state| !state.is_null()).map(|state| {
        let mut message = Message::new(Role::Assistant, "");
        (message.state, message.written_by) = (Some(state), Some(from.name.clone()));
        message
    });
    let reported = line.usage.filter(|usage| usage.input.or(usage.output).is_some());
    reply.usage = reported.map(|u| Usage::new(u.input.unwrap_or(0), u.output.unwrap_or(0), u.cached.unwrap_or(0)));
    reply
}

fn error(line: ErrorLine) -> Error {
    let known = CODES.into_iter().find(|code| line.code.as_ref().is_some_and(|own| own == code));
    let mut error = Error::new(known.unwrap_or(codes::AI_PROVIDER), line.message);
    error.details = line.details.unwrap_or_default();
    for key in ["status", "retry_after"] {
        error.details.entry(key).or_insert(Value::Null);
    }
    error
}

fn bad_line(line: &[u8], why: &str) -> Error {
    failed(format!("the adapter printed a line that can't be read: {}", shortened(why)))
        .note(format!("it is: {}", shortened(&String::from_utf8_lossy(line))))
        .remedy("print what `wireproof ai … --json` prints")
}
