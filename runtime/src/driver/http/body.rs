//! Takes in a reply's body: within the deadlines and the size limit, which counts decompressed bytes, and kept as it came.

use std::io;
use std::time::Instant;

use bytes::Bytes;
use reqwest::Response;
use wireproof_mapping::{Call, Error, Mapping, Operation, REPLY_LIMIT, Reply, Result, codes};
use wireproof_plumbing::http::causes;

use crate::driver::Deadlines;
use crate::{Ending, Exchange, OnPiece, TimedChunk};

/// Past this many chunks the rest are kept joined, so that a trickle of single bytes takes bounded memory.
const MOST_CHUNKS: usize = 100_000;

pub(super) struct Reading<'a> {
    pub mapping: &'a Mapping,
    pub call: &'a Call,
    pub deadlines: &'a Deadlines,
    pub keep_reading: bool,
}

impl Reading<'_> {
    pub(super) async fn read(
        &self,
        mut response: Response,
        exchange: &mut Exchange,
        on_piece: OnPiece<'_>,
    ) -> Result<Reply> {
        let headers = response.headers().iter();
        exchange.headers =
            headers.map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into())).collect();
        if response.content_length().is_some_and(|length| length > REPLY_LIMIT as u64) {
            return Err(too_large());
        }
        let mut reader = self.mapping.reader(self.call, exchange.status)?;
        let mut misread = reader.take_headers(exchange.headers.iter().map(|(name, value)| (name, value))).err();
        let mut kept = Kept { chunks: &mut exchange.chunks, rest: vec![], bytes: 0, last: Instant::now() };
        let stopped = loop {
            // After its last line, a stream's server usually ends the body at once; one that doesn't isn't waited for.
            let over = reader.is_over() && !self.keep_reading;
            let next = match over {
                true => Ok(futures_util::FutureExt::now_or_never(response.chunk()).unwrap_or(Ok(None))),
                false => self.deadlines.wait(response.chunk()).await,
            };
            let bytes = match next {
                Ok(Ok(Some(bytes))) => bytes,
                Ok(Ok(None)) => break None,
                Ok(Err(error)) if is_damaged(&error) => return Err(damaged(&error)),
                Ok(Err(error)) => break Some((Ending::Aborted, broken(&error))),
                Err(deadline) => break Some((Ending::Abandoned, deadline)),
            };
            kept.push(&bytes)?;
            if misread.is_none() {
                misread = reader.push(&bytes, &mut *on_piece).err();
            }
            if let Some(error) = misread.take_if(|_| !self.keep_reading) {
                return Err(error);
            }
        };
        drop(kept);
        let is_over = reader.is_over();
        let read = misread.map_or_else(|| reader.finish(&mut *on_piece), Err);
        let Some((end, cause)) = stopped else {
            exchange.end = Ending::Complete;
            return read;
        };
        exchange.end = if is_over && end == Ending::Abandoned { Ending::Complete } else { end };
        match read {
            Err(error) if error.code == codes::AI_PROVIDER => Err(error),
            // A stream's own marks say that it was whole. Without its last line, though, usage may have been lost.
            Ok(reply) if self.call.op == Operation::Stream && (is_over || reply.usage.is_some()) => Ok(reply),
            _ => Err(cause),
        }
    }
}

struct Kept<'a> {
    chunks: &'a mut Vec<TimedChunk>,
    rest: Vec<u8>,
    bytes: usize,
    last: Instant,
}

impl Kept<'_> {
    fn push(&mut self, bytes: &Bytes) -> Result<()> {
        self.bytes = self.bytes.saturating_add(bytes.len());
        if self.bytes > REPLY_LIMIT {
            return Err(too_large());
        }
        if self.chunks.len() >= MOST_CHUNKS {
            self.rest.extend_from_slice(bytes);
        } else if !bytes.is_empty() {
            let since = std::mem::replace(&mut self.last, Instant::now());
            self.chunks.push(TimedChunk { after: self.last - since, bytes: Bytes::copy_from_slice(bytes) });
        }
        Ok(())
    }
}

impl Drop for Kept<'_> {
    fn drop(&mut self) {
        if !self.rest.is_empty() {
            self.chunks.push(TimedChunk { after: self.last.elapsed(), bytes: std::mem::take(&mut self.rest).into() });
        }
    }
}

/// Whether it is the decoder's complaint, and not the connection's: about the data, or about bytes after its end.
fn is_damaged(error: &reqwest::Error) -> bool {
    let Some(cause) = std::error::Error::source(error) else { return false };
    match cause.downcast_ref::<io::Error>() {
        Some(complaint) => complaint.kind() != io::ErrorKind::UnexpectedEof,
        None => cause.to_string().contains("decompressed"),
    }
}

fn damaged(error: &reqwest::Error) -> Error {
    Error::new(codes::AI_BAD_REPLY, format!("the reply can't be decompressed: {}", causes(error)))
        .remedy("try again; or ask for none, with `headers = { accept-encoding = \"identity\" }` on the connection")
}

fn too_large() -> Error {
    Error::new(codes::AI_BAD_REPLY, format!("the reply is over the limit of {} MiB", REPLY_LIMIT >> 20))
        .remedy("ask for less in one call")
}

fn broken(error: &reqwest::Error) -> Error {
    Error::new(codes::AI_INCOMPLETE, "the connection broke before the reply was complete")
        .note(causes(error))
        .remedy("try again: the text so far isn't the whole answer")
}
