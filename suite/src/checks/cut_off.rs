//! The case `cut_off`.

use serde_json::Value;
use wireproof_mapping::Level::{Minimum, Standard};
use wireproof_mapping::{Call, Endpoint, Lack, Operation, Outcome, Reply, Result, StandardCall, pointer_as_place};
use wireproof_stand_in::json::pointers_to_value;
use wireproof_stand_in::{DecodedReply, Script};

use super::calls::{TEXT_OPERATIONS, control, each_mark, if_it_lacks, ordinary, plain, replay_standard, sent_at};
use super::probes::up_to_the_model;
use crate::check::{Check, Need};
use crate::finding::{Parts, Stop, Verdict, finding, several, shown};
use crate::observation::Observation;
use crate::report::Against;
use crate::same_call::same_limit;
use crate::target::Target;
use crate::target::real_host::CLEARLY_OVER_BY;

const BUDGET: u64 = StandardCall::CUT_OFF_BUDGET;
/// Providers count a few tokens of their own beyond the limit.
pub(super) const CLEARLY_OVER: u64 = BUDGET * CLEARLY_OVER_BY;

const OBEY_LIMIT: &str =
    "stop at the limit under each name that the wire has for it, or turn the request down with a 400";

pub(super) const CHECKS: &[Check] = &[
    Check::new("ai.cut_off.marks", Minimum)
        .because("Each `cut_off_when` mark and value reads `over_budget`. Live, a long essay on 16 tokens does. Half an answer must never pass for a whole one.")
        .mend("map every way in which the provider says that it hit the limit under `cut_off_when`")
        .mend_adapter("print the outcome `over_budget` for every way in which the provider says that it hit the limit")
        .mend_endpoint("end every answer that hit a limit with the wire's word for that")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(marks(target, target.action(StandardCall::CutOff), ordinary(Operation::Generate))))
        .without_upstream(|target| Box::pin(cut_off_live(target, StandardCall::CutOff)))
        .spends(1)
        .decides_case()
        .on_dialect(),
    Check::new("ai.cut_off.control", Minimum)
        .because("The same call without the mark reads `answered`, so it is the mark that makes the cut-off.")
        .mend("report a cut-off only when the provider marks one")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(without_mark(target))),
    Check::new("ai.cut_off.limit_sent", Minimum)
        .because("The caller's limit is in the request. A limit that isn't sent limits nothing, the bill included.")
        .mend("send `{max_output}` as the member that the provider reads its limit from, by [wire.reads]")
        .mend_adapter("pass the call's `max_output` on to the provider")
        .mend_endpoint("send the caller's limit as the member that the upstream reads it from")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(limit_sent(target))),
    Check::new("ai.cut_off.recorded", Minimum)
        .because("The recorded cut-off reads `over_budget` as it is, so the mark's word is the provider's and not a guess.")
        .mend("make `cut_off_when` say what the recording has")
        .mend_adapter("print the outcome `over_budget` when the provider says that it hit the limit")
        .mend_endpoint("end every answer that hit a limit with the wire's word for that")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(recorded(target))),
    Check::new("ai.cut_off.streamed", Standard)
        .because("Each cut-off mark reads `over_budget` in a stream too, and so does the recorded streamed cut-off.")
        .mend("map the stream's cut-off under `cut_off_when` in [ai.stream]")
        .mend_adapter("look for a cut-off in a stream's events too")
        .mend_endpoint("end every stream that hit a limit with the wire's word for that")
        .needs(&[Need::Upstream, Need::Offers(Operation::Stream)])
        .runs(|target| Box::pin(streamed(target)))
        .without_upstream(|target| Box::pin(cut_off_live(target, StandardCall::StreamCutOff)))
        .spends(1)
        .on_dialect(),
    Check::new("ai.cut_off.partial_json", Standard)
        .because("A typed answer cut off in the middle reads `over_budget`: not a parse error, and never a repaired value.")
        .mend("look for a cut-off before decoding the answer, and never complete its JSON")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(partial_json(target))),
    Check::new("ai.cut_off.no_text", Standard)
        .because("A cut-off without any text, as when reasoning spends the whole budget, reads `over_budget`.")
        .mend("look for a cut-off before requiring text")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(no_text(target))),
];

async fn marks(target: &Target, call: Call, script: Script) -> Verdict {
    let operation = call.op;
    target.require_has(operation, Lack::CutOff)?;
    if target.endpoint(operation)?.cut_off_when.is_empty() {
        let detail = format!("[ai.{operation}] maps no `cut_off_when`");
        return Err(finding(detail, "a cut-off mark", "none")
            .at(format!("ai.{operation}"))
            .note(if_it_lacks(Lack::CutOff)));
    }
    let count = each_mark(target, &call, &script, Outcome::OverBudget).await?;
    Ok(format!("{} read as over budget", several(count, "mark")))
}

async fn without_mark(target: &Target) -> Verdict {
    let call = target.action(StandardCall::CutOff);
    target.require_has(call.op, Lack::CutOff)?;
    control(target, &call, &format!("ai.{}.cut_off_when", call.op)).await
}

