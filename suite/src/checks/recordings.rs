//! What recordings say that they should be read as.

use serde_json::json;
use wireproof_mapping::Level::Minimum;
use wireproof_mapping::{Capability, Error, Message, Operation, Outcome, Reply, Usage};
use wireproof_recordings::{Expect, ExpectedOutcome};
use wireproof_stand_in::{DecodedReply, RecordedWire, RecordingFile};

use super::calls::counts_cached;
use super::embedding::{are_same, sketch};
use crate::check::{Check, Need};
use crate::finding::{Stop, Verdict, counted, quoted, several, shown_apart, skip};
use crate::observation::Observation;
use crate::same_call::{are_equal, same_calls};
use crate::target::Target;

pub(super) const CHECKS: &[Check] = &[Check::new("ai.recordings.expect", Minimum)
    .because("Every recording reads as its `expect` says. This is how a bug report stays fixed.")
    .mend("mend the mapping, or the `expect` if that is what is wrong")
    .mend_adapter("mend the adapter, or the `expect` if that is what is wrong")
    .needs(&[Need::Upstream, Need::Package])
    .runs(|target| Box::pin(expectations(target)))];

pub(super) async fn expectations(target: &Target) -> Verdict {
    let mut count = 0;
    for file in target.subject.recordings() {
        let Some(expect) = file.recording.expect.as_ref().filter(|_| target.endpoint(file.operation).is_ok()) else {
            continue;
        };
        match target.replay(target.wire(file.operation), file).await {
            Err(Stop::Skip(_)) => continue,
            observed => meets(target, &*observed?, file, expect)?,
        }
        count += 1;
    }
    if count == 0 {
        skip("none of the package's own recordings has an `expect`")
    } else {
        Ok(format!("{} read as expected", several(count, "recording")))
    }
}

/// Whether a recording beyond the standard ones is of a call with a schema.
fn is_further_typed(file: &RecordingFile) -> bool {
    file.standard.is_none() && file.call.as_ref().is_some_and(|call| call.schema.is_some())
}

/// Whether a further recording shows which part of a reply's text is the typed answer.
fn picks_typed_answer(target: &Target, file: &RecordingFile) -> bool {
    let Some(endpoint) = target.wire(file.operation).endpoint(file.operation) else { return false };
    let has_part = |decoded: &DecodedReply| !decoded.with_text(&endpoint.typed_answer).is_empty();
    is_further_typed(file) && file.decoded(endpoint).is_some_and(has_part)
}

/// Whether a replay came out as `expect` says.
fn meets(target: &Target, observed: &Observation, file: &RecordingFile, expect: &Expect) -> Verdict<()> {
    let is_about_error = expect.message.is_some() || expect.code.is_some();
    let outcome = match expect.outcome {
        Some(ExpectedOutcome::Answered) => Outcome::Answered,
        Some(ExpectedOutcome::Refused) => Outcome::Refused,
        Some(ExpectedOutcome::OverBudget) => Outcome::OverBudget,
        Some(ExpectedOutcome::ToolCalls) => Outcome::ToolCalls,
        None if !is_about_error => observed.result.as_ref().map_or(Outcome::Answered, |reply| reply.outcome),
        _ => {
            let error =
                observed.fails(&file.path).map_err(|stop| stop.at(format!("ai.{}.failed_when", file.operation)))?;
            return error_meets(observed, &file.path, error, expect);
        }
    };
    let marks = match outcome {
        Outcome::OverBudget => "cut_off_when",
        Outcome::Refused => "refused_when",
        _ if file.capability == Capability::Tools => "calls",
        _ => "refused_when",
    };
    let reply = observed
        .reads(outcome, &file.path)
        .map_err(|stop| observed.blame_mark(stop, outcome).at(format!("ai.{}.{marks}", file.operation)))?;
    if let Some(calls) = &expect.tool_calls {
        same_calls(observed, &file.path, calls, &reply.tool_calls)?;
    }
    if let Some(wanted) = &expect.blocks {
        let [wanted, kept] = [json!(wanted), json!(reply.message.as_ref().map(Message::blocks).unwrap_or_default())];
        if !are_equal(&wanted, &kept) {
            let [wanted, kept] = shown_apart(&wanted, &kept);
            let stop = observed.finding(format!("other blocks are kept of {}", file.path), wanted, kept);
            return Err(stop.at(format!("ai.{}.blocks", file.operation)));
        }
    }
    // A stream's typed answer is its value, which only the caller's result shows. Format 1 can't say where that is.
    let can_pick = target.is_own(file.operation) && target.subject.package.manifest().format >= 2;
    let is_typed_stream =
        file.operation == Operation::Stream && outcome == Outcome::Answered && can_pick && is_further_typed(file);
    if outcome == Outcome::ToolCalls || is_typed_stream {
        observed.delivers(&file.path)?;
    }
    reply_meets(observed, &file.path, reply, expect)
}

