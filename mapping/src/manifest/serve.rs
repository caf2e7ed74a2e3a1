//! The `[wire.serve]` table of `package.toml`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{Mark, Places};

/// What `wireproof serve` needs to stand in for the provider before a whole app. No verdict depends on it.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Serve {
    /// The mark of a request for JSON of no given schema.
    pub json_when: Option<Mark>,
    /// Whether the variable of `provider.credential` is taken from a command, since SDKs can't use the fake with it.
    pub unset_credential_env: bool,
    /// Where text goes beside tool calls, on a wire whose answer can't stand there.
    pub text_beside_calls: Places,
    /// The recordings, by path, that an answer is staged from before any other.
    pub answers_from: Vec<String>,
    /// The finish word of an answer that a stop sequence ended, where that isn't the usual one.
    pub stop_word: Option<String>,
    /// Where such an answer names the sequence.
    pub stop_sequence_at: Places,
    /// The members of a request that its reply repeats.
    pub repeats: Repeats,
    /// How errors are named.
    pub errors: ErrorNames,
    /// Requests that are no call, such as for the list of models.
    pub routes: Vec<Route>,
}

/// The members of a request that its reply repeats.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Repeats {
    /// Their names, at the top of the request.
    pub members: Vec<String>,
    /// The objects of a reply, or of a stream's events, that repeat them.
    pub within: Places,
}

/// How errors are named.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ErrorNames {
    /// An error's code in its body.
    pub code_at: Option<String>,
    /// An error's type in its body.
    pub type_at: Option<String>,
    /// Where the body repeats the HTTP status, as a number.
    pub status_at: Option<String>,
    /// A header that holds the type.
    pub type_header: Option<String>,
    /// The names for each HTTP status. One that isn't listed has those of 400, or of 500.
    pub statuses: BTreeMap<String, ErrorName>,
}

/// The names of one error.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ErrorName {
    /// Its type.
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// Its code.
    pub code: Option<String>,
}

/// A request that is no call, and its reply.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Route {
    /// A method and a path, such as `GET /models/{model}`.
    pub request: String,
    /// The reply's JSON. It may hold `{model}`, `"{context}"`, `"{tokens}"` and `"{models}"`.
    pub reply: Value,
    /// What `"{models}"` lists for each of the package's models.
    pub model: Option<Value>,
}
