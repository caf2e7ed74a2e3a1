//! Places calls in a stream: the recorded call's events are copied for each, with its arguments cut anew.

use serde_json::Value;
use wireproof_mapping::manifest::CallStream;
use wireproof_mapping::{Endpoint, pointers_to};

use crate::json::{descendants, is_text, pointers_to_value};
use crate::recorded_call::{RecordedCall, item_around};
use crate::staging::text::{ending_frame, without_ending};
use crate::{DecodedReply, Frame, Script, ScriptedCall, Unstaged};

/// The member by which events say which call they are of: its name, how deep it lies, and the recorded call's value.
struct Key {
    name: String,
    depth: usize,
    value: Value,
}

impl Key {
    fn of(call: &RecordedCall, opening: &Frame) -> Option<Self> {
        let fragment = Frame::body(opening.root.pointer(&call.pointer)?.clone());
        let own = fragment.find(&call.places.fragments.key, |value| !value.is_null());
        let own = own.first().map(|inside| format!("{}{inside}", call.pointer));
        let pointer = own.or_else(|| opening.find(&call.places.echo_key, |value| !value.is_null()).pop())?;
        let (name, depth) = (pointer.rsplit('/').next()?.to_owned(), pointer.matches('/').count());
        Some(Self { name, depth, value: opening.root.pointer(&pointer)?.clone() })
    }

    /// Events that open or close a call have it too, though nothing is read from them.
    fn pointers_in(&self, frame: &Frame) -> Vec<String> {
        let members = Vec::from_iter(descendants(&frame.root).into_iter().filter_map(|value| value.get(&self.name)));
        let mut pointers = pointers_to(&frame.root, &members);
        pointers.retain(|pointer| pointer.matches('/').count() == self.depth);
        pointers
    }

    fn is_in(&self, frame: &Frame) -> bool {
        self.pointers_in(frame).iter().any(|pointer| frame.root.pointer(pointer) == Some(&self.value))
    }

    /// Counts on from each key in an event that isn't before the recorded call's.
    fn shift(&self, frame: &mut Frame, by: usize) {
        for pointer in self.pointers_in(frame) {
            let own = frame.root.pointer(&pointer).and_then(Value::as_i64);
            if let Some(own) = own.filter(|own| Some(*own) >= self.value.as_i64()) {
                frame.set(&pointer, own.saturating_add(by as i64));
            }
        }
    }
}

/// The recorded call's events.
struct Events<'a> {
    endpoint: &'a Endpoint,
    call: &'a RecordedCall,
    key: Option<Key>,
    /// Each with its position in the stream.
    frames: Vec<(usize, Frame)>,
}

pub(super) fn place(
    decoded: &mut DecodedReply,
    endpoint: &Endpoint,
    call: &RecordedCall,
    script: &Script,
) -> Result<(), Unstaged> {
    let key = decoded.frames.get(call.frame).and_then(|opening| Key::of(call, opening));
    let has_echoes = !call.places.echo_key.is_empty();
    let is_own = |(position, frame): &(usize, Frame)| {
        let has_key = key.as_ref().is_some_and(|key| key.is_in(frame));
        let is_later = *position > call.frame && (has_key || call.fragment_in(frame).is_some());
        *position == call.frame || is_later || (has_echoes && has_key)
    };
    let (frames, mut others): (Vec<_>, Vec<_>) =
        std::mem::take(&mut decoded.frames).into_iter().enumerate().partition(is_own);
    let start = frames.first().map_or(0, |(position, _)| *position);
    let events = Events { endpoint, call, key, frames };
    let mut each = vec![];
    for (number, scripted) in script.calls.iter().enumerate() {
        let own = events.of(scripted, number, script.call_stream)?;
        let is_last = number + 1 == script.calls.len() || script.call_stream == Some(CallStream::OneEvent);
        each.push(if is_last { own } else { own.iter().map(|frame| without_ending(frame, endpoint)).collect() });
    }
    let made = match script.call_stream {
        Some(CallStream::Interleaved) => in_turns(each),
        Some(CallStream::OneEvent) => {
            in_one_event(each, call).ok_or_else(|| Unstaged::not_here("an event has no list of calls"))?
        }
        _ => each.concat(),
    };
    for (_, later) in others.iter_mut().skip(start) {
        events.key.iter().for_each(|key| key.shift(later, script.calls.len().saturating_sub(1)));
        if has_echoes {
            repeat_in_echo(later, call, script);
        }
    }
    decoded.frames = others.into_iter().map(|(_, frame)| frame).collect();
    decoded.frames.splice(start..start, made);
    Ok(())
}

