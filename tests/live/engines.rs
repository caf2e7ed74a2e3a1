//! The engines that `scripts/engines.sh` has started.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::Sandbox;

/// How the reason starts when a check is skipped because of the model.
pub const SKILL: &str = "it depends on the model's skill";

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is unset: run these tests through scripts/engines.sh"))
}

/// Ollama's origin. It has every model.
pub fn ollama() -> String {
    variable("ENGINE_OLLAMA")
}

/// The origin of the llama-server that has the chat model.
pub fn llama_chat() -> String {
    variable("ENGINE_LLAMA_CHAT")
}

/// The origin of the llama-server that has the embedding model.
pub fn llama_embed() -> String {
    variable("ENGINE_LLAMA_EMBED")
}

/// An app that uses a bundled package on `host`, with the engines' key and their chat and embedding models.
pub fn app(package: &str, host: &str) -> Sandbox {
    for_engines(Sandbox::app(package, host, ""))
}

/// That app with the engines' key and models.
pub fn for_engines(app: Sandbox) -> Sandbox {
    let app = app.env("TEST_KEY", variable("ENGINE_LLAMA_KEY"));
    app.edit("wireproof.toml", "some-model", "smol");
    app.edit("wireproof.toml", "some-embedder", "minilm");
    app
}

/// For each engine, its package and an app whose model calls tools.
pub fn tool_apps() -> [(&'static str, Sandbox); 2] {
    let hosts = [("ollama", ollama()), ("openai-compatible", format!("{}/v1", variable("ENGINE_LLAMA_TOOLS")))];
    hosts.map(|(package, host)| {
        let app = app(package, &host);
        app.edit("wireproof.toml", "\"smol\"", "\"caller\"");
        (package, app)
    })
}

/// The verified level and the cases by name, of a live run at `minimum` in which nothing may fail.
#[track_caller]
pub fn live_cases(app: &Sandbox, package: &str, capability: &str) -> (Value, BTreeMap<String, Value>) {
    let report =
        app.run(&["package", "conform", package, capability, "--live", "--level", "minimum", "--json"]).exits(0).json();
    assert_eq!((&report["against"], &report["summary"]["checks_failed"]), (&json!("live"), &json!(0)));
    let named = |case: &Value| (case["case"].as_str().unwrap().to_owned(), case.clone());
    (report["verified_level"].clone(), report["cases"].as_array().unwrap().iter().map(named).collect())
}
