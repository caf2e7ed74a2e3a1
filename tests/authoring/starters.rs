//! The adapters that `package new --adapter` writes.

use std::path::Path;

use serde_json::{Value, json};
use wireproof_fake_server::HttpReply;
use wireproof_mapping::Package;

use crate::support::{KEY, Sandbox, app_toml, scripted};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn start(language: &str, dialect: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(&["package", "new", "mine", "--adapter", language, "--dialect", dialect]).exits(0);
    sandbox
}

fn verifies_on_every_dialect(language: &str) {
    let bundled = Vec::from_iter(wireproof::shelf().names().map(str::to_owned));
    let folders =
        ["wires", "engines"].map(|folder| std::fs::read_dir(Path::new(ROOT).join("tests").join(folder)).unwrap());
    let folders = folders.into_iter().flatten().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    for dialect in bundled.into_iter().chain(folders.map(|path| path.display().to_string())) {
        let report =
            start(language, &dialect).run(&["package", "conform", "./mine", "ai", "--level", "strict", "--json"]);
        let report = report.json();
        let failed: Vec<_> =
            report["checks"].as_array().unwrap().iter().filter(|check| check["state"] == "failed").collect();
        assert_eq!(report["verified_level"], "strict", "{language} on {dialect}: {failed:#?}");
    }
}

/// What no dialect of the other tests has, or what the suite never asks of one.
const ODD_WIRE: &str = r#"
format = 2
name = "Odd"
version = "1.0.0"
fills = ["ai"]

[provider]
credential = { scheme = "bearer" }
headers = { x-mode = "shared" }
model_prefixes = ["some-", "some-mo"]

[ai.generate]
path = "/run/{model}"
headers = { X-Mode = "text of {model}" }
body = { turns = [{ by = "rule", says = "{instructions}" }, { by = "user", says = "{{{prompt}}}" }], stop = [] }
with = { options = { most = "{max_output}", note = "at most {max_output}" } }
schema = { as = "instructions" }
answer = "$.text"
typed_answer = "$.value"

[ai.stream]
framing = "ndjson"
with = { options = { stream = true } }
pieces = "$[*].text"
typed_answer = "$[*].value"
done_when = [{ holds = "$[*].done" }]

[ai.embed]
path = "/embed/{+model}"
body = { texts = "{texts}" }
most_texts = 2
vector = "$.rows[*].vector"
index = "$.rows[*].index"
usage = { at = "$", input = ["@.rows[*].tokens", "header:x-extra"] }
"#;

/// The mapping itself is the reference: its starter must send the same requests, and print the same results.
fn does_as_an_odd_mapping_does(language: &str) {
    let app = Sandbox::new().env("TEST_KEY", KEY);
    app.write("wireproof.toml", "format = 1\n");
    app.write("packages/odd/package.toml", ODD_WIRE);
    app.write("schema.json", r#"{"type":"object","properties":{"città":{"type":"string"}}}"#);
    app.run(&["package", "new", "mine", "--adapter", language, "--dialect", "odd"]).exits(0);

    let value = json!({ "città": "Forlì" });
    let text = vec![json!({ "text": "Here", "value": value, "done": true })];
    let vectors = vec![
        json!({ "rows": [{ "index": 1, "vector": [2.0], "tokens": 3 }, { "vector": [1.0], "tokens": 4 }] }),
        json!({ "rows": [{ "vector": [3.0], "tokens": 5 }] }),
    ];
    let calls = [
        ("generate Hi", text.clone()),
        ("generate Hi --schema schema.json --instructions Rhyme --max-output 9", text.clone()),
        ("stream Hi --schema schema.json --max-output 9", text),
        ("stream Hi --schema schema.json", vec![json!({ "value": value, "done": true })]),
        ("embed a b c --model some-@lab/small:1", vectors),
    ];
    for (call, replies) in calls {
        let [mapped, started] = ["odd", "mine"].map(|package| {
            let server = scripted(replies.iter().map(|body| HttpReply::json(200, body).header("x-extra", "10")));
            app.write("wireproof.toml", app_toml(package, &server.origin(), ""));
            let printed =
                app.run(&Vec::from_iter(["ai", "--json"].into_iter().chain(call.split(' ')))).exits(0).json_lines();
            let sent = server.take_journal().into_iter().map(|request| {
                json!([
                    request.target,
                    request.header("x-mode"),
                    serde_json::from_slice::<Value>(&request.body).unwrap()
                ])
            });
            (Vec::from_iter(sent), printed)
        });
        assert_eq!(started, mapped, "{language}: {call}");
    }
}

#[test]
fn a_starter_has_its_dialects_operations_and_wire() {
    let sandbox = start("python", "anthropic");
    let package = Package::open(sandbox.path("mine")).unwrap();
    let adapter = package.manifest().adapter.as_ref().unwrap();
    assert_eq!(adapter.operations.iter().map(|operation| operation.name()).collect::<Vec<_>>(), ["generate", "stream"]);
    assert!(package.files().get(&adapter.command[1]).is_some());
    let wire: Value = serde_json::from_str(&sandbox.read("mine/wire.json")).unwrap();
    assert_eq!(wire["stream"]["body"], wire["generate"]["body"]);
    assert_eq!(wire["credential"]["header"], "x-api-key");
    sandbox.run(&["package", "check", "./mine"]).exits(0);
}

#[test]
#[ignore = "needs Python"]
fn the_python_starter_verifies_on_every_dialect() {
    verifies_on_every_dialect("python");
}

#[test]
#[ignore = "needs Node.js"]
fn the_node_starter_verifies_on_every_dialect() {
    verifies_on_every_dialect("node");
}

#[test]
#[ignore = "needs Python"]
fn the_python_starter_does_as_an_odd_mapping_does() {
    does_as_an_odd_mapping_does("python");
}

#[test]
#[ignore = "needs Node.js"]
fn the_node_starter_does_as_an_odd_mapping_does() {
    does_as_an_odd_mapping_does("node");
}

#[test]
fn a_starter_fills_ai_alone_with_the_protocol_file_of_the_real_adapters() {
    let adapters = Path::new(ROOT).join("adapters");
    let starters = [("python", "protocol.py"), ("node", "protocol.mjs")].map(|(language, file)| {
        let sandbox = start(language, "openai");
        assert_eq!(Package::open(sandbox.path("mine")).unwrap().manifest().fills, ["ai"]);
        (file, sandbox.read(&format!("mine/{file}")))
    });
    for adapter in std::fs::read_dir(adapters).unwrap().map(|entry| entry.unwrap().path()) {
        let is_shared =
            |(file, text): &(&str, String)| std::fs::read_to_string(adapter.join(file)).is_ok_and(|own| own == *text);
        assert!(starters.iter().any(is_shared), "{} has another protocol file", adapter.display());
    }
}
