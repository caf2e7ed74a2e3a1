//! What a real provider does differently by request, as a package's `[wire]` table says.

use serde::Serialize;
use serde_json::Value;
use wireproof_fake_server::Received;
use wireproof_mapping::{Endpoint, Operation, Wire};

use super::{Staged, Twist, usage, vectors};
use crate::doc::{Doc, Frame, replace_strings};
use crate::reference::MODEL_PLACEHOLDER;

/// What a request asks of the form of its reply.
#[derive(Debug, Serialize)]
pub(super) struct Wishes {
    model: String,
    stream_usage: bool,
    /// Whether vectors are in base64, on a wire that gives the choice.
    packed: Option<bool>,
    /// The tool that must be called.
    pub tool: Option<Value>,
}

impl Wishes {
    pub fn of(wire: &Wire, endpoint: &Endpoint, request: &Received, body: &Value) -> Self {
        Self {
            model: endpoint.model_of(&request.target, body).unwrap_or_else(|| "unknown".to_owned()),
            stream_usage: wire.stream_usage_when.as_ref().is_none_or(|mark| mark.is_set(body)),
            packed: wire.base64_when.as_ref().map(|mark| mark.is_set(body)),
            tool: wire.tool_name.iter().flat_map(|place| place.select(body)).find(|name| name.is_string()).cloned(),
        }
    }
}

pub(super) fn follow_request(doc: &mut Doc, endpoint: &Endpoint, staged: &Staged, wishes: &Wishes) {
    let model = wishes.model.as_str().into();
    doc.frames.iter_mut().for_each(|frame| replace_strings(&mut frame.root, MODEL_PLACEHOLDER, &model));
    if doc.framing.is_some() && !wishes.stream_usage {
        withhold_usage(doc, endpoint);
    }
    if let Some((place, packed)) = endpoint.vector.as_ref().zip(wishes.packed) {
        let packed = packed && staged.script.twist != Some(Twist::PlainVectors);
        doc.frames.iter_mut().for_each(|frame| vectors::recode(frame, place, packed));
    }
}

fn withhold_usage(doc: &mut Doc, endpoint: &Endpoint) {
    let Some(places) = &endpoint.usage else { return };
    let says_more = |frame: &Frame| {
        let marks = endpoint.done_when.iter().chain(&endpoint.refused_when).chain(&endpoint.cut_off_when);
        let mut places = endpoint.text.iter().chain(&endpoint.thinking).chain(marks.map(|mark| &mark.at));
        frame.fails(endpoint) || places.any(|place| !place.select(&frame.root).is_empty())
    };
    doc.frames.retain(|frame| places.holder(&frame.root).is_none() || says_more(frame));
    doc.frames.iter_mut().for_each(|frame| usage::remove(frame, endpoint));
}

/// Answers a schema that was sent as a forced tool with a call of that tool.
pub(super) fn answer_forced_tool(doc: &mut Doc, wire: &Wire, endpoint: &Endpoint, name: &Value) {
    let (Some(frame), Operation::Generate) = (doc.frames.first_mut(), endpoint.operation) else { return };
    let text: String =
        endpoint.text.iter().flat_map(|place| place.select(&frame.root)).filter_map(Value::as_str).collect();
    let Ok(answer @ Value::Object(_)) = serde_json::from_str(&text) else { return };
    for (place, template) in &wire.tool_reply {
        let mut value = template.clone();
        // The answer goes in last, so that nothing in it is taken for a placeholder.
        for (placeholder, filling) in [("{tool}", name), ("{text}", &text.as_str().into()), ("{value}", &answer)] {
            replace_strings(&mut value, placeholder, filling);
        }
        place.make(&mut frame.root, value);
    }
}
