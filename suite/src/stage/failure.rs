//! Stages a provider's failure: by status, inside a 200, or inside a stream.

use serde_json::{Value, json};
use wireproof_framing::Framing;
use wireproof_mapping::{Endpoint, Mapping};

use super::{Failure, Script, Staged, Unstaged, text};
use crate::doc::{Doc, Frame, is_text};
use crate::reference::Reference;

pub(super) fn stage(
    reference: &Reference,
    endpoint: &Endpoint,
    script: &Script,
    failure: &Failure,
) -> Result<Staged, Unstaged> {
    let is_inside = (200..300).contains(&failure.status);
    let recorded = if is_inside { recorded_inside(reference, endpoint, &failure.message) } else { None };
    let doc = match recorded {
        Some(doc) => doc,
        None if is_inside && endpoint.framing.is_some() => broken_stream(reference, endpoint, failure)?,
        None => Doc::body(error_body(reference, endpoint, failure)),
    };
    Ok(Staged { operation: endpoint.operation, status: failure.status, doc, text: None, script: script.clone() })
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
fn recorded_inside(reference: &Reference, endpoint: &Endpoint, message: &str) -> Option<Doc> {
    let failed = |doc: &Doc| doc.frames.iter().any(|frame| frame.fails(endpoint));
    let mut recorded = reference.docs(endpoint).filter(|(sample, doc)| sample.has_success_status() && failed(doc));
    recorded.find_map(|(_, doc)| {
        let mut doc = doc.clone();
        let is_stream = doc.framing.is_some();
        let failing = doc.frames.iter_mut().filter(|frame| frame.fails(endpoint));
        let bodies = failing.filter_map(|frame| if is_stream { frame.root.get_mut(0) } else { Some(&mut frame.root) });
        let reworded: Vec<bool> = bodies.map(|body| reword(body, &reference.mapping, message)).collect();
        (reworded.first() == Some(&true)).then_some(doc)
    })
}

/// The body of a recorded error, nearest in status and operation. Without one, the least that the mapping describes.
fn error_body(reference: &Reference, endpoint: &Endpoint, failure: &Failure) -> Value {
    let mut recorded: Vec<_> = reference.samples.iter().filter(|sample| !sample.has_success_status()).collect();
    recorded.sort_by_key(|sample| {
        (sample.recording.response.status != failure.status, sample.operation != endpoint.operation)
    });
    for sample in recorded {
        let Some(mut body) = sample.doc(endpoint).and_then(|doc| doc.values().next()).cloned() else { continue };
        if reword(&mut body, &reference.mapping, &failure.message) {
            return body;
        }
    }
    let mut body = Value::Null;
    let made = reference
        .mapping
        .error_message
        .first()
        .and_then(|place| place.make(&mut body, failure.message.as_str().into()));
    if made.is_some() { body } else { json!({ "error": { "message": failure.message } }) }
}

/// An answer that starts well and ends in an error event.
fn broken_stream(reference: &Reference, endpoint: &Endpoint, failure: &Failure) -> Result<Doc, Unstaged> {
    let mut doc = reference.stage(endpoint.operation, &Script::pieces(["The answer ", "goes on"]))?.doc;
    doc.frames.truncate(text::piece_frames(&doc, endpoint).first().map_or(0, |first| first + 1));
    doc.done_line = false;
    let body = error_body(reference, endpoint, failure);
    let is_binary = doc.framing == Some(Framing::AwsEventstream);
    let is_named = doc.frames.iter().any(|frame| frame.name.is_some());
    let event = if is_binary { json!({ "streamException": body }) } else { body };
    doc.frames.push(Frame { root: json!([event]), name: is_named.then(|| "error".to_owned()), failure: is_named });
    Ok(doc)
}
