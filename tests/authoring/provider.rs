//! A small provider that speaks the starter package's wire, and an app that is writing a package for it.

use serde_json::{Value, json};
use wireproof_fake_server::{FakeServer, HttpReply, Received};

use crate::support::{KEY, Sandbox, app_toml};

pub const MANIFEST: &str = "packages/acme/package.toml";

/// An app with the starter package `acme`, which maps only requests, connected to `server`.
pub fn workshop(server: &FakeServer, options: &str) -> Sandbox {
    let sandbox = Sandbox::new().env("TEST_KEY", KEY);
    sandbox.write("wireproof.toml", app_toml("acme", &format!("{}/v1", server.origin()), options));
    sandbox.run(&["package", "new", "acme"]).exits(0);
    sandbox
}

/// Uncomments the starter's reply half, less the members that this provider never sends.
pub fn map_replies(sandbox: &Sandbox) {
    for key in ["answer", "pieces", "done_when", "cut_off_when", "failed_when", "finish = {", "usage = { at = \"$[*]"] {
        sandbox.edit(MANIFEST, &format!("\n# {key}"), &format!("\n{key}"));
    }
    let usage = r#"usage = { at = "$.usage", input = "@.prompt_tokens", output"#;
    sandbox.edit(MANIFEST, &format!("# {usage}"), usage);
}

pub fn map_embeddings(sandbox: &Sandbox) {
    let text = sandbox.read(MANIFEST);
    let (head, embed) = text.split_once("# [ai.embed]").unwrap();
    sandbox.write(MANIFEST, format!("{head}[ai.embed]{}", embed.replace("\n# ", "\n")));
}

pub fn recording(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_str(&sandbox.read(&format!("packages/acme/recordings/{name}.json"))).unwrap()
}

pub fn completion(text: &str, finish: &str) -> Value {
    json!({
        "id": "c1",
        "choices": [{ "message": { "role": "assistant", "content": text }, "finish_reason": finish }],
        "usage": { "prompt_tokens": 90, "completion_tokens": 16, "total_tokens": 106 },
    })
}

/// A whole stream, one event an item.
pub fn events(pieces: &[&str], finish: &str) -> Vec<String> {
    let piece = |text: &&str| json!({ "choices": [{ "delta": { "content": text }, "finish_reason": null }] });
    let last = json!({ "choices": [{ "delta": {}, "finish_reason": finish }], "usage": completion("", "")["usage"] });
    let values = pieces.iter().map(piece).chain([last]).map(|value| value.to_string()).chain(["[DONE]".to_owned()]);
    values.map(|data| format!("data: {data}\n\n")).collect()
}

pub fn body(request: &Received) -> Value {
    serde_json::from_slice(&request.body).unwrap()
}

/// Answers the standard five calls rightly.
pub fn answer(request: &Received) -> HttpReply {
    let body = body(request);
    let finish = if body["max_tokens"] == 16 { "length" } else { "stop" };
    if body.get("input").is_some() {
        let data = json!([{ "index": 0, "embedding": vec![0.25; 256] }]);
        return json_reply(200, &json!({ "data": data, "usage": { "prompt_tokens": 8 } }));
    }
    if body["stream"] == true {
        return events(&["It is ", "Paris."], finish).into_iter().fold(stream_reply(), HttpReply::send);
    }
    json_reply(200, &completion(if finish == "stop" { r#"{"city":"Oslo","letters":4}"# } else { "Light and" }, finish))
}

pub fn json_reply(status: u16, body: &Value) -> HttpReply {
    HttpReply::new(status).header("content-type", "application/json").send(body.to_string())
}

pub fn stream_reply() -> HttpReply {
    HttpReply::new(200).header("content-type", "text/event-stream")
}

/// Fails if any file in the sandbox holds `secret`.
#[track_caller]
pub fn assert_nowhere(sandbox: &Sandbox, secret: &str) {
    for (path, bytes) in sandbox.files() {
        assert!(!String::from_utf8_lossy(&bytes).contains(secret), "{} holds {secret}", path.display());
    }
}

/// The files below `packages/`.
pub fn package_files(sandbox: &Sandbox) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    sandbox.files().into_iter().filter(|(path, _)| path.starts_with(sandbox.path("packages"))).collect()
}
