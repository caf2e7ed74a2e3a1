//! A mapping with its recordings: what replies are staged from.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::{Value, json};
use wireproof_fake_server::Received;
use wireproof_mapping::reads::Reads;
use wireproof_mapping::serving::Serving;
use wireproof_mapping::{
    Call, Capability, Endpoint, Error, Mapping, Operation, Package, Reply, Result, StandardCall, Tool, codes,
};

use crate::decoded::DecodedReply;
use crate::recording_file::{RecordingFile, read_recordings};

/// A mapping with its recordings.
#[derive(Debug)]
#[doc(hidden)]
pub struct RecordedWire {
    pub package: Package,
    pub mapping: Arc<Mapping>,
    /// Those of `ai`.
    pub recordings: Vec<RecordingFile>,
    tool_recordings: Vec<RecordingFile>,
    media_recordings: Vec<RecordingFile>,
    /// The mapping whose `[wire.reads]` reads its requests: its own, or its dialect's.
    pub(crate) reader: Option<Arc<Mapping>>,
}

#[doc(hidden)]
impl RecordedWire {
    pub fn new(package: &Package) -> Result<Self> {
        let mapping = package.shared_mapping().ok_or_else(|| {
            Error::new(
                codes::PACKAGE_INVALID,
                format!("{} has no mapping, so it has no wire of its own", package.plain_name()),
            )
            .remedy("name a mapping, such as its dialect")
        })?;
        let reader = mapping.wire.reads.is_some().then(|| mapping.clone());
        let (recordings, others): (_, Vec<_>) =
            read_recordings(package)?.into_iter().partition(|file| file.capability == Capability::Ai);
        let (tool_recordings, media_recordings) =
            others.into_iter().partition(|file| file.capability == Capability::Tools);
        Ok(Self { package: package.clone(), mapping, recordings, tool_recordings, media_recordings, reader })
    }

    pub fn recordings_of(&self, capability: Capability) -> &[RecordingFile] {
        match capability {
            Capability::Tools => &self.tool_recordings,
            Capability::Media => &self.media_recordings,
            _ => &self.recordings,
        }
    }

    /// The mapping that says how a request is read: its own, or its dialect's.
    pub fn reader(&self) -> Option<&Mapping> {
        self.reader.as_deref()
    }

    /// How its provider reads a request, if that is known.
    pub fn reads(&self) -> Option<&Reads> {
        self.reader.as_ref()?.wire.reads.as_ref()
    }

    /// What `serve` needs besides: by its own package, or else by its dialect.
    pub(crate) fn serving(&self) -> Option<&Serving> {
        self.mapping.wire.serving.as_ref().or_else(|| self.reader()?.wire.serving.as_ref())
    }

    pub fn endpoint(&self, operation: Operation) -> Option<&Endpoint> {
        self.mapping.endpoint(operation)
    }

    /// The operation that any client's request asks for.
    pub fn operation_of(&self, request: &Received, body: &Value) -> Option<Operation> {
        self.mapping.operation_with_headers(&request.target, body, &|name| request.header(name))
    }

    /// Whether the texts of a request to embed can be told.
    pub fn tells_texts(&self) -> bool {
        self.reads().is_some() || self.endpoint(Operation::Embed).is_some_and(|embed| embed.most_texts.is_some())
    }

    pub fn standard(&self, standard: StandardCall) -> Option<&RecordingFile> {
        self.recordings_of(standard.capability()).iter().find(|file| file.standard == Some(standard))
    }

    /// The decoded recordings of an operation, in order.
    pub fn replies<'a>(
        &'a self,
        endpoint: &'a Endpoint,
    ) -> impl Iterator<Item = (&'a RecordingFile, &'a DecodedReply)> {
        let own = self.recordings.iter().filter(|file| file.operation == endpoint.operation);
        own.filter_map(|file| Some((file, file.decoded(endpoint)?)))
    }

    /// Those of them that other replies can be staged from.
    pub fn sound_replies<'a>(
        &'a self,
        endpoint: &'a Endpoint,
    ) -> impl Iterator<Item = (&'a RecordingFile, &'a DecodedReply)> {
        self.replies(endpoint).filter(|(file, _)| file.is_sound(endpoint))
    }

    pub(crate) fn sound_reply_at(&self, endpoint: &Endpoint, path: &str) -> Option<(&RecordingFile, &DecodedReply)> {
        let file = self.recordings.iter().find(|file| file.operation == endpoint.operation && file.path == path)?;
        Some((file, file.decoded(endpoint).filter(|_| file.is_sound(endpoint))?))
    }

    /// The path of the provider's usual host, which the fake's host has too.
    pub fn base_path(&self) -> String {
        let provider = &self.mapping.provider;
        let host =
            provider.suggested_host.iter().chain(&provider.hosts).next().and_then(|host| url::Url::parse(host).ok());
        host.map(|host| host.path().trim_end_matches('/').to_owned()).unwrap_or_default()
    }

    /// The call to make when a recording is replayed.
    pub fn call_for(&self, file: &RecordingFile) -> Call {
        let standard = file.standard.map(|standard| self.mapping.fitted(standard.call()));
        let mut call = file.call.clone().or(standard).unwrap_or_else(|| {
            let expected = file.recording.expect.as_ref().and_then(|expect| expect.vectors.as_ref()).map(Vec::len);
            match file.operation {
                Operation::Embed => {
                    let count = expected.unwrap_or_else(|| self.vectors_in(file)).max(1);
                    Call::embed((1..=count).map(|number| format!("Text {number}")))
                }
                Operation::Stream => Call::stream("Hello"),
                _ => Call::generate("Hello"),
            }
        });
        if file.call.is_none() && file.standard.is_none() && file.capability == Capability::Tools {
            call.tools = tools_called_in(file);
        }
        call.model = None;
        call
    }

    /// What the mapping reads a recording as, unless that is an error.
    pub fn reply_in<'a>(&self, file: &'a RecordingFile) -> Option<&'a Reply> {
        let response = &file.recording.response;
        let read = || {
            let body = response.body("model").ok()?;
            self.mapping.read_with_headers(&self.call_for(file), response.status, &response.headers, &body).ok()
        };
        file.read.get_or_init(read).as_ref()
    }

    fn vectors_in(&self, file: &RecordingFile) -> usize {
        let count = |endpoint: &Endpoint| Some(file.decoded(endpoint)?.select(endpoint.vector.as_ref()?).count());
        self.endpoint(Operation::Embed).and_then(count).unwrap_or(1)
    }
}

/// Tools for a recording that stores no call: those that it expects to be called, or else any one.
fn tools_called_in(file: &RecordingFile) -> Vec<Tool> {
    let calls = file.recording.expect.iter().flat_map(|expect| expect.tool_calls.iter().flatten());
    let names = BTreeSet::from_iter(calls.map(|call| call.name.as_str()));
    if names.is_empty() {
        return StandardCall::ToolCall.call().tools;
    }
    names.into_iter().map(|name| Tool::new(name, "A tool.", json!({ "type": "object", "properties": {} }))).collect()
}
