//! The JSON in which a test writes a reply of its own.

use std::time::Duration;

use serde_json::Value;
use wireproof_mapping::manifest::ErrorName;
use wireproof_mapping::{Outcome, Usage};

use super::cases;
use super::members::{Members, Mistake, each};
use super::scripted_reply::{ScriptedReply, WantedCall, excerpt, pieces_of};
use super::when::{self, When};
use crate::Failure;

/// How many replies one prefix may have waiting.
const MAX_QUEUED: usize = 10_000;
const MAX_CALLS: usize = 1000;

const KEYS: [&str; 15] = [
    "when",
    "case",
    "text",
    "pieces",
    "value",
    "tool_calls",
    "thinking",
    "outcome",
    "refusal",
    "usage",
    "vectors",
    "error",
    "fault",
    "delay_ms",
    "pace_ms",
];
/// Of each list, a reply has one key at most.
const EXCLUSIVE: [&[&str]; 2] =
    [&["text", "pieces", "value", "vectors", "error"], &["tool_calls", "value", "vectors", "error"]];

/// One reply or a list of them, for a queue in which some are `waiting`: all, or none if any is wrong.
pub(super) fn replies(replies: Value, waiting: usize) -> Result<Vec<ScriptedReply>, String> {
    if waiting + replies.as_array().map_or(1, Vec::len) > MAX_QUEUED {
        return Err(format!("a queue holds at most {MAX_QUEUED} replies"));
    }
    let queued = |reply| reply_from(reply).map(|reply| ScriptedReply { source: "queue".into(), ..reply });
    let Value::Array(replies) = replies else { return Ok(vec![queued(replies).map_err(|why| why.to_string())?]) };
    let numbered = |(index, reply)| queued(reply).map_err(|why| format!("reply {}: {why}", index + 1));
    replies.into_iter().enumerate().map(numbered).collect()
}

pub(super) fn reply_from(reply: Value) -> Result<ScriptedReply, Mistake> {
    let excerpt = excerpt(&reply.to_string());
    refuse_misplaced(&reply)?;
    let mut reply = Members::new(reply, "a reply", &KEYS)?;
    for keys in EXCLUSIVE {
        if let [first, second, ..] = Vec::from_iter(keys.iter().filter(|key| reply.has(key)))[..] {
            let mistake = Mistake::new(format!("a reply can't have both `{first}` and `{second}`"));
            return Err(mistake.remedy("write two replies").within(second));
        }
    }
    let case = reply.take::<String>("case")?;
    let case =
        cases::named(case.as_deref().unwrap_or(cases::DEFAULT)).map_err(|error| Mistake::from(error).within("case"))?;
    let mut scripted = ScriptedReply { excerpt, source: "reply".into(), ..case };
    scripted.when = reply.read("when", When::from)?;
    scripted.calls = reply.read("tool_calls", calls)?.unwrap_or_default();
    read_answer(&mut reply, &mut scripted)?;

    let script = &mut scripted.script;
    script.vectors = reply.take("vectors")?;
    script.usage = reply.read("usage", usage)?.or(script.usage);
    script.error = reply.read("error", failure)?.or(script.error.take());
    let fault = reply.take::<String>("fault")?.map(|name| cases::fault_named(&name)).transpose();
    script.twist = fault.map_err(|error| Mistake::from(error).within("fault"))?.or(script.twist);
    let mut milliseconds =
        |key| reply.take::<u32>(key).map(|count| count.map(|count| Duration::from_millis(count.into())));
    (scripted.delay, scripted.pace) = (milliseconds("delay_ms")?, milliseconds("pace_ms")?);
    Ok(scripted)
}

