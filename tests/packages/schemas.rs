//! How each package rewrites a schema with a nested object, an optional member and an enum.

use serde_json::{Value, json};
use wireproof_mapping::{Call, Result};

use crate::bundled::package;

/// Each package, and the JSON pointer of the schema in its request.
const SLOTS: [(&str, &str); 8] = [
    ("openai", "/response_format/json_schema/schema"),
    ("openai-compatible", "/response_format/json_schema/schema"),
    ("openai-responses", "/text/format/schema"),
    ("anthropic", "/output_config/format/schema"),
    ("bedrock", "/outputConfig/textFormat/structure/jsonSchema/schema"),
    ("gemini", "/generationConfig/responseJsonSchema"),
    ("cohere", "/response_format/json_schema"),
    ("ollama", "/format"),
];
const STRICT: [&str; 3] = ["openai", "openai-compatible", "openai-responses"];
const CLOSED: [&str; 2] = ["anthropic", "bedrock"];
const OPEN: [&str; 2] = ["gemini", "cohere"];

/// In the style that schemars emits.
fn order() -> Value {
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "type": "object",
        "properties": {
            "lines": { "type": "array", "items": {
                "type": "object",
                "properties": { "count": { "type": "integer", "format": "uint32", "minimum": 0 } },
                "required": ["count"],
            } },
            "state": { "$ref": "#/$defs/State", "description": "How far it got." },
            "gift_note": { "type": "string" },
        },
        "required": ["lines", "state"],
        "$defs": { "State": { "oneOf": [{ "type": "string", "const": "open" }, { "type": "string", "const": "paid" }] } },
    })
}

fn rewrite(name: &str, schema: Value) -> Result<Value> {
    let request = package(name).mapping().unwrap().request(&Call::generate("one").model("m").schema(schema))?;
    let (_, pointer) = SLOTS.iter().find(|(own, _)| *own == name).unwrap();
    let sent = request.body.pointer(pointer).unwrap();
    Ok(if name == "bedrock" { serde_json::from_str(sent.as_str().unwrap()).unwrap() } else { sent.clone() })
}

fn sent(name: &str) -> Value {
    rewrite(name, order()).unwrap()
}

fn rewriting() -> impl Iterator<Item = &'static str> {
    STRICT.into_iter().chain(CLOSED).chain(OPEN)
}

#[test]
fn a_rewritten_schema_still_tells_right_answers_from_wrong_ones() {
    let answer = |count: Value, state| json!({ "lines": [{ "count": count }], "state": state, "gift_note": "Hi" });
    for (name, _) in SLOTS {
        let schema = sent(name);
        assert!(jsonschema::is_valid(&schema, &answer(json!(2), "paid")), "{name}");
        assert!(!jsonschema::is_valid(&schema, &answer(json!(2), "lost")), "{name}");
        assert!(!jsonschema::is_valid(&schema, &answer(json!("two"), "paid")), "{name}");
    }
}

#[test]
fn keywords_that_providers_reject_are_gone() {
    for name in rewriting() {
        let schema = sent(name);
        for keyword in ["\"$schema\"", "\"oneOf\"", "\"const\"", "\"format\""] {
            assert!(!schema.to_string().contains(keyword), "{name} sends {keyword}");
        }
        assert_eq!(schema["properties"]["state"], json!({ "$ref": "#/$defs/State" }), "{name}");
    }
}

#[test]
fn objects_are_closed_at_every_depth_only_where_that_is_demanded() {
    for name in rewriting() {
        let schema = sent(name);
        let closed = if OPEN.contains(&name) { Value::Null } else { json!(false) };
        assert_eq!(schema["additionalProperties"], closed, "{name}");
        assert_eq!(schema["properties"]["lines"]["items"]["additionalProperties"], closed, "{name}");
    }
}

#[test]
fn an_optional_member_becomes_required_and_nullable_only_in_strict_mode() {
    for name in rewriting() {
        let (schema, is_strict) = (sent(name), STRICT.contains(&name));
        let without = json!({ "lines": [], "state": "open" });
        let with_null = json!({ "lines": [], "state": "open", "gift_note": null });
        assert_eq!(jsonschema::is_valid(&schema, &without), !is_strict, "{name}");
        assert_eq!(jsonschema::is_valid(&schema, &with_null), is_strict, "{name}");
    }
}

#[test]
fn a_minimum_moves_into_the_description_unless_the_provider_takes_it() {
    for name in rewriting() {
        let count = &sent(name)["properties"]["lines"]["items"]["properties"]["count"];
        let described = count["description"].as_str().is_some_and(|text| text.contains("minimum"));
        assert_eq!((count.get("minimum").is_some(), described), (name == "gemini", name != "gemini"), "{name}");
    }
}

#[test]
fn a_keyword_that_cannot_be_rewritten_is_refused_by_name() {
    for name in rewriting() {
        let schema =
            json!({ "type": "object", "properties": { "word": { "type": "string", "not": { "const": "no" } } } });
        let error = rewrite(name, schema).unwrap_err();
        assert!(error.message.contains("`not`"), "{name}: {}", error.message);
    }
}

#[test]
fn ollama_gets_the_schema_as_written() {
    let mut schema = order();
    schema.as_object_mut().unwrap().remove("$schema");
    assert_eq!(sent("ollama"), schema);
}
