//! One incremental reader for every framing.

use crate::binary::Frames;
use crate::lines::{LineReader, Lines};
use crate::sse::Sse;
use crate::{Error, Event, Framing};

/// Reads events from bytes as they arrive, in linear time however they are split.
#[derive(Debug)]
pub struct Decoder(State);

#[derive(Debug)]
enum State {
    Sse(Lines, Sse),
    Ndjson(Lines),
    Binary(Frames),
    Failed(Error),
}

impl Decoder {
    /// A decoder at the start of a stream.
    pub fn new(framing: Framing) -> Self {
        Self(match framing {
            Framing::Sse => State::Sse(Lines::default(), Sse::default()),
            Framing::Ndjson => State::Ndjson(Lines::default()),
            Framing::AwsEventstream => State::Binary(Frames::default()),
        })
    }

    /// The events that `bytes` complete. After an error, every later call gives the same error.
    pub fn push(&mut self, bytes: &[u8]) -> Result<Vec<Event>, Error> {
        let events = match &mut self.0 {
            State::Sse(lines, sse) => lines.push(bytes, sse).map(|()| std::mem::take(&mut sse.events)),
            State::Ndjson(lines) => {
                let mut values = Ndjson::default();
                lines.push(bytes, &mut values).map(|()| values.0)
            }
            State::Binary(frames) => frames.push(bytes),
            State::Failed(error) => Err(error.clone()),
        };
        events.inspect_err(|error| self.0 = State::Failed(error.clone()))
    }

    /// Ends the stream. A last text event that lacks its terminator is returned, marked [`Event::unterminated`];
    /// part of a binary frame is [`Error::Truncated`].
    pub fn finish(self) -> Result<Vec<Event>, Error> {
        let events = match self.0 {
            State::Sse(lines, mut sse) => {
                lines.finish(&mut sse)?;
                sse.end_event()?;
                sse.events
            }
            State::Ndjson(lines) => {
                let mut values = Ndjson::default();
                lines.finish(&mut values)?;
                values.0
            }
            State::Binary(frames) => frames.finish()?,
            State::Failed(error) => return Err(error),
        };
        Ok(events.into_iter().map(|event| Event { unterminated: true, ..event }).collect())
    }
}

/// All the events of a whole stream.
pub fn decode(framing: Framing, bytes: &[u8]) -> Result<Vec<Event>, Error> {
    let mut decoder = Decoder::new(framing);
    let mut events = decoder.push(bytes)?;
    events.extend(decoder.finish()?);
    Ok(events)
}

#[derive(Default)]
struct Ndjson(Vec<Event>);

impl LineReader for Ndjson {
    fn held(&self) -> usize {
        0
    }

    fn line(&mut self, line: &str) -> Result<(), Error> {
        if !line.trim_ascii().is_empty() {
            self.0.push(Event::new(None, line));
        }
        Ok(())
    }
}
