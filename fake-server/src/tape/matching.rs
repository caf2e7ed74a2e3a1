//! When two requests count as the same.

use std::borrow::Cow;
use std::collections::HashSet;
use std::string::FromUtf8Error;
use std::sync::Arc;

use jsonpath_rust::parser::model::JpQuery;
use jsonpath_rust::parser::parse_json_path;
use jsonpath_rust::query::js_path_process;
use percent_encoding::percent_decode_str;
use regex::Regex;
use regex::bytes::Captures;
use serde::{Serialize, Serializer};
use serde_json::Value;
use wireproof_plumbing::check_place_cost;
use wireproof_recordings::Request;
use wireproof_secrets::stand_in::{KEY, PATTERN};

use super::{TapeError, TapeOptions};
use crate::Received;

/// The parser takes time that grows fast with nesting.
const MAX_PLACE_BYTES: usize = 512;
const MAX_PLACE_BRACKETS: usize = 12;

/// A request in canonical form: equal keys are the same request.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Key(Arc<Canonical>);

#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Canonical {
    pub(super) method: String,
    /// Percent-decoded, with the query's members in order.
    pub(super) target: String,
    /// JSON with members in order and whole numbers without a point, or else the bytes.
    pub(super) body: Vec<u8>,
}

impl std::ops::Deref for Key {
    type Target = Canonical;

    fn deref(&self) -> &Canonical {
        &self.0
    }
}

impl Key {
    /// The same for a request that differs only in its keys, since a new recording of it replaces the old.
    pub(super) fn whatever_its_keys(&self) -> Self {
        let bare = |text: &[u8]| {
            let keep_ids = |found: &Captures<'_>| found[usize::from(&found[1] == KEY.as_bytes())].to_vec();
            PATTERN.replace_all(text, keep_ids).into_owned()
        };
        let target = String::from_utf8_lossy(&bare(self.target.as_bytes())).into_owned();
        Self(Arc::new(Canonical { method: self.method.clone(), target, body: bare(&self.body) }))
    }

    /// FNV-1a, which unlike the standard library's hash is the same in every build. Only for naming files.
    pub(super) fn fingerprint(&self) -> u32 {
        fingerprint(self.method.bytes().chain(self.target.bytes()).chain(self.body.iter().copied()))
    }
}

