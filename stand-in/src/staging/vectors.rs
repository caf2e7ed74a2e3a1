//! Stages an embedding reply.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;
use sha2::{Digest, Sha256};
use wireproof_mapping::{Endpoint, Place};

use super::answer::no_recording;
use super::staged::Staged;
use super::usage;
use crate::{DecodedReply, Fault, Frame, RecordedWire, Script, Unstaged};

/// Stands for a vector until the reply is bytes. As a JSON value, a number takes some twenty times its own size.
const PLACEHOLDER: &str = "wireproof-vector-placeholder";

/// Numbers that float32 and decimal text both hold exactly, and that differ by `seed`.
pub fn vector(seed: u64, size: usize) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..size).map(|_| f32::from(random.i16(-127..=127)) / 1024.0).collect()
}

/// The vector of a text: the same in every request and release.
pub fn vector_of(text: &str, size: usize) -> Vec<f32> {
    let seed = Sha256::digest(text).first_chunk().copied().unwrap_or_default();
    vector(u64::from_le_bytes(seed), size)
}

fn slots(frame: &Frame, place: &Place) -> Vec<String> {
    frame.find(std::slice::from_ref(place), |value| value.is_string() || value.get(0).is_some_and(Value::is_number))
}

/// A pointer to the list that has one item a text: the nearest one around a vector that, given one more item, holds
/// one more vector and one more index. A list of rows inside an item is not it.
fn batch(frame: &Frame, endpoint: &Endpoint) -> Option<String> {
    let place = endpoint.vector.as_ref()?;
    let counts = |frame: &Frame| (slots(frame, place).len(), frame.find(endpoint.index.as_slice(), |_| true).len());
    let (vectors, indexes) = counts(frame);
    let mut pointer = slots(frame, place).into_iter().next()?;
    loop {
        let item = frame.root.pointer(&pointer)?;
        pointer.truncate(pointer.rfind('/')?);
        if frame.root.pointer(&pointer)?.is_array() {
            let mut longer = frame.clone();
            longer.root.pointer_mut(&pointer)?.as_array_mut()?.push(item.clone());
            let (more_vectors, more_indexes) = counts(&longer);
            if more_vectors > vectors && (indexes == 0 || more_indexes > indexes) {
                return Some(pointer);
            }
        }
    }
}

/// The items of a reply's batch.
pub fn batch_items<'a>(decoded: &'a DecodedReply, endpoint: &Endpoint) -> &'a [Value] {
    let items = decoded.frames.first().and_then(|frame| frame.root.pointer(&batch(frame, endpoint)?)?.as_array());
    items.map_or(&[], Vec::as_slice)
}

pub(super) fn stage(wire: &RecordedWire, endpoint: &Endpoint, script: &Script) -> Result<Staged, Unstaged> {
    let Some(place) = &endpoint.vector else {
        return Err(Unstaged::missing("[ai.embed] maps no `vector`".into(), "ai.embed"));
    };
    let lacks = |place: &Place| Unstaged::missing(format!("no recording of embed has the member {place}"), place.key());
    wire.sound_replies(endpoint).next().ok_or_else(|| no_recording(wire, endpoint))?;
    let has_vector = |decoded: &DecodedReply| decoded.frames.iter().any(|frame| !slots(frame, place).is_empty());
    let mut bases: Vec<_> = wire.sound_replies(endpoint).filter(|(_, decoded)| has_vector(decoded)).collect();
    if let Some(index) = endpoint.index.as_ref().filter(|_| !bases.is_empty()) {
        bases.retain(|(_, decoded)| decoded.has(index));
        bases.first().ok_or_else(|| lacks(index))?;
    }
    let with_usage =
        bases.iter().find(|(_, decoded)| script.usage.is_none() || usage::lacking(decoded, endpoint).is_none());
    let (_, recorded) = with_usage.or(bases.first()).ok_or_else(|| {
        if wire.sound_replies(endpoint).any(|(_, decoded)| decoded.has(place)) {
            let note = Some("to match each vector of a list, end the place with `[*]`".to_owned());
            let message = format!("{place} is neither a list of numbers nor base64 in the recordings");
            return Unstaged::Missing { message, key: Some(place.key().to_owned()), note };
        }
        lacks(place)
    })?;
    let mut staged = Staged::new(200, DecodedReply::clone(recorded));
    if let Some(vectors) = &script.vectors {
        place_vectors(&mut staged, endpoint, place, vectors, script)?;
    }
    Ok(staged)
}

