//! How a recording says it must be read.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

/// What reading the response must give. A member that is absent is not checked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "an object such as {\"outcome\": \"answered\"}")]
#[non_exhaustive]
pub struct Expect {
    /// The outcome.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<ExpectedOutcome>,
    /// The whole text of the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The wording of a refusal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
    /// The token counts; null when the reply reports none.
    #[serde(deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub usage: Option<Option<ExpectedUsage>>,
    /// A part of the provider's error message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The provider's error code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// The vectors, in the order of the texts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vectors: Option<Vec<Vec<f32>>>,
    /// Format 2: the tool calls, in order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool_calls: Option<Vec<ExpectedCall>>,
    /// Format 2: strings of the reply that must be in the next request, such as signatures.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub state: Vec<String>,
    /// Format 2: the blocks that the mapping keeps of the reply, each whole and in order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocks: Option<Vec<serde_json::Value>>,
    /// False for one that `package import` proposed and nobody has reviewed.
    #[serde(skip_serializing_if = "bool::clone")]
    pub confirmed: bool,
}

impl Default for Expect {
    /// Checks nothing, and counts as confirmed.
    fn default() -> Self {
        let (outcome, text, refusal, usage, message, code, vectors, tool_calls, state, blocks) = Default::default();
        Self { outcome, text, refusal, usage, message, code, vectors, tool_calls, state, blocks, confirmed: true }
    }
}

/// Tells a member that is null from one that is absent.
pub(crate) fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

/// How a call ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ExpectedOutcome {
    /// The model answered in full.
    Answered,
    /// The model or a filter declined.
    Refused,
    /// The answer was cut off.
    OverBudget,
    /// The provider failed.
    Error,
    /// Format 2: the model called tools.
    ToolCalls,
}

impl ExpectedOutcome {
    /// The word that files use for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Answered => "answered",
            Self::Refused => "refused",
            Self::OverBudget => "over_budget",
            Self::Error => "error",
            Self::ToolCalls => "tool_calls",
        }
    }
}

/// Token counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object with input, output and cached")]
#[non_exhaustive]
pub struct ExpectedUsage {
    /// All prompt tokens, cached ones included.
    pub input: u64,
    /// All generated tokens, reasoning included; 0 when left out.
    #[serde(default)]
    pub output: u64,
    /// Prompt tokens read from a cache; 0 when left out.
    #[serde(default)]
    pub cached: u64,
}

impl ExpectedUsage {
    /// These three counts.
    pub fn new(input: u64, output: u64, cached: u64) -> Self {
        Self { input, output, cached }
    }
}

/// A tool call.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object with name, arguments and perhaps id")]
#[non_exhaustive]
pub struct ExpectedCall {
    /// Its id, where the wire gives one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The tool's name.
    pub name: String,
    /// Its arguments.
    pub arguments: serde_json::Value,
}

impl ExpectedCall {
    /// This call.
    pub fn new(id: Option<String>, name: impl Into<String>, arguments: serde_json::Value) -> Self {
        Self { id, name: name.into(), arguments }
    }
}
