//! The case `refusal`.

use wireproof_mapping::Level::{Minimum, Standard as StandardLevel};
use wireproof_mapping::{Call, Operation, Outcome, Standard};

use super::calls::{control, each_mark, ordinary, plain};
use crate::catalogue::Check;
use crate::finding::{Verdict, finding, several, skip};
use crate::rig::Rig;
use crate::stage::Script;

pub(super) const CHECKS: &[Check] = &[
    Check::new("ai.refusal.marks", Minimum)
        .because("Each `refused_when` mark and value, set alone, reads `refused`. A refusal that reads as an answer is shown to users as one.")
        .mend("map every way in which the provider refuses under `refused_when`")
        .mend_adapter("print the outcome `refused` for every way in which the provider refuses")
        .offline(|rig| Box::pin(marks(rig, plain(Operation::Generate), ordinary(Operation::Generate))))
        .live(|_| Box::pin(async { skip("a refusal can't be provoked") }))
        .decides_case()
        .on_dialect(),
    Check::new("ai.refusal.control", Minimum)
        .because("The same call without the mark reads `answered`, so it is the mark that makes the refusal.")
        .mend("report a refusal only when the provider marks one")
        .offline(|rig| Box::pin(without_mark(rig))),
    Check::new("ai.refusal.typed", StandardLevel)
        .because("A refusal of a typed call reads `refused`, and not as JSON that failed to parse.")
        .mend("look for a refusal before decoding the answer")
        .offline(|rig| Box::pin(marks(rig, Standard::TypedAnswer.call(), Script::text("I won't do that."))))
        .on_dialect(),
    Check::new("ai.refusal.streamed", StandardLevel)
        .because("Each refusal mark reads `refused` in a stream too.")
        .mend("map the stream's refusals under `refused_when` in [ai.stream]")
        .mend_adapter("look for a refusal in a stream's events too")
        .offline(|rig| Box::pin(streamed(rig)))
        .on_dialect(),
];

fn require_marks(rig: &Rig, operation: Operation) -> Verdict<()> {
    let endpoint = rig.endpoint(operation)?;
    match &endpoint.no_refusal {
        _ if !endpoint.refused_when.is_empty() => Ok(()),
        Some(reason) => skip(format!("no mark: {reason}")),
        None => skip("the package maps no refusal mark"),
    }
}

async fn marks(rig: &Rig, call: Call, script: Script) -> Verdict {
    require_marks(rig, call.op)?;
    let count = each_mark(rig, &call, &script, Outcome::Refused).await?;
    Ok(format!("{} read as refused", several(count, "mark")))
}

async fn without_mark(rig: &Rig) -> Verdict {
    require_marks(rig, Operation::Generate)?;
    control(rig, &plain(Operation::Generate), "ai.generate.refused_when").await
}

async fn streamed(rig: &Rig) -> Verdict {
    let (whole, stream) = (rig.endpoint(Operation::Generate)?, rig.endpoint(Operation::Stream)?);
    if stream.refused_when.is_empty() && !whole.refused_when.is_empty() {
        return Err(finding("generate maps a refusal, but the stream maps none", "a `refused_when` mark", "none")
            .at("ai.stream"));
    }
    let detail = marks(rig, plain(Operation::Stream), ordinary(Operation::Stream)).await?;
    control(rig, &plain(Operation::Stream), "ai.stream.refused_when").await?;
    Ok(detail)
}
