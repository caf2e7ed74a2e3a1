//! What a server is to serve, and how.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;
use wireproof_fake_server::{Listener, Notice, Pace, TapeOptions};
use wireproof_mapping::{Error, Package, Result, Shelf, codes};
use wireproof_stand_in::Setup;

/// What a [`Server`](super::Server) serves: the wires of packages, recordings, or both. Scripted replies go ahead of
/// recordings.
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    pub(super) address: Option<SocketAddr>,
    pub(super) packages: Vec<Package>,
    /// Where their dialects are found, if not only among the bundled packages.
    pub(super) shelf: Option<Shelf>,
    pub(super) setup: Setup,
    pub(super) pace: Pace,
    pub(super) tape: TapeOptions,
    /// Each URL, with its package if it names one.
    pub(super) upstreams: Vec<(Option<String>, String)>,
    pub(super) record_folder: PathBuf,
    pub(super) listener: Option<Listener>,
    pub(super) allowed_hosts: Vec<String>,
    pub(super) allowed_origins: Vec<String>,
    pub(super) replays: bool,
    pub(super) records: bool,
    pub(super) writes_at_once: bool,
    pub(super) validates: bool,
    pub(super) logs_requests: bool,
    pub(super) prunes: bool,
    pub(super) fails_on_unused: bool,
}

impl std::fmt::Debug for Options {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        // An upstream's URL may hold a key.
        f.debug_struct("Options").field("address", &self.address).field("tape", &self.tape).finish_non_exhaustive()
    }
}

impl Options {
    /// Serves this package's wire, in place of any named before.
    pub fn package(self, package: Package) -> Self {
        self.packages([package])
    }

    #[doc(hidden)]
    pub fn dialects_from(self, shelf: Shelf) -> Self {
        Self { shelf: Some(shelf), ..self }
    }

    /// Serves the wires of all these packages. Each has [a host](super::Server::hosts) of its own.
    pub fn packages(self, packages: impl IntoIterator<Item = Package>) -> Self {
        Self { packages: packages.into_iter().collect(), ..self }
    }

    /// Answers with this case, unless a request names another or a reply is queued.
    pub fn case(self, case: impl Into<String>) -> Self {
        self.reply(Value::String(case.into()))
    }

    /// Answers with this reply, written as for [`Server::queue`](super::Server::queue), in place of a case.
    pub fn reply(mut self, reply: Value) -> Self {
        self.setup.standing = Some(reply);
        self
    }

    /// Answers with the replies in a JSON, YAML or TOML file, each as often as its `when` matches.
    pub fn replies(mut self, file: impl Into<PathBuf>) -> Self {
        self.setup.replies_files.push(file.into());
        self
    }

    /// Makes [`Server::finish`](super::Server::finish) fail if a request had no scripted reply or recording, or if a
    /// queued reply was never used.
    pub fn strict(mut self) -> Self {
        self.setup.is_strict = true;
        self
    }

    /// Takes requests from this host's web pages, and requests that name it as their `Host`. `*` stands for any.
    pub fn allow_origin(mut self, host: impl Into<String>) -> Self {
        self.allowed_origins.push(host.into());
        self
    }

    /// Offers [proxy variables](super::Server::guard) that stop a client from reaching any host but loopback and
    /// `allowed_hosts`.
    pub fn guard(mut self, allowed_hosts: impl IntoIterator<Item = String>) -> Self {
        self.setup.is_guarded = true;
        Self { allowed_hosts: allowed_hosts.into_iter().collect(), ..self }
    }

    /// Rejects each request that the package's provider would reject, with that provider's error.
    pub fn validate(self) -> Self {
        Self { validates: true, ..self }
    }

    /// Replays the recordings in `folder`.
    pub fn replay(self, folder: impl Into<PathBuf>) -> Self {
        Self { tape: self.tape.replay(folder), replays: true, ..self }
    }

    /// Forwards to the base URL `upstream` whatever isn't replayed, and records it in `folder`.
    pub fn record(self, folder: impl Into<PathBuf>, upstream: impl Into<String>) -> Self {
        Self { record_folder: folder.into(), upstreams: vec![(None, upstream.into())], records: true, ..self }
    }

