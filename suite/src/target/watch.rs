//! Makes a call as an app's own code would, and watches the driver beneath it.
//!
//! The app validates and redacts what a driver returns, which would hide the very faults that checks look for: a
//! repaired value, a short batch, a key in an error. So a check gets both results.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::sync::Notify;
use wireproof_fake_server::Gate;
use wireproof_mapping::{Call, Operation, Outcome, Reply, Result};
use wireproof_runtime::{Ai, BoxFuture, Connection, Driven, Driver, Exchange, OnPiece};

use crate::answer::ConformanceAnswer;
use crate::observation::Observation;

/// What to watch for, beyond the result.
#[derive(Clone, Default)]
pub(super) struct Watch {
    /// Opened by the driver's first piece.
    pub gate: Option<Gate>,
    /// The call is given up when its pieces hold more words than this, or when it has taken this long.
    pub most_words: Option<usize>,
    pub most_time: Option<Duration>,
}

#[derive(Default)]
struct Seen {
    driven: Option<Driven>,
    pieces: Vec<String>,
    words: usize,
}

struct Watcher {
    inner: Arc<dyn Driver>,
    seen: Arc<Mutex<Seen>>,
    watch: Watch,
    has_run_on: Arc<Notify>,
}

impl Driver for Watcher {
    fn call<'a>(&'a self, connection: &'a Connection, call: &'a Call, on_piece: OnPiece<'a>) -> BoxFuture<'a, Driven> {
        Box::pin(async move {
            let mut collect = |piece: &str| {
                // The app may hold a piece back in case it starts the key, which is none of the driver's doing.
                self.watch.gate.iter().filter(|_| !piece.is_empty()).for_each(Gate::open);
                self.keep(piece);
                on_piece(piece);
            };
            let driven = self.inner.call(connection, call, &mut collect).await;
            lock(&self.seen).driven = Some(driven.clone());
            driven
        })
    }
}

impl Watcher {
    fn keep(&self, piece: &str) {
        let mut seen = lock(&self.seen);
        if let Some(most) = self.watch.most_words {
            let before = seen.pieces.iter().rev().find(|own| !own.is_empty());
            let is_inside = |edge: Option<char>| edge.is_some_and(|c| !c.is_whitespace());
            let goes_on = is_inside(before.and_then(|own| own.chars().last())) && is_inside(piece.chars().next());
            seen.words += piece.split_whitespace().count() - usize::from(goes_on);
            if seen.words > most {
                self.has_run_on.notify_one();
            }
        }
        seen.pieces.push(piece.to_owned());
    }
}

fn lock(seen: &Mutex<Seen>) -> MutexGuard<'_, Seen> {
    seen.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The observation, with nothing yet from the wire, and the exchange that a mapping had.
pub(super) async fn watch(ai: &Ai, call: &Call, watch: Watch) -> (Observation, Option<Exchange>) {
    let (seen, has_run_on, began) = (Arc::<Mutex<Seen>>::default(), Arc::new(Notify::new()), Instant::now());
    let most_time = watch.most_time.unwrap_or(Duration::MAX);
    let watched = ai.with_driver_inside(|inner| {
        Arc::new(Watcher { inner, seen: seen.clone(), watch, has_run_on: has_run_on.clone() })
    });
    let delivered = tokio::select! {
        biased;
        delivered = as_an_app_would(&watched, call) => Some(delivered),
        _ = tokio::time::timeout(most_time, has_run_on.notified()) => None,
    };
    let Seen { driven, pieces, .. } = std::mem::take(&mut *lock(&seen));
    let abandoned_after = delivered.is_none().then(|| began.elapsed());
    let delivered = delivered.unwrap_or_else(|| {
        let mut so_far = Reply::new(Outcome::Answered);
        so_far.text = ai.redact(&pieces.concat());
        Ok(so_far)
    });
    // The app may refuse a call before its driver hears of it.
    let driven = driven.unwrap_or_else(|| Driven::new(delivered.clone()));
    let observation = Observation {
        operation: call.op,
        has_results: call.messages.iter().any(|message| message.id.is_some()),
        pieces_join: driven.result.as_ref().is_ok_and(|reply| reply.text == pieces.concat()),
        result: driven.result,
        delivered,
        pieces,
        body: Value::Null,
        decoded: None,
        calls_by_dialect: 0,
        raw: driven.raw,
        log: driven.log,
        upstream: None,
        host: None,
        abandoned_after,
    };
    (observation, driven.exchange)
}

/// `generate` sends the schema of a Rust type, and `embed` names no model. Other calls take the way that both wrap.
async fn as_an_app_would(ai: &Ai, call: &Call) -> Result<Reply> {
    match call.op {
        Operation::Generate if ConformanceAnswer::is_asked_by(call) => {
            let typed = ai.generate::<ConformanceAnswer>(call.clone()).await?;
            let mut reply = Reply::new(typed.outcome);
            reply.value = typed.value.map(|answer| json!(answer));
            (reply.text, reply.refusal, reply.usage) = (typed.text, typed.refusal, typed.usage);
            Ok(reply)
        }
        Operation::Stream => ai.stream(call.clone(), |_| ()).await,
        Operation::Embed if call.model.is_none() => {
            let mut reply = Reply::new(Outcome::Answered);
            reply.vectors = Some(ai.with_dimensions(call.dimensions).embed(&call.texts).await?);
            Ok(reply)
        }
        _ => ai.call(call, &mut |_| ()).await,
    }
}
