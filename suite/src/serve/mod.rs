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
use wireproof_mapping::{Error, Package, Result, Shelf, codes};

use self::cache::Cache;
use self::cue::Cue;
use crate::Stage;
use crate::stage::{Question, body_of, repeats_version};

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
            Some(reply) => queued::cue(reply).map_err(|why| Error::new(codes::SERVE_BAD_REPLY, why))?,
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
    /// What the request asks, or else the reply that says why no provider would take it.
    fn question(&self, request: &Received) -> Result<Question<'_>, Reply> {
        let body = body_of(request);
        let is_call = request.method == "POST" && !repeats_version(request.path());
        match self.stage.question(request, &body).filter(|_| is_call) {
            None => Err(self.unknown_path(request)),
            Some(question) if body.is_object() => Ok(question),
            Some(_) => Err(Reply::complaint(400, "bad_request", "the request's body isn't a JSON object")),
        }
    }

    fn perform(&self, cue: &Cue, question: &Question) -> Reply {
        let operation = question.operation();
        let reply = question.reply(cue.script_for(operation, question.schema.as_ref()));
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
        // A repeated request isn't even parsed, and one that differs only in its prompt isn't staged again.
        let exact = [case.as_bytes(), request.method.as_bytes(), request.target.as_bytes(), &request.body];
        cache.get_or_make(exact, |cache| match self.question(request) {
            Ok(question) => {
                let asked = serde_json::to_vec(&question).unwrap_or_default();
                cache.get_or_make([case.as_bytes(), b"", b"", &asked], |_| self.perform_named(case, &question))
            }
            Err(refusal) => refusal,
        })
    }

    fn perform_named(&self, case: &str, question: &Question) -> Reply {
        if case.is_empty() {
            return self.perform(&self.standing, question);
        }
        cases::cue(case).map_or_else(|error| complaint("bad_case", &error), |cue| self.perform(&cue, question))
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
        let question = if self.cues.is_empty() { None } else { self.shared.question(request).ok() };
        let suited = |question: &Question| self.cues.iter().position(|cue| cue.suits(question.operation()));
        match question.as_ref().and_then(suited).and_then(|position| self.cues.remove(position)).zip(question) {
            Some((cue, question)) => self.shared.perform(&cue, &question),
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
