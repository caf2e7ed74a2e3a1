//! `package record`: the standard five calls, made through the app's connection and kept as recordings.

mod review;

use std::collections::BTreeMap;

use serde::Serialize;
use wireproof_mapping::{Call, Endpoint, Error, Mapping, Operation, Package, Result, StandardCall, codes};
use wireproof_recordings::{Chunk, Expect, Origin, Recording, Request, Response, Scrubber};
use wireproof_runtime::{Ai, AiOptions, App, Ending, Exchange, Notice, Notify, Secret};
use wireproof_suite::live_connection;

use crate::batch::Batch;
use crate::{propose, stored};

/// How to record.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct RecordOptions {
    /// The calls to record. Empty for all that the package and the app can make.
    pub only: Vec<StandardCall>,
    /// Whether to leave the host's name out of the recordings.
    pub hide_host: bool,
    /// Takes messages about the calls in progress.
    pub notify: Option<Notify>,
}

/// What was recorded.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Record {
    /// The host as the recordings name it.
    pub host: Option<String>,
    /// The recordings that were written.
    pub recorded: Vec<Recorded>,
    /// The calls that weren't made, each with the reason.
    pub skipped: BTreeMap<&'static str, String>,
    /// The tokens spent, if the package reads any.
    pub tokens: Option<u64>,
}

/// One new recording.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Recorded {
    /// Its path within the package.
    pub file: String,
    /// How many chunks the reply came in.
    pub chunks: usize,
    /// The origin of the recording that it replaced.
    pub replaced: Option<Origin>,
    /// How the reply's shape differs from that one's.
    pub changes: Vec<String>,
    /// What scrubbing took out, besides the key in its own header.
    pub removed: Vec<String>,
    /// Where the old recording had an `expect`: how the package reads the new reply, for the author to confirm.
    pub expect: Option<Expect>,
    /// What the author should look at.
    pub warnings: Vec<String>,
}

/// Makes the standard calls and replaces their recordings. If a call fails, or the future is dropped, no file changes.
///
/// It needs only the request half of the mapping, and refuses as a live run does.
pub async fn record(package: &Package, app: Option<&App>, options: &RecordOptions) -> Result<Record> {
    let mapping = stored::mapping(package, "record")?;
    let dir = crate::own::folder(package)?;
    let (connection, _) = live_connection(app, package)?;
    let app = app.ok_or_else(|| Error::new(codes::CONFORM_REFUSED, "there is no app to record through"))?;
    let mut ai_options = AiOptions::default();
    ai_options.connection = Some(connection);
    ai_options.package = Some(package.clone());
    ai_options.keep_reading = true;
    ai_options.notify = options.notify.clone();
    let recorder = Recorder { package, mapping, ai: app.ai_with(ai_options)?, options };

    let mut record = Record::default();
    let calls = recorder.plan(&mut record.skipped)?;
    let mut files = Vec::new();
    for ((standard, endpoint, call), number) in calls.iter().zip(1..) {
        recorder.tell(&format!("[{number}/{}] {}", calls.len(), standard.name()));
        let recording = recorder.take(*standard, endpoint, call, &mut record).await.map_err(|error| {
            let mut error = recorder.ai.redact_error(error).detail("call", standard.name());
            error.message = format!("{}: {}", standard.name(), error.message);
            error.note("no recording was changed")
        })?;
        files.push((dir.join(stored::file_of(standard.name())), recording.to_json()));
        record.host = recording.host;
    }
    let mut batch = Batch::default();
    files.into_iter().try_for_each(|(path, json)| batch.stage(path, json.as_bytes()))?;
    batch.replace()?;
    Ok(record)
}

struct Recorder<'a> {
    package: &'a Package,
    mapping: &'a Mapping,
    ai: Ai,
    options: &'a RecordOptions,
}

