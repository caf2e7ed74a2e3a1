//! A dialect's replies: evidence that the package under test had no hand in.

use wireproof_mapping::Level::{self, Minimum, Standard, Strict};
use wireproof_mapping::Operation;
use wireproof_recordings::ExpectedOutcome;

use super::recordings::replays_as_expected;
use crate::catalogue;
use crate::check::{Check, Need};
use crate::finding::{Parts, Stop, Verdict, finding, several, skip};
use crate::target::Target;

pub(super) const REMEDY: &str =
    "read the reply as the dialect's package does, or remove `dialect` if the provider's wire is another";

pub(super) const CHECKS: &[Check] = &[
    Check::new("ai.dialect.cases", Minimum)
        .because("The six cases pass on the dialect's replies too, marked by the dialect's own mapping.")
        .mend(REMEDY)
        .needs(&[Need::Upstream, Need::Package])
        .runs(|target| Box::pin(checks_of(target, Minimum))),
    Check::new("ai.dialect.standard", Standard)
        .because("The dialect's streamed refusals, cut-offs and usage, its thinking, errors and batches are read rightly.")
        .mend(REMEDY)
        .needs(&[Need::Upstream, Need::Package])
        .runs(|target| Box::pin(checks_of(target, Standard))),
    Check::new("ai.dialect.strict", Strict)
        .because("The dialect's streams that stop early and its shuffled batches are read rightly, and none of its words for a failure is normal.")
        .mend(REMEDY)
        .needs(&[Need::Upstream, Need::Package])
        .runs(|target| Box::pin(async { failed_words(target)?; checks_of(target, Strict).await })),
    Check::new("ai.dialect.recordings", Strict)
        .because("Each of the dialect's recorded replies reads as its `expect` says. They hold what staging doesn't, such as counts that only a stream's first event has.")
        .mend(REMEDY)
        .mend_adapter("read the reply as the dialect's package does")
        .mend_endpoint("read the upstream's reply that is shown as its provider means it")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(recordings(target))),
];

/// The target that answers from the dialect.
fn on_dialect(target: &Target) -> Verdict<Target> {
    match (&target.subject.dialect, &target.subject.dialect_name) {
        _ if target.has_foreign_code() => Ok(target.clone()),
        (Some(dialect), _) => Ok(target.on_wire(dialect)),
        (None, Some(_)) => skip("the package is its own dialect"),
        (None, None) => skip("the package names no dialect"),
    }
}

/// A finding on the dialect's wire points at the package's own table, since the dialect's keys aren't its.
fn of_dialect(stop: Stop, name: &str) -> Stop {
    stop.edit(|finding| {
        finding.detail = format!("from the dialect {name}: {}", finding.detail);
        finding.key = finding.key.as_ref().map(|key| key.split('.').take(3).collect::<Vec<_>>().join("."));
    })
}

pub(super) async fn checks_of(target: &Target, level: Level) -> Verdict {
    if target.is_adapter() {
        return skip("every check of an adapter uses its dialect");
    }
    let target = on_dialect(target)?;
    let name = target.wire(target.answering()).package.plain_name();
    let mut parts = Parts::default();
    for check in
        catalogue::checks_of(target.subject.capability).filter(|check| check.on_dialect && check.level == level)
    {
        let verdict = check.run(&target).await.map_err(|stop| of_dialect(stop, name));
        parts.add(verdict.map(|_| format!("the replies of {name} are read rightly")))?;
    }
    parts.verdict()
}

fn failed_words(target: &Target) -> Verdict<()> {
    let Some(dialect) = &target.subject.dialect else { return Ok(()) };
    for operation in Operation::ALL {
        let own = target.subject.endpoint(operation).and_then(|own| own.finish.as_ref());
        let Some((own, theirs)) = own.zip(dialect.endpoint(operation).and_then(|theirs| theirs.finish.as_ref())) else {
            continue;
        };
        if let Some(word) = own.normal.iter().find(|word| theirs.failed.contains(word)) {
            let stop = finding(format!("\"{word}\" is a failure, but is normal here"), "a failure", "normal");
            return Err(of_dialect(stop.at(format!("ai.{operation}.finish")), dialect.package.plain_name()));
        }
    }
    Ok(())
}

pub(super) async fn recordings(target: &Target) -> Verdict {
    let target = on_dialect(target)?;
    let mut count = 0;
    for operation in target.offered(&Operation::ALL) {
        let wire = target.wire(operation);
        for file in wire.recordings_of(target.subject.capability).iter().filter(|file| file.operation == operation) {
            // Errors have checks of their own, which ask less of a library than a mapping's `expect` does.
            if file.recording.expect.is_none() || file.expected_outcome() == Some(ExpectedOutcome::Error) {
                continue;
            }
            match replays_as_expected(&target, wire, file).await {
                Err(Stop::Skip(_)) => continue,
                verdict => verdict.map_err(|stop| of_dialect(stop, wire.package.plain_name()))?,
            }
            count += 1;
        }
    }
    Ok(format!("{} of the dialect read as expected", several(count, "recording")))
}
