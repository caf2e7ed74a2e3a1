//! A reply that is passed on as it arrives from elsewhere.

use std::sync::{Arc, Mutex};

use bytes::Bytes;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::{End, Reply, lock};

/// Either a `Whole`, or a `Head`, any `Data`, and an `End`.
#[derive(Debug)]
pub(crate) enum Part {
    Whole(Reply),
    Head(Reply),
    Data(Bytes),
    End(End),
}

/// Unbounded, so that a slow client can't change the pace that is recorded. The sender limits the total size.
pub(crate) type Parts = UnboundedReceiver<Part>;

#[derive(Debug, Clone)]
pub(crate) struct Relay(Arc<Mutex<Option<Parts>>>);

impl Relay {
    /// A reply, and the way to supply it.
    pub(crate) fn open() -> (Reply, UnboundedSender<Part>) {
        let (sender, parts) = unbounded_channel();
        (Reply { relay: Some(Self(Arc::new(Mutex::new(Some(parts))))), ..Reply::new(502) }, sender)
    }

    /// Waits for the head, and hands over the rest.
    pub(crate) async fn head(self) -> (Reply, Option<Parts>) {
        let mut parts = lock(&self.0).take();
        let first = if let Some(parts) = &mut parts { parts.recv().await } else { None };
        match first {
            Some(Part::Whole(reply)) => (reply, None),
            Some(Part::Head(head)) => (head, parts),
            _ => (Reply::complaint(502, "upstream_failed", "the server is stopping"), None),
        }
    }
}