pub(super) fn fingerprint(bytes: impl Iterator<Item = u8>) -> u32 {
    bytes.fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

pub(super) struct Matcher {
    ignored_places: Vec<JpQuery>,
    ignored_in_query: Vec<String>,
    ignored_texts: Vec<Regex>,
}

impl Matcher {
    pub(super) fn new(options: &TapeOptions) -> Result<Self, TapeError> {
        let compiled = |pattern: &String| Regex::new(pattern).map_err(|error| TapeError::Pattern(error.to_string()));
        let ignored_texts = options.ignore_text.iter().map(compiled).collect::<Result<_, _>>()?;
        let mut matcher = Self { ignored_places: Vec::new(), ignored_in_query: Vec::new(), ignored_texts };
        for place in &options.ignore {
            let modest = place.len() <= MAX_PLACE_BYTES && place.matches(['(', '[']).count() <= MAX_PLACE_BRACKETS;
            match place.strip_prefix('?') {
                Some(name) if !name.is_empty() => matcher.ignored_in_query.push(name.to_owned()),
                _ => {
                    check_place_cost(place).map_err(|limit| TapeError::CostlyPlace(place.clone(), limit))?;
                    let parsed = modest.then(|| parse_json_path(place).ok()).flatten();
                    matcher.ignored_places.push(parsed.ok_or_else(|| TapeError::Place(place.clone()))?);
                }
            }
        }
        Ok(matcher)
    }

    pub(super) fn key(&self, request: &Request) -> Key {
        let body = match &request.body {
            Some(json) => self.canonical_json(json),
            None => {
                self.canonical_bytes(&request.body_bytes(), request.headers.get("content-type").map(String::as_str))
            }
        };
        self.assemble(&request.method, &request.path, body)
    }

    pub(super) fn key_of_received(&self, request: &Received, target: &str) -> Key {
        self.assemble(&request.method, target, self.canonical_bytes(&request.body, request.header("content-type")))
    }

    fn assemble(&self, method: &str, target: &str, body: Vec<u8>) -> Key {
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let mut members: Vec<_> = url::form_urlencoded::parse(query.as_bytes()).collect();
        members.retain(|(name, _)| !self.ignored_in_query.iter().any(|ignored| ignored == name));
        members.sort_by(|a, b| a.0.cmp(&b.0));
        let mut target = percent_decode_str(path).decode_utf8_lossy().into_owned();
        for (index, (name, value)) in members.iter().enumerate() {
            target.extend([if index == 0 { "?" } else { "&" }, name, "=", &value.replace('&', "%26")]);
        }
        Key(Arc::new(Canonical { method: method.to_ascii_uppercase(), target, body }))
    }

    fn canonical_bytes(&self, body: &[u8], content_type: Option<&str>) -> Vec<u8> {
        match serde_json::from_slice(body) {
            Ok(json) => self.canonical_json(&json),
            Err(_) => {
                let bytes = without_boundary(body, content_type).unwrap_or_else(|| body.to_vec());
                String::from_utf8(bytes).map_or_else(FromUtf8Error::into_bytes, |text| {
                    masked(&text, &self.ignored_texts).as_bytes().to_vec()
                })
            }
        }
    }

    fn canonical_json(&self, json: &Value) -> Vec<u8> {
        let matches = self.ignored_places.iter().flat_map(|place| js_path_process(place, json).unwrap_or_default());
        let ignored = matches.map(|found| std::ptr::from_ref(found.val())).collect();
        let sorted = Sorted { json, ignored: &ignored, ignored_texts: &self.ignored_texts };
        if sorted.is_ignored() { Vec::new() } else { serde_json::to_vec(&sorted).unwrap_or_default() }
    }
}

/// A text with a mark for each match, so that one that lacks the match altogether stays another text.
fn masked<'a>(text: &'a str, patterns: &[Regex]) -> Cow<'a, str> {
    patterns.iter().fold(Cow::from(text), |text, pattern| match pattern.replace_all(&text, "{ignored}") {
        Cow::Borrowed(_) => text,
        Cow::Owned(changed) => changed.into(),
    })
}

/// A multipart body without its boundary, which clients choose at random.
fn without_boundary(body: &[u8], content_type: Option<&str>) -> Option<Vec<u8>> {
    let boundary = content_type?.split_once("boundary=")?.1.split(';').next()?.trim_matches(['"', ' ']);
    let (mut kept, mut from) = (Vec::new(), 0);
    for start in memchr::memmem::find_iter(body, boundary) {
        kept.extend_from_slice(body.get(from..start)?);
        from = start + boundary.len();
    }
    kept.extend_from_slice(body.get(from..)?);
    Some(kept)
}

#[derive(Clone, Copy)]
struct Sorted<'a> {
    json: &'a Value,
    /// The values to leave out, by their addresses.
    ignored: &'a HashSet<*const Value>,
    ignored_texts: &'a [Regex],
}

impl<'a> Sorted<'a> {
    fn is_ignored(self) -> bool {
        self.ignored.contains(&std::ptr::from_ref(self.json))
    }

    fn child(self, json: &'a Value) -> Option<Self> {
        Some(Self { json, ..self }).filter(|child| !child.is_ignored())
    }
}

impl Serialize for Sorted<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        const EXACT_INTEGERS: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
        match self.json {
            Value::Object(members) => {
                let members = members.iter().filter_map(|(name, json)| Some((name, self.child(json)?)));
                let mut members: Vec<_> = members.collect();
                members.sort_unstable_by_key(|(name, _)| *name);
                serializer.collect_map(members)
            }
            Value::Array(items) => serializer.collect_seq(items.iter().filter_map(|json| self.child(json))),
            // One language writes 1.0 where another writes 1.
            Value::Number(number) => match number.as_f64() {
                Some(float) if float.fract() == 0.0 && float.abs() < EXACT_INTEGERS => {
                    serializer.serialize_i64(float as i64)
                }
                _ => number.serialize(serializer),
            },
            Value::String(text) => serializer.serialize_str(&masked(text, self.ignored_texts)),
            other => other.serialize(serializer),
        }
    }
}
