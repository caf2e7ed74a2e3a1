use serde_json::{Value, json};
use wireproof_fake_server::FakeServer;
use wireproof_mapping::{Capability, StandardCall};

use crate::provider::*;
use crate::support::{Run, Sandbox};

const TYPES: &str = "packages/acme/types.json";

fn recorded() -> Sandbox {
    let server = FakeServer::start(answer).unwrap();
    let sandbox = workshop(&server, "");
    sandbox.run(&["package", "record", "acme"]).exits(0);
    sandbox
}

fn infer(sandbox: &Sandbox, flags: &[&str]) -> Value {
    sandbox.run(&[&["package", "infer", "acme", "--json"], flags].concat()).exits(0).json()
}

fn add_lines(sandbox: &Sandbox, report: &Value) {
    for line in report["lines"].as_array().unwrap() {
        let table = format!("\n[ai.{}]\n", line["operation"].as_str().unwrap());
        sandbox.edit(MANIFEST, &table, &format!("{table}{}\n", line["line"].as_str().unwrap()));
    }
}

#[test]
fn the_inferred_types_load_and_then_catch_mistakes() {
    let sandbox = recorded();
    map_replies(&sandbox);
    let manifest = sandbox.read(MANIFEST);
    let report = infer(&sandbox, &[]);
    assert_eq!(sandbox.read(MANIFEST), manifest);
    assert_eq!(report["unseen"], json!(["$.error", "$[*].error"]));
    add_lines(&sandbox, &report);
    sandbox.run(&["package", "conform", "acme", "ai"]).exits(0);

    let typed = sandbox.read(MANIFEST);
    for (right, wrong, said) in [
        ("message.content\"", "message.contnet\"", "did you mean `content`?"),
        ("equals = \"length\"", "equals = \"lenght\"", "did you mean `length`?"),
        ("max_tokens = ", "max_token = ", "max_token"),
    ] {
        sandbox.write(MANIFEST, typed.replace(right, wrong));
        sandbox.run(&["package", "conform", "acme", "ai"]).exits(1).says(said);
    }
}

#[test]
fn before_the_reply_is_mapped_it_finds_the_finish_word() {
    let sandbox = recorded();
    let report = infer(&sandbox, &[]);
    let suggested = json!([
        r#"finish = { at = "$[*].choices[0].finish_reason", normal = ["stop"] }"#,
        r#"cut_off_when = [{ at = "$[*].choices[0].finish_reason", equals = "length" }]"#,
    ]);
    assert_eq!(report["finish"][1]["suggested"], suggested);
    let types: Value = serde_json::from_str(&sandbox.read(TYPES)).unwrap();
    let finish = &types["$defs"]["StreamEvent"]["properties"]["choices"]["items"]["properties"]["finish_reason"];
    assert_eq!(*finish, json!({ "type": ["string", "null"], "enum": ["stop", "length", null] }));
}

#[test]
fn a_word_that_the_mapping_doesnt_classify_is_named() {
    let sandbox = recorded();
    map_replies(&sandbox);
    sandbox.edit(MANIFEST, "\ncut_off_when", "\n# cut_off_when");
    assert_eq!(infer(&sandbox, &[])["finish"][0]["unclassified"], json!(["length"]));
}

#[test]
fn types_are_replaced_only_by_force_and_may_be_named_before_they_exist() {
    let sandbox = recorded();
    sandbox.edit(MANIFEST, "\n[ai.generate]\n", "\n[ai.generate]\ntypes = { request = \"Ask\", reply = \"Said\" }\n");
    sandbox.edit(MANIFEST, "# pieces = \"$[*]", "pieces = \"$");
    sandbox.run(&["package", "infer", "acme"]).exits(2).says("a stream is a list of events").says("pieces = ");
    sandbox.edit(MANIFEST, "pieces = \"$", "pieces = \"$[*]");
    let report = infer(&sandbox, &[]);
    assert_eq!(report["types"], json!(["Ask", "Said", "StreamRequest", "StreamEvent"]));
    assert_eq!(report["lines"].as_array().unwrap().len(), 1);

    sandbox.write(TYPES, "by hand");
    sandbox.run(&["package", "infer", "acme"]).exits(2).says("--force");
    assert_eq!(sandbox.read(TYPES), "by hand");
    assert_eq!(infer(&sandbox, &["--force"]), report);
}

#[test]
fn nothing_is_written_without_recordings_or_against_the_mapping() {
    let sandbox = recorded();
    sandbox.edit(MANIFEST, "# answer = \"$.choices[0].message.content\"", "answer = \"$.usage.total_tokens\"");
    sandbox.run(&["package", "infer", "acme"]).exits(2).says("$.usage.total_tokens").says("wasn't written");
    std::fs::remove_dir_all(sandbox.path("packages/acme/recordings")).unwrap();
    sandbox.run(&["package", "infer", "acme"]).exits(2).says("wireproof package record");
    assert!(!sandbox.path(TYPES).exists());
}

