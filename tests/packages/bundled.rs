//! The bundled packages, read from the checkout.

use std::path::{Path, PathBuf};

use wireproof_mapping::Package;
use wireproof_recordings::Recording;

pub const NAMES: [&str; 11] = [
    "anthropic",
    "bedrock",
    "cohere",
    "gemini",
    "mistral",
    "ollama",
    "openai",
    "openai-compatible",
    "openai-responses",
    "vertex",
    "voyage",
];

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn folder(name: &str) -> PathBuf {
    checkout().join("packages").join(name)
}

pub fn package(name: &str) -> Package {
    Package::open(folder(name)).unwrap_or_else(|error| panic!("{name}: {error:?}"))
}

pub fn recording(package: &Package, name: &str) -> Recording {
    Recording::parse(package.files().get(&format!("recordings/{name}.json")).expect(name)).unwrap()
}

#[test]
fn the_tests_know_every_bundled_package() {
    let entries = std::fs::read_dir(folder("")).unwrap();
    let mut found: Vec<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
    found.sort();
    assert_eq!(found, NAMES);
}

#[test]
fn a_context_table_starts_with_a_chat_model_and_has_an_embedding_model_where_one_is_usable() {
    for name in NAMES {
        let manifest: toml::Table =
            std::fs::read_to_string(folder(name).join("package.toml")).unwrap().parse().unwrap();
        let embeds: Vec<_> =
            manifest["ai"]["models"].as_array().unwrap().iter().map(|row| row.get("embedding").is_some()).collect();
        assert_eq!(embeds[0], manifest["ai"].get("generate").is_none(), "{name}");
        assert_eq!(embeds.contains(&true), manifest["ai"].get("embed").is_some(), "{name}");
    }
}
