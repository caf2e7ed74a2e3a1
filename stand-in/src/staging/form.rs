//! What a real provider does differently by request, as a package's `[wire]` table says.
//!
//! A recording answers one request, and a library may ask for the same reply in another form: with vectors in base64,
//! without a stream's usage, or as the call of a tool. A fake that ignored this would accuse a right library of
//! misreading bytes that no provider would have sent it.

use serde_json::Value;
use wireproof_fake_server::Received;
use wireproof_mapping::serving::Serving;
use wireproof_mapping::{Endpoint, Operation, Wire};

use super::staged::Staged;
use super::{ids, usage, vectors};
use crate::json::replace_strings;
use crate::recording_file::MODEL_PLACEHOLDER;
use crate::{DecodedReply, Fault, Frame, RecordedWire, Script};

/// What a request asks of the form of its reply.
#[derive(Debug)]
pub(crate) struct Form {
    pub model: String,
    stream_usage: bool,
    /// Whether a stream is one JSON list.
    is_list: bool,
    /// Whether vectors are in base64, on a wire that gives the choice.
    in_base64: Option<bool>,
    /// The tool that must be called.
    pub tool: Option<Value>,
}

impl Form {
    pub fn of(recorded: &RecordedWire, endpoint: &Endpoint, request: &Received, body: &Value) -> Self {
        let wire = &recorded.mapping.wire;
        let is_in_query = |part: &String| request.target.split(['?', '&']).skip(1).any(|own| own == part);
        Self {
            is_list: recorded.package.manifest().wire.list_unless_query.as_ref().is_some_and(|part| !is_in_query(part)),
            model: endpoint.model_of(&request.target, body).unwrap_or_else(|| "unknown".to_owned()),
            stream_usage: wire.stream_usage_when.as_ref().is_none_or(|mark| mark.is_set(body)),
            in_base64: wire.base64_when.as_ref().map(|mark| mark.is_set(body)),
            tool: wire.tool_name.iter().flat_map(|place| place.select(body)).find(|name| name.is_string()).cloned(),
        }
    }
}

pub(crate) fn follow_request(staged: &mut Staged, endpoint: &Endpoint, script: &Script, form: &Form) {
    staged.is_list = form.is_list;
    let decoded = &mut staged.decoded;
    let model = form.model.as_str().into();
    decoded.frames.iter_mut().for_each(|frame| replace_strings(&mut frame.root, MODEL_PLACEHOLDER, &model));
    if decoded.framing.is_some() && !form.stream_usage {
        withhold_usage(decoded, endpoint);
    }
    if let Some((place, in_base64)) = endpoint.vector.as_ref().zip(form.in_base64) {
        let in_base64 = in_base64 && script.twist != Some(Fault::PlainVectors);
        staged.in_base64 = in_base64;
        if staged.vectors.is_empty() {
            decoded.frames.iter_mut().for_each(|frame| vectors::recode(frame, place, in_base64));
        }
    }
}

/// Copies the members of a request that its provider repeats into the reply.
pub(crate) fn repeat_request(staged: &mut Staged, serving: &Serving, body: &Value) {
    let repeated = || {
        serving.repeated_members.iter().filter_map(|name| Some((name, body.get(name).filter(|own| !own.is_null())?)))
    };
    if staged.status != 200 || repeated().next().is_none() {
        return;
    }
    for frame in &mut staged.decoded.frames {
        for pointer in frame.find(&serving.repeated_within, Value::is_object) {
            if let Some(Value::Object(members)) = frame.root.pointer_mut(&pointer) {
                members.extend(repeated().map(|(name, value)| (name.clone(), value.clone())));
            }
        }
    }
}

fn withhold_usage(decoded: &mut DecodedReply, endpoint: &Endpoint) {
    let Some(places) = &endpoint.usage else { return };
    let says_more = |frame: &Frame| {
        let marks = endpoint.done_when.iter().chain(&endpoint.refused_when).chain(&endpoint.cut_off_when);
        let mut places = endpoint.text.iter().chain(&endpoint.thinking).chain(marks.map(|mark| &mark.at));
        frame.fails(endpoint) || places.any(|place| !place.select(&frame.root).is_empty())
    };
    decoded.frames.retain(|frame| places.holder(&frame.root).is_none() || says_more(frame));
    decoded.frames.iter_mut().for_each(|frame| usage::remove(frame, endpoint));
}

/// Answers a schema that was sent as a forced tool with a call of that tool.
pub(crate) fn answer_forced_tool(staged: &mut Staged, wire: &Wire, endpoint: &Endpoint, name: &Value) {
    let (Some(frame), Operation::Generate) = (staged.decoded.frames.first_mut(), endpoint.operation) else { return };
    let text: String =
        endpoint.text.iter().flat_map(|place| place.select(&frame.root)).filter_map(Value::as_str).collect();
    let Ok(answer @ Value::Object(_)) = serde_json::from_str(&text) else { return };
    for (place, template) in &wire.tool_reply {
        let mut value = template.clone();
        ids::renumber(&mut value, staged.number);
        // The answer goes in last, so that nothing in it is taken for a placeholder.
        for (placeholder, filling) in [("{tool}", name), ("{text}", &text.as_str().into()), ("{value}", &answer)] {
            replace_strings(&mut value, placeholder, filling);
        }
        place.make(&mut frame.root, value);
    }
}
