//! Strings that look like credentials. The shapes are data, in `key-shapes.txt`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::looks::{is_random, runs};
use crate::spelling::{pattern, search};

/// A string that looks like a credential.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found {
    /// What it looks like, such as "API key".
    pub kind: &'static str,
    /// Its bytes in the text.
    pub range: Range<usize>,
}

static SHAPES: LazyLock<Vec<(&str, Regex)>> = LazyLock::new(|| {
    let lines = include_str!("key-shapes.txt").lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once(" = ")).map(|(kind, shape)| (kind.trim(), pattern(shape))).collect()
});

/// What documentation prints in a key's place. The last is the signature of the best-known sample token.
static SAMPLE: LazyLock<Regex> = LazyLock::new(|| pattern("(?i:x{8}|example)|SflKxwRJSMeKKF2QT4fw"));

/// Every key-shaped string in `text`, in order. Stand-ins such as `{key}` or `sk-your-key-goes-here`, ids and
/// base64 data are not reported.
pub fn find_secrets(text: &str) -> Vec<Found> {
    let of_kind = |(kind, shape): &'static (&str, Regex)| {
        search(text.as_bytes(), |text| find_shape(shape, text)).into_iter().map(|range| Found { kind, range })
    };
    // One search for all shapes clears most texts.
    let shapes = if find(text.as_bytes()).is_empty() { &[][..] } else { &SHAPES };
    let mut found = Vec::from_iter(shapes.iter().flat_map(of_kind));
    found.sort_by_key(|found| (found.range.start, std::cmp::Reverse(found.range.end)));
    found.dedup_by(|later, earlier| later.range.end <= earlier.range.end);
    found
}

pub(crate) fn find(text: &[u8]) -> Vec<Range<usize>> {
    search(text, |text| SHAPES.iter().flat_map(|(_, shape)| find_shape(shape, text)).collect())
}

fn find_shape(shape: &Regex, text: &[u8]) -> Vec<Range<usize>> {
    let secrets = shape.captures_iter(text).filter_map(|captures| captures.get(1));
    let is_real = |secret: &str| is_random(secret) && runs(secret).any(|run| run.len() >= 12);
    let real = secrets.filter(|secret| !SAMPLE.is_match(secret.as_bytes()) && stands_alone(text, secret.range()));
    real.filter(|secret| is_real(&String::from_utf8_lossy(secret.as_bytes()))).map(|secret| secret.range()).collect()
}

/// Whether the range is more than a slice out of a longer word or of base64 data.
pub(crate) fn stands_alone(text: &[u8], range: Range<usize>) -> bool {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'+');
    let starts = match text[..range.start].last() {
        Some(b'/') => !text[range.clone()].iter().all(u8::is_ascii_alphanumeric),
        before => !before.is_some_and(in_word),
    };
    starts && !text.get(range.end).is_some_and(in_word)
}
