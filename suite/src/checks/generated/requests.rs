//! Rounds of conversations.

use proptest::prelude::*;
use proptest::sample::select;
use wireproof_mapping::Operation;
use wireproof_mapping::{Call, Outcome};

use super::ground::{any_of, build_on};
use crate::checks::calls::{TEXT_OPERATIONS, ordinary};
use crate::finding::{Verdict, skip};
use crate::observation::Observation;
use crate::rounds::{Round, calls, play};
use crate::same_call::{carries_key, same_conversation, same_limit, same_model, same_schema};
use crate::target::Target;
use crate::target::upstream::CANARY;

pub(super) const CONVERSATIONS: &str = "ai.request.generated";
const OTHER_PATH: &str = "/team-2";

pub(super) async fn conversations(target: &Target) -> Verdict {
    if target.reading_wire(target.answering()).reads().is_none() {
        return skip("the package doesn't say how its provider reads a request");
    }
    build_on(target, "ai.request.messages").await?;
    let of_each = |operation| (operation, target.rejects(operation), models(target, operation));
    let operations: Vec<_> = target.offered(TEXT_OPERATIONS).into_iter().map(of_each).collect();
    if target.front().is_some() {
        let rounds = |(operation, rejects, _)| {
            calls::conversation(operation, rejects).prop_map(move |call| Round::new(call, ordinary(operation)))
        };
        let generator = move || any_of(operations.into_iter().map(rounds));
        return play(target, CONVERSATIONS, generator, |target, round| Box::pin(judge_through_gateway(target, round)))
            .await;
    }
    let generator = move || {
        any_of(operations.into_iter().map(|(operation, rejects, models)| {
            let is_other = [(); 2].map(|()| proptest::bool::weighted(0.2));
            (calls::conversation(operation, rejects), select(models), is_other).prop_map(
                move |(call, model, [has_other_key, has_other_path])| Round {
                    has_other_key,
                    has_other_path,
                    ..Round::new(call.model(model), ordinary(operation))
                },
            )
        }))
    };
    play(target, CONVERSATIONS, generator, |target, round| Box::pin(judge_conversation(target, round))).await
}

/// Real names, since libraries choose their behaviour by name, and one with the signs that a tuned model's has.
fn models(target: &Target, operation: Operation) -> Vec<String> {
    let usual = target.model(operation).unwrap_or_default();
    let table = target.subject.primary.package.manifest().ai.models.iter().filter(|row| !row.embedding);
    [usual.to_owned(), format!("{usual}:Team_2.b")].into_iter().chain(table.map(|row| row.name.clone())).collect()
}

async fn judge_conversation(target: &Target, round: &Round) -> Verdict<()> {
    let (call, mut connection) = (&round.call, target.ai.connection().clone());
    let key = if round.has_other_key { format!("{CANARY}2") } else { CANARY.to_owned() };
    let prefix = if round.has_other_path { OTHER_PATH } else { "" };
    let base_path = target.subject.primary.base_path();
    let origin = connection.host.strip_suffix(&base_path).unwrap_or(&connection.host);
    connection.host = format!("{origin}{prefix}{base_path}");
    let observed = target.with_connection(connection.key(&key)).ask(call, &round.script).await?;
    has_the_call(target, &observed, call)?;
    same_model(target, &observed, call.model.as_deref().unwrap_or_default())?;
    if target.subject.takes_key() {
        carries_key(target, &observed, &key)?;
    }
    let is_elsewhere = |path: &&str| path.starts_with(OTHER_PATH) != round.has_other_path;
    if let Some(path) = observed.requests().iter().map(|request| request.path()).find(is_elsewhere) {
        let detail = format!("the request goes to {path}, which isn't below the call's host");
        return Err(observed.finding(detail, format!("a path that starts with {prefix}/"), path));
    }
    observed.reads_text(Outcome::Answered, "the answer").map(drop)
}

/// A gateway has a model, a key and a host of its own.
async fn judge_through_gateway(target: &Target, round: &Round) -> Verdict<()> {
    let observed = target.ask(&round.call, &round.script).await?;
    has_the_call(target, &observed, &round.call)?;
    observed.reads_text(Outcome::Answered, "the answer").map(drop)
}

fn has_the_call(target: &Target, observed: &Observation, call: &Call) -> Verdict<()> {
    same_conversation(target, observed, call)?;
    same_schema(target, observed, None)?;
    same_limit(observed, call.max_output.or_else(|| default_limit(target, call, observed)))
}

/// Where the provider demands a limit, a call without one may get any, but the same each time.
fn default_limit(target: &Target, call: &Call, observed: &Observation) -> Option<u64> {
    let ai = &target.reading_wire(call.op).package.manifest().ai;
    let has_default = [&ai.generate, &ai.stream].into_iter().flatten().any(|table| table.default_max_output.is_some());
    let sent = observed.read_calls().first()?.max_output?;
    let is_own_choice = target.subject.own.is_some();
    (has_default || is_own_choice).then(|| target.first_default_limit(call, sent))
}
