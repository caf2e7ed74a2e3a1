//! The adapters that `package new --adapter` writes.

use serde_json::Value;
use wireproof_mapping::Package;

use crate::support::Sandbox;

fn start(language: &str, dialect: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(&["package", "new", "mine", "--adapter", language, "--dialect", dialect]).exits(0);
    sandbox
}

fn verifies_on_every_dialect(language: &str) {
    for dialect in wireproof::shelf().names() {
        let report =
            start(language, dialect).run(&["package", "conform", "./mine", "ai", "--level", "strict", "--json"]);
        let report = report.json();
        let failed: Vec<_> =
            report["checks"].as_array().unwrap().iter().filter(|check| check["state"] == "failed").collect();
        assert_eq!(report["verified_level"], "strict", "{language} on {dialect}: {failed:#?}");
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
fn a_starter_fills_ai_alone_with_the_protocol_file_of_the_real_adapters() {
    let adapters = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("adapters");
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
