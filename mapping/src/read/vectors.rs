//! Reads an embedding reply's vectors, in the order of the texts.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;

use super::failure::bad_reply;
use super::typed::read;
use crate::{Cause, Place, Result, whole_number};

/// What the call asked for.
#[derive(Debug, Clone, Copy)]
pub(super) struct Wanted {
    pub count: usize,
    pub dimensions: Option<u64>,
    /// Whether the request carried that size.
    pub was_sent: bool,
}

pub(super) fn vectors(at: &Place, index: Option<&Place>, root: &Value, wanted: Wanted) -> Result<Vec<Vec<f32>>> {
    let unreadable = || bad_reply(format!("{at} is neither a list of numbers nor base64 of float32 numbers"));
    let mut vectors: Vec<Vec<f32>> =
        read(at, root)?.into_iter().map(|value| decode_vector(value).ok_or_else(unreadable)).collect::<Result<_>>()?;
    if vectors.len() != wanted.count {
        return Err(bad_reply(format!("the reply has {} vectors at {at} for {} texts", vectors.len(), wanted.count)));
    }
    if let Some(index) = index {
        vectors = in_order(vectors, index, root)?;
    }
    let size = wanted.dimensions.or(vectors.first().map(|vector| vector.len() as u64));
    let Some((odd, size)) = vectors.iter().find(|vector| Some(vector.len() as u64) != size).zip(size) else {
        return Ok(vectors);
    };
    Err(match wanted.dimensions {
        Some(_) if !wanted.was_sent => {
            bad_reply(format!("asked for {size} dimensions and got {}: the package sends no size", odd.len())).remedy(
                "ask for the model's own size or for none; if the wire has a choice, send `{dimensions}` in [ai.embed]",
            )
        }
        Some(_) => {
            bad_reply(format!("asked for {size} dimensions and got {}: the provider ignored the size", odd.len()))
                .remedy("use a model and host that can shorten vectors, or ask for the model's own size")
                .detail("dimensions", odd.len())
                .caused_by(Cause::IgnoredDimensions { size: odd.len() })
        }
        None => bad_reply(format!("the vectors have different sizes: {size} and {}", odd.len())),
    })
}

/// A vector from a list of numbers, or from base64 of little-endian float32.
pub fn decode_vector(value: &Value) -> Option<Vec<f32>> {
    let numbers: Vec<f32> = match value {
        Value::Array(numbers) => numbers.iter().map(|n| Some(n.as_f64()? as f32)).collect::<Option<_>>()?,
        Value::String(text) => {
            let bytes = BASE64_STANDARD.decode(text).ok()?;
            let (words, []) = bytes.as_chunks() else { return None };
            words.iter().map(|word| f32::from_le_bytes(*word)).collect()
        }
        _ => return None,
    };
    (!numbers.is_empty() && numbers.iter().all(|number| number.is_finite())).then_some(numbers)
}

fn in_order(vectors: Vec<Vec<f32>>, index: &Place, root: &Value) -> Result<Vec<Vec<f32>>> {
    let mut positions: Vec<Option<u64>> = read(index, root)?.into_iter().map(whole_number).collect();
    if positions.is_empty() {
        return Ok(vectors);
    }
    let count = vectors.len();
    // A host that writes JSON from protobuf leaves a zero out.
    if positions.len() + 1 == count
        && let Some(name) = index.member_name()
    {
        let is_bare = |holder: &String| root.pointer(holder).and_then(|item| item.get(name)).is_none_or(Value::is_null);
        if let Some(bare) = index.holders(root).iter().position(is_bare).filter(|bare| *bare < count) {
            positions.insert(bare, Some(0));
        }
    }
    let all_numbered = positions.len() == count;
    let mut numbered: Vec<_> = positions.into_iter().zip(vectors).collect();
    numbered.sort_by_key(|(position, _)| *position);
    if !all_numbered || !numbered.iter().zip(0..).all(|((position, _), wanted)| *position == Some(wanted)) {
        return Err(bad_reply(format!("the indexes at {index} don't number the {count} vectors from 0, each once")));
    }
    Ok(numbered.into_iter().map(|(_, vector)| vector).collect())
}
