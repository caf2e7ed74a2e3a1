//! How the provider's replies have moved since they were recorded.

use wireproof_mapping::Level::Minimum;
use wireproof_mapping::{Cause, Error, Shape};

use crate::check::{Check, Need};
use crate::finding::{Verdict, several, skip};
use crate::observation::unread;
use crate::report::Report;
use crate::target::Target;

const DRIFT: &str = Report::DRIFT;
const MOST_NOTES: usize = 40;

pub(super) const CHECKS: &[Check] = &[Check::new("ai.drift.types", Minimum)
    .because("Every live reply can be decoded, and no mapped member of it breaks the package's types. Any other change of shape since the recording is a note.")
    .mend("mend types.json and the mapping, then record again with `wireproof package record`")
    .needs(&[Need::RealHost, Need::Package])
    .runs(|target| Box::pin(types(target)))];

async fn types(target: &Target) -> Verdict {
    let Some(own) = &target.subject.own else { return skip("an adapter's replies aren't seen") };
    let mut changes: Vec<(String, Vec<&str>)> = vec![];
    let mut broken = None;
    for (standard, observed) in target.run_actions().await? {
        // A reply that can't be decoded has no types to judge, and must not pass for one that fits them.
        let is_damage =
            |error: &&Error| matches!(error.cause, Some(Cause::WrongType { .. })) || observed.decoded.is_none();
        broken = broken.or(observed
            .result
            .as_ref()
            .err()
            .filter(is_damage)
            .map(|error| unread(error, standard.operation(), standard.name(), "a reply")));
        let recorded = own
            .standard(standard)
            .zip(own.endpoint(standard.operation()))
            .and_then(|(file, endpoint)| file.decoded(endpoint));
        let Some((old, new)) = recorded.zip(observed.decoded.as_ref()) else { continue };
        for change in Shape::changes(&Shape::of(old.values()), &Shape::of(new.values())) {
            match changes.iter_mut().find(|(known, _)| *known == change) {
                Some((_, replies)) => replies.push(standard.name()),
                None => changes.push((change, vec![standard.name()])),
            }
        }
    }
    let count = changes.len();
    for (change, replies) in changes.iter().take(MOST_NOTES) {
        target.note(format!("{DRIFT}{}: {change}", replies.join(", ")));
    }
    if count > MOST_NOTES {
        target.note(format!("{DRIFT}{} more places", count - MOST_NOTES));
    }
    broken
        .map_or_else(|| Ok(format!("mapped members fit the types; {} in other shapes", several(count, "change"))), Err)
}
