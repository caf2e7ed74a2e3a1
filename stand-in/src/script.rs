//! What a staged reply is to say.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use wireproof_fake_server::Gate;
use wireproof_mapping::manifest::{CallStream, ErrorName};
use wireproof_mapping::{Operation, Outcome, Usage};

use crate::decoded::DecodedReply;
use crate::variation::Variation;

/// A reply in no provider's terms. What is `None` stays as it was recorded.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Script {
    /// The answer: a stream's pieces, or joined, a whole answer's text.
    pub pieces: Option<Vec<String>>,
    /// How the answer ends.
    pub outcome: Outcome,
    /// A refusal's wording, on a wire that has a place for it.
    pub refusal: Option<String>,
    /// The token counts.
    pub usage: Option<Usage>,
    /// One vector a text. Without them, vectors of the count and size that the request asks for are made.
    pub vectors: Option<Vec<Vec<f32>>>,
    /// A failure in place of an answer.
    pub error: Option<Failure>,
    /// Something odd about the reply: its fault.
    pub twist: Option<Fault>,
    /// Further faults, each only where the reply has room for it.
    #[doc(hidden)]
    pub more_faults: Vec<Fault>,
    #[doc(hidden)]
    pub variation: Variation,
    /// Tool calls, after any text.
    #[doc(hidden)]
    pub calls: Vec<ScriptedCall>,
    /// Reasoning before the answer or the calls, where a recording has room for it.
    pub(crate) thinking: Option<String>,
    /// An odd way to stream them.
    #[doc(hidden)]
    pub call_stream: Option<CallStream>,
    /// Whether the request's tools are its caller's, so that none of them stands for a schema.
    #[doc(hidden)]
    pub is_to_callers_tools: bool,
    /// Whether it answers a call with a schema, which some wires do with a JSON value in place of text.
    #[doc(hidden)]
    pub is_typed: bool,
    /// The texts that `vectors` are for. A request for some of them gets theirs.
    pub(crate) texts: Vec<String>,
    /// Which of the outcome's marks to set, and to which value. Otherwise the first.
    #[doc(hidden)]
    pub mark: Option<(usize, Option<Value>)>,
    /// Whether counts are shared among all the members that are summed.
    pub(crate) spread_usage: bool,
    /// Holds a stream back before its last piece.
    pub(crate) hold: Option<Gate>,
    /// A recording to send as it is, in place of all the above: its operation, status and reply.
    pub(crate) recorded: Option<(Operation, u16, DecodedReply)>,
}

impl Script {
    /// An answer with this text.
    pub fn text(text: impl Into<String>) -> Self {
        Self::pieces([text])
    }

    /// An answer in these pieces.
    pub fn pieces(pieces: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { pieces: Some(pieces.into_iter().map(Into::into).collect()), ..Self::default() }
    }

    /// An embedding reply with these vectors.
    pub fn vectors(vectors: Vec<Vec<f32>>) -> Self {
        Self { vectors: Some(vectors), ..Self::default() }
    }

    /// A failure.
    pub fn error(failure: Failure) -> Self {
        Self { error: Some(failure), ..Self::default() }
    }

    /// Sets how the answer ends.
    pub fn outcome(self, outcome: Outcome) -> Self {
        Self { outcome, ..self }
    }

    /// Sets the token counts.
    pub fn usage(self, usage: Usage) -> Self {
        Self { usage: Some(usage), ..self }
    }

    /// Makes the reply odd.
    pub fn fault(self, fault: Fault) -> Self {
        Self { twist: Some(fault), ..self }
    }

    /// The name of [`Self::fault`] in 0.1.0.
    #[doc(hidden)]
    pub fn twist(self, fault: Fault) -> Self {
        self.fault(fault)
    }
}

impl Script {
    /// Whether the reply is to have reasoning, if it can.
    pub(crate) fn thinks(&self) -> bool {
        self.thinking.is_some() || self.twist == Some(Fault::Thinking)
    }
}

