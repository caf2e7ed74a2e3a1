//! The one path from a request and a script to a reply.

use std::collections::HashMap;

use serde_json::Value;
use wireproof_fake_server::{HttpReply, Received};
use wireproof_mapping::{Call, Endpoint, Operation, Outcome, StandardCall, is_version};

use crate::json::pointers_to_value;
use crate::staging::form::{self, Form};
use crate::staging::{self, Staged, delivery, spelling};
use crate::{RecordedWire, Rehearsal, Script, Unstaged, reading, vector, vector_of};

const MOST_TEXTS: usize = 4096;
const MOST_NUMBERS: usize = 1 << 22;

/// A request, reduced to what its reply depends on.
#[derive(Debug)]
#[doc(hidden)]
pub struct Question<'a> {
    pub wire: &'a RecordedWire,
    pub endpoint: &'a Endpoint,
    form: Form,
    /// The schema that the answer must fit.
    pub(crate) schema: Option<Value>,
    batch: Option<Batch>,
}

/// What an embedding request asks for.
#[derive(Debug)]
struct Batch {
    /// Empty where they can't be read, so that only their count is known.
    texts: Vec<String>,
    count: usize,
    size: usize,
}

#[doc(hidden)]
impl<'a> Question<'a> {
    /// Reads any client's request, as the provider would. `None` unless it is one of this wire's.
    pub fn read(wire: &'a RecordedWire, request: &Received, body: &Value) -> Option<Self> {
        Self::read_as(wire, wire.mapping.operation_of(&request.target, body)?, request, body)
    }

    /// Reads a mapping's request for a known operation. Its path may differ from its dialect's, so that isn't asked
    /// to match. And a forced tool needs no answer of its own: a mapping that sends one has it in its recordings.
    pub fn of_mapping(wire: &'a RecordedWire, operation: Operation, request: &Received, body: &Value) -> Option<Self> {
        let mut question = Self::read_as(wire, operation, request, body)?;
        question.form.tool = None;
        Some(question)
    }

    fn read_as(wire: &'a RecordedWire, operation: Operation, request: &Received, body: &Value) -> Option<Self> {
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
            batch.fit(&mut script);
        }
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

    fn deliver(&self, mut staged: Staged, script: &Script) -> HttpReply {
        form::follow_request(&mut staged, self.endpoint, script, &self.form);
        let is_answer = script.outcome == Outcome::Answered && script.error.is_none() && !script.is_to_callers_tools;
        if let Some(tool) = self.form.tool.as_ref().filter(|_| is_answer) {
            form::answer_forced_tool(&mut staged.decoded, &self.wire.mapping.wire, self.endpoint, tool);
        }
        spelling::vary(&mut staged.decoded, self.endpoint, &script.variation);
        delivery::reply(&staged, self.endpoint, script)
    }
}

impl Batch {
    fn of(wire: &RecordedWire, endpoint: &Endpoint, body: &Value) -> Self {
        let mut texts = wire.reads().and_then(|reads| reading::texts_in(reads, body)).unwrap_or_default();
        texts.truncate(MOST_TEXTS);
        let count = if texts.is_empty() { unread_count(endpoint, body) } else { texts.len() };
        let read_size = wire.reads().and_then(|reads| reading::dimensions_in(reads, body));
        let size = read_size.or_else(|| unread_size(wire, body)).unwrap_or(StandardCall::DIMENSIONS);
        Self { texts, count, size: usize::try_from(size).unwrap_or(usize::MAX).clamp(1, MOST_NUMBERS / count) }
    }

    /// Whether this request has other texts than those that the script's vectors are for.
    fn is_other(&self, script: &Script) -> bool {
        !self.texts.is_empty() && !script.texts.is_empty() && self.texts != script.texts
    }

    /// Gives each text of this request its own vector, however the client split or ordered the call's texts.
    fn fit(&self, script: &mut Script) {
        let is_other_batch = self.is_other(script);
        script.vectors = Some(match script.vectors.take() {
            Some(vectors) if is_other_batch => {
                script.recorded = None;
                let by_text: HashMap<&String, &Vec<f32>> = script.texts.iter().zip(&vectors).collect();
                let own =
                    |text: &String| by_text.get(text).map_or_else(|| vector_of(text, self.size), |own| own.to_vec());
                self.texts.iter().map(own).collect()
            }
            Some(vectors) => vectors,
            None if self.texts.is_empty() => (0..self.count).map(|index| vector(index as u64, self.size)).collect(),
            None => self.texts.iter().map(|text| vector_of(text, self.size)).collect(),
        });
    }
}

/// The length of the list at the member in which the mapping sends its texts.
fn unread_count(endpoint: &Endpoint, body: &Value) -> usize {
    let texts = endpoint.member_for("texts").and_then(|name| body.get(name)?.as_array());
    // A list of numbers is one text, given as tokens.
    texts.filter(|texts| !texts.iter().any(Value::is_number)).map_or(1, Vec::len).clamp(1, MOST_TEXTS)
}

/// The number at the member in which the mapping sends the size.
fn unread_size(wire: &RecordedWire, body: &Value) -> Option<u64> {
    let probe = Call::embed(["text"]).model("model").dimensions(StandardCall::DIMENSIONS);
    let own =
        wire.mapping.request(&probe).map(|request| pointers_to_value(&request.body, &StandardCall::DIMENSIONS.into()));
    let own = own.unwrap_or_default().into_iter().filter_map(|pointer| body.pointer(&pointer));
    let others = wire.mapping.wire.dimensions_at.iter().flat_map(|place| place.select(body));
    own.chain(others).find_map(Value::as_u64)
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
