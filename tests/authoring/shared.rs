//! Real cassettes from other projects, which can't be a part of this one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use wireproof_recordings::cassettes::Cassette;

use crate::support::Sandbox;

fn cassettes() -> Vec<PathBuf> {
    let entries = std::fs::read_dir(shared("wire/cassettes")).unwrap();
    let files: Vec<PathBuf> =
        entries.map(|entry| entry.unwrap().path()).filter(|path| !path.ends_with("SOURCES.md")).collect();
    assert!(!files.is_empty());
    files
}

fn shared(folder: &str) -> PathBuf {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared");
    std::path::absolute(std::env::var_os("WIREPROOF_SHARED").map_or_else(beside, PathBuf::from)).unwrap().join(folder)
}

/// Every real exchange, graded or not, by its path.
fn exchanges() -> Vec<(PathBuf, Value)> {
    let paths = |dir: PathBuf| std::fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| (path.clone(), serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap());
    paths(shared("wire/exchanges")).flat_map(paths).map(read).collect()
}

fn har_entry(exchange: &Value) -> Value {
    let (request, response) = (&exchange["request"], &exchange["response"]);
    let content = match response.get("body_base64") {
        Some(packed) => json!({ "mimeType": response["content_type"], "text": packed, "encoding": "base64" }),
        None => json!({ "mimeType": response["content_type"], "text": response["body"] }),
    };
    json!({
        "request": { "method": request["method"], "url": request["url"], "postData": { "text": request["body"].to_string() } },
        "response": { "status": response["status"], "content": content },
    })
}

#[test]
#[ignore = "needs real exchanges, in ../shared or $WIREPROOF_SHARED"]
fn the_expect_proposed_for_each_graded_exchange_is_the_right_one() {
    let all = exchanges();
    let mut faults = Vec::new();
    for name in BTreeSet::from_iter(all.iter().filter_map(|(_, exchange)| exchange["package"].as_str())) {
        let own: Vec<_> = all.iter().filter(|(_, exchange)| exchange["package"] == name).collect();
        let sandbox = Sandbox::new();
        sandbox.copy_package(name, "copy", &[]);
        let entries: Vec<Value> = own.iter().map(|(_, exchange)| har_entry(exchange)).collect();
        sandbox.write("all.har", json!({ "log": { "entries": entries } }).to_string());
        let report = sandbox.run(&["package", "import", "./copy", "all.har", "--json"]).exits(0).json();
        assert!(!own.is_empty());
        faults.extend(report["left_out"].as_array().unwrap().iter().map(|left| format!("{name}: {left}")));
        for imported in report["imported"].as_array().unwrap() {
            let number: usize = imported["source"].as_str().unwrap().rsplit('#').next().unwrap().parse().unwrap();
            let (path, exchange) = own[number - 1];
            let (right, proposed) = (&exchange["expect"], &imported["expect"]);
            let graded: &[&str] = match (right["outcome"].as_str(), right["kind"].as_str()) {
                (Some("error"), _) => &["outcome"],
                (_, Some("embed")) => &["outcome", "usage"],
                _ => &["outcome", "text", "usage"],
            };
            let differs = |key: &&str| right.get(key).is_some_and(|value| *value != proposed[key]);
            if imported["operation"] != right["kind"] || graded.iter().any(differs) {
                faults.push(format!("{}: {imported}", path.display()));
            }
        }
        sandbox.run(&["package", "conform", "./copy", "ai"]).exits(0);
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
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