/// One event of each call in turn. The last event stays last, since it may end the answer.
fn in_turns(mut each: Vec<Vec<Frame>>) -> Vec<Frame> {
    let last = each.last_mut().and_then(Vec::pop);
    let longest = each.iter().map(Vec::len).max().unwrap_or_default();
    let turn = |step: usize| Vec::from_iter(each.iter().filter_map(|own| own.get(step)).cloned());
    (0..longest).flat_map(turn).chain(last).collect()
}

/// The first call's events, with every other call beside it in the first of them.
fn in_one_event(each: Vec<Vec<Frame>>, call: &RecordedCall) -> Option<Vec<Frame>> {
    let mut each = each.into_iter();
    let mut first = each.next()?;
    let opening = &mut first.first_mut()?.root;
    let (list, ..) = item_around(opening, &call.pointer).filter(|(list, ..)| !list.is_empty())?;
    for other in each {
        let own = other.first()?.root.pointer(list)?.as_array()?.last()?;
        opening.pointer_mut(list)?.as_array_mut()?.push(own.clone());
    }
    Some(first)
}

/// An event that lists the whole reply again lists each call.
fn repeat_in_echo(frame: &mut Frame, call: &RecordedCall, script: &Script) {
    let Some(pointer) = call.id.as_ref().and_then(|id| pointers_to_value(&frame.root, &id.as_str().into()).pop())
    else {
        return;
    };
    let Some((list, index, _)) = item_around(&frame.root, &pointer).filter(|(list, ..)| !list.is_empty()) else {
        return;
    };
    let Some(items) = frame.root.pointer_mut(list).and_then(Value::as_array_mut) else { return };
    let recorded = items.get(index).cloned().unwrap_or_default();
    let renamed = |scripted| {
        let mut item = recorded.clone();
        call.rename(&mut item, scripted);
        item
    };
    items.splice(index..=index, script.calls.iter().map(renamed));
}

/// The pointer to a piece of a call's arguments, whether it is read or only repeats them.
fn piece_in(call: &RecordedCall, frame: &Frame) -> Option<String> {
    let own = call.is_in_pieces.then(|| call.piece_in(frame)).flatten();
    own.or_else(|| frame.find(&call.places.echoed_pieces, Value::is_string).pop())
}

