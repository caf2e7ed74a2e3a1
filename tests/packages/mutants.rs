//! The mistakes that the bundled recordings let through.

use std::collections::BTreeMap;

use crate::bundled::NAMES;
use crate::support::Sandbox;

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
            let is_killed =
                |mutant: &serde_json::Value| mutant["fate"] == "killed" && mutant["capability"] == capability;
            assert!(mutants.iter().any(is_killed), "{name} {capability}");
        }
    }
}
