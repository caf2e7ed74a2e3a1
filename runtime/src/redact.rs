//! Takes known secrets out of text, however they are escaped and wherever a stream splits them.

use std::ops::Range;

use serde_json::Value;
use wireproof_mapping::{Error, Reply};

use crate::Secret;

const MARK: &str = "[redacted]";

/// Local servers take any word for a key. Removing so short a word from an answer would only damage it.
const SHORTEST_IN_ANSWERS: usize = 8;
const SHORTEST_IN_MESSAGES: usize = 4;

/// Messages and log lines get shortened, which can cut a key in two. This much of its start is removed as well.
const SHORTEST_CUT_KEY: usize = 8;

/// A piece is held back once it ends with this much of a key. Any less, and ordinary words would stall a stream.
const SHORTEST_HELD: usize = 4;

/// Enough for JSON inside JSON inside JSON.
const MOST_BACKSLASHES: usize = 7;

#[derive(Clone, Debug)]
pub(crate) struct Redactor {
    secrets: Vec<Secret>,
    cut_keys: bool,
}

impl Redactor {
    pub(crate) fn for_answers(secrets: &[Secret]) -> Self {
        Self::new(secrets, SHORTEST_IN_ANSWERS, false)
    }

    pub(crate) fn for_messages(secrets: &[Secret]) -> Self {
        Self::new(secrets, SHORTEST_IN_MESSAGES, true)
    }

    fn new(secrets: &[Secret], shortest: usize, cut_keys: bool) -> Self {
        let at_least = |length| secrets.iter().filter(move |secret| secret.expose().len() >= length);
        let coded = at_least(SHORTEST_IN_ANSWERS).flat_map(Secret::in_base64);
        Self { secrets: at_least(shortest).cloned().chain(coded).collect(), cut_keys }
    }

    pub(crate) fn text(&self, text: &str) -> String {
        replace(text, 0..text.len(), &self.scan(text).found)
    }

    fn in_place(&self, text: &mut String) {
        let found = self.scan(text).found;
        if !found.is_empty() {
            *text = replace(text, 0..text.len(), &found);
        }
    }

    fn value(&self, value: &mut Value) {
        match value {
            Value::String(text) => self.in_place(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.value(item)),
            Value::Object(members) => self.members(members),
            _ => {}
        }
    }

    fn members(&self, members: &mut serde_json::Map<String, Value>) {
        for (mut name, mut value) in std::mem::take(members) {
            self.in_place(&mut name);
            self.value(&mut value);
            members.insert(name, value);
        }
    }

    pub(crate) fn reply(&self, mut reply: Reply) -> Reply {
        self.in_place(&mut reply.text);
        reply.refusal.iter_mut().for_each(|refusal| self.in_place(refusal));
        reply.value.iter_mut().for_each(|value| self.value(value));
        let mut calls = Vec::from_iter(&mut reply.tool_calls);
        if let Some(message) = &mut reply.message {
            self.in_place(&mut message.content);
            message.state.iter_mut().for_each(|state| self.value(state));
            calls.extend(&mut message.tool_calls);
        }
        for call in calls {
            self.in_place(&mut call.id);
            self.in_place(&mut call.name);
            self.value(&mut call.arguments);
        }
        reply
    }

    pub(crate) fn error(&self, mut error: Error) -> Error {
        self.in_place(&mut error.message);
        error.notes.iter_mut().for_each(|note| self.in_place(note));
        error.remedy.iter_mut().for_each(|remedy| self.in_place(remedy));
        self.members(&mut error.details);
        error
    }

    fn scan(&self, text: &str) -> Scan {
        let mut scan = Scan::default();
        let bytes = text.as_bytes();
        for key in self.secrets.iter().map(|secret| secret.expose().as_bytes()) {
            let first = key.first().copied();
            let mut at = 0;
            while let Some(rest) = bytes.get(at..) {
                let Some(skipped) = rest.iter().position(|&b| Some(b) == first || b == b'\\' || b == b'%') else {
                    break;
                };
                at += skipped;
                let run = Run::of(key, rest.get(skipped..).unwrap_or_default());
                if run.matched == key.len() || (self.cut_keys && run.matched >= SHORTEST_CUT_KEY) {
                    scan.found.push(at..text.ceil_char_boundary(at + run.length));
                    at += run.length;
                    continue;
                }
                if run.ran_out && scan.open.is_none_or(|open| at < open) {
                    scan.open = Some(at);
                }
                scan.hold |= run.ran_out && run.matched >= SHORTEST_HELD;
                at += 1;
            }
        }
        scan.found.sort_by_key(|range| range.start);
        scan
    }
}

