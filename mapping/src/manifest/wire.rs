//! The `[wire]` table of `package.toml`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Mark, Places, Reads, Rejects, Serve};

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
    /// Format 2: a signature that the provider takes in the key's place.
    pub key_signature: Option<Signature>,
    /// Format 2: the service's name in that signature.
    pub signing_name: Option<String>,
    /// Format 2: a part of the query, without which a stream is sent as one JSON list.
    pub list_unless_query: Option<String>,
    /// Format 2: how the provider reads a request.
    pub reads: Option<Reads>,
    /// Format 2: what the provider rejects.
    pub rejects: Option<Rejects>,
    /// Format 2: the odd ways in which the wire's hosts stream tool calls.
    pub call_streams: Vec<CallStream>,
    /// Format 2: what `wireproof serve` needs besides.
    pub serve: Option<Serve>,
}

/// An odd way to stream tool calls.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CallStream {
    /// The fragments of several calls take turns.
    Interleaved,
    /// Separate calls have one key.
    SharedKey,
    /// A call's later fragments have an empty id.
    EmptyIds,
    /// Several whole calls are in one event.
    OneEvent,
}

/// A way to sign a request with a key.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Signature {
    /// AWS Signature Version 4.
    AwsSigv4,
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
