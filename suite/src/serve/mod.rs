//! A package's wire as a server for any client: named cases, and replies queued by a test.

mod cache;
mod cases;
mod cue;
mod example;
mod queued;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use serde_json::Value;
use wireproof_fake_server::{Received, Reply, Session};
use wireproof_mapping::{Error, Operation, Package, Result, Shelf};

use self::cache::Cache;
use self::cue::Cue;
use crate::Stage;
use crate::stage::{body_of, repeats_version};

/// How many replies one prefix may have waiting.
const MAX_QUEUED: usize = 10_000;

/// Answers as a package's provider would. Clones share their staged replies.
#[derive(Debug, Clone)]
pub struct StandIn(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    stage: Stage,
    /// The reply when none is queued or named.
    standing: Cue,
    pace: Option<Duration>,
    cache: Mutex<Cache>,
}

impl StandIn {
    /// A stand-in that gives `standing`, a case's name or a reply as a test would queue it, unless a request says
    /// otherwise. It waits `pace` between a stream's chunks.
    pub fn new(package: &Package, shelf: &Shelf, standing: Option<Value>, pace: Option<Duration>) -> Result<Self> {
        let standing = match standing {
            None => Cue::default(),
            Some(Value::String(case)) => cases::cue(&case)?,
            Some(reply) => queued::cue(reply).map_err(|why| Error::new("serve.bad_reply", why))?,
        };
        let stage = Stage::new(package, shelf)?;
        Ok(Self(Arc::new(Shared { stage, standing, pace, cache: Mutex::default() })))
    }

    /// The stage that it takes its replies from.
    pub fn stage(&self) -> &Stage {
        &self.0.stage
    }

    /// A session for a router, with nothing queued.
    pub fn session(&self) -> Box<dyn Session> {
        Box::new(Queue { shared: Arc::clone(&self.0), cues: VecDeque::new() })
    }
}

impl Shared {
    fn operation_of(&self, request: &Received) -> Option<Operation> {
        self.stage.operation_of(request).filter(|_| request.method == "POST" && !repeats_version(request.path()))
    }

    fn perform(&self, cue: &Cue, request: &Received) -> Reply {
        let Some(operation) = self.operation_of(request) else { return self.unknown_path(request) };
        if !body_of(request).is_object() {
            return Reply::complaint(400, "bad_request", "the request's body isn't a JSON object");
        }
        let schema = || example::schema_in(&request.body, &self.stage.schema_places(request));
        let reply = self.stage.reply(&cue.script_for(operation, schema), request);
        reply.map_or_else(|error| complaint("cannot_stage", &error), |reply| cue.deliver(reply, operation, self.pace))
    }

    fn unknown_path(&self, request: &Received) -> Reply {
        let name = self.stage.package().map_or("the package", Package::plain_name);
        let message = format!(
            "{} {} is not a generate, stream or embed request of {name}; for other requests use --record and --replay",
            request.method,
            request.path().rsplit('@').next().unwrap_or_default(),
        );
        Reply::complaint(404, "unknown_path", &message)
    }

    fn perform_case(&self, case: &str, request: &Received) -> Reply {
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        cache.get_or_make(case, request, || match cases::cue(case) {
            _ if case.is_empty() => self.perform(&self.standing, request),
            Ok(cue) => self.perform(&cue, request),
            Err(error) => complaint("bad_case", &error),
        })
    }
}

fn complaint(code: &str, error: &Error) -> Reply {
    Reply::complaint(
        400,
        code,
        &error.remedy.iter().fold(error.to_string(), |text, remedy| format!("{text}; {remedy}")),
    )
}

struct Queue {
    shared: Arc<Shared>,
    cues: VecDeque<Cue>,
}

impl Session for Queue {
    fn respond(&mut self, request: &Received, case: Option<&str>) -> Reply {
        // A look at some other path, or an embedding on the way to an answer, must not use that answer up.
        let operation = if self.cues.is_empty() { None } else { self.shared.operation_of(request) };
        let position = operation.and_then(|operation| self.cues.iter().position(|cue| cue.suits(operation)));
        match position.and_then(|position| self.cues.remove(position)) {
            Some(cue) => self.shared.perform(&cue, request),
            None => self.shared.perform_case(case.unwrap_or_default(), request),
        }
    }

    fn queue(&mut self, replies: Value) -> Result<(), String> {
        let cues = queued::cues(replies)?;
        if self.cues.len() + cues.len() > MAX_QUEUED {
            return Err(format!("a queue holds at most {MAX_QUEUED} replies"));
        }
        self.cues.extend(cues);
        Ok(())
    }
}
