//! A loopback HTTP server that sends scripted, replayed or proxied bytes.
//!
//! ```
//! use wireproof_fake_server::{FakeServer, Received, HttpReply};
//!
//! let server = FakeServer::start(|_: &Received| HttpReply::new(200).send("hello"))?;
//! assert!(server.origin().starts_with("http://127.0.0.1:"));
//! # Ok::<(), std::io::Error>(())
//! ```

mod body;
mod connection;
mod journal;
mod lock;
mod received;
mod reply;
mod route;
mod router;
mod server;
mod shared;
mod socket;
mod tape;

pub use connection::MAX_REQUEST_BYTES;
pub use received::Received;
/// Its name in 0.1.0.
#[doc(hidden)]
pub use reply::HttpReply as Reply;
pub use reply::{End, Gate, HttpReply, Responder, Step};
pub use router::{Router, Session};
pub use server::FakeServer;
pub use tape::{Notice, Pace, Summary, Tape, TapeError, TapeOptions};
