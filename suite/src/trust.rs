//! What a passing verdict takes on trust, because no recording shows it.

use wireproof_mapping::{Endpoint, Operation, StandardCall};
use wireproof_stand_in::{RecordedWire, standard_file};

use crate::finding::RECORD;

/// Notes for the report.
pub(crate) fn taken_on_trust(own: &RecordedWire) -> Vec<String> {
    let is_missing =
        |standard: &StandardCall| own.endpoint(standard.operation()).is_some() && own.standard(*standard).is_none();
    let missing: Vec<String> = StandardCall::ALL.into_iter().filter(is_missing).map(standard_file).collect();
    let mut unseen: Vec<String> =
        own.mapping.endpoints().iter().flat_map(|endpoint| unseen_in(own, endpoint)).collect();
    let has_error = own.recordings.iter().any(|file| !file.has_success_status());
    unseen
        .extend(own.mapping.error_message.first().filter(|_| !has_error).map(|place| format!("an error with {place}")));
    let notes = [
        (!missing.is_empty())
            .then(|| format!("less evidence was checked for want of {}; {RECORD}", missing.join(", "))),
        (!unseen.is_empty()).then(|| format!("taken on trust, since no recording shows it: {}", unseen.join("; "))),
    ];
    notes.into_iter().flatten().collect()
}

fn unseen_in(own: &RecordedWire, endpoint: &Endpoint) -> Vec<String> {
    let made = endpoint
        .refused_when
        .iter()
        .filter(|mark| !own.replies(endpoint).any(|(_, decoded)| decoded.select(&mark.at).next().is_some()));
    let mut unseen: Vec<String> = made.map(|mark| format!("a refusal at {}", mark.at)).collect();
    let thinks = own.replies(endpoint).any(|(_, decoded)| !decoded.with_text(&endpoint.thinking).is_empty());
    unseen.extend(endpoint.thinking.first().filter(|_| !thinks).map(|place| format!("thinking at {place}")));
    let has_own_schema = own.package.manifest().ai.stream.as_ref().is_some_and(|stream| stream.schema.is_some());
    let is_typed = own.replies(endpoint).any(|(file, _)| file.call.as_ref().is_some_and(|call| call.schema.is_some()));
    unseen.extend(
        (endpoint.operation == Operation::Stream && has_own_schema && !is_typed)
            .then(|| "a stream with a schema".to_owned()),
    );
    unseen
}
