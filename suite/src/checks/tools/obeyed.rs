//! Whether a real host obeys a tool choice and a limit that it accepts. That is the host's doing, whatever the model's skill.

use std::sync::Arc;

use wireproof_mapping::{Call, Cause, Operation, Outcome, Reply, StandardCall, Tool, ToolChoice};

use super::samples::{asking, cut_off_call, for_two_cities, two_cities, with_clock};
use super::steps::CLOCK;
use crate::checks::calls::TEXT_OPERATIONS;
use crate::checks::probes::{PROBE_LIMIT, members_for, require_accepted, up_to_the_model};
use crate::finding::{Parts, Stop, Verdict, quoted, several};
use crate::observation::Observation;
use crate::sdk::calls_begun;
use crate::target::Target;

/// More words than this before a call that is demanded are no preamble.
const PREAMBLE_WORDS: usize = 100;

fn ignored(observed: &Observation, detail: String, expected: &str, actual: String) -> Stop {
    observed
        .finding(detail, expected, actual)
        .at("ai.generate.tools")
        .remedy("check that this host reads the choice where the package sends it; if it reads none, refuse the choice")
        .endpoint_remedy("hold the model to the choice, or turn the request down with a 400")
}

async fn choosing(target: &Target, call: Call, choice: ToolChoice) -> Verdict<Arc<Observation>> {
    let observed = target.once(&format!("the choice {choice}"), &call.tool_choice(choice)).await?;
    require_accepted(&observed)?;
    Ok(observed)
}

fn has_a_broken_call(observed: &Observation) -> bool {
    observed.result.as_ref().is_err_and(|error| error.cause == Some(Cause::BrokenCall))
}

async fn forbidding(target: &Target) -> Verdict<Arc<Observation>> {
    choosing(target, target.action(StandardCall::ToolCall).max_output(PROBE_LIMIT), ToolChoice::None).await
}

/// A model that calls no tool anyway shows nothing by calling none.
async fn require_a_caller(target: &Target) -> Verdict<()> {
    let free = target.run_action(StandardCall::ToolCall).await?;
    let has_called = free.result.as_ref().is_ok_and(|reply| !reply.tool_calls.is_empty()) || has_a_broken_call(&free);
    if has_called { Ok(()) } else { up_to_the_model("it calls no tool when it is free to") }
}

pub(super) async fn none(target: &Target) -> Verdict {
    let observed = forbidding(target).await?;
    if has_a_broken_call(&observed) || !observed.reply("the reply to the choice none")?.tool_calls.is_empty() {
        return Err(ignored(
            &observed,
            "the choice none is ignored: a tool is called".to_owned(),
            "no call",
            "a call".to_owned(),
        ));
    }
    require_a_caller(target).await.map(|()| "no tool is called".to_owned())
}

pub(super) async fn no_markup(target: &Target) -> Verdict {
    let observed = forbidding(target).await?;
    let reply = observed.result.as_ref().ok().filter(|reply| reply.tool_calls.is_empty());
    let Some(Reply { text, .. }) = reply else { return up_to_the_model("it gave no text") };
    // Prose may name a tool, but not as a value among braces or tags.
    let is_written = |tool: &Tool| ["\"", "="].iter().any(|lead| text.contains(&format!("{lead}{}", tool.name)));
    if text.contains(['{', '<']) && target.action(StandardCall::ToolCall).tools.iter().any(is_written) {
        let detail = format!("with the choice none, a call's raw markup comes as text: {}", quoted(text));
        return Err(observed.finding(detail, "an answer in words", quoted(text)));
    }
    require_a_caller(target).await.map(|()| "the answer has no call written out".to_owned())
}

