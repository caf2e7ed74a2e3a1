//! Whether a reply's counts agree with each other.

use serde_json::Value;
use wireproof_mapping::{Endpoint, whole_number};
use wireproof_stand_in::DecodedReply;

use super::file::Sdk;

/// Some clients read the input from a stream's first event, and others from its last. Zero says "not known yet".
pub(crate) fn in_counts(_: &Sdk, endpoint: &Endpoint, reply: &DecodedReply) -> Vec<String> {
    let Some(usage) = &endpoint.usage else { return vec![] };
    // A later event overwrites only the members that it repeats.
    let mut latest = vec![0; usage.input.len()];
    let mut inputs = vec![];
    for holder in reply.frames.iter().filter_map(|frame| usage.holder(&frame.root)) {
        for (place, count) in usage.input.iter().zip(&mut latest) {
            *count = place.select(holder).into_iter().find_map(|own: &Value| whole_number(own)).unwrap_or(*count);
        }
        inputs.push(latest.iter().copied().fold(0, u64::saturating_add));
    }
    match inputs.iter().find(|input| **input > 0).zip(inputs.last()) {
        Some((first, last)) if first != last => {
            vec![format!("it opens with {first} input tokens, and closes with {last}")]
        }
        _ => vec![],
    }
}