/// What only the suite's checks ask for.
#[doc(hidden)]
impl Script {
    pub fn recorded(operation: Operation, status: u16, reply: DecodedReply) -> Self {
        Self { recorded: Some((operation, status, reply)), ..Self::default() }
    }

    pub fn calls(self, calls: impl IntoIterator<Item = ScriptedCall>) -> Self {
        Self { calls: calls.into_iter().collect(), ..self }
    }

    pub fn mark(self, position: usize, value: Option<Value>) -> Self {
        Self { mark: Some((position, value)), ..self }
    }

    /// Says which texts the vectors are for.
    pub fn for_texts(self, texts: &[String]) -> Self {
        Self { texts: texts.to_vec(), ..self }
    }

    pub fn has(&self, fault: Fault) -> bool {
        self.twist == Some(fault) || self.more_faults.contains(&fault)
    }

    pub fn spread_usage(self) -> Self {
        Self { spread_usage: true, ..self }
    }

    pub fn hold(self, gate: Gate) -> Self {
        Self { hold: Some(gate), ..self }
    }
}

/// A call of a tool.
#[derive(Debug, Clone, Serialize)]
#[doc(hidden)]
pub struct ScriptedCall {
    /// A few letters and digits, which end its id. The rest is as recorded, since hosts have rules for ids.
    pub tag: String,
    /// Its whole id, in place of that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub name: String,
    /// The arguments' JSON text, as a wire that streams it cuts it.
    pub pieces: Vec<String>,
}

#[doc(hidden)]
impl ScriptedCall {
    /// Its arguments, unless they are broken.
    pub fn arguments(&self) -> Option<Value> {
        let text = self.pieces.concat();
        serde_json::from_str(if text.is_empty() { "{}" } else { &text }).ok().filter(Value::is_object)
    }
}

/// A provider's failure.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// The HTTP status. With 200, the failure is inside the body or the stream.
    pub status: u16,
    /// The provider's message.
    pub message: String,
    /// The seconds of a `Retry-After` header.
    pub retry_after: Option<u64>,
    /// Its type and code. Where either is absent, it is the provider's for the status. Without this, both are as recorded.
    pub(crate) name: Option<ErrorName>,
}

impl Failure {
    /// A failure with this status and message.
    pub fn new(status: u16, message: impl Into<String>) -> Self {
        Self { status, message: message.into(), retry_after: None, name: None }
    }
}

/// Something odd about a reply: legal but rare, or broken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fault {
    /// A stream's bytes are cut at odd points, inside characters too.
    Split,
    /// A stream's lines end with CRLF.
    Crlf,
    /// A stream has SSE comments.
    Comments,
    /// A stream has no space after `data:`.
    NoSpace,
    /// A stream has events without text between its pieces.
    EmptyEvents,
    /// A stream's last piece is in the event that finishes it.
    TextInLastEvent,
    /// A stream is complete, but lacks `[DONE]`.
    NoDone,
    /// A stream closes cleanly before its last piece.
    StopEarly,
    /// A stream's connection breaks before its last piece.
    Abort,
    /// A stream stalls before its last piece.
    Hang,
    /// The reply has members that no type knows.
    UnknownMembers,
    /// The finish word is one that no type knows.
    UnknownFinish,
    /// The reply has reasoning text beside its answer.
    Thinking,
    /// A batch's vectors come out of order, with their indexes.
    Shuffled,
    /// A batch lacks its last vector.
    ShortBatch,
    /// Vectors come as numbers, though base64 was asked for.
    PlainVectors,
}

impl Fault {
    /// All faults.
    pub const ALL: [Self; 16] = [
        Self::Split,
        Self::Crlf,
        Self::Comments,
        Self::NoSpace,
        Self::EmptyEvents,
        Self::TextInLastEvent,
        Self::NoDone,
        Self::StopEarly,
        Self::Abort,
        Self::Hang,
        Self::UnknownMembers,
        Self::UnknownFinish,
        Self::Thinking,
        Self::Shuffled,
        Self::ShortBatch,
        Self::PlainVectors,
    ];
}
