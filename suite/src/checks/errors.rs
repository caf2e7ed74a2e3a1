//! A provider's failures.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use wireproof_fake_server::{Received, Responder};
use wireproof_mapping::Level::{Standard, Strict};
use wireproof_mapping::Operation::{self, Generate, Stream};
use wireproof_mapping::{Endpoint, Outcome};
use wireproof_recordings::ExpectedOutcome;
use wireproof_stand_in::{DecodedReply, Failure, RecordedWire, RecordingFile, Script};

use super::calls::{nonce, ordinary, plain};
use crate::check::{Check, Need};
use crate::finding::{Verdict, described, quoted, skip};
use crate::observation::{Observation, printed};
use crate::target::Target;

const RETRY_AFTER: u64 = 2;
/// Timers and clocks may differ by this much, and a delay that was obeyed must never look short.
const CLOCK_SLACK: Duration = Duration::from_millis(100);

pub(super) const CHECKS: &[Check] = &[
    Check::new("ai.errors.status", Standard)
        .because("An error status is an error with that status and the provider's own message, for every operation.")
        .mend("read the body of an error reply, and pass on its status and message")
        .mend_endpoint("pass the upstream's status and message on, in the front wire's shape of an error")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(status(target)))
        .on_dialect(),
    Check::new("ai.errors.in_body", Standard)
        .because("An error inside a reply with status 200, where the provider or its gateways send one, is an error with the provider's whole message.")
        .mend("mark such a body under `failed_when`")
        .mend_adapter("the library must raise an error with the provider's message; if it doesn't, list this as a known failure")
        .mend_endpoint("give an error inside the upstream's reply to the client as an error, with its message")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(in_body(target)))
        .on_dialect(),
    Check::new("ai.errors.in_stream", Standard)
        .because("An error event in the middle of a stream is an error with the provider's message.")
        .mend("mark such an event under `failed_when` in [ai.stream]")
        .mend_adapter("print an error with the provider's message when an event holds one")
        .mend_endpoint("give an error in the upstream's stream to the client as an error event, with its message")
        .needs(&[Need::Upstream, Need::Offers(Stream)])
        .runs(|target| Box::pin(inside(target, Stream, "an error inside a stream")))
        .on_dialect(),
    Check::new("ai.errors.retry_after", Strict)
        .because("After a 429 with `Retry-After`, where the provider sends one, nothing is sent before that delay, or the error tells the caller the delay.")
        .mend("wait for `Retry-After` before retrying, or give it as `retry_after` in the error's details")
        .mend_endpoint("pass `Retry-After` on under that name, or wait for it before trying again")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(retry_after(target))),
];

/// A check that expects an error would pass a driver that always gives one, so the same call must first succeed.
async fn control(target: &Target, operation: Operation) -> Verdict<()> {
    let what = format!("the same {operation} call without a failure");
    target.ask(&plain(operation), &ordinary(operation)).await?.reads(Outcome::Answered, &what).map(drop)
}

pub(super) fn keeps_message(observed: &Observation, failure: &Failure, what: &str) -> Verdict<()> {
    let key = format!("ai.{}.failed_when", observed.operation);
    let error = observed.fails(what).map_err(|stop| stop.at(&key))?;
    // It is about the gateway's own key, and may quote that.
    let may_be_hidden = observed.is_through_gateway() && matches!(failure.status, 401 | 403);
    if may_be_hidden || printed(&observed.result).to_string().contains(&failure.message) {
        return Ok(());
    }
    let stop = observed.finding(
        format!("{what} loses the provider's message"),
        quoted(&failure.message),
        quoted(&error.message),
    );
    Err(stop.at(if failure.status == 200 { &key } else { "provider.error" }))
}

pub(super) fn keeps_status(observed: &Observation, status: u16, what: &str) -> Verdict<()> {
    let named = observed.fails(what)?.status();
    let is_passed_on = |named| observed.is_through_gateway() && is_fair_translation(status, named);
    if status == 200 || named.is_some_and(|named| named == u64::from(status) || is_passed_on(named)) {
        return Ok(());
    }
    let actual = named.map_or_else(|| "none".to_owned(), |status| status.to_string());
    Err(observed.finding(format!("{what} loses its status"), status, actual))
}

