//! What a call has to say while it runs.

use std::fmt;
use std::sync::Arc;

use crate::Connection;

/// The kind of a message about a call in progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
#[derive(Clone)]
pub struct Notify {
    up_to: Notice,
    listener: Arc<Listener>,
}

type Listener = dyn Fn(Notice, &str) + Send + Sync;

impl Notify {
    /// Gives `listener` the kinds from `Warning` to `up_to`. Messages of later kinds are never made.
    pub fn new(up_to: Notice, listener: impl Fn(Notice, &str) + Send + Sync + 'static) -> Self {
        Self { up_to, listener: Arc::new(listener) }
    }

    /// Passes on a message of the caller's own, as it is.
    pub fn say(&self, kind: Notice, text: &str) {
        if kind <= self.up_to {
            (self.listener)(kind, text);
        }
    }

    /// The same, with each text put through `clean` first.
    #[doc(hidden)]
    pub fn through(self, clean: impl Fn(&str) -> String + Send + Sync + 'static) -> Self {
        Self::new(self.up_to, move |kind, text| self.say(kind, &clean(text)))
    }

    pub(crate) fn tell(&self, connection: &Connection, kind: Notice, text: impl FnOnce() -> String) {
        if kind <= self.up_to {
            (self.listener)(kind, &connection.redact(&text()));
        }
    }
}

impl fmt::Debug for Notify {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Notify").field("up_to", &self.up_to).finish_non_exhaustive()
    }
}
