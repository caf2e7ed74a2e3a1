//! Taking keys, cookies and account ids out of a recording.

mod body;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use wireproof_secrets::{Part, Sweep, names, stand_in};

use self::body::{edit_body, edit_json};
use crate::{NEWEST_FORMAT, Origin, Recording, Request, Response};

/// Something that scrubbing took out. It never holds the value.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Removed {
    /// What it was, such as "key" or "account id".
    pub kind: &'static str,
    /// Where it was, such as "response body" or "request header cookie".
    pub place: String,
}

impl fmt::Display for Removed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} in the {}", self.kind, self.place)
    }
}

/// Removes credentials, cookies and account ids, and leaves all other text as it is.
///
/// Besides the secrets that it is given, it learns those that stand under a credential's name, and knows the shapes of
/// common keys and ids. A key becomes `{key}` and anything else `REDACTED`.
#[derive(Clone, Default)]
pub struct Scrubber {
    secrets: Vec<String>,
    takes_fingerprints: bool,
    kept_headers: Vec<String>,
}

impl fmt::Debug for Scrubber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scrubber").finish_non_exhaustive()
    }
}

impl Scrubber {
    /// A scrubber that also removes these values: plain, escaped, in base64 or in hex.
    pub fn new(known_secrets: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let secrets = known_secrets.into_iter().map(|secret| secret.as_ref().to_owned()).collect();
        Self { secrets, ..Self::default() }
    }

    /// One for recordings that are looked up by their requests, where requests that differ must stay different.
    #[doc(hidden)]
    #[must_use]
    pub fn with_fingerprints(&self) -> Self {
        Self { takes_fingerprints: true, ..self.clone() }
    }

    /// One that keeps those of a response's headers that `is_read` names.
    #[doc(hidden)]
    #[must_use]
    pub fn keeping(self, response: &Response, is_read: impl Fn(&str) -> bool) -> Self {
        let names = response.headers.keys().map(|name| name.to_ascii_lowercase());
        Self { kept_headers: names.filter(|name| is_read(name) && !names::is_cookie(name)).collect(), ..self }
    }

    /// Scrubs every part of `recording`, keeping its chunk boundaries, and says what was removed.
    ///
    /// Headers off the allow-list are dropped, except the request headers of a recording that has a `call` and isn't
    /// imported: those are its package's own.
    pub fn scrub(&self, recording: &mut Recording) -> Vec<Removed> {
        let removed = self.pass().recording(recording);
        let Recording { request, .. } = &recording;
        let holds_stand_in = |text: &[u8]| stand_in::PATTERN.is_match(text);
        // In format 1, a stand-in matches any word.
        if self.takes_fingerprints && (holds_stand_in(request.path.as_bytes()) || holds_stand_in(&request.body_bytes()))
        {
            recording.format = NEWEST_FORMAT;
        }
        removed
    }

    /// Scrubs a request alone, so that it can be compared with a recorded one or shown. Only cookies are dropped.
    pub fn scrub_request(&self, request: &mut Request) {
        let mut pass = self.pass();
        pass.request_by_name(request, true);
        pass.request_by_value(request);
    }

    /// What scrubbing would take out of a stored recording, less what may be a dummy.
    #[doc(hidden)]
    pub fn leaks(&self, recording: &Recording) -> Vec<Removed> {
        let mut pass = self.pass();
        pass.sweep.counts_only_random = true;
        pass.recording(&mut recording.clone())
    }

    fn pass(&self) -> Pass {
        let mut pass = Pass { kept_headers: self.kept_headers.clone(), ..Pass::default() };
        pass.sweep.takes_fingerprints = self.takes_fingerprints;
        self.secrets.iter().for_each(|secret| pass.sweep.own_key(secret));
        pass
    }
}

/// The scrubbing of one recording.
#[derive(Default)]
struct Pass {
    sweep: Sweep,
    removed: BTreeSet<Removed>,
    kept_headers: Vec<String>,
}

impl Pass {
    /// Runs `edit`, and files what it removes under `place`.
    fn at<T>(&mut self, place: &str, edit: impl FnOnce(&mut Sweep) -> T) -> T {
        let result = edit(&mut self.sweep);
        self.removed.extend(self.sweep.take_removed().into_iter().map(|kind| Removed { kind, place: place.into() }));
        result
    }

