//! One call as the caller, the driver and any upstream saw it, and the assertions that checks make about it.

use std::fmt::Display;
use std::time::Duration;

use serde_json::{Value, json};
use wireproof_fake_server::{HttpReply, Received};
use wireproof_mapping::{Cause, Error, Operation, Outcome, Reply, Result, Usage, codes};
use wireproof_runtime::Exchange;
use wireproof_stand_in::json::body_of;
use wireproof_stand_in::{DecodedReply, Placed, ReadCall, Rejection};

use crate::finding::{Stop, Verdict, clipped, counted, described, finding, quoted};
use crate::report::Transcript;
use crate::transcript::{self, AtHost};

const LONGEST_PART: usize = 16 << 10;

/// Only `result` and `delivered` may be quoted from a real host. The rest can hold the user's key.
#[derive(Debug)]
pub(crate) struct Observation {
    pub operation: Operation,
    /// Whether the call's conversation has tool results.
    pub has_results: bool,
    /// The result as the driver gave it. From a real host, the key is taken out of it.
    pub result: Result<Reply>,
    /// The result as the app's caller got it: validated, and redacted.
    pub delivered: Result<Reply>,
    /// A stream's pieces as the driver gave them, and whether they joined to its text.
    pub pieces: Vec<String>,
    pub pieces_join: bool,
    /// The last request's body. It is null where nobody saw it: from an adapter to a real host.
    pub body: Value,
    /// The successful reply that a mapping got from a host that isn't the fake.
    pub decoded: Option<DecodedReply>,
    /// The tool calls that the dialect's mapping reads in that reply.
    pub calls_by_dialect: usize,
    /// An adapter's result line and its log.
    pub raw: Option<String>,
    pub log: Vec<String>,
    /// What the scripted upstream saw and did, on a target that has one.
    pub upstream: Option<AtUpstream>,
    /// What went to and came from a host that isn't the fake.
    pub host: Option<AtHost>,
    /// How long the call had run when it was given up, because its answer was clearly over its limit.
    pub abandoned_after: Option<Duration>,
}

#[derive(Debug, Default)]
pub(crate) struct AtUpstream {
    /// The requests that make a call.
    pub requests: Vec<Received>,
    /// Those for anything else, such as a list of models.
    pub other_requests: Vec<Received>,
    /// The call that each accepted request makes, if the wire says how that is read.
    pub read: Vec<ReadCall>,
    /// Why the last request was rejected, if it was.
    pub rejection: Option<Rejection>,
    /// The last reply.
    pub sent: Option<HttpReply>,
    /// A gateway's last request for a call that lacked this one's tag, and its reply.
    pub stray: Option<(Received, HttpReply)>,
    pub placed: Placed,
}

impl Observation {
    pub fn with_upstream(self, upstream: AtUpstream) -> Self {
        Self { body: upstream.requests.last().map(body_of).unwrap_or_default(), upstream: Some(upstream), ..self }
    }

    /// The requests for this call that reached the scripted upstream.
    pub fn requests(&self) -> &[Received] {
        self.upstream.as_ref().map_or(&[], |upstream| &upstream.requests)
    }

    pub fn other_requests(&self) -> &[Received] {
        self.upstream.as_ref().map_or(&[], |upstream| &upstream.other_requests)
    }

    pub fn read_calls(&self) -> &[ReadCall] {
        self.upstream.as_ref().map_or(&[], |upstream| &upstream.read)
    }

    pub fn rejection(&self) -> Option<&Rejection> {
        self.upstream.as_ref()?.rejection.as_ref()
    }

    /// Whether the driver gave an error without sending the call.
    pub fn is_refused(&self) -> bool {
        self.result.is_err() && self.requests().is_empty()
    }

    /// What the reply was staged to hold.
    pub fn placed(&self) -> Option<&Placed> {
        self.upstream.as_ref().map(|upstream| &upstream.placed)
    }

    pub fn set_placed(&mut self, placed: Placed) {
        if let Some(upstream) = &mut self.upstream {
            upstream.placed = placed;
        }
    }

    /// A failure that this call shows.
    pub fn finding(&self, detail: impl Into<String>, expected: impl Display, actual: impl Display) -> Stop {
        self.shows(finding(detail, expected, actual))
    }

    /// A failure, with this call as its evidence.
    pub fn shows(&self, stop: Stop) -> Stop {
        stop.edit(|finding| finding.transcript = self.transcript())
    }

