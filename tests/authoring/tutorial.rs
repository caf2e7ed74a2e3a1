//! Follows docs/writing-a-package.md, block by block, on a real engine.

use toml::{Table, Value};

use crate::support::Sandbox;

const PAGE: &str = include_str!("../../docs/writing-a-package.md");
/// The tables in which a block sets single keys. Any other value is replaced whole.
const TABLES: [&str; 6] = ["provider", "ai", "generate", "stream", "embed", "connections"];

fn set_keys(file: &mut Table, block: Table) {
    for (key, value) in block {
        match (file.get_mut(&key), value) {
            (Some(Value::Table(own)), Value::Table(more)) if TABLES.contains(&key.as_str()) => set_keys(own, more),
            (_, value) => drop(file.insert(key, value)),
        }
    }
}

/// Runs each command of a section and makes each edit, and gives the last offline verdict.
fn follow(heading: &str) -> serde_json::Value {
    let engine = std::env::var("ENGINE_OLLAMA").expect("run this with scripts/engines.sh");
    let page = PAGE.replace("\r\n", "\n").replace("http://localhost:11434", &engine);
    let page = page.replace("llama3", "smol").replace("nomic-embed-text", "minilm");
    let section = page.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    let sandbox = Sandbox::new();
    for (language, block) in section.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        if language == "toml" {
            let path = block.lines().next().unwrap().trim_start_matches("# ");
            let mut file: Table = sandbox.read(path).parse().unwrap();
            set_keys(&mut file, block.parse().unwrap());
            sandbox.write(path, file.to_string());
        }
        for command in block.lines().filter(|_| language == "sh") {
            let run = sandbox.run(&command.split(' ').skip(1).collect::<Vec<_>>());
            println!("$ {command}\n{}", run.text());
            // Survivors are what `mutate` is there to show.
            assert!(run.code == Some(0) || (command.contains("mutate") && run.code == Some(1)), "{command}");
        }
    }
    for name in wireproof_mapping::StandardCall::ALL.map(|call| call.name()) {
        assert_eq!(crate::provider::recording(&sandbox, name)["origin"], "recorded");
    }
    sandbox.run(&["package", "conform", "acme", "ai", "--json"]).exits(0).json()
}

#[test]
#[ignore = "needs the engines of scripts/engines.sh"]
fn from_a_bundled_package_to_a_recorded_conforming_one() {
    assert_eq!(follow("From a bundled package")["verified_level"], "strict");
}

#[test]
#[ignore = "needs the engines of scripts/engines.sh"]
fn from_nothing_to_a_recorded_conforming_package() {
    assert_eq!(follow("From nothing")["verified_level"], "standard");
}
