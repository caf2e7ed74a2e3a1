//! The level that the bundled packages verify.

use serde_json::{Value, json};

use crate::bundled::NAMES;
use crate::support::Sandbox;

#[track_caller]
pub fn assert_strict(sandbox: &Sandbox, package: &str) -> Value {
    assert_strict_in(sandbox, package, "ai")
}

#[track_caller]
fn assert_strict_in(sandbox: &Sandbox, package: &str, capability: &str) -> Value {
    let run = sandbox.run(&["package", "conform", package, capability, "--json"]);
    let report = run.json();
    let checks = report["checks"].as_array().unwrap_or_else(|| panic!("{package}: {}", run.text()));
    let failed: Vec<_> = checks.iter().filter(|check| check["state"] == "failed").collect();
    assert!(failed.is_empty(), "{package}: {:#}", json!(failed));
    assert_eq!(
        (&report["declared_level"], &report["verified_level"]),
        (&json!("strict"), &json!("strict")),
        "{package}"
    );
    run.exits(0);
    report
}

#[test]
fn every_package_verifies_strict_and_skips_only_what_its_wire_lacks() {
    let sandbox = Sandbox::new();
    for name in NAMES {
        let report = assert_strict(&sandbox, name);
        let cases = report["cases"].as_array().unwrap().iter();
        let skipped: Vec<_> = cases.filter(|case| case["state"] == "skipped").map(|case| &case["case"]).collect();
        let lacking: &[&str] = match name {
            "anthropic" | "openai-responses" => &["embedding"],
            "cohere" | "mistral" | "ollama" => &["refusal"],
            "voyage" => &["typed_answer", "refusal", "cut_off", "stream", "usage"],
            _ => &[],
        };
        assert_eq!(json!(skipped), json!(lacking), "{name}");
    }
}

#[test]
fn every_package_verifies_strict_in_tools_and_media_and_takes_nothing_on_trust() {
    let sandbox = Sandbox::new();
    for (name, capability) in
        crate::support::chat_packages().into_iter().flat_map(|name| [(name, "tools"), (name, "media")])
    {
        let report = assert_strict_in(&sandbox, name, capability);
        let lacks_files = capability == "media" && ["cohere", "ollama"].contains(&name);
        assert_eq!(
            (&report["summary"]["skipped"], &report["notes"]),
            (&json!(u8::from(lacks_files)), &json!([])),
            "{name} {capability}"
        );
    }
}

#[test]
fn every_package_is_fit_to_publish() {
    let sandbox = Sandbox::new();
    for name in NAMES {
        sandbox.run(&["package", "check", name]).exits(0).never_says("warning");
    }
}
