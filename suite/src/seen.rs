//! One call as the fake and the driver saw it, and the assertions that checks make about it.

use std::fmt::Display;

use base64::Engine;
use serde_json::{Value, json};
use wireproof_fake_server::{Received, Reply as Sent, Step};
use wireproof_mapping::{Cause, Error, Operation, Outcome, Reply, Result, Usage, codes};

use crate::finding::{Stop, Verdict, clipped, counted, described, finding, quoted};
use crate::report::Transcript;

const LONGEST_PART: usize = 16 << 10;

#[derive(Debug)]
pub(crate) struct Seen {
    pub operation: Operation,
    /// The result as the driver gave it.
    pub result: Result<Reply>,
    /// The result as a caller gets it.
    pub checked: Result<Reply>,
    pub pieces: Vec<String>,
    pub requests: Vec<Received>,
    /// The last request's body.
    pub body: Value,
    /// The last reply.
    pub sent: Option<Sent>,
    /// The answer that was staged.
    pub placed: Option<String>,
    /// An adapter's result line and its log.
    pub raw: Option<String>,
    pub log: Vec<String>,
}

impl Seen {
    /// A failure that this call shows.
    pub fn finding(&self, detail: impl Into<String>, expected: impl Display, actual: impl Display) -> Stop {
        self.shows(finding(detail, expected, actual))
    }

    /// A failure, with this call as its evidence.
    pub fn shows(&self, stop: Stop) -> Stop {
        stop.edit(|finding| finding.transcript = Some(self.transcript()))
    }

    /// The reply, if it has this outcome. `what` names the reply that was sent.
    pub fn reads(&self, outcome: Outcome, what: &str) -> Verdict<&Reply> {
        match &self.result {
            Ok(reply) if reply.outcome == outcome => Ok(reply),
            Ok(reply) => Err(self.finding(format!("{what} reads as {}", reply.outcome), outcome, reply.outcome)),
            Err(error) => {
                let stop = self.shows(unread(error, self.operation, what, outcome));
                // An adapter has no mapping to mend.
                Err(stop.edit(|finding| drop(finding.remedy.take_if(|_| self.raw.is_some()))))
            }
        }
    }

    /// As [`reads`](Self::reads), and the text is what was staged, in the pieces of a stream too.
    pub fn reads_text(&self, outcome: Outcome, what: &str) -> Verdict<&Reply> {
        let reply = self.reads(outcome, what)?;
        let streams = self.operation == Operation::Stream;
        let key = if streams { "ai.stream.pieces" } else { "ai.generate.answer" };
        if let Some(placed) = self.placed.as_ref().filter(|placed| **placed != reply.text) {
            return Err(self
                .finding(format!("{what} reads as other text"), quoted(placed), quoted(&reply.text))
                .at(key));
        }
        let joined = self.pieces.concat();
        if streams && joined != reply.text {
            let detail = format!("the pieces of {what} don't join to its text");
            return Err(self.finding(detail, quoted(&reply.text), quoted(&joined)).at(key));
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
        let error = self
            .result
            .as_ref()
            .err()
            .filter(|error| [codes::ADAPTER_FAILED, codes::AI_TIMEOUT].contains(&error.code))?;
        let stop = self.finding(error.message.clone(), "a result", "none");
        let hung = "print each call's result on a line of its own, and flush it; the fake has answered at once";
        let remedy = if self.has_hung() { Some(hung.to_owned()) } else { error.remedy.clone() };
        Some(remedy.into_iter().fold(stop, Stop::remedy))
    }

    /// The error, which the reply must have been read as.
    pub fn fails(&self, what: &str) -> Verdict<&Error> {
        match &self.result {
            Ok(reply) => Err(self.finding(format!("{what} reads as {}", reply.outcome), "an error", reply.outcome)),
            Err(error) => Ok(error),
        }
    }

    fn transcript(&self) -> Transcript {
        let request = self.requests.last().map(|request| {
            format!("{} {}\n{}", request.method, request.target, String::from_utf8_lossy(&request.body))
        });
        let reply = self.sent.as_ref().map(|sent| {
            let chunks =
                sent.steps.iter().filter_map(|step| if let Step::Send(bytes) = step { Some(&bytes[..]) } else { None });
            let body = String::from_utf8(chunks.collect::<Vec<_>>().concat()).unwrap_or_else(|binary| {
                format!("base64: {}", base64::prelude::BASE64_STANDARD.encode(binary.as_bytes()))
            });
            let headers: String = sent.headers.iter().map(|(name, value)| format!("{name}: {value}\n")).collect();
            format!("HTTP {}\n{headers}\n{body}", sent.status)
        });
        let result = self.raw.clone().unwrap_or_else(|| printed(&self.result).to_string());
        let clip = |text: String| clipped(&text, LONGEST_PART);
        Transcript { request: request.map(clip), reply: reply.map(clip), result: clip(result), log: self.log.clone() }
    }
}

/// All that a result would show a caller.
pub(crate) fn printed(result: &Result<Reply>) -> Value {
    match result {
        Ok(reply) if reply.vectors.is_some() => {
            json!({ "outcome": reply.outcome, "vectors": reply.vectors, "usage": reply.usage })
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
        codes::AI_INCOMPLETE => {
            stop.at(format!("ai.{operation}.done_when")).remedy("map the event that ends the stream under `done_when`")
        }
        _ => stop,
    }
}
