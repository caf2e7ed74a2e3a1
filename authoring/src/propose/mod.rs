//! The `expect` that a new recording is offered: how the package reads it today.

mod state;

use std::collections::HashSet;

use serde_json::Value;
use wireproof_mapping::{Call, Cause, Endpoint, Error, Mapping, Message, Operation, Outcome, Reply, ToolCall};
use wireproof_recordings::{Expect, ExpectedCall, ExpectedOutcome, ExpectedUsage, Recording};

use crate::stored;

/// What wires call a call of one of the caller's tools, as a member, a `type` or a finish word, less case and dashes.
const TOOL_CALLS: [&str; 5] = ["toolcall", "toolcalls", "tooluse", "functioncall", "customtoolcall"];
/// Enough of an error's message to know it by.
const MESSAGE_PART: usize = 120;

/// An unconfirmed expectation, or why the recording gets none. `offered` is a call with tools that it answers.
pub(crate) fn expect(
    mapping: &Mapping,
    endpoint: &Endpoint,
    recording: &Recording,
    offered: Option<&Call>,
) -> Result<Expect, String> {
    let response = &recording.response;
    let root = stored::root(endpoint, response).filter(|_| stored::is_success(response.status));
    let vectors = endpoint.vector.as_ref().zip(root.as_ref()).map_or(0, |(place, root)| place.select(root).len());
    let mut call = offered.cloned().unwrap_or_else(|| Call::embed(vec![""; vectors.max(1)]));
    call.op = endpoint.operation;
    call.schema = recording.call.as_ref().and_then(|own| own.get("schema")).cloned();

    let body = response.body(stored::ANY_MODEL).map_err(|error| error.message)?;
    let read = mapping.read_with_headers(&call, response.status, &response.headers, &body);
    // A cut-off, a refusal or a failure is graded even when it comes in the middle of a tool call.
    let ends_as_tool_call = match &read {
        Ok(reply) => reply.outcome == Outcome::Answered && root.as_ref().is_some_and(calls_a_tool),
        // With tools on offer, a finish word that the package lists as a call's is a failure when there is no call.
        Err(error) if offered.is_some() => {
            error.cause == Some(Cause::UnknownFinish) && error.finish_word().is_some_and(names_tool_call)
        }
        Err(error) => error.finish_word().is_some_and(names_tool_call),
    };
    if ends_as_tool_call {
        let why =
            if offered.is_some() { "the package doesn't read it as one" } else { "the package doesn't fill `tools`" };
        return Err(format!("it is a tool call, and {why}"));
    }
    let mut expect = match read {
        Ok(reply) => of_reply(mapping, endpoint, reply),
        Err(error) if stored::is_mapped_failure(&error) => of_failure(&error),
        Err(error) if error.cause == Some(Cause::BrokenCall) => of_failure(&error),
        Err(error) => return Err(format!("the package can't read it: {}", error.message)),
    };
    if offered.is_some() {
        expect.tool_calls.get_or_insert_default();
    }
    expect.confirmed = false;
    Ok(expect)
}

fn names_tool_call(word: &str) -> bool {
    TOOL_CALLS.contains(&word.replace(['_', '-'], "").to_ascii_lowercase().as_str())
}

/// Whether a reply seems to hold a tool call, whatever the package reads.
pub(crate) fn calls_a_tool(value: &Value) -> bool {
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

fn of_reply(mapping: &Mapping, endpoint: &Endpoint, reply: Reply) -> Expect {
    let mut expect = Expect::default();
    expect.outcome = Some(match reply.outcome {
        Outcome::Refused => ExpectedOutcome::Refused,
        Outcome::OverBudget => ExpectedOutcome::OverBudget,
        Outcome::ToolCalls => ExpectedOutcome::ToolCalls,
        _ => ExpectedOutcome::Answered,
    });
    if let Some(message) = reply.message.filter(|message| !message.tool_calls.is_empty()) {
        expect.tool_calls = Some(expected_calls(&message));
        expect.state = state::needed_back(mapping, &message);
    }
    expect.text = (endpoint.operation != Operation::Embed).then_some(reply.text);
    expect.refusal = reply.refusal;
    let usage = reply.usage.map(|usage| ExpectedUsage::new(usage.input, usage.output, usage.cached));
    expect.usage = endpoint.usage.is_some().then_some(usage);
    expect
}

/// An id that the mapping made is left out, since a library would make another.
fn expected_calls(message: &Message) -> Vec<ExpectedCall> {
    let parts = message.state.iter().filter_map(|state| state.get("parts")?.as_array()).flatten();
    let wire_ids: HashSet<&str> = parts.filter_map(|part| part.get("wire_id")?.as_str()).collect();
    let expected = |call: &ToolCall| {
        let id = wire_ids.contains(call.id.as_str()).then(|| call.id.clone());
        ExpectedCall::new(id, &call.name, call.arguments.clone())
    };
    message.tool_calls.iter().map(expected).collect()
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
