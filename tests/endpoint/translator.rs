//! A right gateway between any two wires, made of wireproof's own parts. It shows that no pair is accused falsely.

use std::sync::Mutex;

use serde_json::{Value, json};
use wireproof::{Call, Error, Outcome, Reply, shelf};
use wireproof_fake_server::{FakeServer, Received};
use wireproof_stand_in::json::body_of;
use wireproof_stand_in::{ReadCall, RecordedWire, StandIn};

use crate::relay::fetch;

/// It waits for whole replies, takes no options beyond a call, and keeps no provider's state.
pub const BEYOND_IT: [&str; 2] =
    ["ai.stream.incremental,ai.request.stop,ai.typed_answer.json_mode", "tools.parallel.one_call"];

pub fn translator(front: &str, behind: &str, port: u16) -> FakeServer {
    let [front, behind] = [front, behind].map(|name| shelf().find(name).unwrap().unwrap());
    let session = Mutex::new(StandIn::new(&front, &shelf(), None, None).unwrap().validating().session());
    let [front, behind] = [front, behind].map(|package| RecordedWire::new(&package).unwrap());
    let respond = move |request: &Received| {
        let body = body_of(request);
        let endpoint = front.endpoint(front.mapping.operation_of(&request.target, &body).unwrap()).unwrap();
        let read = front.read_call(endpoint, &request.target, &body).unwrap();
        let mut session = session.lock().unwrap();
        if front.rejection(endpoint, request, &body, Some(&read)).is_none() {
            session.queue(forward(&call_of(&read), &behind, port).unwrap_or_else(|error| failure(&error))).unwrap();
        }
        session.respond(request, None)
    };
    FakeServer::start(respond).unwrap()
}

fn call_of(read: &ReadCall) -> Call {
    let mut json = read.to_json();
    json.as_object_mut().unwrap().retain(|name, _| !["op", "state"].contains(&name.as_str()));
    let (mut made, mut waiting, mut messages) = (0, vec![], Vec::<Value>::new());
    for mut message in json["messages"].as_array().cloned().unwrap_or_default() {
        for call in message.get_mut("tool_calls").and_then(Value::as_array_mut).into_iter().flatten() {
            made += 1;
            call["id"] = call.get("id").cloned().unwrap_or(format!("made{made:05}").into());
            waiting.push(call["id"].clone());
        }
        for media in message.get_mut("media").and_then(Value::as_array_mut).into_iter().flatten() {
            let is_jpeg = media["data"].as_str().is_some_and(|data| data.starts_with("/9j/"));
            let is_image = media["url"].as_str().is_none_or(|url| !url.contains(".pdf"));
            media["media_type"] = match media["media_type"].as_str() {
                Some("pdf") => "application/pdf".into(),
                Some(format) if !format.contains('/') => format!("image/{format}").into(),
                Some(own) => own.into(),
                None if is_jpeg => "image/jpeg".into(),
                None if media["data"].as_str().is_some_and(|data| data.starts_with("R0lG")) => "image/gif".into(),
                None if media["data"].as_str().is_some_and(|data| data.starts_with("UklG")) => "image/webp".into(),
                None => if is_image { "image/png" } else { "application/pdf" }.into(),
            };
        }
        if message["role"] == "tool" {
            message["id"] = waiting.remove(0);
            message.as_object_mut().unwrap().remove("name");
        }
        message["role"] = message.get("role").cloned().filter(Value::is_string).unwrap_or("assistant".into());
        // Some wires make several items of one turn.
        match messages.last_mut().filter(|last| last["role"] == "assistant" && message.get("tool_calls").is_some()) {
            Some(last) => {
                let calls = [last["tool_calls"].as_array(), message["tool_calls"].as_array()];
                last["tool_calls"] = calls.into_iter().flatten().flatten().cloned().collect();
            }
            None => messages.push(message),
        }
    }
    json["messages"] = messages.into();
    let mut call: Call = serde_json::from_value(json.clone()).unwrap_or_else(|error| panic!("{error}: {json}"));
    call.op = read.operation;
    call
}

fn forward(call: &Call, behind: &RecordedWire, port: u16) -> Result<Value, Error> {
    let most = behind.endpoint(call.op).and_then(|endpoint| endpoint.most_texts).unwrap_or(usize::MAX);
    let mut parts = call.texts.chunks(most).map(|texts| {
        let mut part = call.clone();
        part.texts = texts.to_vec();
        ask(&part, behind, port)
    });
    let mut reply = parts.next().unwrap_or_else(|| ask(call, behind, port))?;
    for part in parts {
        let part = part?;
        reply.vectors.as_mut().unwrap().extend(part.vectors.unwrap());
        reply.usage.iter_mut().zip(part.usage).for_each(|(sum, own)| sum.input += own.input);
    }
    Ok(scripted(reply, call))
}

fn ask(call: &Call, behind: &RecordedWire, port: u16) -> Result<Reply, Error> {
    let request = behind.mapping.request(call).map_err(|error| error.detail("status", 400))?;
    let fetched = fetch(port, &format!("{}{}", behind.base_path(), request.path), &request.body.to_string());
    let wait =
        fetched.headers.iter().find(|(name, _)| name == "retry-after").and_then(|(_, wait)| wait.parse::<u64>().ok());
    behind.mapping.read(call, fetched.status, &fetched.body).map_err(|error| error.detail("retry_after", wait))
}

fn scripted(reply: Reply, call: &Call) -> Value {
    let mut script = match reply.vectors {
        Some(vectors) => json!({ "vectors": vectors }),
        None if reply.outcome == Outcome::ToolCalls && reply.text.is_empty() => json!({}),
        None => json!({ "pieces": [reply.text] }),
    };
    if reply.outcome == Outcome::ToolCalls {
        let calls = reply.tool_calls.iter().map(|call| json!({ "name": call.name, "arguments": call.arguments }));
        script["tool_calls"] = calls.collect();
    } else if call.texts.is_empty() {
        script["outcome"] = json!(reply.outcome);
    }
    reply.refusal.into_iter().for_each(|wording| script["refusal"] = wording.into());
    reply.usage.into_iter().for_each(|usage| script["usage"] = json!(usage));
    script
}

fn failure(error: &Error) -> Value {
    let status = error.status().filter(|status| *status >= 400).unwrap_or(502);
    let wait = error.retry_after().map(|wait| wait as u64);
    json!({ "error": { "status": status, "message": error.message, "retry_after": wait } })
}