async fn limit_sent(target: &Target) -> Verdict {
    let mut parts = Parts::default();
    for operation in target.offered(TEXT_OPERATIONS) {
        for limit in [StandardCall::CUT_OFF_BUDGET, target.random().u64(1100..2000)] {
            let call = plain(operation).max_output(limit);
            let observed = target.ask(&call, &ordinary(operation)).await?;
            same_limit(&observed, Some(limit))?;
            let place = sent_at(&observed, limit).ok_or_else(|| {
                let detail = format!("the limit isn't in the {operation} request");
                observed
                    .finding(detail, format!("{limit} at the provider's member"), shown(&observed.body))
                    .at(format!("ai.{operation}.body"))
            });
            parts.add(place.map(|place| format!("the limit is sent at {place}")))?;
        }
    }
    parts.verdict()
}

async fn recorded_as_cut_off(target: &Target, standard: StandardCall) -> Verdict {
    target.require_has(standard.operation(), Lack::CutOff)?;
    let (file, observed) = replay_standard(target, standard).await?;
    let endpoint = target.endpoint(standard.operation())?;
    let what = if standard == StandardCall::CutOff { "the recorded cut-off" } else { "the recorded streamed cut-off" };
    require_limit_obeyed(&observed.result, file.recording.request.body.as_ref(), file.operation)
        .map_err(|stop| stop.note(format!("see {}; record it again once that is mended", file.path)))?;
    // A reply that can't be read at all is no fault of the mark.
    if observed.result.as_ref().is_err_and(|error| error.finish_word().is_none()) {
        observed.reads(Outcome::OverBudget, what)?;
    }
    observed.reads(Outcome::OverBudget, what).map_err(|stop| {
        let key =
            endpoint.cut_off_when.first().map_or_else(|| format!("ai.{}", endpoint.operation), |mark| mark.key.clone());
        stop.edit(|finding| {
            finding.key = Some(key);
            finding.notes.extend(
                file.decoded(endpoint).map(|decoded| against_marks(decoded, endpoint, "recording")).unwrap_or_default(),
            );
        })
    })?;
    Ok(format!("{} reads as over budget as it is", file.path))
}

/// What a reply has at each cut-off mark, beside what the mark expects.
fn against_marks(decoded: &DecodedReply, endpoint: &Endpoint, noun: &str) -> Vec<String> {
    let note = |mark: &wireproof_mapping::Mark| {
        let found = decoded
            .select(&mark.at)
            .filter(|value| !value.is_null())
            .last()
            .map_or_else(|| "nothing".to_owned(), shown);
        let words: Vec<String> = mark.equals.iter().map(Value::to_string).collect();
        let wanted = if words.is_empty() { "a value".to_owned() } else { words.join(" or ") };
        format!("the {noun} has {found} at {}; the mark expects {wanted}", mark.at)
    };
    endpoint.cut_off_when.iter().filter(|mark| !decoded.is_set(mark)).map(note).collect()
}

async fn recorded(target: &Target) -> Verdict {
    let mut parts = Parts::default();
    parts.add(recorded_as_cut_off(target, StandardCall::CutOff).await)?;
    // A stream without cut-off marks is a gap that `standard` closes. One with wrong marks is contradicted.
    if target.subject.endpoint(Operation::Stream).is_some_and(|stream| !stream.cut_off_when.is_empty()) {
        parts.add(recorded_as_cut_off(target, StandardCall::StreamCutOff).await)?;
    }
    parts.verdict()
}

async fn streamed(target: &Target) -> Verdict {
    target.require_has(Operation::Stream, Lack::CutOff)?;
    let mut parts = Parts::default();
    parts.add(marks(target, target.action(StandardCall::StreamCutOff), ordinary(Operation::Stream)).await)?;
    parts.add(control(target, &target.action(StandardCall::StreamCutOff), "ai.stream.cut_off_when").await)?;
    parts.add(recorded_as_cut_off(target, StandardCall::StreamCutOff).await)?;
    parts.verdict()
}

async fn partial_json(target: &Target) -> Verdict {
    target.require_has(target.answering(), Lack::CutOff)?;
    // The second could be closed into a value that fits the schema.
    for half in [r#"{"city":"Lis"#, r#"{"city":"Lisbon","letters":6"#] {
        let observed = target
            .ask(&target.action(StandardCall::TypedAnswer), &Script::text(half).outcome(Outcome::OverBudget))
            .await?;
        if let Some(value) = &observed.reads(Outcome::OverBudget, "a typed answer cut off in the middle")?.value {
            return Err(observed.finding("half a JSON value was repaired", "no value", shown(value)));
        }
    }
    Ok("half a JSON value reads as over budget".to_owned())
}

async fn no_text(target: &Target) -> Verdict {
    let mut parts = Parts::default();
    for operation in TEXT_OPERATIONS {
        parts.add(no_text_in(target, *operation).await)?;
    }
    parts.verdict()
}

