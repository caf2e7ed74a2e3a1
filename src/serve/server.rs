//! A running server.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};
use wireproof_fake_server::{FakeServer, Faults, Router, Summary, Tape, accept_set_aside};
use wireproof_mapping::{Error, Result, codes};
use wireproof_recordings::Request;

use super::tape_errors::tape_error;

/// How many replies or files an error lists.
const MAX_LISTED: usize = 20;

/// A running server, on a thread of its own. Dropping it stops it.
pub struct Server {
    pub(super) router: Arc<Router>,
    /// None without recordings, and once finished.
    pub(super) tape: Option<Tape>,
    pub(super) origin: String,
    pub(super) host: String,
    pub(super) hosts: BTreeMap<String, String>,
    pub(super) variables: BTreeMap<String, String>,
    pub(super) unset: Vec<String>,
    pub(super) guard: BTreeMap<String, String>,
    pub(super) ending: Ending,
    pub(super) _listener: FakeServer,
}

/// What decides how a run ends.
pub(super) struct Ending {
    pub faults: Faults,
    pub is_strict: bool,
    pub has_tape: bool,
    pub prunes: bool,
    pub fails_on_unused: bool,
    pub record_folder: PathBuf,
}

impl Server {
    /// The base URL, as a connection would give it. With several packages it has the first one's path, and its queue and
    /// requests are those of them all.
    pub fn host(&self) -> &str {
        &self.host
    }

    /// Each package's own base URL, by its name.
    pub fn hosts(&self) -> &BTreeMap<String, String> {
        &self.hosts
    }

    /// The host without its path.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// The environment variables that point a program's SDKs at this server.
    pub fn variables(&self) -> &BTreeMap<String, String> {
        &self.variables
    }

    /// The environment variables that would keep a program's SDKs from using this server.
    pub fn variables_to_unset(&self) -> &[String] {
        &self.unset
    }

    /// The proxy variables that stop a program from reaching other hosts. Empty without
    /// [`Options::guard`](super::Options::guard).
    pub fn guard(&self) -> &BTreeMap<String, String> {
        &self.guard
    }

    /// All that a test needs to know of it, as `serve --json` prints it.
    #[doc(hidden)]
    pub fn description(&self) -> Value {
        let Self { host, origin, hosts, variables, unset, guard, ending, .. } = self;
        json!({ "ok": true, "host": host, "origin": origin, "hosts": hosts, "env": variables, "unset": unset, "guard": guard, "strict": ending.is_strict })
    }

    /// Whether any request has had an answer.
    #[doc(hidden)]
    pub fn has_answered(&self) -> bool {
        self.router.answered() > 0 || self.ending.faults.count() > 0
    }

    /// Queues a reply, or a list of them, for the next requests to [`Self::host`].
    ///
    /// ```no_run
    /// use serde_json::json;
    ///
    /// let server = wireproof::serve::Server::package("acme")?;
    /// // The first request is told to slow down, and its retry is answered.
    /// server.queue(json!([{ "case": "rate_limit" }, { "text": "Paris" }]))?;
    /// // A mistake is refused now, and not when a request comes.
    /// assert!(server.queue(json!({ "txet": "Paris" })).is_err());
    /// # Ok::<(), wireproof::Error>(())
    /// ```
    pub fn queue(&self, replies: Value) -> Result<()> {
        self.router
            .queue("", replies)
            .map_err(|why| Error::new(codes::SERVE_BAD_REPLY, format!("nothing was queued: {why}")))
    }

    /// The requests to [`Self::host`], oldest first, with `{key}` for their credentials.
    pub fn requests(&self) -> Vec<Request> {
        self.router.requests("")
    }

    /// The calls that those requests make, as the provider reads them: each is the journal's `call`.
    ///
    /// ```no_run
    /// let server = wireproof::serve::Server::package("acme")?;
    /// // Give `server.host()` to the client under test, and make its call.
    /// assert_eq!(server.calls()[0]["model"], "acme-small");
    /// # Ok::<(), wireproof::Error>(())
    /// ```
    pub fn calls(&self) -> Vec<Value> {
        self.router.calls("")
    }

