//! One turn of a conversation.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::{Media, ToolCall};

/// Who said a message.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// The person or program that asks.
    User,
    /// The model, in an earlier turn.
    Assistant,
    /// A tool, with the result of one call.
    Tool,
}

/// One turn of a conversation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a message: an object with role and content")]
#[non_exhaustive]
pub struct Message {
    /// Who said it.
    pub role: Role,
    /// A tool's: the id of the call that it answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// What was said.
    #[serde(default, deserialize_with = "null_as_empty")]
    pub content: String,
    /// A tool's: whether it failed.
    #[serde(default, deserialize_with = "null_as_empty", skip_serializing_if = "std::ops::Not::not")]
    pub failed: bool,
    /// A user's: images and files, which follow the text.
    #[serde(default, deserialize_with = "null_as_empty", skip_serializing_if = "Vec::is_empty")]
    pub media: Vec<Media>,
    /// The assistant's: the tools that it called.
    #[serde(default, deserialize_with = "null_as_empty", skip_serializing_if = "Vec::is_empty")]
    pub tool_calls: Vec<ToolCall>,
    /// The assistant's: what its driver needs back, unchanged. Another package ignores it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub state: Option<Value>,
    /// The adapter and dialect that `state` belongs to. A mapping's state names its package itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written_by: Option<String>,
}

fn null_as_empty<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(deserializer: D) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

impl Message {
    /// A message.
    pub fn new(role: Role, content: impl Into<String>) -> Self {
        let (id, failed, media, tool_calls, state, written_by) = Default::default();
        Self { role, id, content: content.into(), failed, media, tool_calls, state, written_by }
    }

    /// What a tool gave for the call with this id.
    pub fn result(id: impl Into<String>, content: impl Into<String>) -> Self {
        Self { id: Some(id.into()), ..Self::new(Role::Tool, content) }
    }

    /// Why a tool failed at the call with this id.
    pub fn failure(id: impl Into<String>, content: impl Into<String>) -> Self {
        Self { failed: true, ..Self::result(id, content) }
    }

    /// Adds an image or a file.
    pub fn media(mut self, media: Media) -> Self {
        self.media.push(media);
        self
    }

    /// Adds a tool call.
    pub fn tool_call(mut self, call: ToolCall) -> Self {
        self.tool_calls.push(call);
        self
    }
}
