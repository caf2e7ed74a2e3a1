//! The `expect` that a new recording is offered: how the package reads it today.

use serde_json::Value;
use wireproof_mapping::{Call, Endpoint, Error, Mapping, Operation, Outcome, Reply};
use wireproof_recordings::{Expect, ExpectedOutcome, ExpectedUsage, Recording};

use crate::stored;

/// What wires call a call of one of the caller's tools, as a member, a `type` or a finish word, less case and dashes.
const TOOL_CALLS: [&str; 5] = ["toolcall", "toolcalls", "tooluse", "functioncall", "customtoolcall"];
/// Enough of an error's message to know it by.
const MESSAGE_PART: usize = 120;

/// An unconfirmed expectation, or why the recording gets none.
pub(crate) fn expect(mapping: &Mapping, endpoint: &Endpoint, recording: &Recording) -> Result<Expect, String> {
    let response = &recording.response;
    let root = stored::root(endpoint, response).filter(|_| stored::is_success(response.status));
    let vectors = endpoint.vector.as_ref().zip(root.as_ref()).map_or(0, |(place, root)| place.select(root).len());
    let mut call = Call::embed(vec![""; vectors.max(1)]);
    call.op = endpoint.operation;

    let body = response.body(stored::ANY_MODEL).map_err(|error| error.message)?;
    let read = mapping.read(&call, response.status, &body);
    // A cut-off, a refusal or a failure is graded even when it comes in the middle of a tool call.
    let ends_as_tool_call = match &read {
        Ok(reply) => reply.outcome == Outcome::Answered && root.as_ref().is_some_and(calls_a_tool),
        Err(error) => error.finish_word().is_some_and(names_tool_call),
    };
    if ends_as_tool_call {
        return Err("it is a tool call, and tool calls aren't graded".to_owned());
    }
    let mut expect = match read {
        Ok(reply) => of_reply(endpoint, reply),
        Err(error) if stored::is_mapped_failure(&error) => of_failure(&error),
        Err(error) => return Err(format!("the package can't read it: {}", error.message)),
    };
    expect.confirmed = false;
    Ok(expect)
}

fn names_tool_call(word: &str) -> bool {
    TOOL_CALLS.contains(&word.replace(['_', '-'], "").to_ascii_lowercase().as_str())
}

fn calls_a_tool(value: &Value) -> bool {
    let is_filled = |value: &Value| {
        value.as_array().is_some_and(|items| !items.is_empty()) || value.as_object().is_some_and(|map| !map.is_empty())
    };
    match value {
        Value::Array(items) => items.iter().any(calls_a_tool),
        Value::Object(members) => members.iter().any(|(name, member)| {
            (names_tool_call(name) && is_filled(member))
                || (name == "type" && member.as_str().is_some_and(names_tool_call))
                || calls_a_tool(member)
        }),
        _ => false,
    }
}

fn of_reply(endpoint: &Endpoint, reply: Reply) -> Expect {
    let mut expect = Expect::default();
    expect.outcome = Some(match reply.outcome {
        Outcome::Refused => ExpectedOutcome::Refused,
        Outcome::OverBudget => ExpectedOutcome::OverBudget,
        _ => ExpectedOutcome::Answered,
    });
    expect.text = (endpoint.operation != Operation::Embed).then_some(reply.text);
    expect.refusal = reply.refusal;
    let usage = reply.usage.map(|usage| ExpectedUsage::new(usage.input, usage.output, usage.cached));
    expect.usage = endpoint.usage.is_some().then_some(usage);
    expect
}

fn of_failure(error: &Error) -> Expect {
    let mut expect = Expect::default();
    expect.outcome = Some(ExpectedOutcome::Error);
    // Without a mapped place the message is the whole body, which would no longer match once one is mapped.
    let message = error.provider_message().filter(|message| !message.is_empty() && !message.starts_with(['{', '[']));
    expect.message = message.map(|message| message.trim_end_matches('…').chars().take(MESSAGE_PART).collect());
    expect.code = error.provider_code().filter(|code| !code.is_empty()).map(str::to_owned);
    expect
}
