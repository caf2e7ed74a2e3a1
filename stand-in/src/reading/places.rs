//! The single values of a request.

use serde_json::{Map, Value};
use wireproof_mapping::reads::Reads;
use wireproof_mapping::{Place, whole_number};

/// What any of `places` match, null aside.
pub(super) fn all<'a>(places: &[Place], root: &'a Value) -> Vec<&'a Value> {
    places.iter().flat_map(|place| place.select(root)).filter(|value| !value.is_null()).collect()
}

pub(crate) fn strings(places: &[Place], root: &Value) -> Vec<String> {
    all(places, root).into_iter().filter_map(Value::as_str).map(str::to_owned).collect()
}

pub(super) fn first_string(places: &[Place], root: &Value) -> Option<String> {
    all(places, root).into_iter().find_map(Value::as_str).map(str::to_owned)
}

/// A schema, which some wires carry as its JSON text.
pub(crate) fn schema_of(value: &Value) -> Option<Value> {
    let schema = value.as_str().map_or_else(|| Some(value.clone()), |text| serde_json::from_str(text).ok());
    schema.filter(Value::is_object)
}

pub(crate) fn schema_in(reads: &Reads, body: &Value) -> Option<Value> {
    reads.schema.iter().flat_map(|place| place.select(body)).find_map(schema_of)
}

pub(crate) fn dimensions_in(reads: &Reads, body: &Value) -> Option<u64> {
    all(&reads.dimensions, body).into_iter().find_map(whole_number)
}

/// The texts to embed. `None` if they came as tokens, which only the provider can read.
pub(crate) fn texts_in(reads: &Reads, body: &Value) -> Option<Vec<String>> {
    let mut texts = vec![];
    for found in all(&reads.texts, body) {
        match found {
            Value::String(text) => texts.push(text.clone()),
            Value::Object(_) => texts.push(strings(&reads.text, found).concat()),
            Value::Array(items) if items.first().is_some_and(Value::is_number) => return None,
            _ => {}
        }
    }
    Some(texts)
}

pub(super) fn first<'a>(places: &[Place], root: &'a Value) -> Option<&'a Value> {
    all(places, root).into_iter().next()
}

/// An object without its members that are null or an empty list.
pub(super) fn present(object: Value) -> Value {
    let Value::Object(members) = object else { return object };
    let is_present = |value: &Value| !value.is_null() && !value.as_array().is_some_and(Vec::is_empty);
    members.into_iter().filter(|(_, value)| is_present(value)).collect::<Map<_, _>>().into()
}
