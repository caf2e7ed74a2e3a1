//! Places an answer's text in a body, or its pieces in a stream.

use serde_json::Value;
use wireproof_mapping::{Endpoint, Place};

use super::usage;
use crate::doc::{Doc, Frame, is_text};

/// What staged reasoning says.
pub(crate) const THOUGHT: &str = "(thinking it over)";

/// Where a frame's answer is. Reasoning is left alone even if the answer's place matches it, so that this shows.
fn slots(frame: &Frame, endpoint: &Endpoint, keep: fn(&Value) -> bool) -> Vec<String> {
    let mut slots = frame.find(&endpoint.text, keep);
    if !slots.is_empty() {
        let thoughts = frame.find(&endpoint.thinking, Value::is_string);
        slots.retain(|slot| !thoughts.contains(slot));
    }
    slots
}

/// The positions of a stream's events that carry a piece.
pub(super) fn piece_frames(doc: &Doc, endpoint: &Endpoint) -> Vec<usize> {
    let carries = |(_, frame): &(usize, &Frame)| !slots(frame, endpoint, is_text).is_empty();
    doc.frames.iter().enumerate().filter(carries).map(|(index, _)| index).collect()
}

pub(super) fn has_room(doc: &Doc, endpoint: &Endpoint) -> bool {
    let keep = if doc.framing.is_some() { is_text } else { Value::is_string };
    doc.frames.iter().any(|frame| !slots(frame, endpoint, keep).is_empty())
}

/// Writes `text` at the first of `pointers`, and empties the others.
fn overwrite(frame: &mut Frame, pointers: &[String], text: &str) {
    for (index, pointer) in pointers.iter().enumerate() {
        frame.set(pointer, if index == 0 { text } else { "" });
    }
}

pub(super) fn with_piece(frame: &Frame, endpoint: &Endpoint, piece: &str) -> Frame {
    let mut frame = frame.clone();
    let slots = slots(&frame, endpoint, Value::is_string);
    overwrite(&mut frame, &slots, piece);
    frame
}

pub(super) fn place_thought(doc: &mut Doc, endpoint: &Endpoint) {
    for frame in &mut doc.frames {
        frame.find(&endpoint.thinking, is_text).iter().for_each(|pointer| frame.set(pointer, THOUGHT));
    }
}

pub(super) fn place(doc: &mut Doc, endpoint: &Endpoint, pieces: &[String]) {
    let whole = pieces.concat();
    if doc.framing.is_some() {
        place_pieces(doc, endpoint, pieces);
    } else {
        doc.frames.iter_mut().for_each(|frame| *frame = with_piece(frame, endpoint, &whole));
    }
    for (frame, echo) in (0..doc.frames.len()).flat_map(|frame| endpoint.echoes.iter().map(move |echo| (frame, echo))) {
        if let Some(frame) = doc.frames.get_mut(frame) {
            let pointers = frame.find(std::slice::from_ref(echo), is_text);
            overwrite(frame, &pointers, &whole);
        }
    }
}

/// The first recorded piece opens the answer and the last closes it. Clones stand between them.
fn place_pieces(doc: &mut Doc, endpoint: &Endpoint, pieces: &[String]) {
    let positions = piece_frames(doc, endpoint);
    let frame = |position: Option<&usize>| position.and_then(|position| doc.frames.get(*position));
    let (Some(first), Some(last)) = (frame(positions.first()), frame(positions.last())) else { return };
    let opening = without_ending(first, endpoint);
    let middle = without_ending(frame(positions.get(1)).unwrap_or(first), endpoint);
    let mut texts: Vec<&str> = pieces.iter().map(String::as_str).collect();
    // The first and the last event may each carry more than text, so a lone piece doesn't drop either.
    let is_plain = without_ending(last, endpoint).root == last.root;
    let least = if positions.len() > 1 && !is_plain { 2 } else { 1 };
    texts.resize(texts.len().max(least), "");
    let template = |index: usize| match index {
        _ if index + 1 == texts.len() && (index > 0 || !is_plain) => last,
        0 => &opening,
        _ => &middle,
    };
    let made: Vec<Frame> = texts.iter().enumerate().map(|(i, text)| with_piece(template(i), endpoint, text)).collect();
    let mut made = made.into_iter();
    for (position, frame) in std::mem::take(&mut doc.frames).into_iter().enumerate() {
        match positions.binary_search(&position) {
            Ok(index) if index + 1 == positions.len() => doc.frames.extend(made.by_ref()),
            Ok(0) if is_plain || texts.len() > 1 => doc.frames.extend(made.next()),
            Ok(_) => {}
            Err(_) => doc.frames.push(frame),
        }
    }
}

/// A piece's event without end marks and usage, which stay on the last one only.
pub(super) fn without_ending(frame: &Frame, endpoint: &Endpoint) -> Frame {
    let mut frame = frame.clone();
    let finish: &[Place] = endpoint.finish.as_ref().map_or(&[], |finish| std::slice::from_ref(&finish.at));
    let marks = endpoint.done_when.iter().chain(&endpoint.cut_off_when).chain(&endpoint.refused_when);
    let mut pointers: Vec<String> = marks.flat_map(|mark| frame.marked(mark)).collect();
    pointers.extend(frame.find(finish, is_text));
    pointers.iter().for_each(|pointer| frame.unset(pointer));
    usage::remove(&mut frame, endpoint);
    frame
}
