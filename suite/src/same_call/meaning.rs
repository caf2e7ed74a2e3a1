//! Whether a schema that was rewritten for a provider still means what the caller wrote.
//!
//! Providers take subsets of JSON Schema, so the spelling may change: a reference may be inlined, an object closed, an
//! optional member made nullable, a constraint told in the description. The values that fit must not.

use std::collections::BTreeSet;

use serde_json::Value;

pub(super) const CONSTRAINTS: [&str; 8] =
    ["minimum", "maximum", "minLength", "maxLength", "pattern", "format", "minItems", "maxItems"];
/// Ends a chain of references that never reaches a type.
const LONGEST_CHAIN: usize = 16;

/// Whether two values are the same JSON, in which `4.0` is `4`.
pub(crate) fn are_equal(left: &Value, right: &Value) -> bool {
    let plain = |value: &Value| {
        let mut value = value.clone();
        wireproof_mapping::drop_empty_fractions(&mut value);
        value
    };
    left == right || plain(left) == plain(right)
}

/// The first difference, as the end of a sentence about "the schema". `let_go` are keywords that may be dropped.
pub(super) fn difference(made: &Value, sent: &Value, let_go: &[&str]) -> Option<String> {
    Comparison { made_root: made, sent_root: sent, let_go, within: vec![] }.schemas(made, sent, "$", false).err()
}

/// One kind of value that a schema admits, and the part of the schema that describes it.
struct Choice<'a> {
    kind: String,
    node: &'a Value,
}

/// A schema with its references followed and its unions spelt out.
#[derive(Default)]
struct Choices<'a> {
    choices: Vec<Choice<'a>>,
    /// Every description on the way.
    words: String,
}

impl<'a> Choices<'a> {
    fn of(root: &'a Value, schema: &'a Value) -> Result<Self, String> {
        let mut all = Self::default();
        all.add(root, schema, 0).map(|()| all)
    }

    fn add(&mut self, root: &'a Value, node: &'a Value, depth: usize) -> Result<(), String> {
        self.words.extend(node.get("description").and_then(Value::as_str));
        let mut parts: Vec<&Value> =
            ["anyOf", "oneOf", "allOf"].iter().filter_map(|keyword| node.get(keyword)?.as_array()).flatten().collect();
        if let Some(reference) = node.get("$ref").and_then(Value::as_str) {
            let target = reference.strip_prefix('#').and_then(|pointer| root.pointer(pointer));
            let target = target.filter(|_| depth < LONGEST_CHAIN);
            parts.push(target.ok_or_else(|| format!("refers to `{reference}`, which isn't in it"))?);
        }
        let mut kinds = if parts.is_empty() { kinds_of(node) } else { vec![] };
        // A type that names null admits none if an enum leaves it out.
        let is_listed = |listed: &Value| listed.as_array().is_some_and(|all| all.contains(&Value::Null));
        kinds.retain(|kind| {
            kind != "null" || (node.get("enum").is_none_or(is_listed) && node.get("const").is_none_or(Value::is_null))
        });
        kinds.extend((node.get("nullable") == Some(&Value::Bool(true))).then(|| "null".to_owned()));
        self.choices.extend(kinds.into_iter().map(|kind| Choice { kind, node }));
        parts.into_iter().try_for_each(|part| self.add(root, part, depth + 1))
    }

    fn has(&self, kind: &str) -> bool {
        self.choices.iter().any(|choice| choice.kind == kind)
    }

    fn told(&self) -> String {
        Vec::from_iter(self.choices.iter().map(|choice| choice.kind.as_str())).join(" or ")
    }
}

fn kinds_of(node: &Value) -> Vec<String> {
    let named =
        node.get("type").map_or(&[][..], |kind| kind.as_array().map_or(std::slice::from_ref(kind), Vec::as_slice));
    let named: Vec<String> = named.iter().filter_map(Value::as_str).map(str::to_lowercase).collect();
    if !named.is_empty() {
        return named;
    }
    let listed = node.get("enum").and_then(Value::as_array).into_iter().flatten().chain(node.get("const"));
    let has_fractions = listed.clone().any(Value::is_f64);
    let implied = BTreeSet::from_iter(listed.map(|value| match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) if has_fractions => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }));
    if implied.is_empty() {
        return vec![if node.get("properties").is_some() { "object" } else { "anything" }.to_owned()];
    }
    implied.into_iter().map(str::to_owned).collect()
}

/// The values of its `enum` or `const`, null aside.
fn values_of(node: &Value) -> Vec<&Value> {
    let listed = node.get("enum").and_then(Value::as_array).into_iter().flatten();
    listed.chain(node.get("const")).filter(|value| !value.is_null()).collect()
}

