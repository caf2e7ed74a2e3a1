//! Finding what is private in a text.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use regex::bytes::Regex;
use serde_json::Value;

use super::edits::{self, Edit};
use crate::secrets::{ascii_pattern, find_in_bytes, stands_alone};

pub(super) const KEY: &str = "{key}";
pub(super) const REDACTED: &str = "REDACTED";

/// A shorter key, such as `none` or `test`, is also an ordinary word.
const DISTINCT_LENGTH: usize = 8;

/// Whose words a text holds. The less likely they are a user's or a model's, the more is taken out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// Prompts and answers.
    Model,
    /// A host or a path.
    Address,
    /// An error reply.
    Provider,
}

/// Patterns whose one group that matches is an account's id. The first are distinct enough for any text.
const IDS_ANYWHERE: &str = concat!(
    r"(?:\b|\\[nt])(?:org[-_]|proj_|user[-_]|acct_|wrkspc_)([A-Za-z0-9]{20,})",
    r#"|"arn:[a-z-]+:[a-z0-9-]+:[a-z0-9-]*:([0-9]{12}):"#,
);
const IDS_FROM_PROVIDER: &str = concat!(
    r"arn(?::|%3[Aa])(?:[a-z0-9-]*(?::|%3[Aa])){3}([0-9]{12})",
    r"|\bprojects/([a-z0-9][a-z0-9-]{4,})/locations\b|\bproject(?:s/|_number:)([0-9]{6,})",
    r"|/accounts/([0-9a-f]{32})\b",
    r"|(?i:organi[sz]ation|account|team|workspace)(?: (?i:id))?[ :(`']{1,3}([0-9a-f]{8}-[0-9a-f-]{27})",
);
/// A key that the provider has echoed with its middle starred out.
const MASKED_KEY: &str = r"\b([A-Za-z0-9_-]{3,}\*{4,}[A-Za-z0-9_-]{3,})";
/// A JSON member whose value is a string: the name, and the value as it is written.
const STRING_MEMBER: &str = r#""([A-Za-z_]+)": ?"((?:[^"\\\n]|\\.)*)""#;

static PATTERNS: LazyLock<[Option<Regex>; 4]> =
    LazyLock::new(|| [IDS_ANYWHERE, IDS_FROM_PROVIDER, MASKED_KEY, STRING_MEMBER].map(ascii_pattern));

/// A value that is known to be private.
struct Known {
    value: String,
    with: &'static str,
    kind: &'static str,
}

#[derive(Default)]
pub(super) struct Finder {
    known: Vec<Known>,
    kinds: BTreeSet<&'static str>,
}

impl Finder {
    pub(super) fn add_key(&mut self, key: &str) {
        let key = key.trim();
        if self.add(key, KEY, "key") && key.len() >= DISTINCT_LENGTH {
            for coded in in_base64(key) {
                self.add(&coded, KEY, "key");
            }
        }
    }

    /// An account may be called `personal`: only a value that is no ordinary word is looked for elsewhere.
    pub(super) fn add_id(&mut self, kind: &'static str, id: &str) {
        let id = id.trim().trim_matches('"');
        if id.len() >= DISTINCT_LENGTH && !id.bytes().all(|byte| byte.is_ascii_alphabetic() && id.len() < 16) {
            self.add(id, REDACTED, kind);
        }
    }

    fn add(&mut self, value: &str, with: &'static str, kind: &'static str) -> bool {
        let scrubbed = value.contains(KEY) || value.ends_with(REDACTED);
        let is_new = !value.is_empty() && !scrubbed && self.known.iter().all(|known| known.value != value);
        if is_new {
            self.known.push(Known { value: value.to_owned(), with, kind });
        }
        is_new
    }

    pub(super) fn report(&mut self, kind: &'static str) {
        self.kinds.insert(kind);
    }

