//! Right endpoints verify `strict`, on every wire.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use wireproof_suite::{Against, catalogue};

use crate::relay::pass_through;
use crate::runs::{CAPABILITIES, base_url, conform, failed, free_port, through};
use crate::support::{BINARY, chat_packages, packages_and_capabilities};
use crate::translator::{BEYOND_IT, translator};

fn passed(report: &Value) -> impl Iterator<Item = String> {
    let passed = report["checks"].as_array().unwrap().iter().filter(|check| check["state"] == "passed");
    passed.map(|check| check["id"].as_str().unwrap().to_owned())
}

#[test]
fn serve_verifies_strict_as_a_server_on_every_wire() {
    for (dialect, capability) in &packages_and_capabilities() {
        let port = free_port().to_string();
        let words = [dialect.as_str(), capability, "--embedding-model", "embedder", "--json", "--"];
        let serve = [BINARY, "serve", dialect, "--validate", "--port", &port];
        let run = conform(&format!("http://127.0.0.1:{port}"), &[&words[..], &serve].concat()).exits(0);
        let report = run.json();
        assert_eq!((&report["against"], &report["verified_level"]), (&json!("server"), &json!("strict")), "{report:#}");
        assert!(std::net::TcpStream::connect(format!("127.0.0.1:{port}")).is_err(), "serve wasn't stopped");
        // No more calls are made than were announced.
        for line in run.stderr.lines().filter(|line| line.contains(": asking ")) {
            let (made, most) = line.split(['[', ']']).nth(1).unwrap().split_once('/').unwrap();
            assert!(made.parse::<u32>().unwrap() <= most.parse().unwrap(), "{}", run.stderr);
        }
    }
}

#[test]
fn a_plain_pass_through_verifies_strict() {
    let port = free_port();
    let origin = pass_through(port);
    let report =
        through(&origin, "openai", port, &["openai", "--embedding-model", "embedder", "--json"]).exits(0).json();
    let facts = ["against", "upstream", "verified_level", "host"].map(|name| report[name].as_str().unwrap());
    assert_eq!(facts, ["gateway", "openai", "strict", &base_url(&origin, "openai")]);
    assert_eq!(report["summary"]["passed"], 6);
}

#[test]
fn a_pass_through_fails_nothing_on_any_wire_and_each_check_passes_on_one() {
    let (port, mut all) = (free_port(), BTreeSet::new());
    let origin = pass_through(port);
    for (dialect, capability) in &packages_and_capabilities() {
        let words = [dialect.as_str(), capability, "--embedding-model", "embedder", "--rounds", "3", "--json"];
        let report = through(&origin, dialect, port, &words).json();
        assert_eq!(failed(&report), [""; 0], "{dialect}");
        all.extend(passed(&report));
    }
    let never = catalogue().filter(|check| check.runs_against(Against::Gateway) && !all.contains(check.id));
    // Only a gateway that asks for base64 by itself can be shown to read it.
    assert_eq!(Vec::from_iter(never.map(|check| check.id)), ["ai.embedding.encoding"]);
}

fn assert_no_accusation(front: &str, behind: &str, rounds: &str) {
    let port = free_port();
    let gateway = translator(front, behind, port);
    for (position, capability) in CAPABILITIES.into_iter().enumerate() {
        let skip = BEYOND_IT.get(position).map(|ids| ["--skip", ids]);
        let words = [front, capability, "--embedding-model", "embedder", "--rounds", rounds, "--json"];
        let report = through(
            &gateway.origin(),
            behind,
            port,
            &Vec::from_iter(words.into_iter().chain(skip.into_iter().flatten())),
        )
        .json();
        assert_eq!(failed(&report), [""; 0], "{front} to {behind}");
        assert!(passed(&report).count() >= 5, "{front} to {behind}: {report:#}");
    }
}

#[test]
fn a_right_translator_is_accused_of_nothing_with_each_wire_in_front_and_behind() {
    let all = chat_packages();
    for (front, behind) in all.iter().zip(all.iter().cycle().skip(3)) {
        assert_no_accusation(front, behind, "3");
    }
}

fn assert_passes_tools_check(front: &str, behind: &str, check: &str) {
    let port = free_port();
    let gateway = translator(front, behind, port);
    let report = through(&gateway.origin(), behind, port, &[front, "tools", "--only", check, "--json"]).json();
    assert!(passed(&report).any(|id| id == check), "{report:#}");
}

#[test]
fn a_result_may_be_wrapped_by_both_wires() {
    assert_passes_tools_check("gemini", "vertex", "tools.second_turn.results");
}

#[test]
fn a_recording_is_replayed_with_a_limit_that_the_front_wire_takes() {
    assert_passes_tools_check("openai-responses", "mistral", "tools.dialect.recordings");
}

#[test]
#[ignore = "all 90 pairs take minutes: .ci/full gateways"]
fn a_right_translator_is_accused_of_nothing_between_any_two_wires() {
    let all = chat_packages();
    let pairs = all.iter().flat_map(|front| all.iter().map(move |behind| (front, behind)));
    pairs
        .filter(|(front, behind)| front != behind)
        .for_each(|(front, behind)| assert_no_accusation(front, behind, "5"));
}
