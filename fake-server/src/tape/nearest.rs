//! Explaining a miss: the nearest recording, and how the request differs from it.

use std::fmt::Write;

use serde_json::{Value, json};

use super::index::Index;
use super::matching::Key;

const MAX_DIFFERENCES_SHOWN: usize = 8;
/// How many characters of a value are shown, and how many of them come before the first that differs.
const EXCERPT: usize = 80;
const LEAD: usize = 24;

pub(super) struct Miss {
    pub(super) message: String,
    pub(super) details: Value,
}

/// A place where two requests differ. A side that lacks the member has none.
struct Difference<'a> {
    at: String,
    recorded: Option<&'a Value>,
    sent: Option<&'a Value>,
}

/// The parts of a request, under the names by which differences are shown.
fn parts(key: &Key) -> [(&'static str, Value); 3] {
    let body = serde_json::from_slice(&key.body).unwrap_or_else(|_| String::from_utf8_lossy(&key.body).into());
    [("method", key.method.as_str().into()), ("path", key.target.as_str().into()), ("$", body)]
}

fn differences<'a>(recorded: &'a [(&str, Value)], sent: &'a [(&str, Value)]) -> Vec<Difference<'a>> {
    let mut found = Vec::new();
    for ((name, recorded), (_, sent)) in recorded.iter().zip(sent) {
        compare(&mut (*name).to_owned(), Some(recorded), Some(sent), &mut found);
    }
    found
}

pub(super) fn explain(key: &Key, index: &Index) -> Miss {
    let mut message = format!("no recording matches {} {}", key.method, excerpt(&key.target, 0, 4 * EXCERPT));
    let sent = parts(key);
    let distance = |recorded: &Key| differences(&parts(recorded), &sent).iter().map(Difference::weight).sum::<usize>();
    let nearest = index.iter().min_by_key(|(recorded, entry)| (distance(recorded), &entry.path));
    let Some((recorded, entry)) = nearest else {
        message.push_str(": there are no recordings. Make some with --record and --upstream");
        return Miss { message, details: json!({ "nearest": null, "differences": [] }) };
    };

    let recorded = parts(recorded);
    let found = differences(&recorded, &sent);
    let nearest = entry.path.display().to_string();
    let _ = write!(message, "\nnearest: {nearest}");
    let mut shown = Vec::new();
    for difference in found.iter().take(MAX_DIFFERENCES_SHOWN) {
        let (at, [recorded, sent]) = (excerpt(&difference.at, 0, 2 * EXCERPT), difference.excerpts());
        let _ = write!(message, "\n  {at}: recorded {recorded}, sent {sent}");
        shown.push(json!({ "at": at, "recorded": recorded, "sent": sent }));
    }
    if found.len() > shown.len() {
        let _ = write!(message, "\n  and {} more", found.len() - shown.len());
    }
    message.push_str("\nrecord it again, or leave out what changes from run to run with --ignore or --ignore-text");
    Miss { message, details: json!({ "nearest": nearest, "differences": shown }) }
}

fn compare<'a>(at: &mut String, recorded: Option<&'a Value>, sent: Option<&'a Value>, found: &mut Vec<Difference<'a>>) {
    let length = at.len();
    match (recorded, sent) {
        _ if recorded == sent => {}
        (Some(Value::Object(recorded)), Some(Value::Object(sent))) => {
            for name in recorded.keys().chain(sent.keys().filter(|name| !recorded.contains_key(*name))) {
                let plain = name.starts_with(|first: char| !first.is_ascii_digit())
                    && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
                let _ = if plain { write!(at, ".{name}") } else { write!(at, "[{}]", json!(name)) };
                compare(at, recorded.get(name), sent.get(name), found);
                at.truncate(length);
            }
        }
        (Some(Value::Array(recorded)), Some(Value::Array(sent))) => {
            for index in 0..recorded.len().max(sent.len()) {
                let _ = write!(at, "[{index}]");
                compare(at, recorded.get(index), sent.get(index), found);
                at.truncate(length);
            }
        }
        _ => found.push(Difference { at: at.clone(), recorded, sent }),
    }
}

fn shared_start<T: PartialEq>(a: impl Iterator<Item = T>, b: impl Iterator<Item = T>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).count()
}

impl Difference<'_> {
    /// 100 for a changed value, less for a text that is mostly the same, more for a member on one side only.
    fn weight(&self) -> usize {
        match (self.recorded, self.sent) {
            (Some(Value::String(a)), Some(Value::String(b))) => {
                let same = shared_start(a.bytes(), b.bytes()) + shared_start(a.bytes().rev(), b.bytes().rev());
                100 - 80 * same.min(a.len().min(b.len())) / a.len().max(b.len()).max(1)
            }
            (Some(_), Some(_)) => 100,
            _ => 150,
        }
    }

    /// Both sides as JSON, cut down to where they part.
    fn excerpts(&self) -> [String; 2] {
        let [recorded, sent] =
            [self.recorded, self.sent].map(|side| side.map_or("nothing".to_owned(), Value::to_string));
        let fits = recorded.chars().count().max(sent.chars().count()) <= EXCERPT;
        let from = if fits { 0 } else { shared_start(recorded.chars(), sent.chars()).saturating_sub(LEAD) };
        [recorded, sent].map(|side| excerpt(&side, from, EXCERPT))
    }
}

fn excerpt(text: &str, from: usize, length: usize) -> String {
    let mut letters = text.chars().skip(from);
    let shown: String = letters.by_ref().take(length).collect();
    let dots = |cut| if cut { "…" } else { "" };
    format!("{}{shown}{}", dots(from > 0), dots(letters.next().is_some()))
}
