//! Tells a bundled recording by its reply, whatever its file is named and whatever it says of itself.

use std::cell::OnceCell;

use serde_json::Value;
use wireproof_mapping::{Files, Shelf};
use wireproof_plumbing::text_of;
use wireproof_recordings::{Content, Framing, Recording};

/// The bundled packages' replies, each package's read when it is first needed.
pub(crate) struct Originals<'a>(Vec<Source<'a>>);

struct Source<'a> {
    name: &'a str,
    files: &'a Files,
    patterns: OnceCell<Vec<Pattern>>,
}

impl<'a> Originals<'a> {
    /// Bundled packages may share a reply, so the one that `files` most resembles is asked first.
    pub fn new(shelf: &'a Shelf, files: &Files) -> Self {
        let source = |(name, files)| Source { name, files, patterns: OnceCell::new() };
        let mut sources: Vec<_> = shelf.files().map(source).collect();
        let same_files = |theirs: &Files| files.iter().filter(|(path, bytes)| theirs.get(path) == Some(bytes)).count();
        sources.sort_by_cached_key(|source| std::cmp::Reverse(same_files(source.files)));
        Self(sources)
    }

    /// The bundled package that has this recording's reply.
    pub fn source_of(&self, recording: &Recording) -> Option<&'a str> {
        let events = events(recording)?;
        let has_it = |source: &&Source| {
            let patterns = source.patterns.get_or_init(|| patterns(source.files));
            patterns.iter().any(|pattern| pattern.matches(recording.response.status, &events))
        };
        self.0.iter().find(has_it).map(|source| source.name)
    }
}

fn recordings(files: &Files) -> impl Iterator<Item = (&str, Recording)> {
    let named = files.iter().filter(|(path, _)| path.starts_with("recordings/") && path.ends_with(".json"));
    named.filter_map(|(path, bytes)| Some((path, Recording::parse(bytes).ok()?)))
}

fn patterns(files: &Files) -> Vec<Pattern> {
    recordings(files).filter_map(|(_, recording)| Pattern::new(&recording)).collect()
}

/// A reply whose placeholders and model name stand for anything.
struct Pattern {
    status: u16,
    model: Option<Value>,
    events: Vec<Value>,
}

impl Pattern {
    fn new(recording: &Recording) -> Option<Self> {
        let chunks = &recording.response.chunks;
        let holds_json = chunks.iter().any(|chunk| matches!(chunk.content, Content::Json { .. }));
        let written = chunks.iter().filter_map(|chunk| match &chunk.content {
            Content::Json { json, .. } => Some(json.clone()),
            _ => None,
        });
        let events: Vec<_> = if holds_json { written.collect() } else { events(recording)? };
        let model = recording.call.as_ref().and_then(|call| call.get("model")).cloned();
        (!events.is_empty()).then_some(Self { status: recording.response.status, model, events })
    }

    /// Members and events that were added don't hide a copy.
    fn matches(&self, status: u16, events: &[Value]) -> bool {
        let mut rest = events.iter();
        status == self.status && self.events.iter().all(|own| rest.any(|event| self.is_within(own, event)))
    }

    fn is_within(&self, own: &Value, other: &Value) -> bool {
        match (own, other) {
            (Value::Object(own), _) if own.contains_key("$placeholder") => true,
            (Value::String(_), _) if self.model.as_ref() == Some(own) => true,
            (Value::Object(own), Value::Object(other)) => {
                own.iter().all(|(key, value)| self.is_within(value, other.get(key).unwrap_or(&Value::Null)))
            }
            (Value::Array(own), Value::Array(other)) => {
                own.len() == other.len() && own.iter().zip(other).all(|(own, other)| self.is_within(own, other))
            }
            _ => own == other,
        }
    }
}

/// The reply as values, free of its chunk boundaries, spacing and order of members.
fn events(recording: &Recording) -> Option<Vec<Value>> {
    let body = recording.response.body("").ok()?;
    let value = |bytes: &[u8]| {
        let text = text_of(bytes).lossy;
        serde_json::from_str(&text).unwrap_or_else(|_| Value::from(text.trim()))
    };
    let decoded = |framing| wireproof_framing::decode(framing, &body).ok().filter(|events| !events.is_empty());
    // The suite reads by the mapping's framing, so a copy may have dropped or changed its own.
    let framings = recording.response.apparent_framing().into_iter().chain([
        Framing::AwsEventstream,
        Framing::Sse,
        Framing::Ndjson,
    ]);
    let is_whole = serde_json::from_slice::<serde::de::IgnoredAny>(&body).is_ok();
    let holds_json = |events: &Vec<Value>| events.iter().any(Value::is_object);
    let mut streams = framings.filter(|_| !is_whole).filter_map(decoded);
    let stream = streams
        .find_map(|events| Some(events.iter().map(|event| value(event.data.as_bytes())).collect()).filter(holds_json));
    Some(stream.unwrap_or_else(|| vec![value(&body)]))
}
