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
mod encoder;
mod error;
mod event;
mod framing;
mod lines;
mod sse;

pub use binary::{rewrite_frame, split_frames};
pub use decoder::{Decoder, decode};
pub use encoder::encode;
pub use error::Error;
pub use event::{Event, MAX_EVENT_BYTES};
pub use framing::Framing;