#[derive(Default)]
struct Scan {
    found: Vec<Range<usize>>,
    /// Where the text's end starts to look like a key.
    open: Option<usize>,
    hold: bool,
}

/// How much of a key some text starts with.
struct Run {
    matched: usize,
    length: usize,
    ran_out: bool,
}

impl Run {
    fn of(key: &[u8], text: &[u8]) -> Self {
        let matched = key.iter().zip(text).take_while(|(a, b)| a == b).count();
        let literal = Self { matched, length: matched, ran_out: matched == text.len() };
        if matched == key.len() {
            return literal;
        }
        // A key's own `%25` reads two ways.
        let escaped = [false, true].map(|percent| Self::escaped(key, text, percent));
        escaped.into_iter().fold(literal, |best, run| if run.matched >= best.matched { run } else { best })
    }

    fn escaped(key: &[u8], text: &[u8], percent: bool) -> Self {
        let mut escaped = Self { matched: 0, length: 0, ran_out: false };
        for &byte in key {
            match spelling(byte, text.get(escaped.length..).unwrap_or_default(), percent) {
                Spelling::Takes(length) => {
                    (escaped.matched, escaped.length) = (escaped.matched + 1, escaped.length + length)
                }
                Spelling::Unfinished => {
                    escaped.ran_out = true;
                    break;
                }
                Spelling::No => break,
            }
        }
        escaped
    }
}

enum Spelling {
    Takes(usize),
    Unfinished,
    No,
}

/// Whether `text` starts with `byte`: plain, escaped for JSON, or, with `percent`, percent-encoded.
fn spelling(byte: u8, text: &[u8], percent: bool) -> Spelling {
    let hex = |nibble: u8| if nibble < 10 { b'0' + nibble } else { b'a' + nibble - 10 };
    let (high, low) = (hex(byte >> 4), hex(byte & 15));
    let backslashes = text.iter().take(MOST_BACKSLASHES).take_while(|&&b| b == b'\\').count();
    let rest = text.get(backslashes..).unwrap_or_default();
    let coded: &[u8] = if backslashes > 0 { &[b'u', b'0', b'0', high, low] } else { &[b'%', high, low] };
    let shared = coded.iter().zip(rest).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
    if shared == coded.len() && (percent || backslashes > 0) {
        Spelling::Takes(backslashes + shared)
    } else if byte == b'\\' && backslashes > 0 {
        Spelling::Takes(backslashes.min(2))
    } else if rest.first() == Some(&byte) && (backslashes == 0 || byte.is_ascii_punctuation()) {
        Spelling::Takes(backslashes + 1)
    } else if shared == rest.len() {
        Spelling::Unfinished
    } else {
        Spelling::No
    }
}

/// The `part` of `text`, with a mark for each range that reaches into it.
fn replace(text: &str, part: Range<usize>, found: &[Range<usize>]) -> String {
    let mut out = String::with_capacity(part.len());
    let mut at = part.start;
    for range in found {
        if range.end > at {
            out.push_str(text.get(at..range.start.max(at)).unwrap_or_default());
            out.push_str(MARK);
            at = range.end;
        }
    }
    out.push_str(text.get(at..part.end.max(at)).unwrap_or_default());
    out
}

/// Redacts a stream. Pieces pass unchanged unless one ends with the start of a key; of a key that is split
/// within its first characters, at most three get through.
pub(crate) struct PieceRedactor {
    redactor: Redactor,
    /// The end of the text so far, where it may be the start of a key.
    open: String,
    /// How much of `open` was already passed on.
    passed: usize,
}

impl PieceRedactor {
    pub(crate) fn new(redactor: Redactor) -> Self {
        Self { redactor, open: String::new(), passed: 0 }
    }

    /// What can be passed on now.
    pub(crate) fn push(&mut self, piece: &str) -> String {
        self.open.push_str(piece);
        let scan = self.redactor.scan(&self.open);
        let keep = scan.open.unwrap_or(self.open.len());
        let last_found = scan.found.iter().map(|range| range.end).max().unwrap_or(0);
        let until = if scan.hold { keep.max(self.passed).max(last_found) } else { self.open.len() };
        let out = replace(&self.open, self.passed..until, &scan.found);
        self.open = self.open.get(keep..).unwrap_or_default().to_owned();
        self.passed = until.saturating_sub(keep);
        out
    }

