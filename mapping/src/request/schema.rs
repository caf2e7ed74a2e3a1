//! Rewrites a caller's JSON Schema into the subset that a provider accepts.

use serde_json::{Map, Value, json};

use crate::manifest::{self, SchemaMode};
use crate::types::{Node, resolve_reference};
use crate::{Error, Result, codes};

const USUAL: [&str; 11] = [
    "type",
    "properties",
    "required",
    "additionalProperties",
    "items",
    "enum",
    "anyOf",
    "$ref",
    "$defs",
    "title",
    "description",
];
/// Without these a schema would describe other values, so they are never just dropped.
const STRUCTURE: [&str; 19] = [
    "type",
    "properties",
    "items",
    "prefixItems",
    "additionalItems",
    "anyOf",
    "allOf",
    "not",
    "if",
    "then",
    "else",
    "$ref",
    "$dynamicRef",
    "patternProperties",
    "dependentSchemas",
    "dependentRequired",
    "dependencies",
    "contains",
    "unevaluatedItems",
];
/// The model is told these in words, and the answer is still validated against them.
const CONSTRAINTS: [&str; 17] = [
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "pattern",
    "format",
    "minItems",
    "maxItems",
    "uniqueItems",
    "minProperties",
    "maxProperties",
    "propertyNames",
    "enum",
    "required",
];
/// Inlining references can multiply a schema without end.
const MOST_SUBSCHEMAS: usize = 20_000;
const DEEPEST: usize = 64;

type Object = Map<String, Value>;

/// What one provider accepts.
#[derive(Debug)]
pub(crate) struct Rules {
    mode: SchemaMode,
    keywords: Vec<String>,
    formats: Vec<String>,
}

impl Rules {
    pub fn new(schema: &manifest::Schema) -> Self {
        let keywords = schema.keywords.clone().unwrap_or_else(|| USUAL.map(str::to_owned).into());
        Self { mode: schema.mode, keywords, formats: schema.formats.clone() }
    }

    pub fn rewrite(&self, schema: &Value) -> Result<Value> {
        if self.mode == SchemaMode::Plain {
            let mut schema = schema.clone();
            schema.as_object_mut().map(|root| root.shift_remove("$schema"));
            return Ok(schema);
        }
        let rewritten = Rewrite { rules: self, document: schema, budget: MOST_SUBSCHEMAS }.schema(schema, "#", 0)?;
        if self.mode == SchemaMode::Strict && rewritten.get("type").is_none_or(|kind| kind != "object") {
            return Err(refuse("type", "#", "the root must be an object").remedy("wrap the value in an object"));
        }
        Ok(rewritten)
    }

    fn lists(&self, keyword: &str) -> bool {
        self.keywords.iter().any(|own| own == keyword)
    }

    fn accepts(&self, keyword: &str, value: &Value) -> bool {
        match keyword {
            "format" => self.formats.iter().any(|format| value == format),
            "additionalProperties" if self.mode == SchemaMode::Openapi => false,
            "additionalProperties" => self.closes() || self.lists(keyword),
            "nullable" => self.mode == SchemaMode::Openapi,
            _ => self.lists(keyword),
        }
    }

    fn closes(&self) -> bool {
        matches!(self.mode, SchemaMode::Closed | SchemaMode::Strict)
    }

    fn inlines(&self) -> bool {
        self.mode == SchemaMode::Openapi || !self.lists("$ref")
    }
}

fn refuse(keyword: &str, at: &str, why: &str) -> Error {
    Error::new(codes::AI_UNSUPPORTED, format!("the provider can't take the schema's `{keyword}` at {at}: {why}"))
        .remedy(format!("write that part of the schema without `{keyword}`"))
        .detail("keyword", keyword)
}

struct Rewrite<'a> {
    rules: &'a Rules,
    document: &'a Value,
    budget: usize,
}

