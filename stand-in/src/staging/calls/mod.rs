//! Stages tool calls: from a recording that has one call, which is copied for each of the script's.

mod stream;

use serde_json::Value;
use wireproof_mapping::manifest::CallStream;
use wireproof_mapping::{Capability, Endpoint};
use wireproof_recordings::{End, ExpectedOutcome};

use super::staged::{Placed, Staged};
use super::{Number, ids, marks, text, usage};
use crate::json::replace_strings;
use crate::recorded_call::{RecordedCall, item_around, tagged};
use crate::{DecodedReply, Fault, RecordedWire, RecordingFile, Script, Unstaged};

struct Base<'a> {
    file: &'a RecordingFile,
    decoded: &'a DecodedReply,
    call: &'a RecordedCall,
}

/// The recordings of an operation that calls can be staged from.
#[doc(hidden)]
pub fn call_bases<'a>(wire: &'a RecordedWire, endpoint: &'a Endpoint) -> Vec<&'a RecordingFile> {
    bases(wire, endpoint).map(|base| base.file).collect()
}

fn bases<'a>(wire: &'a RecordedWire, endpoint: &'a Endpoint) -> impl Iterator<Item = Base<'a>> {
    let is_sound = |file: &&RecordingFile| {
        file.operation == endpoint.operation
            && file.recording.response.end == End::Complete
            && file.expected_outcome().is_none_or(|outcome| outcome == ExpectedOutcome::ToolCalls)
    };
    wire.recordings_of(Capability::Tools).iter().filter(is_sound).filter_map(|file| {
        let [only] = &wire.reply_in(file)?.tool_calls[..] else { return None };
        // Without arguments it may lack their member.
        only.arguments.as_object().filter(|arguments| !arguments.is_empty())?;
        Some(Base { file, decoded: file.decoded(endpoint)?, call: file.first_call(endpoint)? })
    })
}

pub(super) fn breaks_off(script: &Script, endpoint: &Endpoint) -> bool {
    let stops = matches!(script.twist, Some(Fault::StopEarly | Fault::Abort | Fault::Hang));
    stops && endpoint.framing.is_some() && !script.calls.is_empty()
}

pub(super) fn stage(
    wire: &RecordedWire,
    endpoint: &Endpoint,
    script: &Script,
    number: Number,
) -> Result<Staged, Unstaged> {
    let Base { file, decoded, call } = pick(wire, endpoint, script, number)?;
    let counters = stream::counters(decoded);
    let mut decoded = ids::copy(decoded, number);
    // A call's id gets a tag of its own instead, which keeps its length.
    if let Some((id, number)) = call.id.as_ref().zip(number) {
        decoded
            .frames
            .iter_mut()
            .for_each(|frame| replace_strings(&mut frame.root, &ids::numbered(id, number), &id.as_str().into()));
    }
    text::place_thought(&mut decoded, endpoint, script);
    let mut placed = Placed {
        text: script.pieces.as_ref().map(|pieces| pieces.concat()),
        is_in_pieces: call.is_in_pieces,
        recording: Some(file.path.clone()),
        model: file.call.as_ref().and_then(|call| call.model.clone()),
        ..Placed::default()
    };
    match &script.pieces {
        Some(pieces) => text::place(&mut decoded, endpoint, pieces),
        None => placed.text = decoded.with_text(&endpoint.text).is_empty().then(String::new),
    }
    // The text may have moved the call's events.
    let moved = RecordedCall::find(&call.places, &decoded);
    let call = moved.as_ref().unwrap_or(call);
    placed.ids = script.calls.iter().filter_map(|scripted| Some(tagged(call.id.as_ref()?, scripted))).collect();
    if decoded.framing.is_some() {
        require_call_stream(wire, script, call)?;
        stream::place(&mut decoded, endpoint, call, script)?;
    } else {
        place_in_body(&mut decoded, call, script)?;
    }
    if let Some(wanted) = marks::wanted(endpoint, script)? {
        marks::clear(&mut decoded, wire, endpoint, Some(&wanted));
        wanted.place(&mut decoded, endpoint, None)?;
    }
    if breaks_off(script, endpoint) {
        stream::break_off(&mut decoded, endpoint, call, script);
    }
    stream::count_again(&mut decoded, &counters);
    Ok(Staged { placed, ..Staged::new(200, decoded) })
}

