//! Other spellings of the same JSON.

use std::fmt::Write;

use serde_json::Value;
use wireproof_mapping::{Endpoint, Place};

use crate::{DecodedReply, Frame, Nulls, Variation};

pub(crate) fn vary(decoded: &mut DecodedReply, endpoint: &Endpoint, variation: &Variation) {
    for frame in &mut decoded.frames {
        match variation.nulls {
            Nulls::AsRecorded => {}
            Nulls::LeftOut => optional_places(endpoint).for_each(|place| leave_out_null(frame, place)),
            Nulls::Added => optional_places(endpoint).for_each(|place| add_null(frame, place)),
        }
        if variation.reversed {
            reverse_members(&mut frame.root);
        }
    }
}

/// The members that only some bodies or events have a value for.
fn optional_places(endpoint: &Endpoint) -> impl Iterator<Item = &Place> {
    let marks = endpoint.refused_when.iter().map(|mark| &mark.at);
    let finish = endpoint.finish.iter().map(|finish| &finish.at);
    let usage = endpoint.usage.iter().flat_map(|usage| &usage.at);
    endpoint.text.iter().chain(&endpoint.thinking).chain(marks).chain(finish).chain(usage)
}

fn leave_out_null(frame: &mut Frame, place: &Place) {
    frame.find(std::slice::from_ref(place), Value::is_null).iter().for_each(|pointer| frame.clear(place, pointer));
}

fn add_null(frame: &mut Frame, place: &Place) {
    let Some(name) = place.member_name().filter(|_| place.is_nullable() && !place.is_in_union()) else { return };
    for holder in place.holders(&frame.root) {
        if let Some(Value::Object(members)) = frame.root.pointer_mut(&holder) {
            members.entry(name).or_insert(Value::Null);
        }
    }
}

fn reverse_members(value: &mut Value) {
    match value {
        Value::Object(members) => {
            *members = std::mem::take(members).into_iter().rev().collect();
            members.values_mut().for_each(reverse_members);
        }
        Value::Array(items) => items.iter_mut().for_each(reverse_members),
        _ => {}
    }
}

/// JSON text with all but ASCII escaped. Only its strings hold any.
pub(super) fn in_ascii(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for unit in json.encode_utf16() {
        match u8::try_from(unit).ok().filter(u8::is_ascii) {
            Some(byte) => escaped.push(byte.into()),
            None => drop(write!(escaped, "\\u{unit:04x}")),
        }
    }
    escaped
}
