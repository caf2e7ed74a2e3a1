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
mod relay;
mod reply;
mod route;
mod router;
mod server;
mod tape;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use connection::MAX_REQUEST_BYTES;
pub use reply::{End, Gate, Received, Reply, Responder, Step};
pub use router::{Router, Session};
pub use server::FakeServer;
pub use tape::{Notice, Pace, Summary, Tape, TapeError, TapeOptions};

/// No update here leaves its state half made, so a responder's panic need not take the server with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
