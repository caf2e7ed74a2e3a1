//! Reads a provider's reply from its bytes, as they arrive.

mod failure;
mod message;
mod open_call;
mod parts;
mod tally;
mod typed;
mod vectors;

use failure::{bad_reply, provider_failure, shortened, with_code_from};
use message::Asked;
use serde_json::Value;
use tally::Tally;
pub use vectors::decode_vector;
use vectors::{Wanted, vectors};
use wireproof_framing::{Decoder, Event};

use crate::{Call, Cause, Endpoint, Error, Mapping, Operation, Reply, Result, codes};

/// The most bytes that one reply may have.
pub const REPLY_LIMIT: usize = 64 << 20;
/// The data of the event with which some streams end.
pub const DONE: &str = "[DONE]";
/// How much of a stream is kept to explain one that has no events.
const HEAD: usize = 64 << 10;

/// Reads one reply. It does no I/O.
pub struct Reader<'a> {
    mapping: &'a Mapping,
    endpoint: &'a Endpoint,
    status: u16,
    wanted: Wanted,
    decoder: Option<Decoder>,
    /// The whole body, or the start of a stream.
    kept: Vec<u8>,
    received: usize,
    events: usize,
    saw_done_line: bool,
    offers_tools: bool,
    /// The provider's code for an error, if a header has it.
    code_in_header: Option<String>,
    tally: Tally<'a>,
}

impl Mapping {
    /// A reader of the reply to `call`, which came with this HTTP status.
    pub fn reader(&self, call: &Call, status: u16) -> Result<Reader<'_>> {
        let endpoint = self.require(call.op)?;
        let offers_tools = !call.tools.is_empty();
        Ok(Reader {
            mapping: self,
            endpoint,
            status,
            wanted: Wanted {
                count: call.texts.len(),
                dimensions: call.dimensions,
                was_sent: endpoint.sends("dimensions"),
            },
            decoder: endpoint.framing.filter(|_| is_success(status)).map(Decoder::new),
            kept: vec![],
            received: 0,
            events: 0,
            saw_done_line: false,
            offers_tools,
            code_in_header: None,
            tally: Tally::new(endpoint, offers_tools.then(|| Asked::new(self, call)), call.schema.is_some()),
        })
    }

    /// Reads a whole reply at once.
    pub fn read(&self, call: &Call, status: u16, body: &[u8]) -> Result<Reply> {
        self.read_with_headers(call, status, [], body)
    }

    /// As [`read`](Self::read), for a wire that says something in its response headers.
    pub fn read_with_headers<'h>(
        &self,
        call: &Call,
        status: u16,
        headers: impl IntoIterator<Item = (&'h String, &'h String)>,
        body: &[u8],
    ) -> Result<Reply> {
        let mut reader = self.reader(call, status)?;
        reader.take_headers(headers)?;
        reader.push(body, &mut |_| ())?;
        reader.finish(&mut |_| ())
    }
}

fn is_success(status: u16) -> bool {
    (200..300).contains(&status)
}

