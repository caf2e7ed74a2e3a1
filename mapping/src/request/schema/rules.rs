//! What one provider accepts in a schema, and what becomes of the keywords that it doesn't.

use serde_json::Value;

use super::node::{Object, has_type, refuse};
use crate::Result;
use crate::manifest::{self, SchemaMode, SchemaShape};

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
pub(super) const CONSTRAINTS: [&str; 17] = [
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

/// What one provider accepts.
#[derive(Debug)]
pub(crate) struct Rules {
    pub(super) mode: SchemaMode,
    keywords: Vec<String>,
    formats: Vec<String>,
    avoided: Vec<SchemaShape>,
}

impl Rules {
    pub fn new(schema: &manifest::Schema) -> Self {
        let keywords = schema.keywords.clone().unwrap_or_else(|| USUAL.map(str::to_owned).into());
        Self { mode: schema.mode, keywords, formats: schema.formats.clone(), avoided: schema.avoid.clone() }
    }

    pub(super) fn lists(&self, keyword: &str) -> bool {
        self.keywords.iter().any(|own| own == keyword)
    }

    pub(super) fn avoids(&self, shape: SchemaShape) -> bool {
        self.avoided.contains(&shape)
    }

    pub(super) fn closes(&self) -> bool {
        matches!(self.mode, SchemaMode::Closed | SchemaMode::Strict)
    }

    pub(super) fn inlines(&self) -> bool {
        self.mode == SchemaMode::Openapi || !self.lists("$ref") || !self.lists("$defs")
    }

    fn accepts(&self, keyword: &str, value: &Value) -> bool {
        match keyword {
            "format" => self.formats.iter().any(|format| value == format),
            "additionalProperties" if self.mode == SchemaMode::Openapi => false,
            "additionalProperties" => self.closes() || self.lists(keyword),
            "nullable" => self.mode == SchemaMode::Openapi,
            "pattern" if self.avoids(SchemaShape::AdvancedPattern) && value.as_str().is_some_and(is_advanced) => false,
            // Draft 4 wrote these as flags on `minimum` and `maximum`.
            "exclusiveMinimum" | "exclusiveMaximum" if value.is_boolean() => false,
            _ => self.lists(keyword),
        }
    }

    /// Drops the keywords that aren't accepted, and tells of the constraints among them in the description.
    pub(super) fn keep_accepted(&self, node: &mut Object, at: &str) -> Result<()> {
        let mut told = vec![];
        for (keyword, value) in node.iter().filter(|(keyword, value)| !self.accepts(keyword, value)) {
            if STRUCTURE.contains(&keyword.as_str()) || (keyword == "additionalProperties" && value.is_object()) {
                return Err(refuse(keyword, at, "it isn't among the keywords that the provider accepts"));
            }
            // A number's `format` is only its width in the caller's language.
            let is_width = keyword == "format" && !has_type(node, "string");
            if CONSTRAINTS.contains(&keyword.as_str()) && !is_width {
                told.push(format!("{keyword}: {value}"));
            }
        }
        node.retain(|keyword, value| self.accepts(keyword, value));
        if !told.is_empty() && self.lists("description") {
            let lead =
                node.get("description").and_then(Value::as_str).map(|text| format!("{text} ")).unwrap_or_default();
            node.insert("description".to_owned(), format!("{lead}({})", told.join(", ")).into());
        }
        Ok(())
    }
}

/// Whether a pattern has a look-around or another special group, a back-reference, a word boundary or a Unicode class.
fn is_advanced(pattern: &str) -> bool {
    let mut signs = pattern.chars();
    while let Some(sign) = signs.next() {
        let is_found = match sign {
            '\\' => matches!(signs.next(), Some('1'..='9' | 'k' | 'b' | 'B' | 'p' | 'P')),
            '(' => signs.as_str().starts_with('?') && !signs.as_str().starts_with("?:"),
            _ => false,
        };
        if is_found {
            return true;
        }
    }
    false
}
