//! The case `choice`.

use std::collections::BTreeSet;

use wireproof_mapping::Level::{Minimum, Standard, Strict};
use wireproof_mapping::{Call, Message, Operation, ToolChoice};

use super::obeyed;
use super::steps::{CLOCK, after_calls, calling, offering, one_call};
use crate::check::{Check, Need};
use crate::checks::calls::{TEXT_OPERATIONS, ordinary};
use crate::checks::wire::OF_HOST;
use crate::finding::{Parts, Stop, Verdict, described, shown, skip};
use crate::observation::Observation;
use crate::same_call::same_choice;
use crate::target::Target;

const PASS_ON: &str = "pass the call's `tool_choice` on to the provider";

pub(super) const CHECKS: &[Check] = &[
    Check::new("tools.choice.never_widened", Minimum)
        .because("`none`, `required` and a named tool each reach the provider, in a first turn and a later one, or are refused. A choice that is dropped lets the model call what the caller forbade.")
        .mend("write the choice as the provider reads it, or remove its template so that it is refused")
        .mend_adapter("pass `tool_choice` on, or refuse it with the code `ai.unsupported` before sending")
        .mend_endpoint("pass the tool choice on, or turn the request down with a 400")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(never_widened(target)))
        .decides_case(),
    Check::new("tools.choice.auto", Standard)
        .because("`auto`, or no choice, leaves the model free to make any number of calls, also after a call that had another choice.")
        .mend("send nothing, or the provider's word, in `tools.auto`")
        .mend_adapter("force no tool unless the call does, and keep no choice from one call to the next")
        .mend_endpoint("force no tool, and allow any number of calls, unless the caller says otherwise")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(auto(target))),
    Check::new("tools.choice.none", Standard)
        .because("Where the wire can forbid tools, that choice is sent and not refused. A real host that accepts it obeys it.")
        .mend("add `tools.none`")
        .mend_adapter(PASS_ON)
        .mend_endpoint("pass the tool choice on: both wires have it")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(is_offered(target, ToolChoice::None)))
        .without_upstream(|target| Box::pin(obeyed::none(target)))
        .spends(1),
    Check::new("tools.choice.required", Standard)
        .because("Where the wire can demand a call, that choice is sent and not refused. A real host that accepts it obeys it.")
        .mend("add `tools.required`")
        .mend_adapter(PASS_ON)
        .mend_endpoint("pass the tool choice on: both wires have it")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(is_offered(target, ToolChoice::Required)))
        .without_upstream(|target| Box::pin(obeyed::required(target)))
        .spends(1),
    Check::new("tools.choice.named", Standard)
        .because("Where the wire can name the tool to call, that choice is sent and not refused. A real host that accepts it obeys it.")
        .mend("add `tools.named`")
        .mend_adapter(PASS_ON)
        .mend_endpoint("pass the tool choice on: both wires have it")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(is_offered(target, named())))
        .without_upstream(|target| Box::pin(obeyed::named(target)))
        .spends(1),
    Check::new("tools.choice.no_markup", Strict)
        .because("When tools are forbidden, the answer isn't a call written out as text. A user would be shown the markup.")
        .mend(OF_HOST)
        .mend_endpoint("leave the tools out of the prompt when the choice is none")
        .needs(&[Need::RealHost])
        .runs(|target| Box::pin(obeyed::no_markup(target))),
];

/// Not the first tool, which a careless driver may take for any.
fn named() -> ToolChoice {
    ToolChoice::Named(CLOCK.to_owned())
}

