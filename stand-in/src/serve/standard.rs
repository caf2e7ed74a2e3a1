//! Answers a standard call with its recording, so that `package conform --live` finds the provider that it expects.

use std::sync::LazyLock;

use wireproof_mapping::{Call, Capability, Role, StandardCall};

use super::asked::Asked;
use crate::{ReadCall, Script};

static CALLS: LazyLock<Vec<(StandardCall, Call)>> = LazyLock::new(|| {
    let all = Capability::KNOWN.iter().flat_map(|capability| StandardCall::of(*capability));
    all.map(|standard| (*standard, standard.call())).collect()
});

pub(super) fn recording_for(asked: &Asked<'_>) -> Option<Script> {
    let (wire, endpoint) = (asked.question.wire, asked.question.endpoint);
    let (standard, _) = CALLS.iter().find(|(_, call)| {
        let prompt = call.messages.iter().rfind(|message| message.role == Role::User);
        call.op == endpoint.operation
            && prompt.is_some_and(|message| message.content == asked.prompt())
            && asked.call().is_some_and(|read| is_same(call, read))
    })?;
    let file = wire.standard(*standard)?;
    Some(Script::recorded(endpoint.operation, file.recording.response.status, file.decoded(endpoint)?.clone()))
}

/// Close enough that no app's own call is taken for a standard one, though wires spell a schema in their own ways.
fn is_same(standard: &Call, read: &ReadCall) -> bool {
    let descriptions = read.tools.iter().map(|tool| tool.get("description").and_then(|text| text.as_str()));
    standard.max_output == read.max_output
        && standard.messages.len() == read.turns.len()
        && standard.messages.iter().map(|turn| turn.media.len()).eq(read.turns.iter().map(|turn| turn.media.len()))
        && standard.schema.is_some() == read.schema.is_some()
        && standard.tools.iter().map(|tool| Some(tool.description.as_str())).eq(descriptions)
        && read.tool_choice.is_none()
        && read.stop.is_empty()
}
