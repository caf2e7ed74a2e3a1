//! A plain value for a request's schema, so that a typed call gets an answer without being scripted.

use serde_json::{Map, Value, json};

/// Schemas may refer to themselves, so an example stops growing here.
const MAX_DEPTH: usize = 16;
const MAX_VALUES: usize = 2000;
const MAX_TEXT: u64 = 1000;

/// A value of the schema's types, with its required members, least sizes and first choices. Patterns are not followed.
pub(super) fn fitting(schema: &Value) -> Value {
    Example { root: schema, values_left: MAX_VALUES, within: Vec::new() }.of(schema, 0)
}

struct Example<'a> {
    root: &'a Value,
    values_left: usize,
    /// The references being followed.
    within: Vec<&'a str>,
}

impl<'a> Example<'a> {
    fn of(&mut self, schema: &'a Value, depth: usize) -> Value {
        self.values_left = self.values_left.saturating_sub(1);
        if depth > MAX_DEPTH || self.values_left == 0 {
            return Value::Null;
        }
        if let Some(fixed) = schema.get("const").or_else(|| schema.get("enum")?.get(0)) {
            self.values_left = self.values_left.saturating_sub(fixed.to_string().len() / MAX_TEXT as usize);
            return fixed.clone();
        }
        if let Some(reference) = reference_of(schema) {
            let target = reference.strip_prefix('#').and_then(|pointer| self.root.pointer(pointer));
            self.within.push(reference);
            let value = target.map(|target| self.of(target, depth + 1));
            self.within.pop();
            return value.unwrap_or_default();
        }
        let choices = ["anyOf", "oneOf", "allOf"].into_iter().find_map(|keyword| schema.get(keyword)?.as_array());
        if let Some(choice) = choices.and_then(|choices| choices.iter().find(|choice| !self.recurs(choice))) {
            return self.of(choice, depth + 1);
        }
        let kind = schema.get("type").and_then(|kind| kind.as_str().or_else(|| kind.get(0)?.as_str()));
        match kind
            .unwrap_or(if schema.get("properties").is_some() { "object" } else { "null" })
            .to_ascii_lowercase()
            .as_str()
        {
            "object" => self.object(schema, depth),
            "array" => self.array(schema, depth),
            "string" => text(schema).into(),
            "integer" | "number" => number(schema),
            "boolean" => true.into(),
            _ => Value::Null,
        }
    }

    fn recurs(&self, schema: &Value) -> bool {
        reference_of(schema).is_some_and(|reference| reference == "#" || self.within.contains(&reference))
    }

    fn object(&mut self, schema: &'a Value, depth: usize) -> Value {
        let required = schema.get("required").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
        let member = |name: &str| schema.get("properties").and_then(|all| all.get(name)).unwrap_or(&Value::Null);
        Map::from_iter(required.map(|name| (name.to_owned(), self.of(member(name), depth + 1)))).into()
    }

    fn array(&mut self, schema: &'a Value, depth: usize) -> Value {
        if let Some(items) = schema.get("prefixItems").and_then(Value::as_array) {
            return items.iter().map(|item| self.of(item, depth + 1)).collect();
        }
        let item = schema.get("items").unwrap_or(&Value::Null);
        let count = size(schema, "Items", u64::from(!self.recurs(item)));
        (0..count).map_while(|_| (self.values_left > 0).then(|| self.of(item, depth + 1))).collect()
    }
}

fn reference_of(schema: &Value) -> Option<&str> {
    schema.get("$ref")?.as_str()
}

/// `wanted`, brought within the schema's `min…` and `max…`.
fn size(schema: &Value, suffix: &str, wanted: u64) -> u64 {
    let bound = |prefix: &str| schema.get(format!("{prefix}{suffix}")).and_then(Value::as_u64);
    wanted.min(bound("max").unwrap_or(u64::MAX)).max(bound("min").unwrap_or(0))
}

fn text(schema: &Value) -> String {
    let formatted = match schema.get("format").and_then(Value::as_str) {
        Some("date-time") => "2026-01-01T00:00:00Z",
        Some("date") => "2026-01-01",
        Some("time") => "00:00:00Z",
        Some("email") => "name@example.com",
        Some("uri") => "https://example.com/",
        Some("uuid") => "00000000-0000-4000-8000-000000000000",
        _ => return "text".chars().cycle().take(size(schema, "Length", 4).min(MAX_TEXT) as usize).collect(),
    };
    formatted.to_owned()
}

fn number(schema: &Value) -> Value {
    let bound = |keyword: &str| schema.get(keyword).and_then(Value::as_f64);
    let low = bound("minimum").map(f64::ceil).or(bound("exclusiveMinimum").map(|low| low.floor() + 1.0));
    let high = bound("maximum").map(f64::floor).or(bound("exclusiveMaximum").map(|high| high.ceil() - 1.0));
    match (low.unwrap_or(f64::MIN), high.unwrap_or(f64::MAX)) {
        (low, high) if low <= high => json!(1f64.clamp(low, high) as i64),
        // No whole number lies between the bounds.
        _ => {
            let bounds = ["minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum"].map(bound);
            json!(bounds.iter().flatten().sum::<f64>() / bounds.iter().flatten().count() as f64)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_example_has_the_required_members_within_their_bounds() {
        let schema = json!({
            "type": "object", "required": ["kind", "age", "share", "code", "tree"],
            "properties": {
                "kind": { "enum": ["cat", "dog"] }, "left_out": { "type": "string" },
                "age": { "type": "INTEGER", "minimum": 18 },
                "share": { "type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1 },
                "code": { "type": ["string", "null"], "maxLength": 2 }, "tree": { "$ref": "#/$defs/Tree" },
            },
            "$defs": { "Tree": { "type": "object", "required": ["children", "parent"], "properties": {
                "children": { "type": "array", "items": { "$ref": "#/$defs/Tree" } },
                "parent": { "anyOf": [{ "$ref": "#/$defs/Tree" }, { "type": "null" }] },
            } } },
        });
        let tree = json!({ "children": [], "parent": null });
        assert_eq!(fitting(&schema), json!({ "kind": "cat", "age": 18, "share": 0.5, "code": "te", "tree": tree }));
    }

    #[test]
    fn an_endless_schema_gets_a_bounded_example() {
        let schema = json!({ "type": "array", "minItems": u64::MAX, "items": { "$ref": "#" } });
        assert!(fitting(&schema).to_string().len() < 10 * MAX_VALUES);
    }
}
