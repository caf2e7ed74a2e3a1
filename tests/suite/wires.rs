//! Wires that are unlike the bundled ones: what they lack, and what only they have.

use serde_json::{Value, json};
use wireproof::Level;
use wireproof::serve::Options;
use wireproof_suite::State;

use crate::copy::{Copy, failed, failure};
use crate::support::{KEY, Sandbox, app_toml};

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
    let plain = || Copy::of("openai").without_types().unread().set("ai.stream", "").set("format", "2");
    let claims = [
        (denying(plain(), "ai.embed.body.model", "ai.embed.no_model"), "has `model`"),
        (denying(plain(), "ai.embed.body.dimensions", "ai.embed.no_dimensions"), "has `dimensions`"),
        (denying(plain(), "ai.generate.usage", "ai.generate.no_usage"), "$.usage."),
        (denying(plain(), "ai.generate.finish", "ai.generate.no_finish"), "$.choices[0].finish_reason"),
        (denying(plain(), "ai.generate.cut_off_when", "ai.generate.no_cut_off"), "\"length\""),
        (denying(Copy::of("openai-responses"), "ai.generate.finish", "ai.generate.no_finish"), "different words at $."),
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

/// `drip` as a wire whose last event is a token too: a special one after an answer, and text in a cut-off.
fn with_last_token() -> Copy {
    let ends = |name: &str, recording: &mut Value| {
        let (is_cut, said) = (name == "stream_cut_off", "It is Paris");
        let last = json!({
            "drop": if is_cut { "." } else { "</s>" }, "special": !is_cut, "dry": true, "full": is_cut,
            "all": if is_cut { format!("{said}.") } else { said.to_owned() },
        });
        let events =
            [json!({ "drop": "It is", "special": false }), json!({ "drop": " Paris", "special": false }), last];
        recording["response"]["chunks"] = events.map(|event| json!({ "json": event })).into();
        recording.as_object_mut().unwrap().remove("expect");
        true
    };
    wire("drip")
        .without_types()
        .recordings(ends)
        .set("ai.stream.pieces", "\"$[?@.special==false].drop\"")
        .set("ai.stream.echoes", "\"$[*].all\"")
        .set("ai.stream.no_cut_off", "")
        .set("ai.stream.cut_off_when", "[{ holds = \"$[*].full\" }]")
}

#[tokio::test]
async fn a_last_token_is_neither_lost_nor_leaked() {
    for id in ["ai.stream.last_event", "ai.stream.recorded"] {
        let report = with_last_token().run_only(id, None).await;
        assert_eq!(report.checks.iter().find(|check| check.id == id).unwrap().state, State::Passed, "{id}");
    }
    let loses = with_last_token().set("ai.stream.pieces", "\"$[?@.special==false && !@.dry].drop\"");
    assert!(!loses.run(Level::Standard).await.conforms);
    let leaks = with_last_token().set("ai.stream.pieces", "\"$[*].drop\"");
    failure(&leaks.run_only("ai.stream.recorded", None).await, "ai.stream.recorded", "repeats at $[*].all");
}

#[tokio::test]
async fn a_streams_commentary_must_be_left_out_of_its_typed_answer() {
    let (copy, id) = (Copy::of("openai-responses").set("ai.stream.typed_answer", ""), "ai.recordings.expect");
    failure(&copy.run_only(id, None).await, id, "");
}

#[tokio::test]
async fn counts_with_odd_names_contradict_a_lack_of_usage() {
    let counted = r#""dry": true, "input_length": 9, "generated": 4"#;
    let copy = wire("drip").edit_file("recordings/stream.json", r#""dry": true"#, counted);
    failure(&copy.run_only("ai.package.lacks", None).await, "ai.package.lacks", "input_length");
}

#[tokio::test]
async fn a_prompt_may_be_put_in_a_template_but_not_sent_twice() {
    let sending = |prompt: &str| {
        let copy = wire("drip").edit("[ai.stream]", "[wire]\n[ai.stream]").edit("\"{prompt}\"", prompt);
        copy.set("wire.reads", r#"{ prompt = "$.prompt", limit = "$.drops", schema = [{ at = "$.mould" }] }"#)
    };
    let id = "ai.request.generated";
    for prompt in ["\"{prompt}\"", "\"User: {prompt}\\nModel:\""] {
        let report = sending(prompt).run_only(id, None).await;
        assert_eq!(report.checks.iter().find(|check| check.id == id).unwrap().state, State::Passed, "{prompt}");
    }
    let id = "ai.request.messages";
    failure(&sending("\"{prompt} {prompt}\"").run_only(id, None).await, id, "");
}

#[tokio::test]
async fn each_operation_stands_alone() {
    for (operation, others) in [("embed", ["generate", "stream"]), ("generate", ["stream", "embed"])] {
        let copy = others.iter().fold(wire("quill"), |copy, other| copy.set(&format!("ai.{other}"), ""));
        let report = copy.recordings(|_, recording| recording["operation"] == operation).run(Level::Minimum).await;
        assert_eq!(failed(&report), [], "{operation}");
        assert!(report.cases.iter().any(|case| case.state == State::Passed), "{operation}");
    }
}

#[test]
fn a_wire_is_served_run_live_and_recorded_like_a_bundled_one() {
    // The server needs these to keep to a request's limit and schema.
    let reads = "[wire.reads]\nturns = \"$.talk[*]\"\nrole = \"@.role\"\nroles = { user = [\"user\"], assistant = [\"assistant\"] }\ntext = \"@.words\"\ntexts = \"$.sample\"\nlimit = \"$.most\"\nschema = [{ at = \"$.shape\" }]\n[ai.embed]";
    let server = Options::default().package(wire("quill").edit("[ai.embed]", reads).package()).start().unwrap();
    let sandbox = Sandbox::new().env("TEST_KEY", KEY);
    sandbox.copy_package("quill", "packages/quill", &[]);
    sandbox.write("wireproof.toml", app_toml("quill", server.host(), "").replace("some-", "@lab/"));

    assert_eq!(sandbox.run(&["ai", "stream", "Hi"]).exits(0).stdout, "Hello from wireproof.\n");
    let embedded = sandbox.run(&["ai", "embed", "one", "two", "--json"]).exits(0).json();
    assert_ne!(embedded["vectors"][0], embedded["vectors"][1]);

    let live = sandbox.run(&["package", "conform", "quill", "ai", "--live", "--json"]).exits(0).json();
    assert_eq!(lacks(&live), ["refusal", "finish", "dimensions"]);

    std::fs::remove_dir_all(sandbox.path("packages/quill/recordings")).unwrap();
    sandbox.run(&["package", "record", "quill"]).exits(0);
    assert!(sandbox.read("packages/quill/recordings/embedding.json").contains("x-quill-read"));
    sandbox.run(&["package", "conform", "quill", "ai", "--level", "minimum"]).exits(0);
}
