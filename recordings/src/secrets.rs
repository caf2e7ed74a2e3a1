//! Strings that look like credentials. The shapes are data, in `key-shapes.txt`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

/// A string that looks like a credential.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found {
    /// What it looks like, such as "API key".
    pub kind: &'static str,
    /// Its bytes in the text.
    pub range: Range<usize>,
}

struct Shape {
    kind: &'static str,
    pattern: Regex,
    /// The match begins with words that announce the secret, as opposed to a prefix of the secret.
    announced: bool,
}

static SHAPES: LazyLock<Vec<Shape>> = LazyLock::new(|| shape_lines().filter_map(parse_shape).collect());

fn shape_lines() -> impl Iterator<Item = &'static str> {
    include_str!("key-shapes.txt").lines().filter(|line| !line.starts_with('#'))
}

fn parse_shape(line: &'static str) -> Option<Shape> {
    let (kind, pattern) = line.split_once(" = ")?;
    let announced = kind.starts_with('~');
    Some(Shape { kind: kind.trim_matches(['~', ' ']), pattern: ascii_pattern(pattern)?, announced })
}

/// Without Unicode tables a pattern compiles quickly, and matches bytes that aren't text.
pub(crate) fn ascii_pattern(pattern: &str) -> Option<Regex> {
    RegexBuilder::new(pattern).unicode(false).build().ok()
}

/// Every key-shaped string in `text`, in order. Stand-ins such as `{key}` or `sk-your-key-goes-here`, ids and
/// base64 data are not reported.
pub fn find_secrets(text: &str) -> Vec<Found> {
    find_in_bytes(text.as_bytes())
}

pub(crate) fn find_in_bytes(text: &[u8]) -> Vec<Found> {
    let mut found = Vec::new();
    for shape in SHAPES.iter() {
        for captures in shape.pattern.captures_iter(text) {
            let (Some(whole), Some(secret)) = (captures.get(0), captures.get(1)) else { continue };
            let looks_real = if shape.announced {
                secret.as_bytes().iter().any(u8::is_ascii_digit) && !is_name(secret.as_bytes())
            } else {
                stands_alone(text, whole.range()) && !is_stand_in(secret.as_bytes())
            };
            if looks_real {
                found.push(Found { kind: shape.kind, range: if shape.announced { secret } else { whole }.range() });
            }
        }
    }
    found.sort_by_key(|found| (found.range.start, std::cmp::Reverse(found.range.end)));
    found.dedup_by(|later, earlier| {
        let overlaps = later.range.start < earlier.range.end;
        if overlaps {
            earlier.range.end = earlier.range.end.max(later.range.end);
        }
        overlaps
    });
    found
}

/// Whether the range is more than a slice out of a longer word or of base64 data.
pub(crate) fn stands_alone(text: &[u8], range: Range<usize>) -> bool {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'+');
    let (before, after) = (text.get(..range.start).unwrap_or_default(), text.get(range.end..).unwrap_or_default());
    let starts = match before {
        [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', _, _] | [.., b'\\', b'u', _, _, _, _] => true,
        [.., b'/'] => !text.get(range).unwrap_or_default().iter().all(u8::is_ascii_alphanumeric),
        _ => !before.last().is_some_and(in_word),
    };
    starts && !after.first().is_some_and(in_word)
}

/// Words in one case, or a run of x, as documentation writes a key.
fn is_stand_in(secret: &[u8]) -> bool {
    let has = |class: fn(&u8) -> bool| secret.iter().any(class);
    let mixed = has(u8::is_ascii_digit) || (has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase));
    let words = secret.iter().any(|byte| !byte.is_ascii_alphanumeric()) && longest_word(secret) < 16;
    (words && !mixed) || secret.to_ascii_lowercase().ends_with(b"xxxxxxxx")
}

/// A variable's name or a phrase, such as `ACME_API_KEY_2` or `your-1st-key-goes-here`.
fn is_name(secret: &[u8]) -> bool {
    let plain = |word: &[u8]| word.len() < 4 || word.iter().all(u8::is_ascii_alphabetic);
    is_stand_in(secret) || secret.split(|byte| !byte.is_ascii_alphanumeric()).all(plain)
}

fn longest_word(text: &[u8]) -> usize {
    text.split(|byte| !byte.is_ascii_alphanumeric()).map(<[u8]>::len).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shape_compiles_and_has_one_group() {
        assert_eq!(SHAPES.len(), shape_lines().count());
        assert!(SHAPES.iter().all(|shape| shape.pattern.captures_len() == 2));
    }
}