/// The plainest recording that has room for the script.
fn pick<'a>(
    wire: &'a RecordedWire,
    endpoint: &'a Endpoint,
    script: &Script,
    number: Number,
) -> Result<Base<'a>, Unstaged> {
    let operation = endpoint.operation;
    let Some(places) = &endpoint.calls else {
        return Err(Unstaged::missing(format!("[ai.{operation}] maps no `calls`"), &format!("ai.{operation}")));
    };
    let mut all: Vec<Base<'a>> = bases(wire, endpoint).collect();
    if all.is_empty() {
        let at = places.fragments.at.first().map(ToString::to_string).unwrap_or_default();
        let message = format!("no recording of {operation} reads as one tool call with arguments, at {at}");
        return Err(Unstaged::Missing {
            message,
            key: Some(format!("ai.{operation}.calls")),
            note: misread(wire, endpoint),
        });
    }
    // A numbered reply is part of a conversation. Its provider may reject the next turn unless the call was signed.
    let is_served = number.is_some();
    let must_sign = is_served && all.first().is_some_and(|usual| usual.call.is_signed);
    // A library that streams in order to generate gets the usual stream.
    if all.iter().any(|base| script.variation.recording.as_ref() == Some(&base.file.path)) {
        all.retain(|base| script.variation.recording.as_ref() == Some(&base.file.path));
    }
    let has_text = |base: &Base<'_>| !base.decoded.with_text(&endpoint.text).is_empty();
    // An event is copied for each piece of text, and a call in it would be too.
    let takes_text = |base: &Base<'_>| {
        let is_shared =
            base.decoded.framing.is_some() && base.decoded.with_text(&endpoint.text).contains(&base.call.frame);
        text::has_room(base.decoded, endpoint) && !is_shared
    };
    all.retain(|base| script.pieces.is_none() || takes_text(base));
    let has_thinking = |base: &Base<'_>| !base.decoded.with_text(&endpoint.thinking).is_empty();
    if script.thinks() && all.iter().any(has_thinking) {
        all.retain(has_thinking);
    } else if script.twist == Some(Fault::Thinking) {
        return Err(text::no_thinking(endpoint, "a call"));
    }
    let oddities = |base: &Base<'_>| {
        let has_state = base.file.recording.expect.as_ref().is_some_and(|expect| !expect.state.is_empty());
        let lacks_usage = script.usage.is_some() && usage::lacking(base.decoded, endpoint).is_some();
        let has_other_text = script.pieces.is_some() != has_text(base);
        let has_other_thinking = script.thinks() != has_thinking(base);
        let is_unsigned = must_sign && !base.call.is_signed;
        let is_other = [lacks_usage, has_other_text, is_served && has_other_thinking, is_unsigned];
        (is_other, !base.call.is_in_pieces, base.file.standard.is_none(), has_state != script.thinks())
    };
    let none = || Unstaged::NotOnThisWire(format!("no recording of {operation} has text beside a call"));
    all.into_iter().min_by_key(oddities).ok_or_else(none)
}

/// Why the standard call's recording is of no use, if it is there.
fn misread(wire: &RecordedWire, endpoint: &Endpoint) -> Option<String> {
    let mut own = wire.recordings_of(Capability::Tools).iter();
    let file = own.find(|file| file.standard.is_some() && file.operation == endpoint.operation)?;
    let response = &file.recording.response;
    Some(match wire.mapping.read(&wire.call_for(file), response.status, &response.body("model").ok()?) {
        Ok(reply) if reply.tool_calls.is_empty() => format!("{} reads as {}", file.path, reply.outcome),
        Ok(reply) => format!("{} reads as the calls {}", file.path, serde_json::json!(reply.tool_calls)),
        Err(error) => format!("{} reads as an error: {}", file.path, error.message),
    })
}

fn require_call_stream(wire: &RecordedWire, script: &Script, call: &RecordedCall) -> Result<(), Unstaged> {
    let Some(way) = script.call_stream else { return Ok(()) };
    if !wire.package.manifest().wire.call_streams.contains(&way) {
        return Err(Unstaged::not_here("no host of the wire is known to stream calls so, by `wire.call_streams`"));
    }
    if way != CallStream::OneEvent && (!call.is_in_pieces || (way != CallStream::Interleaved && call.id.is_none())) {
        return Err(Unstaged::not_here("no recording streams a call with an id, in pieces"));
    }
    Ok(())
}

fn place_in_body(decoded: &mut DecodedReply, call: &RecordedCall, script: &Script) -> Result<(), Unstaged> {
    let no_list = || Unstaged::not_here("the wire has no list of calls");
    let body = &mut decoded.frames.first_mut().ok_or_else(no_list)?.root;
    let (list, index, inside) = item_around(body, &call.pointer).ok_or_else(no_list)?;
    let items = body.pointer_mut(list).and_then(Value::as_array_mut).ok_or_else(no_list)?;
    let recorded = items.get(index).cloned().unwrap_or_default();
    let mut made = vec![];
    for (number, scripted) in script.calls.iter().enumerate() {
        let mut item = recorded.clone();
        call.rename(&mut item, scripted);
        call.fill(item.pointer_mut(inside).ok_or_else(no_list)?, scripted, number)?;
        made.push(item);
    }
    items.splice(index..=index, made);
    Ok(())
}