/// Whether a description names a constraint's value. Libraries word the rest as they like.
fn is_told(value: &Value, words: &str) -> bool {
    if let Some(text) = value.as_str() {
        return words.contains(text);
    }
    let written = value.to_string();
    words.split(|c: char| !c.is_ascii_digit()).any(|number| number == written)
}

fn is_required(object: &Value, name: &str) -> bool {
    object.get("required").and_then(Value::as_array).is_some_and(|names| names.iter().any(|own| own == name))
}

struct Comparison<'a> {
    made_root: &'a Value,
    sent_root: &'a Value,
    let_go: &'a [&'a str],
    /// The objects being compared. A schema that refers to itself comes back to one of them.
    within: Vec<(&'a Value, &'a Value)>,
}

impl<'a> Comparison<'a> {
    fn schemas(&mut self, made: &'a Value, sent: &'a Value, at: &str, may_add_null: bool) -> Result<(), String> {
        let (made, sent) = (Choices::of(self.made_root, made)?, Choices::of(self.sent_root, sent)?);
        let is_added = |choice: &Choice<'_>| !(made.has(&choice.kind) || (may_add_null && choice.kind == "null"));
        if sent.choices.iter().any(is_added) || made.choices.iter().any(|choice| !sent.has(&choice.kind)) {
            return Err(format!("has {} at {at}, and not {}", sent.told(), made.told()));
        }
        if !sent.words.contains(&made.words) && !self.let_go.contains(&"description") {
            return Err(format!("has lost its description at {at}"));
        }
        for own in made.choices.iter().filter(|choice| choice.kind != "null") {
            let of_its_kind = sent.choices.iter().filter(|other| other.kind == own.kind);
            let results: Vec<_> = of_its_kind.map(|other| self.choice(own, other.node, &sent.words, at)).collect();
            results.into_iter().reduce(Result::or).unwrap_or(Ok(()))?;
        }
        Ok(())
    }

    fn choice(&mut self, made: &Choice<'a>, sent: &'a Value, words: &str, at: &str) -> Result<(), String> {
        let (made_values, sent_values) = (values_of(made.node), values_of(sent));
        let is_same_set = made_values.len() == sent_values.len()
            && made_values.iter().all(|own| sent_values.iter().any(|other| are_equal(own, other)));
        if !is_same_set && !self.let_go.contains(&"enum") {
            return Err(format!("has lost or changed its enum at {at}"));
        }
        for keyword in CONSTRAINTS {
            let is_kept = match (made.node.get(keyword), sent.get(keyword)) {
                (Some(own), Some(other)) => are_equal(own, other),
                (Some(own), None) => is_told(own, words) || self.let_go.contains(&keyword),
                (None, added) => added.is_none(),
            };
            if !is_kept {
                return Err(format!("has lost or changed `{keyword}` at {at}"));
            }
        }
        match made.kind.as_str() {
            "object" => self.object(made.node, sent, at),
            "array" => self.inner(made.node, sent, "items", &format!("{at}[*]")),
            _ => Ok(()),
        }
    }

    fn inner(&mut self, made: &'a Value, sent: &'a Value, keyword: &str, at: &str) -> Result<(), String> {
        match (made.get(keyword).filter(|part| part.is_object()), sent.get(keyword).filter(|part| part.is_object())) {
            (Some(own), Some(other)) => self.schemas(own, other, at, false),
            (Some(_), None) => Err(format!("has lost what it says of {at}")),
            (None, _) => Ok(()),
        }
    }

    fn object(&mut self, made: &'a Value, sent: &'a Value, at: &str) -> Result<(), String> {
        if self.within.iter().any(|(own, other)| std::ptr::eq(*own, made) && std::ptr::eq(*other, sent)) {
            return Ok(());
        }
        self.within.push((made, sent));
        let result = self.members(made, sent, at).and_then(|()| self.other_members(made, sent, at));
        self.within.pop();
        result
    }

