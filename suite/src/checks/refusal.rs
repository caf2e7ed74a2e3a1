//! The case `refusal`.

use wireproof_mapping::Level::{Minimum, Standard, Strict};
use wireproof_mapping::{Call, Operation, Outcome, StandardCall};
use wireproof_stand_in::{Script, ways_to_mark};

use super::calls::{TEXT_OPERATIONS, control, each_mark, nonce, ordinary, plain};
use crate::check::{Check, Need};
use crate::finding::{Parts, Verdict, finding, quoted, several, skip};
use crate::observation::Observation;
use crate::target::Target;

pub(super) const CHECKS: &[Check] = &[
    Check::new("ai.refusal.marks", Minimum)
        .because("Each `refused_when` mark and value, set alone, reads `refused`. A refusal that reads as an answer is shown to users as one.")
        .mend("map every way in which the provider refuses under `refused_when`")
        .mend_adapter("print the outcome `refused` for every way in which the provider refuses")
        .mend_endpoint("give each of the upstream's ways to refuse as the front wire's refusal")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(marks(target, plain(target.answering()), ordinary(target.answering()))))
        .without_upstream(|_| Box::pin(async { skip("a refusal can't be provoked") }))
        .decides_case()
        .on_dialect(),
    Check::new("ai.refusal.control", Minimum)
        .because("The same call without the mark reads `answered`, so it is the mark that makes the refusal.")
        .mend("report a refusal only when the provider marks one")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(without_mark(target))),
    Check::new("ai.refusal.typed", Standard)
        .because("A refusal of a typed call reads `refused`, and not as JSON that failed to parse.")
        .mend("look for a refusal before decoding the answer")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(marks(target, target.action(StandardCall::TypedAnswer), Script::text("I won't do that."))))
        .on_dialect(),
    Check::new("ai.refusal.streamed", Standard)
        .because("Each refusal mark reads `refused` in a stream too.")
        .mend("map the stream's refusals under `refused_when` in [ai.stream]")
        .mend_adapter("look for a refusal in a stream's events too")
        .mend_endpoint("give a refusal in the upstream's stream as the front wire's refusal")
        .needs(&[Need::Upstream, Need::Offers(Operation::Stream)])
        .runs(|target| Box::pin(streamed(target)))
        .on_dialect(),
    Check::new("ai.refusal.wording", Strict)
        .because("Where a refusal has wording, all of it reaches the caller, whole or streamed. It is what a user is shown.")
        .mend("mark the refusal's text with `holds` under `refused_when`")
        .mend_adapter("print the refusal's wording as `refusal`")
        .mend_endpoint("pass all of a refusal's wording on")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(wording(target))),
];

fn require_marks(target: &Target, operation: Operation) -> Verdict<()> {
    let endpoint = target.endpoint(operation)?;
    match &endpoint.no_refusal {
        _ if !endpoint.refused_when.is_empty() => Ok(()),
        Some(reason) => skip(format!("no mark: {reason}")),
        None => skip("the package maps no refusal mark"),
    }
}

async fn marks(target: &Target, call: Call, script: Script) -> Verdict {
    require_marks(target, call.op)?;
    let count = each_mark(target, &call, &script, Outcome::Refused).await?;
    Ok(format!("{} read as refused", several(count, "mark")))
}

async fn without_mark(target: &Target) -> Verdict {
    let operation = target.answering();
    require_marks(target, operation)?;
    control(target, &plain(operation), &format!("ai.{operation}.refused_when")).await
}

async fn streamed(target: &Target) -> Verdict {
    let (whole, stream) = (target.endpoint(target.answering())?, target.endpoint(Operation::Stream)?);
    if stream.refused_when.is_empty() && !whole.refused_when.is_empty() {
        return Err(finding("generate maps a refusal, but the stream maps none", "a `refused_when` mark", "none")
            .at("ai.stream"));
    }
    let detail = marks(target, plain(Operation::Stream), ordinary(Operation::Stream)).await?;
    control(target, &plain(Operation::Stream), "ai.stream.refused_when").await?;
    Ok(detail)
}

async fn wording(target: &Target) -> Verdict {
    let mut parts = Parts::default();
    for operation in target.offered(TEXT_OPERATIONS) {
        for (position, _, word) in ways_to_mark(target.endpoint(operation)?, Outcome::Refused) {
            let mut script = ordinary(operation).outcome(Outcome::Refused).mark(position, word);
            script.refusal = Some(format!("I won't help with {}.", nonce(&mut target.random())));
            if target.rehearse(operation, &script).is_ok_and(|placed| placed.wording.is_some()) {
                let observed = target.ask(&plain(operation), &script).await?;
                // One that doesn't read as a refusal at all is another check's matter.
                if observed.reads(Outcome::Refused, "").is_ok() {
                    keeps_wording(&observed, &format!("a refusal of a {operation} call"))?;
                    parts.add(Ok("a refusal keeps its wording".to_owned()))?;
                }
            }
        }
    }
    parts.add(skip("no refusal with wording was read"))?;
    parts.verdict()
}

/// A library may give the wording as the text, or inside words of its own.
pub(super) fn keeps_wording(observed: &Observation, what: &str) -> Verdict<()> {
    let reply = observed.reads(Outcome::Refused, what)?;
    let Some(wording) = observed.placed().and_then(|placed| placed.wording.as_ref()) else { return Ok(()) };
    let refusal = reply.refusal.as_deref().unwrap_or_default();
    if refusal.contains(wording) || reply.text.contains(wording) {
        return Ok(());
    }
    let stop = observed.finding(format!("{what} loses its wording"), quoted(wording), quoted(refusal));
    Err(stop.at(format!("ai.{}.refused_when", observed.operation)))
}
