//! One HTTP exchange.

use std::borrow::Cow;
use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
use schemars::JsonSchema;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use wireproof_framing::Framing;

use crate::{Chunk, Error, Expect, ExpectedOutcome};

/// The version of the file format in which a recording is written, unless it has tools or media.
pub const FORMAT: u32 = 1;
/// The newest version that this build reads, and that of a recording with tools or media.
pub const NEWEST_FORMAT: u32 = 2;

/// A body nested deeper would take its file past the depth that can be read back.
const MAX_BODY_DEPTH: usize = 120;

/// One HTTP exchange, kept as it was sent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a recording: an object with format, origin, request and response")]
#[non_exhaustive]
pub struct Recording {
    /// The version of the file format.
    #[schemars(range(min = 1, max = 2))]
    pub format: u32,
    /// Where it came from.
    pub origin: Origin,
    /// The host that answered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host: Option<String>,
    /// The day it was made, as YYYY-MM-DD.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// Anything that a reader should know.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The operation that it answers. A package's recordings need one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub operation: Option<Operation>,
    /// The call from which a mapping must render `request`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<Value>,
    /// What was sent.
    pub request: Request,
    /// What came back.
    pub response: Response,
    /// How the response must be read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expect: Option<Expect>,
}

impl Recording {
    /// A recording in the current format, with no optional member.
    pub fn new(origin: Origin, request: Request, response: Response) -> Self {
        let (host, date, note, operation, call, expect) = Default::default();
        Self { format: FORMAT, origin, host, date, note, operation, call, request, response, expect }
    }

    /// The oldest format that can hold it.
    pub(crate) fn format_needed(&self) -> u32 {
        let has_any = |value: &Value, names: &[&str]| names.iter().any(|name| value.get(name).is_some());
        let is_newer_call = |call: &Value| {
            let mut messages = call.get("messages").and_then(Value::as_array).into_iter().flatten();
            has_any(call, &["tools", "tool_choice"])
                || messages.any(|message| has_any(message, &["media", "tool_calls", "state", "id"]))
        };
        let is_newer_expect = |expect: &Expect| {
            expect.tool_calls.is_some()
                || expect.blocks.is_some()
                || !expect.state.is_empty()
                || expect.outcome == Some(ExpectedOutcome::ToolCalls)
        };
        let is_newer =
            self.call.as_ref().is_some_and(is_newer_call) || self.expect.as_ref().is_some_and(is_newer_expect);
        if is_newer { NEWEST_FORMAT } else { FORMAT }
    }
}

/// Where a recording came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Origin {
    /// Taken from a real host by this tool.
    Recorded,
    /// Brought in from another tool's cassette.
    Imported,
    /// Written from the documented shape.
    Authored,
    /// Copied from another package.
    Inherited,
}

impl Origin {
    /// The word that files use for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Recorded => "recorded",
            Self::Imported => "imported",
            Self::Authored => "authored",
            Self::Inherited => "inherited",
        }
    }
}

/// What a call asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Operation {
    /// A whole answer.
    Generate,
    /// An answer in pieces.
    Stream,
    /// Vectors for texts.
    Embed,
}

impl Operation {
    /// The word that files use for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Generate => "generate",
            Self::Stream => "stream",
            Self::Embed => "embed",
        }
    }
}

/// The request of an exchange. It has at most one of the three kinds of body.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a request: an object with method and path")]
#[non_exhaustive]
pub struct Request {
    /// The HTTP method.
    pub method: String,
    /// The path and query, relative to the host.
    pub path: String,
    /// Headers by lower-case name. `{key}` stands for the credential.
    #[serde(default, deserialize_with = "headers", skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, String>,
    /// A JSON body.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<Value>,
    /// A body that is text but not JSON.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body_text: Option<String>,
    /// Any other body.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body_base64: Option<String>,
}

impl Request {
    /// A request with no headers and no body.
    pub fn new(method: impl Into<String>, path: impl Into<String>) -> Self {
        let (headers, body, body_text, body_base64) = Default::default();
        Self { method: method.into(), path: path.into(), headers, body, body_text, body_base64 }
    }

