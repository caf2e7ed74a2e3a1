//! Changes to one level of a schema, whose subschemas stay as they are.

use serde_json::{Map, Value, json};

use crate::{Error, Result, codes};

pub(super) type Object = Map<String, Value>;

/// These say nothing of which values fit, so they may stand beside anything.
const ANNOTATIONS: [&str; 3] = ["title", "description", "$defs"];

pub(super) fn refuse(keyword: &str, at: &str, why: &str) -> Error {
    Error::new(codes::AI_UNSUPPORTED, format!("the provider can't take the schema's `{keyword}` at {at}: {why}"))
        .remedy(format!("write that part of the schema without `{keyword}`"))
        .detail("keyword", keyword)
}

/// The names in a `type`, which is one name or a list.
fn names(kind: &Value) -> impl Iterator<Item = &Value> {
    kind.as_array().map_or(std::slice::from_ref(kind), Vec::as_slice).iter()
}

pub(super) fn has_type(node: &Object, name: &str) -> bool {
    node.get("type").is_some_and(|kind| names(kind).any(|own| own == name))
}

/// Merges a subschema into the schema that holds it. The holder's own keywords win.
pub(super) fn absorb(node: &mut Object, part: Value) {
    let Value::Object(part) = part else { return };
    for (keyword, value) in part {
        match (keyword.as_str(), node.get_mut(&keyword), value) {
            ("properties", Some(Value::Object(own)), Value::Object(more)) => {
                for (name, schema) in more {
                    own.entry(name).or_insert(schema);
                }
            }
            ("required", Some(Value::Array(own)), Value::Array(mut more)) => {
                more.retain(|name| !own.contains(name));
                own.extend(more);
            }
            (_, Some(_), _) => {}
            (_, None, value) => drop(node.insert(keyword, value)),
        }
    }
}

/// OpenAPI 3.0 has neither a null type nor a list of types.
pub(super) fn to_nullable(node: &mut Object) {
    let mut nullable = false;
    for keyword in ["type", "anyOf", "enum"] {
        if let Some(Value::Array(choices)) = node.get_mut(keyword) {
            let is_null = |choice: &Value| match keyword {
                "type" => choice == "null",
                "enum" => choice.is_null(),
                _ => choice.get("type").is_some_and(|kind| kind == "null"),
            };
            nullable |= choices.iter().any(is_null);
            choices.retain(|choice| !is_null(choice));
        }
    }
    match node.get("type").and_then(Value::as_array).cloned().as_deref() {
        Some([only]) => drop(node.insert("type".to_owned(), only.clone())),
        Some(kinds) => {
            node.shift_remove("type");
            node.entry("anyOf").or_insert(kinds.iter().map(|kind| json!({ "type": kind })).collect());
        }
        None => {}
    }
    if nullable {
        node.insert("nullable".to_owned(), true.into());
    }
}

/// Gives an object `additionalProperties: false`, and refuses what that would leave without values.
pub(super) fn close(node: &mut Object, at: &str) -> Result<()> {
    let is_object = has_type(node, "object");
    let others = node.get("additionalProperties");
    match (node.contains_key("properties"), node.contains_key("anyOf")) {
        (true, true) => return Err(refuse("anyOf", at, "beside `properties`, closed objects would fit no value")),
        (false, true) if is_object => {
            node.shift_remove("type");
            return Ok(());
        }
        (false, false) if !["type", "enum", "const", "allOf"].iter().any(|keyword| node.contains_key(*keyword)) => {
            return Err(refuse("type", at, "every value needs a type").remedy("give that part of the schema a `type`"));
        }
        _ if !is_object => return Ok(()),
        (false, _) if others.is_none_or(|others| *others != false) => {
            return Err(refuse("additionalProperties", at, "an object must name its properties"));
        }
        _ if others.is_some_and(|others| others.as_object().is_some_and(|schema| !schema.is_empty())) => {
            return Err(refuse("additionalProperties", at, "an object must name its properties"));
        }
        _ => {}
    }
    node.insert("additionalProperties".to_owned(), false.into());
    Ok(())
}

/// Gives an `enum` or `const` the type of its values, unless it has one.
pub(super) fn type_values(node: &mut Object, at: &str) -> Result<()> {
    let listed = node.get("enum").and_then(Value::as_array).into_iter().flatten();
    let mut kinds = vec![];
    for value in listed.chain(node.get("const")) {
        let kind = match value {
            Value::Null => "null",
            Value::Bool(_) => "boolean",
            Value::String(_) => "string",
            Value::Number(number) if number.is_f64() => "number",
            Value::Number(_) => "integer",
            _ => {
                let error = refuse("enum", at, "a fixed value can't be an object or a list");
                return Err(error.remedy("describe it with `properties` or `items`, in place of `enum` or `const`"));
            }
        };
        if !kinds.contains(&kind) {
            kinds.push(kind);
        }
    }
    if kinds.contains(&"number") {
        kinds.retain(|kind| *kind != "integer");
    }
    if !kinds.is_empty() {
        node.entry("type").or_insert(one_or_list(kinds.into_iter().map(Value::from).collect()));
    }
    Ok(())
}

fn one_or_list(kinds: Vec<Value>) -> Value {
    <[Value; 1]>::try_from(kinds).map_or_else(Value::Array, |[only]| only)
}

/// Moves what stands beside `anyOf` into each of its choices, and drops the choices that the `type` there rules out.
pub(super) fn move_into_choices(node: &mut Object, at: &str) -> Result<()> {
    let Some(Value::Array(choices)) = node.get("anyOf").cloned() else { return Ok(()) };
    if node.contains_key("properties") {
        let error = refuse("anyOf", at, "it stands beside `properties`");
        return Err(error.remedy("repeat the shared properties in each choice"));
    }
    let stays = |keyword: &str| keyword == "anyOf" || ANNOTATIONS.contains(&keyword);
    let mut shared = node.clone();
    shared.retain(|keyword, _| !stays(keyword));
    node.retain(|keyword, _| stays(keyword));

    let mut kept = vec![];
    for choice in choices.into_iter().filter(|choice| *choice != false) {
        let mut choice = if let Value::Object(choice) = choice { choice } else { Object::new() };
        if let Some((own, outer)) = choice.get_mut("type").zip(shared.get("type")) {
            let common = common_types(own, outer);
            if common.is_empty() {
                continue;
            }
            *own = one_or_list(common);
        }
        absorb(&mut choice, shared.clone().into());
        kept.push(Value::from(choice));
    }
    if kept.is_empty() {
        return Err(refuse("anyOf", at, "none of its choices has the `type` beside it"));
    }
    node.insert("anyOf".to_owned(), kept.into());
    Ok(())
}

fn common_types(own: &Value, outer: &Value) -> Vec<Value> {
    let admits = |kinds, name: &Value| names(kinds).any(|kind| kind == name || (kind == "number" && name == "integer"));
    let mut common = vec![];
    for name in names(own).chain(names(outer)) {
        if admits(own, name) && admits(outer, name) && !common.contains(name) {
            common.push(name.clone());
        }
    }
    common
}
