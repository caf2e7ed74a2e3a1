//! Whether the provider's state in a recorded reply goes back in the next request.

use serde_json::Value;
use wireproof_mapping::{Call, Capability, Message, Place, Reply, Role};

use wireproof_stand_in::json::{descendants, is_text};
use wireproof_stand_in::{ReadCall, ReadState, RecordedWire, RecordingFile, Script};

use super::steps::{RESULTS, continued};
use crate::checks::calls::{TEXT_OPERATIONS, ordinary};
use crate::checks::generated::ground::build_on;
use crate::checks::words::WORDS;
use crate::finding::{Stop, Verdict, quoted, several, skip};
use crate::observation::Observation;
use crate::same_call::same_base64;
use crate::target::Target;

pub(super) async fn goes_back(target: &Target) -> Verdict {
    if target.translates() {
        return skip("one wire has no place for another's state");
    }
    build_on(target, RESULTS).await?;
    let (mut count, mut skipped) = (0, "no recording has `expect.state`".to_owned());
    for operation in target.offered(TEXT_OPERATIONS) {
        for file in
            target.wire(operation).recordings_of(Capability::Tools).iter().filter(|file| file.operation == operation)
        {
            let state = state_in(target, file);
            if state.is_empty() {
                continue;
            }
            match after_recording(target, file, &state).await {
                Ok(()) => count += 1,
                Err(Stop::Skip(reason)) => skipped = reason,
                Err(stop) => return Err(stop.note(format!("the first reply was {}", file.path))),
            }
        }
    }
    if count == 0 { skip(skipped) } else { Ok(format!("the state of {} goes back", several(count, "recording"))) }
}

/// What a recording's `expect` says must go back. Where a mapping has proposed that itself and found nothing, the
/// standard recordings are searched for a member that is known to hold a signature, or that the mapping keeps elsewhere.
fn state_in(target: &Target, file: &RecordingFile) -> Vec<String> {
    let said = file.recording.expect.as_ref().map(|expect| expect.state.clone()).unwrap_or_default();
    let Some(mapping) = target.subject.mapping().filter(|_| said.is_empty() && file.standard.is_some()) else {
        return said;
    };
    let calls = mapping.endpoints().iter().filter_map(|endpoint| endpoint.calls.as_ref());
    let kept = Vec::from_iter(
        calls.flat_map(|calls| &calls.keep).flat_map(|(_, places)| places).filter_map(Place::member_name),
    );
    let decoded = mapping.endpoint(file.operation).and_then(|endpoint| file.decoded(endpoint));
    let objects =
        decoded.into_iter().flat_map(|decoded| decoded.values()).flat_map(descendants).filter_map(Value::as_object);
    let members = objects
        .flatten()
        .filter(|(name, value)| is_text(value) && (WORDS.signature.has(name) || kept.contains(&name.as_str())));
    Vec::from_iter(members.filter_map(|(_, value)| value.as_str()).last().map(str::to_owned))
}

fn next_call(call: &Call, reply: &Reply) -> Call {
    let results = reply.tool_calls.iter().map(|_| Message::result("", "Done."));
    continued(call, reply, results.chain(reply.tool_calls.is_empty().then(|| Message::new(Role::User, "Go on."))))
}

async fn after_recording(target: &Target, file: &RecordingFile, state: &[String]) -> Verdict<()> {
    let (operation, wire) = (file.operation, target.wire(file.operation));
    let mut call = target.call_to_replay(wire, file)?;
    call.model = file.call.as_ref().and_then(|recorded| recorded.model.clone());
    let Some(decoded) = file.decoded(target.endpoint(operation)?) else {
        return skip("the recording can't be decoded");
    };
    let first =
        target.ask(&call, &Script::recorded(operation, file.recording.response.status, decoded.clone())).await?;
    let is_as_expected = |reply: &&Reply| {
        reply.message.is_some() && file.expected_outcome().is_none_or(|own| own.name() == reply.outcome.name())
    };
    let reply = first.delivered.as_ref().ok().filter(is_as_expected);
    let Some(reply) = reply.filter(|_| target.operation_asked(&first) == Some(operation)) else {
        return skip("no reply with state was read");
    };
    let observed = target.ask(&next_call(&call, reply), &ordinary(operation)).await?;
    if target.has_foreign_code() {
        is_in_its_place(wire, file, &call, &observed)
    } else {
        is_in_request(reply, &observed, state)
    }
}

/// A mapping's places are the runtime's doing, so only the strings are in doubt.
fn is_in_request(first: &Reply, observed: &Observation, state: &[String]) -> Verdict<()> {
    let sent = Vec::from_iter(descendants(&observed.body).into_iter().filter_map(Value::as_str));
    let Some(lost) = state.iter().find(|text| !sent.contains(&text.as_str())) else { return Ok(()) };
    let (lost, operation) = (quoted(lost), observed.operation);
    let detail = format!("{lost}, from a {operation} reply, isn't in the next request");
    let was_read = first.message.iter().filter_map(|message| message.state.as_ref()).flat_map(descendants);
    let key = match state.iter().all(|text| was_read.clone().any(|value| value == text)) {
        true => "ai.generate.turns.assistant".to_owned(),
        false => format!("ai.{operation}.calls"),
    };
    Err(observed.finding(detail, lost, "none").at(key))
}

/// All of a request's state, with calls counted over the conversation.
fn state_of(read: &ReadCall) -> Vec<ReadState> {
    let (mut all, mut calls) = (vec![], 0);
    for turn in &read.turns {
        all.extend(
            turn.state.iter().map(|state| ReadState { calls_before: state.calls_before + calls, ..state.clone() }),
        );
        calls += turn.calls.len();
    }
    all
}

/// A library must send what the provider needs of all that the dialect's mapping sends, in the same places and order.
fn is_in_its_place(wire: &RecordedWire, file: &RecordingFile, call: &Call, observed: &Observation) -> Verdict<()> {
    let by_dialect = || {
        let request = wire.mapping.request(&next_call(call, wire.reply_in(file)?).model("any")).ok()?;
        wire.read_call(wire.endpoint(call.op)?, &request.path, &request.body)
    };
    let needed = by_dialect().as_ref().map(state_of).unwrap_or_default();
    let Some(read) = observed.read_calls().last().filter(|_| !needed.is_empty()) else {
        return skip("the provider needs nothing back");
    };
    if read.refers_to_stored {
        return skip("the request refers to turns that the provider has stored");
    }
    let (sent, takes_url_safe) = (state_of(read), wire.reads().is_some_and(|reads| reads.url_safe_base64));
    let mut rest = sent.iter();
    for own in &needed {
        let is_same_text = |other: &ReadState| same_base64(&own.text, &other.text, takes_url_safe);
        let is_same = |other: &ReadState| is_same_text(other) && ReadState { text: own.text.clone(), ..*other } == *own;
        if !rest.any(is_same) {
            let fault = if sent.iter().any(is_same_text) { "is out of its place in" } else { "is lost or changed in" };
            let detail = format!("the state {} {fault} the next {} request", quoted(&own.text), call.op);
            let place = if own.is_on_call { "on" } else { "before" };
            return Err(observed.finding(detail, format!("it {place} call {}", own.calls_before + 1), "none"));
        }
    }
    Ok(())
}
