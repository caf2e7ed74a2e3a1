//! What a real provider does differently by request, as a package's `[wire]` table says.

use serde_json::Value;
use wireproof_fake_server::Received;
use wireproof_mapping::{Endpoint, Operation, Wire};

use super::{Staged, Twist, usage, vectors};
use crate::doc::{Doc, Frame};
use crate::reference::{MODEL_PLACEHOLDER, replace_strings};

pub(super) fn follow_request(
    doc: &mut Doc,
    wire: &Wire,
    endpoint: &Endpoint,
    staged: &Staged,
    request: &Received,
    body: &Value,
) {
    let model = endpoint.model_of(&request.target, body).unwrap_or_else(|| "unknown".to_owned()).into();
    doc.frames.iter_mut().for_each(|frame| replace_strings(&mut frame.root, MODEL_PLACEHOLDER, &model));
    if doc.framing.is_some() && wire.stream_usage_when.as_ref().is_some_and(|mark| !mark.is_set(body)) {
        withhold_usage(doc, endpoint);
    }
    if let Some((place, mark)) = endpoint.vector.as_ref().zip(wire.base64_when.as_ref()) {
        let packed = mark.is_set(body) && staged.script.twist != Some(Twist::PlainVectors);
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
pub(super) fn answer_forced_tool(doc: &mut Doc, wire: &Wire, endpoint: &Endpoint, body: &Value) {
    let name = wire.tool_name.iter().flat_map(|place| place.select(body)).find(|name| name.is_string());
    let (Some(name), Some(frame), Operation::Generate) = (name, doc.frames.first_mut(), endpoint.operation) else {
        return;
    };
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
