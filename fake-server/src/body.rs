//! Playing a reply's steps as an HTTP body.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use hyper::body::{Body, Frame, SizeHint};

use crate::reply::{Part, Parts};
use crate::socket::AbortSwitch;
use crate::{End, Step};

/// Resetting an HTTP/2 stream drops what is not yet written, so that gets this long first.
const DRAIN: Duration = Duration::from_millis(50);

pub(crate) struct Playing {
    steps: std::vec::IntoIter<Step>,
    waiting: Option<BoxFuture<'static, ()>>,
    /// The body of a relayed reply, which has no steps.
    relayed: Option<Parts>,
    end: End,
    /// None where an error from the body breaks the reply, and leaves the connection.
    abort: Option<AbortSwitch>,
    is_drained: bool,
}

impl Playing {
    pub(crate) fn new(steps: Vec<Step>, relayed: Option<Parts>, end: End, abort: Option<AbortSwitch>) -> Self {
        Self { steps: steps.into_iter(), waiting: None, relayed, end, abort, is_drained: false }
    }
}

impl Body for Playing {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        loop {
            if let Some(waiting) = &mut self.waiting {
                ready!(waiting.as_mut().poll(cx));
                self.waiting = None;
            }
            if let Some(parts) = &mut self.relayed {
                self.end = match ready!(parts.poll_recv(cx)) {
                    Some(Part::Data(bytes)) => return Poll::Ready(Some(Ok(Frame::data(bytes)))),
                    Some(Part::End(end)) => end,
                    Some(Part::Head(_) | Part::Whole(_)) | None => End::Abort,
                };
                self.relayed = None;
            }
            match (self.steps.next(), self.end) {
                (Some(Step::Pause(Duration::ZERO)), _) => self.waiting = Some(Box::pin(tokio::task::yield_now())),
                (Some(Step::Send(bytes)), _) => return Poll::Ready(Some(Ok(Frame::data(bytes)))),
                (Some(Step::Pause(duration)), _) => self.waiting = Some(Box::pin(tokio::time::sleep(duration))),
                (Some(Step::Hold(gate)), _) => self.waiting = Some(Box::pin(gate.opened())),
                (None, End::Complete) => return Poll::Ready(None),
                (None, End::Hang) => return Poll::Pending,
                (None, End::Abort) => match &self.abort {
                    Some(abort) => {
                        abort.trip();
                        return Poll::Pending;
                    }
                    None if self.is_drained => return Poll::Ready(Some(Err(io::ErrorKind::ConnectionAborted.into()))),
                    None => {
                        self.is_drained = true;
                        self.waiting = Some(Box::pin(tokio::time::sleep(DRAIN)));
                    }
                },
            }
        }
    }

    fn size_hint(&self) -> SizeHint {
        match (self.steps.as_slice(), self.end) {
            _ if self.relayed.is_some() => SizeHint::default(),
            ([], End::Complete) => SizeHint::with_exact(0),
            ([Step::Send(bytes)], End::Complete) => SizeHint::with_exact(bytes.len() as u64),
            _ => SizeHint::default(),
        }
    }
}
