//! Makes a call as an app's own code would, and watches the driver beneath it.
//!
//! The app validates and redacts what a driver returns, which would hide the very faults that checks look for: a
//! repaired value, a short batch, a key in an error. So a check gets both results.

use std::sync::{Arc, Mutex, PoisonError};

use serde_json::{Value, json};
use wireproof_fake_server::Gate;
use wireproof_mapping::{Call, Operation, Outcome, Reply, Result};
use wireproof_runtime::{Ai, BoxFuture, Connection, Driven, Driver, Exchange, OnPiece};

use crate::answer::ConformanceAnswer;
use crate::observation::Observation;

/// A driver's result, and the pieces that it gave.
type Output = (Driven, Vec<String>);

struct Watcher {
    inner: Arc<dyn Driver>,
    output: Arc<Mutex<Option<Output>>>,
    gate: Option<Gate>,
}

impl Driver for Watcher {
    fn call<'a>(&'a self, connection: &'a Connection, call: &'a Call, on_piece: OnPiece<'a>) -> BoxFuture<'a, Driven> {
        Box::pin(async move {
            let mut pieces = vec![];
            let mut collect = |piece: &str| {
                // The app may hold a piece back in case it starts the key, which is none of the driver's doing.
                self.gate.iter().filter(|_| !piece.is_empty()).for_each(Gate::open);
                pieces.push(piece.to_owned());
                on_piece(piece);
            };
            let driven = self.inner.call(connection, call, &mut collect).await;
            *self.output.lock().unwrap_or_else(PoisonError::into_inner) = Some((driven.clone(), pieces));
            driven
        })
    }
}

/// The observation, with nothing yet from the wire, and the exchange that a mapping had.
/// The driver's first piece opens `gate`.
pub(super) async fn watch(ai: &Ai, call: &Call, gate: Option<Gate>) -> (Observation, Option<Exchange>) {
    let output = Arc::new(Mutex::new(None));
    let watched = ai.with_driver_inside(|inner| Arc::new(Watcher { inner, output: output.clone(), gate }));
    let delivered = as_an_app_would(&watched, call).await;
    let output = output.lock().unwrap_or_else(PoisonError::into_inner).take();
    // The app may refuse a call before its driver hears of it.
    let (driven, pieces) = output.unwrap_or_else(|| (Driven::new(delivered.clone()), vec![]));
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
