//! Drivers turn a call into a result: a mapping over HTTP, or an adapter over its pipes.

pub(crate) mod adapter;
pub(crate) mod batches;
pub(crate) mod http;
pub(crate) mod signed_in;

use std::pin::Pin;
use std::time::Duration;

use bytes::Bytes;
use serde::Serialize;
use tokio::time::Instant;
use wireproof_mapping::{Call, Cause, Error, Reply, Request, Result, Usage, codes};

use crate::{Connection, Timeouts};

/// A future that a trait object can return.
pub type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// Takes each piece of a stream as it arrives.
pub type OnPiece<'a> = &'a mut (dyn FnMut(&str) + Send);

/// Turns a call into a result.
pub trait Driver: Send + Sync {
    /// Makes one call, which names its model. Dropping the future abandons it.
    fn call<'a>(&'a self, connection: &'a Connection, call: &'a Call, on_piece: OnPiece<'a>) -> BoxFuture<'a, Driven>;

    /// Does now what the first call would otherwise wait for.
    fn start<'a>(&'a self, _connection: &'a Connection) -> BoxFuture<'a, Result<()>> {
        Box::pin(async { Ok(()) })
    }

    /// The library behind it, once that is known.
    fn library(&self) -> Option<Library> {
        None
    }
}

/// The library that an adapter uses, in its own words.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Library {
    /// Its name.
    pub name: String,
    /// Its version.
    pub version: String,
}

/// What a driver made of a call. Nothing in it is redacted.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Driven {
    /// The reply or the failure.
    pub result: Result<Reply>,
    /// A mapping's last exchange, if a reply began.
    pub exchange: Option<Exchange>,
    /// An adapter's result line.
    pub raw: Option<String>,
    /// The last lines that an adapter printed outside the protocol.
    pub log: Vec<String>,
    /// The tokens that the earlier parts of a failed batch have cost.
    pub(crate) spent_before: Option<Usage>,
}

impl Driven {
    /// A bare result.
    pub fn new(result: Result<Reply>) -> Self {
        Self { result, exchange: None, raw: None, log: vec![], spent_before: None }
    }
}

/// One HTTP exchange.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Exchange {
    /// The request as the mapping rendered it: without the key or the connection's options.
    pub request: Request,
    /// The reply's status.
    pub status: u16,
    /// The reply's headers, by lower-case name. `content-encoding` is there only if the chunks still have it.
    pub headers: Vec<(String, String)>,
    /// The body, decompressed, as it arrived.
    pub chunks: Vec<TimedChunk>,
    /// How the body ended.
    pub end: Ending,
}

impl Exchange {
    /// The whole body.
    pub fn body(&self) -> Vec<u8> {
        self.chunks.iter().map(|chunk| &*chunk.bytes).collect::<Vec<_>>().concat()
    }
}

/// A part of a reply's body.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TimedChunk {
    /// The time since the chunk before it, or since the headers.
    pub after: Duration,
    /// Its bytes.
    pub bytes: Bytes,
}

/// How a reply's body ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// As HTTP says that it should, or with the stream's own last line.
    Complete,
    /// The connection broke.
    Aborted,
    /// The driver stopped reading: a deadline passed, or the reply was already an error.
    Abandoned,
}

/// A call's two deadlines. Keep-alive traffic resets the idle one, which is why there is a total one.
pub(crate) struct Deadlines {
    timeouts: Timeouts,
    began: Instant,
}

impl Deadlines {
    pub(crate) fn new(timeouts: Timeouts) -> Self {
        Self { timeouts, began: Instant::now() }
    }

    pub(crate) fn left(&self) -> Duration {
        self.timeouts.total.saturating_sub(self.began.elapsed())
    }

    /// Waits for one step of a call. The total deadline holds even when steps are always ready.
    pub(crate) async fn wait<T>(&self, step: impl Future<Output = T>) -> Result<T> {
        let left = self.left();
        if left.is_zero() {
            return Err(self.passed());
        }
        tokio::time::timeout(left.min(self.timeouts.idle), step).await.map_err(|_| self.passed())
    }

    fn passed(&self) -> Error {
        let (key, message) = match self.left().is_zero() {
            true => ("total", format!("the call took longer than its total deadline of {:?}", self.timeouts.total)),
            false => ("idle", format!("nothing came within the idle deadline of {:?}", self.timeouts.idle)),
        };
        Error::new(codes::AI_TIMEOUT, message)
            .remedy(format!("try again, or raise `timeouts = {{ {key} = SECONDS }}` on the connection"))
            .detail("deadline", key)
            .caused_by(Cause::Deadline)
    }
}
