//! Taking keys, cookies and account ids out of a recording.

mod body;
mod edits;
mod finder;
mod names;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use self::finder::{Finder, KEY, REDACTED, Scope};
use crate::{Origin, Recording, Request};

/// Deep in a request, a shorter value under a key's name is more likely an example than a key.
const NESTED_KEY_LENGTH: usize = 12;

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
/// Besides the secrets that it is given, it learns those in the recording's own headers and query, and knows the
/// shapes of common keys and ids. A key becomes `{key}` and anything else `REDACTED`.
#[derive(Clone, Default)]
pub struct Scrubber {
    secrets: Vec<String>,
}

impl fmt::Debug for Scrubber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scrubber").finish_non_exhaustive()
    }
}

impl Scrubber {
    /// A scrubber that also removes these values, plain, JSON-escaped, percent-encoded or in base64.
    pub fn new(known_secrets: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { secrets: known_secrets.into_iter().map(|secret| secret.as_ref().to_owned()).collect() }
    }

    /// Scrubs every part of `recording`, keeping its chunk boundaries, and says what was removed.
    ///
    /// Headers off the allow-list are dropped, except the request headers of a recording that has a `call` and isn't
    /// imported: those are its package's own.
    pub fn scrub(&self, recording: &mut Recording) -> Vec<Removed> {
        let mut pass = self.pass(&recording.request);
        body::decompress(&mut recording.response);
        pass.learn_headers(&recording.response.headers);
        body::values(&recording.response).iter().for_each(|value| pass.learn_members(value));
        if let Some(host) = &mut recording.host {
            pass.host(host);
        }

        let own_headers = recording.call.is_some() && recording.origin != Origin::Imported;
        pass.request(&mut recording.request, own_headers);
        pass.headers(&mut recording.response.headers, "response", names::is_kept_in_response);
        let scope = if recording.response.status >= 400 { Scope::Provider } else { Scope::Model };
        body::scrub(&mut recording.response, &mut pass.finder, scope);
        pass.note("response body");

        recording.call.iter_mut().for_each(|call| pass.finder.json(call, Scope::Model));
        pass.note("call");
        recording.note.iter_mut().for_each(|note| pass.finder.text(note, Scope::Model));
        pass.note("note");
        if let Some(expect) = &mut recording.expect {
            let texts = [&mut expect.text, &mut expect.refusal, &mut expect.message, &mut expect.code];
            texts.into_iter().flatten().for_each(|text| pass.finder.text(text, scope));
            pass.note("expectation");
        }
        pass.removed.into_iter().collect()
    }

    /// Scrubs a request alone, so that it can be compared with a recorded one or shown. Only cookies are dropped.
    pub fn scrub_request(&self, request: &mut Request) {
        self.pass(request).request(request, true);
    }

    fn pass(&self, request: &Request) -> Pass {
        let mut pass = Pass::default();
        self.secrets.iter().for_each(|secret| pass.finder.add_key(secret));
        pass.learn_headers(&request.headers);
        pass.learn_query(&request.path);
        if let Some(body) = &request.body {
            pass.learn_members(body);
            pass.learn_nested_keys("", body);
        }
        pass
    }
}

/// The scrubbing of one recording.
#[derive(Default)]
struct Pass {
    finder: Finder,
    removed: BTreeSet<Removed>,
}

impl Pass {
    /// Files what the finder has replaced since the last call under `place`.
    fn note(&mut self, place: &str) {
        let kinds = self.finder.take_kinds().into_iter();
        self.removed.extend(kinds.map(|kind| Removed { kind, place: place.to_owned() }));
    }

    fn learn(&mut self, name: &str, value: &str) {
        if names::is_credential(name) {
            self.finder.add_key(split_scheme(value).1);
        } else if names::is_account(name) {
            self.finder.add_id("account id", value);
        }
    }

    fn learn_headers(&mut self, headers: &BTreeMap<String, String>) {
        for (name, value) in headers {
            if names::is_cookie(name) {
                let pairs = value.split([';', ',']).filter_map(|pair| pair.split_once('='));
                let cookies = pairs.filter(|(name, _)| !names::is_cookie_attribute(name));
                cookies.for_each(|(_, value)| self.finder.add_id("cookie", value));
            } else {
                self.learn(name, value);
            }
        }
    }

    fn learn_query(&mut self, target: &str) {
        let query = target.split_once('?').unwrap_or_default().1;
        for (name, value) in query.split('&').filter_map(|pair| pair.split_once('=')) {
            self.learn(&percent_decode_str(name).decode_utf8_lossy(), &percent_decode_str(value).decode_utf8_lossy());
        }
    }

