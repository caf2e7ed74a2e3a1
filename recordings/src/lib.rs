//! The recording format, its scrubbing, and readers of other tools' cassettes.
//!
//! A [`Recording`] is one HTTP exchange in one JSON file.
//!
//! ```
//! use wireproof_recordings::Recording;
//!
//! let recording = Recording::parse(br#"{
//!   "format": 1, "origin": "authored",
//!   "request": { "method": "POST", "path": "/chat" },
//!   "response": { "status": 200, "chunks": [{ "json": { "model": { "$placeholder": "model" } } }] }
//! }"#)?;
//! assert_eq!(recording.response.body("small")?, br#"{"model":"small"}"#);
//! # Ok::<(), wireproof_recordings::Error>(())
//! ```

pub mod cassettes;
mod chunk;
mod compression;
mod error;
mod expect;
mod file;
mod placeholder;
mod recording;
mod scrub;

pub use chunk::{Chunk, Content};
pub use compression::{MAX_BODY_BYTES, decompress};
pub use error::Error;
pub use expect::{Expect, ExpectedCall, ExpectedOutcome, ExpectedUsage};
pub use recording::{End, FORMAT, NEWEST_FORMAT, Operation, Origin, Recording, Request, Response};
pub use scrub::{Removed, Scrubber};
pub use wireproof_framing::Framing;
pub use wireproof_secrets::{Found, find_secrets};
