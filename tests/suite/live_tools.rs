//! `tools --live` and `media --live`, against a provider of the test's own.

use serde_json::{Value, json};
use wireproof_fake_server::{FakeServer, HttpReply, Received};

use crate::support::{KEY, Run, Sandbox};

fn reply(request: &Value, message: Value, finish: &str) -> HttpReply {
    let choice = |member: &str| json!({ "choices": [{ "index": 0, member: message, "finish_reason": finish }] });
    if request["stream"] != true {
        return HttpReply::json(200, &choice("message"));
    }
    HttpReply::new(200)
        .header("content-type", "text/event-stream")
        .send(format!("data: {}\n\ndata: [DONE]\n\n", choice("delta")))
}

fn says(request: &Value, text: &str) -> HttpReply {
    reply(request, json!({ "content": text }), "stop")
}

fn calls(request: &Value, arguments: &str) -> HttpReply {
    let call = json!({ "index": 0, "id": "call_7", "type": "function", "function": { "name": "get_weather", "arguments": arguments } });
    reply(request, json!({ "tool_calls": [call] }), "tool_calls")
}

fn error(status: u16, message: &str) -> HttpReply {
    HttpReply::json(status, &json!({ "error": { "message": message } }))
}

fn has_result(request: &Value) -> bool {
    request["messages"][2]["tool_call_id"] == "call_7"
}

type Answer = fn(&Value) -> HttpReply;

/// At `minimum`, since these providers neither obey a choice nor write all that the SDKs need.
fn live(capability: &str, answer: Answer) -> (Run, usize) {
    live_with(&[capability, "--level", "minimum"], answer)
}

fn live_with(words: &[&str], answer: Answer) -> (Run, usize) {
    let server =
        FakeServer::start(move |request: &Received| answer(&serde_json::from_slice(&request.body).unwrap())).unwrap();
    let run = Sandbox::app("openai", &server.origin(), "")
        .run(&[&["package", "conform", "openai", "--live", "--json"], words].concat());
    (run, server.take_journal().len())
}

fn cases_in(run: &Run, state: &str) -> Vec<String> {
    let report = run.json();
    let cases = report["cases"].as_array().unwrap().iter().filter(|case| case["state"] == state);
    cases.map(|case| case["case"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_model_that_calls_its_tool_verifies_minimum_in_four_requests() {
    let (run, requests) = live("tools", |request| match has_result(request) {
        true => says(request, "It is 21 degrees."),
        false => calls(request, &format!(r#"{{"city":"Paris {KEY}"}}"#)),
    });
    let run = run.exits(0).never_says(KEY);
    assert_eq!(cases_in(&run, "passed"), ["definition", "call", "streamed", "second_turn"]);
    assert_eq!((&run.json()["verified_level"], requests), (&json!("minimum"), 4));
}

#[test]
fn what_is_beyond_the_model_is_skipped_and_verifies_nothing() {
    let unskilled: [(&str, Answer); 7] = [
        ("tools", |request| says(request, "I have no idea.")),
        ("tools", |request| calls(request, r#"{"city": Paris"#)),
        ("tools", |_| error(400, "smol:latest does not support tools")),
        ("tools", |_| error(500, "Failed to parse tool call arguments as JSON")),
        ("media", |request| says(request, "Red.")),
        ("media", |_| error(400, "unsupported content[].type")),
        ("media", |_| error(500, "image input is not supported")),
    ];
    for (capability, answer) in unskilled {
        let run = live(capability, answer).0.exits(0).says("it depends on the model's skill");
        assert_eq!(
            (cases_in(&run, "passed"), &run.json()["verified_level"], &run.json()["conforms"]),
            (vec![], &json!(null), &json!(false))
        );
    }
}

#[test]
fn a_request_that_the_provider_rejects_is_a_failure() {
    let (run, _) = live("tools", |request| match has_result(request) {
        true => error(400, "messages.2: the result has no call"),
        false => calls(request, r#"{"city":"Paris"}"#),
    });
    assert_eq!(cases_in(&run.exits(1), "failed"), ["second_turn"]);
    let (run, _) = live("media", |_| error(400, "Unsupported parameter: image_url"));
    assert_eq!(cases_in(&run.exits(1), "failed"), ["image", "file"]);
}

#[test]
fn a_model_that_sees_passes_both_cases_of_media() {
    let (run, _) = live("media", |request| {
        says(request, if request.to_string().contains("pdf") { "Lighthouse" } else { "Anchor." })
    });
    assert_eq!(cases_in(&run.exits(0), "passed"), ["image", "file"]);
}

#[test]
fn a_call_that_only_the_dialect_reads_is_a_failure() {
    let server =
        FakeServer::start(|request: &Received| calls(&serde_json::from_slice(&request.body).unwrap(), "{}")).unwrap();
    let app = Sandbox::new().env("TEST_KEY", KEY);
    app.copy_package("openai", "packages/mine", &[("message.tool_calls[?@.function]", "message.tool_calls[1]")]);
    app.write("wireproof.toml", crate::support::app_toml("mine", &server.origin(), ""));
    app.run(&["package", "conform", "mine", "tools", "--live"]).exits(1).says("the dialect reads 1 call");
}

#[test]
fn arguments_that_the_mapping_loses_are_not_blamed_on_the_model() {
    let server = FakeServer::start(|request: &Received| {
        calls(&serde_json::from_slice(&request.body).unwrap(), r#"{"city":"Paris"}"#)
    })
    .unwrap();
    let app = Sandbox::new().env("TEST_KEY", KEY);
    app.copy_package(
        "openai",
        "packages/mine",
        &[("arguments = \"@.function.arguments\"\nfinish", "arguments = \"@..none\"\nfinish")],
    );
    app.write("wireproof.toml", crate::support::app_toml("mine", &server.origin(), ""));
    app.run(&["package", "conform", "mine", "tools", "--live"]).exits(1).says("is read without any");
}

#[test]
fn a_provider_that_ignores_the_choice_or_drops_the_image_fails() {
    let (run, _) = live_with(&["tools", "--only", "choice"], |request| calls(request, r#"{"city":"Paris"}"#));
    run.exits(1).says("the choice none is ignored").says("a named choice is ignored");
    let (run, _) = live_with(&["media"], |_| {
        let choice = json!({ "message": { "content": "Blue." }, "finish_reason": "stop" });
        HttpReply::json(200, &json!({ "choices": [choice], "usage": { "prompt_tokens": 20, "completion_tokens": 2 } }))
    });
    run.exits(1).says("the image is dropped");
}