impl Events<'_> {
    /// The events of the script's call `number`.
    fn of(&self, scripted: &ScriptedCall, number: usize, way: Option<CallStream>) -> Result<Vec<Frame>, Unstaged> {
        let call = self.call;
        let has_piece =
            |(position, frame): &&(usize, Frame)| *position != call.frame && piece_in(call, frame).is_some();
        let last_piece = self.frames.iter().rfind(has_piece);
        let (is_whole, whole) = (way == Some(CallStream::OneEvent), [scripted.pieces.concat()]);
        let mut pieces = if is_whole { &whole[..] } else { &scripted.pieces[..] };
        let mut made = vec![];
        for recorded in &self.frames {
            let (position, mut frame) = recorded.clone();
            call.rename(&mut frame.root, scripted);
            if position == call.frame {
                // The opening has the first piece if the recorded one has, or if no other event is to follow.
                let first = call.piece_in(&frame).filter(|at| is_whole || frame.root.pointer(at).is_some_and(is_text));
                if let Some(pointer) = first.filter(|_| call.is_in_pieces) {
                    frame.set(&pointer, pieces.split_off_first().map_or("", String::as_str));
                }
                if let Some(fragment) = frame.root.pointer_mut(&call.pointer) {
                    call.fill(fragment, scripted, number)?;
                }
                made.push(if number == 0 { frame } else { self.alone(frame, last_piece, scripted) });
            } else if last_piece.is_some_and(|(last, _)| *last == position) {
                made.extend(self.pieces(frame, pieces, way));
            } else if !has_piece(&recorded) {
                made.push(frame);
            }
        }
        if let Some(key) = self.key.as_ref().filter(|_| way != Some(CallStream::SharedKey)) {
            made.iter_mut().for_each(|frame| key.shift(frame, number));
        }
        Ok(made)
    }

    /// A later call's opening event, without what only the first event of an answer has: its role, text or reasoning.
    fn alone(&self, mut opening: Frame, last_piece: Option<&(usize, Frame)>, scripted: &ScriptedCall) -> Frame {
        let call = self.call;
        if let Some((_, piece)) =
            last_piece.filter(|(_, piece)| call.fragment_in(piece).as_ref() == Some(&call.pointer))
            && let Some((list, ..)) = item_around(&opening.root, &call.pointer)
            && !list.is_empty()
        {
            let mut bare = without_ending(piece, self.endpoint);
            call.rename(&mut bare.root, scripted);
            bare.set(&call.pointer, opening.root.pointer(&call.pointer).cloned().unwrap_or_default());
            return bare;
        }
        if let Some((list, index, _)) = item_around(&opening.root, &call.pointer)
            && let Some(Value::Array(items)) = opening.root.pointer_mut(list)
        {
            *items = Vec::from_iter(items.get(index).cloned());
        }
        let kept = self.endpoint.keep.iter().map(|(_, places)| places);
        for places in [&self.endpoint.text, &self.endpoint.thinking].into_iter().chain(kept) {
            opening.find(places, is_text).iter().for_each(|pointer| opening.set(pointer, ""));
        }
        opening
    }

    /// An event for each piece. Only the last keeps the ending that the recorded one may have.
    fn pieces(&self, mut recorded: Frame, pieces: &[String], way: Option<CallStream>) -> Vec<Frame> {
        let call = self.call;
        let Some(pointer) = self.frames.iter().rev().find_map(|(_, own)| piece_in(call, own)) else { return vec![] };
        if way == Some(CallStream::EmptyIds)
            && let Some((fragment, id)) = call.fragment_in(&recorded).zip(call.places.id.first())
            && let Some(fragment) = recorded.root.pointer_mut(&fragment)
        {
            id.make(fragment, "".into());
        }
        let middle = without_ending(&recorded, self.endpoint);
        let count = pieces.len().max(usize::from(middle.root != recorded.root));
        let event = |index: usize| {
            let mut frame = if index + 1 == count { recorded.clone() } else { middle.clone() };
            frame.set(&pointer, pieces.get(index).map_or("", String::as_str));
            frame
        };
        (0..count).map(event).collect()
    }
}

/// Stops a stream after the last piece of broken arguments, or else just before the answer would end.
pub(super) fn break_off(decoded: &mut DecodedReply, endpoint: &Endpoint, call: &RecordedCall, script: &Script) {
    let is_broken = script.calls.iter().any(|scripted| scripted.arguments().is_none());
    let last_piece = decoded.frames.iter().rposition(|frame| piece_in(call, frame).is_some()).filter(|_| is_broken);
    let last_opening =
        decoded.frames.iter().rposition(|frame| !frame.find(&call.places.fragments.at, |_| true).is_empty());
    let ending = ending_frame(decoded, endpoint);
    let before_end = ending.and_then(|ending| ending.checked_sub(1));
    decoded.frames.truncate(last_piece.or(before_end.max(last_opening)).map_or(0, |last| last + 1));
    for frame in decoded.frames.iter_mut().skip(ending.unwrap_or(usize::MAX)) {
        *frame = without_ending(frame, endpoint);
    }
    decoded.end_line = None;
}

/// The members that number a stream's events, each with its first number. A client may drop an event that it has seen.
pub(super) fn counters(recorded: &DecodedReply) -> Vec<(String, u64)> {
    let members = recorded.values().next().and_then(Value::as_object).filter(|_| recorded.frames.len() > 2);
    let numbers = members.into_iter().flatten().filter_map(|(name, first)| Some((name.clone(), first.as_u64()?)));
    let counts_up = |(name, first): &(String, u64)| {
        recorded.values().zip(*first..u64::MAX).all(|(event, number)| event.get(name).is_some_and(|own| *own == number))
    };
    numbers.filter(counts_up).collect()
}

pub(super) fn count_again(decoded: &mut DecodedReply, counters: &[(String, u64)]) {
    for (name, first) in counters {
        let members = decoded.frames.iter_mut().filter_map(|frame| frame.root.get_mut(0)?.get_mut(name));
        members.zip(*first..u64::MAX).for_each(|(member, number)| *member = number.into());
    }
}
