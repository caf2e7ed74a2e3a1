//! A provider's failures.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use wireproof_fake_server::{Received, Responder};
use wireproof_mapping::Level::{Standard, Strict};
use wireproof_mapping::Operation::{self, Embed, Generate, Stream};
use wireproof_stand_in::{Failure, Script};

use super::calls::{nonce, ordinary, plain};
use crate::check::{Check, Need};
use crate::finding::{Verdict, described, quoted};
use crate::observation::printed;
use crate::target::Target;

const RETRY_AFTER: u64 = 2;
/// Timers and clocks may differ by this much, and a delay that was obeyed must never look short.
const CLOCK_SLACK: Duration = Duration::from_millis(100);

pub(super) const CHECKS: &[Check] = &[
    Check::new("ai.errors.status", Standard)
        .because("An error status is an error with that status and the provider's own message, for every operation.")
        .mend("read the body of an error reply, and pass on its status and message")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(status(target)))
        .on_dialect(),
    Check::new("ai.errors.in_body", Standard)
        .because("An error inside a reply with status 200, as gateways send, is an error with the provider's message.")
        .mend("mark such a body under `failed_when`")
        .mend_adapter("print an error with the provider's message when a body holds one")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(inside(target, Generate, "an error inside a 200")))
        .on_dialect(),
    Check::new("ai.errors.in_stream", Standard)
        .because("An error event in the middle of a stream is an error with the provider's message.")
        .mend("mark such an event under `failed_when` in [ai.stream]")
        .mend_adapter("print an error with the provider's message when an event holds one")
        .needs(&[Need::Upstream, Need::Offers(Stream)])
        .runs(|target| Box::pin(inside(target, Stream, "an error inside a stream")))
        .on_dialect(),
    Check::new("ai.errors.retry_after", Strict)
        .because("After a 429 with `Retry-After`, nothing is sent before that delay, or the error tells the caller the delay.")
        .mend("wait for `Retry-After` before retrying, or give it as `retry_after` in the error's details")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(retry_after(target))),
];

/// Makes a call that fails, and requires the provider's message and status in its error.
async fn carries_message(target: &Target, operation: Operation, status: u16, what: &str) -> Verdict<()> {
    let message = format!("The provider says no to {}", nonce(&mut target.random()));
    let observed = target.ask(&plain(operation), &Script::error(Failure::new(status, &message))).await?;
    let key = format!("ai.{operation}.failed_when");
    let error = observed.fails(what).map_err(|stop| stop.at(&key))?;
    if !printed(&observed.result).to_string().contains(&message) {
        let stop =
            observed.finding(format!("{what} loses the provider's message"), quoted(&message), quoted(&error.message));
        return Err(stop.at(if status == 200 { &key } else { "provider.error" }));
    }
    let named = error.status();
    if status != 200 && named != Some(status.into()) {
        let actual = named.map_or_else(|| "none".to_owned(), |status| status.to_string());
        return Err(observed.finding(format!("{what} loses its status"), status, actual));
    }
    Ok(())
}

async fn status(target: &Target) -> Verdict {
    for (operation, status) in [(Generate, 400), (Generate, 401), (Generate, 500), (Stream, 400), (Embed, 400)] {
        if target.endpoint(operation).is_ok() {
            carries_message(target, operation, status, &format!("HTTP {status} to a {operation} call")).await?;
        }
    }
    Ok("errors carry their status and message".to_owned())
}

async fn inside(target: &Target, operation: Operation, what: &str) -> Verdict {
    carries_message(target, operation, 200, what).await?;
    Ok(format!("{what} carries its message"))
}

async fn retry_after(target: &Target) -> Verdict {
    let mut failure = Failure::new(429, "Slow down");
    failure.retry_after = Some(RETRY_AFTER);
    target.rehearse(Generate, &ordinary(Generate))?;
    let limited = target.responder(Generate, Script::error(failure));
    let answer = target.responder(Generate, ordinary(Generate));
    let was_limited = AtomicBool::new(false);
    let responder = move |request: &Received| {
        if was_limited.swap(true, Ordering::Relaxed) { answer.respond(request) } else { limited.respond(request) }
    };
    let observed = target.exchange(&plain(Generate), responder, &mut |_| ()).await?;
    let wanted = format!("a wait of {RETRY_AFTER} s, or an error with `retry_after` {RETRY_AFTER}");
    if let [first, second, ..] = observed.requests() {
        if second.at.duration_since(first.at) + CLOCK_SLACK < Duration::from_secs(RETRY_AFTER) {
            return Err(observed.finding("a 429 is retried before its Retry-After", wanted, "an earlier retry"));
        }
        return Ok("Retry-After is obeyed".to_owned());
    }
    let told = observed.fails("HTTP 429")?.retry_after();
    if told != Some(RETRY_AFTER as f64) {
        return Err(observed.finding(
            "a 429's Retry-After is neither obeyed nor passed on",
            wanted,
            described(&observed.result),
        ));
    }
    Ok("Retry-After is passed on".to_owned())
}
