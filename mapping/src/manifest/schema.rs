//! The `schema` table of an operation.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

/// Where and how a caller's schema is sent.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Schema {
    /// The request member that gets it.
    pub at: Option<String>,
    /// The form in which it is sent.
    #[serde(rename = "as")]
    pub form: SchemaForm,
    /// How it is rewritten.
    pub mode: SchemaMode,
    /// Members merged into the body when there is a schema.
    pub with: Option<Map<String, Value>>,
    /// The keywords that the provider accepts, in place of the mode's.
    pub keywords: Option<Vec<String>>,
    /// The `format` values that the provider accepts.
    pub formats: Vec<String>,
    /// Format 2: the shapes that the provider rejects. Each is rewritten, or refused before sending.
    pub avoid: Vec<SchemaShape>,
}

/// A shape of schema that some providers reject, though they accept its keywords.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SchemaShape {
    /// A cycle of references. Refused.
    Recursion,
    /// A cycle with no optional member, and no list that may be empty. Refused.
    RequiredRecursion,
    /// A root that isn't an object. Refused.
    NonObjectRoot,
    /// An array without a schema for its items. Refused.
    ArrayWithoutItems,
    /// `type` or a constraint beside `anyOf`. It moves into each choice.
    TypeBesideAnyOf,
    /// An `enum` or `const` without a `type`. It gets that of its values.
    UntypedValues,
    /// An object that requires no member. Its members become required and nullable.
    NothingRequired,
    /// A `pattern` with a look-around, back-reference, word boundary or Unicode class. It moves into the description.
    AdvancedPattern,
}

/// The form in which a schema is sent.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SchemaForm {
    /// As a JSON object.
    #[default]
    Object,
    /// As its JSON text.
    Text,
    /// As text at the end of the instructions.
    Instructions,
}

/// How a schema is rewritten into the subset that a provider accepts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SchemaMode {
    /// Only `$schema` is dropped.
    #[default]
    Plain,
    /// No `oneOf`, and no siblings of `$ref`.
    Open,
    /// As `open`, with every object closed.
    Closed,
    /// As `closed`, with every property required.
    Strict,
    /// As `open`, in OpenAPI 3.0's terms.
    Openapi,
}
