//! One event, in no framing.

/// The size in bytes above which one event is refused.
pub const MAX_EVENT_BYTES: usize = 16 * 1024 * 1024;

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
