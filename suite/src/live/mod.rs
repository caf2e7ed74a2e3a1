//! A live run: the standard calls, each made once, through the user's own connection.

mod connection;
mod diagnosis;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) use connection::connections_to;
pub use connection::live_connection;
use serde_json::Value;
use wireproof_mapping::{Outcome, Reply, Result, Standard, Usage, codes};
use wireproof_runtime::{Ai, Notice, Notify};

use crate::doc::Doc;
use crate::finding::{Stop, Verdict, counted, finding};
use crate::seen::unread;
use crate::subject::Subject;

/// What a live check works with.
pub(crate) struct Session {
    pub subject: Arc<Subject>,
    pub has_embedding_model: bool,
    ai: Ai,
    notify: Option<Notify>,
    heard: Mutex<BTreeMap<Standard, Arc<Heard>>>,
    notes: Mutex<Vec<String>>,
}

/// The provider's reply to one standard call.
pub(crate) struct Heard {
    standard: Standard,
    model: String,
    /// As the driver gave it, with the key taken out of its text.
    pub result: Result<Reply>,
    /// The pieces of a stream, which may hold the key and are never shown, and whether they joined to its text.
    pub pieces: Vec<String>,
    pub pieces_join: bool,
    pub request_body: Option<Value>,
    pub doc: Option<Doc>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Session {
    pub fn new(subject: Arc<Subject>, ai: Ai, has_embedding_model: bool, notify: Option<Notify>) -> Self {
        Self { subject, has_embedding_model, ai, notify, heard: Mutex::default(), notes: Mutex::default() }
    }

    /// Makes a standard call, unless it was made already.
    pub async fn hear(&self, standard: Standard) -> Verdict<Arc<Heard>> {
        if let Some(heard) = locked(&self.heard).get(&standard) {
            return Ok(heard.clone());
        }
        let call = self.ai.complete(&standard.call()).map_err(Stop::Abort)?;
        let (name, model) =
            (standard.name().replace('_', " ").replace("cut off", "cut-off"), call.model.clone().unwrap_or_default());
        self.tell(&format!("{name}: asking {model}"));
        let mut pieces = vec![];
        let driven = self.ai.observe(&call, &mut |piece| pieces.push(piece.to_owned())).await.driven;
        let pieces_join = driven.result.as_ref().is_ok_and(|reply| reply.text == pieces.concat());
        let result = driven.result.map(|reply| self.redacted(reply)).map_err(|error| self.ai.redact_error(error));
        let model_worked = locked(&self.heard).values().any(|heard| heard.model == model && heard.result.is_ok());
        if let Some(diagnosis) =
            result.as_ref().err().and_then(|error| diagnosis::unreachable(error, &model, model_worked))
        {
            return Err(Stop::Abort(diagnosis));
        }
        self.tell(&match &result {
            Ok(reply) => format!("{name}: {}, with {}", reply.outcome, counted(reply.usage)),
            Err(_) => format!("{name}: failed"),
        });
        let exchange = driven.exchange.as_ref();
        let decode = |(exchange, endpoint): (&wireproof_runtime::Exchange, _)| {
            Doc::decode(endpoint, exchange.status, &exchange.body())
        };
        let doc =
            exchange.filter(|exchange| exchange.status < 300).zip(self.subject.endpoint(call.op)).and_then(decode);
        let request_body = exchange.map(|exchange| exchange.request.body.clone());
        let heard = Arc::new(Heard { standard, model, result, pieces, pieces_join, request_body, doc });
        locked(&self.heard).insert(standard, heard.clone());
        Ok(heard)
    }

    /// Before any text is cut for a message, so that no part of a key is left.
    fn redacted(&self, mut reply: Reply) -> Reply {
        reply.text = self.ai.redact(&reply.text);
        reply
    }

    fn tell(&self, text: &str) {
        if let Some(notify) = &self.notify {
            notify.say(Notice::Progress, text);
        }
    }

    /// The replies so far.
    pub fn heard(&self) -> Vec<(Standard, Arc<Heard>)> {
        locked(&self.heard).iter().map(|(standard, heard)| (*standard, heard.clone())).collect()
    }

    pub fn note(&self, note: String) {
        locked(&self.notes).push(note);
    }

    pub fn notes(&self) -> Vec<String> {
        locked(&self.notes).clone()
    }

    /// The tokens of all replies so far.
    pub fn spent(&self) -> Usage {
        let add = |sum: Usage, more: Usage| {
            Usage::new(
                sum.input.saturating_add(more.input),
                sum.output.saturating_add(more.output),
                sum.cached.saturating_add(more.cached),
            )
        };
        locked(&self.heard).values().filter_map(|heard| heard.result.as_ref().ok()?.usage).fold(Usage::default(), add)
    }
}

impl Heard {
    /// The reply, whatever its outcome.
    pub fn reply(&self, what: &str) -> Verdict<&Reply> {
        self.result.as_ref().map_err(|error| {
            let stop = error.notes.iter().fold(unread(error, self.standard.operation(), what, "a reply"), Stop::note);
            error.remedy.iter().filter(|_| error.code == codes::AI_PROVIDER).fold(stop, Stop::remedy)
        })
    }

    /// The reply, if it has this outcome.
    pub fn reads(&self, outcome: Outcome, what: &str) -> Verdict<&Reply> {
        let reply = self.reply(what)?;
        if reply.outcome != outcome {
            return Err(finding(format!("{what} reads as {}", reply.outcome), outcome, reply.outcome));
        }
        Ok(reply)
    }
}
