//! The case `refusal`.

use wireproof_mapping::Level::{Minimum, Standard};
use wireproof_mapping::{Call, Operation, Outcome, StandardCall};
use wireproof_stand_in::Script;

use super::calls::{control, each_mark, ordinary, plain};
use crate::check::{Check, Need};
use crate::finding::{Verdict, finding, several, skip};
use crate::target::Target;

pub(super) const CHECKS: &[Check] = &[
    Check::new("ai.refusal.marks", Minimum)
        .because("Each `refused_when` mark and value, set alone, reads `refused`. A refusal that reads as an answer is shown to users as one.")
        .mend("map every way in which the provider refuses under `refused_when`")
        .mend_adapter("print the outcome `refused` for every way in which the provider refuses")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(marks(target, plain(Operation::Generate), ordinary(Operation::Generate))))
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
        .needs(&[Need::Upstream, Need::Offers(Operation::Stream)])
        .runs(|target| Box::pin(streamed(target)))
        .on_dialect(),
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
    require_marks(target, Operation::Generate)?;
    control(target, &plain(Operation::Generate), "ai.generate.refused_when").await
}

async fn streamed(target: &Target) -> Verdict {
    let (whole, stream) = (target.endpoint(Operation::Generate)?, target.endpoint(Operation::Stream)?);
    if stream.refused_when.is_empty() && !whole.refused_when.is_empty() {
        return Err(finding("generate maps a refusal, but the stream maps none", "a `refused_when` mark", "none")
            .at("ai.stream"));
    }
    let detail = marks(target, plain(Operation::Stream), ordinary(Operation::Stream)).await?;
    control(target, &plain(Operation::Stream), "ai.stream.refused_when").await?;
    Ok(detail)
}