    /// The reply, whatever its outcome. `what` names the reply that was sent.
    pub fn reply(&self, what: &str) -> Verdict<&Reply> {
        self.result.as_ref().map_err(|error| self.failed_with(error, what, "a reply"))
    }

    /// The reply, if it has this outcome.
    pub fn reads(&self, outcome: Outcome, what: &str) -> Verdict<&Reply> {
        let reply = self.result.as_ref().map_err(|error| self.failed_with(error, what, outcome))?;
        if reply.outcome != outcome {
            return Err(self.finding(format!("{what} reads as {}", reply.outcome), outcome, reply.outcome));
        }
        Ok(reply)
    }

    /// Blames the mark that a mapping found in a recording which was to read otherwise.
    pub fn blame_mark(&self, stop: Stop, expected: Outcome) -> Stop {
        let is_replay_to_mapping = self.raw.is_none() && self.upstream.is_some();
        let marks = match self.result.as_ref().map(|reply| reply.outcome) {
            Ok(found) if found == expected || !is_replay_to_mapping => return stop,
            Ok(Outcome::OverBudget) => "cut_off_when",
            Ok(Outcome::Refused) => "refused_when",
            _ => return stop,
        };
        let remedy = format!("a mark of `{marks}` matches this reply; make it match only the replies that it is for");
        stop.at(format!("ai.{}.{marks}", self.operation)).remedy(remedy)
    }

    /// The reply that the app's caller got. The app refuses what doesn't fit the call, whatever the driver says.
    pub fn delivers(&self, what: &str) -> Verdict<&Reply> {
        self.delivered.as_ref().map_err(|error| {
            self.finding(format!("{what} doesn't reach the app's caller: {}", error.message), "a reply", "an error")
        })
    }

    fn failed_with(&self, error: &Error, what: &str, expected: impl Display) -> Stop {
        self.shows(unread(error, self.operation, what, expected)).edit(|finding| {
            if self.raw.is_some() {
                // An adapter has no mapping to mend.
                finding.remedy = None;
            }
            if self.upstream.is_none() {
                // With no transcript, the error's own words are all the evidence there is.
                finding.notes.extend(error.notes.clone());
                if error.code == codes::AI_PROVIDER && error.remedy.is_some() {
                    finding.remedy = error.remedy.clone();
                }
            }
        })
    }

    /// As [`reads`](Self::reads), and the text is what was staged, in the pieces of a stream too.
    pub fn reads_text(&self, outcome: Outcome, what: &str) -> Verdict<&Reply> {
        let reply = self.reads(outcome, what)?;
        let streams = self.operation == Operation::Stream;
        let key = if streams { "ai.stream.pieces" } else { "ai.generate.answer" };
        let placed = self.placed().and_then(|placed| placed.text.as_ref());
        if let Some(placed) = placed.filter(|placed| **placed != reply.text) {
            return Err(self
                .finding(format!("{what} reads as other text"), quoted(placed), quoted(&reply.text))
                .at(key));
        }
        if streams && !self.pieces_join {
            let detail = format!("the pieces of {what} don't join to its text");
            return Err(self.finding(detail, quoted(&reply.text), quoted(&self.pieces.concat())).at(key));
        }
        Ok(reply)
    }

    pub fn reads_usage(&self, reply: &Reply, usage: Usage, what: &str) -> Verdict<()> {
        if reply.usage == Some(usage) {
            return Ok(());
        }
        let actual = counted(reply.usage);
        let members = [("input", usage.input), ("output", usage.output), ("cached", usage.cached)];
        let got = reply.usage.map(|got| [got.input, got.output, got.cached]);
        let wrong = got.and_then(|got| members.iter().zip(got).find(|((_, wanted), got)| wanted != got));
        let key = format!("ai.{}.usage.{}", self.operation, wrong.map_or("at", |((name, _), _)| name));
        Err(self.finding(format!("{what} reads as {actual}"), usage, actual).at(key))
    }

    pub fn has_hung(&self) -> bool {
        // An adapter that prints a timeout has answered. From any other driver, it says that a deadline passed.
        let is_own_timeout = |error: &Error| error.code == codes::AI_TIMEOUT && self.raw.is_none();
        self.result.as_ref().is_err_and(|error| error.cause == Some(Cause::Deadline) || is_own_timeout(error))
    }

