//! The framings, and their names.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How a stream's bytes are divided into events.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Framing {
    /// Server-sent events.
    Sse,
    /// One JSON value a line.
    Ndjson,
    /// Length-prefixed, checksummed binary frames.
    AwsEventstream,
}

impl Framing {
    /// The name that files use for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sse => "sse",
            Self::Ndjson => "ndjson",
            Self::AwsEventstream => "aws-eventstream",
        }
    }

    /// The `content-type` that such a stream is sent with.
    pub fn content_type(self) -> &'static str {
        match self {
            Self::Sse => "text/event-stream",
            Self::Ndjson => "application/x-ndjson",
            Self::AwsEventstream => "application/vnd.amazon.eventstream",
        }
    }

    /// The framing that a `content-type` announces, whatever its case and parameters.
    pub fn from_content_type(content_type: &str) -> Option<Self> {
        match content_type.split(';').next()?.trim().to_ascii_lowercase().as_str() {
            "text/event-stream" => Some(Self::Sse),
            "application/x-ndjson"
            | "application/ndjson"
            | "application/jsonl"
            | "application/x-jsonlines"
            | "application/stream+json" => Some(Self::Ndjson),
            "application/vnd.amazon.eventstream" => Some(Self::AwsEventstream),
            _ => None,
        }
    }
}

impl std::fmt::Display for Framing {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}
