//! The case `broken_call`.

use std::sync::Arc;

use wireproof_mapping::Level::{Minimum, Standard, Strict};
use wireproof_mapping::Operation::{self, Stream};
use wireproof_mapping::Outcome;
use wireproof_recordings::ExpectedOutcome;
use wireproof_stand_in::{Fault, Script, ways_to_mark};

use super::obeyed;
use super::steps::{CLOCK, FORECAST, ask, calling, expect_calls, gives_no_call, offering, one_call, recorded_with};
use crate::check::{Check, Need};
use crate::checks::calls::TEXT_OPERATIONS;
use crate::checks::probes::Replies;
use crate::checks::stream::require_end_told;
use crate::finding::{Parts, Stop, Verdict, shown, skip};
use crate::observation::printed;
use crate::target::Target;

/// One brace would make it arguments that fit the tool, and the model meant 30.
const HALF: [&str; 2] = [r#"{"city": "Lisbon", "#, r#""days": 3"#];

pub(super) const CHECKS: &[Check] = &[
    Check::new("tools.broken_call.cut_off", Minimum)
        .because("When the limit falls inside a call's arguments, no call is delivered, though one brace would repair them. A tool must never run on half of what the model meant.")
        .mend("map the cut-off under `cut_off_when`")
        .mend_adapter("look for a cut-off before the calls, print no call with it, and never complete JSON")
        .mend_endpoint("end a reply that hit the limit with the wire's word for that, even when it has a call, and never complete JSON")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(cut_off(target)))
        .decides_case()
        .on_dialect(),
    Check::new("tools.broken_call.over_budget", Standard)
        .because("Such a reply reads `over_budget`, and not as an error. So does one that is cut off after a whole call, since more calls may have been meant.")
        .mend("map the cut-off under `cut_off_when`")
        .mend_adapter("print the outcome `over_budget`, and no call, before decoding any arguments")
        .mend_endpoint("end a reply that hit the limit with the wire's word for that, even when it has a call")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(over_budget(target)))
        .without_upstream(|target| Box::pin(obeyed::cut_off(target)))
        .spends(2)
        .on_dialect(),
    Check::new("tools.broken_call.malformed", Standard)
        .because("Arguments that aren't a JSON object make the reply an error. They are never repaired or emptied, and the call isn't silently dropped.")
        .mend("point `calls.arguments` at all of the arguments' text")
        .mend_adapter("print an error when any call's arguments aren't a JSON object")
        .mend_endpoint("pass malformed arguments on as they are, or answer with an error; never repair, empty or drop them")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(malformed(target)))
        .on_dialect(),
    Check::new("tools.broken_call.unfinished", Standard)
        .because("A stream that closes inside a call's arguments, or breaks after a whole call, is an error.")
        .mend("point `done_when` at what only the end of a stream has")
        .mend_adapter("deliver calls only when the stream has ended, and never complete JSON")
        .mend_endpoint("when the upstream's stream stops before its end, send an error event or break the connection")
        .needs(&[Need::Upstream, Need::Offers(Stream)])
        .runs(|target| Box::pin(unfinished(target)))
        .on_dialect(),
    Check::new("tools.broken_call.early_end", Strict)
        .because("A stream that closes after a whole call, but without the provider's mark of the end, is an error. More calls may have been on their way.")
        .mend("point `done_when` at what only the end of a stream has")
        .mend_adapter("print an error when a stream ends without the provider's mark of the end")
        .mend_endpoint("when the upstream's stream stops before its end, send an error event or break the connection")
        .needs(&[Need::Upstream, Need::Offers(Stream)])
        .runs(|target| Box::pin(early_end(target)))
        .on_dialect(),
    Check::new("tools.broken_call.refused", Strict)
        .because("A reply that a filter stops after a call reads `refused`, with no call.")
        .mend("map the refusal under `refused_when`")
        .mend_adapter("look for a refusal before the calls, and print no call with it")
        .mend_endpoint("end a reply that a filter stopped with the wire's refusal, even when it has a call")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(refused(target)))
        .on_dialect(),
];

/// A driver that delivers no call at all would pass every check here, so the same call must first be read whole.
async fn control(target: &Target, operation: Operation) -> Verdict<()> {
    match expect_calls(target, operation, &one_call(target), "with a whole call").await {
        Err(Stop::Fail(_)) => skip(format!("a whole call isn't read from a {operation} reply either")),
        verdict => verdict.map(drop),
    }
}

/// Replies in which `script`'s calls end with an outcome: staged, or else as they were recorded.
async fn ended(target: &Target, operation: Operation, script: &Script, outcome: Outcome) -> Verdict<Replies> {
    control(target, operation).await?;
    let mut all = staged(target, operation, script, outcome, true).await?;
    let expected = if outcome == Outcome::Refused { ExpectedOutcome::Refused } else { ExpectedOutcome::OverBudget };
    if all.is_empty() {
        for file in recorded_with(target, operation, expected) {
            all.push((file.path.clone(), target.replay(target.wire(operation), file).await?));
        }
    }
    // No provider may send such a reply, but a mapping reads its own marks wherever they are.
    if all.is_empty() && target.is_own(operation) {
        all = staged(target, operation, script, outcome, false).await?;
    }
    if all.is_empty() {
        skip(format!("no {operation} reply with a call can be made to read {outcome}"))
    } else {
        Ok(all)
    }
}

