//! A dialect's replies: evidence that the package under test had no hand in.

use wireproof_mapping::Level::{self, Minimum, Standard, Strict};
use wireproof_mapping::Operation;
use wireproof_recordings::ExpectedOutcome;

use super::recordings::meets;
use crate::catalogue::{Check, catalogue};
use crate::finding::{Parts, Stop, Verdict, finding, several, skip};
use crate::rig::Rig;

const REMEDY: &str =
    "read the reply as the dialect's package does, or remove `dialect` if the provider's wire is another";

pub(super) const CHECKS: &[Check] = &[
    Check::new("ai.dialect.cases", Minimum)
        .because("The six cases pass on the dialect's replies too, marked by the dialect's own mapping.")
        .mend(REMEDY)
        .offline(|rig| Box::pin(checks_of(rig, Minimum))),
    Check::new("ai.dialect.standard", Standard)
        .because("The dialect's streamed refusals, cut-offs and usage, its thinking, errors and batches are read rightly.")
        .mend(REMEDY)
        .offline(|rig| Box::pin(checks_of(rig, Standard))),
    Check::new("ai.dialect.strict", Strict)
        .because("The dialect's streams that stop early and its shuffled batches are read rightly, and none of its words for a failure is normal.")
        .mend(REMEDY)
        .offline(|rig| Box::pin(async { failed_words(rig)?; checks_of(rig, Strict).await })),
    Check::new("ai.dialect.recordings", Strict)
        .because("Each of the dialect's recorded replies reads as its `expect` says. They hold what staging doesn't, such as counts that only a stream's first event has.")
        .mend(REMEDY)
        .mend_adapter("read the reply as the dialect's package does")
        .offline(|rig| Box::pin(recordings(rig))),
];

/// The rig that answers from the dialect.
fn on_dialect(rig: &Rig) -> Verdict<Rig> {
    match (&rig.subject.dialect, &rig.subject.dialect_name) {
        (Some(_), _) if rig.is_adapter() => Ok(rig.clone()),
        (Some(dialect), _) => Ok(rig.on(dialect)),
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

async fn checks_of(rig: &Rig, level: Level) -> Verdict {
    if rig.is_adapter() {
        return skip("every check of an adapter uses its dialect");
    }
    let rig = on_dialect(rig)?;
    let name = rig.wire(Operation::Generate).package.plain_name();
    let mut parts = Parts::default();
    for run in catalogue().filter(|check| check.on_dialect && check.level == level).filter_map(|check| check.offline) {
        let verdict = run(&rig).await.map_err(|stop| of_dialect(stop, name));
        parts.add(verdict.map(|_| format!("the replies of {name} are read rightly")))?;
    }
    parts.verdict()
}

fn failed_words(rig: &Rig) -> Verdict<()> {
    let Some(dialect) = &rig.subject.dialect else { return Ok(()) };
    for operation in Operation::ALL {
        let own = rig.subject.endpoint(operation).and_then(|own| own.finish.as_ref());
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

async fn recordings(rig: &Rig) -> Verdict {
    let rig = on_dialect(rig)?;
    let mut count = 0;
    for operation in rig.offered(&Operation::ALL) {
        let wire = rig.wire(operation);
        for sample in wire.samples.iter().filter(|sample| sample.operation == operation) {
            // Errors have checks of their own, which ask less of a library than a mapping's `expect` does.
            let Some(mut expect) =
                sample.recording.expect.clone().filter(|expect| expect.outcome != Some(ExpectedOutcome::Error))
            else {
                continue;
            };
            let seen = match rig.replay(wire, sample).await {
                Err(Stop::Skip(_)) => continue,
                seen => seen?,
            };
            if rig.is_adapter() {
                // A library may put a refusal's wording anywhere, and need not report an embedding's usage.
                expect.refusal = None;
                expect.text.take_if(|_| expect.outcome == Some(ExpectedOutcome::Refused));
                let has_none = seen.result.as_ref().is_ok_and(|reply| reply.usage.is_none());
                expect.usage.take_if(|_| {
                    has_none && (operation == Operation::Embed || expect.outcome != Some(ExpectedOutcome::Answered))
                });
                // A typed answer may come back as the library's own spelling of the same JSON.
                let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).ok();
                expect.text.take_if(|text| {
                    seen.result.as_ref().is_ok_and(|reply| json(text).is_some() && json(text) == json(&reply.text))
                });
            }
            meets(&seen, sample, &expect).map_err(|stop| of_dialect(stop, wire.package.plain_name()))?;
            count += 1;
        }
    }
    Ok(format!("{} of the dialect read as expected", several(count, "recording")))
}
