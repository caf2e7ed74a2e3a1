//! The HTTP API under `/_wireproof/`, by which a test controls its prefix.

use std::sync::{Mutex, OnceLock};

use serde_json::{Value, json};
use wireproof_recordings::Request;

use super::prefixes::{Entry, Prefixes};
use crate::lock::lock;
use crate::route::Route;
use crate::{HttpReply, Received};

type ReadCall = dyn Fn(&Received) -> Option<Value> + Send + Sync;

pub(super) struct Control {
    pub prefixes: Mutex<Prefixes>,
    /// The paths of the hosts that clients are given.
    pub base_paths: Vec<String>,
    pub read_call: Box<ReadCall>,
    pub description: OnceLock<Value>,
}

impl Control {
    /// Acts on the prefix called `name`: on all of it, or on one package's part.
    pub fn respond(&self, request: &Received, route: &Route<'_>, name: &str, package: Option<&str>) -> HttpReply {
        let wrong = |status, message| HttpReply::complaint(status, "bad_control", message);
        // Taking any other prefix for the plain host would mix tests that believe themselves apart.
        let path = route.unmarked.as_deref().and_then(|target| target.split('?').next()).unwrap_or_default();
        let path = path.trim_end_matches('/');
        if !path.is_empty() && self.base_paths.iter().all(|own| own != path) {
            return wrong(404, "a prefix with a state of its own is written /_test/NAME, with %2F for a slash in NAME");
        }
        let done = || HttpReply::json(200, &json!({ "ok": true }));
        match (request.method.as_str(), route.control.unwrap_or_default()) {
            ("POST", "queue") => match self.queue(request, name, &route.test, package) {
                Ok(()) => done(),
                Err(why) => HttpReply::complaint(400, "bad_script", &format!("nothing was queued: {why}")),
            },
            ("POST", "reset") => {
                self.reset(name, &route.test, package);
                done()
            }
            ("GET", "requests") => {
                let (entries, dropped) = self.journal(name);
                let own =
                    entries.iter().filter(|entry| package.is_none() || entry.request.package.as_deref() == package);
                let requests = Vec::from_iter(own.map(|entry| self.shown(entry)));
                HttpReply::json(200, &json!({ "requests": requests, "dropped": dropped }))
            }
            ("GET", "status") => {
                let prefixes = lock(&self.prefixes);
                let status = prefixes.get(name).map(|prefix| (prefix.faults.clone(), prefix.session.unused()));
                let (faults, unused) = status.unwrap_or_default();
                HttpReply::json(200, &json!({ "faults": faults, "unused": unused }))
            }
            ("GET", "server") => self.description.get().map_or_else(done, |server| HttpReply::json(200, server)),
            (_, "queue" | "reset") => wrong(405, "use POST").header("allow", "POST"),
            (_, "requests" | "status" | "server") => wrong(405, "use GET").header("allow", "GET"),
            _ => wrong(404, "under /_wireproof/ are POST queue, POST reset, GET requests, GET status and GET server"),
        }
    }

    fn queue(&self, request: &Received, name: &str, test: &str, package: Option<&str>) -> Result<(), String> {
        let replies = serde_json::from_slice(&request.plain_body()?).map_err(|error| format!("not JSON: {error}"))?;
        lock(&self.prefixes).with(name, test, |prefix| match package {
            Some(package) => prefix.session.queue_for(package, replies),
            None => prefix.session.queue(replies),
        })
    }

    fn reset(&self, name: &str, test: &str, package: Option<&str>) {
        let mut prefixes = lock(&self.prefixes);
        let Some(package) = package else { return prefixes.remove(name) };
        prefixes.with(name, test, |prefix| {
            prefix.session.reset_for(package);
            prefix.journal.retain(|entry| entry.request.package.as_deref() != Some(package));
        });
    }

    /// A prefix's requests, and how many earlier ones were dropped.
    pub fn journal(&self, name: &str) -> (Vec<Entry>, u64) {
        let prefixes = lock(&self.prefixes);
        let Some(prefix) = prefixes.get(name) else { return Default::default() };
        (prefix.journal.iter().cloned().collect(), prefix.journal.dropped())
    }

    /// It is read from the scrubbed request, so that it shows no more than that does.
    pub fn call_in(&self, entry: &Entry, scrubbed: &Request) -> Option<Value> {
        let request = Received::new(&scrubbed.method, &scrubbed.path, scrubbed.body.as_ref()?.to_string());
        (self.read_call)(&Received { package: entry.request.package.clone(), ..request })
    }

    fn shown(&self, entry: &Entry) -> Value {
        let request = entry.scrubbed();
        let mut shown = json!(request);
        if let Some(members) = shown.as_object_mut() {
            let more = [
                ("call", self.call_in(entry, &request).into()),
                ("package", entry.request.package.as_deref().into()),
                ("status", entry.status.known().into()),
                ("answered_by", entry.source.as_deref().into()),
            ];
            let lost = entry.has_lost_body().then_some(("body_dropped", Value::Bool(true)));
            members.extend(more.into_iter().chain(lost).map(|(name, value)| (name.to_owned(), value)));
        }
        shown
    }
}
