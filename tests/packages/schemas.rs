//! How each package rewrites a schema into what its provider takes.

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
        let is_taken = ["openai", "openai-responses", "gemini"].contains(&name);
        assert_eq!((count.get("minimum").is_some(), described), (is_taken, !is_taken), "{name}");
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

fn holding(member: Value) -> Value {
    json!({ "type": "object", "properties": { "a": member }, "required": ["a"] })
}

fn member_sent(name: &str, member: Value) -> Value {
    rewrite(name, holding(member)).unwrap()["properties"]["a"].take()
}

/// The packages that refuse a schema, each with these words.
fn refusing(schema: &Value, words: &str) -> Vec<&'static str> {
    let refuses = |name: &&str| {
        let Err(error) = rewrite(name, schema.clone()) else { return false };
        assert!(error.code == "ai.unsupported" && error.message.contains(words), "{name}: {error}");
        true
    };
    SLOTS.map(|(name, _)| name).into_iter().filter(refuses).collect()
}

#[test]
fn every_reference_leads_to_a_definition_that_means_the_same() {
    let only = |word: &str| json!({ "type": "string", "enum": [word] });
    let targets = [
        ("#/components/schemas/Pet", "component"),
        ("#/$defs/Pet", "defined"),
        ("#/definitions/Pet", "older"),
        ("#/properties/first", "first"),
        ("#/properties/either/oneOf/0", "left"),
        ("#/properties/either/$defs/Pet", "nested"),
        ("#/$defs/Box/properties/a", "boxed"),
        ("#/$defs/a~1b%20c", "escaped"),
    ];
    let mut schema = json!({
        "type": "object",
        "properties": {
            "first": only("first"),
            "either": { "oneOf": [only("left"), only("right")], "$defs": { "Pet": only("nested") } },
        },
        "components": { "schemas": { "Pet": { "$ref": "#/components/schemas/Word" }, "Word": only("component") } },
        "$defs": { "Pet": only("defined"), "Box": holding(only("boxed")), "a/b c": only("escaped") },
        "definitions": { "Pet": only("older") },
    });
    let mut answer = json!({ "first": "first", "either": "right" });
    for (reference, word) in targets {
        schema["properties"][format!("to_{word}")] = json!({ "$ref": reference });
        answer[format!("to_{word}")] = word.into();
    }
    for name in rewriting() {
        let sent = rewrite(name, schema.clone()).unwrap();
        for rest in sent.to_string().split("\"$ref\":\"").skip(1) {
            let definition = rest.split('"').next().unwrap().strip_prefix("#/$defs/").unwrap();
            assert!(sent["$defs"].get(definition).is_some(), "{name}: {definition}");
        }
        let validator = jsonschema::validator_for(&sent).unwrap();
        assert!(validator.is_valid(&answer), "{name}: {sent}");
        for (_, word) in targets {
            let mut wrong = answer.clone();
            wrong[format!("to_{word}")] = "right".into();
            assert!(!validator.is_valid(&wrong), "{name}: {word}");
        }
    }
}

#[test]
fn recursion_is_refused_only_where_the_provider_rejects_it() {
    let tree = |next: Value, is_required: bool| {
        let members = json!({ "id": { "type": "string" }, "next": next });
        let node = json!({ "type": "object", "properties": members, "required": &["id", "next"][..1 + usize::from(is_required)] });
        let mut schema = holding(json!({ "$ref": "#/components/Node" }));
        schema["components"] = json!({ "Node": node });
        schema
    };
    for back in [json!({ "$ref": "#/components/Node" }), json!({ "$ref": "#" })] {
        for schema in [tree(back.clone(), false), tree(json!({ "type": "array", "items": back }), true)] {
            assert_eq!(refusing(&schema, "`$ref` at #/"), CLOSED);
        }
        for next in
            [json!({ "anyOf": [back, { "type": "null" }] }), json!({ "type": "array", "items": back, "minItems": 1 })]
        {
            assert_eq!(refusing(&tree(next, true), "recursive"), ["anthropic", "bedrock", "gemini"]);
        }
    }
    let twice = json!({ "anyOf": [{ "$ref": "#/$defs/A" }, { "$ref": "#/$defs/B" }] });
    let mut diamond = holding(twice);
    diamond["$defs"] = json!({ "A": holding(json!({ "$ref": "#/$defs/B" })), "B": { "type": "string" } });
    assert_eq!(refusing(&diamond, ""), [""; 0]);
}