impl Recorder<'_> {
    /// The calls to make. Whatever can be refused is refused here, before the first is paid for.
    fn plan(&self, skipped: &mut BTreeMap<&'static str, String>) -> Result<Vec<(StandardCall, &Endpoint, Call)>> {
        let only = &self.options.only;
        let mut calls = Vec::new();
        for standard in StandardCall::ALL.into_iter().filter(|standard| only.is_empty() || only.contains(standard)) {
            let operation = standard.operation();
            let Some(endpoint) = self.mapping.endpoint(operation) else {
                let reason = format!("the package maps no {operation}");
                if !only.is_empty() {
                    let error =
                        Error::new(codes::AI_UNSUPPORTED, format!("{} can't be recorded: {reason}", standard.name()));
                    return Err(error.remedy(format!("add [ai.{operation}] to package.toml")));
                }
                skipped.insert(standard.name(), reason);
                continue;
            };
            match self.ai.complete(&standard.call()) {
                Ok(call) => {
                    self.mapping.request(&call)?;
                    calls.push((standard, endpoint, call));
                }
                Err(error) if operation == Operation::Embed && only.is_empty() => {
                    skipped.insert(standard.name(), error.message.clone());
                }
                Err(error) => return Err(error.with_code(codes::CONFORM_REFUSED)),
            }
        }
        Ok(calls)
    }

    fn tell(&self, text: &str) {
        self.options.notify.iter().for_each(|notify| notify.say(Notice::Progress, text));
    }

    /// Makes one call, and adds what came of it to `record`.
    async fn take(
        &self,
        standard: StandardCall,
        endpoint: &Endpoint,
        call: &Call,
        record: &mut Record,
    ) -> Result<Recording> {
        let observed = self.ai.observe(call, &mut |_| ()).await;
        let whole = |exchange: &Exchange| stored::is_success(exchange.status) && exchange.end == Ending::Complete;
        let Some(exchange) = observed.driven.exchange.filter(whole) else {
            let broken =
                || Error::new(codes::AI_INCOMPLETE, "the reply didn't end as HTTP says it should").remedy("try again");
            return Err(observed.result.err().unwrap_or_else(broken));
        };
        if let Some(usage) = observed.driven.result.ok().and_then(|reply| reply.usage) {
            let spent = usage.input.saturating_add(usage.output);
            record.tokens = Some(record.tokens.unwrap_or(0).saturating_add(spent));
        }

        let mut recording = self.recording(endpoint, call, exchange);
        let secrets = self.ai.connection().secrets();
        let removed = Scrubber::new(secrets.iter().map(Secret::expose)).scrub(&mut recording);
        recording.host.take_if(|_| self.options.hide_host);
        let mut warnings = Vec::from_iter(review::read(self.mapping, endpoint, standard, call, &recording)?);

        let file = stored::file_of(standard.name());
        let old = self.package.files().get(&file).and_then(|bytes| Recording::parse(bytes).ok());
        // The note of a recording that was authored or inherited is about that one.
        recording.note = old.as_ref().filter(|old| old.origin == recording.origin).and_then(|old| old.note.clone());
        if old.as_ref().is_some_and(|old| old.expect.is_some()) {
            // The old one described the old reply, so the author gets a new one to confirm.
            recording.expect = propose::expect(self.mapping, endpoint, &recording).ok();
            let gone = "its `expect` described the old reply, and is gone: write one for the new";
            warnings.extend(recording.expect.is_none().then(|| gone.to_owned()));
        }
        record.recorded.push(Recorded {
            file,
            chunks: recording.response.chunks.len(),
            replaced: old.as_ref().map(|old| old.origin),
            changes: old.map(|old| review::changes(endpoint, &old, &recording)).unwrap_or_default(),
            removed: removed.iter().map(ToString::to_string).collect(),
            expect: recording.expect.clone(),
            warnings,
        });
        Ok(recording)
    }

    /// The exchange as a recording, not yet scrubbed.
    fn recording(&self, endpoint: &Endpoint, call: &Call, exchange: Exchange) -> Recording {
        let mut request = Request::new("POST", exchange.request.path);
        request.headers = exchange.request.headers;
        request.headers.extend(self.mapping.provider.credential.header_for("{key}"));
        request.body = Some(exchange.request.body);

        let mut response = Response::new(exchange.status);
        response.headers = stored::joined_headers(&exchange.headers);
        response.framing = endpoint.framing;
        let milliseconds = |after: std::time::Duration| u64::try_from(after.as_millis()).unwrap_or(u64::MAX);
        response.chunks = exchange
            .chunks
            .iter()
            .map(|chunk| Chunk::bytes(&chunk.bytes).after_ms(milliseconds(chunk.after)))
            .collect();

        let mut recording = Recording::new(Origin::Recorded, request, response);
        recording.host = Some(self.ai.connection().host.trim_end_matches('/').to_owned());
        recording.date = Some(jiff::Timestamp::now().strftime("%Y-%m-%d").to_string());
        recording.operation = Some(stored::recorded_operation(endpoint.operation));
        recording.call = serde_json::to_value(call).ok();
        recording
    }
}
