//! What the server does in answer to a request.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use bytes::Bytes;
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::watch;

use crate::Received;
use crate::lock::lock;

/// Decides the reply to each request. It runs on the server's thread, so it waits by [`Step`]s and never blocks.
pub trait Responder: Send + Sync + 'static {
    /// The reply to `request`.
    fn respond(&self, request: &Received) -> HttpReply;
}

impl<F: Fn(&Received) -> HttpReply + Send + Sync + 'static> Responder for F {
    fn respond(&self, request: &Received) -> HttpReply {
        self(request)
    }
}

/// A reply answers every request with itself.
impl Responder for HttpReply {
    fn respond(&self, _: &Received) -> HttpReply {
        self.clone()
    }
}

/// What the server does in answer to one request.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct HttpReply {
    /// The HTTP status.
    pub status: u16,
    /// Headers, in order.
    pub headers: Vec<(String, String)>,
    /// What follows the head. A lone [`Step::Send`] that ends [`End::Complete`] gets a `content-length`.
    pub steps: Vec<Step>,
    /// What follows the steps.
    pub end: End,
    /// Stands for the status, steps and end, and adds to the headers, when the reply is still to come from another server.
    pub(crate) relay: Option<Relay>,
    /// What answered, for the journal.
    pub(crate) source: Option<Cow<'static, str>>,
    /// Why its request fails the run, if it does.
    pub(crate) fault: Option<String>,
}

impl HttpReply {
    /// A complete reply with no headers and no body.
    pub fn new(status: u16) -> Self {
        Self {
            status,
            headers: Vec::new(),
            steps: Vec::new(),
            end: End::Complete,
            relay: None,
            source: None,
            fault: None,
        }
    }

    /// A complete reply whose body is `body`.
    pub fn json(status: u16, body: &Value) -> Self {
        Self::new(status).header("content-type", "application/json").send(body.to_string())
    }

    /// The server's own complaint, in a shape whose message most clients show, and marked as not worth a retry.
    pub fn complaint(status: u16, code: &str, message: &str) -> Self {
        Self::detailed_complaint(status, code, message, json!({}))
    }

    pub(crate) fn detailed_complaint(status: u16, code: &str, message: &str, details: Value) -> Self {
        let message = format!("wireproof: {message}");
        let error = json!({ "type": code, "code": code, "message": message, "details": details });
        Self::json(status, &json!({ "error": error, "message": message }))
            .header("x-should-retry", "false")
            .header("x-wireproof-error", code)
    }

    /// Says what answered, such as `queue`.
    #[doc(hidden)]
    #[must_use]
    pub fn answered_by(self, source: impl Into<Cow<'static, str>>) -> Self {
        Self { source: Some(source.into()), ..self }
    }

    pub(crate) fn status_to_send(&self) -> Status {
        self.relay.as_ref().map_or(Status::Own(self.status), |relay| Status::Relayed(Arc::clone(&relay.status)))
    }

    /// Adds a header.
    #[must_use]
    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Adds a [`Step::Send`].
    #[must_use]
    pub fn send(mut self, bytes: impl Into<Bytes>) -> Self {
        self.steps.push(Step::Send(bytes.into()));
        self
    }

    /// Adds a [`Step::Pause`].
    #[must_use]
    pub fn pause(mut self, duration: Duration) -> Self {
        self.steps.push(Step::Pause(duration));
        self
    }

    /// Adds a [`Step::Hold`].
    #[must_use]
    pub fn hold(mut self, gate: Gate) -> Self {
        self.steps.push(Step::Hold(gate));
        self
    }

    /// Sets how the reply ends.
    #[must_use]
    pub fn end(mut self, end: End) -> Self {
        self.end = end;
        self
    }
}

/// A reply's status, which may be still to come from another server.
#[derive(Debug, Clone)]
pub(crate) enum Status {
    Own(u16),
    Relayed(Arc<OnceLock<u16>>),
}

impl Status {
    pub(crate) fn known(&self) -> Option<u16> {
        match self {
            Self::Own(status) => Some(*status),
            Self::Relayed(status) => status.get().copied(),
        }
    }
}

/// One step of a reply's body.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Step {
    /// Sends these bytes as an HTTP chunk of their own. Chunks with no wait between them may share a packet.
    Send(Bytes),
    /// Flushes what came before, and waits this long, which may be no time at all.
    Pause(Duration),
    /// Flushes what came before, and waits until the gate is open.
    Hold(Gate),
}

/// How a reply ends.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum End {
    /// As HTTP says it should.
    #[default]
    Complete,
    /// The connection closes in mid-body, once all that came before has been sent.
    Abort,
    /// Nothing more is sent until the client leaves.
    Hang,
}

/// Holds replies back until it is opened, from any thread. Clones are the same gate.
#[derive(Debug, Clone, Default)]
pub struct Gate(watch::Sender<bool>);

impl Gate {
    /// A closed gate.
    pub fn new() -> Self {
        Self::default()
    }

    /// Opens it for good.
    pub fn open(&self) {
        self.0.send_replace(true);
    }

    /// Whether it has been opened.
    pub fn is_open(&self) -> bool {
        *self.0.borrow()
    }

    pub(crate) async fn opened(self) {
        // It fails only when every sender is gone, and `self` is one.
        let _ = self.0.subscribe().wait_for(|open| *open).await;
    }
}

/// Either a `Whole`, or a `Head`, any `Data`, and an `End`.
#[derive(Debug)]
pub(crate) enum Part {
    Whole(HttpReply),
    Head(HttpReply),
    Data(Bytes),
    End(End),
}

/// Unbounded, so that a slow client can't change the pace that is recorded. The sender limits the total size.
pub(crate) type Parts = UnboundedReceiver<Part>;

/// A reply that is passed on as it arrives from elsewhere.
#[derive(Debug, Clone)]
pub(crate) struct Relay {
    parts: Arc<Mutex<Option<Parts>>>,
    status: Arc<OnceLock<u16>>,
}

impl Relay {
    /// A reply, and the way to supply it.
    pub(crate) fn open() -> (HttpReply, UnboundedSender<Part>) {
        let (sender, parts) = unbounded_channel();
        let relay = Some(Self { parts: Arc::new(Mutex::new(Some(parts))), status: Arc::default() });
        (HttpReply { relay, ..HttpReply::new(502) }.answered_by("upstream"), sender)
    }

    /// Waits for the head, and hands over the rest.
    pub(crate) async fn head(self) -> (HttpReply, Option<Parts>) {
        let mut parts = lock(&self.parts).take();
        let first = if let Some(parts) = &mut parts { parts.recv().await } else { None };
        let (head, rest) = match first {
            Some(Part::Whole(reply)) => (reply, None),
            Some(Part::Head(head)) => (head, parts),
            _ => (HttpReply::complaint(502, "upstream_failed", "the server is stopping"), None),
        };
        self.status.get_or_init(|| head.status);
        (head, rest)
    }
}