#[test]
fn a_type_beside_any_of_moves_into_the_choices() {
    let choices = json!([{ "enum": ["x"] }, { "type": "number" }, { "type": "boolean" }]);
    let member = json!({ "description": "Either", "type": ["string", "integer"], "oneOf": choices });
    let choices = json!([{ "enum": ["x"], "type": ["string", "integer"] }, { "type": "integer" }]);
    for name in CLOSED {
        assert_eq!(member_sent(name, member.clone()), json!({ "description": "Either", "anyOf": choices }));
    }
}

#[test]
fn fixed_values_get_their_type() {
    for name in STRICT.into_iter().chain(CLOSED) {
        for (member, kind) in [
            (json!({ "const": 3 }), json!("integer")),
            (json!({ "const": true }), json!("boolean")),
            (json!({ "const": null }), json!("null")),
            (json!({ "enum": [1, 0.5, "x", null] }), json!(["number", "string", "null"])),
        ] {
            assert_eq!(member_sent(name, member)["type"], kind, "{name}");
        }
    }
    assert_eq!(refusing(&holding(json!({ "const": [1] })), "`enum` at #/properties/a").len(), 5);
}

#[test]
fn a_list_without_items_or_at_the_root_is_refused_where_the_provider_rejects_it() {
    for list in [json!({ "type": "array" }), json!({ "type": ["array", "null"], "items": true })] {
        assert_eq!(refusing(&holding(list), "`items` at #/properties/a"), STRICT);
    }
    let list = json!({ "type": "array", "items": { "type": "string" } });
    assert_eq!(refusing(&list, "the root must be an object"), [&STRICT[..], &["cohere"]].concat());
}

#[test]
fn cohere_gets_no_object_that_requires_nothing() {
    let member = json!({ "type": "object", "properties": { "note": { "type": "string" } } });
    let note = json!({ "anyOf": [{ "type": "string" }, { "type": "null" }] });
    let wanted = json!({ "type": "object", "properties": { "note": note }, "required": ["note"] });
    assert_eq!(member_sent("cohere", member.clone()), wanted);
    assert_eq!(member_sent("cohere", json!({ "type": "object", "anyOf": [member] })), json!({ "anyOf": [wanted] }));
    let error = rewrite("cohere", holding(json!({ "type": "object" }))).unwrap_err();
    assert!(error.message.contains("`required` at #/properties/a"), "{error}");
}

#[test]
fn openai_gets_the_constraints_that_it_enforces() {
    for name in ["openai", "openai-responses"] {
        for member in [
            json!({ "type": "string", "format": "date", "pattern": r"^(?:\d|-)+\\b\(?$" }),
            json!({ "type": "number", "minimum": 0, "exclusiveMaximum": 9, "multipleOf": 0.5 }),
            json!({ "type": "array", "items": { "type": "boolean" }, "minItems": 1, "maxItems": 3 }),
        ] {
            assert_eq!(member_sent(name, member.clone()), member);
        }
        for (keyword, value) in [("pattern", json!("^(?!x)")), ("pattern", json!(r"(a)\1")), ("format", json!("uri"))] {
            let told = json!({ "type": "string", "description": format!("({keyword}: {value})") });
            assert_eq!(member_sent(name, json!({ "type": "string", keyword: value })), told);
        }
        let mut beside_reference = holding(json!({ "$ref": "#/$defs/Count", "minimum": 1 }));
        beside_reference["$defs"] = json!({ "Count": { "type": "integer" } });
        let sent = rewrite(name, beside_reference).unwrap();
        assert_eq!(sent["properties"]["a"], json!({ "type": "integer", "minimum": 1 }));
    }
}