/// Whether a gateway's status tells its client what the upstream's did: whose fault it is, and whether to try again.
fn is_fair_translation(upstream: u16, told: u64) -> bool {
    match upstream {
        // These are about the gateway's own account and settings, or have no counterpart in most APIs.
        401..=404 | 408 | 430..=499 => told >= 400,
        429 => told == 429,
        500.. => told >= 500,
        _ => (400..500).contains(&told) && told != 429,
    }
}

async fn status(target: &Target) -> Verdict {
    for operation in target.offered(&Operation::ALL) {
        control(target, operation).await?;
        let statuses: &[u16] =
            if operation == target.subject.package.first_operation() { &[400, 401, 500] } else { &[400] };
        for status in statuses {
            let failure = Failure::new(*status, format!("The provider says no to {}", nonce(&mut target.random())));
            let observed = target.ask(&plain(operation), &Script::error(failure.clone())).await?;
            let what = format!("HTTP {status} to a call of {operation}");
            keeps_message(&observed, &failure, &what)?;
            keeps_status(&observed, *status, &what)?;
        }
    }
    Ok("errors carry their status and message".to_owned())
}

async fn in_body(target: &Target) -> Verdict {
    let whole = target.offered(&[Generate, Operation::Embed]).first().copied().unwrap_or_default();
    inside(target, whole, "an error inside a 200").await
}

async fn inside(target: &Target, operation: Operation, what: &str) -> Verdict {
    if !is_known_to_fail_inside(target.wire(operation), target.endpoint(operation)?) {
        return skip(format!("nothing shows that the provider sends {what}"));
    }
    control(target, operation).await?;
    // A parser that chokes on the body quotes a short stretch of it, which must not pass for the message.
    let word = nonce(&mut target.random());
    let message = format!(
        "The provider could not finish the request {word} because the model behind it stopped responding for longer than is allowed"
    );
    let failure = Failure::new(200, message);
    keeps_message(&target.ask(&plain(operation), &Script::error(failure.clone())).await?, &failure, what)?;
    Ok(format!("{what} carries its message"))
}

/// Whether a mark, a recording or the reply's type shows a failure inside a 200 on this wire.
fn is_known_to_fail_inside(wire: &RecordedWire, endpoint: &Endpoint) -> bool {
    let shows_one = |(file, decoded): (&RecordingFile, &DecodedReply)| {
        // An answer that only ends with a word for a failure has no message to keep.
        let is_word_alone = endpoint
            .finish
            .iter()
            .any(|finish| decoded.select(&finish.at).any(|word| finish.failed.iter().any(|failed| word == failed)));
        let is_error = file.expected_outcome() == Some(ExpectedOutcome::Error) && !is_word_alone;
        file.has_success_status() && (is_error || decoded.frames.iter().any(|frame| frame.failure))
    };
    let types = wire.mapping.types.as_ref().zip(endpoint.reply_type.as_ref());
    !endpoint.failed_when.is_empty()
        || wire.replies(endpoint).any(shows_one)
        || types.is_some_and(|(types, reply)| types.lists(reply, "error"))
}

async fn retry_after(target: &Target) -> Verdict {
    let operation = target.subject.package.first_operation();
    // A provider's own library need not read a header that the provider never sends.
    let names_a_wait = |file: &RecordingFile| file.recording.response.headers.contains_key("retry-after");
    if target.has_foreign_code() && !target.wire(operation).recordings.iter().any(names_a_wait) {
        return skip("nothing shows that the provider sends Retry-After");
    }
    let mut failure = Failure::new(429, "Slow down");
    failure.retry_after = Some(RETRY_AFTER);
    control(target, operation).await?;
    let limited = target.responder(operation, Script::error(failure));
    let answer = target.responder(operation, ordinary(operation));
    let was_limited = AtomicBool::new(false);
    let responder = move |request: &Received| {
        if was_limited.swap(true, Ordering::Relaxed) { answer.respond(request) } else { limited.respond(request) }
    };
    let observed = target.exchange(&plain(operation), responder).await?;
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