    /// The kinds of thing replaced since the last call.
    pub(super) fn take_kinds(&mut self) -> BTreeSet<&'static str> {
        std::mem::take(&mut self.kinds)
    }

    /// Scrubs the text that `parts` make when joined by `gap`.
    pub(super) fn parts(&mut self, parts: &mut [Vec<u8>], gap: &[u8], scope: Scope) {
        let text = parts.join(gap);
        let mut found = self.find(&text, scope);
        found.extend(self.find_across_events(&text));
        edits::settle(&mut found);
        self.kinds.extend(found.iter().map(|edit| edit.kind));
        edits::apply(parts, gap.len(), &found);
    }

    pub(super) fn text(&mut self, text: &mut String, scope: Scope) {
        let mut parts = [std::mem::take(text).into_bytes()];
        self.parts(&mut parts, b"", scope);
        *text = String::from_utf8_lossy(&parts.concat()).into_owned();
    }

    pub(super) fn json(&mut self, json: &mut Value, scope: Scope) {
        match json {
            Value::String(text) => self.text(text, scope),
            Value::Array(items) => items.iter_mut().for_each(|item| self.json(item, scope)),
            Value::Object(members) => {
                for (mut name, mut value) in std::mem::take(members) {
                    self.text(&mut name, Scope::Model);
                    self.json(&mut value, scope);
                    members.insert(name, value);
                }
            }
            _ => {}
        }
    }

    fn find(&self, text: &[u8], scope: Scope) -> Vec<Edit> {
        let [ids_anywhere, ids_from_provider, masked_key, _] = &*PATTERNS;
        let mut found = self.find_known(text, scope);
        found.extend(find_in_bytes(text).into_iter().map(|key| Edit { range: key.range, with: KEY, kind: "key" }));
        let mut find_group = |pattern: &Option<Regex>, with, kind| {
            let matches = pattern.iter().flat_map(|pattern| pattern.captures_iter(text));
            let groups = matches.filter_map(|captures| captures.iter().skip(1).flatten().next());
            found.extend(groups.map(|group| Edit { range: group.range(), with, kind }));
        };
        find_group(ids_anywhere, REDACTED, "account id");
        if scope != Scope::Model {
            find_group(ids_from_provider, REDACTED, "account id");
            find_group(masked_key, KEY, "key");
        }
        found
    }

    fn find_known(&self, text: &[u8], scope: Scope) -> Vec<Edit> {
        let mut found = Vec::new();
        for Known { value, with, kind } in &self.known {
            let Some(first) = value.bytes().next() else { continue };
            let short = value.len() < DISTINCT_LENGTH;
            if short && (scope != Scope::Provider || value.len() < 3) {
                continue;
            }
            for start in memchr::memchr3_iter(first, b'\\', b'%', text) {
                let Some(rest) = text.get(start..).and_then(|text| strip_spelling(text, value)) else { continue };
                let range = start..text.len() - rest.len();
                if !short || stands_alone(text, range.clone()) {
                    found.push(Edit { range, with, kind });
                }
            }
        }
        found
    }

    /// A model that repeats a secret streams it a few characters an event, always under the same member's name.
    fn find_across_events(&self, text: &[u8]) -> Vec<Edit> {
        let [.., Some(string_member)] = &*PATTERNS else { return Vec::new() };
        let mut runs: BTreeMap<&[u8], Run> = BTreeMap::new();
        for captures in string_member.captures_iter(text) {
            let (Some(name), Some(value)) = (captures.get(1), captures.get(2)) else { continue };
            let run = runs.entry(name.as_bytes()).or_default();
            run.pieces.push((run.joined.len()..run.joined.len() + value.len(), value.start()));
            run.joined.extend(value.as_bytes());
        }
        let mut found = Vec::new();
        for run in runs.values().filter(|run| run.pieces.len() > 1) {
            self.find_known(&run.joined, Scope::Model).iter().for_each(|edit| found.extend(run.spread(edit)));
        }
        found
    }
}

/// All the values of one member's name.
#[derive(Default)]
struct Run {
    joined: Vec<u8>,
    /// Each value's range in `joined`, and where it starts in the text.
    pieces: Vec<(Range<usize>, usize)>,
}

impl Run {
    /// Turns an edit of the joined values into one for each value that it touches.
    fn spread(&self, edit: &Edit) -> impl Iterator<Item = Edit> {
        let Range { start, end } = edit.range;
        let first = self.pieces.partition_point(|(piece, _)| piece.end <= start);
        let touched = self.pieces.iter().skip(first).take_while(move |(piece, _)| piece.start < end);
        touched.enumerate().map(move |(index, (piece, at))| Edit {
            range: at + start.max(piece.start) - piece.start..at + end.min(piece.end) - piece.start,
            with: if index == 0 { edit.with } else { "" },
            kind: edit.kind,
        })
    }
}

/// What base64 makes of a key at each of its three offsets, less the characters shared with its neighbours.
fn in_base64(key: &str) -> [String; 3] {
    ["", " ", "  "].map(|before| {
        let data = [before, key].concat();
        let own = (before.len() * 4).div_ceil(3)..data.len() * 4 / 3;
        BASE64_STANDARD_NO_PAD.encode(&data).get(own).unwrap_or_default().to_owned()
    })
}

/// What follows `secret` at the start of `text`, where each character may be plain, JSON-escaped or percent-encoded.
fn strip_spelling<'a>(text: &'a [u8], secret: &str) -> Option<&'a [u8]> {
    let plain = text.strip_prefix(secret.as_bytes());
    let spelt = secret.chars().try_fold(text, |text, letter| {
        let mut buffer = [0; 4];
        let bytes = letter.encode_utf8(&mut buffer).as_bytes();
        strip_escaped(text, letter)
            .or_else(|| {
                bytes.iter().try_fold(text, |text, byte| strip_hex(text.strip_prefix(b"%")?, 2, (*byte).into()))
            })
            .or_else(|| text.strip_prefix(bytes))
            .or_else(|| text.strip_prefix(b"+").filter(|_| letter == ' '))
    });
    spelt.or(plain)
}

fn strip_escaped(text: &[u8], letter: char) -> Option<&[u8]> {
    // JSON inside a JSON string doubles the backslash.
    fn after_backslash(text: &[u8]) -> impl Iterator<Item = &[u8]> {
        [text.strip_prefix(b"\\"), text.strip_prefix(b"\\\\"), text.strip_prefix(b"\\\\\\")].into_iter().flatten()
    }
    let short = match letter {
        '"' | '\\' | '/' => after_backslash(text).find_map(|text| text.strip_prefix(&[letter as u8])),
        _ => None,
    };
    short.or_else(|| {
        letter.encode_utf16(&mut [0; 2]).iter().try_fold(text, |text, unit| {
            after_backslash(text).find_map(|text| strip_hex(text.strip_prefix(b"u")?, 4, (*unit).into()))
        })
    })
}

fn strip_hex(text: &[u8], digits: usize, wanted: u32) -> Option<&[u8]> {
    let (number, rest) = text.split_at_checked(digits)?;
    let value = number.iter().try_fold(0, |value, digit| Some(value * 16 + char::from(*digit).to_digit(16)?))?;
    (value == wanted).then_some(rest)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_pattern_compiles() {
        assert!(super::PATTERNS.iter().all(Option::is_some));
    }
}