    fn recording(mut self, recording: &mut Recording) -> Vec<Removed> {
        let Recording { origin, host, note, call, request, response, expect, .. } = recording;
        let reply = if response.status >= 400 { Part::Failure } else { Part::Reply };
        body::decompress(response);
        self.at("host", |sweep| host.iter_mut().for_each(|host| *host = sweep.address(host)));
        self.request_by_name(request, call.is_some() && *origin != Origin::Imported);
        let kept = std::mem::take(&mut self.kept_headers);
        let is_kept = |name: &str| is_kept_in_response(name) || kept.iter().any(|own| own == name);
        self.headers_by_name(&mut response.headers, "response", is_kept);
        self.at("response body", |sweep| edit_body(response, |parts| sweep.by_name(parts, reply)));

        self.request_by_value(request);
        self.response_by_value(response, reply);
        self.at("host", |sweep| host.iter_mut().for_each(|host| sweep.text_by_value(host, Part::Address)));
        self.at("note", |sweep| note.iter_mut().for_each(|note| sweep.text_by_value(note, Part::Text)));
        self.at("call", |sweep| edit_json(call, |parts| sweep.by_value(parts, Part::Text)));
        let expected = if reply == Part::Failure { reply } else { Part::Text };
        self.at("expectation", |sweep| edit_json(expect, |parts| sweep.by_value(parts, expected)));
        self.removed.into_iter().collect()
    }

    fn request_by_name(&mut self, request: &mut Request, own_headers: bool) {
        let is_kept = |name: &str| is_kept_in_request(name) || (own_headers && !names::is_cookie(name));
        self.headers_by_name(&mut request.headers, "request", is_kept);
        request.path = self.at("request path", |sweep| sweep.address(&request.path));
        self.at("request body", |sweep| edit_request(request, |parts| sweep.by_name(parts, Part::Request)));
    }

    fn request_by_value(&mut self, request: &mut Request) {
        self.headers_by_value(&mut request.headers, "request");
        self.at("request path", |sweep| sweep.text_by_value(&mut request.path, Part::Address));
        self.at("request body", |sweep| edit_request(request, |parts| sweep.by_value(parts, Part::Request)));
    }

    fn response_by_value(&mut self, response: &mut Response, reply: Part) {
        self.headers_by_value(&mut response.headers, "response");
        self.at("response body", |sweep| edit_body(response, |parts| sweep.by_value(parts, reply)));
    }

    fn headers_by_name(&mut self, headers: &mut BTreeMap<String, String>, side: &str, is_kept: impl Fn(&str) -> bool) {
        for (name, value) in std::mem::take(headers) {
            let name = name.to_ascii_lowercase();
            let value = self.at(&format!("{side} header {name}"), |sweep| sweep.header(&name, &value)).unwrap_or(value);
            headers.extend(is_kept(&name).then_some((name, value)));
        }
    }

    fn headers_by_value(&mut self, headers: &mut BTreeMap<String, String>, side: &str) {
        for (name, value) in headers {
            self.at(&format!("{side} header {name}"), |sweep| sweep.text_by_value(value, Part::Text));
        }
    }
}

fn edit_request(request: &mut Request, edit: impl FnOnce(&mut [Vec<u8>])) {
    let mut parts = [request.body_bytes().into_owned()];
    edit(&mut parts);
    if parts[0] != *request.body_bytes() {
        request.set_body(&parts[0]);
    }
}

/// The headers that choose what a provider does, and those whose value has become `{key}`.
fn is_kept_in_request(name: &str) -> bool {
    // `acme-version` picks an API; `x-sdk-runtime-version` only describes the client.
    let picks_api = name.split_once('-').is_some_and(|(_, rest)| matches!(rest, "version" | "api-version" | "beta"));
    picks_api || matches!(name, "content-type" | "accept") || names::is_credential(name)
}

/// The headers that change what a client does. `location` is not among them: it would lead a replay to the real host.
fn is_kept_in_response(name: &str) -> bool {
    // A call's own count, which an author must see before mapping it. A rate limit's says nothing about the call.
    let counts_tokens = (name.contains("tokens") || name.contains("token-count")) && !name.contains("limit");
    counts_tokens
        || matches!(name, "content-type" | "retry-after" | "retry-after-ms" | "x-should-retry" | "x-amzn-errortype")
}
