//! The errors of reading a reply.

use serde_json::Value;

use crate::{Error, Mapping, Place, codes};

const LONGEST_MESSAGE: usize = 2000;

pub(super) fn bad_reply(message: impl Into<String>) -> Error {
    Error::new(codes::AI_BAD_REPLY, message)
        .remedy("check that the host speaks this package's wire: `wireproof package conform <package> ai --live`")
}

/// The provider's own account of a failure. `body` is a whole body or one event.
pub(super) fn provider_failure(mapping: &Mapping, status: u16, body: &str) -> Error {
    let json = serde_json::from_str::<Value>(body.trim_start_matches('\u{feff}')).ok();
    // Some hosts wrap the usual error in a list.
    let first_item = json.as_ref().and_then(|json| json.get(0));
    let mapped = |places: &[Place]| json.iter().chain(first_item).find_map(|root| first_text(places, root));
    let message = mapped(&mapping.error_message).unwrap_or_else(|| match &json {
        Some(Value::String(text)) => text.clone(),
        Some(json) => json.to_string(),
        None => without_markup(body),
    });
    let message = shortened(&message);
    let lead = match status {
        200..=299 => "the provider reported a failure".to_owned(),
        _ => format!("the provider answered HTTP {status}"),
    };
    let summary = if message.is_empty() { lead } else { format!("{lead}: {message}") };
    Error::new(codes::AI_PROVIDER, summary)
        .remedy(remedy(status))
        .detail("status", status)
        .detail("provider_code", mapped(&mapping.error_code))
        .detail("provider_message", message)
        .detail("retry_after", mapped(&mapping.error_wait).and_then(|wait| seconds_in(&wait)))
}

/// A number, or a duration as protobuf's JSON writes one: `3s`, `0.5s`.
fn seconds_in(wait: &str) -> Option<f64> {
    wait.trim_end_matches('s').parse().ok().filter(|seconds: &f64| seconds.is_finite() && *seconds >= 0.0)
}

/// The failure with a code that came beside its body, unless the body has one. A namespace may follow a colon.
pub(super) fn with_code_from(error: Error, beside: Option<&str>) -> Error {
    let code = beside.and_then(|text| text.split(':').next()).map(str::trim).filter(|code| !code.is_empty());
    match code.filter(|_| error.provider_code().is_none()) {
        Some(code) => error.detail("provider_code", shortened(code)),
        None => error,
    }
}

fn remedy(status: u16) -> &'static str {
    match status {
        300..=399 => "redirects are never followed: set the connection's `host` to the final address",
        401 | 403 => "check the connection's key, and what it is allowed to use",
        404 => "check the model's name and the connection's `host`",
        429 => "wait and try again, or check the account's quota",
        200..=299 | 500.. => "try again; if it goes on, see the provider's message",
        _ => "mend the call as the provider's message says",
    }
}

fn first_text(places: &[Place], root: &Value) -> Option<String> {
    let text = |value: &Value| match value {
        Value::String(text) if !text.is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    let joined = |place: &Place| place.select(root).into_iter().filter_map(text).collect::<Vec<_>>().join("; ");
    places.iter().map(joined).find(|text| !text.is_empty())
}

/// The words of an HTML error page, or other text as it is.
fn without_markup(body: &str) -> String {
    if !body.trim_start().starts_with('<') {
        return body.trim().to_owned();
    }
    let visible = body.split('<').filter_map(|part| part.split_once('>')).filter(|(tag, _)| {
        !["script", "style"].iter().any(|name| tag.get(..name.len()).is_some_and(|own| own.eq_ignore_ascii_case(name)))
    });
    visible.flat_map(|(_, text)| text.split_whitespace()).collect::<Vec<_>>().join(" ")
}

/// Cut between words, so that half of an echoed key is never left where redaction can't know it.
pub(super) fn shortened(text: &str) -> String {
    if text.len() <= LONGEST_MESSAGE {
        return text.to_owned();
    }
    let (head, _) = text.split_at(text.floor_char_boundary(LONGEST_MESSAGE));
    format!("{}…", head.trim_end_matches(|c: char| c.is_ascii_graphic() && !"\",<>".contains(c)))
}
