//! The one path from a request and a script to a reply.

use serde_json::Value;
use wireproof_fake_server::{HttpReply, Received};
use wireproof_mapping::{Call, Endpoint, Operation, Outcome, StandardCall, is_version};

use crate::json::pointers_to_value;
use crate::staging::form::{self, Form};
use crate::staging::{self, delivery};
use crate::{RecordedWire, Script, Unstaged, vector};

/// A request, reduced to what its reply depends on.
#[derive(Debug)]
#[doc(hidden)]
pub struct Question<'a> {
    wire: &'a RecordedWire,
    endpoint: &'a Endpoint,
    form: Form,
    /// The schema that the answer must fit.
    pub(crate) schema: Option<Value>,
    /// The count and size of the vectors asked for.
    vectors: Option<(usize, usize)>,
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
            form: Form::of(&wire.mapping.wire, endpoint, request, body),
            schema: schema_in(wire, body),
            vectors: (operation == Operation::Embed).then(|| vectors_in(wire, endpoint, body)),
        })
    }

    pub fn operation(&self) -> Operation {
        self.endpoint.operation
    }

    /// The reply that says `script`: staged from a recording, put in the form that was asked for, and cut into chunks.
    pub fn reply(&self, mut script: Script) -> Result<HttpReply, Unstaged> {
        if let Some((count, size)) = self.vectors {
            script.vectors.get_or_insert_with(|| (0..count).map(|index| vector(index as u64, size)).collect());
        }
        let mut staged = staging::stage(self.wire, self.endpoint, &script)?;
        form::follow_request(&mut staged.decoded, self.endpoint, &script, &self.form);
        let is_answer = script.outcome == Outcome::Answered && script.error.is_none();
        if let Some(tool) = self.form.tool.as_ref().filter(|_| is_answer) {
            form::answer_forced_tool(&mut staged.decoded, &self.wire.mapping.wire, self.endpoint, tool);
        }
        Ok(delivery::reply(&staged, self.endpoint, &script))
    }
}

#[doc(hidden)]
impl RecordedWire {
    /// Whether a script can be staged, before any request is made. It gives the answer that the reply will hold.
    pub fn rehearse(&self, endpoint: &Endpoint, script: &Script) -> Result<Option<String>, Unstaged> {
        Ok(staging::stage(self, endpoint, script)?.text)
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

/// The schema that a request has, as an object or as its text.
fn schema_in(wire: &RecordedWire, body: &Value) -> Option<Value> {
    let own = wire.mapping.endpoints().iter().filter_map(|endpoint| endpoint.schema.as_ref()?.at.as_ref());
    let found = own.chain(&wire.mapping.wire.schema_at).flat_map(|place| place.select(body));
    let read =
        |value: &Value| value.as_str().map_or_else(|| Some(value.clone()), |text| serde_json::from_str(text).ok());
    found.filter_map(read).find(Value::is_object)
}

/// The count and size of the vectors that a request asks for.
fn vectors_in(wire: &RecordedWire, endpoint: &Endpoint, body: &Value) -> (usize, usize) {
    const MOST_NUMBERS: usize = 1 << 22;
    let texts = endpoint.member_for("texts").and_then(|name| body.get(name)?.as_array());
    // A list of numbers is one text, given as tokens.
    let count = texts.filter(|texts| !texts.iter().any(Value::is_number)).map_or(1, Vec::len).clamp(1, 4096);
    let probe = Call::embed(["text"]).model("model").dimensions(StandardCall::DIMENSIONS);
    let own =
        wire.mapping.request(&probe).map(|request| pointers_to_value(&request.body, &StandardCall::DIMENSIONS.into()));
    let own = own.unwrap_or_default().into_iter().filter_map(|pointer| body.pointer(&pointer));
    let others = wire.mapping.wire.dimensions_at.iter().flat_map(|place| place.select(body));
    let size = own.chain(others).find_map(Value::as_u64).unwrap_or(StandardCall::DIMENSIONS);
    (count, usize::try_from(size).unwrap_or(usize::MAX).clamp(1, MOST_NUMBERS / count))
}
