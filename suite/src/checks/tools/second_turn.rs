//! The case `second_turn`.

use serde_json::json;
use wireproof_mapping::Level::{Minimum, Standard, Strict};
use wireproof_mapping::{Message, Operation, Role, ToolCall};
use wireproof_stand_in::Script;

use super::steps::{CLOCK, FORECAST, RESULTS, after_calls, calling, offering, one_call, sends_history, three_calls};
use super::{live, state};
use crate::check::{Check, Need};
use crate::checks::calls::{TEXT_OPERATIONS, nonce, ordinary};
use crate::checks::generated::ground::build_on;
use crate::finding::{Parts, Verdict, finding, skip};
use crate::target::Target;

const WRITE: &str = "write the calls in `turns.assistant`, and their results in `turns.results`";

pub(super) const CHECKS: &[Check] = &[
    Check::new(RESULTS, Minimum)
        .because("The next request holds the model's calls and each result under its own call, in a form that the provider accepts: for one call and for three, whole and streamed. Live, the provider accepts it.")
        .mend(WRITE)
        .mend_adapter("send the assistant's message with its calls, then each result under its call's id; where the provider wants one message for all results, send one")
        .mend_endpoint("take the model's calls and each result back, and keep each result under its own call")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(for_each_operation(target, Step::Results)))
        .without_upstream(|target| Box::pin(live::second_turn(target)))
        .decides_case(),
    Check::new("tools.second_turn.failure", Standard)
        .because("A failed result keeps its text, and is marked so where the wire can. No other result is.")
        .mend("write a failed result in `turns.results.failure`")
        .mend_adapter("send a result whose `failed` is true with the provider's mark of an error")
        .mend_endpoint("keep a failed result's text, and its mark where the upstream has one")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(for_each_operation(target, Step::Failure))),
    Check::new("tools.second_turn.empty_result", Standard)
        .because("A tool that gives nothing still answers its call. Where the provider rejects an empty result, the caller must give it words.")
        .mend("write `{text}` in `turns.results.result`")
        .mend_adapter("send a result even when its `content` is empty")
        .mend_endpoint("pass a result on even when it is empty")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(for_each_operation(target, Step::EmptyResult))),
    Check::new("tools.second_turn.state", Standard)
        .because("Signatures, signed thinking and encrypted reasoning go back unchanged, each in its place. Providers reject a turn without them, or the model loses its thread.")
        .mend("read it with `blocks`, `keep` or `calls.keep`, in [ai.stream] too, and write it in `turns.assistant`")
        .mend_adapter("keep the library's whole message in `state`, and send that back")
        .mend_endpoint("pass signatures, signed thinking and encrypted reasoning both ways, unchanged and in their place")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(state::goes_back(target))),
    Check::new("tools.second_turn.loop", Standard)
        .because("In a longer conversation every turn stays where it was: instructions, text beside calls, two rounds of calls with their results, an answer, and the user's next words.")
        .mend(WRITE)
        .mend_adapter("send every message of the call, in order, and pair each result with the calls right before it")
        .mend_endpoint("pass every turn on in order, with each result after its own calls")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(for_each_operation(target, Step::Loop))),
    Check::new("tools.second_turn.written", Strict)
        .because("A conversation that the driver didn't read itself is sent rightly too: one that the caller wrote, or one with another package's state.")
        .mend("let `turns.assistant` do without `{wire_id}` and `keep` values; give those that the provider demands in `without_state`")
        .mend_adapter("build the message from `content` and `tool_calls` when it has no `state`")
        .mend_endpoint("take calls and results whose ids the gateway didn't make")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(for_each_operation(target, Step::Written))),
];

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Results,
    Failure,
    EmptyResult,
    Loop,
    Written,
}

async fn for_each_operation(target: &Target, step: Step) -> Verdict {
    if step != Step::Results {
        build_on(target, RESULTS).await?;
    }
    let mut parts = Parts::default();
    for operation in target.offered(TEXT_OPERATIONS) {
        parts.add(match step {
            Step::Results => results(target, operation).await,
            Step::Failure => failure(target, operation).await,
            Step::EmptyResult => empty_result(target, operation).await,
            Step::Loop => two_rounds(target, operation).await,
            Step::Written => written(target, operation).await,
        })?;
    }
    parts.verdict()
}

/// Results that differ, and that no package can know beforehand.
fn some_results(target: &Target, count: usize) -> Vec<Message> {
    let mut random = target.random();
    let texts = ["Sunny, 21 °C", "It is \"noon\",\nor {text} so", "Rain"].into_iter().cycle().take(count);
    texts.map(|text| Message::result("", format!("{text} {}", nonce(&mut random)))).collect()
}

