//! The schemas in `schemas/` are those of the types, and real files fit them. WIREPROOF_BLESS=1 rewrites them.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};

use super::*;

fn generate<T: JsonSchema>(settings: SchemaSettings) -> Schema {
    settings.into_generator().into_root_schema_for::<T>()
}

/// Draft 7, which TOML editors read too. What wireproof writes has more members that are always there.
fn generated() -> [(&'static str, Schema); 5] {
    let (read, written) = (SchemaSettings::draft07, || SchemaSettings::draft07().for_serialize());
    [
        ("package", generate::<wireproof_mapping::Manifest>(read())),
        ("app", generate::<wireproof_runtime::Config>(read())),
        ("recording", generate::<wireproof_recordings::Recording>(read())),
        ("report", generate::<wireproof_suite::Report>(written())),
        ("registry-index", generate::<wireproof_registry::Index>(written())),
    ]
}

fn faults(name: &str, value: &Value) -> Vec<String> {
    let (_, schema) = generated().into_iter().find(|(own, _)| *own == name).unwrap();
    let validator = jsonschema::validator_for(schema.as_value()).unwrap();
    validator.iter_errors(value).map(|fault| format!("{}: {fault}", fault.instance_path())).collect()
}

#[track_caller]
fn assert_fits(name: &str, value: &Value) {
    assert_eq!(faults(name, value), [""; 0], "{value}");
}

fn from_toml(text: &str) -> Value {
    toml::from_str(text).unwrap()
}

#[test]
fn the_committed_schemas_are_current() {
    for (name, schema) in generated() {
        let text = serde_json::to_string_pretty(&schema).unwrap() + "\n";
        support::assert_current(&format!("schemas/{name}.schema.json"), &text);
    }
}

#[test]
fn every_bundled_manifest_and_recording_fits() {
    let (_, schema) = generated().into_iter().find(|(name, _)| *name == "recording").unwrap();
    let recordings = jsonschema::validator_for(schema.as_value()).unwrap();
    for (name, files) in wireproof::shelf().files() {
        assert_fits("package", &from_toml(str::from_utf8(files.get("package.toml").unwrap()).unwrap()));
        for (file, bytes) in files.iter().filter(|(file, _)| file.starts_with("recordings/")) {
            assert!(recordings.is_valid(&serde_json::from_slice(bytes).unwrap()), "{name}/{file}");
        }
    }
    assert_fits("package", &from_toml(&adapter(&["program"])));
}

#[test]
fn real_apps_reports_and_indexes_fit() {
    let sandbox = Sandbox::new();
    sandbox.run(&["init", "--package", "openai"]).exits(0);
    assert_fits("app", &from_toml(&sandbox.read("wireproof.toml")));
    let options = "query = { v = \"1\" }\nheaders = { team = { env = \"TEAM\" } }\ntimeouts = { idle = 1.5 }";
    assert_fits("app", &from_toml(&support::app_toml("openai", "https://acme.example", options)));

    sandbox.copy_package("anthropic", "all/right", &[]);
    sandbox.copy_package("openai", "all/wrong", &[MISREADS_CUT_OFF]);
    sandbox.write("all/garbled/package.toml", "[");
    save_live_claim(&sandbox, "all/right");
    build(&sandbox, &["--require", "strict"]).exits(1);
    assert_fits("registry-index", &read_json(&sandbox, "site/index.json"));
    for name in ["right", "wrong"] {
        assert_fits("report", &read_json(&sandbox, &format!("site/reports/{name}.json")));
    }
}

#[test]
fn mistakes_do_not_fit() {
    let misspelt = from_toml(&adapter(&["program"]).replace("dialect", "dailect"));
    assert!(faults("package", &misspelt).concat().contains("dailect"));
    let literal_key =
        support::app_toml("openai", "https://acme.example", "").replace("{ env = \"TEST_KEY\" }", "\"key\"");
    assert!(faults("app", &from_toml(&literal_key)).concat().contains("credential"));
    assert!(faults("recording", &json!({ "format": 1, "origin": "dreamt" })).concat().contains("dreamt"));
    assert!(faults("report", &json!({ "format": 1 })).concat().contains("conforms"));
}