/// Names the cause where something is only at the wrong depth.
fn refuse_misplaced(reply: &Value) -> Result<(), Mistake> {
    if reply.is_array() {
        return Err(Mistake::new("this is a list inside the list of replies").remedy("give each reply by itself"));
    }
    if let Some(key) = when::KEYS.iter().find(|key| reply.get(key).is_some()) {
        return Err(Mistake::new(format!("a reply has no key `{key}`")).remedy("put it inside `when`").within(key));
    }
    match KEYS.iter().find(|key| reply.get("when").is_some_and(|when| when.get(key).is_some())) {
        Some(key) => {
            let mistake = Mistake::new(format!("`when` has no key `{key}`"));
            Err(mistake.remedy("put it beside `when`, and not inside").within(key).within("when"))
        }
        None => Ok(()),
    }
}

/// What the model says, and how it ends.
fn read_answer(reply: &mut Members, scripted: &mut ScriptedReply) -> Result<(), Mistake> {
    let has_calls = !scripted.calls.is_empty();
    let (text, value) = (reply.take::<String>("text")?, reply.take::<Value>("value")?);
    scripted.is_value |= value.is_some();
    let text = text.or(value.map(|value| value.to_string()));
    let script = &mut scripted.script;
    script.pieces = reply.take("pieces")?.or(text.as_deref().map(pieces_of)).or(script.pieces.take());
    script.pieces.take_if(|pieces| has_calls && pieces.iter().all(String::is_empty));
    script.thinking = reply.take("thinking")?;
    script.refusal = reply.take("refusal")?;
    let implied = if script.refusal.is_some() { Outcome::Refused } else { script.outcome };
    script.outcome = match reply.take("outcome")?.unwrap_or(implied) {
        Outcome::ToolCalls if has_calls => Outcome::Answered,
        Outcome::ToolCalls => {
            return Err(Mistake::new("without `tool_calls`, a reply's `outcome` is answered, refused or over_budget")
                .within("outcome"));
        }
        outcome => outcome,
    };
    Ok(())
}

fn calls(calls: Value) -> Result<Vec<WantedCall>, Mistake> {
    match calls {
        Value::Array(calls) if (1..=MAX_CALLS).contains(&calls.len()) => each(calls, call),
        _ => Err(Mistake::new(format!("`tool_calls` is a list of 1 to {MAX_CALLS} calls"))
            .remedy(r#"write it like [{"name": "get_weather", "arguments": {"city": "Paris"}}]"#)),
    }
}

fn call(call: Value) -> Result<WantedCall, Mistake> {
    let mut call = Members::new(call, "a tool call", &["name", "arguments", "id"])?;
    let name = call.take::<String>("name")?.filter(|name| !name.is_empty());
    let arguments = call.read("arguments", |arguments| match arguments {
        Value::Object(_) => Ok(arguments.to_string()),
        Value::String(text) => Ok(text),
        _ => Err(Mistake::new("`arguments` is an object, or a text to send as it is")),
    })?;
    Ok(WantedCall {
        name: name.ok_or_else(|| Mistake::new("a tool call needs a `name`"))?,
        arguments,
        id: call.take("id")?,
    })
}

fn usage(usage: Value) -> Result<Usage, Mistake> {
    let mut usage = Members::new(usage, "`usage`", &["input", "output", "cached"])?;
    let mut count = |key| usage.take::<u32>(key).map(|count| u64::from(count.unwrap_or(0)));
    let usage = Usage::new(count("input")?, count("output")?, count("cached")?);
    if usage.cached > usage.input {
        return Err(
            Mistake::new("`cached` tokens are a part of `input`, so there can't be more of them").within("cached")
        );
    }
    Ok(usage)
}

fn failure(error: Value) -> Result<Failure, Mistake> {
    let mut error = Members::new(error, "`error`", &["status", "message", "retry_after", "code", "type"])?;
    let status = Some(error.take("status")?.unwrap_or(500)).filter(cases::is_failure_status).ok_or_else(|| {
        Mistake::new("an error's `status` is 400 to 599, or 200 for a failure inside the reply").within("status")
    })?;
    let mut name = ErrorName::default();
    (name.code, name.kind) = (error.take("code")?, error.take("type")?);
    Ok(Failure { name: Some(name), ..cases::failure(status, error.take("message")?, error.take("retry_after")?) })
}
