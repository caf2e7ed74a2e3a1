//! The mistakes that the bundled recordings let through. `WIREPROOF_BLESS=1` writes the counts in docs/providers.md again.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::bundled::NAMES;
use crate::support::{Sandbox, assert_current};

/// A package, a key, and how many of its mutants survive.
type Survivors = (&'static str, &'static str, usize);

/// No real reply tells these from the mapping. docs/providers.md says why.
const HARMLESS: &[Survivors] = &[
    ("anthropic", "ai.stream.blocks.0.key", 1),
    ("anthropic", "ai.stream.calls.arguments.0", 5),
    ("bedrock", "ai.stream.blocks.0.at", 1),
    ("bedrock", "provider.error.message.2", 1),
    ("cohere", "ai.stream.calls.key", 1),
    ("mistral", "ai.embed.usage.input", 1),
    ("mistral", "ai.stream.calls.key", 1),
    ("openai", "ai.embed.usage.input", 1),
    ("openai", "ai.generate.calls.at", 1),
    ("openai-compatible", "ai.embed.usage.input", 1),
    ("openai-compatible", "ai.generate.calls.at", 1),
    ("openai-compatible", "ai.stream.blocks.1.at", 1),
];

/// The package's row in the table of counts.
fn row(name: &str, mutants: &[Value]) -> String {
    let cell = |capability: &str| {
        let count =
            |fate: &str| mutants.iter().filter(|own| own["capability"] == capability && own["fate"] == fate).count();
        match ["killed", "refused_at_load", "survived"].map(count) {
            [0, 0, 0] => " |".to_owned(),
            [killed, refused, survived] => format!(" {killed} / {refused} / {survived} |"),
        }
    };
    format!("| `{name}` |{}", ["ai", "tools", "media"].map(cell).concat())
}

fn assert_documented(name: &str, row: &str) {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/providers.md")).unwrap();
    let (before, section) = page.split_once("## Mutants").unwrap();
    let kept = section.lines().find(|line| line.starts_with(&format!("| `{name}` |"))).unwrap();
    assert_current("docs/providers.md", &format!("{before}## Mutants{}", section.replacen(kept, row, 1)));
}

#[test]
#[ignore = "runs the suite on some 6,000 mutants"]
fn only_the_listed_mutants_survive() {
    // An optimised binary, where one is named, takes minutes for what takes this build an hour.
    let sandbox = std::env::var_os("WIREPROOF").into_iter().fold(Sandbox::new(), Sandbox::binary);
    for name in NAMES {
        let report = sandbox.run(&["package", "mutate", name, "--json"]).json();
        let mutants = report["mutants"].as_array().unwrap_or_else(|| panic!("{name}: {report}"));
        let mut survivors = BTreeMap::new();
        for mutant in mutants.iter().filter(|mutant| mutant["fate"] == "survived") {
            *survivors.entry(mutant["key"].as_str().unwrap()).or_insert(0) += 1;
        }
        let listed = HARMLESS.iter().filter(|(own, ..)| *own == name);
        assert_eq!(survivors, BTreeMap::from_iter(listed.map(|(_, key, count)| (*key, *count))), "{name}");
        for capability in crate::bundled::package(name).manifest().capabilities().map(|own| own.name()) {
            let is_killed = |mutant: &Value| mutant["fate"] == "killed" && mutant["capability"] == capability;
            assert!(mutants.iter().any(is_killed), "{name} {capability}");
        }
        assert_documented(name, &row(name, mutants));
    }
}