    /// Keeps `bytes` as the body, in the most readable member that can hold them.
    pub fn set_body(&mut self, bytes: &[u8]) {
        (self.body, self.body_text, self.body_base64) = (None, None, None);
        match serde_json::from_slice::<Value>(bytes) {
            Ok(json) if !json.is_null() && depth(&json) <= MAX_BODY_DEPTH => self.body = Some(json),
            _ if bytes.is_empty() => {}
            _ => match std::str::from_utf8(bytes) {
                Ok(text) => self.body_text = Some(text.to_owned()),
                Err(_) => self.body_base64 = Some(BASE64_STANDARD.encode(bytes)),
            },
        }
    }

    /// The body's bytes, JSON being compact. Empty when there is none.
    pub fn body_bytes(&self) -> Cow<'_, [u8]> {
        match (&self.body, &self.body_text, &self.body_base64) {
            (Some(json), ..) => json.to_string().into_bytes().into(),
            (_, Some(text), _) => text.as_bytes().into(),
            (.., Some(packed)) => BASE64_STANDARD.decode(packed).unwrap_or_default().into(),
            _ => Cow::default(),
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let bodies = [self.body.is_some(), self.body_text.is_some(), self.body_base64.is_some()];
        if bodies.iter().filter(|present| **present).count() > 1 {
            return Err(Error::new("the request has more than one body")
                .with_remedy("keep one of `body`, `body_text` and `body_base64`"));
        }
        match self.body_base64.as_ref().map(|packed| BASE64_STANDARD.decode(packed)) {
            Some(Err(error)) => Err(Error::new(format!("the request's `body_base64` is not base64: {error}"))),
            _ => Ok(()),
        }
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(members) => 1 + members.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// The response of an exchange.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a response: an object with status and chunks")]
#[non_exhaustive]
pub struct Response {
    /// The HTTP status.
    #[serde(deserialize_with = "status")]
    #[schemars(range(min = 200, max = 999))]
    pub status: u16,
    /// Headers by lower-case name.
    #[serde(default, deserialize_with = "headers", skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, String>,
    /// How the body divides into events, if it is a stream.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub framing: Option<Framing>,
    /// The decompressed body, as it arrived.
    pub chunks: Vec<Chunk>,
    /// How the body ended.
    #[serde(default, skip_serializing_if = "End::is_complete")]
    pub end: End,
}

impl Response {
    /// A complete response with no headers and no body.
    pub fn new(status: u16) -> Self {
        Self { status, headers: BTreeMap::new(), framing: None, chunks: Vec::new(), end: End::Complete }
    }

    /// Each chunk's bytes as they go on the wire, with placeholders filled in.
    pub fn wire_chunks(&self, model: &str) -> Result<Vec<Bytes>, Error> {
        self.chunks.iter().map(|chunk| chunk.wire_bytes(self.framing, model).map(Bytes::from)).collect()
    }

    /// The whole body as it goes on the wire, with placeholders filled in.
    pub fn body(&self, model: &str) -> Result<Vec<u8>, Error> {
        Ok(self.wire_chunks(model)?.concat())
    }

    /// The stated framing, or else the one that the `content-type` announces.
    pub fn apparent_framing(&self) -> Option<Framing> {
        self.framing.or_else(|| Framing::from_content_type(self.headers.get("content-type")?))
    }
}

/// How a response's body ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum End {
    /// As HTTP says it should.
    #[default]
    Complete,
    /// The connection broke.
    Aborted,
}

impl End {
    fn is_complete(&self) -> bool {
        *self == Self::Complete
    }
}

fn status<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u16, D::Error> {
    match u16::deserialize(deserializer)? {
        status @ 200..=999 => Ok(status),
        status => Err(D::Error::custom(format!("{status} is not the status of an HTTP response; success is 200"))),
    }
}

fn headers<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<String, String>, D::Error> {
    let is_token = |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
    let checked = |(name, value): (String, String)| {
        if name.is_empty() || !name.bytes().all(is_token) {
            Err(D::Error::custom(format!("{name:?} is not a header's name")))
        } else if value.bytes().any(|byte| byte.is_ascii_control() && byte != b'\t') {
            Err(D::Error::custom(format!("the header `{name}` holds a control character")))
        } else {
            Ok((name.to_ascii_lowercase(), value))
        }
    };
    BTreeMap::deserialize(deserializer)?.into_iter().map(checked).collect()
}
