//! How a tape is set up, and what can be wrong with that.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::{Listener, Notice};

/// What a [`super::Tape`] replays and records. With both, only what is missing is recorded.
#[derive(Clone, Default)]
pub struct TapeOptions {
    pub(super) replay: Option<PathBuf>,
    pub(super) record: Option<PathBuf>,
    pub(super) upstream: Option<String>,
    pub(super) ca_file: Option<PathBuf>,
    pub(super) ignore: Vec<String>,
    pub(super) pace: Pace,
    pub(super) base_path: String,
    pub(super) hold: bool,
    pub(super) sets_aside: bool,
    pub(super) ignore_text: Vec<String>,
    /// Empty unless several packages are served.
    pub(super) packages: Vec<PackageHost>,
    /// The one package that is served, if there is just one.
    pub(super) sole_package: Option<String>,
    pub(super) on_notice: Option<Listener>,
}

/// One of several packages that share a tape.
#[derive(Clone)]
pub(super) struct PackageHost {
    pub name: String,
    pub base_path: String,
    pub upstream: Option<String>,
}

impl TapeOptions {
    /// Replays the recordings in `folder`.
    #[must_use]
    pub fn replay(self, folder: impl Into<PathBuf>) -> Self {
        Self { replay: Some(folder.into()), ..self }
    }

    /// Forwards requests to the base URL `upstream`, and records the exchanges in `folder`.
    #[must_use]
    pub fn record(self, folder: impl Into<PathBuf>, upstream: impl Into<String>) -> Self {
        Self { upstream: Some(upstream.into()), ..self.record_packages(folder) }
    }

    /// Trusts the PEM certificates in `file`, besides the system's, to vouch for the upstream.
    #[must_use]
    pub fn ca_file(self, file: impl Into<PathBuf>) -> Self {
        Self { ca_file: Some(file.into()), ..self }
    }

    /// Leaves out of matching a JSONPath in the request's body, or `?name` in its query.
    #[must_use]
    pub fn ignore(mut self, place: impl Into<String>) -> Self {
        self.ignore.push(place.into());
        self
    }

    /// Leaves out of matching whatever this regular expression finds in a request's texts.
    #[must_use]
    pub fn ignore_text(mut self, pattern: impl Into<String>) -> Self {
        self.ignore_text.push(pattern.into());
        self
    }

    /// Keeps the held recordings of a failed run aside, and doesn't throw them away.
    #[must_use]
    pub fn set_aside(self) -> Self {
        Self { sets_aside: true, ..self }
    }

    /// Adds one of several packages, which has a subfolder, a base path and an upstream of its own.
    #[doc(hidden)]
    #[must_use]
    pub fn package(mut self, name: String, base_path: String, upstream: Option<String>) -> Self {
        self.packages.push(PackageHost { name, base_path, upstream });
        self
    }

    /// Names the one package that is served.
    #[doc(hidden)]
    #[must_use]
    pub fn sole_package(self, name: String) -> Self {
        Self { sole_package: Some(name), ..self }
    }

    /// Records in `folder` what each package's upstream answers.
    #[doc(hidden)]
    #[must_use]
    pub fn record_packages(self, folder: impl Into<PathBuf>) -> Self {
        Self { record: Some(folder.into()), ..self }
    }

    /// Sets how fast chunks are replayed.
    #[must_use]
    pub fn pace(self, pace: Pace) -> Self {
        Self { pace, ..self }
    }

    /// Sets the path of the host that clients are given, such as `/v1`. Recordings are relative to it, and an upstream
    /// that has no path gets it.
    #[must_use]
    pub fn base_path(self, path: &str) -> Self {
        Self { base_path: path.trim_end_matches('/').to_owned(), ..self }
    }

    /// Writes nothing until [`super::Tape::finish`] says that the recordings are worth keeping.
    #[must_use]
    pub fn hold(self, hold: bool) -> Self {
        Self { hold, ..self }
    }

    /// Calls `listener` with each [`Notice`].
    #[must_use]
    pub fn on_notice(self, listener: impl Fn(&Notice) + Send + Sync + 'static) -> Self {
        Self { on_notice: Some(Arc::new(listener)), ..self }
    }

    /// Whether a request may ask for the recordings in a package's subfolder.
    pub(super) fn serves(&self, package: &str) -> bool {
        let mut served = self.packages.iter().map(|own| &own.name).chain(&self.sole_package).peekable();
        package.is_empty() || served.peek().is_none() || served.any(|name| name == package)
    }

    pub(super) fn notify(&self, notice: &Notice) {
        self.on_notice.iter().for_each(|listener| listener(notice));
    }

    /// `target` without the base path of its package's host.
    pub(super) fn relative<'a>(&self, target: &'a str, package: &str) -> Cow<'a, str> {
        let own = self.packages.iter().find(|own| own.name == package);
        match target.strip_prefix(own.map_or(&self.base_path, |own| &own.base_path)) {
            Some(rest) if rest.starts_with('/') => rest.into(),
            Some(rest) if rest.is_empty() || rest.starts_with('?') => format!("/{rest}").into(),
            _ => target.into(),
        }
    }
}

impl std::fmt::Debug for TapeOptions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TapeOptions").field("replay", &self.replay).finish_non_exhaustive()
    }
}

/// How fast a reply's chunks are sent.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pace {
    /// Without waiting.
    #[default]
    AtOnce,
    /// As fast as they were recorded.
    Recorded,
    /// With this long between them.
    Every(Duration),
}

/// Why a tape can't be opened.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TapeError {
    /// A file or folder can't be read or made.
    #[error("can't {action} {}: {source}", path.display())]
    Io {
        /// What was tried.
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: std::io::Error,
    },
    /// A file is not a recording.
    #[error("{}: {source}", path.display())]
    Recording {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        source: wireproof_recordings::Error,
    },
    /// A place to ignore is neither a JSONPath nor a query's member.
    #[error("`{0}` is not a place in a request")]
    Place(String),
    /// A place to ignore would match too much. The second text gives the limit.
    #[error("`{0}` is beyond the limits of a place: {1}")]
    CostlyPlace(String, String),
    /// A pattern to ignore is no regular expression.
    #[error("a pattern to ignore can't be read: {0}")]
    Pattern(String),
    /// The upstream can't be used. The text says why, and never repeats its URL, which may hold a key.
    #[error("the upstream {0}")]
    Upstream(String),
}

impl TapeError {
    pub(super) fn io(action: &'static str, path: impl Into<PathBuf>) -> impl FnOnce(std::io::Error) -> Self {
        move |source| Self::Io { action, path: path.into(), source }
    }
}