/// Makes a call with a choice. The reply obeys it where one can be staged, since a library may try again otherwise.
async fn choose(target: &Target, call: &Call, choice: &ToolChoice) -> Verdict<Observation> {
    let operation = call.op;
    let obeying = calling(target, [(CLOCK, [r#"{"zone": "UTC"}"#])]);
    let is_forced = matches!(choice, ToolChoice::Required | ToolChoice::Named(_));
    let script = if is_forced && target.rehearse(operation, &obeying).is_ok() { obeying } else { ordinary(operation) };
    target.attempt(&call.clone().tool_choice(choice.clone()), &script).await
}

/// Whether the caller got an error, and the model no request.
fn is_turned_down(observed: &Observation) -> bool {
    observed.is_refused() || (observed.result.is_err() && observed.rejection().is_some())
}

async fn reaches_the_wire(target: &Target, call: &Call, observed: &Observation, choice: &ToolChoice) -> Verdict<()> {
    let operation = observed.operation;
    target.require_sound(observed)?;
    if target.reading_wire(operation).reads().is_some_and(|reads| reads.has_tools()) {
        return same_choice(observed, &call.clone().tool_choice(choice.clone()));
    }
    if target.ask(call, &ordinary(operation)).await?.body == observed.body {
        let detail = format!("the choice {choice} changes nothing in the {operation} request");
        return Err(observed.finding(detail, "the choice", shown(&observed.body)).at("ai.generate.tools"));
    }
    Ok(())
}

/// A first turn and, if the driver can take one, a second: a choice is as binding after a result.
async fn turns(target: &Target, operation: Operation) -> Verdict<Vec<Call>> {
    let first = offering(operation);
    // A driver that refuses every call with tools has widened nothing, and shown nothing.
    target.ask(&first, &ordinary(operation)).await?;
    let mut turns = vec![first.clone()];
    if let Ok(second) = after_calls(target, &first, &one_call(target), vec![Message::result("", "Sunny.")]).await
        && target.ask(&second, &ordinary(operation)).await.is_ok()
    {
        turns.push(second);
    }
    Ok(turns)
}

async fn never_widened(target: &Target) -> Verdict {
    let [mut sent, mut refused, mut lacking] = [(); 3].map(|()| BTreeSet::new());
    for operation in target.offered(TEXT_OPERATIONS) {
        for call in turns(target, operation).await? {
            for (choice, word) in
                [(ToolChoice::None, "none"), (ToolChoice::Required, "required"), (named(), "a named tool")]
            {
                let observed = match choose(target, &call, &choice).await {
                    Err(Stop::Skip(_)) if target.front().is_some() => {
                        lacking.insert(word);
                        continue;
                    }
                    observed => observed?,
                };
                // A mapping's request is its own doing, so one that is rejected is no refusal.
                if observed.is_refused() || (target.has_foreign_code() && is_turned_down(&observed)) {
                    refused.insert(word);
                    continue;
                }
                let later = (call.messages.len() > 1).then_some("the call has a tool's result");
                reaches_the_wire(target, &call, &observed, &choice)
                    .await
                    .map_err(|stop| later.into_iter().fold(stop, Stop::note))?;
                sent.insert(word);
            }
        }
    }
    if sent.is_empty() && refused.is_empty() {
        return skip("one of the wires has no tool choice");
    }
    let told = [("sent", sent), ("refused", refused), ("not on both wires", lacking)]
        .into_iter()
        .filter(|(_, words)| !words.is_empty());
    Ok(Vec::from_iter(told.map(|(verb, words)| format!("{verb}: {}", Vec::from_iter(words).join(", ")))).join("; "))
}

async fn auto(target: &Target) -> Verdict {
    for operation in target.offered(TEXT_OPERATIONS) {
        for choice in [Some(ToolChoice::Auto), None] {
            Parts::default()
                .add(choose(target, &offering(operation), &ToolChoice::Required).await.map(|_| String::new()))?;
            let mut call = offering(operation);
            call.tool_choice = choice;
            let observed = target.ask(&call, &ordinary(operation)).await?;
            if target.reading_wire(operation).reads().is_some_and(|reads| reads.has_tools()) {
                same_choice(&observed, &call)?;
            }
            if observed.read_calls().iter().any(|read| read.is_for_one_call) {
                let detail =
                    format!("the {operation} request allows one call at most, which the caller didn't ask for");
                return Err(observed.finding(detail, "any number of calls", "one").at("ai.generate.tools"));
            }
        }
    }
    Ok("the model is left free".to_owned())
}

async fn is_offered(target: &Target, choice: ToolChoice) -> Verdict {
    let mut parts = Parts::default();
    for operation in target.offered(TEXT_OPERATIONS) {
        let call = offering(operation);
        let observed = choose(target, &call, &choice).await?;
        let is_on_wire = target.reading_wire(operation).reads().is_some_and(|reads| match choice {
            ToolChoice::None => reads.choice.none.is_some(),
            ToolChoice::Required => reads.choice.required.is_some(),
            _ => !reads.choice.name.is_empty(),
        });
        parts.add(match is_turned_down(&observed) {
            true if is_on_wire => {
                let detail = format!("the wire has the choice {choice}, but a {operation} call with it fails");
                Err(observed
                    .finding(detail, "a request with the choice", described(&observed.result))
                    .at("ai.generate.tools"))
            }
            true => skip("the wire lacks this choice, and it is refused"),
            false => match reaches_the_wire(target, &call, &observed, &choice).await {
                Err(Stop::Fail(_)) => skip("it is widened, as tools.choice.never_widened says"),
                verdict => verdict.map(|()| "the choice is in the request".to_owned()),
            },
        })?;
    }
    parts.verdict()
}
