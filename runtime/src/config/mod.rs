//! `wireproof.toml` as it is written.

mod credential;
mod mask;
mod setting;
pub(crate) mod validate;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub(crate) use credential::ACCESS_KEY;
pub use credential::{Credential, Sigv4};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
pub use setting::Setting;
pub(crate) use setting::variable;
pub use wireproof_secrets::looks_like_key;

/// The name of an app's file.
pub const FILE: &str = "wireproof.toml";

/// An app's `wireproof.toml`.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Config {
    /// The file format's version.
    pub format: u32,
    /// Connections to providers, by name.
    #[serde(default)]
    pub connections: BTreeMap<String, Connection>,
    /// What the `ai` capability uses.
    pub ai: Option<Ai>,
}

/// One way to reach a provider.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Connection {
    /// The package, in `packages/`, that speaks its wire.
    pub package: String,
    /// The base URL. A package with fixed hosts needs none.
    pub host: Option<Setting>,
    /// How it signs in.
    pub credential: Option<Credential>,
    /// How often to try again after a passing fault, such as a 429 or 5xx. The default is 2.
    pub retries: Option<u32>,
    /// Members added to each URL's query.
    #[serde(default)]
    pub query: BTreeMap<String, Setting>,
    /// Headers added to each request.
    #[serde(default)]
    pub headers: BTreeMap<String, Setting>,
    /// Members merged into each request's body.
    #[serde(default)]
    pub extra_body: Map<String, Value>,
    /// A PEM file of further certificate authorities to trust, relative to the app.
    pub ca_file: Option<PathBuf>,
    /// Deadlines, in seconds.
    #[serde(default)]
    pub timeouts: Timeouts,
    /// Whether the key may go over plain HTTP to a host that isn't loopback.
    #[serde(default)]
    pub allow_http: bool,
    /// For an adapter with several dialects, the one that the host speaks.
    pub dialect: Option<String>,
}

/// Deadlines, in seconds.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Timeouts {
    /// To connect to the host. The default is 10.
    pub connect: Option<f64>,
    /// Between one part of a reply and the next. The default is 300.
    pub idle: Option<f64>,
    /// For a whole call, retries included. The default is 600.
    pub total: Option<f64>,
    /// For an adapter to say that it is ready. The default is 120.
    pub start: Option<f64>,
    /// Format 2: for the credential's command to end. The default is 30.
    pub credential: Option<f64>,
}

/// What the `ai` capability uses.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Ai {
    /// The name of a connection.
    pub connection: Option<String>,
    /// The models for calls that name none.
    #[serde(default)]
    pub models: Models,
    /// The size of vectors, for calls that give none.
    pub embedding_dimensions: Option<u64>,
    /// Limits on spending.
    #[serde(default)]
    pub limits: Limits,
}

/// The models for calls that name none.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Models {
    /// For `generate` and `stream`.
    pub default: Option<String>,
    /// For `embed`.
    pub embedding: Option<String>,
}

/// Limits on spending.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// No call starts once this many input and output tokens were spent since midnight UTC.
    pub daily_tokens: Option<u64>,
}
