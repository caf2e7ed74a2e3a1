//! `package conform --live` on real engines: what conforms does, and each real fault is named by its cause.

use serde_json::{Value, json};

use crate::engines::{app, llama_chat, llama_embed, ollama};
use crate::support::Sandbox;

/// The states of the six cases, in a run that must conform.
#[track_caller]
fn states(app: &Sandbox, package: &str) -> Value {
    let report = app.run(&["package", "conform", package, "ai", "--live", "--json"]).exits(0).json();
    assert_eq!((&report["against"], &report["conforms"]), (&json!("live"), &json!(true)));
    report["cases"].as_array().unwrap().iter().map(|case| case["state"].clone()).collect()
}

/// Runs one check, which must fail in these words.
#[track_caller]
fn assert_fault(package: &str, host: &str, check: &str, words: &[&str]) {
    let run = app(package, host).run(&["package", "conform", package, "ai", "--live", "--only", check]);
    words.iter().fold(run.exits(1).says(check), |run, part| run.says(part));
}

#[test]
#[ignore = "needs scripts/engines.sh"]
fn ollama_conforms_on_its_own_wire_without_a_key() {
    let app = app("ollama", &ollama());
    app.edit("wireproof.toml", "credential = { env = \"TEST_KEY\" }\n", "");
    assert_eq!(states(&app, "ollama"), json!(["passed", "skipped", "passed", "passed", "passed", "passed"]));
}

#[test]
#[ignore = "needs scripts/engines.sh"]
fn ollama_conforms_on_chat_completions() {
    let app = app("openai-compatible", &format!("{}/v1", ollama()));
    assert_eq!(states(&app, "openai-compatible"), json!(["passed", "skipped", "passed", "passed", "passed", "passed"]));
}

#[test]
#[ignore = "needs scripts/engines.sh"]
fn llama_server_conforms_on_chat_completions_without_embeddings() {
    let app = app("openai-compatible", &format!("{}/v1", llama_chat()));
    app.edit("wireproof.toml", ", embedding = \"minilm\"", "");
    assert_eq!(
        states(&app, "openai-compatible"),
        json!(["passed", "skipped", "passed", "passed", "skipped", "passed"])
    );
}

#[test]
#[ignore = "needs scripts/engines.sh"]
fn a_wrong_key_gives_a_diagnosis_and_no_verdict() {
    let app = app("openai-compatible", &format!("{}/v1", llama_chat())).env("TEST_KEY", "not-the-engines-key");
    let run = app.run(&["package", "conform", "openai-compatible", "ai", "--live"]);
    run.exits(2).says("conform.unreachable").says("Invalid API Key").never_says("not-the-engines-key");
}

#[test]
#[ignore = "needs scripts/engines.sh"]
fn llama_server_ignores_dimensions() {
    let words = ["ignored `dimensions`", "256", "384"];
    assert_fault("openai-compatible", &format!("{}/v1", llama_embed()), "ai.embedding.vector", &words);
}

#[test]
#[ignore = "needs scripts/engines.sh"]
fn ollama_ignores_max_completion_tokens() {
    let words = ["ignored the limit", "max_completion_tokens"];
    assert_fault("openai", &format!("{}/v1", ollama()), "ai.cut_off.marks", &words);
}

#[test]
#[ignore = "needs scripts/engines.sh"]
fn both_engines_ignore_the_schema_on_the_anthropic_wire() {
    for host in [ollama(), llama_chat()] {
        assert_fault("anthropic", &host, "ai.typed_answer.decodes", &["ignored the schema"]);
    }
}

#[test]
#[ignore = "needs scripts/engines.sh"]
fn both_engines_call_a_cut_off_response_completed() {
    for host in [ollama(), llama_chat()] {
        let words = ["stopped at the limit, but no mark says so"];
        assert_fault("openai-responses", &format!("{host}/v1"), "ai.cut_off.marks", &words);
    }
}

#[test]
#[ignore = "needs scripts/engines.sh"]
fn llama_server_ignores_the_schema_on_the_responses_wire() {
    let host = format!("{}/v1", llama_chat());
    assert_fault("openai-responses", &host, "ai.typed_answer.decodes", &["ignored the schema"]);
}

#[test]
#[ignore = "needs scripts/engines.sh"]
fn both_engines_take_a_conversation_on_the_responses_wire() {
    for host in [ollama(), llama_chat()] {
        let app = app("openai-responses", &format!("{host}/v1"));
        let run = app.run(&[
            "package",
            "conform",
            "openai-responses",
            "ai",
            "--live",
            "--only",
            "ai.stream.pieces",
            "--json",
        ]);
        assert_eq!(run.json()["cases"][3]["state"], "passed", "{}", run.text());
    }
}

#[test]
#[ignore = "needs scripts/engines.sh"]
fn llama_server_gets_a_verdict_twenty_times_of_twenty() {
    let app = app("openai-compatible", &format!("{}/v1", llama_chat()));
    app.edit("wireproof.toml", ", embedding = \"minilm\"", "");
    // As an app has it that says nothing of retries.
    app.edit("wireproof.toml", "retries = 0\n", "");
    for _ in 0..20 {
        app.run(&["package", "conform", "openai-compatible", "ai", "--live"]).exits(0).says("ai conforms");
    }
}
