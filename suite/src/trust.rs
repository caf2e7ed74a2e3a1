//! What a passing verdict takes on trust, because no recording shows it.

use wireproof_mapping::{Capability, Endpoint, Operation, StandardCall};
use wireproof_stand_in::{RecordedWire, standard_file};

use crate::finding::RECORD;

/// Notes for the report.
pub(crate) fn taken_on_trust(own: &RecordedWire, capability: Capability) -> Vec<String> {
    if capability != Capability::Ai {
        return vec![];
    }
    let is_missing =
        |standard: &StandardCall| own.endpoint(standard.operation()).is_some() && own.standard(*standard).is_none();
    let missing: Vec<String> = StandardCall::ALL.into_iter().filter(is_missing).map(standard_file).collect();
    let mut unseen: Vec<String> =
        own.mapping.endpoints().iter().flat_map(|endpoint| unseen_in(own, endpoint)).collect();
    let shows_an_error = own.recordings.iter().any(|file| !file.has_success_status());
    if let Some(place) = own.mapping.error_message.first()
        && !shows_an_error
    {
        unseen.push(format!("an error with {place}"));
    }
    let mut notes = vec![];
    if own.reads().is_none() {
        let note = "taken on trust, for want of [wire.reads] or a dialect with the same requests: that the provider \
            reads each value where the mapping sends it";
        notes.push(note.to_owned());
    }
    if !missing.is_empty() {
        notes.push(format!("less evidence was checked for want of {}; {RECORD}", missing.join(", ")));
    }
    if !unseen.is_empty() {
        notes.push(format!("taken on trust, since no recording shows it: {}", unseen.join("; ")));
    }
    notes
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
