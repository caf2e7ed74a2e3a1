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
mod cors;
mod faults;
mod health;
mod journal;
mod lock;
mod notice;
mod received;
mod reply;
mod route;
mod router;
mod server;
mod session;
mod shared;
mod socket;
mod tape;

pub use connection::MAX_REQUEST_BYTES;
pub use notice::Notice;
pub use received::Received;
/// Its name in 0.1.0.
#[doc(hidden)]
pub use reply::HttpReply as Reply;
pub use reply::{End, Gate, HttpReply, Responder, Step};
pub use router::Router;
pub use server::FakeServer;
pub use session::Session;
pub use tape::{Pace, Summary, Tape, TapeError, TapeOptions};
// What only `wireproof serve` needs.
#[doc(hidden)]
pub use {cors::Visitors, faults::Faults, health::health_check, notice::Listener, tape::accept_set_aside};
