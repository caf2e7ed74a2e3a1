//! Places an answer's text in a body, or its pieces in a stream.

use serde_json::Value;
use wireproof_mapping::{Endpoint, Place, pointers_to};

use super::usage;
use crate::json::{is_text, replace_strings};
use crate::{DecodedReply, Fault, Frame, Script, Unstaged};

/// What staged reasoning says.
pub const THOUGHT: &str = "(thinking it over)";

/// The values of a frame's answer. Reasoning is left alone even if the answer's place matches it, so that this shows.
fn answer_in<'a>(frame: &'a Frame, endpoint: &Endpoint, keep: fn(&Value) -> bool) -> Vec<&'a Value> {
    let at = |places: &[Place]| Vec::from_iter(places.iter().flat_map(|place| place.select(&frame.root)));
    let mut values = at(&endpoint.text);
    values.retain(|value| keep(value));
    if !values.is_empty() {
        let thoughts = at(&endpoint.thinking);
        values.retain(|value| !thoughts.iter().any(|thought| std::ptr::eq(*thought, *value)));
    }
    values
}

/// Pointers to where a frame's answer is written.
fn slots(frame: &Frame, endpoint: &Endpoint) -> Vec<String> {
    pointers_to(&frame.root, &answer_in(frame, endpoint, Value::is_string))
}

/// The positions of a stream's events that carry a piece.
pub(super) fn piece_frames(decoded: &DecodedReply, endpoint: &Endpoint) -> Vec<usize> {
    let carries = |(_, frame): &(usize, &Frame)| !answer_in(frame, endpoint, is_text).is_empty();
    decoded.frames.iter().enumerate().filter(carries).map(|(index, _)| index).collect()
}

pub(super) fn has_room(decoded: &DecodedReply, endpoint: &Endpoint) -> bool {
    let keep = if decoded.framing.is_some() { is_text } else { Value::is_string };
    decoded.frames.iter().any(|frame| !answer_in(frame, endpoint, keep).is_empty())
}

/// `text` cut into `count` parts of about one length.
pub(crate) fn in_parts(text: &str, count: usize) -> impl Iterator<Item = &str> {
    let cut = move |part: usize| text.ceil_char_boundary((text.len() * part).div_ceil(count));
    (0..count).map(move |part| text.get(cut(part)..cut(part + 1)).unwrap_or_default())
}

/// The position of the first event that says that the answer is over.
pub(super) fn ending_frame(decoded: &DecodedReply, endpoint: &Endpoint) -> Option<usize> {
    decoded.frames.iter().position(|frame| {
        endpoint.done_when.iter().any(|mark| mark.is_set(&frame.root))
            || endpoint.finish.as_ref().is_some_and(|finish| frame.has_text(std::slice::from_ref(&finish.at)))
    })
}

/// Writes `text` at the first of `pointers`, and empties the others.
fn overwrite(frame: &mut Frame, pointers: &[String], text: &str) {
    for (index, pointer) in pointers.iter().enumerate() {
        frame.set(pointer, if index == 0 { text } else { "" });
    }
}

pub(super) fn with_piece(frame: &Frame, endpoint: &Endpoint, piece: &str) -> Frame {
    let mut copy = frame.clone();
    write_piece(&mut copy, &slots(frame, endpoint), piece);
    copy
}

fn write_piece(frame: &mut Frame, slots: &[String], piece: &str) {
    // Every part gets a share, so that a driver that reads only one of them shows.
    slots.iter().zip(in_parts(piece, slots.len())).for_each(|(slot, part)| frame.set(slot, part));
}

pub(super) fn place_thought(decoded: &mut DecodedReply, endpoint: &Endpoint, script: &Script) {
    if let Some(thinking) = &script.thinking {
        spread(decoded, &endpoint.thinking, thinking);
    } else if script.twist == Some(Fault::Thinking) {
        for frame in &mut decoded.frames {
            frame.find(&endpoint.thinking, is_text).iter().for_each(|pointer| frame.set(pointer, THOUGHT));
        }
    }
}

/// Why reasoning can't be staged beside `what`.
pub(super) fn no_thinking(endpoint: &Endpoint, what: &str) -> Unstaged {
    Unstaged::NotOnThisWire(endpoint.thinking.first().map_or("the package maps no thinking".to_owned(), |thinking| {
        format!("no recording of {} has {what} and thinking at {thinking}", endpoint.operation)
    }))
}

