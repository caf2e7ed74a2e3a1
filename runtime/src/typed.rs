//! Typed answers: checked against the caller's own schema, and never repaired.

use jsonschema::Validator;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wireproof_mapping::{
    Error, Message, Outcome, Reply, Result, ToolCall, Usage, codes, drop_empty_fractions, drop_optional_nulls,
    pointer_as_place,
};

const SHOWN_CHARS: usize = 200;

/// The reply to a call for a `T`.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Typed<T> {
    /// How the call ended.
    pub outcome: Outcome,
    /// The answer. It is there exactly when the outcome is `Answered`.
    pub value: Option<T>,
    /// Whatever sat in the answer's place.
    pub text: String,
    /// The wording of a refusal, where the wire has one.
    pub refusal: Option<String>,
    /// The tokens spent, when the provider reported them.
    pub usage: Option<Usage>,
    /// The tools that the model called in place of an answer.
    pub tool_calls: Vec<ToolCall>,
    /// The message to add to the conversation, when tools were offered.
    pub message: Option<Message>,
}

impl<T: DeserializeOwned> Typed<T> {
    pub(crate) fn decode(reply: Reply) -> Result<Self> {
        let mut value = reply.value;
        value.iter_mut().for_each(drop_empty_fractions);
        let value = value.map(serde_json::from_value).transpose();
        let value = value.map_err(|error| mismatch(&format!("doesn't decode: {error}"), &reply.text))?;
        let Reply { outcome, text, refusal, usage, tool_calls, message, .. } = reply;
        Ok(Self { outcome, value, text, refusal, usage, tool_calls, message })
    }
}

/// A caller's schema, compiled.
pub(crate) struct Expected {
    schema: Value,
    validator: Validator,
}

impl Expected {
    pub(crate) fn new(schema: &Value) -> Result<Self> {
        // Newer drafts take `format` as a mere note, but a caller who asks for a date will parse one.
        let validator =
            jsonschema::options().offline().should_validate_formats(true).build(schema).map_err(|error| {
                let place = pointer_as_place(error.instance_path().as_str());
                Error::new(codes::AI_BAD_CALL, format!("the schema isn't valid at {place}: {error}"))
                    .remedy("give a JSON Schema that refers only to itself")
            })?;
        Ok(Self { schema: schema.clone(), validator })
    }

    /// The answer's value: the driver's own if it decoded one, or else that of the text.
    pub(crate) fn value(&self, reply: &Reply) -> Result<Value> {
        let parsed = reply.value.clone().map_or_else(|| serde_json::from_str(&reply.text), Ok);
        let mut value = parsed.map_err(|error| mismatch(&format!("isn't JSON: {error}"), &reply.text))?;
        if !self.validator.is_valid(&value) {
            drop_optional_nulls(&self.schema, &mut value);
        }
        if let Err(error) = self.validator.validate(&value) {
            let place = pointer_as_place(error.instance_path().as_str());
            let fault = format!("doesn't fit the schema at {place}: {}", shortened(&error.to_string()));
            return Err(mismatch(&fault, &reply.text));
        }
        Ok(value)
    }
}

fn mismatch(fault: &str, text: &str) -> Error {
    Error::new(codes::AI_SCHEMA_MISMATCH, format!("the answer {fault}"))
        .note(if text.is_empty() { "it is empty".to_owned() } else { format!("it is: {}", shortened(text)) })
        .remedy("check that this model and host honour a schema: `wireproof package conform <package> ai --live`")
        .detail("text", text)
}

pub(crate) fn shortened(text: &str) -> String {
    match text.char_indices().nth(SHOWN_CHARS) {
        Some((end, _)) => format!("{}…", text.get(..end).unwrap_or(text)),
        None => text.to_owned(),
    }
}
