//! `package record` for `tools` and `media`.

use serde_json::{Value, json};
use wireproof_fake_server::{FakeServer, HttpReply, Received};
use wireproof_mapping::{Capability, StandardCall};
use wireproof_recordings::Recording;

use crate::provider::*;
use crate::support::{KEY, Run, Sandbox, app_toml, scripted};

const SIGNATURE: &str = "c2lnbmVkIGJ5IHRoZSBwcm92aWRlcg==";

fn copy_of(bundled: &str, server: &FakeServer) -> Sandbox {
    let sandbox = Sandbox::new().env("TEST_KEY", KEY);
    sandbox.write("wireproof.toml", app_toml("acme", &server.origin(), ""));
    sandbox.run(&["package", "new", "acme", "--from", bundled]).exits(0);
    sandbox
}

fn record(sandbox: &Sandbox, more: &[&str]) -> Run {
    sandbox.run(&[&["package", "record", "acme"], more].concat())
}

fn candidate(part: Value) -> HttpReply {
    json_reply(
        200,
        &json!({ "candidates": [{ "content": { "role": "model", "parts": [part] }, "finishReason": "STOP" }] }),
    )
}

fn signed_call() -> HttpReply {
    candidate(
        json!({ "functionCall": { "name": "get_weather", "args": { "city": "Paris" } }, "thoughtSignature": SIGNATURE }),
    )
}

fn chat_call(arguments: &str, finish: &str) -> HttpReply {
    let mut reply = completion("", finish);
    let call =
        json!({ "id": "call_7", "type": "function", "function": { "name": "get_weather", "arguments": arguments } });
    reply["choices"][0]["message"]["tool_calls"] = json!([call]);
    json_reply(200, &reply)
}

#[test]
fn a_copy_of_each_bundled_package_records_and_proposes_what_its_authors_expect() {
    for name in crate::support::chat_packages() {
        let source = wireproof::shelf().find(name).unwrap().unwrap();
        for capability in [Capability::Tools, Capability::Media] {
            let stored = |call: &StandardCall| {
                Some((
                    call.name(),
                    Recording::parse(source.files().get(&format!("recordings/{}.json", call.name()))?).unwrap(),
                ))
            };
            let olds: Vec<_> = StandardCall::of(capability).iter().filter_map(stored).collect();
            let server = scripted(olds.iter().map(|(_, old)| {
                old.response.wire_chunks("some-model").unwrap().into_iter().fold(HttpReply::new(200), HttpReply::send)
            }));
            let sandbox = copy_of(name, &server);
            let report = record(&sandbox, &[capability.name(), "--json"]).exits(0).never_says("warning:").json();
            assert_eq!(report["recorded"].as_array().unwrap().len(), olds.len(), "{name}: {report}");
            for (call, old) in olds {
                let (new, old) = (recording(&sandbox, call), json!(old.expect));
                assert_eq!((&new["origin"], &new["expect"]["confirmed"]), (&json!("recorded"), &json!(false)));
                // Only what the provider needs back is proposed. An author may pin more, such as Cohere's plan.
                let needs_state = !source.mapping().unwrap().wire.reads.as_ref().unwrap().state.is_empty();
                assert!(needs_state || new["expect"].get("state").is_none(), "{name} {call}");
                for key in ["outcome", "tool_calls"].into_iter().chain(needs_state.then_some("state")) {
                    let said = |expect: &Value| expect.get(key).filter(|value| **value != json!([])).cloned();
                    assert_eq!(said(&new["expect"]), said(&old), "{name} {call} {key}");
                }
            }
        }
    }
}

#[test]
fn the_second_turn_answers_the_models_own_call_and_carries_its_state() {
    let server = scripted([signed_call(), candidate(json!({ "text": "It is sunny." }))]);
    let sandbox = copy_of("gemini", &server);
    let before = package_files(&sandbox);
    record(&sandbox, &["--only", "tools/second_turn"]).exits(0).says("conform acme tools");

    let sent = body(&server.take_journal()[1]);
    assert_eq!(sent["contents"][1]["parts"][0]["thoughtSignature"], SIGNATURE);
    let second = recording(&sandbox, "tools/second_turn");
    assert_eq!((&second["format"], &second["request"]["body"]), (&json!(2), &sent));
    assert_eq!(second["call"]["messages"][1]["state"]["package"], "Acme");
    assert_eq!(package_files(&sandbox).iter().filter(|file| !before.contains(file)).count(), 1);
}

