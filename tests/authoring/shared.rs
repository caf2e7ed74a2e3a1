//! Real cassettes from other projects, which can't be a part of this one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;
use wireproof_recordings::cassettes::Cassette;

use crate::support::Sandbox;

fn cassettes() -> Vec<PathBuf> {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared");
    let shared = std::env::var_os("WIREPROOF_SHARED").map_or_else(beside, PathBuf::from);
    let entries = std::fs::read_dir(std::path::absolute(shared).unwrap().join("wire/cassettes")).unwrap();
    let files: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).filter(|path| !path.ends_with("SOURCES.md")).collect();
    assert!(!files.is_empty());
    files
}

#[test]
#[ignore = "needs real cassettes, in ../shared or $WIREPROOF_SHARED"]
fn every_real_exchange_imports_into_a_package_that_still_conforms() {
    let files = cassettes();
    let mut homeless = BTreeSet::new();
    for file in &files {
        for (entry, number) in Cassette::read(file).unwrap().entries.iter().zip(1..) {
            assert!(entry.is_ok(), "{} #{number}: {entry:?}", file.display());
            homeless.insert(format!("{} #{number}", file.display()));
        }
    }
    let paths: Vec<&str> = files.iter().map(|file| file.to_str().unwrap()).collect();
    for name in wireproof::shelf().names() {
        let sandbox = Sandbox::new();
        sandbox.copy_package(name, name, &[]);
        let folder = format!("./{name}");
        let import = || sandbox.run(&[&["package", "import", "--json", &folder], &paths[..]].concat()).exits(0).json();
        let report = import();
        let list = |report: &Value, name: &str| report[name].as_array().unwrap().clone();
        for exchange in [list(&report, "imported"), list(&report, "present")].concat() {
            homeless.remove(exchange["source"].as_str().unwrap());
            assert!(exchange["ungraded"].as_str().is_none_or(|why| why.contains("tool call")), "{name}: {exchange}");
        }
        assert_eq!(list(&import(), "imported").len(), 0);
        let verdict = sandbox.run(&["package", "conform", &folder, "ai", "--json"]).exits(0).json();
        assert_eq!(verdict["verified_level"], "strict");
        sandbox.run(&["package", "check", &folder]).exits(0);
    }
    assert_eq!(homeless, BTreeSet::new());
}
