//! The scripted upstream: a fake server, whose next reply a check decides.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use wireproof_fake_server::{FakeServer, HttpReply, Received, Responder, Session};
use wireproof_mapping::{Error, Operation, Package, Result, Shelf, codes};
use wireproof_secrets::{Keys, Secret, names};
use wireproof_stand_in::{RecordedWire, StandIn};

use super::admission::{Admission, Reader};
use super::tag::Tag;
use crate::observation::AtUpstream;
use crate::sdk::Sdk;

/// The key of every run against the fake. It opens nothing, and shows where a real one would go. It starts like no
/// word, since the start of a key is redacted too.
pub(crate) const CANARY: &str = "c4n4ry7f3a9c1e5b2d8046e0";
/// A driver that sends requests without end must not fill the memory before its deadline.
const MOST_REQUESTS_KEPT: usize = 10_000;
const MOST_KEYS_KEPT: usize = 64;

#[derive(Clone)]
pub(crate) struct Upstream {
    pub fake: Arc<FakeServer>,
    /// The wire of each operation, where it isn't the subject's primary one.
    pub(super) wires: BTreeMap<Operation, Arc<RecordedWire>>,
    pub(super) behind: Option<Arc<Behind>>,
}

/// What the fake has more when it stands behind a gateway.
pub(super) struct Behind {
    pub wire: Arc<RecordedWire>,
    pub sdk: Option<Sdk>,
    /// Answers whatever belongs to no running check, as `serve` would: health probes, lists of models, late retries.
    bystander: Mutex<Box<dyn Session>>,
    /// The keys that the gateway has sent. They may be real ones.
    keys: Mutex<BTreeSet<String>>,
}

impl Behind {
    fn answer_bystander(&self, request: &Received) -> HttpReply {
        lock(&self.bystander).respond(request, None)
    }

    fn note_keys(&self, request: &Received) {
        let headers = request.headers.iter().filter_map(|(name, value)| Some((name.as_str(), value.to_str().ok()?)));
        let query = request.target.split(['?', '&']).skip(1).filter_map(|pair| pair.split_once('='));
        let mut keys = lock(&self.keys);
        for (_, value) in headers.chain(query).filter(|(name, _)| *name == "key" || names::is_credential(name)) {
            // A signature differs in every request.
            if keys.len() < MOST_KEYS_KEPT {
                keys.insert(names::split_scheme(value).1.to_owned());
            }
        }
    }
}

impl Upstream {
    pub fn start() -> Result<Self> {
        let fake = start_fake(HttpReply::complaint(503, "idle", "no check is running"))?;
        Ok(Self { fake: Arc::new(fake), wires: BTreeMap::new(), behind: None })
    }

    /// The fake that a gateway calls at `port`, on the wire of `dialect`.
    pub fn behind_gateway(dialect: &Package, port: u16, shelf: &Shelf) -> Result<Self> {
        let behind = Arc::new(Behind {
            wire: Arc::new(RecordedWire::new(dialect)?),
            sdk: Sdk::of(dialect, shelf)?,
            bystander: Mutex::new(StandIn::new(dialect, shelf, None, None)?.validating().session()),
            keys: Mutex::default(),
        });
        let idle = behind.clone();
        let respond = move |request: &Received| {
            idle.note_keys(request);
            idle.answer_bystander(request)
        };
        let fake = FakeServer::start_at(port, respond).map_err(|error| {
            Error::new(codes::IO_FAILED, format!("the fake can't listen on 127.0.0.1:{port}: {error}"))
                .remedy("stop what listens there, or give the gateway and --upstream-port another port")
        })?;
        Ok(Self { fake: Arc::new(fake), wires: BTreeMap::new(), behind: Some(behind) })
    }

    /// Takes the keys that a gateway has sent so far out of a text.
    pub fn redactor(&self) -> impl Fn(&str) -> String + Send + Sync + use<> {
        let behind = self.behind.clone();
        move |text| match &behind {
            Some(behind) => Keys::in_messages(lock(&behind.keys).iter().map(String::as_str)).redact(text),
            None => text.to_owned(),
        }
    }

    pub(super) fn keys_seen(&self) -> Vec<Secret> {
        self.behind.iter().flat_map(|behind| lock(&behind.keys).clone()).map(Secret::new).collect()
    }

    /// While `call` runs, `responder` answers the requests that `reader` admits. Tells what came and went. Behind a
    /// gateway, only the requests with `tag` are the call's.
    pub(super) async fn answering<T>(
        &self,
        reader: Reader,
        tag: Option<Tag>,
        responder: impl Responder,
        call: impl Future<Output = T>,
    ) -> (T, AtUpstream) {
        let seen = Arc::new(Mutex::new(AtUpstream::default()));
        let (kept, behind) = (seen.clone(), self.behind.clone());
        self.fake.set_responder(move |request: &Received| {
            let mut untagged = None;
            if let Some((behind, tag)) = behind.as_ref().zip(tag.as_ref()) {
                behind.note_keys(request);
                untagged = tag.taken_from(request);
                if untagged.is_none() {
                    let reply = behind.answer_bystander(request);
                    if !matches!(reader.admit(request), Admission::NoCall) {
                        lock(&kept).stray = Some((request.clone(), reply.clone()));
                    }
                    return reply;
                }
            }
            let request = untagged.as_ref().unwrap_or(request);
            let admission = reader.admit(request);
            let reply = match (&admission, &behind) {
                (Admission::NoCall, Some(behind)) => behind.answer_bystander(request),
                (Admission::NoCall, None) => {
                    HttpReply::complaint(404, codes::STAGE_UNKNOWN_PATH, "the dialect has no such path")
                }
                (Admission::Rejected(_, reply), _) => reply.clone(),
                (Admission::Accepted(_), _) => responder.respond(request),
            };
            keep(&mut lock(&kept), request, admission, &reply);
            reply
        });
        let result = call.await;
        self.fake.take_journal();
        (result, std::mem::take(&mut lock(&seen)))
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn keep(seen: &mut AtUpstream, request: &Received, admission: Admission, reply: &HttpReply) {
    if seen.requests.len() + seen.other_requests.len() >= MOST_REQUESTS_KEPT {
        return;
    }
    match admission {
        Admission::NoCall => return seen.other_requests.push(request.clone()),
        Admission::Rejected(rejection, _) => seen.rejection = Some(rejection),
        Admission::Accepted(call) => {
            seen.rejection = None;
            seen.read.extend(call.map(|call| *call));
        }
    }
    seen.requests.push(request.clone());
    seen.sent = Some(reply.clone());
}

pub(super) fn start_fake(responder: impl Responder) -> Result<FakeServer> {
    FakeServer::start(responder).map_err(|error| {
        Error::new(codes::IO_FAILED, format!("the fake server can't listen on 127.0.0.1: {error}"))
            .remedy("allow this program to open a port on loopback")
    })
}
