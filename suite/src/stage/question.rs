//! A request, reduced to what its reply depends on.

use serde::Serialize;
use serde_json::Value;
use wireproof_fake_server::{Received, Reply};
use wireproof_mapping::{Call, Endpoint, Error, Operation, Result, Standard, codes};

use super::{Script, Unstaged, Wishes, pointers_to_value, vector};
use crate::reference::Reference;

/// It holds no prompt. Two that serialise alike get the same reply to a script.
#[derive(Debug, Serialize)]
pub(crate) struct Question<'a> {
    #[serde(skip)]
    wire: &'a Reference,
    #[serde(skip)]
    endpoint: &'a Endpoint,
    /// The wire's number among its stage's, and the endpoint's operation.
    route: (usize, Operation),
    wishes: Wishes,
    pub schema: Option<Value>,
    vectors: Option<(usize, usize)>,
}

impl<'a> Question<'a> {
    /// `None` unless the request is one of this wire's.
    pub(super) fn on(number: usize, wire: &'a Reference, request: &Received, body: &Value) -> Option<Self> {
        let endpoint = wire.endpoint(wire.mapping.operation_of(&request.target, body)?)?;
        Some(Self {
            wire,
            endpoint,
            route: (number, endpoint.operation),
            wishes: Wishes::of(&wire.mapping.wire, endpoint, request, body),
            schema: schema_in(wire, body),
            vectors: (endpoint.operation == Operation::Embed).then(|| vectors_in(wire, endpoint, body)),
        })
    }

    pub fn operation(&self) -> Operation {
        self.endpoint.operation
    }

    pub fn reply(&self, mut script: Script) -> Result<Reply> {
        if let Some((count, size)) = self.vectors {
            script.vectors.get_or_insert_with(|| (0..count).map(|index| vector(index as u64, size)).collect());
        }
        let staged = self.wire.stage(self.operation(), &script).map_err(|unstaged| match unstaged {
            Unstaged::NotOnThisWire(reason) => {
                Error::new(codes::STAGE_UNSUPPORTED, reason).remedy("ask for another reply")
            }
            Unstaged::Missing { message, .. } => {
                Error::new(codes::STAGE_MISSING, message).remedy("run `wireproof package record`")
            }
        })?;
        Ok(self.wire.deliver_as_wished(&staged, self.endpoint, &self.wishes))
    }
}

/// The schema that a request has, as an object or as its text.
fn schema_in(wire: &Reference, body: &Value) -> Option<Value> {
    let own = wire.mapping.endpoints().iter().filter_map(|endpoint| endpoint.schema.as_ref()?.at.as_ref());
    let found = own.chain(&wire.mapping.wire.schema_at).flat_map(|place| place.select(body));
    let read =
        |value: &Value| value.as_str().map_or_else(|| Some(value.clone()), |text| serde_json::from_str(text).ok());
    found.filter_map(read).find(Value::is_object)
}

/// The count and size of the vectors that a request asks for.
fn vectors_in(wire: &Reference, endpoint: &Endpoint, body: &Value) -> (usize, usize) {
    const MOST_NUMBERS: usize = 1 << 22;
    let texts = endpoint.member_for("texts").and_then(|name| body.get(name)?.as_array());
    // A list of numbers is one text, given as tokens.
    let count = texts.filter(|texts| !texts.iter().any(Value::is_number)).map_or(1, Vec::len).clamp(1, 4096);
    let probe = Call::embed(["text"]).model("model").dimensions(Standard::DIMENSIONS);
    let own =
        wire.mapping.request(&probe).map(|request| pointers_to_value(&request.body, &Standard::DIMENSIONS.into()));
    let own = own.unwrap_or_default().into_iter().filter_map(|pointer| body.pointer(&pointer));
    let others = wire.mapping.wire.dimensions_at.iter().flat_map(|place| place.select(body));
    let size = own.chain(others).find_map(Value::as_u64).unwrap_or(Standard::DIMENSIONS);
    (count, usize::try_from(size).unwrap_or(usize::MAX).clamp(1, MOST_NUMBERS / count))
}
