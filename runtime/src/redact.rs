//! Takes a connection's keys out of what a call gives.

use std::convert::Infallible;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde_json::{Map, Value};
use tokio::sync::Notify;
use wireproof_mapping::{Error, Reply};
use wireproof_secrets::{Keys, Pieces};

use crate::OnPiece;

/// How long a piece that merely ends like the start of a key waits for the next.
const PATIENCE: Duration = Duration::from_millis(500);

/// Gives the keys once a piece has come, since a call may sign in before that.
type LateKeys<'a> = &'a (dyn Fn() -> &'a Keys + Sync);

/// Stands between a driver's pieces and the caller.
pub(crate) struct Stream<'a> {
    keys: LateKeys<'a>,
    ends: Mutex<(Option<Pieces<'a>>, OnPiece<'a>)>,
    held: Notify,
}

impl<'a> Stream<'a> {
    pub(crate) fn new(keys: LateKeys<'a>, on_piece: OnPiece<'a>) -> Self {
        Self { keys, ends: Mutex::new((None, on_piece)), held: Notify::new() }
    }

    pub(crate) fn push(&self, piece: &str) {
        if self.pass(|pieces| pieces.push(piece)) {
            self.held.notify_one();
        }
    }

    pub(crate) async fn mind_stalls(&self) -> Infallible {
        loop {
            self.held.notified().await;
            while tokio::time::timeout(PATIENCE, self.held.notified()).await.is_ok() {}
            self.pass(Pieces::hurry);
        }
    }

    pub(crate) fn finish(&self) {
        self.pass(Pieces::finish);
    }

    /// Passes on what `step` gives, and says whether more waits.
    fn pass(&self, step: impl FnOnce(&mut Pieces<'a>) -> Vec<String>) -> bool {
        let (pieces, on_piece) = &mut *self.ends.lock().unwrap_or_else(PoisonError::into_inner);
        let pieces = pieces.get_or_insert_with(|| Pieces::new((self.keys)()));
        step(pieces).iter().for_each(|piece| on_piece(piece));
        pieces.is_holding()
    }
}

/// The reply without `keys`, and whether it held any.
pub(crate) fn reply(keys: &Keys, mut reply: Reply) -> (Reply, bool) {
    let mut redactor = Redactor { keys, has_changed: false };
    [&mut reply.text].into_iter().chain(&mut reply.refusal).for_each(|text| redactor.text(text));
    reply.value.iter_mut().for_each(|value| redactor.value(value));
    let mut calls = Vec::from_iter(&mut reply.tool_calls);
    if let Some(message) = &mut reply.message {
        redactor.text(&mut message.content);
        message.state.iter_mut().for_each(|state| redactor.value(state));
        calls.extend(&mut message.tool_calls);
    }
    for call in calls {
        [&mut call.id, &mut call.name].into_iter().for_each(|text| redactor.text(text));
        redactor.value(&mut call.arguments);
    }
    (reply, redactor.has_changed)
}

pub(crate) fn error(keys: &Keys, mut error: Error) -> Error {
    let mut redactor = Redactor { keys, has_changed: false };
    redactor.text(&mut error.message);
    error.notes.iter_mut().for_each(|note| redactor.text(note));
    error.remedy.iter_mut().for_each(|remedy| redactor.text(remedy));
    redactor.members(&mut error.details);
    error
}

struct Redactor<'a> {
    keys: &'a Keys,
    has_changed: bool,
}

impl Redactor<'_> {
    fn text(&mut self, text: &mut String) {
        if self.keys.is_in(text) {
            (*text, self.has_changed) = (self.keys.redact(text), true);
        }
    }

    fn value(&mut self, value: &mut Value) {
        match value {
            Value::String(text) => self.text(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.value(item)),
            Value::Object(members) => self.members(members),
            _ => {}
        }
    }

    fn members(&mut self, members: &mut Map<String, Value>) {
        for (mut name, mut value) in std::mem::take(members) {
            self.text(&mut name);
            self.value(&mut value);
            members.insert(name, value);
        }
    }
}
