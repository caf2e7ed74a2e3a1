//! Binary event streams: frames of a length, headers, a payload and two checksums.

use aws_smithy_eventstream::frame::{read_message_from, write_message_to};
use aws_smithy_types::event_stream::{Header, HeaderValue, Message};

use crate::{Error, Event, MAX_EVENT_BYTES};

/// The two lengths and the two checksums.
const EMPTY_FRAME_BYTES: usize = 16;
/// Well within what a header's value may hold.
const MAX_NAME_BYTES: usize = 1024;

#[derive(Debug, Default)]
pub(crate) struct Frames {
    partial: Vec<u8>,
}

impl Frames {
    pub(crate) fn push(&mut self, bytes: &[u8]) -> Result<Vec<Event>, Error> {
        self.partial.extend_from_slice(bytes);
        let mut events = Vec::new();
        let mut rest = self.partial.as_slice();
        while let Some((frame, after)) = first_frame(rest)? {
            events.push(event_of(&read(frame)?));
            rest = after;
        }
        let used = self.partial.len() - rest.len();
        self.partial.drain(..used);
        Ok(events)
    }

    pub(crate) fn finish(self) -> Result<Vec<Event>, Error> {
        if self.partial.is_empty() { Ok(Vec::new()) } else { Err(Error::Truncated) }
    }
}

/// A frame, and the bytes after it.
type Split<'a> = (&'a [u8], &'a [u8]);

/// The first frame, if all of it is there.
fn first_frame(bytes: &[u8]) -> Result<Option<Split<'_>>, Error> {
    let Some(prefix) = bytes.first_chunk() else { return Ok(None) };
    match u32::from_be_bytes(*prefix) as usize {
        ..EMPTY_FRAME_BYTES => Err(Error::Malformed("a frame is shorter than its own prelude".to_owned())),
        length @ ..=MAX_EVENT_BYTES => Ok(bytes.split_at_checked(length)),
        _ if prefix.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace()) => {
            Err(Error::Malformed("it holds text where a binary frame should start".to_owned()))
        }
        _ => Err(Error::EventTooLarge),
    }
}

fn read(frame: &[u8]) -> Result<Message, Error> {
    read_message_from(frame).map_err(|error| Error::Malformed(error.to_string()))
}

fn write(message: &Message) -> Result<Vec<u8>, Error> {
    let mut frame = Vec::new();
    write_message_to(message, &mut frame).map_err(|error| Error::Malformed(error.to_string()))?;
    Ok(frame)
}

fn event_of(message: &Message) -> Event {
    let header = |name: &str| {
        let header = message.headers().iter().find(|header| header.name().as_str() == name)?;
        Some(header.value().as_string().ok()?.as_str().to_owned())
    };
    let payload = String::from_utf8_lossy(message.payload());
    match header(":message-type").as_deref() {
        Some("exception") => Event::new(header(":exception-type"), payload).with_failure(true),
        // An error frame has its wording in a header. It is given the shape of an exception's payload.
        Some("error") => {
            let wording = header(":error-message").map(|text| serde_json::json!({ "message": text }).to_string());
            Event::new(header(":error-code"), wording.unwrap_or_else(|| payload.into_owned())).with_failure(true)
        }
        _ => Event::new(header(":event-type"), payload),
    }
}

pub(crate) fn encode(event: &Event) -> Vec<u8> {
    let text = |name: &'static str, value: &str| Header::new(name, HeaderValue::String(value.to_owned().into()));
    let (name_header, kind) = if event.failure { (":exception-type", "exception") } else { (":event-type", "event") };
    let name = event.name.as_deref().and_then(|name| name.get(..name.floor_char_boundary(MAX_NAME_BYTES)));
    let headers = name.map(|name| text(name_header, name)).into_iter();
    let headers = headers.chain([text(":content-type", "application/json"), text(":message-type", kind)]).collect();
    // Only a payload of 4 GiB can't be written, and no reader would take it.
    write(&Message::new_from_parts(headers, event.data.clone())).unwrap_or_default()
}

/// Divides a binary stream into its whole frames and whatever follows the last of them. Checksums are not verified.
pub fn split_frames(mut bytes: &[u8]) -> (Vec<&[u8]>, &[u8]) {
    let mut frames = Vec::new();
    while let Ok(Some((frame, rest))) = first_frame(bytes) {
        frames.push(frame);
        bytes = rest;
    }
    (frames, bytes)
}

/// Passes one binary frame's payload and text headers through `edit`, and mends its lengths and checksums.
pub fn rewrite_frame(frame: &[u8], mut edit: impl FnMut(&[u8]) -> Vec<u8>) -> Result<Vec<u8>, Error> {
    let message = read(frame)?;
    let headers = message.headers().iter().map(|header| match header.value().as_string() {
        Ok(text) => {
            let edited = String::from_utf8_lossy(&edit(text.as_bytes())).into_owned();
            Header::new(header.name().clone(), HeaderValue::String(edited.into()))
        }
        Err(_) => header.clone(),
    });
    let headers = headers.collect();
    write(&Message::new_from_parts(headers, edit(message.payload())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_frame_is_a_failure_with_its_wording() {
        let headers = [(":message-type", "error"), (":error-code", "Overloaded"), (":error-message", "try \"later\"")];
        let headers = headers.map(|(name, value)| Header::new(name, HeaderValue::String(value.into())));
        let frame = write(&Message::new_from_parts(headers.to_vec(), "")).unwrap();
        let expected = Event::new(Some("Overloaded".into()), r#"{"message":"try \"later\""}"#).with_failure(true);
        assert_eq!(Frames::default().push(&frame), Ok(vec![expected]));
    }
}
