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
mod variables;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

pub use options::Options;
use serde_json::Value;
pub use variables::DUMMY_KEY;
use wireproof_fake_server::{FakeServer, Router, Tape};
pub use wireproof_fake_server::{Notice, Pace, Summary};
use wireproof_mapping::{Error, Result};
pub use wireproof_recordings::Request;

/// A running server, on a thread of its own. Dropping it stops it.
pub struct Server {
    router: Arc<Router>,
    /// None for a package's wire, and once finished.
    tape: Option<Tape>,
    origin: String,
    host: String,
    variables: BTreeMap<String, String>,
    _listener: FakeServer,
}

impl Server {
    /// Serves the wire of a bundled package, or of the package at a path.
    pub fn package(spelling: &str) -> Result<Self> {
        Options::default().package(crate::find_package(spelling, None, &crate::shelf())?).start()
    }

    /// Replays the recordings in `folder`. End the test with [`Self::finish`], which fails if a request missed.
    pub fn replay(folder: impl Into<PathBuf>) -> Result<Self> {
        Options::default().replay(folder).start()
    }

    /// The base URL, as a connection would give it.
    pub fn host(&self) -> &str {
        &self.host
    }

    /// The host without its path.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// The environment variables that point a program's SDKs at this server.
    pub fn variables(&self) -> &BTreeMap<String, String> {
        &self.variables
    }

    /// Queues a reply, or a list of them, for the next requests to [`Self::host`].
    pub fn queue(&self, replies: Value) -> Result<()> {
        self.router
            .queue("", replies)
            .map_err(|why| Error::new("serve.bad_reply", format!("nothing was queued: {why}")))
    }

    /// The requests to [`Self::host`], oldest first, with `{key}` for their credentials.
    pub fn requests(&self) -> Vec<Request> {
        self.router.requests("")
    }

    /// Forgets the queue, the requests and the place among the recordings.
    pub fn reset(&self) {
        self.router.reset("");
    }

    /// Stops the server after a test that passed, and writes what it recorded. It fails, and writes nothing, if any
    /// request was neither replayed nor recorded.
    pub fn finish(mut self) -> Result<Summary> {
        let summary = self.tape.take().map(|tape| tape.finish(true)).unwrap_or_default();
        let requests = match summary.faults {
            0 => return Ok(summary),
            1 => "1 request was".to_owned(),
            count => format!("{count} requests were"),
        };
        let first = summary.first_faults.first().map_or("", String::as_str);
        let error = Error::new("serve.miss", format!("{requests} neither replayed nor recorded; the first: {first}"))
            .detail("count", summary.faults)
            .detail("faults", summary.first_faults.clone());
        Err(if summary.discarded > 0 { error.note("this run's recordings were not kept") } else { error })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some(count @ 1..) = self.tape.take().map(|tape| tape.finish(false).discarded) {
            // There is no caller left to tell.
            let _ = writeln!(
                std::io::stderr(),
                "wireproof: the test did not finish well; new recordings not kept: {count}"
            );
        }
    }
}

impl std::fmt::Debug for Server {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Server").field("host", &self.host).finish_non_exhaustive()
    }
}
