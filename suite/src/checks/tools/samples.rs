//! Replies with calls, for the checks of how a host writes them.

use std::sync::Arc;

use serde_json::json;
use wireproof_mapping::Operation::{self, Stream};
use wireproof_mapping::{Call, Message, Outcome, Role, StandardCall, Tool};
use wireproof_stand_in::Script;

use super::steps::{CLOCK, calling, object, offering, one_call, three_calls};
use crate::checks::calls::{PIECES, TEXT_OPERATIONS};
use crate::checks::probes::{PROBE_LIMIT, Replies, keep, up_to_the_model};
use crate::finding::Verdict;
use crate::observation::Observation;
use crate::target::Target;

/// A call's last tokens close its arguments and end the turn. A limit this much lower falls among its arguments.
const CLOSING_TOKENS: u64 = 10;

pub(in crate::checks) async fn replies(target: &Target) -> Verdict<Replies> {
    let mut replies = vec![];
    if !target.is_scripted() {
        keep(&mut replies, "the call".to_owned(), target.run_action(StandardCall::ToolCall).await)?;
        if target.require(Stream).is_ok() {
            keep(&mut replies, "the streamed call".to_owned(), target.run_action(StandardCall::StreamToolCall).await)?;
        }
        keep(&mut replies, "the reply about two cities".to_owned(), two_cities(target).await)?;
        for operation in target.offered(TEXT_OPERATIONS) {
            let observed = cut_off_call(target, operation).await.map(|(_, observed)| observed);
            keep(&mut replies, format!("a {operation} reply with a cut-off call"), observed)?;
        }
        return Ok(replies);
    }
    for operation in target.offered(TEXT_OPERATIONS) {
        let scripts = [
            ("one call", one_call(target)),
            ("three calls", three_calls(target)),
            ("text and a call", Script::pieces(PIECES).calls(one_call(target).calls)),
            ("a call without arguments", calling(target, [(CLOCK, ["{}"])])),
            ("a call whose only piece is empty", calling(target, [(CLOCK, [""])])),
            ("a cut-off call", one_call(target).outcome(Outcome::OverBudget)),
        ];
        for (what, script) in scripts {
            let name = format!("a {operation} reply with {what}");
            let observed = target.once_with(&name, &offering(operation), &script).await;
            keep(&mut replies, name, observed)?;
        }
    }
    Ok(replies)
}

/// The standard call with other words.
pub(super) fn asking(target: &Target, prompt: &str) -> Call {
    let mut call = target.action(StandardCall::ToolCall).max_output(PROBE_LIMIT);
    call.messages = vec![Message::new(Role::User, prompt)];
    call
}

pub(super) fn with_clock(call: Call) -> Call {
    call.tool(Tool::new(CLOCK, "Tells the time in a city.", object(json!({ "city": { "type": "string" } }), &["city"])))
}

/// Its limit is low, since a small model may call on and on.
pub(super) fn for_two_cities(target: &Target) -> Call {
    let prompt = "Get the weather in Paris and the time in Oslo. Use both tools at once.";
    with_clock(asking(target, prompt)).max_output(PROBE_LIMIT / 2)
}

/// Streamed where that can be, since calls run together most in streams.
pub(super) async fn two_cities(target: &Target) -> Verdict<Arc<Observation>> {
    let mut call = for_two_cities(target);
    call.op = if target.require(Stream).is_ok() { Stream } else { call.op };
    target.once("two cities", &call).await
}

/// The standard call again, with a limit that falls inside the model's call. It gives that limit too.
pub(super) async fn cut_off_call(target: &Target, operation: Operation) -> Verdict<(u64, Arc<Observation>)> {
    let whole = target.run_action(StandardCall::ToolCall).await?;
    let reply = whole.result.as_ref().ok().filter(|reply| reply.outcome == Outcome::ToolCalls);
    let Some(usage) = reply.and_then(|reply| reply.usage) else { return up_to_the_model("it made no call to cut off") };
    // Some providers take no lower limit.
    let limit = usage.output.saturating_sub(CLOSING_TOKENS).clamp(StandardCall::CUT_OFF_BUDGET, PROBE_LIMIT);
    let mut call = target.action(StandardCall::ToolCall).max_output(limit);
    call.op = operation;
    Ok((limit, target.once(&format!("{operation}: cut-off call"), &call).await?))
}