/// The reply to a choice that demands a call, if it has one.
fn demanded<'a>(observed: &'a Observation, choice: &str) -> Verdict<&'a Reply> {
    if has_a_broken_call(observed) {
        return up_to_the_model("its call is broken");
    }
    let reply = observed.reply(&format!("the reply to {choice}"))?;
    let how = match reply.outcome {
        Outcome::ToolCalls => return Ok(reply),
        Outcome::Answered => "the answer has no call",
        Outcome::OverBudget if reply.text.split_whitespace().count() > PREAMBLE_WORDS => "prose runs to the limit",
        other => return up_to_the_model(&format!("the reply reads as {other}")),
    };
    Err(ignored(observed, format!("{choice} is ignored: {how}"), "a call", quoted(&reply.text)))
}

pub(super) async fn required(target: &Target) -> Verdict {
    let observed = choosing(target, asking(target, "Say hello."), ToolChoice::Required).await?;
    demanded(&observed, "the choice required").map(|_| "a tool is called, though the prompt needs none".to_owned())
}

pub(super) async fn named(target: &Target) -> Verdict {
    let call = with_clock(target.action(StandardCall::ToolCall).max_output(PROBE_LIMIT));
    let observed = choosing(target, call, ToolChoice::Named(CLOCK.to_owned())).await?;
    match demanded(&observed, "a named choice")?.tool_calls.iter().find(|call| call.name != CLOCK) {
        Some(other) => {
            let detail =
                format!("a named choice is ignored: {} is called in place of \"{CLOCK}\"", quoted(&other.name));
            Err(ignored(&observed, detail, CLOCK, quoted(&other.name)))
        }
        None => Ok("the named tool is called, though the prompt needs another".to_owned()),
    }
}

pub(super) async fn several_calls(target: &Target) -> Verdict {
    let observed = two_cities(target).await?;
    match observed.delivered.as_ref().map_or(0, |reply| reply.tool_calls.len()) {
        0 | 1 => up_to_the_model("it didn't make two calls"),
        count => Ok(format!("{} are read apart", several(count, "call"))),
    }
}

pub(super) async fn one_call(target: &Target) -> Verdict {
    let limited = target.with_members(members_for(target, "limit of one call", |options| &options.one_call)?);
    let observed = limited.call("one call at most", &for_two_cities(target)).await?;
    require_accepted(&observed)?;
    let reply = target.subject.endpoint(observed.operation).zip(observed.decoded.as_ref());
    match reply.map_or(0, |(endpoint, decoded)| calls_begun(endpoint, decoded)) {
        0 => up_to_the_model("it made no call"),
        1 => several_calls(target).await.map(|_| "one call is made, where two are when it is free".to_owned()),
        count => Err(observed.finding(format!("a limit of one call is ignored: {count} are made"), 1, count)),
    }
}

pub(super) async fn cut_off(target: &Target) -> Verdict {
    let mut parts = Parts::default();
    for operation in target.offered(TEXT_OPERATIONS) {
        parts.add(cut_off_in(target, operation).await)?;
    }
    parts.verdict()
}

async fn cut_off_in(target: &Target, operation: Operation) -> Verdict {
    let (limit, observed) = cut_off_call(target, operation).await?;
    require_accepted(&observed)?;
    let endpoint = target.subject.endpoint(observed.operation).zip(observed.decoded.as_ref());
    let output = endpoint.and_then(|(own, decoded)| decoded.count(own, own.usage.as_ref()?.output.first()?));
    let how = match &observed.result {
        Ok(reply) if reply.outcome == Outcome::OverBudget => {
            return Ok("a call that the limit cuts reads as over budget".to_owned());
        }
        _ if output != Some(limit) => return up_to_the_model("the limit didn't fall inside its call"),
        Ok(reply) if reply.outcome == Outcome::ToolCalls => return up_to_the_model("its call fits the limit"),
        Ok(reply) => format!("reads as {}", reply.outcome),
        Err(error) => format!("is passed off as finished: {}", error.message),
    };
    let stop = observed.finding(
        format!("a call that stops at the limit of {limit} tokens {how}"),
        Outcome::OverBudget,
        "no mark of a cut-off",
    );
    Err(stop.at("ai.generate.cut_off_when"))
}
