//! What all connections of one server share.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use crate::journal::Journal;
use crate::lock::lock;
use crate::{HttpReply, Received, Responder};

pub(crate) struct Shared {
    pub(crate) address: SocketAddr,
    pub(crate) responder: Mutex<Arc<dyn Responder>>,
    pub(crate) journal: Option<Mutex<Journal<Received>>>,
}

impl Shared {
    pub(crate) fn respond(&self, request: Received) -> HttpReply {
        if let Some(journal) = &self.journal {
            lock(journal).push(request.detached(None), request.size());
        }
        let responder = Arc::clone(&lock(&self.responder));
        responder.respond(&request)
    }
}
