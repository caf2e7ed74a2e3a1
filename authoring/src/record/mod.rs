//! `package record`: the standard calls, made through the app's connection and kept as recordings.

mod plan;
mod review;
mod skill;

use std::collections::BTreeMap;

use serde::Serialize;
use wireproof_mapping::{Call, Capability, Endpoint, Error, Mapping, Message, Package, Result, StandardCall, codes};
use wireproof_plumbing::check_writable;
use wireproof_recordings::{Chunk, Expect, Origin, Recording, Request, Response, Scrubber};
use wireproof_runtime::{Ai, AiOptions, App, Ending, Exchange, Notice, Notify, Secret};
use wireproof_suite::live_connection;

use self::plan::Planned;
use crate::batch::Batch;
use crate::{propose, stored};

/// How to record.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct RecordOptions {
    /// The calls to record. Empty for all that the package and the app can make.
    pub only: Vec<StandardCall>,
    /// The one capability to record. `None` for all that the package fills.
    pub capability: Option<Capability>,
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
    /// The calls that weren't made, or that the model couldn't answer as they ask, each with the reason.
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
    /// For `tools`, `media`, and where the old recording had an `expect`: how the package reads the new reply, for the author to confirm.
    pub expect: Option<Expect>,
    /// What the author should look at.
    pub warnings: Vec<String>,
}

/// Makes the standard calls and replaces their recordings. If a call fails, or the future is dropped, no file changes.
///
/// A call that the model has no skill for is skipped, and its old recording stays.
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
    let ai = app.ai_with(ai_options)?;

    let mut record = Record::default();
    let calls = plan::plan(mapping, &ai, options.capability, &options.only, &mut record.skipped)?;
    let folder = dir.join("recordings");
    check_writable(&folder).map_err(|error| Error::io("write in", &folder, error).note("no call was made"))?;
    let mut recorder = Recorder { package, mapping, ai, options, record, first_turn: None };

    let mut files = Vec::new();
    for (planned, number) in calls.iter().zip(1..) {
        let name = planned.standard.name();
        recorder.tell(&format!("[{number}/{}] {name}", calls.len()));
        let taken = recorder.take(planned).await.map_err(|error| {
            let mut error = recorder.ai.redact_error(error).detail("call", name);
            error.message = format!("{name}: {}", error.message);
            error.note("no recording was changed")
        })?;
        match taken {
            Taken::Skipped(reason) => drop(recorder.record.skipped.insert(name, recorder.ai.redact(&reason))),
            Taken::Whole(mut recording, remarks) if planned.is_kept => {
                let recorded = recorder.describe(planned, &mut recording, remarks);
                files.push((dir.join(&recorded.file), recording.to_json()));
                recorder.record.recorded.push(recorded);
                recorder.record.host = recording.host;
            }
            Taken::Whole(..) => {}
        }
    }
    let mut batch = Batch::default();
    files.into_iter().try_for_each(|(path, json)| batch.stage(path, json.as_bytes()))?;
    batch.replace()?;
    Ok(recorder.record)
}

struct Recorder<'a> {
    package: &'a Package,
    mapping: &'a Mapping,
    ai: Ai,
    options: &'a RecordOptions,
    record: Record,
    /// The model's call of the tool, which the second turn answers.
    first_turn: Option<Message>,
}

/// What came of a call that didn't fail.
enum Taken {
    Whole(Box<Recording>, Remarks),
    /// With the reason.
    Skipped(String),
}

/// What to tell the author of a new recording.
struct Remarks {
    removed: Vec<String>,
    doubt: Option<String>,
}

