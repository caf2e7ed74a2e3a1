//! A loopback HTTP server that sends scripted, replayed or proxied bytes.
//!
//! ```
//! use wireproof_fake_server::{FakeServer, Received, Reply};
//!
//! let server = FakeServer::start(|_: &Received| Reply::new(200).send("hello"))?;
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
pub use reply::{End, Gate, Reply, Responder, Step};
pub use router::{Router, Session};
pub use server::FakeServer;
pub use tape::{Notice, Pace, Summary, Tape, TapeError, TapeOptions};