async fn results(target: &Target, operation: Operation) -> Verdict {
    let mut parts = Parts::default();
    for script in [one_call(target), three_calls(target)] {
        let next = after_calls(target, &offering(operation), &script, some_results(target, script.calls.len())).await;
        parts.add(match next {
            Ok(next) => sends_history(target, &next, false)
                .await
                .map(|()| "the calls and their results are in the next request".to_owned()),
            Err(stop) => Err(stop),
        })?;
    }
    parts.verdict()
}

async fn failure(target: &Target, operation: Operation) -> Verdict {
    let mut results = some_results(target, 3);
    results.iter_mut().skip(1).take(1).for_each(|result| *result = Message::failure("", "The clock has stopped."));
    sends_history(target, &after_calls(target, &offering(operation), &three_calls(target), results).await?, true)
        .await?;
    let can_mark = target.marks_failures(operation);
    Ok(if can_mark { "a failure is marked" } else { "a failure keeps its text; the wire has no mark for it" }
        .to_owned())
}

async fn empty_result(target: &Target, operation: Operation) -> Verdict {
    if target.rejects(operation).blank_results {
        return skip("the provider rejects an empty result");
    }
    let mut results = some_results(target, 3);
    results.iter_mut().take(1).for_each(|result| result.content.clear());
    sends_history(target, &after_calls(target, &offering(operation), &three_calls(target), results).await?, false)
        .await?;
    Ok("an empty result answers its call".to_owned())
}

async fn two_rounds(target: &Target, operation: Operation) -> Verdict {
    let mut first = Script::pieces(["Let me ", "look."]).calls(three_calls(target).calls);
    if target.rehearse(operation, &first).is_err() {
        first.pieces = None;
    }
    let mut second = calling(target, [(CLOCK, ["{}"]), (FORECAST, [r#"{"city": "Bergen"}"#])]);
    second.calls.iter_mut().for_each(|call| call.tag = call.tag.chars().rev().collect());
    // Both replies are of one model, as in any conversation.
    let base = target.rehearse(operation, &first)?.recording;
    (second.variation.recording, second.pieces) = (base, first.pieces.as_ref().map(|_| vec!["And now?".to_owned()]));
    let call = offering(operation).instructions("Be brief.");
    let call = after_calls(target, &call, &first, some_results(target, 3)).await?;
    let mut later = some_results(target, 5).split_off(3);
    later.iter_mut().for_each(|result| result.content.insert_str(0, "Later: "));
    let call = after_calls(target, &call, &second, later).await?;
    sends_history(target, &call, false).await?;
    let observed = target.ask(&call, &ordinary(operation)).await?;
    let Some(answer) = observed.delivers("the answer to the results")?.message.clone() else {
        return Err(finding("an answer to a call with tools has no message", "a message", "none"));
    };
    sends_history(target, &call.message(answer).message(Message::new(Role::User, "And tomorrow?")), false).await?;
    Ok("every turn of a longer conversation is in its place".to_owned())
}

async fn written(target: &Target, operation: Operation) -> Verdict {
    let calls = [("call0000a", FORECAST, json!({ "city": "Oslo" })), ("call0000b", CLOCK, json!({}))];
    let results = calls.clone().map(|(id, name, _)| Message::result(id, format!("What {name} gave.")));
    let said = calls.into_iter().map(|(id, name, arguments)| ToolCall::new(id, name, arguments));
    let mut said = said.fold(Message::new(Role::Assistant, "Let me look."), Message::tool_call);
    let foreign = json!({ "format": 1, "package": "AnotherPackage", "parts": [{ "kind": "block", "block": { "signature": "foreign" } }] });
    for state in [None, Some(foreign)] {
        said.state = state;
        let call = results
            .iter()
            .cloned()
            .fold(offering(operation).message(said.clone()), |call, result| call.message(result));
        // Such a model wants state that only it can write. A mapping can say what stands in for that.
        let observed = target.attempt(&call, &ordinary(operation)).await?;
        let rules = &target.reading_wire(operation).mapping.wire.request_rules;
        let is_of_model = |reason: &String| rules.iter().any(|rule| rule.because == *reason && !rule.models.is_empty());
        if let Some(rejection) =
            observed.rejection().filter(|own| target.has_foreign_code() && is_of_model(&own.reason))
        {
            return skip(format!("this model takes only turns of its own: {}", rejection.reason));
        }
        sends_history(target, &call, false).await?;
    }
    Ok("a conversation from elsewhere is sent rightly".to_owned())
}
