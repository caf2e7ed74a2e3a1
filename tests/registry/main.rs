//! `registry build`, `doctor`, `--junit` and the committed schemas.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../support/mod.rs"]
mod support;

mod capabilities;
mod dialects;
mod doctor;
mod evidence;
mod junit;
mod listing;
mod output;
mod schemas;
mod secrets;
mod visitors;

use serde_json::{Value, json};
use support::{Run, Sandbox};

/// Edits to `openai` that make it misread a cut-off.
const MISREADS_CUT_OFF: (&str, &str) = (r#"equals = "length""#, r#"equals = "tool_calls""#);
/// Edits to `openai` that only `tools` can see.
const SENDS_NO_RESULT_ID: (&str, &str) = (r#"tool_call_id = "{id}""#, r#"tool_call_id = "{name}""#);
const ONLY_AI: (&str, &str) = (r#", "tools", "media"]"#, "]");
const AT_MINIMUM: (&str, &str) = (r#"level = "strict""#, r#"level = "minimum""#);
const NO_DIALECT: (&str, &str) = ("dialect = \"openai\"\n", "");

/// Builds `site` from `all`, at the quickest level unless `options` name another.
fn build(sandbox: &Sandbox, options: &[&str]) -> Run {
    let level: &[&str] = if options.contains(&"--level") { &[] } else { &["--level", "minimum"] };
    sandbox.run(&[&["registry", "build", "all", "--out", "site"], level, options].concat())
}

fn read_json(sandbox: &Sandbox, file: &str) -> Value {
    serde_json::from_str(&sandbox.read(file)).unwrap()
}

fn edit_json(sandbox: &Sandbox, file: &str, edit: impl FnOnce(&mut Value)) {
    let mut value = read_json(sandbox, file);
    edit(&mut value);
    sandbox.write(file, value.to_string());
}

fn entry(sandbox: &Sandbox, name: &str) -> Value {
    let index = read_json(sandbox, "site/index.json");
    index["packages"].as_array().unwrap().iter().find(|entry| entry["name"] == name).expect("it is listed").clone()
}

fn adapter(command: &[&str]) -> String {
    let head = "format = 1\nname = \"Code\"\nversion = \"1.0.0\"\nfills = [\"ai\"]\ndialect = \"openai\"\n";
    format!("{head}[adapter]\ncommand = {}\noperations = [\"generate\"]\n", json!(command))
}

/// Saves what a publisher could: an offline report, dressed up as a live one.
fn save_live_claim(sandbox: &Sandbox, package: &str) {
    save_live_claim_on(sandbox, package, "ai", "live");
}

fn save_live_claim_on(sandbox: &Sandbox, package: &str, capability: &str, name: &str) {
    let mut report = sandbox.run(&["package", "conform", package, capability, "--level", "minimum", "--json"]).json();
    report["against"] = json!("live");
    report["host"] = json!("https://acme.example/v1");
    report["ran_at"] = json!("2026-03-04T05:06:07Z");
    report["conforms"] = json!(true);
    sandbox.write(&format!("{package}/conformance/{name}.json"), report.to_string());
}
