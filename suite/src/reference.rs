//! A mapping with its recordings: what replies are staged from.

use std::sync::OnceLock;

use wireproof_mapping::{Call, Endpoint, Error, Location, Mapping, Operation, Package, Result, Standard, codes};
use wireproof_recordings::{self as recordings, End, ExpectedOutcome, Origin, Recording};

use crate::doc::Doc;

/// Stands for the model in a decoded recording until a request names one.
pub(crate) const MODEL_PLACEHOLDER: &str = "wireproof-model-placeholder";

/// One of a package's recordings.
#[derive(Debug)]
pub(crate) struct Sample {
    /// Its path within the package.
    pub file: String,
    pub standard: Option<Standard>,
    pub operation: Operation,
    /// The call that it answers, where it stores one.
    pub call: Option<Call>,
    pub recording: Recording,
    doc: OnceLock<Option<Doc>>,
}

impl Sample {
    /// The reply, decoded by the framing of `endpoint`.
    pub fn doc(&self, endpoint: &Endpoint) -> Option<&Doc> {
        let response = &self.recording.response;
        self.doc
            .get_or_init(|| Doc::decode(endpoint, response.status, &response.body(MODEL_PLACEHOLDER).ok()?))
            .as_ref()
    }

    pub fn has_success_status(&self) -> bool {
        (200..300).contains(&self.recording.response.status)
    }

    pub fn expected_outcome(&self) -> Option<ExpectedOutcome> {
        self.recording.expect.as_ref()?.outcome
    }
}

/// Reads every recording of a package: the standard five, then the author's own by name, then imported ones.
pub(crate) fn samples(package: &Package) -> Result<Vec<Sample>> {
    let files = package.files().iter().filter(|(path, _)| path.starts_with("recordings/") && path.ends_with(".json"));
    let mut samples = files.map(|(file, bytes)| sample(package, file, bytes)).collect::<Result<Vec<_>>>()?;
    samples.sort_by_key(|sample| {
        (sample.standard.is_none(), sample.standard, sample.recording.origin == Origin::Imported)
    });
    Ok(samples)
}

fn sample(package: &Package, file: &str, bytes: &[u8]) -> Result<Sample> {
    let path = format!("{}/{file}", package.label());
    let invalid =
        |message: String, remedy: &str| Error::new(codes::PACKAGE_INVALID, format!("{path} {message}")).remedy(remedy);
    let recording = Recording::parse(bytes).map_err(|error| unreadable(&path, bytes, error))?;
    let standard = Standard::ALL.into_iter().find(|standard| file == standard_file(*standard));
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
    Ok(Sample { file: file.to_owned(), standard, operation, call, recording, doc: OnceLock::new() })
}

/// Reads the call again from the text, since only that knows its lines.
fn unreadable_call(path: &str, bytes: &[u8], error: &serde_json::Error) -> Error {
    #[derive(serde::Deserialize)]
    struct WithCall {
        #[serde(rename = "call")]
        _call: Call,
    }
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches('\u{feff}');
    let (line, column) = serde_json::from_str::<WithCall>(text).err().map_or((1, 1), |at| (at.line(), at.column()));
    let cause = error.to_string().replace("u64", "a whole number");
    Error::new(codes::PACKAGE_INVALID, format!("the recording's `call` can't be read: {cause}"))
        .at(Location::at_line(path, text, line, column))
        .remedy("mend it, or run `wireproof package record`")
}

fn unreadable(path: &str, bytes: &[u8], error: recordings::Error) -> Error {
    let text = String::from_utf8_lossy(bytes);
    let location = Location::at_line(path, text.trim_start_matches('\u{feff}'), error.line, error.column);
    let remedy = error.remedy.clone().unwrap_or_else(|| "mend it, or run `wireproof package record`".to_owned());
    Error::new(codes::PACKAGE_INVALID, error.message.clone()).at(location).remedy(remedy)
}

pub(crate) fn standard_file(standard: Standard) -> String {
    format!("recordings/{}.json", standard.name())
}

/// A mapping with its recordings.
#[derive(Debug)]
pub(crate) struct Reference {
    pub package: Package,
    pub mapping: std::sync::Arc<Mapping>,
    pub samples: Vec<Sample>,
}

impl Reference {
    pub fn new(package: &Package) -> Result<Self> {
        let mapping = package.shared_mapping().ok_or_else(|| {
            Error::new(
                codes::PACKAGE_INVALID,
                format!("{} has no mapping, so it has no wire of its own", package.plain_name()),
            )
            .remedy("name a mapping, such as its dialect")
        })?;
        Ok(Self { package: package.clone(), mapping, samples: samples(package)? })
    }

    pub fn endpoint(&self, operation: Operation) -> Option<&Endpoint> {
        self.mapping.endpoint(operation)
    }

    pub fn standard(&self, standard: Standard) -> Option<&Sample> {
        self.samples.iter().find(|sample| sample.standard == Some(standard))
    }

    /// The decoded recordings of an operation, in order.
    pub fn docs<'a>(&'a self, endpoint: &'a Endpoint) -> impl Iterator<Item = (&'a Sample, &'a Doc)> {
        let own = self.samples.iter().filter(|sample| sample.operation == endpoint.operation);
        own.filter_map(|sample| Some((sample, sample.doc(endpoint)?)))
    }

    /// Those of them that other replies can be staged from: whole, and no failure.
    pub fn bases<'a>(&'a self, endpoint: &'a Endpoint) -> impl Iterator<Item = (&'a Sample, &'a Doc)> {
        self.docs(endpoint).filter(|(sample, doc)| {
            sample.has_success_status()
                && sample.recording.response.end == End::Complete
                && sample.expected_outcome() != Some(ExpectedOutcome::Error)
                && !doc.frames.iter().any(|frame| frame.fails(endpoint))
        })
    }

    /// The path of the provider's usual host, which the fake's host has too.
    pub fn base_path(&self) -> String {
        let provider = &self.mapping.provider;
        let host =
            provider.suggested_host.iter().chain(&provider.hosts).next().and_then(|host| url::Url::parse(host).ok());
        host.map(|host| host.path().trim_end_matches('/').to_owned()).unwrap_or_default()
    }

    /// The call to make when a recording is replayed.
    pub fn call_for(&self, sample: &Sample) -> Call {
        let mut call = sample.call.clone().or(sample.standard.map(Standard::call)).unwrap_or_else(|| {
            let expected = sample.recording.expect.as_ref().and_then(|expect| expect.vectors.as_ref()).map(Vec::len);
            match sample.operation {
                Operation::Embed => {
                    Call::embed(vec!["Hello"; expected.unwrap_or_else(|| self.vectors_in(sample)).max(1)])
                }
                Operation::Stream => Call::stream("Hello"),
                _ => Call::generate("Hello"),
            }
        });
        call.model = None;
        call
    }

    fn vectors_in(&self, sample: &Sample) -> usize {
        let count = |endpoint: &Endpoint| Some(sample.doc(endpoint)?.select(endpoint.vector.as_ref()?).count());
        self.endpoint(Operation::Embed).and_then(count).unwrap_or(1)
    }
}
