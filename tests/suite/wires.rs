//! Wires that are unlike the bundled ones: what they lack, and what only they have.

use serde_json::{Value, json};
use wireproof::Level;
use wireproof::serve::Options;
use wireproof_suite::State;

use crate::copy::{Copy, failed, failure};
use crate::support::{KEY, Sandbox, app_toml, known_package};

const NONE: &str = "\"It has none.\"";

fn wire(name: &str) -> Copy {
    Copy::with_dialect(name)
}

fn lacks(report: &Value) -> Vec<&str> {
    report["lacks"].as_array().unwrap().iter().map(|lacking| lacking["what"].as_str().unwrap()).collect()
}

#[test]
fn an_honest_wire_verifies_strict_and_its_report_says_what_went_unchecked() {
    let sandbox = Sandbox::new();
    for (name, lacking) in [
        ("quill", &["refusal", "finish", "dimensions"][..]),
        ("drip", &["model", "refusal", "cut_off", "usage", "finish"]),
    ] {
        sandbox.copy_package(name, name, &[]);
        let report = sandbox.run(&["package", "conform", &format!("./{name}"), "ai", "--json"]).exits(0).json();
        assert_eq!((&report["verified_level"], lacks(&report)), (&json!("strict"), lacking.to_vec()));
    }
    sandbox
        .run(&["package", "conform", "./drip", "ai", "--level", "minimum"])
        .exits(0)
        .says("not checked, since the wire has no usage (stream): Nothing is counted.")
        .says("the wire has no choice of model, no cut-off mark, no usage, no finish words");
}

#[tokio::test]
async fn a_lack_that_the_evidence_contradicts_fails() {
    let denying = |copy: Copy, mapped: &str, claim: &str| copy.set(mapped, "").set(claim, NONE);
    let plain = || Copy::of("openai").unread().without_types().set("ai.stream", "");
    let claims = [
        (denying(plain(), "ai.embed.body.model", "ai.embed.no_model"), "has `model`"),
        (denying(plain(), "ai.embed.body.dimensions", "ai.embed.no_dimensions"), "has `dimensions`"),
        (denying(plain(), "ai.generate.usage", "ai.generate.no_usage"), "$.usage."),
        (denying(plain(), "ai.generate.finish", "ai.generate.no_finish"), "$.choices[0].finish_reason"),
        (denying(plain(), "ai.generate.cut_off_when", "ai.generate.no_cut_off"), "\"length\""),
        (denying(wire("quill"), "ai.generate.cut_off_when", "ai.generate.no_cut_off"), "$.truncated"),
    ];
    for (copy, says) in claims {
        failure(&copy.run_only("ai.package.lacks", None).await, "ai.package.lacks", says);
    }
}

#[tokio::test]
async fn a_dialect_contradicts_a_lack_that_no_recording_does() {
    let copy = wire("voyage").set("ai.embed.usage", "").set("ai.embed.no_usage", NONE).recordings(|_, _| false);
    failure(&copy.run_only("ai.package.lacks", None).await, "ai.package.lacks", "its dialect voyage has one");
}

#[tokio::test]
async fn what_is_neither_mapped_nor_said_to_be_lacking_fails() {
    for (name, claim, id) in [
        ("drip", "ai.stream.no_usage", "ai.usage.streamed"),
        ("drip", "ai.stream.no_cut_off", "ai.cut_off.streamed"),
        ("quill", "ai.embed.no_dimensions", "ai.embedding.dimensions_sent"),
    ] {
        failure(&wire(name).set(claim, "").run_only(id, None).await, id, "");
    }
    for claim in ["no_model", "no_finish"] {
        assert!(!wire("drip").set(&format!("ai.stream.{claim}"), "").run(Level::Strict).await.conforms, "{claim}");
    }
}

#[tokio::test]
async fn a_slip_in_any_of_quills_own_keys_fails() {
    let slips = [
        wire("quill").edit("{+model}", "{model}"),
        wire("quill").set("ai.stream.headers", ""),
        wire("quill").set("ai.stream.end_line", ""),
        wire("quill").set("ai.generate.typed_answer", ""),
        wire("quill").set("ai.embed.usage.input", "\"header:x-quill-seen\""),
    ];
    for (number, copy) in slips.iter().enumerate() {
        let report = copy.run_with(|options| options.stop_at_first_failure = true).await;
        assert!(!report.conforms, "slip {number}");
    }
}

#[tokio::test]
async fn each_operation_stands_alone() {
    for (operation, others) in [("embed", ["generate", "stream"]), ("generate", ["stream", "embed"])] {
        let copy = others.iter().fold(wire("quill"), |copy, other| copy.set(&format!("ai.{other}"), ""));
        let report = copy.recordings(|_, recording| recording["operation"] == operation).run(Level::Standard).await;
        assert_eq!(failed(&report), [], "{operation}");
        assert!(report.cases.iter().any(|case| case.state == State::Passed), "{operation}");
    }
}

#[test]
fn a_wire_is_served_run_live_and_recorded_like_a_bundled_one() {
    let server = Options::default().package(known_package("quill")).start().unwrap();
    let sandbox = Sandbox::new().env("TEST_KEY", KEY);
    sandbox.copy_package("quill", "quill", &[]);
    sandbox.write("wireproof.toml", app_toml("quill", server.host(), "").replace("some-", "@lab/"));
    sandbox.run(&["package", "add", "./quill"]).exits(0);
    assert_eq!(sandbox.run(&["ai", "stream", "Hi"]).exits(0).stdout, "Hello from wireproof.\n");
    let embedded = sandbox.run(&["ai", "embed", "one", "two", "--json"]).exits(0).json();
    assert_ne!(embedded["vectors"][0], embedded["vectors"][1]);

    let live = sandbox.run(&["package", "conform", "quill", "ai", "--live", "--json"]).exits(0).json();
    assert_eq!(lacks(&live), ["refusal", "finish", "dimensions"]);

    std::fs::remove_dir_all(sandbox.path("quill/recordings")).unwrap();
    sandbox.run(&["package", "record", "./quill"]).exits(0);
    assert!(sandbox.read("quill/recordings/embedding.json").contains("x-quill-read"));
    sandbox.run(&["package", "conform", "./quill", "ai", "--level", "minimum"]).exits(0);
}
