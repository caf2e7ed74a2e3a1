//! The scripted upstream: a fake server, whose next reply a check decides.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use wireproof_fake_server::{FakeServer, HttpReply, Received, Responder};
use wireproof_mapping::{Error, Operation, Result, codes};
use wireproof_stand_in::RecordedWire;

use crate::observation::AtUpstream;

/// The key of every run against the fake. It opens nothing, and shows where a real one would go. It starts like no
/// word, since the start of a key is redacted too.
pub(crate) const CANARY: &str = "c4n4ry7f3a9c1e5b2d8046e0";

#[derive(Clone)]
pub(crate) struct Upstream {
    pub fake: Arc<FakeServer>,
    /// The wire of each operation, where it isn't the subject's primary one.
    pub(super) wires: BTreeMap<Operation, Arc<RecordedWire>>,
}

impl Upstream {
    pub fn start() -> Result<Self> {
        let fake = start_fake(HttpReply::complaint(503, "idle", "no check is running"))?;
        Ok(Self { fake: Arc::new(fake), wires: BTreeMap::new() })
    }

    /// Answers with `responder` while `call` runs, and tells what came and went.
    pub(super) async fn answering<T>(
        &self,
        responder: impl Responder,
        call: impl Future<Output = T>,
    ) -> (T, AtUpstream) {
        let last_reply = Arc::new(Mutex::new(None));
        let kept = last_reply.clone();
        self.fake.set_responder(move |request: &Received| {
            let reply = responder.respond(request);
            *kept.lock().unwrap_or_else(PoisonError::into_inner) = Some(reply.clone());
            reply
        });
        self.fake.take_journal();
        let result = call.await;
        let sent = last_reply.lock().unwrap_or_else(PoisonError::into_inner).take();
        (result, AtUpstream { requests: self.fake.take_journal(), sent, placed: None })
    }
}

pub(super) fn start_fake(responder: impl Responder) -> Result<FakeServer> {
    FakeServer::start(responder).map_err(|error| {
        Error::new(codes::IO_FAILED, format!("the fake server can't listen on 127.0.0.1: {error}"))
            .remedy("allow this program to open a port on loopback")
    })
}
