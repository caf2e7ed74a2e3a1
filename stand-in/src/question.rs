//! The one path from a request and a script to a reply.

use serde_json::Value;
use wireproof_fake_server::{HttpReply, Received};
use wireproof_mapping::{Endpoint, Operation, Outcome, is_version};

use crate::batch::Batch;
use crate::staging::form::{self, Form};
use crate::staging::{self, Staged, delivery, spelling};
use crate::{RecordedWire, Rehearsal, Script, Unstaged, reading};

/// A request, reduced to what its reply depends on.
#[derive(Debug)]
#[doc(hidden)]
pub struct Question<'a> {
    pub wire: &'a RecordedWire,
    pub endpoint: &'a Endpoint,
    pub(crate) form: Form,
    /// The schema that the answer must fit.
    pub(crate) schema: Option<Value>,
    pub(crate) batch: Option<Batch>,
}

#[doc(hidden)]
impl<'a> Question<'a> {
    /// Reads any client's request, as the provider would. `None` unless it is one of this wire's.
    pub fn read(wire: &'a RecordedWire, request: &Received, body: &Value) -> Option<Self> {
        Self::read_as(wire, wire.operation_of(request, body)?, request, body)
    }

    /// Reads a mapping's request for a known operation. Its path may differ from its dialect's, so that isn't asked
    /// to match. And a forced tool needs no answer of its own: a mapping that sends one has it in its recordings.
    pub fn of_mapping(wire: &'a RecordedWire, operation: Operation, request: &Received, body: &Value) -> Option<Self> {
        let mut question = Self::read_as(wire, operation, request, body)?;
        question.form.tool = None;
        Some(question)
    }

    pub(crate) fn read_as(
        wire: &'a RecordedWire,
        operation: Operation,
        request: &Received,
        body: &Value,
    ) -> Option<Self> {
        let endpoint = wire.endpoint(operation)?;
        Some(Self {
            wire,
            endpoint,
            form: Form::of(wire, endpoint, request, body),
            schema: schema_in(wire, body),
            batch: (operation == Operation::Embed).then(|| Batch::of(wire, endpoint, body)),
        })
    }

    pub fn operation(&self) -> Operation {
        self.endpoint.operation
    }

    /// The reply that says `script`: staged from a recording, put in the form that was asked for, and cut into chunks.
    pub fn reply(&self, mut script: Script) -> Result<HttpReply, Unstaged> {
        if let Some(batch) = &self.batch {
            batch.fit(&mut script)?;
        }
        script.is_typed |= self.schema.is_some();
        Ok(self.deliver(staging::stage(self.wire, self.endpoint, &script)?, &script))
    }

    /// As [`reply`](Self::reply), without staging again what is staged already.
    pub fn reply_as_rehearsed(&self, rehearsal: &Rehearsal) -> Result<HttpReply, Unstaged> {
        let script = &rehearsal.script;
        let is_as_scripted =
            self.batch.as_ref().is_none_or(|batch| script.vectors.is_some() && !batch.is_other(script));
        match rehearsal.take(self.operation()).filter(|_| is_as_scripted) {
            Some(staged) => Ok(self.deliver(staged, script)),
            None => self.reply(script.clone()),
        }
    }

    pub(crate) fn deliver(&self, mut staged: Staged, script: &Script) -> HttpReply {
        form::follow_request(&mut staged, self.endpoint, script, &self.form);
        let is_answer = script.outcome == Outcome::Answered && script.error.is_none() && !script.is_to_callers_tools;
        if let Some(tool) = self.form.tool.as_ref().filter(|_| is_answer) {
            form::answer_forced_tool(&mut staged, &self.wire.mapping.wire, self.endpoint, tool);
        }
        spelling::vary(&mut staged.decoded, self.endpoint, &script.variation);
        delivery::reply(&staged, self.endpoint, script)
    }
}

/// Whether a provider could take it for a call. A path has one API version after another when both the host and the
/// client add one.
pub fn is_call(request: &Received) -> bool {
    let parts = request.path().split('/');
    let repeats_version =
        parts.clone().zip(parts.skip(1)).any(|(first, second)| is_version(first) && is_version(second));
    request.method == "POST" && !repeats_version
}

/// The schema that a request has: where the provider reads it, or else where the mapping sends it.
fn schema_in(wire: &RecordedWire, body: &Value) -> Option<Value> {
    let read = wire.reads().and_then(|reads| reading::schema_in(reads, body));
    let own = wire.mapping.endpoints().iter().filter_map(|endpoint| endpoint.schema.as_ref()?.at.as_ref());
    let mut sent = own.chain(&wire.mapping.wire.schema_at).flat_map(|place| place.select(body));
    read.or_else(|| sent.find_map(reading::schema_of))
}