fn reply_meets(observed: &Observation, file: &str, reply: &Reply, expect: &Expect) -> Verdict<()> {
    let wrong = |part: &str, key: &str, expected: String, actual: String| {
        Err(observed
            .finding(format!("the {part} in {file} reads as {actual}"), expected, actual)
            .at(format!("ai.{}.{key}", observed.operation)))
    };
    if let Some(text) = expect.text.as_ref().filter(|text| **text != reply.text) {
        let key = if observed.operation == Operation::Stream { "pieces" } else { "answer" };
        return wrong("text", key, quoted(text), quoted(&reply.text));
    }
    let refusal = reply.refusal.as_deref().unwrap_or_default();
    if let Some(wording) = expect.refusal.as_ref().filter(|wording| *wording != refusal) {
        return wrong("refusal", "refused_when", quoted(wording), quoted(refusal));
    }
    let vectors = reply.vectors.as_deref().unwrap_or_default();
    if let Some(wanted) = expect.vectors.as_ref().filter(|wanted| !are_same(wanted, vectors)) {
        return wrong("embedding", "vector", sketch(wanted), sketch(vectors));
    }
    match &expect.usage {
        Some(Some(usage)) => observed.reads_usage(
            reply,
            Usage::new(usage.input, usage.output, usage.cached),
            &format!("the usage in {file}"),
        ),
        Some(None) if reply.usage.is_some() => wrong("usage", "usage", counted(None), counted(reply.usage)),
        _ => Ok(()),
    }
}

fn error_meets(observed: &Observation, file: &str, error: &Error, expect: &Expect) -> Verdict<()> {
    if let Some(wanted) = &expect.message {
        let mapped = error.provider_message().or(observed.raw.as_ref().map(|_| error.message.as_str()));
        let message = mapped.unwrap_or(&error.message);
        // With no place for it, the message is the whole body, which holds any part of it.
        let is_whole_body = mapped.is_some() && message.starts_with(['{', '[']) && !wanted.starts_with(['{', '[']);
        if !message.contains(wanted) || is_whole_body {
            let key = if mapped.is_some() {
                "provider.error.message".to_owned()
            } else {
                format!("ai.{}.failed_when", observed.operation)
            };
            return Err(observed
                .finding(format!("the error in {file} lacks the provider's message"), quoted(wanted), quoted(message))
                .at(key));
        }
    }
    // An adapter's protocol has no member for the provider's code.
    match expect.code.as_ref().filter(|code| observed.raw.is_none() && error.provider_code() != Some(code)) {
        Some(code) => {
            let actual = error.provider_code().map_or_else(|| "none".to_owned(), quoted);
            Err(observed
                .finding(format!("the error in {file} lacks the provider's code"), quoted(code), actual)
                .at("provider.error.code"))
        }
        None => Ok(()),
    }
}

/// Replays a recording of a wire, and requires what its `expect` says of any driver.
pub(super) async fn replays_as_expected(target: &Target, wire: &RecordedWire, file: &RecordingFile) -> Verdict<()> {
    if picks_typed_answer(target, file) && !target.is_own(file.operation) {
        return skip("another driver may leave it to its caller which text is the typed answer");
    }
    let mut expect = file.recording.expect.clone().unwrap_or_default();
    // Another driver keeps state in a shape of its own.
    expect.blocks.take_if(|_| !target.is_own(file.operation));
    let observed = target.replay(wire, file).await?;
    if target.has_foreign_code() {
        excuse_library(&mut expect, &observed);
    }
    if target.front().is_some() {
        // A gateway may count tokens itself where none are given, and its front wire may have no count of cached ones.
        expect.usage.take_if(|usage| usage.is_none());
        let counts_cached = counts_cached(target, file.operation)?;
        expect.usage.iter_mut().flatten().filter(|_| !counts_cached).for_each(|usage| usage.cached = 0);
    }
    if !target.must_keep_ids(file.operation) {
        expect.tool_calls.iter_mut().flatten().for_each(|call| call.id = None);
    }
    meets(target, &observed, file, &expect)
}

/// Takes out of a mapping's `expect` what a right library may do differently.
fn excuse_library(expect: &mut Expect, observed: &Observation) {
    // It may put a refusal's wording anywhere.
    expect.refusal = None;
    if expect.outcome == Some(ExpectedOutcome::Refused) {
        expect.text = None;
    }
    let Ok(reply) = &observed.result else { return };
    let must_report_usage = observed.operation != Operation::Embed
        && matches!(expect.outcome, Some(ExpectedOutcome::Answered | ExpectedOutcome::ToolCalls));
    // Zeros claim no more than no counts do.
    if expect.usage == Some(None) && reply.usage == Some(Usage::default()) {
        expect.usage = None;
    }
    // The parts of a batch that it splits each report counts of their own.
    let has_split = observed.operation == Operation::Embed && observed.requests().len() > 1;
    if has_split || (reply.usage.is_none() && !must_report_usage) {
        expect.usage = None;
    }
    // A typed answer may come back as the library's own spelling of the same JSON.
    let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).ok();
    let expected_json = expect.text.as_deref().and_then(json);
    if expected_json.is_some() && expected_json == json(&reply.text) {
        expect.text = None;
    }
}
