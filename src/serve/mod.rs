//! The server of `wireproof serve`, for Rust tests.
//!
//! ```no_run
//! use serde_json::json;
//! use wireproof::serve::Server;
//!
//! let server = Server::package("acme")?;
//! server.queue(json!({ "text": "Paris" }))?;
//! // Give `server.host()` to the client under test, and make its call.
//! assert_eq!(server.requests().len(), 1);
//! # Ok::<(), wireproof::Error>(())
//! ```

mod options;
mod server;
mod start;
mod tape_errors;
mod variables;

pub use options::Options;
pub use server::{Server, accept};
pub use variables::DUMMY_KEY;
pub use wireproof_fake_server::{Notice, Pace, Summary};
pub use wireproof_recordings::Request;