impl Reader<'_> {
    /// Takes the response headers, before the body.
    pub fn take_headers<'h>(&mut self, headers: impl IntoIterator<Item = (&'h String, &'h String)>) -> Result<()> {
        let headers = Vec::from_iter(headers);
        let code_header = self.mapping.provider.error.code_header.as_ref();
        let code = headers.iter().find(|(name, _)| code_header.is_some_and(|own| own.eq_ignore_ascii_case(name)));
        self.code_in_header = code.map(|(_, code)| (*code).clone());
        match self.endpoint.usage.as_ref().filter(|_| is_success(self.status)) {
            Some(usage) => self.tally.add_counts(usage, &usage.in_headers(headers)),
            None => Ok(()),
        }
    }

    /// Takes the next bytes, and gives each piece of a stream to `on_piece`.
    pub fn push(&mut self, bytes: &[u8], on_piece: &mut dyn FnMut(&str)) -> Result<()> {
        self.received = self.received.saturating_add(bytes.len());
        if self.received > REPLY_LIMIT {
            return Err(bad_reply("the reply is over the limit of 64 MiB").remedy("ask for less in one call"));
        }
        let Some(decoder) = &mut self.decoder else {
            self.kept.extend_from_slice(bytes);
            return Ok(());
        };
        self.kept.extend(bytes.iter().take(HEAD.saturating_sub(self.kept.len())));
        let events = decoder.push(bytes).map_err(|error| bad_reply(format!("the stream can't be read: {error}")))?;
        events.iter().try_for_each(|event| self.event(event, on_piece))
    }

    /// Whether the stream has sent its end line, so that nothing more is to come.
    pub fn is_over(&self) -> bool {
        self.saw_done_line
    }

    /// Takes the end of the body, and gives the reply.
    pub fn finish(mut self, on_piece: &mut dyn FnMut(&str)) -> Result<Reply> {
        let body = std::mem::take(&mut self.kept);
        let body = String::from_utf8_lossy(&body);
        if !is_success(self.status) {
            return Err(with_code_from(
                provider_failure(self.mapping, self.status, &body),
                self.code_in_header.as_deref(),
            ));
        }
        self.require_reply_half()?;
        let Some(decoder) = self.decoder.take() else { return self.whole(&body) };
        let rest = decoder.finish().map_err(|error| incomplete(format!("the stream stopped early: {error}")))?;
        rest.iter().try_for_each(|event| self.event(event, on_piece))?;
        if self.events == 0 && !self.saw_done_line {
            return Err(self.without_events(&body));
        }
        if !(self.tally.done || self.saw_done_line) {
            return Err(incomplete(format!(
                "the stream stopped early, after {} events and no mark of its end",
                self.events
            )));
        }
        let had_text = self.tally.has_text();
        let reply = self.tally.into_reply(self.status)?;
        // A typed answer that came as one value is the stream's one piece.
        if !had_text && !reply.text.is_empty() {
            on_piece(&reply.text);
        }
        Ok(reply)
    }

    fn require_reply_half(&self) -> Result<()> {
        let (key, mapped) = match self.endpoint.operation {
            _ if self.offers_tools && self.endpoint.calls.is_none() => ("calls", false),
            Operation::Generate => ("answer", !self.endpoint.text.is_empty()),
            Operation::Stream => ("pieces", !self.endpoint.text.is_empty()),
            Operation::Embed => ("vector", self.endpoint.vector.is_some()),
        };
        if mapped {
            return Ok(());
        }
        Err(Error::new(codes::AI_UNSUPPORTED, format!("[ai.{}] maps no `{key}`", self.endpoint.operation))
            .remedy(format!("see a reply with `wireproof package record`, then add `{key}` to package.toml")))
    }

    fn whole(mut self, body: &str) -> Result<Reply> {
        let root = parse(body, "reply")?;
        if self.tally.has_failed(&root) {
            return Err(provider_failure(self.mapping, self.status, body));
        }
        self.tally.add(&root)?;
        // What came in place of an answer often says why, in a shape that the package has no mark for.
        let quoting = |error: Error| match error.code {
            codes::AI_BAD_REPLY => error.note(format!("the reply is: {}", shortened(body.trim()))),
            _ => error,
        };
        let mut reply = self.tally.into_reply(self.status).map_err(quoting)?;
        if let Some(at) = &self.endpoint.vector {
            let found = vectors(at, self.endpoint.index.as_ref(), &root, self.wanted);
            reply.vectors =
                Some(found.map_err(|error| if at.select(&root).is_empty() { quoting(error) } else { error })?);
        }
        Ok(reply)
    }

    fn event(&mut self, event: &Event, on_piece: &mut dyn FnMut(&str)) -> Result<()> {
        let data = event.data.trim();
        self.saw_done_line |= data == self.endpoint.end_line;
        if self.saw_done_line || (data.is_empty() && !event.failure) {
            return Ok(());
        }
        let value = parse(data, "event").map(|value| self.endpoint.event_value(event, value));
        let root = match value {
            Ok(value) => Value::Array(vec![value]),
            Err(_) if event.failure => return Err(self.failed_event(event, &Value::Null)),
            // Half of a last event: whether the stream was complete is for its marks to say.
            Err(_) if event.unterminated => return Ok(()),
            Err(_) if is_keep_alive(event) => return Ok(()),
            Err(error) => return Err(error),
        };
        self.events += 1;
        if event.failure || self.tally.has_failed(&root) {
            return Err(self.failed_event(event, &root));
        }
        let piece = self.tally.add(&root)?;
        if !piece.is_empty() {
            on_piece(piece);
        }
        Ok(())
    }

    /// A binary event's message may be mapped with or without the event's name around it.
    fn failed_event(&self, event: &Event, root: &Value) -> Error {
        let whole = root.get(0).unwrap_or(root);
        let is_mapped = self.mapping.error_message.iter().any(|place| !place.select(whole).is_empty());
        let text = if is_mapped { whole.to_string() } else { event.data.clone() };
        let is_binary = self.endpoint.framing == Some(wireproof_framing::Framing::AwsEventstream);
        with_code_from(provider_failure(self.mapping, self.status, &text), event.name.as_deref().filter(|_| is_binary))
    }

    /// A host may answer a streaming request with a plain error body.
    fn without_events(&self, body: &str) -> Error {
        match parse(body, "reply") {
            Ok(value) if self.tally.has_failed(&Value::Array(vec![value.clone()])) => {
                provider_failure(self.mapping, self.status, body)
            }
            _ if body.trim().is_empty() => incomplete("the stream ended before its first event".to_owned()),
            _ => bad_reply("the reply isn't a stream of the package's framing")
                .note(format!("it is: {}", shortened(body))),
        }
    }
}

impl Endpoint {
    /// An event as places see it, given its parsed data: a binary one is `{"<event type>": payload}`.
    pub fn event_value(&self, event: &Event, data: Value) -> Value {
        match (&event.name, self.framing) {
            (Some(name), Some(wireproof_framing::Framing::AwsEventstream)) => {
                [(name.clone(), data)].into_iter().collect()
            }
            _ => data,
        }
    }
}

/// A named event whose data doesn't even start like JSON.
fn is_keep_alive(event: &Event) -> bool {
    event.name.as_deref().is_some_and(|name| name != "message") && !event.data.trim_start().starts_with(['{', '['])
}

fn incomplete(message: String) -> Error {
    Error::new(codes::AI_INCOMPLETE, message).remedy("try again: the text so far isn't the whole answer")
}

fn parse(text: &str, what: &str) -> Result<Value> {
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
        if error.to_string().starts_with("recursion limit") {
            return bad_reply(format!("the {what} is nested deeper than the limit of 128"));
        }
        let error = bad_reply(format!("the {what} isn't JSON: {error}"))
            .detail("not_json", what)
            .note(format!("it is: {}", shortened(text.trim())));
        if what == "reply" { error.caused_by(Cause::NotJson) } else { error }
    })
}