    fn members(&mut self, made: &'a Value, sent: &'a Value, at: &str) -> Result<(), String> {
        let members =
            |node: &'a Value| Vec::from_iter(node.get("properties").and_then(Value::as_object).into_iter().flatten());
        let (own, other) = (members(made), members(sent));
        let lacking = |these: &[(&'a String, &Value)], those: &[(&String, &Value)]| {
            these.iter().map(|(name, _)| *name).find(|name| those.iter().all(|(other, _)| other != name))
        };
        if let Some(name) = lacking(&own, &other) {
            return Err(format!("has lost the member `{name}` at {at}"));
        }
        if let Some(name) = lacking(&other, &own) {
            return Err(format!("has gained the member `{name}` at {at}"));
        }
        for ((name, own), (other_name, other)) in own.into_iter().zip(other) {
            if name != other_name {
                return Err(format!(
                    "has `{other_name}` before `{name}` at {at}, and a model writes members in that order"
                ));
            }
            let (was_required, is_now) = (is_required(made, name), is_required(sent, name));
            let at = format!("{at}.{name}");
            if was_required && !is_now && !self.let_go.contains(&"required") {
                return Err(format!("no longer requires {at}"));
            }
            if !was_required && is_now && !Choices::of(self.sent_root, other)?.has("null") {
                return Err(format!("requires the optional {at}, with no null to stand for its absence"));
            }
            self.schemas(own, other, &at, !was_required)?;
        }
        Ok(())
    }

    /// An object that names its members may be closed. A map may not, since only `{}` would fit it.
    fn other_members(&mut self, made: &'a Value, sent: &'a Value, at: &str) -> Result<(), String> {
        let is_closed = |node: &Value| node.get("additionalProperties") == Some(&Value::Bool(false));
        if made.get("properties").is_none() && !is_closed(made) && is_closed(sent) {
            return Err(format!("closes the map at {at}, so that only an empty one fits"));
        }
        if self.let_go.contains(&"additionalProperties")
            && sent.get("additionalProperties").is_none()
            && is_closed(made)
        {
            return Ok(());
        }
        if is_closed(made) && !is_closed(sent) {
            return Err(format!("opens the closed object at {at}"));
        }
        self.inner(made, sent, "additionalProperties", &format!("{at}.*"))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn member(schema: Value, required: bool) -> Value {
        let tree = json!({ "type": "object", "properties": { "next": { "$ref": "#/$defs/Tree" } } });
        json!({ "type": "object", "properties": { "a": schema }, "required": &["a"][..usize::from(required)], "$defs": { "Tree": tree } })
    }

    #[test]
    fn another_spelling_is_no_difference() {
        let text = json!({ "type": "string" });
        for (made, sent) in [
            (member(text.clone(), false), member(json!({ "type": ["string", "null"] }), true)),
            (
                member(json!({ "anyOf": [text, { "type": "null" }] }), true),
                member(json!({ "type": "STRING", "nullable": true }), true),
            ),
            (member(json!({ "const": "x" }), true), member(json!({ "type": "string", "enum": ["x"] }), true)),
            (member(json!({ "const": true }), true), member(json!({ "type": "boolean", "enum": [true] }), true)),
            (
                member(json!({ "enum": [1, 0.5, null] }), true),
                member(json!({ "type": ["number", "null"], "enum": [1, 0.5, null] }), true),
            ),
            (
                member(json!({ "type": "integer", "minimum": 0 }), true),
                member(json!({ "type": "integer", "description": "minimum: 0" }), true),
            ),
            (
                member(json!({ "$ref": "#/$defs/Tree" }), true),
                member(json!({ "allOf": [{ "$ref": "#/$defs/Tree" }] }), true),
            ),
        ] {
            assert_eq!(difference(&made, &sent, &[]), None, "{sent}");
        }
    }

    #[test]
    fn each_change_of_meaning_is_named() {
        let of = |kind: &str| json!({ "type": kind });
        let two = |first: &str, second: &str| json!({ "type": "object", "properties": { first: {}, second: {} } });
        for (made, sent, says) in [
            (of("integer"), of("number"), "has number at $.a"),
            (of("string"), json!({ "type": ["string", "null"] }), "string or null"),
            (two("z", "b"), two("b", "z"), "`b` before `z`"),
            (two("z", "b"), two("z", "c"), "lost the member `b`"),
            (of("object"), json!({ "type": "object", "additionalProperties": false }), "closes the map"),
            (json!({ "type": "array", "items": of("string") }), of("array"), "of $.a[*]"),
            (json!({ "enum": [1, 2] }), json!({ "type": "integer", "enum": ["1", "2"] }), "its enum"),
            (json!({ "type": "integer", "minimum": 0 }), of("integer"), "`minimum`"),
            (json!({ "type": "string", "description": "A name" }), of("string"), "its description"),
            (json!({ "$ref": "#/$defs/Tree" }), json!({ "$ref": "#/definitions/Tree" }), "isn't in it"),
        ] {
            let found = difference(&member(made, true), &member(sent, true), &[]).unwrap_or_default();
            assert!(found.contains(says), "{says}: {found}");
        }
        let [optional, required] = [false, true].map(|required| member(of("string"), required));
        assert!(difference(&optional, &required, &[]).unwrap().contains("requires the optional"));
        let [of_words, without_null] = [json!({ "enum": ["x"] }), json!({ "type": ["string", "null"], "enum": ["x"] })];
        assert!(difference(&member(of_words, false), &member(without_null, true), &[]).unwrap().contains("no null"));
        assert!(difference(&required, &optional, &[]).unwrap().contains("no longer requires"));
    }
}
