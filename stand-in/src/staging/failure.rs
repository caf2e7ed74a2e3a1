//! Stages a provider's failure: by status, inside a 200, or inside a stream.

use serde_json::{Value, json};
use wireproof_framing::Framing;
use wireproof_mapping::{Endpoint, Mapping};

use super::staged::Staged;
use super::{answer, error_names, text};
use crate::json::is_text;
use crate::{DecodedReply, Failure, Frame, RecordedWire, RecordingFile, Script, Unstaged};

pub(super) fn stage(wire: &RecordedWire, endpoint: &Endpoint, failure: &Failure) -> Result<Staged, Unstaged> {
    let is_inside = (200..300).contains(&failure.status);
    let recorded = if is_inside { recorded_inside(wire, endpoint, &failure.message) } else { None };
    let decoded = match recorded {
        Some(decoded) => decoded,
        None if is_inside && endpoint.framing.is_some() => broken_stream(wire, endpoint, failure)?,
        None => DecodedReply::body(error_body(wire, endpoint, failure)),
    };
    let mut staged = Staged::new(failure.status, decoded);
    if let Some(asked) = &failure.name {
        error_names::place(&mut staged, wire, endpoint, asked);
    }
    Ok(staged)
}

/// Writes the message over the one that an error body or event has. False if it has none at a mapped place.
fn reword(body: &mut Value, mapping: &Mapping, message: &str) -> bool {
    let mut frame = Frame::body(body.take());
    let mut lists = mapping.error_message.iter().map(|place| frame.find(std::slice::from_ref(place), is_text));
    let pointers = lists.find(|pointers| !pointers.is_empty()).unwrap_or_default();
    pointers.iter().for_each(|pointer| frame.set(pointer, message));
    *body = frame.root;
    !pointers.is_empty()
}

/// A recording of a failure inside a successful reply.
fn recorded_inside(wire: &RecordedWire, endpoint: &Endpoint, message: &str) -> Option<DecodedReply> {
    let failed = |decoded: &DecodedReply| decoded.frames.iter().any(|frame| frame.fails(endpoint));
    let mut recorded = wire.replies(endpoint).filter(|(file, decoded)| file.has_success_status() && failed(decoded));
    recorded.find_map(|(_, decoded)| {
        let mut decoded = decoded.clone();
        let is_stream = decoded.framing.is_some();
        let failing = decoded.frames.iter_mut().filter(|frame| frame.fails(endpoint));
        let bodies = failing.filter_map(|frame| if is_stream { frame.root.get_mut(0) } else { Some(&mut frame.root) });
        let reworded: Vec<bool> = bodies.map(|body| reword(body, &wire.mapping, message)).collect();
        (reworded.first() == Some(&true)).then_some(decoded)
    })
}

/// The body of a recorded error, nearest in status and operation. Without one, the least that the mapping describes.
fn error_body(wire: &RecordedWire, endpoint: &Endpoint, failure: &Failure) -> Value {
    let mut recorded: Vec<_> = wire.recordings.iter().filter(|file| !file.has_success_status()).collect();
    // One that is named anew starts from the plainest, since a recording of its status may blame a member besides.
    let is_renamed =
        failure.name.is_some() && wire.serving().is_some_and(|serving| serving.errors.of(failure.status).is_some());
    let is_other_status = |file: &RecordingFile| !is_renamed && file.recording.response.status != failure.status;
    recorded.sort_by_key(|file| (is_other_status(file), file.operation != endpoint.operation));
    for file in recorded {
        let Some(mut body) = file.decoded(endpoint).and_then(|decoded| decoded.values().next()).cloned() else {
            continue;
        };
        if reword(&mut body, &wire.mapping, &failure.message) {
            // The script says how long to wait, and the recorded time would contradict it.
            let mut frame = Frame::body(body);
            frame.find(&wire.mapping.error_wait, |_| true).iter().for_each(|pointer| frame.unset(pointer));
            return frame.root;
        }
    }
    let mut body = Value::Null;
    let made =
        wire.mapping.error_message.first().and_then(|place| place.make(&mut body, failure.message.as_str().into()));
    if made.is_some() { body } else { json!({ "error": { "message": failure.message } }) }
}

/// An answer that starts well and ends in an error event.
fn broken_stream(wire: &RecordedWire, endpoint: &Endpoint, failure: &Failure) -> Result<DecodedReply, Unstaged> {
    let mut decoded = answer::stage(wire, endpoint, &Script::pieces(["The answer ", "goes on"]), None)?.decoded;
    decoded.frames.truncate(text::piece_frames(&decoded, endpoint).first().map_or(0, |first| first + 1));
    decoded.end_line = None;
    let body = error_body(wire, endpoint, failure);
    let is_binary = decoded.framing == Some(Framing::AwsEventstream);
    let is_named = decoded.frames.iter().any(|frame| frame.name.is_some());
    let event = if is_binary { json!({ "streamException": body }) } else { body };
    decoded.frames.push(Frame { root: json!([event]), name: is_named.then(|| "error".to_owned()), failure: is_named });
    Ok(decoded)
}
