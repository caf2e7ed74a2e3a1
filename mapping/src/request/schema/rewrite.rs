//! The walk over a caller's schema.

use serde_json::{Value, json};

use super::definitions::{Definition, Definitions, Link, ROOT};
use super::node::{Object, absorb, close, has_type, move_into_choices, refuse, to_nullable, type_values};
use super::rules::{CONSTRAINTS, Rules};
use crate::Result;
use crate::manifest::{SchemaMode, SchemaShape};
use crate::types::{Node, resolve_reference};

/// Inlining references can multiply a schema without end.
const MOST_SUBSCHEMAS: usize = 20_000;
const DEEPEST: usize = 64;

impl Rules {
    pub fn rewrite(&self, schema: &Value) -> Result<Value> {
        if self.mode == SchemaMode::Plain {
            let mut schema = schema.clone();
            schema.as_object_mut().map(|root| root.shift_remove("$schema"));
            return Ok(schema);
        }
        let definitions = Definitions::new(schema);
        let mut rewrite = Rewrite { rules: self, document: schema, definitions, within: ROOT, budget: MOST_SUBSCHEMAS };
        let rewritten = rewrite.document()?;
        rewrite.refuse_cycles()?;
        let needs_object = self.mode == SchemaMode::Strict || self.avoids(SchemaShape::NonObjectRoot);
        if needs_object && rewritten.get("type").is_none_or(|kind| kind != "object") {
            return Err(refuse("type", "#", "the root must be an object").remedy("wrap the value in an object"));
        }
        Ok(rewritten)
    }
}

struct Rewrite<'a> {
    rules: &'a Rules,
    document: &'a Value,
    definitions: Definitions<'a>,
    /// The number of the definition that is being rewritten.
    within: usize,
    budget: usize,
}

impl<'a> Rewrite<'a> {
    fn document(&mut self) -> Result<Value> {
        // The caller's own definitions come first, so that they keep their names.
        for keyword in ["$defs", "definitions"].into_iter().filter(|_| !self.rules.inlines()) {
            for (name, schema) in self.document.get(keyword).and_then(Value::as_object).into_iter().flatten() {
                self.definitions.add(schema, &format!("#/{keyword}/{name}"));
            }
        }
        let mut root = self.schema(self.document, "#", 0, true)?;
        let mut written = Object::new();
        // Each may add more.
        while let Some(Definition { name, schema, at }) = self.definitions.get(self.within + 1).cloned() {
            self.within += 1;
            written.insert(name, self.schema(schema, &at, 1, true)?);
        }
        if let Some(root) = root.as_object_mut().filter(|_| !written.is_empty()) {
            root.insert("$defs".to_owned(), written.into());
        }
        Ok(root)
    }

    fn refuse_cycles(&self) -> Result<()> {
        if self.rules.avoids(SchemaShape::Recursion)
            && let Some(link) = self.definitions.cycle(|_| true)
        {
            let error = refuse("$ref", &link.at, "it makes the schema recursive");
            return Err(error.remedy("write out the levels that you need, or use a flat list with ids"));
        }
        if self.rules.avoids(SchemaShape::RequiredRecursion)
            && let Some(link) = self.definitions.cycle(|link| link.is_required)
        {
            let error = refuse("$ref", &link.at, "it makes the schema recursive through required members");
            return Err(error.remedy("make a member on the way optional, or a list that may be empty"));
        }
        Ok(())
    }

    /// `is_required` is as in a [`Link`].
    fn schema(&mut self, schema: &Value, at: &str, depth: usize, is_required: bool) -> Result<Value> {
        self.budget = self.budget.saturating_sub(1);
        if depth > DEEPEST || self.budget == 0 {
            return Err(refuse("$ref", "#", "the schema is recursive or too large to write out"));
        }
        let mut node = match schema {
            Value::Object(node) => node.clone(),
            Value::Bool(true) => Object::new(),
            _ => return Err(refuse("false", at, "it isn't a schema of any value")),
        };
        if let Some((reference, target)) = self.flatten(&mut node, at, depth == 0)? {
            let link = Link { to: self.definitions.add(target, &reference), at: at.to_owned(), is_required };
            return Ok(json!({ "$ref": self.definitions.link(self.within, link) }));
        }
        self.respell(&mut node, at, depth == 0)?;
        self.avoid_shapes(&mut node, at)?;
        if self.rules.closes() {
            close(&mut node, at)?;
        }
        if self.rules.mode == SchemaMode::Openapi {
            to_nullable(&mut node);
        }
        self.rules.keep_accepted(&mut node, at)?;
        let made_nullable = if self.must_require_all(&node) { self.require_all(&mut node) } else { vec![] };
        self.subschemas(&mut node, at, depth + 1, is_required)?;
        for name in made_nullable {
            if let Some(member) = node.get_mut("properties").and_then(|members| members.get_mut(&name)) {
                *member = self.or_null(member.take());
            }
        }
        Ok(node.into())
    }

