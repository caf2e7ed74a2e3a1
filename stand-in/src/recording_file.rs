//! A package's recordings, read from its files.

use std::sync::OnceLock;

use wireproof_mapping::{
    Call, Capability, Endpoint, Error, Location, Operation, Package, Reply, Result, StandardCall, codes,
};
use wireproof_plumbing::text_of;
use wireproof_recordings::{self as recordings, End, Expect, ExpectedOutcome, Origin, Recording};

use crate::decoded::DecodedReply;
use crate::recorded_call::RecordedCall;

/// Stands for the model in a decoded recording until a request names one.
pub(crate) const MODEL_PLACEHOLDER: &str = "wireproof-model-placeholder";

/// One of a package's recordings.
#[derive(Debug)]
#[doc(hidden)]
pub struct RecordingFile {
    /// Its path within the package.
    pub path: String,
    pub standard: Option<StandardCall>,
    pub operation: Operation,
    /// The capability that it is evidence for, by what it holds.
    pub capability: Capability,
    /// The call that it answers, where it stores one.
    pub call: Option<Call>,
    pub recording: Recording,
    decoded: OnceLock<Option<DecodedReply>>,
    is_sound: OnceLock<bool>,
    first_call: OnceLock<Option<RecordedCall>>,
    /// What its own mapping reads it as.
    pub(crate) read: OnceLock<Option<Reply>>,
}

#[doc(hidden)]
impl RecordingFile {
    /// The reply, decoded by the framing of `endpoint`.
    pub fn decoded(&self, endpoint: &Endpoint) -> Option<&DecodedReply> {
        let response = &self.recording.response;
        self.decoded
            .get_or_init(|| {
                let decoded = DecodedReply::decode(endpoint, response.status, &response.body(MODEL_PLACEHOLDER).ok()?)?;
                Some(decoded.with_headers(endpoint, &response.headers))
            })
            .as_ref()
    }

    /// Whether other replies can be staged from it: it is whole, and no failure.
    pub(crate) fn is_sound(&self, endpoint: &Endpoint) -> bool {
        *self.is_sound.get_or_init(|| {
            self.has_success_status()
                && self.recording.response.end == End::Complete
                && self.expected_outcome() != Some(ExpectedOutcome::Error)
                && self.decoded(endpoint).is_some_and(|reply| !reply.frames.iter().any(|frame| frame.fails(endpoint)))
        })
    }

    pub(crate) fn first_call(&self, endpoint: &Endpoint) -> Option<&RecordedCall> {
        self.first_call.get_or_init(|| RecordedCall::find(endpoint.calls.as_ref()?, self.decoded(endpoint)?)).as_ref()
    }

    pub fn has_success_status(&self) -> bool {
        (200..300).contains(&self.recording.response.status)
    }

    pub fn expected_outcome(&self) -> Option<ExpectedOutcome> {
        self.recording.expect.as_ref()?.outcome
    }
}

/// Reads every recording of a package: the standard ones, then the author's own by name, then imported ones.
pub fn read_recordings(package: &Package) -> Result<Vec<RecordingFile>> {
    let files = package.files().iter().filter(|(path, _)| path.starts_with("recordings/") && path.ends_with(".json"));
    let mut recordings = files.map(|(path, bytes)| read(package, path, bytes)).collect::<Result<Vec<_>>>()?;
    recordings.sort_by_key(|file| (file.standard.is_none(), file.standard, file.recording.origin == Origin::Imported));
    Ok(recordings)
}

fn read(package: &Package, file: &str, bytes: &[u8]) -> Result<RecordingFile> {
    let path = format!("{}/{file}", package.label());
    let invalid =
        |message: String, remedy: &str| Error::new(codes::PACKAGE_INVALID, format!("{path} {message}")).remedy(remedy);
    let recording = Recording::parse(bytes).map_err(|error| unreadable(&path, bytes, error))?;
    // Format 1 knows no other capability, so there such a path is only a folder of the author's.
    let is_known = |capability: &&Capability| **capability == Capability::Ai || recording.format > 1;
    let mut standards = Capability::KNOWN.iter().filter(is_known).flat_map(|own| StandardCall::of(*own)).copied();
    let standard = standards.find(|standard| file == standard_file(*standard));
    let operation =
        Operation::ALL.into_iter().find(|own| recording.operation.is_some_and(|op| op.name() == own.name()));
    let operation = operation.ok_or_else(|| {
        invalid("doesn't say its `operation`".to_owned(), "add \"operation\": \"generate\", \"stream\" or \"embed\"")
    })?;
    if let Some(standard) = standard.filter(|standard| standard.operation() != operation) {
        let message =
            format!("has the name of a standard recording of {}, but is of {operation}", standard.operation());
        return Err(invalid(message, "rename it"));
    }
    let call = recording.call.clone().map(serde_json::from_value::<Call>).transpose();
    let mut call = call.map_err(|error| unreadable_call(&path, bytes, &error))?;
    call.iter_mut().for_each(|call| call.op = operation);
    let capability = standard.map_or_else(|| capability_of(file, call.as_ref(), &recording), StandardCall::capability);
    Ok(RecordingFile {
        path: file.to_owned(),
        standard,
        operation,
        capability,
        call,
        recording,
        decoded: OnceLock::new(),
        is_sound: OnceLock::new(),
        first_call: OnceLock::new(),
        read: OnceLock::new(),
    })
}

fn capability_of(file: &str, call: Option<&Call>, recording: &Recording) -> Capability {
    let expects_calls =
        |expect: &Expect| expect.tool_calls.is_some() || expect.outcome == Some(ExpectedOutcome::ToolCalls);
    match [Capability::Media, Capability::Tools].into_iter().find(|own| call.is_some_and(|call| call.needs(*own))) {
        Some(capability) => capability,
        None if recording.expect.as_ref().is_some_and(expects_calls) => Capability::Tools,
        // An imported one has no call to tell by.
        None if recording.format > 1 && call.is_none() => {
            file.split('/').nth(1).and_then(Capability::named).unwrap_or_default()
        }
        None => Capability::Ai,
    }
}

/// Reads the call again from the text, since only that knows its lines.
fn unreadable_call(path: &str, bytes: &[u8], error: &serde_json::Error) -> Error {
    #[derive(serde::Deserialize)]
    struct WithCall {
        #[serde(rename = "call")]
        _call: Call,
    }
    let text = &*text_of(bytes).lossy;
    let (line, column) = serde_json::from_str::<WithCall>(text).err().map_or((1, 1), |at| (at.line(), at.column()));
    let cause = error.to_string().replace("u64", "a whole number");
    Error::new(codes::PACKAGE_INVALID, format!("the recording's `call` can't be read: {cause}"))
        .at(Location::at_line(path, text, line, column))
        .remedy("mend it, or run `wireproof package record`")
}

fn unreadable(path: &str, bytes: &[u8], error: recordings::Error) -> Error {
    let location = Location::at_line(path, &text_of(bytes).lossy, error.line, error.column);
    let remedy = error.remedy.clone().unwrap_or_else(|| "mend it, or run `wireproof package record`".to_owned());
    Error::new(codes::PACKAGE_INVALID, error.message.clone()).at(location).remedy(remedy)
}

/// Where a package keeps the recording of a standard call.
pub fn standard_file(standard: StandardCall) -> String {
    format!("recordings/{}.json", standard.name())
}
