//! Where a request that was sent differs from a recorded one.

use percent_encoding::percent_decode_str;
use serde_json::Value;
use wireproof_fake_server::Received;
use wireproof_mapping::{Capability, Mapping, Operation};
use wireproof_recordings::Request;
use wireproof_stand_in::RecordingFile;

use crate::finding::{quoted, shown};
use crate::subject::Subject;
use crate::target::upstream::CANARY;

/// The HTTP client writes these, and not the package.
const CLIENTS_HEADERS: [&str; 4] = ["content-type", "accept", "accept-encoding", "user-agent"];

pub(super) struct Difference {
    /// The part of the request, in words.
    pub part: String,
    /// The key of `package.toml` that writes it.
    pub key: String,
    pub recorded: String,
    pub sent: String,
}

pub(super) fn first_difference(
    subject: &Subject,
    file: &RecordingFile,
    sent: &Received,
    body: &Value,
) -> Option<Difference> {
    let (recorded, table) = (&file.recording.request, format!("ai.{}", file.operation));
    let path = sent.target.strip_prefix(&subject.primary.base_path()).unwrap_or(&sent.target);
    // An escaped slash is another thing than a slash, and no other sign is.
    let unescaped = |path: &str| Vec::from_iter(path.split('/').map(|part| Vec::from_iter(percent_decode_str(part))));
    if unescaped(path) != unescaped(&recorded.path) {
        let (part, key) = ("its path".to_owned(), format!("{table}.path"));
        return Some(Difference { part, key, recorded: recorded.path.clone(), sent: path.to_owned() });
    }
    if let Some((part, recorded, sent)) = json_difference("$", recorded.body.as_ref(), Some(body)) {
        let is_of_tools =
            file.call.as_ref().is_some_and(|call| call.messages.iter().all(|message| message.id.is_none()));
        let key = match file.capability {
            Capability::Ai => format!("{table}.body"),
            Capability::Tools if is_of_tools => "ai.generate.tools".to_owned(),
            Capability::Tools => "ai.generate.turns".to_owned(),
            _ => "ai.generate.turns.user".to_owned(),
        };
        return Some(Difference { part, key, recorded, sent });
    }
    header_difference(subject.mapping()?, file.operation, recorded, sent)
}

fn header_difference(
    mapping: &Mapping,
    operation: Operation,
    recorded: &Request,
    sent: &Received,
) -> Option<Difference> {
    // A recording without any header says nothing about them.
    if recorded.headers.is_empty() {
        return None;
    }
    let (provider, fixed) = (&mapping.provider, mapping.headers_of(operation, ""));
    let mut names: Vec<String> = recorded.headers.keys().chain(fixed.keys()).cloned().collect();
    if !provider.credential.optional {
        names.extend(provider.credential.header_for("").map(|(name, _)| name));
    }
    names.retain(|name| !CLIENTS_HEADERS.contains(&name.to_lowercase().as_str()));
    for name in names {
        let before =
            recorded.headers.iter().find(|(own, _)| own.eq_ignore_ascii_case(&name)).map(|(_, value)| value.clone());
        let now = sent.header(&name).map(|value| value.replace(CANARY, "{key}"));
        if before != now {
            let carries_key = before.iter().chain(&now).any(|value| value.contains("{key}"));
            let key = match provider.headers.keys().any(|own| own.eq_ignore_ascii_case(&name)) {
                _ if carries_key => "provider.credential".to_owned(),
                false if fixed.contains_key(&name) => format!("ai.{operation}.headers"),
                _ => "provider.headers".to_owned(),
            };
            let told = |value: Option<String>| value.as_deref().map_or_else(|| "absent".to_owned(), quoted);
            let part = format!("the header `{name}`");
            return Some(Difference { part, key, recorded: told(before), sent: told(now) });
        }
    }
    None
}

/// The place, and the value on each side.
pub(super) fn json_difference(
    place: &str,
    left: Option<&Value>,
    right: Option<&Value>,
) -> Option<(String, String, String)> {
    match (left, right) {
        _ if left == right => None,
        (Some(Value::Number(left)), Some(Value::Number(right))) if left.as_f64() == right.as_f64() => None,
        (Some(Value::Object(left)), Some(Value::Object(right))) => left
            .keys()
            .chain(right.keys())
            .find_map(|name| json_difference(&format!("{place}.{name}"), left.get(name), right.get(name))),
        (Some(Value::Array(left)), Some(Value::Array(right))) => (0..left.len().max(right.len()))
            .find_map(|index| json_difference(&format!("{place}[{index}]"), left.get(index), right.get(index))),
        _ => {
            let told = |value: Option<&Value>| value.map_or_else(|| "absent".to_owned(), shown);
            Some((place.to_owned(), told(left), told(right)))
        }
    }
}
