//! One piece of a response's body.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wireproof_framing::{Event, Framing, encode};

use crate::{Error, placeholder};

/// Bytes that arrived together.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "StoredChunk", into = "StoredChunk")]
#[non_exhaustive]
pub struct Chunk {
    /// Milliseconds since the chunk before it; for the first, since the request.
    pub after_ms: Option<u64>,
    /// What it holds.
    pub content: Content,
}

/// What a chunk holds.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Content {
    /// Bytes as they were sent.
    Text(String),
    /// Bytes as they were sent, which aren't text.
    Binary(Vec<u8>),
    /// A value, which may hold placeholders. It is sent compact, as one event when the response has a framing.
    Json {
        /// The value.
        json: Value,
        /// The event's name.
        event: Option<String>,
        /// Whether the event is framed as a failure.
        failure: bool,
    },
}

impl Chunk {
    /// Bytes as they were sent, kept as text where they are text.
    pub fn bytes(bytes: impl AsRef<[u8]>) -> Self {
        let bytes = bytes.as_ref();
        let content = match std::str::from_utf8(bytes) {
            Ok(text) if !text.contains('\0') => Content::Text(text.to_owned()),
            _ => Content::Binary(bytes.to_vec()),
        };
        Self { after_ms: None, content }
    }

    /// A JSON body, or an event without a name.
    pub fn json(json: Value) -> Self {
        Self { after_ms: None, content: Content::Json { json, event: None, failure: false } }
    }

    /// A named event.
    pub fn event(name: impl Into<String>, json: Value) -> Self {
        Self { after_ms: None, content: Content::Json { json, event: Some(name.into()), failure: false } }
    }

    /// Sets how long after the chunk before it this one came.
    #[must_use]
    pub fn after_ms(mut self, milliseconds: u64) -> Self {
        self.after_ms = Some(milliseconds);
        self
    }

    pub(crate) fn wire_bytes(&self, framing: Option<Framing>, model: &str) -> Result<Vec<u8>, Error> {
        match &self.content {
            Content::Text(text) => Ok(text.clone().into_bytes()),
            Content::Binary(bytes) => Ok(bytes.clone()),
            Content::Json { json, event, failure } => {
                let data = placeholder::render(json, model)?;
                match framing {
                    Some(framing) => Ok(encode(framing, &Event::new(event.clone(), data).with_failure(*failure))),
                    None if self.needs_framing() => Err(missing_framing()),
                    None => Ok(data.into_bytes()),
                }
            }
        }
    }

    pub(crate) fn needs_framing(&self) -> bool {
        matches!(&self.content, Content::Json { event, failure, .. } if event.is_some() || *failure)
    }
}

pub(crate) fn missing_framing() -> Error {
    Error::new("a chunk has `event` or `failure`, but the response has no `framing`")
        .with_remedy("add \"framing\": \"sse\", or the stream's own, to the response")
}

/// Bytes that arrived together: exactly one of `text`, `base64` and `json`.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a chunk: an object with text, base64 or json")]
struct StoredChunk {
    /// Milliseconds since the chunk before it; for the first, since the request.
    #[serde(skip_serializing_if = "Option::is_none")]
    after_ms: Option<u64>,
    /// Bytes as they were sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    /// Bytes as they were sent, which aren't text.
    #[serde(skip_serializing_if = "Option::is_none")]
    base64: Option<String>,
    /// The name of the event in `json`.
    #[serde(skip_serializing_if = "Option::is_none")]
    event: Option<String>,
    /// Whether the event in `json` is framed as a failure.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    failure: bool,
    /// A value, which may hold placeholders. It is sent compact, as one event when the response has a framing.
    #[serde(deserialize_with = "crate::expect::present", skip_serializing_if = "Option::is_none")]
    json: Option<Value>,
}

impl TryFrom<StoredChunk> for Chunk {
    type Error = String;

    fn try_from(stored: StoredChunk) -> Result<Self, String> {
        let StoredChunk { after_ms, text, base64, event, failure, json } = stored;
        let content = match (text, base64, json) {
            (None, None, Some(json)) => {
                placeholder::check(&json)?;
                Content::Json { json, event, failure }
            }
            (.., None) if event.is_some() || failure => {
                return Err("`event` and `failure` go only with a `json` chunk".to_owned());
            }
            (Some(text), None, None) => Content::Text(text),
            (None, Some(packed), None) => Content::Binary(
                BASE64_STANDARD.decode(packed).map_err(|error| format!("a chunk's `base64` is not base64: {error}"))?,
            ),
            _ => return Err("a chunk needs exactly one of `text`, `base64` and `json`".to_owned()),
        };
        Ok(Self { after_ms, content })
    }
}

impl From<Chunk> for StoredChunk {
    fn from(chunk: Chunk) -> Self {
        let stored = Self { after_ms: chunk.after_ms, ..Self::default() };
        match chunk.content {
            Content::Text(text) => Self { text: Some(text), ..stored },
            Content::Binary(bytes) => Self { base64: Some(BASE64_STANDARD.encode(bytes)), ..stored },
            Content::Json { json, event, failure } => Self { json: Some(json), event, failure, ..stored },
        }
    }
}