    /// As [`record`](Self::record), for one of several packages. They all share one folder.
    pub fn record_package(
        mut self,
        folder: impl Into<PathBuf>,
        package: impl Into<String>,
        upstream: impl Into<String>,
    ) -> Self {
        self.upstreams.push((Some(package.into()), upstream.into()));
        Self { record_folder: folder.into(), records: true, ..self }
    }

    /// Writes each recording as it ends, and not only at [`Server::finish`](super::Server::finish).
    pub fn write_at_once(self) -> Self {
        Self { writes_at_once: true, ..self }
    }

    /// Keeps the new recordings of a failed test aside, for [`accept`](super::accept), and doesn't throw them away.
    pub fn set_aside(self) -> Self {
        Self { tape: self.tape.set_aside(), ..self }
    }

    /// Makes [`Server::finish`](super::Server::finish) remove the recordings that no request used.
    pub fn prune(self) -> Self {
        Self { prunes: true, ..self }
    }

    /// Makes [`Server::finish`](super::Server::finish) fail if there are recordings that no request used.
    pub fn fail_on_unused(self) -> Self {
        Self { fails_on_unused: true, ..self }
    }

    /// Trusts the PEM certificates in `file`, besides the system's, to vouch for the upstream.
    pub fn ca_file(self, file: impl Into<PathBuf>) -> Self {
        Self { tape: self.tape.ca_file(file), ..self }
    }

    /// Leaves out of matching a JSONPath in the request's body, or `?name` in its query.
    pub fn ignore(self, place: impl Into<String>) -> Self {
        Self { tape: self.tape.ignore(place), ..self }
    }

    /// Leaves out of matching whatever this regular expression finds in a request's texts.
    pub fn ignore_text(self, pattern: impl Into<String>) -> Self {
        Self { tape: self.tape.ignore_text(pattern), ..self }
    }

    /// Sets how fast a reply's chunks are sent.
    pub fn pace(self, pace: Pace) -> Self {
        Self { pace, ..self }
    }

    /// Listens here, and not on a free loopback port.
    pub fn address(self, address: SocketAddr) -> Self {
        Self { address: Some(address), ..self }
    }

    /// Calls `listener` with each miss and each file written.
    pub fn on_notice(self, listener: impl Fn(&Notice) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// Tells [that listener](Self::on_notice) of every request too.
    pub fn log_requests(self) -> Self {
        Self { logs_requests: true, ..self }
    }

    pub(super) fn has_tape(&self) -> bool {
        self.replays || self.records
    }

    /// Refuses options that don't go together.
    pub(super) fn check(&self) -> Result<()> {
        let wrong = |message: &str, remedy: &str| Err(Error::new(codes::CLI_USAGE, message).remedy(remedy));
        let names = Vec::from_iter(self.packages.iter().map(Package::plain_name));
        let is_scripted = self.validates || !self.setup.replies_files.is_empty();

        if names.is_empty() && is_scripted {
            return wrong("--replies and --validate need a package's wire", "name the package before them");
        }
        if let Some((_, name)) =
            names.iter().enumerate().find(|(position, name)| names.split_at(*position).0.contains(name))
        {
            return wrong(&format!("the package {name} is named twice"), "name it once");
        }
        if self.setup.standing.is_some() && self.has_tape() {
            return wrong(
                "a server that has recordings has no cases that answer every request",
                "leave out --case and --reply; a queued reply or a --replies file goes ahead of a recording",
            );
        }
        if self.pace == Pace::Recorded && !self.replays {
            return wrong("only a replay has a recorded pace", "give --pace a number of milliseconds");
        }

        for (position, (package, _)) in self.upstreams.iter().enumerate() {
            let example = format!("write --upstream {}=URL", names.first().unwrap_or(&"PACKAGE"));
            match package {
                None if names.len() > 1 => {
                    return wrong("each of several packages has an upstream of its own", &example);
                }
                Some(name) if !names.contains(&name.as_str()) => {
                    return wrong("an upstream is for a package that isn't served", &example);
                }
                _ if self.upstreams.iter().take(position).any(|(earlier, _)| earlier == package || names.len() < 2) => {
                    return wrong("a package has two upstreams", "give it one");
                }
                _ => {}
            }
        }
        Ok(())
    }
}
