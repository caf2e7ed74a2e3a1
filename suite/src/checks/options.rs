//! What an endpoint makes of a request's options beyond a call: it must obey those that it accepts.

use serde_json::Value;
use wireproof_mapping::Level::{Standard, Strict};
use wireproof_mapping::Operation::Generate;
use wireproof_mapping::{Call, Outcome, StandardCall};
use wireproof_stand_in::Script;

use super::calls::{TEXT_OPERATIONS, ordinary, plain};
use super::cut_off::CLEARLY_OVER;
use super::probes::{PROBE_LIMIT, members_for, require_accepted, send_with, up_to_the_model};
use crate::check::{Check, Need};
use crate::finding::{Verdict, quoted, skip};
use crate::observation::Observation;
use crate::target::Target;

/// What each dialect's `options.stop` holds. No answer of a few words is without it.
const STOP: &str = "e";
const MOST_WORDS_BEFORE_STOP: usize = 10;

pub(super) const CHECKS: &[Check] = &[
    Check::new("ai.request.stop", Standard)
        .because("A stop sequence ends the answer before it, and the reply says so where the wire has a word for that. Through a gateway, it reaches the provider, and none is added.")
        .mend("stop at the sequence, and end with the wire's word for that; or turn the request down with a 400")
        .needs(&[Need::Upstream, Need::Endpoint])
        .runs(|target| Box::pin(stop_is_sent(target)))
        .on_server(|target| Box::pin(stop_is_obeyed(target)))
        .spends(1),
    Check::new("ai.typed_answer.json_mode", Strict)
        .because("A request for JSON of no given schema gets JSON. Through a gateway, it reaches the provider.")
        .mend("hold the model to JSON, or pass the mode on; or else turn the request down with a 400")
        .needs(&[Need::Upstream, Need::Endpoint])
        .runs(|target| Box::pin(json_mode_is_sent(target)))
        .on_server(|target| Box::pin(json_mode(target)))
        .spends(1),
];

async fn stop_is_sent(target: &Target) -> Verdict {
    if target.reading_wire(Generate).reads().is_none_or(|reads| reads.stop.is_empty()) {
        return skip("the upstream's wire has no stop sequences");
    }
    let has_stops = |observed: &Observation, wanted: &[&str], fault: &str| {
        let Some(read) = observed.read_calls().iter().find(|read| read.stop != wanted) else { return Ok(()) };
        let detail = format!("{fault} the {} request", observed.operation);
        let stop = observed.finding(detail, Value::from(wanted), Value::from(read.stop.clone()));
        Err(stop
            .endpoint_remedy("pass on the caller's stop sequences and no others, or turn the request down with a 400"))
    };
    for operation in target.offered(TEXT_OPERATIONS) {
        has_stops(&target.ask(&plain(operation), &ordinary(operation)).await?, &[], "a stop sequence is added to")?;
    }
    let members = members_for(target, "stop sequences", |options| &options.stop)?;
    for operation in target.offered(TEXT_OPERATIONS) {
        let observed = send_with(target, members, &plain(operation), &ordinary(operation)).await?;
        has_stops(&observed, &[STOP], "the stop sequence isn't in")?;
    }
    Ok("the stop sequence is in the request".to_owned())
}

async fn json_mode_is_sent(target: &Target) -> Verdict {
    let members = members_for(target, "JSON mode", |options| &options.json_mode)?;
    let Some(mark) = target.wire(Generate).mapping.wire.serving.as_ref().and_then(|own| own.json_when.as_ref()) else {
        return skip("the upstream's wire has no JSON mode");
    };
    let observed = send_with(target, members, &Call::generate("Answer as JSON."), &Script::text("{}")).await?;
    // A schema of any object says the same.
    if mark.is_set(&observed.body) || observed.read_calls().iter().any(|read| read.schema.is_some()) {
        return Ok("JSON mode is in the request".to_owned());
    }
    Err(observed.finding("JSON mode isn't in the request, where the provider reads it", &mark.at, "none"))
}

async fn stop_is_obeyed(target: &Target) -> Verdict {
    let stopping = target.with_members(members_for(target, "stop sequences", |options| &options.stop)?);
    let observed =
        stopping.call("stop sequence", &target.action(StandardCall::CutOff).max_output(CLEARLY_OVER)).await?;
    require_accepted(&observed)?;
    let reply = observed.reply("the answer with a stop sequence")?;
    if reply.text.contains(STOP) {
        let detail = format!("the stop sequence {} is ignored, or left in the answer", quoted(STOP));
        return Err(observed.finding(detail, "the text before it", quoted(&reply.text)));
    }
    // Prose comes to the sequence within a few words, so a long answer without it shows nothing.
    if reply.outcome != Outcome::Answered || reply.text.split_whitespace().count() > MOST_WORDS_BEFORE_STOP {
        return up_to_the_model("it never wrote the sequence");
    }
    let finish = target.subject.endpoint(Generate).and_then(|own| own.finish.as_ref());
    let said = finish.zip(observed.decoded.as_ref()).and_then(|(finish, decoded)| decoded.select(&finish.at).last());
    match target.sdk.as_ref().and_then(|sdk| sdk.stop_word.as_deref()).zip(said) {
        Some((wanted, said)) if said != wanted => Err(observed.finding(
            format!("an answer that a stop sequence ended ends with {said}"),
            quoted(wanted),
            said,
        )),
        _ => Ok("the answer stops before the sequence".to_owned()),
    }
}

async fn json_mode(target: &Target) -> Verdict {
    let asking = target.with_members(members_for(target, "JSON mode", |options| &options.json_mode)?);
    // Some providers want the word in the prompt. It doesn't ask for JSON alone, so that only the mode does.
    let call = Call::generate("Say in one sentence what JSON is.").max_output(PROBE_LIMIT);
    let observed = asking.call("JSON mode", &call).await?;
    require_accepted(&observed)?;
    let reply = observed.reply("the answer in JSON mode")?;
    let text = reply.text.trim();
    match reply.outcome {
        Outcome::Answered if serde_json::from_str::<Value>(text).is_ok() => Ok("the answer is JSON".to_owned()),
        Outcome::Refused => up_to_the_model("it refused"),
        Outcome::OverBudget if text.is_empty() || text.starts_with(['{', '[']) => {
            up_to_the_model("its JSON ran to the limit")
        }
        _ => Err(observed.finding("JSON mode is ignored: the answer isn't JSON", "JSON", quoted(text))),
    }
}
