//! Finding known keys, however they are written.

use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};

use crate::edit::{Edit, edited};
use crate::looks::{is_ordinary, noise};
use crate::shapes::stands_alone;
use crate::spelling::{search, unescaped, unfinished_escape};
use crate::stand_in::MARK;

/// Messages get shortened, which can cut a key in two. So much of one is removed from them.
const PART_IN_MESSAGES: usize = 8;

/// One way to write a key.
struct Spelling {
    bytes: Vec<u8>,
    /// So many of its bytes in a row give too much away.
    enough: usize,
    is_ordinary: bool,
}

/// Finds keys that are plain, escaped, in base64 or in hex, and large parts of them.
pub struct Keys {
    spellings: Vec<Spelling>,
    /// Blocks of the spellings, so short that any run of `enough` bytes holds a whole one.
    blocks: Option<AhoCorasick>,
    /// Each block's spelling, and its offset there.
    origins: Vec<(usize, usize)>,
}

impl Keys {
    /// For a model's or a user's text, where an ordinary key is more likely a word of that text.
    pub fn in_text<'a>(keys: impl IntoIterator<Item = &'a str>) -> Self {
        Self::new(keys.into_iter().filter(|key| !is_ordinary(key)), |key| (key.len() / 2).clamp(16, 48))
    }

    /// For errors and logs. They lose smaller parts too, and an ordinary key where it stands alone.
    pub fn in_messages<'a>(keys: impl IntoIterator<Item = &'a str>) -> Self {
        Self::new(keys.into_iter().filter(|key| key.len() >= 4), |_| PART_IN_MESSAGES)
    }

    fn new<'a>(keys: impl Iterator<Item = &'a str>, enough: impl Fn(&str) -> usize) -> Self {
        let mut spellings = Vec::new();
        for key in keys {
            let is_ordinary = is_ordinary(key);
            let mut add = |bytes: Vec<u8>, enough: usize| {
                let enough = if is_ordinary { bytes.len() } else { enough.min(bytes.len()) };
                spellings.push(Spelling { bytes, enough, is_ordinary });
            };
            for plain in [key.into(), unescaped(key.as_bytes()).into(), key.replace(' ', "+").into()] {
                add(plain, enough(key));
            }
            for code in coded(key).into_iter().filter(|_| key.len() >= 8) {
                let half = (code.len() / 2).clamp(24, 96);
                add(code, half);
            }
        }
        spellings.retain(|spelling| spelling.enough >= 4);
        spellings.dedup_by(|one, other| one.bytes == other.bytes);
        let (mut blocks, mut origins) = (Vec::new(), Vec::new());
        for (index, Spelling { bytes, enough, .. }) in spellings.iter().enumerate() {
            for (number, block) in bytes.chunks_exact(enough.div_ceil(2)).enumerate() {
                blocks.push(block);
                origins.push((index, number * block.len()));
            }
        }
        // The default kind is faster to search with, but takes longer to build than most calls take.
        let blocks = AhoCorasick::builder().kind(Some(AhoCorasickKind::ContiguousNFA)).build(blocks).ok();
        Self { spellings, blocks, origins }
    }

    /// `text` with `[redacted]` for each key.
    pub fn redact(&self, text: &str) -> String {
        edited(text, self.find(text.as_bytes()).into_iter().map(|range| Edit::new(range, MARK)).collect())
    }

    /// Whether `text` holds a key.
    pub fn is_in(&self, text: &str) -> bool {
        !self.find(text.as_bytes()).is_empty()
    }

    pub(crate) fn find(&self, text: &[u8]) -> Vec<Range<usize>> {
        if self.spellings.is_empty() { vec![] } else { search(text, |text| self.find_as_written(text)) }
    }

    fn find_as_written(&self, text: &[u8]) -> Vec<Range<usize>> {
        // Keys too many to search for could be anywhere.
        let Some(blocks) = &self.blocks else { return Vec::from_iter((!text.is_empty()).then_some(0..text.len())) };
        let mut found: Vec<Range<usize>> = Vec::new();
        for block in blocks.find_overlapping_iter(text) {
            if found.last().is_some_and(|last| last.start <= block.start() && block.end() <= last.end) {
                continue;
            }
            let (index, offset) = self.origins[block.pattern().as_usize()];
            let Spelling { bytes, enough, is_ordinary } = &self.spellings[index];
            let ((own_before, own_after), (before, after)) = (bytes.split_at(offset), text.split_at(block.start()));
            let back = before.iter().rev().zip(own_before.iter().rev()).take_while(|(a, b)| a == b).count();
            let forth = after.iter().zip(own_after).take_while(|(a, b)| a == b).count();
            let range = block.start() - back..block.start() + forth;
            // A part may be mere words, such as a prefix that all of a provider's keys share.
            let gives_away = || {
                let is_cut_short = back == offset && *enough == PART_IN_MESSAGES;
                is_cut_short || noise(&String::from_utf8_lossy(&text[range.clone()])) * 2 > *enough
            };
            let is_key = range.len() == bytes.len() || (range.len() >= *enough && gives_away());
            if is_key && (!is_ordinary || stands_alone(text, range.clone())) {
                found.push(range);
            }
        }
        found
    }

    /// Where the end of `text` may be the start of a key, or of a word that is a part of one.
    pub(crate) fn open_from(&self, text: &[u8]) -> Option<usize> {
        let starts = |text: &[u8]| {
            let start = |Spelling { bytes, .. }: &Spelling| {
                let starts_word = |at: usize| !text[..at].last().is_some_and(u8::is_ascii_alphanumeric);
                let is_within = |end: &[u8]| bytes.windows(end.len()).any(|part| part == end);
                let is_open =
                    |at: &usize| bytes.starts_with(&text[*at..]) || (starts_word(*at) && is_within(&text[*at..]));
                (text.len().saturating_sub(bytes.len() - 1)..text.len()).find(is_open)
            };
            self.spellings.iter().filter_map(start).map(|at| at..text.len()).collect()
        };
        let escape = unfinished_escape(text).filter(|_| !self.spellings.is_empty());
        let ends = escape.into_iter().chain([text.len()]);
        ends.flat_map(|end| search(&text[..end], starts)).map(|range| range.start).chain(escape).min()
    }
}

/// The key in hex, and in base64 at each of its three offsets, less the characters shared with its neighbours.
fn coded(key: &str) -> Vec<Vec<u8>> {
    let mut codes = vec![hex::encode(key), hex::encode_upper(key)];
    for before in ["", " ", "  "] {
        let data = [before, key].concat();
        let code = BASE64_STANDARD_NO_PAD.encode(&data);
        let own = code.get((before.len() * 4).div_ceil(3)..data.len() * 4 / 3).unwrap_or_default();
        codes.extend([own.to_owned(), own.replace('+', "-").replace('/', "_")]);
    }
    codes.into_iter().map(String::into_bytes).collect()
}
