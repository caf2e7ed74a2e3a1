//! Where the strings of a body are, and under which names. The body may be JSON, a stream of it, or broken off.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;
use serde::de::IgnoredAny;

use crate::names::holds_text;
use crate::spelling::pattern;

/// A member's name with the number that may follow it, a string, a bracket, or an event that isn't JSON.
static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?m)"(?:[^"\\\n]|\\.)*(?:"(?:\s*:\s*[0-9]*)?|$)|[{}\[\]]|^data: ?[^{\["\s][^\r\n]*"#));

/// Deeper brackets are only counted, so that a body of nothing else takes no memory.
const DEEPEST: usize = 128;

/// A string, without its quotes.
#[derive(Clone, Default)]
pub(crate) struct Text<'a> {
    pub range: Range<usize>,
    pub is_name: bool,
    /// The member that it, or its list, is the value of.
    pub name: &'a str,
    /// The member that holds that one.
    pub parent: &'a str,
    pub depth: usize,
    /// The latest `index` member, by which a stream tells its choices and its calls apart.
    pub index: &'a [u8],
    /// Whether it is within a prompt or an answer.
    pub is_prose: bool,
}

pub(crate) fn strings(body: &[u8]) -> Vec<Text<'_>> {
    let (mut strings, mut outer, mut here) = (Vec::new(), Vec::<Text<'_>>::new(), Text::default());
    for token in TOKEN.find_iter(body) {
        let (bytes, Range { start, end }) = (token.as_bytes(), token.range());
        match bytes {
            [b'{' | b'['] if here.depth >= DEEPEST => here.depth += 1,
            [b'}' | b']'] if here.depth > DEEPEST => here.depth -= 1,
            [bracket @ (b'{' | b'[')] => {
                // A request's `input` is its prompt, unless it is an object of settings.
                let is_within_prose = outer.last().is_some_and(|outer| outer.is_prose);
                here.is_prose &= is_within_prose || *bracket == b'[' || here.name != "input";
                outer.push(here.clone());
                here.depth += 1;
                if *bracket == b'{' {
                    here.parent = std::mem::take(&mut here.name);
                }
            }
            [b'}' | b']'] => here = Text { index: here.index, ..outer.pop().unwrap_or_default() },
            [b'"', .., b'"'] => strings.push(Text { range: start + 1..end - 1, ..here.clone() }),
            [b'"', rest @ ..] => {
                match rest.iter().rposition(|byte| *byte == b'"').filter(|at| rest[*at..].contains(&b':')) {
                    Some(length) => {
                        // A name is looked at for each item of its list, so a very long one counts as none.
                        here.name =
                            str::from_utf8(&rest[..length]).ok().filter(|name| name.len() <= 128).unwrap_or_default();
                        here.is_prose = outer.last().is_some_and(|outer| outer.is_prose) || holds_text(here.name);
                        here.index = if here.name == "index" { &rest[length..] } else { here.index };
                        strings.push(Text { range: start + 1..start + 1 + length, is_name: true, ..here.clone() });
                    }
                    None => strings.push(Text { range: start + 1..end, ..here.clone() }),
                }
            }
            _ => {
                let range = start + if bytes.starts_with(b"data: ") { 6 } else { 5 }..end;
                strings.push(Text { range, name: "data", is_prose: true, ..Text::default() });
            }
        }
    }
    strings
}

/// The ranges that are JSON: the whole body, or some of its lines and events.
pub(crate) fn documents(body: &[u8]) -> Vec<Range<usize>> {
    // Digits alone are as likely a piece of text as a number.
    let is_json = |text: &[u8]| {
        text.iter().any(|byte| b"\"[".contains(byte)) && serde_json::from_slice::<IgnoredAny>(text).is_ok()
    };
    let lines = if is_json(body) { vec![body] } else { body.split_inclusive(|byte| *byte == b'\n').collect() };
    let mut end = 0;
    let document = |line: &[u8]| {
        end += line.len();
        let data = line.strip_prefix(b"data:").unwrap_or(line);
        is_json(data).then(|| end - data.len()..end)
    };
    lines.into_iter().filter_map(document).collect()
}

/// The parts of `range` that are within `strings`, which are in order.
pub(crate) fn within(range: Range<usize>, strings: &[Range<usize>]) -> impl Iterator<Item = (usize, Range<usize>)> {
    let first = strings.partition_point(|string| string.end <= range.start);
    let touched = strings.iter().enumerate().skip(first).take_while(move |(_, string)| string.start < range.end);
    let parts = touched.map(move |(at, string)| (at, range.start.max(string.start)..range.end.min(string.end)));
    parts.filter(|(_, part)| !part.is_empty())
}
