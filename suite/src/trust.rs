//! What a passing verdict takes on trust, because no recording shows it.

use wireproof_mapping::reads::Reads;
use wireproof_mapping::{Capability, Endpoint, Operation, StandardCall};
use wireproof_stand_in::{RecordedWire, RecordingFile, standard_file};

use crate::finding::RECORD;

/// Notes for the report.
pub(crate) fn taken_on_trust(own: &RecordedWire, capability: Capability) -> Vec<String> {
    let is_missing = |standard: &StandardCall| own.standard(*standard).is_none();
    let missing: Vec<String> = standard_calls(own, capability).filter(is_missing).map(standard_file).collect();
    let (unseen, is_read) = match capability {
        Capability::Tools => (unseen_state(own), own.reads().is_some_and(Reads::has_tools)),
        Capability::Media => (vec![], own.reads().is_some_and(Reads::has_media)),
        _ => (unseen_replies(own), own.reads().is_some()),
    };
    let mut notes = vec![];
    if !is_read {
        let note = "taken on trust, for want of [wire.reads] or a dialect with the same requests: that the provider \
            reads each value where the mapping sends it";
        notes.push(note.to_owned());
    }
    let is_proposed = |file: &&RecordingFile| file.recording.expect.as_ref().is_some_and(|expect| !expect.confirmed);
    let proposed =
        Vec::from_iter(own.recordings_of(capability).iter().filter(is_proposed).map(|file| file.path.as_str()));
    if capability == Capability::Tools && !proposed.is_empty() {
        notes.push(format!(
            "taken on trust until its `expect` is confirmed, since the mapping proposed it: {}",
            proposed.join(", ")
        ));
    }
    if !missing.is_empty() {
        notes.push(format!("less evidence was checked for want of {}; {RECORD}", missing.join(", ")));
    }
    if !unseen.is_empty() {
        notes.push(format!("taken on trust, since no recording shows it: {}", unseen.join("; ")));
    }
    notes
}

/// The standard calls of a capability that a mapping can make.
pub(crate) fn standard_calls(own: &RecordedWire, capability: Capability) -> impl Iterator<Item = StandardCall> {
    // A wire may take images and no files.
    let can_make = move |standard: &StandardCall| match capability {
        Capability::Media => own.mapping.request(&standard.call().model("any")).is_ok(),
        _ => own.endpoint(standard.operation()).is_some(),
    };
    StandardCall::of(capability).iter().copied().filter(can_make)
}

fn unseen_replies(own: &RecordedWire) -> Vec<String> {
    let mut unseen: Vec<String> =
        own.mapping.endpoints().iter().flat_map(|endpoint| unseen_in(own, endpoint)).collect();
    let shows_an_error = own.recordings.iter().any(|file| !file.has_success_status());
    if let Some(place) = own.mapping.error_message.first()
        && !shows_an_error
    {
        unseen.push(format!("an error with {place}"));
    }
    unseen
}

fn unseen_state(own: &RecordedWire) -> Vec<String> {
    let mut unseen = vec![];
    for endpoint in own.mapping.endpoints() {
        let has_state = |file: &&RecordingFile| {
            file.operation == endpoint.operation
                && file.recording.expect.as_ref().is_some_and(|expect| !expect.state.is_empty())
        };
        let shown =
            || own.recordings_of(Capability::Tools).iter().filter(has_state).filter_map(|file| file.decoded(endpoint));
        let kept = endpoint.keep.iter().flat_map(|(_, places)| places);
        let places = kept.chain(endpoint.blocks.iter().flat_map(|block| &block.fragments.at));
        unseen.extend(
            places.filter(|place| !shown().any(|decoded| decoded.has(place))).map(|place| format!("state at {place}")),
        );
    }
    unseen
}

/// A note for a failing report too, where it may name the cause.
pub(crate) fn unlisted_in_wire(own: &RecordedWire) -> Option<String> {
    let unlisted = own.mapping.unlisted_in_wire().join("; ");
    (!unlisted.is_empty()).then(|| format!("taken on trust in [wire], since no request type lists it: {unlisted}"))
}

fn unseen_in(own: &RecordedWire, endpoint: &Endpoint) -> Vec<String> {
    let mut unseen = vec![];
    for mark in &endpoint.refused_when {
        let is_shown = own.replies(endpoint).any(|(_, decoded)| decoded.select(&mark.at).next().is_some());
        if !is_shown {
            unseen.push(format!("a refusal at {}", mark.at));
        }
    }
    let shows_thinking = own.replies(endpoint).any(|(_, decoded)| !decoded.with_text(&endpoint.thinking).is_empty());
    if let Some(place) = endpoint.thinking.first()
        && !shows_thinking
    {
        unseen.push(format!("thinking at {place}"));
    }
    let has_own_schema = own.package.manifest().ai.stream.as_ref().is_some_and(|stream| stream.schema.is_some());
    let shows_a_schema =
        own.replies(endpoint).any(|(file, _)| file.call.as_ref().is_some_and(|call| call.schema.is_some()));
    if endpoint.operation == Operation::Stream && has_own_schema && !shows_a_schema {
        unseen.push("a stream with a schema".to_owned());
    }
    unseen
}
