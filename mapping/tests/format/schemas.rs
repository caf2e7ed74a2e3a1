//! The schema modes.

use serde_json::{Value, json};
use wireproof_mapping::{Call, Result, drop_optional_nulls};

use crate::load;

fn rewritten(mode: &str, schema: Value) -> Result<Value> {
    let package = load(&[("\"plain\"", &format!("\"{mode}\""))]).unwrap();
    let request = package.mapping().unwrap().request(&Call::generate("Hi").model("m").schema(schema))?;
    Ok(request.body["format"]["schema"].clone())
}

fn voyage() -> Value {
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "type": "object",
        "properties": {
            "ship": { "$ref": "#/definitions/Ship", "description": "Hers" },
            "crew": { "type": ["integer", "null"], "format": "uint32", "minimum": 0 },
            "note": { "type": "string" },
        },
        "required": ["ship"],
        "definitions": { "Ship": { "properties": { "rig": { "oneOf": [{ "const": "sloop" }] } }, "required": ["rig"] } },
    })
}

#[test]
fn strict_closes_every_object_and_makes_optional_members_nullable() {
    let ship = json!({
        "type": "object", "additionalProperties": false, "required": ["rig"],
        "properties": { "rig": { "anyOf": [{ "type": "string", "enum": ["sloop"] }] } },
    });
    let wanted = json!({
        "type": "object", "additionalProperties": false, "required": ["ship", "crew", "note"], "$defs": { "Ship": ship },
        "properties": {
            "ship": { "$ref": "#/$defs/Ship" },
            "crew": { "type": ["integer", "null"], "description": "(minimum: 0)" },
            "note": { "anyOf": [{ "type": "string" }, { "type": "null" }] },
        },
    });
    assert_eq!(rewritten("strict", voyage()).unwrap(), wanted);
}

#[test]
fn only_the_nulls_that_strict_allowed_are_dropped() {
    let mut answer = json!({ "ship": { "rig": null }, "crew": null, "note": null });
    drop_optional_nulls(&voyage(), &mut answer);
    assert_eq!(answer, json!({ "ship": { "rig": null }, "crew": null }));
}

#[test]
fn openapi_inlines_references_and_spells_null_as_nullable() {
    let schema = rewritten("openapi", voyage()).unwrap();
    assert_eq!(
        schema["properties"]["crew"],
        json!({ "type": "integer", "nullable": true, "description": "(minimum: 0)" })
    );
    assert_eq!((schema["properties"]["ship"]["required"].clone(), schema.get("$defs")), (json!(["rig"]), None));
}

#[test]
fn a_property_named_like_a_keyword_is_only_a_property() {
    let schema =
        json!({ "type": "object", "properties": { "not": { "type": "string" }, "minimum": { "type": "number" } } });
    assert_eq!(rewritten("open", schema.clone()).unwrap(), schema);
}

#[test]
fn what_cannot_be_rewritten_is_refused_by_its_keyword() {
    let holding = |member: Value| json!({ "type": "object", "properties": { "a": member } });
    let refused = [
        (
            "closed",
            holding(json!({ "type": "object", "additionalProperties": { "type": "string" } })),
            "additionalProperties",
        ),
        ("open", holding(json!({ "not": { "type": "null" } })), "not"),
        ("strict", holding(json!({ "type": "array", "prefixItems": [{ "type": "string" }] })), "prefixItems"),
        ("strict", holding(json!(true)), "type"),
        ("strict", json!({ "type": "array", "items": { "type": "string" } }), "type"),
        ("open", holding(json!({ "$ref": "https://schemas.test/a" })), "$ref"),
        ("openapi", holding(json!({ "$ref": "#" })), "$ref"),
        ("strict", json!({ "$ref": "#" }), "$ref"),
    ];
    for (mode, schema, keyword) in refused {
        let error = rewritten(mode, schema).unwrap_err();
        assert!(!error.message.contains("anyOf/"), "{error} cites what the caller didn't write");
        assert_eq!((error.code, &error.details["keyword"]), ("ai.unsupported", &json!(keyword)), "{error}");
    }
}

#[test]
fn avoid_needs_format_2_and_a_mode_that_rewrites() {
    let newer = ("format = 1", "format = 2");
    let avoiding = ("\"plain\"", "\"open\", avoid = [\"recursion\"]");
    assert!(load(&[newer, avoiding]).is_ok());
    for (edits, said) in [
        (vec![avoiding], "`schema.avoid` is a key of format 2"),
        (vec![newer, avoiding, ("\"open\"", "\"plain\"")], "sends every shape"),
        (vec![newer, avoiding, ("recursion", "loops")], "loops"),
    ] {
        let error = load(&edits).unwrap_err();
        assert!(error.message.contains(said), "{error}");
    }
}

#[test]
fn a_reference_is_inlined_where_definitions_cannot_be_sent() {
    let keywords = r#""open", keywords = ["type", "properties", "required", "enum", "anyOf", "$ref"]"#;
    let package = load(&[("\"plain\"", keywords)]).unwrap();
    let request = package.mapping().unwrap().request(&Call::generate("Hi").model("m").schema(voyage())).unwrap();
    assert_eq!(request.body["format"]["schema"]["properties"]["ship"]["required"], json!(["rig"]));
}

#[test]
fn a_place_with_a_filter_directly_on_the_current_value_is_refused() {
    let error = load(&[("[?@.kind=='text']", "[?@[?@.kind=='text']]")]).unwrap_err();
    assert!(error.message.contains("never `@` itself"), "{error}");
}