    /// Forgets the queue, the requests and the place among the recordings.
    pub fn reset(&self) {
        self.router.reset("");
    }

    /// Stops the server after a test that passed, and writes what it recorded. It fails, and keeps no new recording, if
    /// any request was neither replayed nor recorded, or broke a [strict](super::Options::strict) run's rules.
    ///
    /// ```no_run
    /// let server = wireproof::serve::Options::default().replay("tests/recordings").start()?;
    /// // Give `server.host()` to the client under test, and make its calls.
    /// println!("{} replayed", server.finish()?.replayed);
    /// # Ok::<(), wireproof::Error>(())
    /// ```
    pub fn finish(mut self) -> Result<Summary> {
        let tape = self.tape.clone();
        let mut summary = self.settle()?;
        if self.ending.prunes
            && let Some(tape) = tape
        {
            // Tests that never reached this server say nothing of what they need.
            if self.has_answered() {
                summary.pruned = tape.prune().map_err(tape_error)?;
            }
        } else if self.ending.fails_on_unused && !summary.unused.is_empty() {
            let files = Vec::from_iter(summary.unused.iter().map(|path| path.display().to_string()));
            return Err(listing(codes::SERVE_UNUSED_RECORDING, "recordings that no request used", files)
                .remedy("remove them with --prune in place of --fail-unused"));
        }
        Ok(summary)
    }

    /// As [`finish`](Self::finish), when only some of the tests have run: no recording counts as unused.
    pub fn finish_partial(mut self) -> Result<Summary> {
        let mut summary = self.settle()?;
        summary.unused.clear();
        Ok(summary)
    }

    fn settle(&mut self) -> Result<Summary> {
        let unused = if self.ending.is_strict { self.router.unused() } else { vec![] };
        let summary = self.tape.take().map(|tape| tape.finish(unused.is_empty())).unwrap_or_default();
        let error = match self.ending.faults.count() {
            0 if unused.is_empty() => return Ok(summary),
            0 => listing(codes::SERVE_UNUSED_REPLY, "queued replies that no request used", unused)
                .remedy("remove each from its test, or mend its `when`"),
            count => self.missed(count),
        };
        Err(self.fate_of_recordings(&summary).into_iter().fold(error, Error::note))
    }

    fn missed(&self, count: u64) -> Error {
        let requests = if count == 1 { "1 request was".to_owned() } else { format!("{count} requests were") };
        let fate = if self.ending.has_tape {
            "neither replayed nor recorded"
        } else {
            "not answered from a script, or stopped by the guard"
        };
        let faults = self.ending.faults.first();
        let first = faults.first().map_or("", String::as_str);
        Error::new(codes::SERVE_MISS, format!("{requests} {fate}; the first: {first}"))
            .detail("count", count)
            .detail("faults", faults)
    }

    fn fate_of_recordings(&self, summary: &Summary) -> Option<String> {
        let folder = self.ending.record_folder.display();
        match (summary.set_aside, summary.discarded) {
            (0, 0) => None,
            (0, count) => Some(format!("new recordings not kept: {count}")),
            (count, _) => Some(format!(
                "new recordings set aside: {count}; to take them in, run `wireproof serve --accept {folder}`"
            )),
        }
    }
}

fn listing(code: &'static str, what: &str, items: Vec<String>) -> Error {
    let error = Error::new(code, format!("{what}: {}", items.len()));
    items.iter().take(MAX_LISTED).fold(error, Error::note).detail("unused", items)
}

/// Takes in the recordings that a failed run [set aside](super::Options::set_aside) in `folder`, and gives their paths.
pub fn accept(folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
    accept_set_aside(folder.as_ref()).map_err(tape_error)
}

impl Drop for Server {
    fn drop(&mut self) {
        let summary = self.tape.take().map(|tape| tape.finish(false)).unwrap_or_default();
        if let Some(fate) = self.fate_of_recordings(&summary) {
            // There is no caller left to tell.
            let _ = writeln!(std::io::stderr(), "wireproof: the test did not finish well; {fate}");
        }
    }
}

impl std::fmt::Debug for Server {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Server").field("host", &self.host).finish_non_exhaustive()
    }
}