async fn no_text_in(target: &Target, operation: Operation) -> Verdict {
    target.require_has(operation, Lack::CutOff)?;
    let call = plain(operation).max_output(StandardCall::CUT_OFF_BUDGET);
    let observed = target.ask(&call, &Script::text("").outcome(Outcome::OverBudget)).await?;
    observed.reads_text(Outcome::OverBudget, &format!("a {operation} cut off before any text"))?;
    Ok("a cut-off without text reads as over budget".to_owned())
}

/// Whether the essay ran on. A long count beside a short text that was cut off is the fault of `usage` instead.
pub(super) fn ignores_limit(reply: &Reply) -> bool {
    let ran_to_its_end = reply.outcome == Outcome::Answered
        && reply.usage.is_some_and(|usage| usage.output > BUDGET + BUDGET / 2 && usage.input > BUDGET);
    ran_to_its_end || reply.text.split_whitespace().count() as u64 > CLEARLY_OVER
}

fn require_limit_obeyed(result: &Result<Reply>, request: Option<&Value>, operation: Operation) -> Verdict<()> {
    let Some(reply) = result.as_ref().ok().filter(|reply| ignores_limit(reply)) else { return Ok(()) };
    let words = || format!("{} words", reply.text.split_whitespace().count());
    let got = reply.usage.map_or_else(words, |usage| format!("{} tokens", usage.output));
    Err(limit_ignored(request, operation, &format!("wrote {got}"), &got))
}

/// It says where the limit was sent, since the cause is most often that member's name.
fn limit_ignored(request: Option<&Value>, operation: Operation, what_followed: &str, got: &str) -> Stop {
    let sent = request.and_then(|body| pointers_to_value(body, &BUDGET.into()).pop());
    let sent =
        sent.map_or_else(|| format!("a limit of {BUDGET}"), |at| format!("{BUDGET} at {}", pointer_as_place(&at)));
    let detail = format!("the provider ignored the limit: it was sent {sent}, and {what_followed}");
    finding(detail, format!("at most {BUDGET} tokens"), got)
        .at(format!("ai.{operation}.body"))
        .remedy("send the limit as the member that this host reads")
        .endpoint_remedy(OBEY_LIMIT)
}

/// A model may decline the essay in a few words.
fn has_ended_by_itself(observed: &Observation) -> bool {
    let is_short = |reply: &Reply| reply.usage.is_some_and(|usage| (1..BUDGET - 2).contains(&usage.output));
    observed.result.as_ref().is_ok_and(|reply| reply.outcome == Outcome::Answered && is_short(reply))
}

async fn cut_off_live(target: &Target, standard: StandardCall) -> Verdict {
    let operation = target.action(standard).op;
    target.require(operation)?;
    let mut observed = target.run_action(standard).await?;
    if has_ended_by_itself(&observed) {
        let mut call = target.action(standard);
        call.messages = Call::generate("Count from 1 to 50, and leave no number out.").messages;
        observed = target.once(&format!("{operation}: counting"), &call).await?;
        if has_ended_by_itself(&observed) {
            return up_to_the_model("it ends its answers before the limit");
        }
    }
    require_limit_obeyed(&observed.result, Some(&observed.body), operation).map_err(|stop| observed.shows(stop))?;
    if observed.abandoned_after.is_some() {
        let what_followed = "its stream ran on; a whole reply didn't come in twice that time";
        return Err(observed.shows(limit_ignored(Some(&observed.body), Operation::Generate, what_followed, "none")));
    }
    let output = observed.result.as_ref().ok().and_then(|reply| reply.usage).map(|usage| usage.output);
    let words = observed.result.as_ref().map_or(0, |reply| reply.text.split_whitespace().count());
    if target.against == Against::Server && words as u64 > BUDGET + BUDGET / 2 {
        let detail = format!("the limit is overrun: {words} words come on {BUDGET} tokens");
        return Err(observed.finding(detail, format!("at most {BUDGET} tokens"), words).endpoint_remedy(OBEY_LIMIT));
    }
    target.require_has(operation, Lack::CutOff)?;
    let stopped_at_limit = output.is_some_and(|tokens| tokens.abs_diff(BUDGET) <= 2);
    observed.reads(Outcome::OverBudget, "an essay on 16 tokens").map_err(|stop| {
        let notes = observed
            .decoded
            .as_ref()
            .zip(target.subject.endpoint(operation))
            .map(|(decoded, own)| against_marks(decoded, own, "reply"));
        stop.at(format!("ai.{operation}.cut_off_when")).edit(|finding| {
            if stopped_at_limit {
                finding.notes.push("the provider stopped at the limit, but no mark says so".to_owned());
            }
            finding.notes.extend(notes.unwrap_or_default());
        })
    })?;
    Ok(output.map_or_else(
        || "read as over budget".to_owned(),
        |tokens| format!("read as over budget after {tokens} tokens"),
    ))
}