    /// Learns from the envelope only: deeper members may be a tool call's arguments, which are the model's text.
    fn learn_members(&mut self, body: &Value) {
        let envelopes = [Some(body), body.get("error"), body.get("metadata"), body.pointer("/error/metadata")];
        for (name, value) in envelopes.into_iter().flatten().filter_map(Value::as_object).flatten() {
            if let Some(value) = value.as_str().filter(|_| names::is_private_member(name)) {
                self.learn(name, value);
            }
        }
    }

    /// A request may carry keys for the provider to use: those of a tool's server, or of a search index.
    fn learn_nested_keys(&mut self, parent: &str, json: &Value) {
        json.as_array().into_iter().flatten().for_each(|item| self.learn_nested_keys(parent, item));
        for (name, value) in json.as_object().into_iter().flatten() {
            let key =
                value.as_str().filter(|_| names::is_nested_credential(parent, name)).map(|key| split_scheme(key).1);
            match key {
                Some(key) if key.len() >= NESTED_KEY_LENGTH && !key.contains(' ') => self.finder.add_key(key),
                _ => self.learn_nested_keys(name, value),
            }
        }
    }

    fn host(&mut self, host: &mut String) {
        if let Ok(mut url) = url::Url::parse(host)
            && (url.password().is_some() || !url.username().is_empty())
        {
            self.finder.add_key(&percent_decode_str(url.password().unwrap_or(url.username())).decode_utf8_lossy());
            if url.set_username("").and(url.set_password(None)).is_ok() {
                *host = url.as_str().trim_end_matches('/').to_owned();
                self.finder.report("key");
            }
        }
        self.learn_query(host);
        self.target(host);
        self.note("host");
    }

    fn target(&mut self, target: &mut String) {
        if let Some((path, query)) = target.split_once('?') {
            let pairs: Vec<String> = query.split('&').map(|pair| self.query_pair(pair)).collect();
            *target = format!("{path}?{}", pairs.join("&"));
        }
        self.finder.text(target, Scope::Address);
    }

    fn query_pair(&mut self, pair: &str) -> String {
        let Some((name, value)) = pair.split_once('=') else { return pair.to_owned() };
        let (kind, stand_in) = match &percent_decode_str(name).decode_utf8_lossy() {
            name if names::is_credential(name) => ("key", KEY),
            name if names::is_account(name) => ("account id", REDACTED),
            _ => return pair.to_owned(),
        };
        if value != stand_in {
            self.finder.report(kind);
        }
        format!("{name}={stand_in}")
    }

    fn request(&mut self, request: &mut Request, own_headers: bool) {
        self.target(&mut request.path);
        self.note("request path");
        for (name, value) in &mut request.headers {
            if names::is_credential(name) && !value.contains(KEY) {
                *value = format!("{}{KEY}", split_scheme(value).0);
                self.removed.insert(Removed { kind: "key", place: format!("request header {name}") });
            }
        }
        self.headers(&mut request.headers, "request", |name| {
            names::is_kept_in_request(name) || (own_headers && !names::is_cookie(name))
        });
        match &mut request.body {
            Some(json) => self.finder.json(json, Scope::Model),
            None => {
                let mut bytes = vec![request.body_bytes().into_owned()];
                self.finder.parts(&mut bytes, b"", Scope::Model);
                request.set_body(&bytes.concat());
            }
        }
        self.note("request body");
    }

    fn headers(&mut self, headers: &mut BTreeMap<String, String>, side: &str, keep: impl Fn(&str) -> bool) {
        for (name, mut value) in std::mem::take(headers) {
            let name = name.to_ascii_lowercase();
            let place = format!("{side} header {name}");
            if keep(&name) {
                self.finder.text(&mut value, Scope::Model);
                headers.insert(name, value);
            } else if let Some(kind) = names::private_kind(&name) {
                self.finder.report(kind);
            }
            self.note(&place);
        }
    }
}

/// Splits `Bearer abc` after its space. A value without a scheme is all credential.
fn split_scheme(value: &str) -> (&str, &str) {
    let scheme = value.split_inclusive(' ').next().unwrap_or_default();
    let known = ["bearer ", "basic ", "token ", "key ", "api-key "].contains(&scheme.to_ascii_lowercase().as_str());
    value.split_at_checked(if known { scheme.len() } else { 0 }).unwrap_or(("", value))
}
