//! Whole lines out of bytes that arrive split anywhere.

use crate::{Error, MAX_EVENT_BYTES};

const BOM: &[u8] = "\u{feff}".as_bytes();

/// Turns lines into events.
pub(crate) trait LineReader {
    /// Bytes kept for the event in progress, which count towards its limit.
    fn held(&self) -> usize;
    fn line(&mut self, line: &str) -> Result<(), Error>;
}

/// Splits at LF, CRLF and CR, looking at each byte once.
#[derive(Debug, Default)]
pub(crate) struct Lines {
    partial: Vec<u8>,
    /// A CR ends its line at once, so the LF of a CRLF may still be to come.
    after_cr: bool,
    started: bool,
}

impl Lines {
    pub(crate) fn push(&mut self, mut bytes: &[u8], reader: &mut impl LineReader) -> Result<(), Error> {
        while !bytes.is_empty() {
            if std::mem::take(&mut self.after_cr)
                && let Some(rest) = bytes.strip_prefix(b"\n")
            {
                bytes = rest;
                continue;
            }
            let (text, rest) = bytes.split_at(memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len()));
            if reader.held() + self.partial.len() + text.len() > MAX_EVENT_BYTES {
                return Err(Error::EventTooLarge);
            }
            self.partial.extend_from_slice(text);
            let Some((terminator, rest)) = rest.split_first() else { break };
            self.after_cr = *terminator == b'\r';
            self.deliver(reader)?;
            bytes = rest;
        }
        Ok(())
    }

    /// Delivers a last line that has no terminator.
    pub(crate) fn finish(mut self, reader: &mut impl LineReader) -> Result<(), Error> {
        if self.partial.is_empty() { Ok(()) } else { self.deliver(reader) }
    }

    fn deliver(&mut self, reader: &mut impl LineReader) -> Result<(), Error> {
        let mut line = self.partial.as_slice();
        if !std::mem::replace(&mut self.started, true) {
            line = line.strip_prefix(BOM).unwrap_or(line);
        }
        let read = reader.line(&String::from_utf8_lossy(line));
        self.partial.clear();
        read
    }
}
