//! What a call has to say while it runs.

use std::sync::Arc;

/// The kind of a message about a call in progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// Something went wrong that doesn't fail the call.
    Warning,
    /// Why the call is taking longer, such as a retry.
    Progress,
    /// Each request's address and status.
    Detail,
    /// Bodies, and an adapter's log.
    Trace,
}

/// Takes messages about calls in progress. They are redacted, but may hold a provider's text.
pub type Notify = Arc<dyn Fn(Notice, &str) + Send + Sync>;
