//! What a server tells its user while it runs.

use std::path::PathBuf;
use std::sync::Arc;

/// Something that a user should hear of as it happens.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// A request that fails the run, such as one that was neither replayed nor recorded. The text says why.
    Fault(String),
    /// This file was written.
    Saved(PathBuf),
    /// A request and what answered it, in one line. Only a server that logs its requests says so.
    Request(String),
    /// A file was passed over. The text says which, and why.
    Skipped(String),
    /// A body was recorded without a secret that it held. The text says where, and what kind.
    Scrubbed(String),
}

/// Hears each notice.
pub type Listener = Arc<dyn Fn(&Notice) + Send + Sync>;
