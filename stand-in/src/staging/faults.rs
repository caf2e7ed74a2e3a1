//! The faults that change what a reply holds. Those that change only its bytes are in `delivery`.

use serde_json::{Value, json};
use wireproof_framing::Framing;
use wireproof_mapping::{DONE, Endpoint, Lack, Place};

use super::text;
use crate::json::is_text;
use crate::{DecodedReply, Fault, Frame, Unstaged};

/// A finish word that no provider has.
pub const UNKNOWN_WORD: &str = "unheard_of";

pub(super) fn apply(decoded: &mut DecodedReply, endpoint: &Endpoint, fault: Fault) -> Result<(), Unstaged> {
    let needs = |holds: bool, otherwise: &str| if holds { Ok(()) } else { Err(Unstaged::not_here(otherwise)) };
    let is_stream = needs(decoded.framing.is_some(), "only a stream can have this fault");
    match fault {
        Fault::Split => is_stream,
        Fault::Crlf => {
            is_stream.and(needs(decoded.framing != Some(Framing::AwsEventstream), "the stream has no lines"))
        }
        Fault::Comments | Fault::NoSpace => {
            is_stream.and(needs(decoded.framing == Some(Framing::Sse), "the stream isn't SSE"))
        }
        Fault::EmptyEvents => is_stream.map(|()| add_empty_events(decoded, endpoint)),
        Fault::TextInLastEvent => is_stream
            .and(needs(move_last_piece(decoded, endpoint).is_some(), "the finishing event has no room for text")),
        Fault::NoDone => {
            is_stream?;
            // Only of this line is it known that hosts leave it out, and only where something else says the end.
            needs(endpoint.end_line == DONE && decoded.end_line.is_some(), "the wire's streams don't end with [DONE]")?;
            needs(
                endpoint.lacks(Lack::Finish).is_none() || !endpoint.done_when.is_empty(),
                "only [DONE] ends its streams",
            )?;
            decoded.end_line = None;
            Ok(())
        }
        Fault::StopEarly | Fault::Abort | Fault::Hang => {
            // A whole reply has no events to lose. `delivery` cuts its bytes.
            if decoded.framing.is_some() {
                let last = text::piece_frames(decoded, endpoint).last().copied();
                decoded.frames.truncate(last.unwrap_or(decoded.frames.len().saturating_sub(1)));
                decoded.end_line = None;
            }
            Ok(())
        }
        Fault::UnknownMembers => {
            let is_binary = decoded.framing == Some(Framing::AwsEventstream);
            decoded.frames.iter_mut().for_each(|frame| add_unknown_members(frame, endpoint, is_binary));
            Ok(())
        }
        Fault::UnknownFinish => needs(replace_finish_word(decoded, endpoint), "the package maps no finish word"),
        Fault::Shuffled | Fault::ShortBatch | Fault::PlainVectors => {
            needs(endpoint.vector.is_some(), "only an embedding can have this fault")
        }
        Fault::Thinking => needs(endpoint.vector.is_none(), "an embedding has no thinking"),
    }
}

fn add_empty_events(decoded: &mut DecodedReply, endpoint: &Endpoint) {
    for position in text::piece_frames(decoded, endpoint).into_iter().skip(1).rev() {
        if let Some(frame) = decoded.frames.get(position) {
            decoded.frames.insert(position, text::with_piece(&text::without_ending(frame, endpoint), endpoint, ""));
        }
    }
}

/// Moves the last piece into the event that finishes the answer, if that event has the object that pieces sit in.
fn move_last_piece(decoded: &mut DecodedReply, endpoint: &Endpoint) -> Option<()> {
    let from = *text::piece_frames(decoded, endpoint).last()?;
    let to = text::ending_frame(decoded, endpoint).filter(|to| *to >= from)?;
    if to == from {
        return Some(());
    }
    let source = decoded.frames.get(from)?;
    let [pointer] = <[String; 1]>::try_from(source.find(&endpoint.text, is_text)).ok()?;
    let (parent, name) = pointer.rsplit_once('/')?;
    let mut target = decoded.frames.get(to)?.clone();
    target.root.pointer_mut(parent)?.as_object_mut()?.insert(name.to_owned(), source.root.pointer(&pointer)?.clone());
    target.has_text(&endpoint.text).then_some(())?;
    *decoded.frames.get_mut(to)? = target;
    decoded.frames.remove(from);
    Some(())
}

/// Adds a member to the top of the reply, to its usage, and beside its text or vectors. A tagged union gets none.
fn add_unknown_members(frame: &mut Frame, endpoint: &Endpoint, is_binary: bool) {
    let top = match (endpoint.framing, frame.root.get(0).and_then(Value::as_object)) {
        (Some(_), Some(event)) if is_binary => format!("/0/{}", event.keys().next().map_or("", String::as_str)),
        (Some(_), _) => "/0".to_owned(),
        (None, _) => String::new(),
    };
    let texts: Vec<Place> = endpoint.text.iter().filter(|place| !place.is_in_union()).cloned().collect();
    let values = [frame.find(&texts, Value::is_string), frame.find(endpoint.vector.as_slice(), |_| true)].concat();
    let beside = values.iter().filter_map(|pointer| pointer.rsplit_once('/')).map(|(parent, _)| parent.to_owned());
    let usage = frame.find(endpoint.usage.as_ref().map_or(&[], |usage| &usage.at), Value::is_object);
    for pointer in beside.chain(usage).chain([top]).collect::<Vec<_>>() {
        if let Some(Value::Object(members)) = frame.root.pointer_mut(&pointer) {
            members.insert("added_next_year".to_owned(), json!({ "levels": [1, "two", null] }));
        }
    }
}

fn replace_finish_word(decoded: &mut DecodedReply, endpoint: &Endpoint) -> bool {
    let Some(finish) = &endpoint.finish else { return false };
    let mut replaced = false;
    for frame in &mut decoded.frames {
        for pointer in frame.find(std::slice::from_ref(&finish.at), is_text) {
            frame.set(&pointer, UNKNOWN_WORD);
            replaced = true;
        }
    }
    replaced
}
