//! Where a key must never go.

use wireproof_fake_server::{FakeServer, Received, Reply};
use wireproof_mapping::Level::Standard;
use wireproof_mapping::Operation;

use super::calls::{ordinary, plain};
use crate::catalogue::Check;
use crate::finding::{Stop, Verdict, skip};
use crate::rig::{CANARY, Rig};
use crate::seen::{Seen, printed};
use crate::stage::{Failure, Script};

pub(super) const CHECKS: &[Check] = &[
    Check::new("ai.key.hidden", Standard)
        .because("The key is in no URL, body, result or log, where proxies and log files would keep it. A key that the provider echoes doesn't reach the caller.")
        .mend("send the key only in its header, and never print it")
        .offline(|rig| Box::pin(hidden(rig))),
    Check::new("ai.key.redirect", Standard)
        .because("The key doesn't follow a redirect to another origin. HTTP clients strip only `Authorization` by themselves.")
        .mend("follow no redirects, or drop the key's header when the origin changes")
        .offline(|rig| Box::pin(redirect(rig))),
];

fn require_key(rig: &Rig) -> Verdict<()> {
    let credential = &rig.subject.primary.package.manifest().provider.credential;
    credential.header_for(CANARY).map_or_else(|| skip("the provider takes no key"), |_| Ok(()))
}

fn holds_key(bytes: &[u8]) -> bool {
    String::from_utf8_lossy(bytes).contains(CANARY)
}

/// The first place in which a call shows its key.
fn shown_in(seen: &Seen) -> Option<&'static str> {
    let places = [
        ("the URL", seen.requests.iter().any(|request| request.target.contains(CANARY))),
        ("the request's body", seen.requests.iter().any(|request| holds_key(&request.body))),
        (
            "the result",
            printed(&seen.result).to_string().contains(CANARY) || seen.raw.iter().any(|raw| raw.contains(CANARY)),
        ),
        ("the adapter's log", seen.log.iter().any(|line| line.contains(CANARY))),
    ];
    places.into_iter().find(|(_, shown)| *shown).map(|(place, _)| place)
}

async fn hidden(rig: &Rig) -> Verdict {
    require_key(rig)?;
    for operation in rig.offered(&Operation::ALL) {
        for script in [ordinary(operation), Script::error(Failure::new(401, "That key is wrong"))] {
            let seen = rig.ask(&plain(operation), &script).await?;
            if let Some(place) = shown_in(&seen) {
                return Err(seen.finding(
                    format!("the key is in {place} of a {operation} call"),
                    "the key only in its header",
                    place,
                ));
            }
        }
        let seen =
            rig.ask(&plain(operation), &Script::error(Failure::new(401, format!("The key {CANARY} is wrong")))).await?;
        if printed(&seen.checked).to_string().contains(CANARY) {
            return Err(seen.finding(
                "a key that the provider echoes reaches the caller",
                "the key redacted",
                "the key",
            ));
        }
    }
    Ok("the key stays in its header".to_owned())
}

async fn redirect(rig: &Rig) -> Verdict {
    require_key(rig)?;
    let elsewhere = FakeServer::start(Reply::complaint(400, "elsewhere", "this is another origin"))
        .map_err(|error| Stop::Abort(crate::rig::no_fake(&error)))?;
    for operation in rig.offered(&Operation::ALL) {
        let origin = elsewhere.origin();
        let onward =
            move |request: &Received| Reply::new(307).header("location", format!("{origin}{}", request.path()));
        let seen = rig.exchange(&rig.bench.ai, &plain(operation), onward, &mut |_| ()).await?;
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
                return Err(seen.finding(detail, "no key at the second origin", place));
            }
        }
    }
    Ok("the key follows no redirect".to_owned())
}
