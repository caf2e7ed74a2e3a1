//! The twists that change what a reply holds. Those that change only its bytes are in `delivery`.

use serde_json::{Value, json};
use wireproof_framing::Framing;
use wireproof_mapping::Endpoint;

use super::{Twist, Unstaged, text};
use crate::doc::{Doc, Frame, is_text};

/// A finish word that no provider has.
pub(crate) const UNKNOWN_WORD: &str = "unheard_of";

pub(super) fn apply(doc: &mut Doc, endpoint: &Endpoint, twist: Twist) -> Result<(), Unstaged> {
    let needs = |holds: bool, otherwise: &str| if holds { Ok(()) } else { Err(Unstaged::not_here(otherwise)) };
    let is_stream = needs(doc.framing.is_some(), "only a stream can have this twist");
    match twist {
        Twist::Split => is_stream,
        Twist::Crlf => is_stream.and(needs(doc.framing != Some(Framing::AwsEventstream), "the stream has no lines")),
        Twist::Comments | Twist::NoSpace => {
            is_stream.and(needs(doc.framing == Some(Framing::Sse), "the stream isn't SSE"))
        }
        Twist::EmptyEvents => is_stream.map(|()| add_empty_events(doc, endpoint)),
        Twist::TextInLastEvent => {
            is_stream.and(needs(move_last_piece(doc, endpoint).is_some(), "the finishing event has no room for text"))
        }
        Twist::NoDone => needs(std::mem::take(&mut doc.done_line), "the wire's streams don't end with [DONE]"),
        Twist::StopEarly | Twist::Abort | Twist::Hang => is_stream.map(|()| {
            let last = text::piece_frames(doc, endpoint).last().copied();
            doc.frames.truncate(last.unwrap_or(doc.frames.len().saturating_sub(1)));
            doc.done_line = false;
        }),
        Twist::UnknownMembers => {
            let is_binary = doc.framing == Some(Framing::AwsEventstream);
            doc.frames.iter_mut().for_each(|frame| add_unknown_members(frame, endpoint, is_binary));
            Ok(())
        }
        Twist::UnknownFinish => needs(replace_finish_word(doc, endpoint), "the package maps no finish word"),
        Twist::Shuffled | Twist::ShortBatch | Twist::PlainVectors => {
            needs(endpoint.vector.is_some(), "only an embedding can have this twist")
        }
        Twist::Thinking => needs(endpoint.vector.is_none(), "an embedding has no thinking"),
    }
}

fn add_empty_events(doc: &mut Doc, endpoint: &Endpoint) {
    for position in text::piece_frames(doc, endpoint).into_iter().skip(1).rev() {
        if let Some(frame) = doc.frames.get(position) {
            doc.frames.insert(position, text::with_piece(&text::without_ending(frame, endpoint), endpoint, ""));
        }
    }
}

/// Moves the last piece into the event that finishes the answer, if that event has the object that pieces sit in.
fn move_last_piece(doc: &mut Doc, endpoint: &Endpoint) -> Option<()> {
    let from = *text::piece_frames(doc, endpoint).last()?;
    let finishes = |frame: &Frame| {
        endpoint.done_when.iter().any(|mark| mark.is_set(&frame.root))
            || endpoint.finish.as_ref().is_some_and(|finish| frame.has_text(std::slice::from_ref(&finish.at)))
    };
    let to = doc.frames.iter().position(finishes).filter(|to| *to >= from)?;
    if to == from {
        return Some(());
    }
    let source = doc.frames.get(from)?;
    let pointer = source.find(&endpoint.text, is_text).into_iter().next()?;
    let (parent, name) = pointer.rsplit_once('/')?;
    let mut target = doc.frames.get(to)?.clone();
    target.root.pointer_mut(parent)?.as_object_mut()?.insert(name.to_owned(), source.root.pointer(&pointer)?.clone());
    target.has_text(&endpoint.text).then_some(())?;
    *doc.frames.get_mut(to)? = target;
    doc.frames.remove(from);
    Some(())
}

/// Adds a member to the top of the reply, to its usage, and beside its text or vectors.
fn add_unknown_members(frame: &mut Frame, endpoint: &Endpoint, is_binary: bool) {
    let top = match (endpoint.framing, frame.root.get(0).and_then(Value::as_object)) {
        (Some(_), Some(event)) if is_binary => format!("/0/{}", event.keys().next().map_or("", String::as_str)),
        (Some(_), _) => "/0".to_owned(),
        (None, _) => String::new(),
    };
    let values =
        [frame.find(&endpoint.text, Value::is_string), frame.find(endpoint.vector.as_slice(), |_| true)].concat();
    let beside = values.iter().filter_map(|pointer| pointer.rsplit_once('/')).map(|(parent, _)| parent.to_owned());
    let usage = frame.find(endpoint.usage.as_ref().map_or(&[], |usage| &usage.at), Value::is_object);
    for pointer in beside.chain(usage).chain([top]).collect::<Vec<_>>() {
        if let Some(Value::Object(members)) = frame.root.pointer_mut(&pointer) {
            members.insert("added_next_year".to_owned(), json!({ "levels": [1, "two", null] }));
        }
    }
}

fn replace_finish_word(doc: &mut Doc, endpoint: &Endpoint) -> bool {
    let Some(finish) = &endpoint.finish else { return false };
    let mut replaced = false;
    for frame in &mut doc.frames {
        for pointer in frame.find(std::slice::from_ref(&finish.at), is_text) {
            frame.set(&pointer, UNKNOWN_WORD);
            replaced = true;
        }
    }
    replaced
}
