//! Merging one JSON value into another.

use serde_json::Value;

/// Merges `extra` into `body`: tables member by member, and anything else by replacing it.
pub fn merge(body: &mut Value, extra: Value) {
    match (body, extra) {
        (Value::Object(members), Value::Object(extra)) => {
            extra.into_iter().for_each(|(name, value)| merge(members.entry(name).or_insert(Value::Null), value));
        }
        (body, extra) => *body = extra,
    }
}
