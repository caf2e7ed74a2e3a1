//! `requests.json`: requests as other clients write them, each with what the provider makes of it.
//!
//! A mapping writes each value in one spelling, so its own requests vouch for only a part of `[wire.reads]`, and for
//! none of `[wire.rejects]`. These vouch for the rest.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;
use wireproof_fake_server::Received;
use wireproof_mapping::Level::Minimum;
use wireproof_mapping::{Endpoint, Error, Files, codes};
use wireproof_plumbing::text_of;
use wireproof_stand_in::{ReadCall, RecordedWire};

use super::difference::json_difference;
use crate::check::{Check, Need};
use crate::finding::{Stop, Verdict, finding, several, skip};
use crate::target::Target;

const FILE: &str = "requests.json";
const FORMAT: u64 = 1;
const CALL_MEMBERS: [&str; 14] = [
    "op",
    "model",
    "instructions",
    "messages",
    "schema",
    "max_output",
    "stop",
    "texts",
    "dimensions",
    "tools",
    "tool_choice",
    "one_call",
    "state",
    "refers_to_stored",
];
/// These are compared only where an example gives them.
const OPTIONAL_MEMBERS: [&str; 4] = ["stop", "one_call", "state", "refers_to_stored"];

pub(super) const CHECKS: &[Check] = &[Check::new("ai.request.examples", Minimum)
    .because("Each request in requests.json is read as the call that it gives, or rejected as it says. They vouch for the spellings that the mapping itself never sends.")
    .mend("mend [wire.reads] or [wire.rejects], or the example if that is what is wrong")
    .needs(&[Need::Recordings, Need::Mapping])
    .runs(|target| Box::pin(async { examples(target) }))];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Examples {
    #[serde(rename = "format")]
    _format: u64,
    requests: Vec<Example>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Example {
    name: String,
    path: String,
    /// In place of the JSON content type and the package's fixed headers.
    headers: Option<BTreeMap<String, String>>,
    body: Value,
    call: Option<Value>,
    /// A part of the reason.
    rejected: Option<String>,
}

fn examples(target: &Target) -> Verdict {
    let Some(wire) = target.subject.own.as_ref().filter(|own| own.mapping.wire.reads.is_some()) else {
        return skip("the package has no [wire.reads]");
    };
    let Some(bytes) = wire.package.files().get(FILE) else { return skip(format!("there is no {FILE}")) };
    let (mut count, mut unmapped) = (0, BTreeSet::new());
    for example in parse(bytes)?.requests {
        // As with recordings, those of an operation that the package leaves out are passed over.
        let operation = wire.operation_of(&request_of(&example, BTreeMap::new()), &example.body);
        if let Some(endpoint) = operation.and_then(|operation| wire.endpoint(operation)) {
            is_read_as_it_says(wire, endpoint, &example)?;
            count += 1;
        } else {
            unmapped.insert(example.path);
        }
    }
    if !unmapped.is_empty() {
        let paths = Vec::from_iter(unmapped).join(", ");
        target.note(format!("{FILE} has requests that weren't checked, since the package doesn't map them: {paths}"));
    }
    if count == 0 {
        return skip(format!("{FILE} has no request to a path that the package maps"));
    }
    Ok(format!("{} read or rejected as expected", several(count, "request")))
}

/// Why the file can't be read, if there is one.
pub(crate) fn problem(files: &Files) -> Option<Error> {
    let Stop::Fail(finding) = parse(files.get(FILE)?).err()? else { return None };
    Some(Error::new(codes::PACKAGE_INVALID, finding.detail).remedy(finding.remedy.unwrap_or_default()))
}

/// The path and body of each request that a package's provider is said to accept. A broken file has none.
pub fn accepted_requests(files: &Files) -> Vec<(String, Value)> {
    let examples = files.get(FILE).and_then(|bytes| parse(bytes).ok());
    let accepted = examples.into_iter().flat_map(|file| file.requests).filter(|example| example.call.is_some());
    accepted.map(|example| (example.path, example.body)).collect()
}

fn parse(bytes: &[u8]) -> Verdict<Examples> {
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    let unreadable = |error: serde_json::Error| {
        finding(format!("{FILE} can't be read: {error}"), "`format` and a list of `requests`", "none")
            .remedy("mend it, and save it as JSON in UTF-8")
    };
    let text = text_of(bytes).lossy;
    let whole: Value = serde_json::from_str(&text).map_err(unreadable)?;
    if let Some(other) = whole.get("format").and_then(Value::as_u64).filter(|format| *format != FORMAT) {
        let detail = format!("{FILE} has format {other}, and this wireproof reads format {FORMAT}");
        let remedy = format!("write `\"format\": {FORMAT}`, or upgrade wireproof if a newer one wrote the file");
        return Err(finding(detail, FORMAT, other).remedy(remedy));
    }
    let examples: Examples = serde_json::from_str(&text).map_err(unreadable)?;
    examples.requests.iter().try_for_each(says_one_thing)?;
    Ok(examples)
}

fn says_one_thing(example: &Example) -> Verdict<()> {
    let (problem, remedy) = match (&example.call, &example.rejected) {
        (Some(call), None) if call.get("op").is_none() => {
            ("has a `call` without `op`".to_owned(), "add `op`: generate, stream or embed".to_owned())
        }
        (Some(call), None) => {
            let mut members = call.as_object().into_iter().flatten();
            match members.find(|(name, value)| !CALL_MEMBERS.contains(&name.as_str()) || value.is_null()) {
                Some((name, Value::Null)) => {
                    (format!("has a `call` whose `{name}` is null"), "leave it out".to_owned())
                }
                Some((name, _)) => {
                    (format!("has a `call` with `{name}`"), format!("use only `{}`", CALL_MEMBERS.join("`, `")))
                }
                None => return Ok(()),
            }
        }
        (None, Some(part)) if part.trim().is_empty() => {
            ("has an empty `rejected`".to_owned(), "give a part of the reason".to_owned())
        }
        (None, Some(_)) => return Ok(()),
        _ => (
            "must have either `call` or `rejected`".to_owned(),
            "say what the provider makes of the request".to_owned(),
        ),
    };
    let detail = format!("\"{}\" in {FILE} {problem}", example.name);
    Err(finding(detail, "a call, or a part of a reason", "none").remedy(remedy))
}

fn is_read_as_it_says(wire: &RecordedWire, endpoint: &Endpoint, example: &Example) -> Verdict<()> {
    let (name, body) = (format!("\"{}\" in {FILE}", example.name), &example.body);
    let call = wire.read_call(endpoint, &example.path, body);
    let rejection = wire.rejection(
        endpoint,
        &request_of(example, wire.mapping.headers_of(endpoint.operation, "model")),
        body,
        call.as_ref(),
    );
    let of_rejects = |stop: Stop| stop.at("wire.rejects");
    match (&example.rejected, rejection) {
        (Some(part), Some(rejection)) if rejection.reason.contains(part) => Ok(()),
        (Some(part), rejection) => {
            let actual = rejection.map_or_else(|| "none".to_owned(), |rejection| rejection.reason);
            Err(of_rejects(finding(format!("{name} isn't rejected for \"{part}\""), part, actual)))
        }
        (None, Some(rejection)) => {
            Err(of_rejects(finding(format!("{name} is rejected: {}", rejection.reason), "a call", "none")))
        }
        (None, None) => {
            match json_difference("$", example.call.as_ref(), call.map(|call| as_far_as_given(&call, example)).as_ref())
            {
                Some((place, wanted, read)) => {
                    Err(finding(format!("{name} is read as another call, at {place}"), wanted, read).at("wire.reads"))
                }
                None => Ok(()),
            }
        }
    }
}

fn as_far_as_given(call: &ReadCall, example: &Example) -> Value {
    let is_given = |name: &str| example.call.as_ref().is_some_and(|call| call.get(name).is_some());
    let mut read = call.to_json();
    if let Value::Object(members) = &mut read {
        members.retain(|name, _| is_given(name) || !OPTIONAL_MEMBERS.contains(&name.as_str()));
    }
    read
}

fn request_of(example: &Example, mut usual: BTreeMap<String, String>) -> Received {
    usual.insert("content-type".to_owned(), "application/json".to_owned());
    let mut request = Received::new("POST", &example.path, example.body.to_string());
    for (name, value) in example.headers.as_ref().unwrap_or(&usual) {
        if let (Ok(name), Ok(value)) = (name.parse::<http::HeaderName>(), value.parse()) {
            request.headers.insert(name, value);
        }
    }
    request
}
