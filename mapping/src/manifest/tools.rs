//! The keys of `[ai.generate]` and `[ai.stream]` for tool calls and media.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::Places;

/// Where a reply's tool calls are. `@` stands for a match of `at` or `more`: a fragment.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ReplyCalls {
    /// Fragments that may open a call.
    pub at: Places,
    /// Fragments that only continue one.
    #[serde(default)]
    pub more: Places,
    /// What tells which call a fragment belongs to. Without it, each fragment is a whole call.
    #[serde(default)]
    pub key: Places,
    /// The call's id, where the wire has one.
    #[serde(default)]
    pub id: Places,
    /// The tool's name.
    pub name: Places,
    /// The arguments: JSON text, in pieces, or an object.
    pub arguments: Places,
    /// Values that go back with this call, by name.
    #[serde(default)]
    pub keep: BTreeMap<String, Places>,
    /// Finish words that are normal when there is a call.
    #[serde(default)]
    pub finish: Vec<String>,
    /// Only for staging: further ids or numbers, which no two calls share.
    #[serde(default)]
    pub other_ids: Places,
    /// Stream only, and only for staging: events that repeat a call.
    pub echoes: Option<CallEchoes>,
}

/// Events that repeat a call which is read whole.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct CallEchoes {
    /// Pieces of its arguments.
    #[serde(default)]
    pub pieces: Places,
    /// What tells which call an event belongs to.
    pub key: Places,
}

/// Provider state that must go back whole and in its position.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Block {
    /// Fragments that may open a block.
    pub at: Places,
    /// Fragments that only continue one.
    #[serde(default)]
    pub more: Places,
    /// What tells which block a fragment belongs to.
    #[serde(default)]
    pub key: Places,
    /// The block's shape, in which a string that starts with `@` is a place. By default, the fragment itself.
    #[serde(rename = "as")]
    pub shape: Option<Value>,
    /// The members whose text is joined across fragments.
    #[serde(default)]
    pub join: Vec<String>,
}

/// What is merged into the body to offer tools.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ToolOffer {
    /// The tools, by `each = "tools"`.
    pub with: Map<String, Value>,
    /// The choice `auto`. Without it, nothing is sent for that choice.
    pub auto: Option<Map<String, Value>>,
    /// The choice `none`.
    pub none: Option<Map<String, Value>>,
    /// The choice `required`.
    pub required: Option<Map<String, Value>>,
    /// The choice of the tool `{name}`.
    pub named: Option<Map<String, Value>>,
    /// Whether parameters are rewritten by the mode of `schema`.
    #[serde(default)]
    pub rewrite: bool,
}

/// How messages that hold more than text are written.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Turns {
    /// A message with images or files.
    pub user: Option<UserTurn>,
    /// A message with calls or state.
    pub assistant: Option<AssistantTurn>,
    /// The results of one message's calls.
    pub results: Option<ResultsTurn>,
}

/// The templates of a message with images or files.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct UserTurn {
    /// The whole turn.
    #[serde(rename = "as")]
    pub whole: Option<Value>,
    /// Its text.
    pub text: Option<Value>,
    /// An image's bytes.
    pub image: Option<Value>,
    /// An image by URL.
    pub image_url: Option<Value>,
    /// A file's bytes.
    pub file: Option<Value>,
    /// A file by URL.
    pub file_url: Option<Value>,
}

/// The templates of a message with calls or state.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct AssistantTurn {
    /// The whole turn.
    #[serde(rename = "as")]
    pub whole: Option<Value>,
    /// A text.
    pub text: Option<Value>,
    /// A call.
    pub call: Option<Value>,
    /// A block.
    pub block: Option<Value>,
    /// The `keep` values of the first call of a message that this package didn't read.
    pub without_state: Map<String, Value>,
}

/// The templates of the results of one message's calls.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ResultsTurn {
    /// The whole turn. Without it, each result is a message.
    #[serde(rename = "as")]
    pub whole: Option<Value>,
    /// A result.
    pub result: Option<Value>,
    /// The result of a tool that failed. By default, as `result`.
    pub failure: Option<Value>,
}