fn place_vectors(
    staged: &mut Staged,
    endpoint: &Endpoint,
    place: &Place,
    vectors: &[Vec<f32>],
    script: &Script,
) -> Result<(), Unstaged> {
    let Some(frame) = staged.decoded.frames.first_mut() else { return Ok(()) };
    let mut order: Vec<(usize, &Vec<f32>)> = vectors.iter().enumerate().collect();
    match [Fault::Shuffled, Fault::ShortBatch].into_iter().find(|fault| script.has(*fault)) {
        Some(Fault::Shuffled) if endpoint.index.is_none() => {
            return Err(Unstaged::not_here("the wire doesn't number its vectors"));
        }
        Some(Fault::Shuffled) => order.rotate_right(usize::from(!vectors.is_empty())),
        Some(Fault::ShortBatch) => order.truncate(vectors.len().saturating_sub(1)),
        _ => {}
    }
    // The first item is copied for each text, and its thousands of numbers would be too.
    let first = slots(frame, place).into_iter().next().unwrap_or_default();
    staged.in_base64 = frame.root.pointer(&first).is_some_and(Value::is_string);
    frame.set(&first, PLACEHOLDER);
    if let Some(Value::Array(items)) = batch(frame, endpoint).and_then(|pointer| frame.root.pointer_mut(&pointer)) {
        *items = vec![items.first().cloned().unwrap_or_default(); order.len()];
    } else if order.is_empty() {
        frame.unset(&first);
    } else if endpoint.most_texts == Some(1) {
        // A reply without a list has one vector. Each request of a split batch is staged again, for its own text.
        order.truncate(1);
    }
    let slots = slots(frame, place);
    if slots.len() != order.len() {
        let message = format!("{place} matches {} vectors in a batch of {}", slots.len(), order.len());
        let note = (slots.len() == 1).then(|| "if the wire takes one text a request, add `most_texts = 1`".to_owned());
        return Err(Unstaged::Missing { message, key: Some(place.key().to_owned()), note });
    }
    for echo in &endpoint.echoes {
        let mut vectors = order.iter().map(|(_, vector)| vector);
        for pointer in self::slots(frame, echo) {
            let in_base64 = frame.root.pointer(&pointer).is_some_and(Value::is_string);
            match vectors.next() {
                Some(vector) => frame.set(&pointer, encoded(vector, in_base64)),
                None => frame.unset(&pointer),
            }
        }
    }
    let indexes = frame.find(endpoint.index.as_slice(), |_| true);
    for (position, (slot, (index, vector))) in slots.iter().zip(order).enumerate() {
        frame.set(slot, PLACEHOLDER);
        staged.vectors.push(vector.clone());
        if let Some(pointer) = indexes.get(position) {
            frame.set(pointer, index);
        }
    }
    Ok(())
}

fn encoded(vector: &[f32], in_base64: bool) -> Value {
    if in_base64 {
        BASE64_STANDARD.encode(vector.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<u8>>()).into()
    } else {
        vector.into()
    }
}

/// A staged body's bytes, with each vector where its placeholder is.
pub(super) fn written_into(body: String, staged: &Staged) -> Vec<u8> {
    if staged.vectors.is_empty() {
        return body.into_bytes();
    }
    let numbers: usize = staged.vectors.iter().map(Vec::len).sum();
    let mut bytes = Vec::with_capacity(body.len() + numbers * if staged.in_base64 { 6 } else { 14 });
    let mut vectors = staged.vectors.iter();
    for between in body.split(&format!("\"{PLACEHOLDER}\"")) {
        bytes.extend_from_slice(between.as_bytes());
        // Writing to memory can't fail.
        let _ = match vectors.next() {
            Some(vector) if staged.in_base64 => serde_json::to_writer(&mut bytes, &encoded(vector, true)),
            Some(vector) => serde_json::to_writer(&mut bytes, vector),
            None => Ok(()),
        };
    }
    bytes
}

/// Writes every vector as base64, or as numbers.
pub(super) fn recode(frame: &mut Frame, place: &Place, in_base64: bool) {
    for slot in slots(frame, place) {
        let Some(value) = frame.root.pointer(&slot).filter(|value| value.is_string() != in_base64) else { continue };
        if let Some(vector) = wireproof_mapping::decode_vector(value) {
            frame.set(&slot, encoded(&vector, in_base64));
        }
    }
}
