//! The one call of a recording, and how a copy of it is made another.

use std::sync::Arc;

use serde_json::Value;
use wireproof_mapping::Place;
use wireproof_mapping::parts::CallPlaces;

use crate::json::{is_text, rewrite_strings};
use crate::{DecodedReply, Frame, ScriptedCall, Unstaged};

#[derive(Debug)]
pub(crate) struct RecordedCall {
    pub places: Arc<CallPlaces>,
    /// The position of the body or event that opens it, and the pointer to its fragment there.
    pub frame: usize,
    pub pointer: String,
    pub key: Option<Value>,
    pub id: Option<String>,
    name: String,
    other_ids: Vec<String>,
    /// The arguments' text, if the opening fragment has all of it.
    whole_text: Option<String>,
    /// Whether later fragments bring its arguments.
    pub is_in_pieces: bool,
    /// Whether it carries something of its own that must go back with it.
    pub is_signed: bool,
}

fn values<'a>(places: &[Place], root: &'a Value) -> Vec<&'a Value> {
    places.iter().flat_map(|place| place.select(root)).filter(|value| !value.is_null()).collect()
}

fn texts(places: &[Place], root: &Value) -> Vec<String> {
    values(places, root)
        .into_iter()
        .filter(|value| is_text(value))
        .filter_map(Value::as_str)
        .map(str::to_owned)
        .collect()
}

/// The nearest list around a value: the pointer to it, the item's position, and the pointer from that item on.
pub(crate) fn item_around<'a>(root: &Value, pointer: &'a str) -> Option<(&'a str, usize, &'a str)> {
    pointer.rmatch_indices('/').find_map(|(end, _)| {
        let (list, rest) = pointer.split_at(end);
        root.pointer(list)?.as_array()?;
        let step = rest.split('/').nth(1)?;
        Some((list, step.parse().ok()?, rest.get(step.len() + 1..)?))
    })
}

/// A scripted call's id: its own, or else the recorded one with its tag as the end.
pub(crate) fn tagged(id: &str, scripted: &ScriptedCall) -> String {
    if let Some(own) = &scripted.id {
        return own.clone();
    }
    let (start, _) = id.split_at(id.floor_char_boundary(id.len().saturating_sub(scripted.tag.len())));
    format!("{start}{}", scripted.tag)
}

/// Edits a value with a frame's tools.
fn edit<T>(value: &mut Value, change: impl FnOnce(&mut Frame) -> T) -> T {
    let mut frame = Frame::body(value.take());
    let result = change(&mut frame);
    *value = frame.root;
    result
}

impl RecordedCall {
    pub fn find(places: &Arc<CallPlaces>, decoded: &DecodedReply) -> Option<Self> {
        let (frame, fragment, pointer) = decoded.frames.iter().enumerate().find_map(|(position, frame)| {
            let pointer = frame.find(&places.fragments.at, |value| !value.is_null()).into_iter().next()?;
            Some((position, frame.root.pointer(&pointer)?, pointer))
        })?;
        let mut call = Self {
            places: Arc::clone(places),
            frame,
            pointer,
            key: values(&places.fragments.key, fragment).first().copied().cloned(),
            id: texts(&places.id, fragment).into_iter().next(),
            name: texts(&places.name, fragment).into_iter().next()?,
            other_ids: texts(&places.other_ids, fragment),
            whole_text: None,
            is_in_pieces: false,
            is_signed: places.keep.iter().any(|(_, kept)| !values(kept, fragment).is_empty()),
        };
        call.is_in_pieces = decoded.frames.iter().skip(frame + 1).any(|later| call.piece_in(later).is_some());
        call.whole_text = texts(&places.arguments, fragment).into_iter().next().filter(|_| !call.is_in_pieces);
        Some(call)
    }

    /// The pointer to this call's fragment in an event.
    pub fn fragment_in(&self, frame: &Frame) -> Option<String> {
        let fragments = &self.places.fragments;
        let is_own = |fragment: &Value| {
            !fragment.is_null()
                && values(&fragments.key, fragment).first().is_none_or(|key| Some(*key) == self.key.as_ref())
        };
        [&fragments.at, &fragments.more].into_iter().find_map(|places| frame.find(places, is_own).into_iter().next())
    }

    /// The pointer to a piece of its arguments in an event.
    pub fn piece_in(&self, frame: &Frame) -> Option<String> {
        let fragment = self.fragment_in(frame)?;
        let inside = Frame::body(frame.root.pointer(&fragment)?.clone()).find(&self.places.arguments, Value::is_string);
        Some(fragment + inside.first()?)
    }

    /// Gives a copy the names of a scripted call, wherever it repeats the recorded ones.
    pub fn rename(&self, copy: &mut Value, scripted: &ScriptedCall) {
        rewrite_strings(copy, &|text| match text {
            _ if Some(text) == self.id.as_deref() => Some(tagged(text, scripted).into()),
            _ if text == self.name => Some(scripted.name.as_str().into()),
            _ if Some(text) == self.whole_text.as_deref() => Some(scripted.pieces.concat().into()),
            _ => self.other_ids.iter().any(|own| own == text).then(|| format!("{text}{}", scripted.tag).into()),
        });
    }

    /// Makes a copy of the opening fragment that of the script's call `number`. Arguments in pieces are left alone.
    pub fn fill(&self, fragment: &mut Value, scripted: &ScriptedCall, number: usize) -> Result<(), Unstaged> {
        edit(fragment, |fragment| {
            for pointer in fragment.find(&self.places.other_ids, Value::is_u64) {
                let recorded = fragment.root.pointer(&pointer).and_then(Value::as_u64).unwrap_or_default();
                fragment.set(&pointer, recorded.saturating_add(number as u64));
            }
            if let (None, Some(own), Some(place)) = (&self.id, &scripted.id, self.places.id.first()) {
                place.make(&mut fragment.root, own.as_str().into());
            }
            // Providers sign only the first of several calls.
            for (_, places) in self.places.keep.iter().filter(|_| number > 0) {
                fragment.find(places, |_| true).iter().for_each(|pointer| fragment.unset(pointer));
            }
            if !self.is_in_pieces && self.whole_text.is_none() {
                let no_text = || Unstaged::not_here("the wire's arguments are an object, which can't be broken");
                let arguments = scripted.arguments().ok_or_else(no_text)?;
                for pointer in fragment.find(&self.places.arguments, Value::is_object) {
                    fragment.set(&pointer, arguments.clone());
                }
            }
            Ok(())
        })
    }
}