impl Rewrite<'_> {
    fn schema(&mut self, schema: &Value, at: &str, depth: usize) -> Result<Value> {
        self.budget = self.budget.saturating_sub(1);
        if depth > DEEPEST || self.budget == 0 {
            return Err(refuse("$ref", "#", "the schema is recursive or too large to write out"));
        }
        let mut node = match schema {
            Value::Object(node) => node.clone(),
            Value::Bool(true) => Object::new(),
            _ => return Err(refuse("false", at, "it isn't a schema of any value")),
        };
        self.flatten(&mut node, at, depth == 0)?;
        if let Some(reference) = node.get("$ref").and_then(Value::as_str) {
            return Ok(json!({ "$ref": reference.replacen("#/definitions/", "#/$defs/", 1) }));
        }
        self.respell(&mut node, at)?;
        if self.rules.closes() {
            self.close(&mut node, at)?;
        }
        if self.rules.mode == SchemaMode::Openapi {
            to_nullable(&mut node);
        }
        self.keep_accepted(&mut node, at)?;
        for (keyword, value) in &mut node {
            let inner = |name: &dyn std::fmt::Display| format!("{at}/{keyword}/{name}");
            match (keyword.as_str(), value) {
                ("properties" | "$defs" | "patternProperties", Value::Object(schemas)) => {
                    for (name, schema) in schemas {
                        *schema = self.schema(schema, &inner(name), depth + 1)?;
                    }
                }
                ("anyOf" | "allOf" | "prefixItems", Value::Array(schemas)) => {
                    for (index, schema) in schemas.iter_mut().enumerate() {
                        *schema = self.schema(schema, &inner(&index), depth + 1)?;
                    }
                }
                ("items", Value::Array(_)) => return Err(refuse("items", at, "it lists a tuple's members")),
                ("items" | "additionalProperties", schema @ Value::Object(_)) => {
                    *schema = self.schema(schema, &format!("{at}/{keyword}"), depth + 1)?;
                }
                _ => {}
            }
        }
        if self.rules.mode == SchemaMode::Strict && node.contains_key("additionalProperties") {
            self.require_all(&mut node);
        }
        Ok(node.into())
    }

    /// Merges in a lone `allOf` part, and the target of a reference that can't stay one.
    fn flatten(&self, node: &mut Object, at: &str, is_root: bool) -> Result<()> {
        for _ in 0..DEEPEST {
            let lone_part = node.get("allOf").and_then(Value::as_array).filter(|parts| parts.len() == 1);
            let part = if let Some(part) = lone_part.and_then(|parts| parts.first()).cloned() {
                node.shift_remove("allOf");
                part
            } else if let Some(reference) = node.get("$ref").and_then(Value::as_str) {
                let target = resolve_reference(self.document, reference)
                    .ok_or_else(|| refuse("$ref", at, "it points outside the schema, or at nothing"))?;
                let has_own_structure = node.contains_key("properties");
                if !(self.rules.inlines() || is_root || has_own_structure) {
                    return Ok(());
                }
                node.shift_remove("$ref");
                target.clone()
            } else {
                return Ok(());
            };
            absorb(node, part);
        }
        Err(refuse("$ref", at, "it refers only to itself"))
    }

    /// Says the same thing in keywords that more providers take.
    fn respell(&self, node: &mut Object, at: &str) -> Result<()> {
        if let Some(choices) = node.shift_remove("oneOf")
            && node.insert("anyOf".to_owned(), choices).is_some()
        {
            return Err(refuse("oneOf", at, "it stands beside `anyOf`"));
        }
        if let Some(definitions) = node.shift_remove("definitions") {
            crate::merge(node.entry("$defs").or_insert(Value::Null), definitions);
        }
        if self.rules.inlines() {
            node.shift_remove("$defs");
        }
        if !self.rules.lists("const")
            && let Some(value) = node.shift_remove("const")
        {
            node.insert("enum".to_owned(), json!([value]));
        }
        let all_text = |words: &Vec<Value>| !words.is_empty() && words.iter().all(Value::is_string);
        if node.get("enum").and_then(Value::as_array).is_some_and(all_text) {
            node.entry("type").or_insert("string".into());
        } else if node.contains_key("properties") {
            node.entry("type").or_insert("object".into());
        }
        Ok(())
    }

    fn close(&self, node: &mut Object, at: &str) -> Result<()> {
        let is_object = node.get("type").is_some_and(|kind| names(kind).any(|name| name == "object"));
        let others = node.get("additionalProperties");
        match (node.contains_key("properties"), node.contains_key("anyOf")) {
            (true, true) => return Err(refuse("anyOf", at, "beside `properties`, closed objects would fit no value")),
            (false, true) if is_object => {
                node.shift_remove("type");
                return Ok(());
            }
            (false, false) if !["type", "enum", "const", "allOf"].iter().any(|keyword| node.contains_key(*keyword)) => {
                return Err(
                    refuse("type", at, "every value needs a type").remedy("give that part of the schema a `type`")
                );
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

    fn require_all(&self, node: &mut Object) {
        let required = node.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
        let Some(properties) = node.entry("properties").or_insert(json!({})).as_object_mut() else { return };
        for (name, schema) in properties.iter_mut() {
            if !required.iter().any(|own| own == name) && !self.admits_null(schema) {
                *schema = json!({ "anyOf": [schema.take(), { "type": "null" }] });
            }
        }
        let all: Vec<String> = properties.keys().cloned().collect();
        node.insert("required".to_owned(), all.into());
    }

    /// Whether a schema that is already rewritten admits null. Its references have been respelt.
    fn admits_null(&self, schema: &Value) -> bool {
        let definitions = [self.document.get("$defs"), self.document.get("definitions")];
        let name = schema.get("$ref").and_then(Value::as_str).and_then(|reference| reference.strip_prefix("#/$defs"));
        let target = name.and_then(|name| definitions.into_iter().flatten().find_map(|all| all.pointer(name)));
        Node::new(self.document, [target.unwrap_or(schema)]).admits_null()
    }

    fn keep_accepted(&self, node: &mut Object, at: &str) -> Result<()> {
        let mut told = vec![];
        for (keyword, value) in node.iter().filter(|(keyword, value)| !self.rules.accepts(keyword, value)) {
            if STRUCTURE.contains(&keyword.as_str()) || (keyword == "additionalProperties" && value.is_object()) {
                return Err(refuse(keyword, at, "it isn't among the keywords that the provider accepts"));
            }
            // A number's `format` is only its width in the caller's language.
            let is_width =
                keyword == "format" && !node.get("type").is_some_and(|kind| names(kind).any(|n| n == "string"));
            if CONSTRAINTS.contains(&keyword.as_str()) && !is_width {
                told.push(format!("{keyword}: {value}"));
            }
        }
        node.retain(|keyword, value| self.rules.accepts(keyword, value));
        if !told.is_empty() && self.rules.lists("description") {
            let lead =
                node.get("description").and_then(Value::as_str).map(|text| format!("{text} ")).unwrap_or_default();
            node.insert("description".to_owned(), format!("{lead}({})", told.join(", ")).into());
        }
        Ok(())
    }
}

/// The names in a `type`, which is one name or a list.
fn names(kind: &Value) -> impl Iterator<Item = &Value> {
    kind.as_array().map_or(std::slice::from_ref(kind), Vec::as_slice).iter()
}

/// Merges a subschema into the schema that holds it. The holder's own keywords win.
fn absorb(node: &mut Object, part: Value) {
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
fn to_nullable(node: &mut Object) {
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