    /// What was held back for a key that never came.
    pub(crate) fn finish(self) -> String {
        let held = self.open.get(self.passed..).unwrap_or_default();
        // A stream cut off inside a key must not show most of it.
        if self.open.len() > 2 * SHORTEST_CUT_KEY && !held.is_empty() { MARK.to_owned() } else { held.to_owned() }
    }
}

#[cfg(test)]
mod tests {
    use base64::prelude::{BASE64_STANDARD, Engine};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const KEY: &str = "sk-canary/0123+456789abcdef";

    fn streamed(pieces: &[&str]) -> Vec<String> {
        let mut redactor = PieceRedactor::new(Redactor::for_answers(&[Secret::new(KEY)]));
        let mut out: Vec<String> = pieces.iter().map(|piece| redactor.push(piece)).collect();
        out.push(redactor.finish());
        out.retain(|piece| !piece.is_empty());
        out
    }

    #[test]
    fn every_escape_of_a_key_is_removed() {
        let redactor = Redactor::for_answers(&[Secret::new(KEY)]);
        let all_escaped: String = KEY.bytes().map(|byte| format!("\\u{byte:04X}")).collect();
        for spelt in [
            KEY.to_owned(),
            KEY.replace('/', "\\/"),
            KEY.replace('/', "\\\\\\/"),
            KEY.replace('+', "\\u002b"),
            KEY.replace('/', "%2F").replace('+', "%2b"),
            all_escaped,
        ] {
            assert_eq!(redactor.text(&format!("é\\n{spelt}é s{spelt}")), "é\\n[redacted]é s[redacted]", "{spelt}");
        }
    }

    #[test]
    fn a_key_inside_base64_is_removed_wherever_it_starts() {
        let redactor = Redactor::for_answers(&[Secret::new(KEY)]);
        let left = ["", "u", "u:"].map(|before| redactor.text(&BASE64_STANDARD.encode(format!("{before}{KEY}\n"))));
        assert_eq!(left, ["[redacted]Cg==", "dX[redacted]go=", "dTp[redacted]YK"]);
    }

    #[test]
    fn a_key_with_escape_characters_of_its_own_is_removed() {
        let key = r#"a\\b%25c"d\e-0123"#;
        let redactor = Redactor::for_answers(&[Secret::new(key)]);
        assert_eq!(redactor.text(key), MARK);
        assert_eq!(redactor.text(&Value::from(key).to_string()), "\"[redacted]\"");
    }

    #[test]
    fn a_message_that_cuts_a_key_short_loses_the_rest() {
        assert_eq!(Redactor::for_messages(&[Secret::new(KEY)]).text("got sk-canary/0123…"), "got [redacted]…");
    }

    #[test]
    fn a_short_word_used_as_a_key_stays_in_answers_but_not_in_messages() {
        let key = [Secret::new("local")];
        assert_eq!(Redactor::for_answers(&key).text("a local model"), "a local model");
        assert_eq!(Redactor::for_messages(&key).text("bad key local"), "bad key [redacted]");
    }

    #[test]
    fn ordinary_pieces_are_neither_delayed_nor_moved() {
        assert_eq!(streamed(&["Paris", " is a task", "-like 5%", "\\"]), ["Paris", " is a task", "-like 5%", "\\"]);
    }

    #[test]
    fn a_false_start_is_released() {
        assert_eq!(streamed(&["a sk-can", "dle", " sk-ca"]).concat(), "a sk-candle sk-ca");
    }

    #[test]
    fn a_stream_that_ends_inside_a_key_hides_that_part() {
        assert_eq!(streamed(&["it is ", "sk-canary/0123+456789abc"]).concat(), "it is [redacted]");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_key_is_removed_however_a_stream_splits_it(
            before in "[skcé\\-% ]{0,6}", after in "[skcé\\-% ]{0,6}", escape: bool,
            sizes in prop::collection::vec(1usize..9, 80),
        ) {
            let key = if escape { KEY.replace('/', "\\u002f") } else { KEY.to_owned() };
            let text = format!("{before}{key}{after}");
            let mut chars = text.chars();
            let pieces: Vec<String> = sizes.iter().map(|&size| chars.by_ref().take(size).collect()).collect();
            let out = streamed(&pieces.iter().map(String::as_str).collect::<Vec<_>>()).concat();
            let allowed = ["", "s", "sk", "sk-"].map(|start| format!("{before}{start}{MARK}{after}"));
            prop_assert!(allowed.contains(&out), "{out}");
        }
    }
}
