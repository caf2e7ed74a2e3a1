//! The error of reading a stream.

/// Why a stream can't be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An event passed [`MAX_EVENT_BYTES`](crate::MAX_EVENT_BYTES).
    #[error("an event is over the limit of 16 MiB")]
    EventTooLarge,
    /// The stream ended inside a binary frame.
    #[error("the stream ends in the middle of a frame")]
    Truncated,
    /// The bytes are not of this framing, or a checksum is wrong.
    #[error("the stream is malformed: {0}")]
    Malformed(String),
}
