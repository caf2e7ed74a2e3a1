//! Replies on the chat completions wire, and an app that is connected to them.

use serde_json::{Value, json};
use wireproof_fake_server::{FakeServer, HttpReply, Received};

use crate::support::{Sandbox, scripted};

pub fn completion(message: Value, finish: &str) -> Value {
    json!({
        "choices": [{ "index": 0, "message": message, "finish_reason": finish }],
        "usage": { "prompt_tokens": 12, "completion_tokens": 7, "prompt_tokens_details": { "cached_tokens": 3 } },
    })
}

pub fn answer(text: &str) -> HttpReply {
    HttpReply::json(200, &completion(json!({ "content": text }), "stop"))
}

pub fn failure(status: u16, message: &str) -> HttpReply {
    HttpReply::json(status, &json!({ "error": { "message": message, "code": "some_code" } }))
}

pub fn piece(text: &str) -> String {
    format!("data: {}\n\n", json!({ "choices": [{ "index": 0, "delta": { "content": text } }] }))
}

pub const END: &str = "data: {\"choices\":[{\"index\":0,\"delta\":{},\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n";

/// A stream with these pieces, not yet ended.
pub fn pieces(texts: &[&str]) -> HttpReply {
    texts
        .iter()
        .fold(HttpReply::new(200).header("content-type", "text/event-stream"), |reply, text| reply.send(piece(text)))
}

pub fn vectors(items: &[(usize, &[f32])]) -> HttpReply {
    let data: Vec<_> = items.iter().map(|(index, vector)| json!({ "index": index, "embedding": vector })).collect();
    HttpReply::json(200, &json!({ "data": data, "usage": { "prompt_tokens": 2, "total_tokens": 2 } }))
}

/// An app whose connection has these further `options`, and the server that it points at.
pub fn connected(options: &str, replies: impl IntoIterator<Item = HttpReply>) -> (Sandbox, FakeServer) {
    let server = scripted(replies);
    (Sandbox::app("openai", &format!("{}/v1", server.origin()), options), server)
}

/// Gives the app's connection this credential, in place of its variable.
pub fn sign_in_with(app: &Sandbox, credential: &str) {
    app.edit("wireproof.toml", "format = 1", "format = 2");
    app.edit("wireproof.toml", r#"{ env = "TEST_KEY" }"#, credential);
}

#[track_caller]
pub fn assert_in_no_file(app: &Sandbox, secret: &str) {
    for (path, bytes) in app.files() {
        assert!(!String::from_utf8_lossy(&bytes).contains(secret), "{secret} in {}", path.display());
    }
}

#[track_caller]
pub fn only_request(server: &FakeServer) -> Received {
    let mut journal = server.take_journal();
    assert_eq!(journal.len(), 1);
    journal.remove(0)
}

pub fn body(request: &Received) -> Value {
    serde_json::from_slice(&request.body).unwrap()
}
