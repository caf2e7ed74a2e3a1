//! What answers the requests under one prefix.

use serde_json::Value;

use crate::{HttpReply, Received};

/// What answers the requests under one prefix.
pub trait Session: Send + 'static {
    /// The reply to `request`, whose target has lost its markers. `case` is the one that it asked for.
    fn respond(&mut self, request: &Received, case: Option<&str>) -> HttpReply;

    /// Takes one reply, or a list of them, for later requests. The error says what is wrong with it.
    fn queue(&mut self, replies: Value) -> Result<(), String>;

    /// As [`queue`](Self::queue), for requests to one of several packages.
    #[doc(hidden)]
    fn queue_for(&mut self, _package: &str, replies: Value) -> Result<(), String> {
        self.queue(replies)
    }

    /// Forgets what it holds for one of several packages.
    #[doc(hidden)]
    fn reset_for(&mut self, _package: &str) {}

    /// The queued replies that still wait, in words.
    #[doc(hidden)]
    fn unused(&self) -> Vec<String> {
        Vec::new()
    }
}
