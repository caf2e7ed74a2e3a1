//! The bundled recordings themselves.

use serde_json::{Value, json};
use wireproof_mapping::{Call, Operation, StandardCall};
use wireproof_recordings::{Origin, Recording};

use crate::bundled::{NAMES, package, recording};

#[test]
fn the_standard_recordings_answer_the_standard_calls() {
    for name in NAMES {
        let package = package(name);
        for standard in StandardCall::ALL.into_iter().filter(|standard| package.offers(standard.operation())) {
            let mut stored: Call = serde_json::from_value(recording(&package, standard.name()).call.unwrap()).unwrap();
            (stored.op, stored.model) = (standard.operation(), None);
            assert_eq!(stored, standard.call(), "{name}: {}", standard.name());
        }
    }
}

/// Needs no suite, so it also tells a broken package from a broken check.
#[test]
fn every_authored_recording_is_written_and_read_as_it_says() {
    for name in NAMES {
        let package = package(name);
        let mapping = package.mapping().unwrap();
        for (path, bytes) in package.files().iter().filter(|(path, _)| path.starts_with("recordings/")) {
            let recording = Recording::parse(bytes).unwrap_or_else(|error| panic!("{name}/{path}: {error}"));
            if recording.origin != Origin::Authored {
                continue;
            }
            let mut call: Call = serde_json::from_value(recording.call.clone().unwrap_or(json!({}))).unwrap();
            call.op = serde_json::from_value::<Operation>(json!(recording.operation)).unwrap();
            if recording.call.is_some() {
                let request = mapping.request(&call).unwrap();
                assert_eq!(request.path, recording.request.path, "{name}/{path}");
                assert_eq!(Some(request.body), recording.request.body, "{name}/{path}");
            }
            if let Some(vectors) = recording.expect.as_ref().and_then(|expect| expect.vectors.as_ref()) {
                call.texts.resize(vectors.len(), String::new());
            }
            let body = recording.response.body("some-model").unwrap();
            let mut read = match mapping.read_with_headers(
                &call,
                recording.response.status,
                &recording.response.headers,
                &body,
            ) {
                Ok(reply) => json!({
                    "outcome": reply.outcome.name(),
                    "text": reply.text,
                    "refusal": reply.refusal,
                    "vectors": reply.vectors,
                    "usage": reply.usage,
                    "tool_calls": reply.tool_calls,
                    "blocks": reply.message.as_ref().map(|message| message.blocks()),
                }),
                Err(error) => {
                    let detail = |name: &str| error.details.get(name).cloned().unwrap_or(Value::Null);
                    json!({ "outcome": "error", "message": detail("provider_message"), "code": detail("provider_code"), "tool_calls": [] })
                }
            };
            let expect = json!(recording.expect.expect("an authored recording says what it means"));
            // An id that the wire doesn't give is made, and `state` is about the next request.
            for (position, call) in expect["tool_calls"].as_array().into_iter().flatten().enumerate() {
                if call.get("id").is_none() {
                    read["tool_calls"][position].as_object_mut().unwrap().remove("id");
                }
            }
            for (member, expected) in expect.as_object().unwrap().iter().filter(|(member, _)| *member != "state") {
                assert_eq!(&read[member], expected, "{name}/{path}: {member}");
            }
        }
    }
}
