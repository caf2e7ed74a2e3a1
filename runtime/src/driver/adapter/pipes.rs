//! Reads an adapter's output in bounded memory.

use std::collections::VecDeque;

use tokio::io::{AsyncBufReadExt, AsyncRead, BufReader};

const KEPT_LINES: usize = 40;
pub(super) const LOG_LINE_BYTES: usize = 2000;
const FLOOD_BYTES: usize = 16 << 20;
const FLOOD_LINES: usize = 100_000;

/// What one read gave.
pub(super) enum Read {
    Line(Vec<u8>),
    /// Part of a line.
    More,
    End,
}

/// A pipe read by lines, of which only the first `longest` bytes are kept.
pub(super) struct Lines<R> {
    reader: BufReader<R>,
    line: Vec<u8>,
    longest: usize,
    pub ended: bool,
    /// Bytes read since this was last set to zero.
    pub bytes: usize,
}

impl<R: AsyncRead + Unpin> Lines<R> {
    pub(super) fn new(pipe: R, longest: usize) -> Self {
        Self { reader: BufReader::with_capacity(64 << 10, pipe), line: Vec::new(), longest, ended: false, bytes: 0 }
    }

    /// Safe to cancel: it waits only before taking anything.
    pub(super) async fn read(&mut self) -> Read {
        let buffer = self.reader.fill_buf().await.unwrap_or_default();
        if buffer.is_empty() {
            self.ended = self.line.is_empty();
            return if self.ended { Read::End } else { Read::Line(std::mem::take(&mut self.line)) };
        }
        let end = buffer.iter().position(|&byte| byte == b'\n');
        let length = end.unwrap_or(buffer.len());
        let room = self.longest.saturating_sub(self.line.len());
        self.line.extend_from_slice(buffer.get(..length.min(room)).unwrap_or_default());
        let taken = length + usize::from(end.is_some());
        self.reader.consume(taken);
        self.bytes += taken;
        if end.is_some() { Read::Line(std::mem::take(&mut self.line)) } else { Read::More }
    }
}

/// The last lines that an adapter printed outside the protocol.
#[derive(Default)]
pub(super) struct Log {
    kept: VecDeque<String>,
    lines: usize,
    bytes: usize,
}

impl Log {
    pub(super) fn push(&mut self, line: &[u8]) {
        self.lines += 1;
        self.bytes += line.len();
        let text = String::from_utf8_lossy(line.get(..LOG_LINE_BYTES).unwrap_or(line));
        if text.trim().is_empty() {
            return;
        }
        if self.kept.len() == KEPT_LINES {
            self.kept.pop_front();
        }
        self.kept.push_back(text.trim_end().to_owned());
    }

    /// The limit that this log has passed, if any, given how much came on stderr.
    pub(super) fn flood(&self, stderr_bytes: usize) -> Option<String> {
        if self.lines > FLOOD_LINES {
            return Some(format!("{FLOOD_LINES} lines"));
        }
        (self.bytes.max(stderr_bytes) > FLOOD_BYTES).then(|| format!("{} MiB", FLOOD_BYTES >> 20))
    }

    pub(super) fn into_lines(self) -> Vec<String> {
        self.kept.into()
    }
}