#[test]
fn state_is_proposed_for_a_package_that_doesnt_say_how_requests_are_read() {
    let server = scripted([signed_call()]);
    let sandbox = copy_of("gemini", &server);
    sandbox.write(MANIFEST, sandbox.read(MANIFEST).split("\n[wire]").next().unwrap());
    record(&sandbox, &["--only", "tools/call"]).exits(0);
    let expect = &recording(&sandbox, "tools/call")["expect"];
    assert_eq!(expect["state"], json!([SIGNATURE]));
    assert_eq!(expect["tool_calls"], json!([{ "name": "get_weather", "arguments": { "city": "Paris" } }]));
}

#[test]
fn a_model_without_the_skill_is_passed_over_and_the_rest_is_recorded() {
    let server = FakeServer::start(|request: &Received| match body(request)["messages"][0]["content"].is_array() {
        true => json_reply(500, &json!({ "error": { "message": "image input is not supported" } })),
        false => answer(request),
    })
    .unwrap();
    let sandbox = copy_of("openai", &server);
    let before = package_files(&sandbox);
    record(&sandbox, &[])
        .exits(0)
        .says("skipped tools/call: the model answered without calling the tool")
        .says("skipped tools/second_turn: no call was read")
        .says("skipped media/image: the provider takes no images for this model: image input is not supported");
    assert_eq!(package_files(&sandbox).iter().filter(|file| !before.contains(file)).count(), 5);

    let before = package_files(&sandbox);
    let rejection = |message: &str| json_reply(400, &json!({ "error": { "message": message } }));
    for (reply, call, said) in [
        (rejection("tiny does not support tools"), "tools/call", "takes no tools for this model"),
        (rejection("invalid message format"), "media/file", "takes no files for this model"),
        (chat_call("{\"city\":", "tool_calls"), "tools/call", "aren't JSON"),
        (chat_call("{\"city\":", "length"), "tools/call", "output limit"),
    ] {
        server.set_responder(reply);
        record(&sandbox, &["--only", call]).exits(1).says("Nothing was recorded").says(said);
    }
    server.set_responder(rejection("tools[0].function.name is missing"));
    let failed = record(&sandbox, &["tools", "--json"]).exits(1).json();
    assert_eq!(
        (&failed["error"]["code"], &failed["error"]["details"]["call"]),
        (&json!("ai.provider"), &json!("tools/call"))
    );
    assert!(package_files(&sandbox) == before);
}

#[test]
fn a_call_that_the_package_misses_is_recorded_for_its_author_to_see() {
    let server = scripted([chat_call("{}", "stop")]);
    let sandbox = copy_of("openai", &server);
    sandbox.edit(MANIFEST, "message.tool_calls[?@.function]", "message.tool_calls[1]");
    record(&sandbox, &["--only", "tools/call"]).exits(0).says("`calls` reads none");
    assert_eq!(recording(&sandbox, "tools/call").get("expect"), None);
}

#[test]
fn a_key_in_a_calls_arguments_reaches_no_file() {
    let arguments = json!({ "city": KEY }).to_string();
    let (head, tail) = arguments.split_at(arguments.len() / 2);
    let piece = |call: Value| json!({ "choices": [{ "delta": { "tool_calls": [call] } }] });
    let stream = [
        piece(json!({ "index": 0, "id": "call_7", "function": { "name": "get_weather", "arguments": head } })),
        piece(json!({ "index": 0, "function": { "arguments": tail } })),
        json!({ "choices": [{ "delta": {}, "finish_reason": "tool_calls" }] }),
    ];
    let stream = stream.iter().fold(stream_reply(), |reply, event| reply.send(format!("data: {event}\n\n")));
    let answer = json_reply(200, &completion("Sunny.", "stop"));
    let server = scripted([chat_call(&arguments, "tool_calls"), stream.send("data: [DONE]\n\n"), answer]);
    let sandbox = copy_of("openai", &server);
    record(&sandbox, &["tools", "--json"]).exits(0).never_says("Zr8Tb61Wd");
    assert_nowhere(&sandbox, "Zr8Tb61Wd");
    assert_eq!(recording(&sandbox, "tools/stream_call")["expect"]["tool_calls"][0]["arguments"]["city"], "{key}");
}

