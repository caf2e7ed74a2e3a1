//! Walks over JSON values.

use serde_json::Value;
use wireproof_fake_server::Received;

/// A request's body, or null if that isn't JSON.
pub fn body_of(request: &Received) -> Value {
    request.plain_body().ok().and_then(|body| serde_json::from_slice(&body).ok()).unwrap_or_default()
}

/// A value's JSON text. `to_string` takes twice as long, since it goes through a formatter.
pub(crate) fn compact(value: &Value) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

pub fn is_text(value: &Value) -> bool {
    value.as_str().is_some_and(|text| !text.is_empty())
}

/// Every value of a document, itself included.
pub fn descendants(root: &Value) -> Vec<&Value> {
    let mut all = vec![];
    let mut pending = vec![root];
    while let Some(value) = pending.pop() {
        all.push(value);
        pending.extend(value.as_array().into_iter().flatten().rev());
        pending.extend(value.as_object().into_iter().flat_map(|members| members.values().rev()));
    }
    all
}

/// Pointers to every value of a document that equals `wanted`.
pub fn pointers_to_value(root: &Value, wanted: &Value) -> Vec<String> {
    let found: Vec<&Value> = descendants(root).into_iter().filter(|value| *value == wanted).collect();
    wireproof_mapping::pointers_to(root, &found)
}

/// Replaces every string for which `rewrite` has a value.
pub fn rewrite_strings(value: &mut Value, rewrite: &impl Fn(&str) -> Option<Value>) {
    match value {
        Value::String(text) => {
            if let Some(new) = rewrite(text) {
                *value = new;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| rewrite_strings(item, rewrite)),
        Value::Object(members) => members.values_mut().for_each(|member| rewrite_strings(member, rewrite)),
        _ => {}
    }
}

/// Replaces every string that is exactly `old`.
pub(crate) fn replace_strings(value: &mut Value, old: &str, new: &Value) {
    rewrite_strings(value, &|text| (text == old).then(|| new.clone()));
}

/// Takes every null member out of a document.
pub fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(members) => {
            members.retain(|_, member| !member.is_null());
            members.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