    fn subschemas(&mut self, node: &mut Object, at: &str, depth: usize, is_required: bool) -> Result<()> {
        let required = required_names(node).to_vec();
        let may_be_empty = node.get("minItems").and_then(Value::as_f64).is_none_or(|least| least < 1.0);
        for (keyword, value) in node {
            let inner = |name: &dyn std::fmt::Display| format!("{at}/{keyword}/{name}");
            match (keyword.as_str(), value) {
                ("properties" | "patternProperties", Value::Object(schemas)) => {
                    for (name, schema) in schemas {
                        let is_required = is_required && required.iter().any(|own| own == name);
                        *schema = self.schema(schema, &inner(name), depth, is_required)?;
                    }
                }
                ("anyOf" | "allOf" | "prefixItems", Value::Array(schemas)) => {
                    for (index, schema) in schemas.iter_mut().enumerate() {
                        *schema = self.schema(schema, &inner(&index), depth, is_required)?;
                    }
                }
                ("items", Value::Array(_)) => return Err(refuse("items", at, "it lists a tuple's members")),
                ("items" | "additionalProperties", schema @ Value::Object(_)) => {
                    let is_required = is_required && !(keyword == "items" && may_be_empty);
                    *schema = self.schema(schema, &format!("{at}/{keyword}"), depth, is_required)?;
                }
                // A package may list these, and they are sent as written, so a reference in one would dangle.
                ("propertyNames" | "contains" | "not" | "if" | "then" | "else" | "dependentSchemas", schema)
                    if has_reference(schema) =>
                {
                    return Err(refuse("$ref", at, &format!("it stands within `{keyword}`")));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Merges in a lone `allOf` part, and the target of a reference that can't stay one. Gives one that can, with its
    /// target.
    fn flatten(&self, node: &mut Object, at: &str, is_root: bool) -> Result<Option<(String, &'a Value)>> {
        for _ in 0..DEEPEST {
            let lone_part = node.get("allOf").and_then(Value::as_array).filter(|parts| parts.len() == 1);
            let part = if let Some(part) = lone_part.and_then(|parts| parts.first()).cloned() {
                node.shift_remove("allOf");
                part
            } else if let Some(reference) = node.get("$ref").and_then(Value::as_str) {
                let target = resolve_reference(self.document, reference)
                    .filter(|target| target.is_object() || target.is_boolean())
                    .ok_or_else(|| refuse("$ref", at, "it points outside the schema, or at no schema"))?;
                // A reference is sent without its siblings.
                let has_constraints = CONSTRAINTS.iter().any(|keyword| node.contains_key(*keyword));
                let needs_siblings = node.contains_key("properties") || (has_constraints && !has_reference(target));
                if !(self.rules.inlines() || is_root || needs_siblings) {
                    return Ok(Some((reference.to_owned(), target)));
                }
                node.shift_remove("$ref");
                target.clone()
            } else {
                return Ok(None);
            };
            absorb(node, part);
        }
        Err(refuse("$ref", at, "it refers only to itself"))
    }

    /// Says the same thing in keywords that more providers take.
    fn respell(&self, node: &mut Object, at: &str, is_root: bool) -> Result<()> {
        if let Some(choices) = node.shift_remove("oneOf")
            && node.insert("anyOf".to_owned(), choices).is_some()
        {
            return Err(refuse("oneOf", at, "it stands beside `anyOf`"));
        }
        node.shift_remove("definitions");
        match node.get_mut("$defs") {
            // It only holds the position of the new ones.
            Some(own) if is_root && !self.rules.inlines() => *own = json!({}),
            _ => drop(node.shift_remove("$defs")),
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

    /// Rewrites or refuses the shapes in `avoid` that show at one level.
    fn avoid_shapes(&self, node: &mut Object, at: &str) -> Result<()> {
        let avoids = |shape| self.rules.avoids(shape);
        let needs_members = avoids(SchemaShape::NothingRequired) && has_type(node, "object");
        if avoids(SchemaShape::TypeBesideAnyOf) || (needs_members && !node.contains_key("properties")) {
            move_into_choices(node, at)?;
        }
        if avoids(SchemaShape::UntypedValues) {
            type_values(node, at)?;
        }
        let has_items = node.get("items").is_some_and(|items| !items.is_boolean()) || node.contains_key("prefixItems");
        if avoids(SchemaShape::ArrayWithoutItems) && has_type(node, "array") && !has_items {
            return Err(refuse("items", at, "a list must say what its items are").remedy("give `items` a schema there"));
        }
        let has_members = node.get("properties").and_then(Value::as_object).is_some_and(|members| !members.is_empty());
        if needs_members && has_type(node, "object") && !has_members {
            let error = refuse("required", at, "an object must require a property, and this one names none");
            return Err(error.remedy("name its properties, or use a list of keys and values"));
        }
        Ok(())
    }

    fn must_require_all(&self, node: &Object) -> bool {
        let requires_none = has_type(node, "object") && required_names(node).is_empty();
        (self.rules.mode == SchemaMode::Strict && node.contains_key("additionalProperties"))
            || (self.rules.avoids(SchemaShape::NothingRequired) && requires_none)
    }

    /// Requires every member, and gives those that need null to stand for their absence.
    fn require_all(&self, node: &mut Object) -> Vec<String> {
        let required = required_names(node).to_vec();
        let Some(members) = node.entry("properties").or_insert(json!({})).as_object() else { return vec![] };
        let needs_null = |(name, schema): &(&String, &Value)| {
            !required.iter().any(|own| own == *name) && !Node::new(self.document, [*schema]).admits_null()
        };
        let made_nullable = members.iter().filter(needs_null).map(|(name, _)| name.clone()).collect();
        let all = members.keys().cloned().collect();
        node.insert("required".to_owned(), all);
        made_nullable
    }

    fn or_null(&self, schema: Value) -> Value {
        match schema {
            Value::Object(mut node) if self.rules.mode == SchemaMode::Openapi => {
                node.insert("nullable".to_owned(), true.into());
                node.into()
            }
            schema => json!({ "anyOf": [schema, { "type": "null" }] }),
        }
    }
}

fn required_names(node: &Object) -> &[Value] {
    node.get("required").and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

fn has_reference(schema: &Value) -> bool {
    match schema {
        Value::Object(node) => node.contains_key("$ref") || node.values().any(has_reference),
        Value::Array(parts) => parts.iter().any(has_reference),
        _ => false,
    }
}
