//! SSE, NDJSON and binary event streams, both ways.
//!
//! ```
//! use wireproof_framing::{Decoder, Framing};
//!
//! let mut decoder = Decoder::new(Framing::Sse);
//! assert!(decoder.push(b"data: hel")?.is_empty());
//! assert_eq!(decoder.push(b"lo\n\n")?[0].data, "hello");
//! # Ok::<(), wireproof_framing::Error>(())
//! ```

mod binary;
mod decoder;
mod lines;
mod sse;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use binary::{rewrite_frame, split_frames};
pub use decoder::{Decoder, decode};

/// The size in bytes above which one event is refused.
pub const MAX_EVENT_BYTES: usize = 16 * 1024 * 1024;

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

/// One event of a stream.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// The SSE `event:` field; or a binary frame's `:event-type`, `:exception-type` or `:error-code`.
    pub name: Option<String>,
    /// The payload. Bytes that aren't UTF-8 read as U+FFFD.
    pub data: String,
    /// The framing itself calls it a failure: SSE's `event: error` or `error:` line, or a binary exception or error.
    pub failure: bool,
    /// The stream ended before this event's terminator, so it may be only a part of one.
    pub unterminated: bool,
}

impl Event {
    /// An ordinary, whole event.
    pub fn new(name: Option<String>, data: impl Into<String>) -> Self {
        Self { name, data: data.into(), failure: false, unterminated: false }
    }

    /// Sets whether the event is framed as a failure.
    #[must_use]
    pub fn with_failure(mut self, failure: bool) -> Self {
        self.failure = failure;
        self
    }
}

/// Why a stream can't be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An event passed [`MAX_EVENT_BYTES`].
    #[error("an event is over the limit of 16 MiB")]
    EventTooLarge,
    /// The stream ended inside a binary frame.
    #[error("the stream ends in the middle of a frame")]
    Truncated,
    /// The bytes are not of this framing, or a checksum is wrong.
    #[error("the stream is malformed: {0}")]
    Malformed(String),
}

/// The bytes that carry `event`, terminator included.
///
/// A framing keeps only what it can say: NDJSON has no names or failures and turns line breaks into spaces; SSE names
/// every failure `error` and reads every line break back as LF.
pub fn encode(framing: Framing, event: &Event) -> Vec<u8> {
    match framing {
        Framing::Sse => sse::encode(event),
        Framing::Ndjson => (event.data.replace(['\r', '\n'], " ") + "\n").into_bytes(),
        Framing::AwsEventstream => binary::encode(event),
    }
}
