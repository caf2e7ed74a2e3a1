//! Seeing through the escapes of JSON, of JSON inside JSON, of URLs and of HTML.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex, RegexBuilder};

static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?s)\\+(?:u[dD][89abAB][[:xdigit:]]{2}\\+u[[:xdigit:]]{4}|u[[:xdigit:]]{4}|[^\\%&])?",
        r"|%(?:25)*[[:xdigit:]]{2}|&(?:#x[[:xdigit:]]{2}|#[0-9]{2,3}|amp|quot);",
    ))
});

/// Compiles one of this crate's own patterns. Without Unicode tables that is quick, and it matches any bytes.
#[allow(clippy::expect_used, reason = "the patterns are constants, and the tests use each")]
pub(crate) fn pattern(source: &str) -> Regex {
    RegexBuilder::new(source).unicode(false).build().expect("a sound pattern")
}

/// What an escape stands for. A backslash itself counts as nothing, since each layer of JSON doubles it.
fn meaning(escape: &[u8]) -> Vec<u8> {
    let number = |digits: &[u8], radix| u16::from_str_radix(&String::from_utf8_lossy(digits), radix).unwrap_or(0);
    let meant = match escape {
        [b'%', .., high, low] => vec![number(&[*high, *low], 16) as u8],
        [b'&', b'#', b'x', digits @ .., _] => vec![number(digits, 16) as u8],
        [b'&', b'#', digits @ .., _] => vec![number(digits, 10) as u8],
        [b'&', name, ..] => vec![if *name == b'a' { b'&' } else { b'"' }],
        [.., b'u', _, _, _, _] => {
            let units = escape.split(|byte| b"\\u".contains(byte)).filter(|digits| !digits.is_empty());
            String::from_utf16_lossy(&Vec::from_iter(units.map(|digits| number(digits, 16)))).into_bytes()
        }
        [.., b'n' | b'r' | b't'] => vec![b'\n'],
        _ => Vec::from_iter(escape.last().copied()),
    };
    if meant == b"\\" { vec![] } else { meant }
}

pub(crate) fn unescaped(text: &[u8]) -> Cow<'_, [u8]> {
    ESCAPE.replace_all(text, |escape: &Captures<'_>| meaning(&escape[0]))
}

/// Runs `find` on the text as it is written and as it is meant. A range never holds only a part of an escape.
pub(crate) fn search(text: &[u8], find: impl Fn(&[u8]) -> Vec<Range<usize>>) -> Vec<Range<usize>> {
    let find = |text: &[u8]| Vec::from_iter(find(text).into_iter().map(|range| whole_characters(text, range)));
    let as_written = find(text);
    let as_meant = match unescaped(text) {
        Cow::Borrowed(_) => return merged(as_written),
        Cow::Owned(meant) => find(&meant),
    };
    if as_written.is_empty() && as_meant.is_empty() {
        return as_written;
    }
    // Each escape's range as written, and as meant.
    let mut escapes: Vec<[Range<usize>; 2]> = Vec::new();
    for escape in ESCAPE.find_iter(text) {
        let start = escapes.last().map_or(escape.start(), |[written, meant]| meant.end + escape.start() - written.end);
        escapes.push([escape.range(), start..start + meaning(escape.as_bytes()).len()]);
    }
    // The written bytes of one byte of either side.
    let place = |at: usize, side: usize| match escapes.partition_point(|escape| escape[side].start <= at).checked_sub(1)
    {
        Some(last) if at < escapes[last][side].end => escapes[last][0].clone(),
        last => {
            let at = last.map_or(at, |last| escapes[last][0].end + at - escapes[last][side].end);
            at..at + 1
        }
    };
    let sides = as_written.into_iter().map(|range| (range, 0)).chain(as_meant.into_iter().map(|range| (range, 1)));
    merged(sides.map(|(range, side)| place(range.start, side).start..place(range.end - 1, side).end).collect())
}

fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|later, earlier| {
        let overlaps = later.start < earlier.end;
        earlier.end = if overlaps { earlier.end.max(later.end) } else { earlier.end };
        overlaps
    });
    ranges
}

fn whole_characters(text: &[u8], range: Range<usize>) -> Range<usize> {
    let goes_on = |at: &usize| text.get(*at).is_some_and(|byte| byte >> 6 == 0b10);
    let back = (1..=range.start).rev().take(3).take_while(goes_on).count();
    range.start - back..range.end + (range.end..).take(3).take_while(goes_on).count()
}

/// Where an escape starts that the end of the text may have cut short.
pub(crate) fn unfinished_escape(text: &[u8]) -> Option<usize> {
    let (at, byte) = text.iter().enumerate().rev().take(6).find(|(_, b)| !b.is_ascii_alphanumeric() && **b != b'#')?;
    b"\\%&".contains(byte).then_some(at)
}