    /// A crash or a hang, which is never the error that a check hoped for.
    pub fn breakdown(&self) -> Option<Stop> {
        // A library may call the status 408 or 504 a timeout.
        let is_timeout = |error: &Error| error.code == codes::AI_TIMEOUT && error.status().is_none();
        let error =
            self.result.as_ref().err().filter(|error| error.code == codes::ADAPTER_FAILED || is_timeout(error))?;
        let stop = self.finding(error.message.clone(), "a result", "none");
        let hung = "print each call's result on a line of its own, and flush it; the fake has answered at once";
        let remedy = if self.has_hung() { Some(hung.to_owned()) } else { error.remedy.clone() };
        let stop = stop.endpoint_remedy(
            "end the client's reply whenever the upstream's ends or breaks; the fake has answered at once",
        );
        Some(remedy.into_iter().fold(stop, Stop::remedy))
    }

    /// The error, which the reply must have been read as.
    pub fn fails(&self, what: &str) -> Verdict<&Error> {
        match &self.result {
            Ok(reply) => Err(self.finding(format!("{what} reads as {}", reply.outcome), "an error", reply.outcome)),
            Err(error) => Ok(error),
        }
    }

    /// A live run has none, since it would put the user's own traffic in a report.
    fn transcript(&self) -> Option<Transcript> {
        let endpoint = self.host.as_ref().filter(|host| host.is_endpoint);
        if self.upstream.is_none() && endpoint.is_none() {
            return None;
        }
        let upstream = self.upstream.as_ref();
        // It is taken for this call's only if it fared as the call did.
        let is_own = |(_, reply): &&(Received, HttpReply)| self.result.is_ok() == (reply.status < 300);
        let stray = upstream.and_then(|upstream| upstream.stray.as_ref()).filter(is_own);
        let request = self.requests().last().or(self.other_requests().last()).or(stray.map(|(request, _)| request));
        let reply = upstream.and_then(|upstream| upstream.sent.as_ref()).or(stray.map(|(_, reply)| reply));
        let clip = |text: String| clipped(&text, LONGEST_PART);
        Some(Transcript {
            sent: endpoint.and_then(|host| host.sent.as_ref()).map(transcript::sent).map(clip),
            request: request.map(transcript::received).map(clip),
            reply: reply.map(transcript::answered).map(clip),
            came_back: endpoint.and_then(|host| host.came_back(self.decoded.as_ref())).map(clip),
            result: clip(self.raw.clone().unwrap_or_else(|| printed(&self.result).to_string())),
            log: self.log.clone(),
        })
    }

    /// The exchange with a host that isn't the fake, if a reply began.
    pub fn exchange(&self) -> Option<&Exchange> {
        self.host.as_ref()?.exchange.as_ref()
    }

    pub fn is_through_gateway(&self) -> bool {
        self.host.is_some() && self.upstream.is_some()
    }
}

/// All that a result would show a caller.
pub(crate) fn printed(result: &Result<Reply>) -> Value {
    match result {
        Ok(reply) if reply.vectors.is_some() => {
            json!({ "outcome": reply.outcome, "vectors": reply.vectors, "usage": reply.usage })
        }
        Ok(reply) if !reply.tool_calls.is_empty() => {
            json!({ "outcome": reply.outcome, "text": reply.text, "tool_calls": reply.tool_calls, "usage": reply.usage })
        }
        Ok(reply) => {
            json!({ "outcome": reply.outcome, "text": reply.text, "refusal": reply.refusal, "usage": reply.usage })
        }
        Err(error) => json!({
            "ok": false,
            "error": { "code": error.code, "message": error.message, "notes": error.notes, "details": error.details },
        }),
    }
}

/// The failure of a reply that read as an error. Where the error has a cause of its own, that is blamed.
pub(crate) fn unread(error: &Error, operation: Operation, what: &str, expected: impl Display) -> Stop {
    if let Some(Cause::WrongType { key }) = &error.cause {
        let remedy = "mend the place or types.json; if the provider has changed, run `wireproof package record`";
        return finding(error.message.clone(), "the type in types.json", &error.message).at(key).remedy(remedy);
    }
    let actual = described(&Err(error.clone()));
    let stop = finding(format!("{what} reads as {actual}"), expected, actual);
    match error.code {
        _ if error.finish_word().is_some() => stop.at(format!("ai.{operation}.finish")),
        codes::AI_UNSUPPORTED => error.remedy.iter().fold(stop.at(format!("ai.{operation}")), Stop::remedy),
        codes::AI_INCOMPLETE => {
            stop.at(format!("ai.{operation}.done_when")).remedy("map the event that ends the stream under `done_when`")
        }
        _ => stop,
    }
}
