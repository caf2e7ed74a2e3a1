//! A plain value for a request's schema, so that a typed call gets an answer without being scripted.

use serde_json::{Map, Value, json};

use super::pattern;

/// Schemas may refer to themselves, so an example stops growing here.
const MAX_DEPTH: usize = 16;
const MAX_VALUES: usize = 2000;
const MAX_TEXT: u64 = 1000;

/// A value of the schema's types, with its required members, least sizes and first choices.
pub(super) fn fitting(schema: &Value) -> Value {
    Example { root: schema, values_left: MAX_VALUES, within: Vec::new(), variant: 0 }.of(schema, 0)
}

/// As [`fitting`], for a tool's parameters. They are an object even where the schema doesn't say so.
pub(super) fn arguments(schema: Option<&Value>) -> Value {
    schema.map(fitting).filter(Value::is_object).unwrap_or_else(|| json!({}))
}

/// Whether an object has all the members that a schema requires, and none that it doesn't list.
pub(super) fn has_members_of(value: &Map<String, Value>, schema: &Value) -> bool {
    let is_listed = |name: &String| schema.get("properties").is_some_and(|listed| listed.get(name).is_some());
    required(schema).all(|name| value.contains_key(name)) && value.keys().all(is_listed)
}

struct Example<'a> {
    root: &'a Value,
    values_left: usize,
    /// The references being followed.
    within: Vec<&'a str>,
    /// The position in a list whose items must differ.
    variant: usize,
}

impl<'a> Example<'a> {
    fn of(&mut self, schema: &'a Value, depth: usize) -> Value {
        self.values_left = self.values_left.saturating_sub(1);
        if depth > MAX_DEPTH || self.values_left == 0 {
            return Value::Null;
        }
        let choices = |keyword: &str| schema.get(keyword).and_then(Value::as_array);
        if let Some(fixed) = schema.get("const").or_else(|| choices("enum")?.iter().take(self.variant + 1).next_back())
        {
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
        let one_of =
            choices("anyOf").or(choices("oneOf")).and_then(|all| all.iter().find(|choice| !self.recurs(choice)));
        let mut value = self.of_type(schema, depth);
        for part in choices("allOf").into_iter().flatten().chain(one_of) {
            match (&mut value, self.of(part, depth + 1)) {
                (Value::Object(members), Value::Object(more)) => members.extend(more),
                (_, Value::Null) => {}
                (_, other) => value = other,
            }
        }
        value
    }

    fn of_type(&mut self, schema: &'a Value, depth: usize) -> Value {
        let kind = schema.get("type").and_then(|kind| kind.as_str().or_else(|| kind.get(0)?.as_str()));
        let implied = if schema.get("properties").is_some() { "object" } else { "null" };
        match kind.unwrap_or(implied).to_ascii_lowercase().as_str() {
            "object" => self.object(schema, depth),
            "array" => self.array(schema, depth),
            "string" => text(schema, self.variant).into(),
            "integer" | "number" => number(schema, self.variant),
            "boolean" => (self.variant == 0).into(),
            _ => Value::Null,
        }
    }

    fn recurs(&self, schema: &Value) -> bool {
        reference_of(schema).is_some_and(|reference| reference == "#" || self.within.contains(&reference))
    }

    fn object(&mut self, schema: &'a Value, depth: usize) -> Value {
        let member = |name: &str| schema.get("properties").and_then(|all| all.get(name)).unwrap_or(&Value::Null);
        Map::from_iter(required(schema).map(|name| (name.to_owned(), self.of(member(name), depth + 1)))).into()
    }

    fn array(&mut self, schema: &'a Value, depth: usize) -> Value {
        if let Some(items) = schema.get("prefixItems").and_then(Value::as_array) {
            return items.iter().map(|item| self.of(item, depth + 1)).collect();
        }
        let item = schema.get("items").unwrap_or(&Value::Null);
        let count = size(schema, "Items", u64::from(!self.recurs(item)));
        let (outer, must_differ) = (self.variant, schema.get("uniqueItems").is_some_and(|flag| flag == true));
        let mut items = vec![];
        while (items.len() as u64) < count && self.values_left > 0 {
            self.variant = outer + if must_differ { items.len() } else { 0 };
            items.push(self.of(item, depth + 1));
        }
        self.variant = outer;
        items.into()
    }
}

fn required(schema: &Value) -> impl Iterator<Item = &str> {
    schema.get("required").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
}

fn reference_of(schema: &Value) -> Option<&str> {
    schema.get("$ref")?.as_str()
}

/// A keyword's number. Some wires write it as text.
fn bound(schema: &Value, keyword: &str) -> Option<f64> {
    schema.get(keyword).and_then(|own| own.as_f64().or_else(|| own.as_str()?.parse().ok()))
}

/// `wanted`, brought within the schema's `min…` and `max…`.
fn size(schema: &Value, suffix: &str, wanted: u64) -> u64 {
    let bound = |prefix: &str| bound(schema, &format!("{prefix}{suffix}")).map(|bound| bound as u64);
    wanted.min(bound("max").unwrap_or(u64::MAX)).max(bound("min").unwrap_or(0))
}

fn text(schema: &Value, variant: usize) -> String {
    let formatted = match schema.get("format").and_then(Value::as_str) {
        Some("date-time") => "2026-01-01T00:00:00Z",
        Some("date") => "2026-01-01",
        Some("time") => "00:00:00Z",
        Some("duration") => "P1D",
        Some("email") => "name@example.com",
        Some("hostname") => "example.com",
        Some("ipv4") => "192.0.2.1",
        Some("ipv6") => "2001:db8::1",
        Some("uri") => "https://example.com/",
        Some("uuid" | "uuid4") => "00000000-0000-4000-8000-000000000000",
        _ => {
            let length = |wanted| size(schema, "Length", wanted).min(MAX_TEXT) as usize;
            let pattern = schema.get("pattern").and_then(Value::as_str);
            let word = if variant == 0 { "text".to_owned() } else { format!("{variant}text") };
            let plain = || word.chars().cycle().take(length(4)).collect();
            return pattern.and_then(|pattern| pattern::matching(pattern, length(1))).unwrap_or_else(plain);
        }
    };
    formatted.to_owned()
}

/// The allowed multiple of the schema's step that is nearest to the first. The step is 1 unless it says otherwise.
fn number(schema: &Value, variant: usize) -> Value {
    let step = bound(schema, "multipleOf").filter(|step| *step > 0.0).unwrap_or(1.0);
    let steps = |keyword: &str| bound(schema, keyword).map(|bound| bound / step);
    let low = [steps("minimum").map(f64::ceil), steps("exclusiveMinimum").map(|low| low.floor() + 1.0)];
    let high = [steps("maximum").map(f64::floor), steps("exclusiveMaximum").map(|high| high.ceil() - 1.0)];
    let (low, high) =
        (low.into_iter().flatten().fold(f64::MIN, f64::max), high.into_iter().flatten().fold(f64::MAX, f64::min));
    let number = if low <= high {
        (1f64.clamp(low, high) + variant as f64).min(high) * step
    } else {
        // No multiple lies between the bounds.
        let bounds =
            ["minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum"].map(|keyword| bound(schema, keyword));
        bounds.iter().flatten().sum::<f64>() / bounds.iter().flatten().count() as f64
    };
    if number == (number as i64) as f64 { json!(number as i64) } else { json!(number) }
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
