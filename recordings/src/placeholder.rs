//! Stand-ins for ids, times and the model. They are objects, so text can never be taken for one.

use serde::ser::{Error as _, Serialize, Serializer};
use serde_json::{Map, Value};

use crate::Error;

const MARKER: &str = "$placeholder";
const ID: &str = "wireproof000000000000001";
const SECONDS: u64 = 1_767_225_600;
const RFC3339: &str = "2026-01-01T00:00:00Z";

/// `json` as compact text, with its placeholders filled in.
pub(crate) fn render(json: &Value, model: &str) -> Result<String, Error> {
    serde_json::to_string(&Filled { json, model }).map_err(|error| Error::new(error.to_string()))
}

/// Refuses a placeholder that could not be filled.
pub(crate) fn check(json: &Value) -> Result<(), String> {
    match json {
        Value::Object(members) if members.contains_key(MARKER) => fill(members, "").map(drop),
        Value::Object(members) => members.values().try_for_each(check),
        Value::Array(items) => items.iter().try_for_each(check),
        _ => Ok(()),
    }
}

fn fill(members: &Map<String, Value>, model: &str) -> Result<Value, String> {
    let text = |name: &str| match members.get(name) {
        None => Ok(None),
        Some(Value::String(text)) => Ok(Some(text.as_str())),
        Some(_) => Err(format!("a placeholder's `{name}` must be a string")),
    };
    // The wording is the JSON parser's own, so that a misspelt name is offered the nearest one.
    let (value, option) = match text(MARKER)?.unwrap_or_default() {
        "id" => (format!("{}{ID}", text("prefix")?.unwrap_or_default()).into(), "prefix"),
        "model" => (model.into(), MARKER),
        "time" => match text("as")? {
            None | Some("seconds") => (SECONDS.into(), "as"),
            Some("rfc3339") => (RFC3339.into(), "as"),
            Some(other) => return Err(format!("unknown variant `{other}`, expected `seconds` or `rfc3339`")),
        },
        other => return Err(format!("unknown variant `{other}`, expected one of `id`, `time`, `model`")),
    };
    match members.keys().find(|name| *name != MARKER && *name != option) {
        Some(name) => Err(format!("unknown field `{name}`, expected `{option}`")),
        None => Ok(value),
    }
}

struct Filled<'a> {
    json: &'a Value,
    model: &'a str,
}

impl Serialize for Filled<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let filled = |json| Filled { json, model: self.model };
        match self.json {
            Value::Object(members) if members.contains_key(MARKER) => {
                fill(members, self.model).map_err(S::Error::custom)?.serialize(serializer)
            }
            Value::Object(members) => serializer.collect_map(members.iter().map(|(name, json)| (name, filled(json)))),
            Value::Array(items) => serializer.collect_seq(items.iter().map(filled)),
            other => other.serialize(serializer),
        }
    }
}
