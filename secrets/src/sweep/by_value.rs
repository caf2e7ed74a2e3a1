//! Removing the secrets that were learned, and those that have a known shape, wherever they are.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{A_COOKIE, A_KEY, AN_ID, Part, Sweep};
use crate::edit::{Edit, apply};
use crate::json::{self, Text, within};
use crate::looks::is_random;
use crate::spelling::{pattern, search};
use crate::{Keys, shapes};

/// In each pattern, the one group that matches is what is removed.
static PREFIXED_ID: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\b(?:org[-_]|proj_|user[-_]|acct_|wrkspc_)([A-Za-z0-9]{20,})|\barn:(?:[a-z0-9-]*:){3}([0-9]{12})")
});
static ID_IN_RESOURCE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\bprojects/([a-z0-9][a-z0-9-]{4,})/locations\b|\bproject(?:s/|_number:)([0-9]{6,})|/([0-9a-f]{32})(?:/|$)",
        r"|(?i:organi[sz]ation|account|team|workspace)(?:s/|(?: (?i:id))?[ :(`']{1,3})([0-9a-f]{32}|[0-9a-f]{8}-[0-9a-f-]{27})",
    ))
});
/// A key that the provider has echoed with its middle starred out.
static STARRED_KEY: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b([A-Za-z0-9_-]{3,}\*{4,}[A-Za-z0-9_-]{3,})"));

/// A kind of secret, and the pieces of the body that one of them is written in.
type Hit = (&'static str, Vec<Range<usize>>);

impl Sweep {
    /// Sweeps a text that arrived in `parts`. Within JSON, only strings are edited.
    pub fn by_value(&mut self, parts: &mut [Vec<u8>], part: Part) {
        let body = parts.concat();
        let strings = json::strings(&body);
        let mut hits = self.split_over_strings(&body, &strings, part);

        let places = Vec::from_iter(strings.iter().map(|text| text.range.clone()));
        let documents = std::cell::LazyCell::new(|| json::documents(&body));
        for (kind, range) in self.find(&body, part) {
            let (touched, pieces): (Vec<_>, Vec<_>) = within(range.clone(), &places).unzip();
            // In a prompt or an answer, what looks like an id stays, unless the exchange has named it as its account.
            let is_innocent = |at: &usize| strings[*at].is_prose || strings[*at].parent == "metadata";
            let is_text =
                matches!(part, Part::Request | Part::Reply) && (touched.is_empty() || touched.iter().any(is_innocent));
            if kind != AN_ID || !is_text || self.ids.iter().any(|id| id.as_bytes().ends_with(&body[range.clone()])) {
                let is_in_json = within(range.clone(), &documents).next().is_some();
                hits.push((kind, if is_in_json { pieces } else { vec![range] }));
            }
        }

        let mut edits = Vec::new();
        for (kind, pieces) in hits.into_iter().filter(|(_, pieces)| !pieces.is_empty()) {
            let value = Vec::from_iter(pieces.iter().flat_map(|piece| body[piece.clone()].iter().copied()));
            let mut stand_in = self.stand_in(kind, &value, part);
            edits.extend(pieces.into_iter().map(|piece| Edit::new(piece, std::mem::take(&mut stand_in))));
        }
        apply(parts, edits);
    }

    /// As [`by_value`](Self::by_value), for a text in one piece.
    pub fn text_by_value(&mut self, text: &mut String, part: Part) {
        let mut parts = [std::mem::take(text).into_bytes()];
        self.by_value(&mut parts, part);
        *text = String::from_utf8_lossy(&parts[0]).into_owned();
    }

    fn find(&self, text: &[u8], part: Part) -> Vec<(&'static str, Range<usize>)> {
        let groups = |pattern: &Regex, is_wanted: fn(&str) -> bool| {
            search(text, |text| {
                let groups = pattern.captures_iter(text).filter_map(|found| found.iter().skip(1).flatten().next());
                groups
                    .filter(|group| is_wanted(&String::from_utf8_lossy(group.as_bytes())))
                    .map(|group| group.range())
                    .collect()
            })
        };
        let [keys, cookies] = self.matchers();
        let mut found = vec![(A_KEY, keys.find(text)), (A_KEY, shapes::find(text)), (A_COOKIE, cookies.find(text))];
        if part != Part::Text {
            found.push((AN_ID, groups(&PREFIXED_ID, is_random)));
        }
        if matches!(part, Part::Address | Part::Failure) {
            found.push((AN_ID, groups(&ID_IN_RESOURCE, |_| true)));
        }
        if part == Part::Failure {
            found.push((AN_ID, Keys::in_text(self.ids.iter().map(String::as_str)).find(text)));
            found.push((A_KEY, Keys::in_messages(self.keys.iter().map(String::as_str)).find(text)));
            found.push((A_KEY, groups(&STARRED_KEY, |_| true)));
        }
        found.into_iter().flat_map(|(kind, ranges)| ranges.into_iter().map(move |range| (kind, range))).collect()
    }

    /// A model that repeats a key streams it a few characters an event, each time under the same name. Several
    /// choices or calls may take turns, so those with the same `index` are joined too.
    fn split_over_strings(&self, body: &[u8], strings: &[Text<'_>], part: Part) -> Vec<Hit> {
        let mut lanes: BTreeMap<_, Vec<&Text<'_>>> = BTreeMap::new();
        for text in strings.iter().filter(|text| !text.is_name) {
            for index in std::iter::once(None).chain((!text.index.is_empty()).then_some(Some(text.index))) {
                lanes.entry((text.name, text.depth, index)).or_default().push(text);
            }
        }
        let (mut hits, [keys, _]) = (Vec::new(), self.matchers());
        for lane in lanes.values().filter(|lane| lane.len() > 1) {
            let (mut joined, mut places) = (Vec::new(), Vec::new());
            for text in lane {
                places.push(joined.len()..joined.len() + text.range.len());
                joined.extend(&body[text.range.clone()]);
            }
            let is_answer = part == Part::Reply && lane[0].is_prose;
            let shaped = if is_answer { shapes::find(&joined) } else { vec![] };
            for range in keys.find(&joined).into_iter().chain(shaped) {
                let in_body = |(at, piece): (usize, Range<usize>)| {
                    let start = lane[at].range.start + piece.start - places[at].start;
                    start..start + piece.len()
                };
                hits.push((A_KEY, within(range, &places).map(in_body).collect()));
            }
        }
        hits
    }
}