impl Recorder<'_> {
    fn tell(&self, text: &str) {
        self.options.notify.iter().for_each(|notify| notify.say(Notice::Progress, text));
    }

    /// Makes one call, and counts its tokens.
    async fn take(&mut self, planned: &Planned<'_>) -> Result<Taken> {
        let Planned { standard, endpoint, .. } = *planned;
        let call = match (standard, &self.first_turn) {
            (StandardCall::SecondTurn, Some(said)) => self.ai.complete(&StandardCall::second_turn(said.clone()))?,
            (StandardCall::SecondTurn, None) => {
                let first = StandardCall::ToolCall.name();
                return Ok(Taken::Skipped(format!("no call was read from {first}, so there is none to answer")));
            }
            _ => planned.call.clone(),
        };
        let observed = self.ai.observe(&call, &mut |_| ()).await;
        if let Some(reason) = observed.result.as_ref().err().and_then(|error| skill::declined(standard, error)) {
            return Ok(Taken::Skipped(reason));
        }
        let whole = |exchange: &Exchange| stored::is_success(exchange.status) && exchange.end == Ending::Complete;
        let Some(exchange) = observed.driven.exchange.filter(whole) else {
            let broken =
                || Error::new(codes::AI_INCOMPLETE, "the reply didn't end as HTTP says it should").remedy("try again");
            return Err(observed.result.err().unwrap_or_else(broken));
        };
        if let Some(usage) = observed.driven.result.ok().and_then(|reply| reply.usage) {
            let spent = usage.input.saturating_add(usage.output);
            self.record.tokens = Some(self.record.tokens.unwrap_or(0).saturating_add(spent));
        }

        let mut recording = self.recording(endpoint, &call, exchange);
        let shows_call = stored::root(endpoint, &recording.response).is_some_and(|root| propose::calls_a_tool(&root));
        if let Some(reason) = skill::fell_short(standard, &observed.result, shows_call) {
            return Ok(Taken::Skipped(reason));
        }
        if standard == StandardCall::ToolCall {
            self.first_turn =
                observed.result.ok().and_then(|reply| reply.message).filter(|said| !said.tool_calls.is_empty());
        }
        let secrets = self.ai.connection().keys();
        let scrubber = Scrubber::new(secrets.iter().map(Secret::expose));
        let removed =
            scrubber.keeping(&recording.response, |name| self.mapping.reads_header(name)).scrub(&mut recording);
        recording.host.take_if(|_| self.options.hide_host);
        let doubt = review::read(self.mapping, endpoint, standard, &call, &recording)?;
        let remarks = Remarks { removed: removed.iter().map(ToString::to_string).collect(), doubt };
        Ok(Taken::Whole(Box::new(recording), remarks))
    }

    /// Gives a recording its note and its `expect`, and compares it with the one that it replaces.
    fn describe(&self, planned: &Planned<'_>, recording: &mut Recording, remarks: Remarks) -> Recorded {
        let Planned { standard, endpoint, call, .. } = planned;
        let mut warnings = Vec::from_iter(remarks.doubt);
        let file = stored::file_of(standard.name());
        let old = self.package.files().get(&file).and_then(|bytes| Recording::parse(bytes).ok());
        // The note of a recording that was authored or inherited is about that one.
        recording.note = old.as_ref().filter(|old| old.origin == recording.origin).and_then(|old| old.note.clone());
        // An old one described the old reply, so the author gets a new one to confirm.
        let had_expect = old.as_ref().is_some_and(|old| old.expect.is_some());
        if had_expect || standard.capability() != Capability::Ai {
            let offered = Some(call).filter(|call| !call.tools.is_empty());
            recording.expect = propose::expect(self.mapping, endpoint, recording, offered).ok();
        }
        if had_expect && recording.expect.is_none() {
            warnings.push("its `expect` described the old reply, and is gone: write one for the new".to_owned());
        }
        Recorded {
            file,
            chunks: recording.response.chunks.len(),
            replaced: old.as_ref().map(|old| old.origin),
            changes: old.map(|old| review::changes(endpoint, &old, recording)).unwrap_or_default(),
            removed: remarks.removed,
            expect: recording.expect.clone(),
            warnings,
        }
    }

    /// The exchange as a recording, not yet scrubbed.
    fn recording(&self, endpoint: &Endpoint, call: &Call, exchange: Exchange) -> Recording {
        let mut request = Request::new("POST", exchange.request.path);
        request.headers = exchange.request.headers;
        request.headers.extend(self.mapping.provider.credential.header_for("{key}"));
        request.body = Some(exchange.request.body);

        let mut response = Response::new(exchange.status);
        response.headers = wireproof_recordings::cassettes::joined_headers(&exchange.headers);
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
