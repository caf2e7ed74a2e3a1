//! The mapping of llama-server's own routes, whose requests name no model: on its recordings, and on the engine.

use serde_json::{Value, json};
use wireproof_mapping::{Package, StandardCall};

use crate::engines::{for_engines, llama_chat, llama_embed};
use crate::support::{Sandbox, app_toml};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engines/llama-server");

/// An app with its own copy of the package.
fn app(host: &str) -> Sandbox {
    let app = Sandbox::new();
    app.write("wireproof.toml", app_toml("llama-server", host, ""));
    Package::open(FOLDER).unwrap().files().write_to(&app.path("packages/llama-server")).unwrap();
    app
}

fn recording(call: StandardCall) -> String {
    format!("packages/llama-server/recordings/{}.json", call.name())
}

#[track_caller]
fn conform(app: &Sandbox, flags: &[&str]) -> Value {
    app.run(&[&["package", "conform", "llama-server", "ai", "--json"], flags].concat()).exits(0).json()
}

fn states(report: &Value) -> Value {
    report["cases"].as_array().unwrap().iter().map(|case| case["state"].clone()).collect()
}

#[track_caller]
fn assert_strict_without_a_model(app: &Sandbox) {
    let report = conform(app, &[]);
    assert_eq!(report["verified_level"], "strict");
    assert_eq!(states(&report), json!(["passed", "skipped", "passed", "passed", "passed", "passed"]));
    let lacks = report["lacks"].as_array().unwrap().iter().map(|lack| json!([lack["what"], lack["operations"]]));
    let expected = json!([
        ["model", ["generate", "stream", "embed"]],
        ["refusal", ["generate", "stream"]],
        ["usage", ["embed"]],
        ["dimensions", ["embed"]],
    ]);
    assert_eq!(Value::from_iter(lacks), expected);
    for call in StandardCall::ALL {
        let recorded: Value = serde_json::from_str(&app.read(&recording(call))).unwrap();
        assert_eq!(recorded["origin"], "recorded", "{call:?}");
        let request = recorded["request"].to_string();
        for word in ["model", recorded["call"]["model"].as_str().unwrap()] {
            assert!(!request.contains(word), "{request}");
        }
    }
}

#[test]
fn its_recordings_verify_strict_without_a_model() {
    assert_strict_without_a_model(&app("http://127.0.0.1"));
}

#[test]
#[ignore = "needs scripts/engines.sh"]
fn it_is_recorded_anew_and_conforms_offline_and_live() {
    let (chat, embed) = (llama_chat(), llama_embed());
    let app = for_engines(app(&chat));
    for call in StandardCall::ALL {
        std::fs::remove_file(app.path(&recording(call))).unwrap();
    }
    let record = |calls| app.run(&["package", "record", "llama-server", "--only", calls]).exits(0);

    // A server has one model, so text and vectors come from different hosts.
    record("typed_answer,cut_off,stream,stream_cut_off");
    app.edit("wireproof.toml", "models = ", "# models = ");
    let report = conform(&app, &["--live"]);
    assert_eq!(report["conforms"], true);
    assert_eq!(states(&report), json!(["passed", "skipped", "passed", "passed", "skipped", "passed"]));

    app.edit("wireproof.toml", "# models = ", "models = ");
    app.edit("wireproof.toml", &chat, &embed);
    record("embedding");
    assert_eq!(states(&conform(&app, &["--live", "--only", "ai.embedding.vector"]))[4], "passed");

    assert_strict_without_a_model(&app);
}