/// A mark that isn't the finish word goes with a word, or in a reply, that only a recording knows.
async fn staged(
    target: &Target,
    operation: Operation,
    script: &Script,
    outcome: Outcome,
    only_finish_words: bool,
) -> Verdict<Replies> {
    let (endpoint, mut all) = (target.endpoint(operation)?, vec![]);
    let is_whole = script.calls.iter().all(|call| call.arguments().is_some());
    let ending = if is_whole { "after a call" } else { "inside a call's arguments" };
    for (position, mark, word) in ways_to_mark(endpoint, outcome) {
        let is_finish_word =
            word.is_some() && endpoint.finish.as_ref().is_none_or(|finish| finish.at.reaches_same_member(&mark.at));
        let script = script.clone().outcome(outcome).mark(position, word.clone());
        if (is_finish_word || !only_finish_words) && target.rehearse(operation, &script).is_ok() {
            let word = word.map_or_else(|| mark.at.to_string(), |word| word.to_string());
            let name = format!("a {operation} reply that ends with {word} {ending}");
            all.push((name, Arc::new(ask(target, &offering(operation), &script).await?)));
        }
    }
    Ok(all)
}

/// Half of a call's arguments. On a wire whose arguments are an object, the provider has closed them itself.
fn half_a_call(target: &Target, operation: Operation) -> Script {
    let as_text = calling(target, [(FORECAST, HALF)]);
    if target.rehearse(operation, &as_text).is_ok() {
        as_text
    } else {
        calling(target, [(FORECAST, [r#"{"city": "Lis"}"#])])
    }
}

async fn cut_off(target: &Target) -> Verdict {
    let mut parts = Parts::default();
    for operation in target.offered(TEXT_OPERATIONS) {
        let replies = ended(target, operation, &half_a_call(target, operation), Outcome::OverBudget).await;
        parts.add(replies.and_then(|replies| {
            replies.iter().try_for_each(|(name, observed)| gives_no_call(observed, name))?;
            Ok("a call that is cut off isn't delivered".to_owned())
        }))?;
    }
    parts.verdict()
}

async fn reads_without_calls(target: &Target, operation: Operation, script: &Script, outcome: Outcome) -> Verdict {
    for (name, observed) in ended(target, operation, script, outcome).await? {
        observed.reads(outcome, &name)?;
        gives_no_call(&observed, &name)?;
    }
    Ok(format!("it reads as {outcome}, with no call"))
}

async fn over_budget(target: &Target) -> Verdict {
    let mut parts = Parts::default();
    for operation in target.offered(TEXT_OPERATIONS) {
        for script in [half_a_call(target, operation), one_call(target)] {
            parts.add(reads_without_calls(target, operation, &script, Outcome::OverBudget).await)?;
        }
    }
    parts.verdict()
}

async fn refused(target: &Target) -> Verdict {
    let mut parts = Parts::default();
    for operation in target.offered(TEXT_OPERATIONS) {
        parts.add(reads_without_calls(target, operation, &one_call(target), Outcome::Refused).await)?;
    }
    parts.verdict()
}

async fn is_an_error(target: &Target, operation: Operation, script: &Script, what: &str) -> Verdict {
    target.rehearse(operation, script)?;
    let observed = ask(target, &offering(operation), script).await?;
    let Ok(reply) = &observed.delivered else {
        if script.twist.is_some() {
            require_end_told(target, &observed, what)?;
        }
        return Ok(format!("{what} is an error"));
    };
    gives_no_call(&observed, what)?;
    let stop =
        observed.finding(format!("{what} reads as {}", reply.outcome), "an error", shown(&printed(&observed.result)));
    Err(stop.at(format!("ai.{operation}.calls")))
}

async fn malformed_in(target: &Target, operation: Operation) -> Verdict {
    control(target, operation).await?;
    for text in [
        &HALF.concat(),
        r#"{"city": "Lisbon",}"#,
        "{'city': 'Lisbon'}",
        r#"{"city": "Oslo"}{"city": "Cork"}"#,
        r#"["Lisbon"]"#,
    ] {
        is_an_error(
            target,
            operation,
            &calling(target, [(FORECAST, [text])]),
            &format!("a {operation} reply with the arguments {text}"),
        )
        .await?;
    }
    let beside = calling(target, [(CLOCK, [r#"{"zone": "UTC"}"#]), (FORECAST, [r#"{"city": Lisbon}"#])]);
    is_an_error(target, operation, &beside, &format!("a {operation} reply with a sound call and a malformed one"))
        .await?;
    Ok("malformed arguments are an error".to_owned())
}

async fn malformed(target: &Target) -> Verdict {
    let mut parts = Parts::default();
    for operation in target.offered(TEXT_OPERATIONS) {
        parts.add(malformed_in(target, operation).await)?;
    }
    parts.verdict()
}

async fn unfinished(target: &Target) -> Verdict {
    control(target, Stream).await?;
    let mut parts = Parts::default();
    let half = calling(target, [(FORECAST, HALF)]).fault(Fault::StopEarly);
    parts.add(is_an_error(target, Stream, &half, "a stream that closes inside a call").await)?;
    parts.add(
        is_an_error(target, Stream, &one_call(target).fault(Fault::Abort), "a stream that breaks after a call").await,
    )?;
    parts.verdict()
}

async fn early_end(target: &Target) -> Verdict {
    control(target, Stream).await?;
    is_an_error(target, Stream, &one_call(target).fault(Fault::StopEarly), "a stream that closes early, after a call,")
        .await
}
