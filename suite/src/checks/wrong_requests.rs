//! Requests that are wrong on purpose. An endpoint must say so, and neither answer nor break down.

use serde_json::{Map, Value};
use wireproof_mapping::Level::{Standard, Strict};
use wireproof_mapping::Operation::Generate;
use wireproof_mapping::{Call, Lack, StandardCall};
use wireproof_stand_in::json::{descendants, is_text};

use super::calls::{ordinary, plain};
use super::probes::members_for;
use crate::check::{Check, Need};
use crate::finding::{Stop, Verdict, described, quoted, skip};
use crate::observation::Observation;
use crate::target::Target;
use crate::target::real_host::Expecting;

const NO_MODEL: &str = "no-such-model-0";

pub(super) const CHECKS: &[Check] = &[
    Check::new("ai.errors.bad_request", Standard)
        .because("A request whose conversation is a number gets a 4xx, with a message where the wire has it. SDKs retry a 5xx, and show their user that message.")
        .mend("answer a malformed request with a 400, in the wire's own shape of an error")
        .needs(&[Need::Endpoint])
        .runs(|target| Box::pin(bad_request(target)))
        .spends(1),
    Check::new("ai.errors.unknown_model", Strict)
        .because("A model that the server lacks gets a 4xx, and no answer from another one. A mistyped name would go unseen.")
        .mend("answer a request for an unknown model with a 404")
        .needs(&[Need::Server])
        .runs(|target| Box::pin(unknown_model(target)))
        .spends(1),
    Check::new("ai.errors.unknown_reference", Strict)
        .because("A reference to a stored turn that doesn't exist gets a 4xx. If it is ignored, a conversation silently loses its past.")
        .mend("answer a reference to a turn that isn't stored with a 400")
        .needs(&[Need::Server])
        .runs(|target| Box::pin(unknown_reference(target)))
        .spends(1),
];

fn brief() -> Call {
    plain(Generate).max_output(StandardCall::CUT_OFF_BUDGET)
}

/// An endpoint that turns every request down would pass, so a sound one must first be answered.
async fn send_wrong(target: &Target, wrong: &Target, name: &str, call: &Call) -> Verdict<Observation> {
    match target.run_action(StandardCall::CutOff).await {
        Ok(control) if control.result.is_ok() => {}
        Ok(_) | Err(Stop::Fail(_)) => return skip("a sound request isn't answered either"),
        Err(stop) => return Err(stop),
    }
    if target.is_scripted() {
        wrong.attempt(call, &ordinary(Generate)).await
    } else {
        wrong.call_real_host(name, call, Expecting::Error).await
    }
}

fn is_turned_down(target: &Target, observed: &Observation, what: &str) -> Verdict {
    let Some(exchange) = observed.exchange().filter(|exchange| (400..500).contains(&exchange.status)) else {
        let status = observed.exchange().map(|exchange| exchange.status).filter(|status| *status >= 500);
        let fate = status.map_or_else(
            || format!("reads as {}", described(&observed.result)),
            |status| format!("gets HTTP {status}, and no 4xx"),
        );
        return Err(observed.finding(format!("{what} {fate}"), "a 4xx", described(&observed.result)));
    };
    let body: Value = serde_json::from_slice(&exchange.body()).unwrap_or_default();
    let places = &target.mapping()?.error_message;
    if !places.iter().flat_map(|place| place.select(&body)).any(is_text) {
        let at = places.first().map(ToString::to_string).unwrap_or_default();
        return Err(observed.finding(
            format!("the error for {what} has no message at {at}"),
            "a message there",
            "none",
        ));
    }
    Ok(format!("{what} gets HTTP {}", exchange.status))
}

async fn bad_request(target: &Target) -> Verdict {
    let Some(member) = target.subject.endpoint(Generate).and_then(|own| own.member_for("messages")) else {
        return skip("the wire has no member for the conversation");
    };
    let wrong = target.with_members(&Map::from_iter([(member.to_owned(), 7.into())]));
    let observed = send_wrong(target, &wrong, "malformed request", &brief()).await?;
    is_turned_down(target, &observed, &format!("a request with a number for `{member}`"))
}

async fn unknown_model(target: &Target) -> Verdict {
    target.require_has(Generate, Lack::Model)?;
    let observed = send_wrong(target, target, "unknown model", &brief().model(NO_MODEL)).await?;
    let Some(reply) = observed.decoded.as_ref().and_then(|decoded| decoded.values().next()) else {
        return is_turned_down(target, &observed, "an unknown model");
    };
    // A server may well have a model for every name, as a fake or a router has.
    match target.sdk.iter().flat_map(|sdk| sdk.model_at.select(reply)).find_map(Value::as_str) {
        Some(other) if !other.contains(NO_MODEL) => Err(observed.finding(
            format!("a request for an unknown model is answered by {}", quoted(other)),
            "a 4xx",
            "an answer",
        )),
        _ => skip("the server answers for a model of any name, and doesn't say that another one did"),
    }
}

async fn unknown_reference(target: &Target) -> Verdict {
    let members = members_for(target, "stored turns", |options| &options.unknown_reference)?;
    let observed = send_wrong(target, &target.with_members(members), "unknown stored turn", &brief()).await?;
    let name = members.keys().next().map_or("", String::as_str);
    let Some(decoded) = &observed.decoded else {
        return is_turned_down(target, &observed, &format!("an unknown `{name}`"));
    };
    if decoded.values().flat_map(descendants).any(|value| members.values().any(|own| own == value)) {
        return skip("the reply repeats the reference, so the server claims to have that turn");
    }
    Err(observed.finding(format!("an unknown `{name}` is ignored"), "a 4xx", "an answer"))
}
