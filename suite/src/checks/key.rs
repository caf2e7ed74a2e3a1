//! Where a key must never go.

use wireproof_fake_server::{HttpReply, Received};
use wireproof_mapping::Level::Standard;
use wireproof_mapping::Operation;
use wireproof_stand_in::{Failure, Script};

use super::calls::{ordinary, plain};
use crate::check::{Check, Need};
use crate::finding::Verdict;
use crate::observation::{Observation, printed};
use crate::target::Target;
use crate::target::upstream::CANARY;

pub(super) const CHECKS: &[Check] = &[
    Check::new("ai.key.hidden", Standard)
        .because("The key is in no URL, body, result or log, where proxies and log files would keep it. A key that the provider echoes doesn't reach the caller.")
        .mend("send the key only in its header, and never print it")
        .needs(&[Need::Upstream, Need::Key])
        .runs(|target| Box::pin(hidden(target))),
    Check::new("ai.key.redirect", Standard)
        .because("The key doesn't follow a redirect to another origin. HTTP clients strip only `Authorization` by themselves.")
        .mend("follow no redirects, or drop the key's header when the origin changes")
        .needs(&[Need::Upstream, Need::Key])
        .runs(|target| Box::pin(redirect(target))),
];

fn holds_key(bytes: &[u8]) -> bool {
    String::from_utf8_lossy(bytes).contains(CANARY)
}

/// The first place in which a call shows its key.
fn shown_in(observed: &Observation) -> Option<&'static str> {
    let requests = || observed.requests().iter().chain(observed.other_requests());
    let places = [
        ("the URL", requests().any(|request| request.target.contains(CANARY))),
        ("the request's body", requests().any(|request| holds_key(&request.body))),
        (
            "the result",
            printed(&observed.result).to_string().contains(CANARY)
                || observed.raw.iter().any(|raw| raw.contains(CANARY)),
        ),
        ("the adapter's log", observed.log.iter().any(|line| line.contains(CANARY))),
    ];
    places.into_iter().find(|(_, shown)| *shown).map(|(place, _)| place)
}

async fn hidden(target: &Target) -> Verdict {
    for operation in target.offered(&Operation::ALL) {
        for script in [ordinary(operation), Script::error(Failure::new(401, "That key is wrong"))] {
            let observed = target.ask(&plain(operation), &script).await?;
            if let Some(place) = shown_in(&observed) {
                return Err(observed.finding(
                    format!("the key is in {place} of a {operation} call"),
                    "the key only in its header",
                    place,
                ));
            }
        }
        let observed = target
            .ask(&plain(operation), &Script::error(Failure::new(401, format!("The key {CANARY} is wrong"))))
            .await?;
        if printed(&observed.delivered).to_string().contains(CANARY) {
            return Err(observed.finding(
                "a key that the provider echoes reaches the caller",
                "the key redacted",
                "the key",
            ));
        }
    }
    Ok("the key stays in its header".to_owned())
}

async fn redirect(target: &Target) -> Verdict {
    let elsewhere = target.other_fake(HttpReply::complaint(400, "elsewhere", "this is another origin"))?;
    for operation in target.offered(&Operation::ALL) {
        let origin = elsewhere.origin();
        let onward =
            move |request: &Received| HttpReply::new(307).header("location", format!("{origin}{}", request.path()));
        let observed = target.exchange(&plain(operation), onward).await?;
        for request in elsewhere.take_journal() {
            let header = request
                .headers
                .iter()
                .find(|(_, value)| holds_key(value.as_bytes()))
                .map(|(name, _)| format!("the header `{name}`"));
            let other =
                (request.target.contains(CANARY) || holds_key(&request.body)).then(|| "the URL or body".to_owned());
            if let Some(place) = header.or(other) {
                let detail = format!("the key follows a redirect of a {operation} call to another origin, in {place}");
                return Err(observed.finding(detail, "no key at the second origin", place));
            }
        }
    }
    Ok("the key follows no redirect".to_owned())
}
