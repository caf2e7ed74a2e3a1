//! Server-sent events.
//!
//! `eventsource-stream` reads the fields. It panics on a BOM, takes quadratic time over part lines and over many lines
//! at once, and copies the last `id` into every event, so it is given one event's `event` and `data` lines, one by one.

use std::convert::Infallible;

use eventsource_stream::EventStream;
use futures_util::{FutureExt, StreamExt, stream};

use crate::lines::LineReader;
use crate::{Error, Event};

const FAILURE: &str = "error";

#[derive(Debug, Default)]
pub(crate) struct Sse {
    /// The `event` and `data` lines of the event in progress, each ending in LF.
    fields: String,
    /// Whether it has a name of its own: the parser calls the others `message`.
    named: bool,
    has_data: bool,
    /// Its non-standard `error` lines, rewritten as `data` lines.
    failure: String,
    /// Lines of JSON without any field's name.
    bare: String,
    pub(crate) events: Vec<Event>,
}

impl Sse {
    pub(crate) fn end_event(&mut self) -> Result<(), Error> {
        let named = std::mem::take(&mut self.named);
        let has_data = std::mem::take(&mut self.has_data);
        if !has_data && named {
            // The standard drops an event without data, but a failure must not go unnoticed.
            self.fields.push_str("data\n");
        }
        if let Some(parsed) = parse(&mut self.fields)? {
            let failure = parsed.event == FAILURE;
            if has_data || (failure && self.failure.is_empty()) {
                self.events.push(Event::new(named.then_some(parsed.event), parsed.data).with_failure(failure));
            }
        }
        if let Some(parsed) = parse(&mut self.failure)? {
            self.events.push(Event::new(Some(FAILURE.to_owned()), parsed.data).with_failure(true));
        }
        // Some hosts break off a stream with their usual error body, which SSE would have a reader ignore.
        let bare = std::mem::take(&mut self.bare);
        let is_failure = |body: serde_json::Value| body.get(FAILURE).is_some_and(|error| !error.is_null());
        if !bare.is_empty() && serde_json::from_str(&bare).is_ok_and(is_failure) {
            self.events.push(Event::new(Some(FAILURE.to_owned()), bare.trim_end()).with_failure(true));
        }
        Ok(())
    }
}

impl LineReader for Sse {
    fn held(&self) -> usize {
        self.fields.len() + self.failure.len() + self.bare.len()
    }

    fn line(&mut self, line: &str) -> Result<(), Error> {
        if line.is_empty() {
            return self.end_event();
        }
        match line.split_once(':').unwrap_or((line, "")) {
            ("data", _) => {
                self.has_data = true;
                self.fields.extend([line, "\n"]);
            }
            ("event", name) => {
                self.named = !matches!(name, "" | " ");
                self.fields.extend([line, "\n"]);
            }
            (FAILURE, value) => self.failure.extend(["data:", value, "\n"]),
            (start, _) if start.starts_with('{') || !(self.bare.is_empty() || start.is_empty()) => {
                self.bare.extend([line, "\n"]);
            }
            _ => {}
        }
        Ok(())
    }
}

/// Reads the event that `lines` make up, and empties them.
fn parse(lines: &mut String) -> Result<Option<eventsource_stream::Event>, Error> {
    if lines.is_empty() {
        return Ok(None);
    }
    lines.push('\n');
    let source = stream::iter(lines.split_inclusive('\n').map(Ok::<_, Infallible>));
    let parsed = EventStream::new(source).next().now_or_never().flatten();
    lines.clear();
    parsed.transpose().map_err(|error| Error::Malformed(error.to_string()))
}

pub(crate) fn encode(event: &Event) -> Vec<u8> {
    let mut text = String::with_capacity(event.data.len() + 64);
    if let Some(name) = if event.failure { Some(FAILURE) } else { event.name.as_deref() } {
        text.extend(["event: ", &name.replace(['\r', '\n'], " "), "\n"]);
    }
    let mut rest = event.data.as_str();
    while let Some((line, after)) = memchr::memchr2(b'\r', b'\n', rest.as_bytes()).map(|end| rest.split_at(end)) {
        text.extend(["data: ", line, "\n"]);
        rest = after.strip_prefix("\r\n").or(after.get(1..)).unwrap_or_default();
    }
    text.extend(["data: ", rest, "\n\n"]);
    text.into_bytes()
}
