//! The `[wire]` table of `package.toml`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{Mark, Places};

/// What else a provider accepts, so that the fake is fair to real libraries.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Wire {
    /// Variables that point SDKs at the fake, with `{host}`, `{origin}` and `{key}`.
    pub env: BTreeMap<String, String>,
    /// Bundled packages whose wires the same host speaks.
    pub also: Vec<String>,
    /// Other headers that may carry the key.
    pub key_headers: Vec<String>,
    /// A query member that may carry the key.
    pub key_query: Option<String>,
    /// Other places in a request for the schema.
    pub schema_at: Places,
    /// Other places in a request for the limit.
    pub limit_at: Places,
    /// Other places in a request for the dimensions.
    pub dimensions_at: Places,
    /// The mark of a request whose schema must have every object closed.
    pub closed_when: Option<Mark>,
    /// The mark of a request whose stream reports usage.
    pub stream_usage_when: Option<Mark>,
    /// The mark of a request for vectors as base64.
    pub base64_when: Option<Mark>,
    /// How a schema sent as a forced tool is answered.
    pub forced_tool: Option<ForcedTool>,
}

/// How a schema sent as a forced tool is answered.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ForcedTool {
    /// The tool's name in the request.
    pub name: Places,
    /// The tool's schema in the request.
    pub schema: Places,
    /// What to write into the reply.
    pub reply: Vec<Overwrite>,
}

/// A value to write into a reply.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Overwrite {
    /// Where.
    pub at: String,
    /// What. `"{tool}"`, `"{value}"` and `"{text}"` stand for the tool's name, the answer and its JSON text.
    pub value: Value,
}
