//! Stages a typed answer on a wire that gives it as a JSON value, and not as text.

use serde_json::Value;
use wireproof_mapping::{Endpoint, Outcome};

use super::staged::Staged;
use super::{Number, ids, marks};
use crate::{DecodedReply, RecordedWire, Script};

/// `None` unless the script is a whole typed answer, and a recording has one as a value to write over.
pub(super) fn stage(wire: &RecordedWire, endpoint: &Endpoint, script: &Script, number: Number) -> Option<Staged> {
    if !script.is_typed || script.outcome != Outcome::Answered || endpoint.typed_answer.is_empty() {
        return None;
    }
    let is_value = |value: &Value| value.is_object() || value.is_array();
    let answer = serde_json::from_str(&script.pieces.as_ref()?.concat()).ok().filter(is_value)?;
    let has_value =
        |decoded: &&DecodedReply| endpoint.typed_answer.iter().any(|place| decoded.select(place).any(is_value));
    let recorded = wire.sound_replies(endpoint).map(|(_, decoded)| decoded).find(has_value)?;
    let mut decoded = ids::copy(recorded, number);
    for frame in &mut decoded.frames {
        frame.find(&endpoint.typed_answer, is_value).iter().for_each(|pointer| frame.set(pointer, answer.clone()));
    }
    marks::clear(&mut decoded, wire, endpoint, None);
    // A stream may give the same answer in pieces before it.
    if let Some(pieces) = script.pieces.as_ref().filter(|_| !decoded.with_text(&endpoint.text).is_empty()) {
        super::text::place(&mut decoded, endpoint, pieces);
    }
    Some(Staged::new(200, decoded))
}
