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
