//! A tool call whose fragments are still arriving.

use serde_json::{Map, Value};

use super::failure::shortened;
use super::typed::read_all;
use crate::parts::CallPlaces;
use crate::{Cause, Error, Place, Result, codes};

#[derive(Debug, Default)]
pub(super) struct OpenCall {
    pub wire_id: Option<String>,
    name: Option<String>,
    /// The arguments that came as text.
    text: String,
    /// Those that came as a value.
    value: Option<Value>,
    pub keep: Map<String, Value>,
}

pub(super) fn is_empty(value: &Value) -> bool {
    value.is_null()
        || *value == ""
        || value.as_array().is_some_and(Vec::is_empty)
        || value.as_object().is_some_and(Map::is_empty)
}

impl OpenCall {
    /// What one fragment brings.
    pub fn read(places: &CallPlaces, fragment: &Value) -> Result<Self> {
        let word = |places: &[Place]| {
            let mut words = read_all(places, fragment)?.into_iter().filter_map(Value::as_str);
            Ok::<_, Error>(words.find(|word| !word.is_empty()).map(str::to_owned))
        };
        let mut call = Self { wire_id: word(&places.id)?, name: word(&places.name)?, ..Self::default() };
        for arguments in read_all(&places.arguments, fragment)? {
            match arguments {
                Value::String(piece) => call.text.push_str(piece),
                value => call.value = Some(value.clone()),
            }
        }
        for (name, places) in &places.keep {
            let kept = read_all(places, fragment)?.into_iter().find(|value| !is_empty(value));
            call.keep.extend(kept.map(|value| (name.clone(), value.clone())));
        }
        Ok(call)
    }

    /// Whether a fragment that would continue this call is of another.
    pub fn is_other_than(&self, brought: &Self, has_key: bool) -> bool {
        match (self.wire_id.as_ref().zip(brought.wire_id.as_ref()), self.name.as_ref().zip(brought.name.as_ref())) {
            (Some((own, other)), _) if own != other => true,
            (_, Some((own, other))) => own != other || !(has_key || brought.wire_id.is_some()),
            _ => false,
        }
    }

    pub fn extend(&mut self, brought: Self) {
        self.wire_id = self.wire_id.take().or(brought.wire_id);
        self.name = self.name.take().or(brought.name);
        self.text.push_str(&brought.text);
        self.value = brought.value.filter(|value| !is_empty(value)).or(self.value.take());
        self.keep.extend(brought.keep);
    }

    /// Its name and arguments, which are never repaired.
    pub fn close(&mut self) -> Result<(String, Value)> {
        let name = self.name.take().ok_or_else(|| broken("a tool call has no name".to_owned()))?;
        let text = std::mem::take(&mut self.text);
        let arguments = match text.trim() {
            "" => self.value.take().unwrap_or_default(),
            text => serde_json::from_str(text).map_err(|error| {
                broken(format!("the arguments of the call of `{name}` aren't JSON: {error}"))
                    .note(format!("they are: {}", shortened(text)))
            })?,
        };
        match arguments {
            Value::Null => Ok((name, Map::new().into())),
            Value::Object(_) => Ok((name, arguments)),
            other => Err(broken(format!("the arguments of the call of `{name}` aren't an object"))
                .note(format!("they are: {}", shortened(&other.to_string())))),
        }
    }
}

fn broken(message: String) -> Error {
    Error::new(codes::AI_BAD_REPLY, message)
        .remedy("try again, or use a model that is better at tool calls")
        .caused_by(Cause::BrokenCall)
}
