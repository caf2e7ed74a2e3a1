//! A dialect's replies: evidence that the package under test had no hand in.

use wireproof_mapping::Level::{self, Minimum, Standard, Strict};
use wireproof_mapping::Operation;
use wireproof_recordings::{Expect, ExpectedOutcome};

use super::recordings::meets;
use crate::catalogue::catalogue;
use crate::check::{Check, Need};
use crate::finding::{Parts, Stop, Verdict, finding, several, skip};
use crate::observation::Observation;
use crate::target::Target;

const REMEDY: &str =
    "read the reply as the dialect's package does, or remove `dialect` if the provider's wire is another";

pub(super) const CHECKS: &[Check] = &[
    Check::new("ai.dialect.cases", Minimum)
        .because("The six cases pass on the dialect's replies too, marked by the dialect's own mapping.")
        .mend(REMEDY)
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(checks_of(target, Minimum))),
    Check::new("ai.dialect.standard", Standard)
        .because("The dialect's streamed refusals, cut-offs and usage, its thinking, errors and batches are read rightly.")
        .mend(REMEDY)
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(checks_of(target, Standard))),
    Check::new("ai.dialect.strict", Strict)
        .because("The dialect's streams that stop early and its shuffled batches are read rightly, and none of its words for a failure is normal.")
        .mend(REMEDY)
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(async { failed_words(target)?; checks_of(target, Strict).await })),
    Check::new("ai.dialect.recordings", Strict)
        .because("Each of the dialect's recorded replies reads as its `expect` says. They hold what staging doesn't, such as counts that only a stream's first event has.")
        .mend(REMEDY)
        .mend_adapter("read the reply as the dialect's package does")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(recordings(target))),
];

/// The target that answers from the dialect.
fn on_dialect(target: &Target) -> Verdict<Target> {
    match (&target.subject.dialect, &target.subject.dialect_name) {
        (Some(_), _) if target.is_adapter() => Ok(target.clone()),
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

async fn checks_of(target: &Target, level: Level) -> Verdict {
    if target.is_adapter() {
        return skip("every check of an adapter uses its dialect");
    }
    let target = on_dialect(target)?;
    let name = target.wire(Operation::Generate).package.plain_name();
    let mut parts = Parts::default();
    for check in catalogue().filter(|check| check.on_dialect && check.level == level) {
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

async fn recordings(target: &Target) -> Verdict {
    let target = on_dialect(target)?;
    let mut count = 0;
    for operation in target.offered(&Operation::ALL) {
        let wire = target.wire(operation);
        for file in wire.recordings.iter().filter(|file| file.operation == operation) {
            // Errors have checks of their own, which ask less of a library than a mapping's `expect` does.
            let Some(mut expect) =
                file.recording.expect.clone().filter(|expect| expect.outcome != Some(ExpectedOutcome::Error))
            else {
                continue;
            };
            let observed = match target.replay(wire, file).await {
                Err(Stop::Skip(_)) => continue,
                observed => observed?,
            };
            if target.is_adapter() {
                excuse_library(&mut expect, &observed);
            }
            meets(&observed, file, &expect).map_err(|stop| of_dialect(stop, wire.package.plain_name()))?;
            count += 1;
        }
    }
    Ok(format!("{} of the dialect read as expected", several(count, "recording")))
}

/// Takes out of a mapping's `expect` what a right library may do differently.
fn excuse_library(expect: &mut Expect, observed: &Observation) {
    // It may put a refusal's wording anywhere.
    expect.refusal = None;
    if expect.outcome == Some(ExpectedOutcome::Refused) {
        expect.text = None;
    }
    let Ok(reply) = &observed.result else { return };
    let must_report_usage = observed.operation != Operation::Embed && expect.outcome == Some(ExpectedOutcome::Answered);
    if reply.usage.is_none() && !must_report_usage {
        expect.usage = None;
    }
    // A typed answer may come back as the library's own spelling of the same JSON.
    let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).ok();
    let expected_json = expect.text.as_deref().and_then(json);
    if expected_json.is_some() && expected_json == json(&reply.text) {
        expect.text = None;
    }
}
