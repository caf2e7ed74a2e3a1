//! The JSON in which a test writes a reply of its own.

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use wireproof_mapping::{Error, Usage, nearest};

use super::cases;
use super::scripted_reply::{ScriptedReply, pieces_of};
use crate::Failure;

const KEYS: [&str; 12] = [
    "case", "text", "pieces", "value", "outcome", "refusal", "usage", "vectors", "error", "fault", "delay_ms",
    "pace_ms",
];

/// One reply or a list of them: all, or none if any is wrong.
pub(super) fn replies(replies: Value) -> Result<Vec<ScriptedReply>, String> {
    let Value::Array(replies) = replies else { return Ok(vec![reply_from(replies)?]) };
    let numbered = |(index, reply)| reply_from(reply).map_err(|why| format!("reply {}: {why}", index + 1));
    replies.into_iter().enumerate().map(numbered).collect()
}

pub(super) fn reply_from(reply: Value) -> Result<ScriptedReply, String> {
    let mut reply = Members::new(reply, "a reply", &KEYS)?;
    let said: Vec<_> =
        ["text", "pieces", "value", "vectors", "error"].into_iter().filter(|key| reply.has(key)).collect();
    if let [first, second, ..] = said[..] {
        return Err(format!("a reply can't have both `{first}` and `{second}`"));
    }
    let mut scripted =
        cases::named(reply.take::<String>("case")?.as_deref().unwrap_or(cases::DEFAULT)).map_err(worded)?;
    let script = &mut scripted.script;

    let text = reply.take::<String>("text")?.or(reply.take::<Value>("value")?.map(|value| value.to_string()));
    script.pieces = reply.take("pieces")?.or(text.as_deref().map(pieces_of)).or(script.pieces.take());
    script.vectors = reply.take("vectors")?;
    script.refusal = reply.take("refusal")?;
    let implied = if script.refusal.is_some() { wireproof_mapping::Outcome::Refused } else { script.outcome };
    script.outcome = reply.take("outcome")?.unwrap_or(implied);
    if script.outcome == wireproof_mapping::Outcome::ToolCalls {
        return Err("a queued reply's `outcome` is answered, refused or over_budget".to_owned());
    }
    script.usage = reply.take("usage")?.map(usage).transpose()?.or(script.usage);
    script.error = reply.take("error")?.map(failure).transpose()?.or(script.error.take());
    let fault = reply.take::<String>("fault")?.map(|name| cases::fault_named(&name)).transpose().map_err(worded)?;
    script.twist = fault.or(script.twist);
    let mut milliseconds =
        |key| reply.take::<u32>(key).map(|count| count.map(|count| Duration::from_millis(count.into())));
    (scripted.delay, scripted.pace) = (milliseconds("delay_ms")?, milliseconds("pace_ms")?);
    Ok(scripted)
}

fn usage(usage: Value) -> Result<Usage, String> {
    let mut usage = Members::new(usage, "`usage`", &["input", "output", "cached"])?;
    let mut count = |key| usage.take::<u32>(key).map(|count| u64::from(count.unwrap_or(0)));
    let usage = Usage::new(count("input")?, count("output")?, count("cached")?);
    if usage.cached > usage.input {
        return Err("`cached` tokens are a part of `input`, so there can't be more of them".to_owned());
    }
    Ok(usage)
}

fn failure(error: Value) -> Result<Failure, String> {
    let mut error = Members::new(error, "`error`", &["status", "message", "retry_after"])?;
    let status = Some(error.take("status")?.unwrap_or(500)).filter(cases::is_failure_status);
    let status = status.ok_or("an error's `status` is 400 to 599, or 200 for a failure inside the reply")?;
    Ok(cases::failure(status, error.take("message")?, error.take("retry_after")?))
}

fn worded(error: Error) -> String {
    format!("{error}; {}", error.remedy.as_deref().unwrap_or_default())
}

/// An object that is read member by member, so that a mistake is reported with its key. Null counts as absent.
struct Members(Map<String, Value>);

impl Members {
    fn new(value: Value, what: &str, keys: &[&str]) -> Result<Self, String> {
        let all = || keys.join(", ");
        let Value::Object(mut members) = value else {
            return Err(format!("{what} is an object with any of: {}", all()));
        };
        if let Some(key) = members.keys().find(|key| !keys.contains(&key.as_str())) {
            let hint = nearest(key, keys.iter().copied()).map(|name| format!("did you mean `{name}`?"));
            return Err(format!(
                "{what} has no key `{key}`; {}",
                hint.unwrap_or_else(|| format!("use any of: {}", all()))
            ));
        }
        members.retain(|_, value| !value.is_null());
        Ok(Self(members))
    }

    fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    fn take<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>, String> {
        self.0.remove(key).map(serde_json::from_value).transpose().map_err(|error| format!("`{key}`: {error}"))
    }
}
