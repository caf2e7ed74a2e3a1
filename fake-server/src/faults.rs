//! The requests that fail a run, whatever its tests say.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::lock::lock;
use crate::{HttpReply, Listener, Notice, Received};

/// How many faults are kept in words.
pub(crate) const MAX_FAULTS_KEPT: usize = 20;

/// The faults of one run. Clones count together.
#[derive(Clone, Default)]
pub struct Faults {
    /// Their count, and the first of them.
    seen: Arc<Mutex<(u64, Vec<String>)>>,
    /// It is called with no lock held, so its panic leaves nothing half done.
    listener: Arc<AssertUnwindSafe<Option<Listener>>>,
}

impl fmt::Debug for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Faults").field("count", &self.count()).finish_non_exhaustive()
    }
}

impl Faults {
    /// None yet. `listener` hears of each.
    pub fn new(listener: Option<Listener>) -> Self {
        Self { listener: Arc::new(AssertUnwindSafe(listener)), ..Self::default() }
    }

    /// How many there have been.
    pub fn count(&self) -> u64 {
        lock(&self.seen).0
    }

    /// The first of them, in words.
    pub fn first(&self) -> Vec<String> {
        lock(&self.seen).1.clone()
    }

    pub(crate) fn add(&self, message: &str) {
        {
            let (count, first) = &mut *lock(&self.seen);
            *count += 1;
            if first.len() < MAX_FAULTS_KEPT {
                first.push(message.to_owned());
            }
        }
        self.listener.iter().for_each(|listener| listener(&Notice::Fault(message.to_owned())));
    }

    /// Counts a fault, and gives the reply that tells the client of it.
    pub fn complain(&self, status: u16, code: &str, message: &str, details: Value) -> HttpReply {
        self.count_for(HttpReply::detailed_complaint(status, code, message, details), message)
    }

    /// Counts a fault, and marks `reply` as the answer to it.
    pub fn count_for(&self, reply: HttpReply, message: &str) -> HttpReply {
        self.add(message);
        HttpReply { fault: Some(message.to_owned()), ..reply }
    }

    /// Refuses a request that takes this server for a proxy to another host.
    pub fn stop_bypass(&self, request: &Received) -> Option<HttpReply> {
        if request.target.starts_with('/') {
            return None;
        }
        let host = request.target.parse::<http::Uri>().ok().and_then(|uri| uri.host().map(str::to_owned));
        let message = format!(
            "a client tried to reach {} in place of this server, and was stopped; give it this server's host as its \
             base URL, or let that host through with --allow-host",
            host.as_deref().unwrap_or("another host")
        );
        Some(self.complain(403, "bypass", &message, json!({ "host": host })))
    }
}
