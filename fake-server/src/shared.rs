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
            let head: usize = request.headers.iter().map(|(name, value)| name.as_str().len() + value.len()).sum();
            lock(journal).push(request.clone(), request.target.len() + head + request.body.len());
        }
        let responder = Arc::clone(&lock(&self.responder));
        responder.respond(&request)
    }
}