/// Shares `text` among the recorded texts at `places`.
pub(crate) fn spread(decoded: &mut DecodedReply, places: &[Place], text: &str) {
    let slots = Vec::from_iter(decoded.frames.iter().map(|frame| frame.find(places, is_text)));
    let mut recorded = String::new();
    for (frame, pointers) in decoded.frames.iter().zip(&slots) {
        recorded.extend(pointers.iter().filter_map(|pointer| frame.root.pointer(pointer)?.as_str()));
    }
    let mut parts = in_parts(text, slots.iter().map(Vec::len).sum());
    for (frame, pointers) in decoded.frames.iter_mut().zip(&slots) {
        // Later events may say the whole text again.
        if !recorded.is_empty() {
            replace_strings(&mut frame.root, &recorded, &text.into());
        }
        pointers.iter().for_each(|pointer| frame.set(pointer, parts.next().unwrap_or_default()));
    }
}

pub(super) fn place(decoded: &mut DecodedReply, endpoint: &Endpoint, pieces: &[String]) {
    let whole = pieces.concat();
    if decoded.framing.is_some() {
        place_pieces(decoded, endpoint, pieces);
    } else {
        decoded.frames.iter_mut().for_each(|frame| write_piece(frame, &slots(frame, endpoint), &whole));
    }
    for frame in &mut decoded.frames {
        for echo in &endpoint.echoes {
            let pointers = frame.find(std::slice::from_ref(echo), is_text);
            overwrite(frame, &pointers, &whole);
        }
    }
}

/// Replaces a stream's recorded pieces with the script's, of which there may be more or fewer.
///
/// Events without text stay where they are. The first new piece takes the place of the first recorded one, and the
/// rest take that of the last, so whatever stood between recorded pieces still stands inside the answer.
fn place_pieces(decoded: &mut DecodedReply, endpoint: &Endpoint, pieces: &[String]) {
    let positions = piece_frames(decoded, endpoint);
    let recorded: Vec<&Frame> = positions.iter().filter_map(|position| decoded.frames.get(*position)).collect();
    let (Some(first), Some(last)) = (positions.first(), positions.last()) else { return };
    let mut made = piece_events(&recorded, endpoint, pieces).into_iter();
    for (position, frame) in std::mem::take(&mut decoded.frames).into_iter().enumerate() {
        if position == *last {
            decoded.frames.extend(made.by_ref());
        } else if position == *first {
            decoded.frames.extend(made.next());
        } else if positions.binary_search(&position).is_err() {
            decoded.frames.push(frame);
        }
    }
}

/// An event for each piece, cloned from the `recorded` events that carry one.
///
/// Those aren't all alike. The first may also open the answer, with a role. The last may also end it, with a finish
/// word or the counts, or be in another block than the first. So the first piece goes into a clone of the first, and
/// the others into clones of the last, of which only the last keeps its ending.
fn piece_events(recorded: &[&Frame], endpoint: &Endpoint, pieces: &[String]) -> Vec<Frame> {
    let (Some(first), Some(last)) = (recorded.first(), recorded.last()) else { return vec![] };
    let opening = without_ending(first, endpoint);
    let middle = without_ending(last, endpoint);
    let last_ends_answer = middle.root != last.root;
    // Neither the opening nor the ending may be lost, so a lone piece is followed by an empty one.
    let needs_two_events = recorded.len() > 1 && last_ends_answer;
    let count = pieces.len().max(if needs_two_events { 2 } else { 1 });
    let [opening, middle, last] = [&opening, &middle, *last].map(|frame| (frame, slots(frame, endpoint)));
    let event = |index: usize| {
        let (is_first, is_last) = (index == 0, index + 1 == count);
        let (template, slots) = match (is_first, is_last) {
            (true, true) if last_ends_answer => &last,
            (true, _) => &opening,
            (false, true) => &last,
            (false, false) => &middle,
        };
        let mut event = Frame::clone(template);
        write_piece(&mut event, slots, pieces.get(index).map_or("", String::as_str));
        event
    };
    (0..count).map(event).collect()
}

/// A piece's event without end marks and usage, which stay on the last one only.
pub(super) fn without_ending(frame: &Frame, endpoint: &Endpoint) -> Frame {
    let mut frame = frame.clone();
    let marks = endpoint.done_when.iter().chain(&endpoint.cut_off_when).chain(&endpoint.refused_when);
    let mut endings: Vec<_> = marks.map(|mark| (&mark.at, frame.marked(mark))).collect();
    endings.extend(endpoint.finish.iter().map(|end| (&end.at, frame.find(std::slice::from_ref(&end.at), is_text))));
    for (place, pointers) in endings {
        pointers.iter().for_each(|pointer| frame.clear(place, pointer));
    }
    usage::remove(&mut frame, endpoint);
    frame
}