#[test]
fn types_catch_mistakes_in_tools_and_media_and_leave_the_callers_own_json_open() {
    let sandbox = Sandbox::new();
    sandbox.run(&["package", "new", "acme", "--from", "anthropic"]).exits(0);
    let report = sandbox.run(&["package", "infer", "./acme", "--force", "--json"]).exits(0).json();
    assert!(report["finish"].as_array().unwrap().iter().all(|finish| finish["unclassified"] == json!([])), "{report}");
    let types: Value = serde_json::from_str(&sandbox.read("acme/types.json")).unwrap();
    let request = &types["$defs"][report["types"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(Value::as_str)
        .find(|name| name.contains("Request"))
        .unwrap()];
    assert_eq!(request["properties"]["tools"]["items"]["properties"]["input_schema"], json!({ "type": "object" }));
    let block = &request["properties"]["messages"]["items"]["properties"]["content"]["items"];
    assert_eq!(
        (&block["properties"]["input"], &block["additionalProperties"]),
        (&json!({ "type": "object" }), &json!(false))
    );
    assert!(["signature", "is_error", "source"].iter().all(|name| block["properties"].get(name).is_some()));

    sandbox.edit("acme/package.toml", "arguments = \"@.input\"", "arguments = \"@.imput\"");
    sandbox.run(&["package", "check", "./acme"]).exits(1).says("did you mean `input`?");
}

#[test]
fn every_bundled_mapping_conforms_with_types_inferred_from_its_recordings() {
    for name in wireproof::shelf().names() {
        let sandbox = Sandbox::new();
        sandbox.copy_package(name, "acme", &[]);
        // Some are rejected by a rule of the hand-written types, which no recording shows.
        let mut examples: Value = serde_json::from_str(&sandbox.read("acme/requests.json")).unwrap();
        examples["requests"].as_array_mut().unwrap().retain(|example| example.get("rejected").is_none());
        sandbox.write("acme/requests.json", examples.to_string());
        sandbox.run(&["package", "infer", "./acme", "--force"]).exits(0);
        let filled = Vec::from_iter(crate::support::known_package(name).manifest().capabilities());
        // Only the types differ from the package's own, whose rounds are played in tests/packages.
        for capability in &filled {
            sandbox.run(&["package", "conform", "./acme", capability.name(), "--rounds", "3"]).exits(0);
        }

        // With only the standard recordings of `ai`, most marks and every call are in none, and must still be admitted.
        for capability in filled.iter().filter(|own| **own != Capability::Ai) {
            std::fs::remove_dir_all(sandbox.path(&format!("acme/recordings/{capability}"))).unwrap();
        }
        for (path, _) in sandbox.files().into_iter().filter(|(path, _)| path.parent().unwrap().ends_with("recordings"))
        {
            if StandardCall::ALL.iter().all(|call| path.file_stem().unwrap() != call.name()) {
                std::fs::remove_file(path).unwrap();
            }
        }
        sandbox.run(&["package", "infer", "./acme", "--force"]).exits(0);
    }
}

const EMBED_TYPES: &str = "types = { request = \"EmbeddingRequest\", reply = \"EmbeddingList\" }\n";

/// A copy of a package whose types were written by hand, and the text of those.
fn handwritten(name: &str) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sandbox.copy_package(name, "acme", &[]);
    let types = sandbox.read("acme/types.json");
    (sandbox, types)
}

fn infer_only(sandbox: &Sandbox, flags: &[&str]) -> Run {
    sandbox.run(&[&["package", "infer", "./acme", "--json", "--operation"], flags].concat())
}

#[test]
fn one_operations_types_are_added_under_free_names_and_the_rest_stays() {
    let (sandbox, types) = handwritten("openai");
    sandbox.edit("acme/package.toml", EMBED_TYPES, "");
    let before = types.replacen("\"$defs\": {", "\"$defs\": { \"EmbedReply\":  true,", 1);
    sandbox.write("acme/types.json", &before);
    sandbox.run(&["package", "infer", "./acme"]).exits(2).says("--operation embed");

    let report = infer_only(&sandbox, &["embed"]).exits(0).json();
    assert_eq!(report["types"], json!(["EmbedRequest", "EmbedReply2"]));
    let after = sandbox.read("acme/types.json");
    let (start, end) = before.split_at(before.rfind("\n  }").unwrap());
    assert!(after.starts_with(start) && after.ends_with(end) && after.len() > before.len());

    assert_eq!(infer_only(&sandbox, &["embed"]).exits(0).json(), report);
    assert_eq!(sandbox.read("acme/types.json"), after);
    let line = report["lines"][0]["line"].as_str().unwrap();
    sandbox.edit("acme/package.toml", "\n[ai.embed]\n", &format!("\n[ai.embed]\n{line}\n"));
    sandbox.edit("acme/package.toml", ".embedding\"", ".embeding\"");
    sandbox.run(&["package", "check", "./acme"]).exits(1).says("did you mean `embedding`?");
}