#[test]
fn what_the_package_lacks_is_refused_or_skipped_before_anything_is_sent() {
    let server = FakeServer::start(answer).unwrap();
    let sandbox = workshop(&server, "");
    record(&sandbox, &["tools"]).exits(2).says("acme doesn't fill `tools`");
    record(&sandbox, &["--only", "media/image"]).exits(2).says("acme doesn't fill `media`");
    let sandbox = copy_of("ollama", &server);
    record(&sandbox, &["--only", "media/file"]).exits(2).says("media/file can't be recorded");
    record(&sandbox, &["media", "--only", "stream"]).exits(2).says("stream is no call of `media`");
    assert_eq!(server.take_journal().len(), 0);

    server.set_responder(json_reply(200, &json!({ "message": { "content": "Red" }, "done_reason": "stop" })));
    record(&sandbox, &["media"]).exits(0).says("skipped media/file: the package can't send a file");
}

#[test]
fn a_copy_takes_over_the_state_in_a_recorded_second_turn() {
    let server = scripted([signed_call(), candidate(json!({ "text": "It is sunny." }))]);
    let sandbox = copy_of("gemini", &server);
    record(&sandbox, &["--only", "tools/second_turn"]).exits(0);
    sandbox.run(&["package", "new", "other-one", "--from", "acme"]).exits(0);
    assert!(sandbox.read("packages/other-one/recordings/tools/second_turn.json").contains(r#""package": "OtherOne""#));
    for package in ["acme", "other-one"] {
        sandbox.run(&["package", "conform", package, "tools", "--level", "minimum"]).exits(0);
    }
}

#[test]
fn the_starters_comments_are_enough_to_fill_tools_and_media() {
    let server = FakeServer::start(|request: &Received| {
        let body = body(request);
        if body.get("tools").is_none() || body["messages"].as_array().unwrap().len() > 1 {
            return answer(request);
        }
        if body["stream"] != true {
            return chat_call(r#"{"city":"Paris"}"#, "tool_calls");
        }
        let opening = json!({ "index": 0, "id": "call_8", "function": { "name": "get_weather", "arguments": "" } });
        let pieces =
            [r#"{"city":"#, r#""Paris"}"#].map(|text| json!({ "index": 0, "function": { "arguments": text } }));
        let event = |call| {
            format!(
                "data: {}\n\n",
                json!({ "choices": [{ "delta": { "tool_calls": [call] }, "finish_reason": null }] })
            )
        };
        let calls = [opening].into_iter().chain(pieces).map(event);
        calls.chain(events(&[], "tool_calls")).fold(stream_reply(), HttpReply::send)
    })
    .unwrap();
    let sandbox = workshop(&server, "");
    map_replies(&sandbox);
    let text = sandbox.read(MANIFEST);
    let (start, end) = (text.find("# For tool calls").unwrap(), text.find("# If the provider makes").unwrap());
    let tables = text[start..end].replace("\n# ", "\n").replace("\nFor ", "\n# For ");
    sandbox.write(MANIFEST, [&text[..start], &tables].concat().replacen("format = 1", "format = 2", 1));
    sandbox.edit(MANIFEST, r#"fills = ["ai"]"#, r#"fills = ["ai", "tools", "media"]"#);

    record(&sandbox, &[]).exits(0).says("[9/9] media/file").never_says("warning:");
    for capability in ["ai", "tools", "media"] {
        sandbox.run(&["package", "conform", "acme", capability]).exits(0);
    }
    sandbox.run(&["package", "check", "acme"]).exits(0);
}
