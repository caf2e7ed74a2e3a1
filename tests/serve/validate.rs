//! `serve --validate`, and the call that the journal shows.

use serde_json::{Value, json};
use wireproof::serve::{Options, Server};
use wireproof::{Call, shelf};

use crate::client::{Serving, ask, get, http, post};
use crate::support::Sandbox;

fn validating(package: &str) -> Server {
    Options::default().package(shelf().find(package).unwrap().unwrap()).validate().start().unwrap()
}

async fn send(host: &str, path: &str, body: &Value) -> (u16, Value) {
    let request = http().post(format!("{host}{path}")).header("content-type", "application/json; charset=utf-8");
    let response = request.header("anthropic-version", "2023-06-01").body(body.to_string()).send().await.unwrap();
    (response.status().as_u16(), serde_json::from_slice(&response.bytes().await.unwrap()).unwrap())
}

fn chat(more: Value) -> Value {
    let mut body = json!({ "model": "m", "messages": [{ "role": "user", "content": "Hi" }] });
    wireproof_mapping::merge(&mut body, more);
    body
}

#[tokio::test]
async fn what_the_provider_rejects_gets_its_own_error_and_uses_up_no_reply() {
    let server = validating("openai");
    server.queue(json!({ "text": "Paris" })).unwrap();
    let optional =
        json!({ "type": "object", "properties": { "a": { "type": "string" } }, "additionalProperties": false });
    let strict = json!({ "type": "json_schema", "json_schema": { "name": "a", "strict": true, "schema": optional } });
    for (more, says) in [
        (json!({ "max_tokens": "5" }), "$.max_tokens"),
        (json!({ "messages": [{ "role": "human", "content": "Hi" }] }), "$.messages[0].role"),
        (json!({ "messages": [{ "role": "user", "content": [{ "type": "text" }] }] }), "$.messages[0].content[0]"),
        (json!({ "stream_options": { "include_usage": true } }), "\"stream\" is a required"),
        (json!({ "response_format": strict }), "optional member `a`"),
    ] {
        let (status, body) = send(server.host(), "/chat/completions", &chat(more)).await;
        assert_eq!((status, &body["error"]["type"]), (400, &json!("invalid_request_error")), "{body}");
        assert!(body["error"]["message"].as_str().unwrap().contains(says), "{body}");
    }
    let (status, body) = post(&format!("{}/chat/completions", server.host()), &chat(json!({}))).await;
    assert!(status == 400 && body["error"]["message"].as_str().unwrap().contains("content type"), "{body}");
    let (_, body) =
        send(server.host(), "/chat/completions", &chat(json!({ "added_next_year": 1, "tools": null }))).await;
    assert_eq!(body["choices"][0]["message"]["content"], "Paris");
}

#[tokio::test]
async fn every_wire_rejects_in_its_own_shape_and_only_when_asked_to() {
    for name in crate::support::chat_packages() {
        let package = shelf().find(name).unwrap().unwrap();
        let (mapping, call) = (package.mapping().unwrap(), Call::generate("Hi").model("m"));
        let (request, server) = (mapping.request(&call).unwrap(), validating(name));
        assert_eq!(send(server.host(), &request.path, &request.body).await.0, 200, "{name}");
        let empty = json!({ "stream": false });
        let (status, body) = send(server.host(), &request.path, &empty).await;
        let error = mapping.read(&call, status, body.to_string().as_bytes()).unwrap_err();
        assert!(status == 400 && error.provider_message().unwrap().starts_with("Invalid request: "), "{name}: {body}");
        assert_eq!(send(Server::package(name).unwrap().host(), &request.path, &empty).await.0, 200, "{name}");
    }
}

#[tokio::test]
async fn the_journal_shows_the_same_call_on_every_wire() {
    for name in crate::support::chat_packages() {
        let server = Server::package(name).unwrap();
        ask(name, server.host(), Call::stream("Hi").instructions("Be brief.").max_output(20)).await.0.unwrap();
        let messages = json!([{ "role": "user", "content": "Hi" }]);
        let call = json!({ "op": "stream", "model": "some-model", "instructions": "Be brief.", "messages": messages, "max_output": 20 });
        assert_eq!(get(&format!("{}/_wireproof/requests", server.host())).await["requests"][0]["call"], call, "{name}");
        assert_eq!(server.calls(), [call], "{name}");
    }
}

#[tokio::test]
async fn a_text_has_one_vector_however_its_batch_is_split() {
    let server = Server::package("gemini").unwrap();
    let embed = async |texts: &[&str]| {
        ask("gemini", server.host(), Call::embed(texts.to_vec())).await.0.unwrap().vectors.unwrap()
    };
    let both = embed(&["a", "b"]).await;
    assert_ne!(both[0], both[1]);
    assert_eq!([embed(&["a"]).await, embed(&["b"]).await].concat(), both);
}

#[tokio::test]
async fn a_stream_is_one_list_unless_its_query_asks_for_events() {
    let body = json!({ "contents": [{ "parts": [{ "text": "Hi" }] }] });
    let (_, events) = send(validating("gemini").host(), "/v1beta/models/m:streamGenerateContent", &body).await;
    assert_eq!(events[0]["candidates"][0]["content"]["parts"][0]["text"], "Hello ");
}

#[tokio::test]
async fn a_tagged_union_gets_no_second_member() {
    let server =
        Options::default().package(shelf().find("bedrock").unwrap().unwrap()).case("unknown_members").start().unwrap();
    let (_, reply) = send(server.host(), "/model/m/converse", &json!({ "messages": [] })).await;
    assert_eq!(reply["output"]["message"]["content"], json!([{ "text": "Hello from wireproof." }]));
    assert!(reply.get("added_next_year").is_some());
}

#[tokio::test]
async fn the_flag_validates_with_or_without_recordings() {
    let sandbox = Sandbox::new();
    for flags in [&["openai", "--validate"][..], &["openai", "--validate", "--replay", "."]] {
        let serving = Serving::start(&sandbox, flags);
        assert_eq!(send(&serving.host, "/chat/completions", &json!({ "model": "m" })).await.0, 400);
    }
}

#[tokio::test]
async fn an_answer_that_nobody_scripted_ends_at_a_stop_sequence() {
    let server = validating("anthropic");
    let request = chat(json!({ "max_tokens": 50, "stop_sequences": ["wire", " from"] }));
    let (_, reply) = send(server.host(), "/v1/messages", &request).await;
    let said = [&reply["content"][0]["text"], &reply["stop_reason"], &reply["stop_sequence"]];
    assert_eq!(said, ["Hello", "stop_sequence", " from"]);
    server.queue(json!({ "text": "Hello from a test" })).unwrap();
    assert_eq!(send(server.host(), "/v1/messages", &request).await.1["content"][0]["text"], "Hello from a test");
}