#[test]
fn an_operations_own_types_are_replaced_only_by_force_and_shared_ones_never() {
    let (sandbox, before) = handwritten("openai");
    infer_only(&sandbox, &["stream"]).exits(2).says("--force");
    assert_eq!(sandbox.read("acme/types.json"), before);

    let report = infer_only(&sandbox, &["stream", "--force"]).exits(0).json();
    assert_eq!(report["kept"], json!(["ChatRequest"]));
    let [before, after] = [before, sandbox.read("acme/types.json")]
        .map(|text| serde_json::from_str::<Value>(&text).unwrap()["$defs"].as_object().unwrap().clone());
    assert!(before.keys().eq(after.keys()));
    assert_eq!(json!(Vec::from_iter(before.keys().filter(|name| before[*name] != after[*name]))), report["types"]);

    // Its events hold its reply.
    let (sandbox, before) = handwritten("openai-responses");
    infer_only(&sandbox, &["generate", "--force"]).exits(2).says("other operations use");
    infer_only(&sandbox, &["embed"]).exits(2).says("has no [ai.embed]");
    assert_eq!(sandbox.read("acme/types.json"), before);
}

#[test]
fn bad_input_costs_none_of_the_types_that_are_there() {
    let (sandbox, types) = handwritten("openai");
    let is_refused = |text: &str, said: &str| {
        sandbox.write("acme/types.json", text);
        infer_only(&sandbox, &["embed", "--force"]).exits(2).says(said);
        assert_eq!(sandbox.read("acme/types.json"), text);
    };
    is_refused(&format!("{types},"), "isn't JSON");
    is_refused("[]", "has no `$defs`");
    is_refused(&types.replace("\"ChatRequest\"", "\"Renamed\""), "wasn't written");
    for (path, bytes) in sandbox.files() {
        if String::from_utf8_lossy(&bytes).contains("\"operation\": \"embed\"") {
            std::fs::remove_file(path).unwrap();
        }
    }
    is_refused(&types, "no successful recording of embed");
}

#[test]
fn a_package_gets_its_types_one_operation_at_a_time() {
    let sandbox = recorded();
    map_replies(&sandbox);
    for (operation, types) in
        [("generate", ["GenerateReply", "GenerateRequest"]), ("stream", ["StreamRequest", "StreamEvent"])]
    {
        let report = infer(&sandbox, &["--operation", operation]);
        assert_eq!(report["types"], json!(types));
        add_lines(&sandbox, &report);
        sandbox.run(&["package", "conform", "acme", "ai"]).exits(0);
    }
}

#[test]
fn a_package_with_only_embeddings_or_only_a_stream_gets_its_types() {
    for (operation, types) in [("embed", ["EmbedRequest", "EmbedReply"]), ("stream", ["StreamRequest", "StreamEvent"])]
    {
        let (sandbox, _) = handwritten("ollama");
        let mut manifest: toml::Table = sandbox.read("acme/package.toml").parse().unwrap();
        manifest.remove("wire");
        manifest["fills"] = vec!["ai"].into();
        manifest["level"] = "standard".into();
        let tables = manifest["ai"].as_table_mut().unwrap();
        let generate = tables["generate"].clone();
        tables.retain(|name, _| name == "models" || name == operation);
        let table = tables[operation].as_table_mut().unwrap();
        table.retain(|key, _| !["types", "calls", "keep"].contains(&key));
        for key in ["path", "body", "schema", "no_refusal"].into_iter().filter(|_| operation == "stream") {
            table.entry(key).or_insert(generate[key].clone());
        }
        sandbox.write("acme/package.toml", manifest.to_string());
        std::fs::remove_file(sandbox.path("acme/types.json")).unwrap();
        std::fs::remove_file(sandbox.path("acme/requests.json")).unwrap();
        for folder in ["tools", "media"] {
            std::fs::remove_dir_all(sandbox.path(&format!("acme/recordings/{folder}"))).unwrap();
        }
        for (path, bytes) in sandbox.files().into_iter().filter(|(path, _)| path.extension().unwrap() == "json") {
            if serde_json::from_slice::<Value>(&bytes).unwrap()["operation"] != operation {
                std::fs::remove_file(path).unwrap();
            }
        }

        let report = sandbox.run(&["package", "infer", "./acme", "--json"]).exits(0).json();
        assert_eq!(report["types"], json!([types[0], types[1], "ErrorBody"]));
        let (table, line) = (format!("\n[ai.{operation}]\n"), report["lines"][0]["line"].as_str().unwrap());
        sandbox.edit("acme/package.toml", &table, &format!("{table}{line}\n"));
        sandbox.run(&["package", "conform", "./acme", "ai"]).exits(0);
    }
}
