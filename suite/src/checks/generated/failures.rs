//! Rounds in which the provider or the connection fails.

use std::sync::atomic::{AtomicBool, Ordering};

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::Union;
use wireproof_fake_server::{End, Received, Responder};
use wireproof_mapping::Operation::{self, Embed, Generate, Stream};
use wireproof_mapping::Outcome;
use wireproof_stand_in::{Failure, ReadCall, Script};

use super::ground::{any_of, build_on, holds};
use crate::checks::calls::{ordinary, plain};
use crate::checks::embedding::returns;
use crate::checks::errors::{keeps_message, keeps_status};
use crate::finding::{Verdict, shown, skip};
use crate::observation::Observation;
use crate::rounds::{Round, play};
use crate::target::Target;

pub(super) const FAILURES: &str = "ai.errors.generated";
const USUAL_STATUSES: [u16; 13] = [400, 401, 402, 403, 404, 408, 413, 422, 429, 500, 502, 503, 529];
/// HTTP clients act on these themselves, and their caller never sees them.
const NOT_FOR_CALLERS: [u16; 2] = [407, 421];
/// What a proxy or a load balancer in front of any provider may send.
const FOREIGN_BODIES: [(&str, &[u8]); 8] = [
    ("text/html", b"<html><head><title>Bad Gateway</title></head><body><h1>Bad Gateway</h1></body></html>"),
    ("text/plain", b"upstream connect error"),
    ("text/plain", b""),
    ("application/json", b""),
    ("application/json", br#"{"error":"The route is closed"}"#),
    ("application/json", br#"{"detail":[{"msg":"The route is closed"}]}"#),
    ("application/json", br#"{"error":{"message":"The route is cl"#),
    ("text/html; charset=iso-8859-1", b"<p>Acc\xe8s refus\xe9</p>"),
];

pub(super) async fn failures(target: &Target) -> Verdict {
    build_on(target, "ai.errors.status").await?;
    // A library may stream in order to generate, so this holds for both.
    let sees_an_early_end = target.require(Stream).is_err() || holds(target, "ai.stream.early_end").await?;
    let mut operations = vec![];
    for operation in target.offered(&Operation::ALL) {
        let (fails_inside, sees_the_end) = match operation {
            Generate => (holds(target, "ai.errors.in_body").await?, sees_an_early_end),
            Stream => (holds(target, "ai.errors.in_stream").await?, sees_an_early_end),
            _ => (false, true),
        };
        if target.rehearse(operation, &ordinary(operation)).is_ok() {
            operations.push((operation, fails_inside, sees_the_end));
        }
    }
    if operations.is_empty() {
        return skip("no answer can be staged");
    }
    let generator =
        move || any_of(operations.into_iter().map(|(operation, inside, end)| rounds(operation, inside, end)));
    play(target, FAILURES, generator, |target, round| Box::pin(judge(target, round))).await
}

fn rounds(operation: Operation, fails_inside: bool, sees_the_end: bool) -> impl Strategy<Value = Round> {
    let message = || (0..1000_u32).prop_map(|number| format!("Trouble number {number} at the provider"));
    let status = prop_oneof![3 => select(&USUAL_STATUSES[..]), 1 => 400..600_u16];
    let body = proptest::option::of(select(&FOREIGN_BODIES[..]));
    let by_status = (status, message(), body).prop_map(|(status, message, body)| {
        let mut script =
            Script::error(Failure::new(if NOT_FOR_CALLERS.contains(&status) { 400 } else { status }, message));
        script.variation.error_body = body.map(|(content_type, bytes)| (content_type, bytes.to_vec()));
        // So that a library which retries need not wait. HTTP allows a date too, but no provider is seen to send one.
        script.variation.headers = vec![("retry-after-ms", "5"), ("retry-after", "0")];
        script
    });
    // A whole reply is broken whichever way it ends, but a stream that closes looks complete to HTTP.
    let ends = if sees_the_end { vec![End::Abort, End::Complete] } else { vec![End::Abort] };
    let broken = (0..1000_usize, select(ends)).prop_map(move |at| {
        let mut script = ordinary(operation);
        script.variation.broken_at = Some(at);
        script
    });
    let mut kinds = vec![(6, by_status.boxed()), (3, broken.boxed())];
    if fails_inside {
        kinds.push((1, message().prop_map(|message| Script::error(Failure::new(200, message))).boxed()));
    }
    (Union::new_weighted(kinds), any::<bool>()).prop_map(move |(script, recovers)| {
        let call = if operation == Embed { plain(operation) } else { plain(operation).instructions("Be brief.") };
        Round { later: recovers.then(|| ordinary(operation)), ..Round::new(call, script) }
    })
}

async fn judge(target: &Target, round: &Round) -> Verdict<()> {
    judge_failure(target, round).await?;
    // A failure may leave something behind, such as half an answer or a dead connection.
    let next = ordinary(round.call.op);
    is_the_answer(&target.ask(&round.call, &next).await?, &next, "the answer to the call after a failed one")
}

async fn judge_failure(target: &Target, round: &Round) -> Verdict<()> {
    let (call, operation) = (&round.call, round.call.op);
    let first = target.responder(operation, round.script.clone());
    let later = target.responder(operation, round.later.clone().unwrap_or_else(|| round.script.clone()));
    let has_failed = AtomicBool::new(false);
    let responder = move |request: &Received| {
        if has_failed.swap(true, Ordering::Relaxed) { later.respond(request) } else { first.respond(request) }
    };
    let mut observed = target.exchange(call, responder).await?;
    if observed.requests().len() > 1 {
        // After a part of an answer, a library may ask for the rest. After an error there is only the same to ask.
        if round.script.error.is_some() {
            sends_the_same_again(&observed)?;
        }
        if let Some(later) = &round.later {
            observed.set_placed(target.rehearse(operation, later)?);
            return is_the_answer(&observed, later, "the answer to a retry");
        }
    }
    let Some(failure) = &round.script.error else {
        return observed.fails(&format!("a {operation} reply that stops before its end")).map(drop);
    };
    let what = format!("HTTP {} to a call of {operation}", failure.status);
    keeps_status(&observed, failure.status, &what)?;
    // A library may round a wait up to a second.
    if let Some(seconds) = observed.fails(&what)?.retry_after().filter(|seconds| *seconds > 1.0) {
        return Err(observed.finding(
            format!("{what} asks for a wait of 5 ms, which reads as {seconds} s"),
            0.005,
            seconds,
        ));
    }
    if round.script.variation.error_body.is_none() { keeps_message(&observed, failure, &what) } else { Ok(()) }
}

fn sends_the_same_again(observed: &Observation) -> Verdict<()> {
    let mut calls = observed.read_calls().iter().map(ReadCall::to_json);
    let Some(first) = calls.next() else { return Ok(()) };
    match calls.find(|later| *later != first) {
        Some(other) => {
            Err(observed.finding("a retry sends another call than the first request did", shown(&first), shown(&other)))
        }
        None => Ok(()),
    }
}

fn is_the_answer(observed: &Observation, script: &Script, what: &str) -> Verdict<()> {
    match &script.vectors {
        Some(vectors) => returns(observed, vectors, what),
        None => observed.reads_text(Outcome::Answered, what).map(drop),
    }
}
