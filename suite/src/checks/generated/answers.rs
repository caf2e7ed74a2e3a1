//! Rounds of answers and of their counts.

use proptest::prelude::*;
use serde_json::Value;
use wireproof_mapping::Operation::{self, Stream};
use wireproof_mapping::{Outcome, Usage};
use wireproof_stand_in::Script;
use wireproof_stand_in::json::descendants;

use super::ground::{any_of, build_on, holds, shapes};
use crate::checks::calls::{counts_cached, ordinary, plain};
use crate::finding::Verdict;
use crate::rounds::{Round, play, texts};
use crate::target::Target;

pub(super) const WHOLE: &str = "ai.reply.generated";
pub(super) const STREAMED: &str = "ai.stream.generated";
pub(super) const COUNTS: &str = "ai.usage.generated";

pub(super) async fn answers(target: &Target, operation: Operation) -> Verdict {
    let (id, control) =
        if operation == Stream { (STREAMED, "ai.stream.pieces") } else { (WHOLE, "ai.typed_answer.decodes") };
    target.require(operation)?;
    build_on(target, control).await?;
    let variety = shapes(target, operation, &ordinary(operation)).await?;
    let generator = move || {
        let whole = move |pieces: Vec<String>| if operation == Stream { pieces } else { vec![pieces.concat()] };
        variety
            .of(texts::pieces().prop_map(whole).prop_map(Script::pieces))
            .prop_map(move |script| Round::new(plain(operation), script))
    };
    play(target, id, generator, |target, round| Box::pin(judge_answer(target, round))).await
}

async fn judge_answer(target: &Target, round: &Round) -> Verdict<()> {
    let what = if round.call.op == Stream { "the stream" } else { "the reply" };
    target.ask(&round.call, &round.script).await?.reads_text(Outcome::Answered, what).map(drop)
}

pub(super) async fn counts(target: &Target) -> Verdict {
    build_on(target, "ai.usage.counts").await?;
    let mut operations = vec![];
    for (operation, control, of_cut_off) in [
        (target.answering(), "ai.usage.counts", "ai.cut_off.marks"),
        (Stream, "ai.usage.streamed", "ai.cut_off.streamed"),
    ] {
        if holds(target, control).await? {
            let sample = ordinary(operation).usage(Usage::new(12, 7, 0));
            let cuts_off = holds(target, of_cut_off).await?
                && target.rehearse(operation, &sample.clone().outcome(Outcome::OverBudget)).is_ok();
            let mut variety = shapes(target, operation, &sample).await?;
            variety.recordings.retain(|path| !has_other_counts(target, operation, path));
            operations.push((operation, variety, counts_cached(target, operation)?, cuts_off));
        }
    }
    let generator = move || {
        any_of(operations.into_iter().map(|(operation, variety, has_cached, cuts_off)| {
            let count = || prop_oneof![1 => Just(0), 3 => 1..100_u64, 2 => 100..3_000_000_u64];
            let scripts = (count(), count(), count(), proptest::bool::weighted(0.25)).prop_map(
                move |(fresh, output, cached, is_cut_off)| {
                    let cached = if has_cached { cached } else { 0 };
                    let outcome = if is_cut_off && cuts_off { Outcome::OverBudget } else { Outcome::Answered };
                    ordinary(operation)
                        .outcome(outcome)
                        .usage(Usage::new((fresh + cached).max(1), output, cached))
                        .spread_usage()
                },
            );
            variety.of(scripts).prop_map(move |mut script| {
                // A cut-off is staged from the recording that has its mark.
                script.variation.recording.take_if(|_| script.outcome != Outcome::Answered);
                Round::new(plain(operation), script)
            })
        }))
    };
    play(target, COUNTS, generator, |target, round| Box::pin(judge_counts(target, round))).await
}

/// Whether a recording has counts that aren't mapped, such as a breakdown. They would contradict the generated ones.
fn has_other_counts(target: &Target, operation: Operation, path: &str) -> bool {
    let wire = target.wire(operation);
    let Some((endpoint, usage)) = wire.endpoint(operation).and_then(|own| Some((own, own.usage.as_ref()?))) else {
        return false;
    };
    let frames = wire.replies(endpoint).filter(|(file, _)| file.path == path).flat_map(|(_, decoded)| &decoded.frames);
    frames.filter_map(|frame| usage.holder(&frame.root)).any(|holder| {
        let mapped: Vec<&Value> =
            usage.members().chain(&usage.total).flat_map(|member| member.select(holder)).collect();
        let is_other = |value: &Value| {
            value.as_f64().is_some_and(|count| count > 0.0) && !mapped.iter().any(|own| std::ptr::eq(*own, value))
        };
        descendants(holder).into_iter().any(is_other)
    })
}

async fn judge_counts(target: &Target, round: &Round) -> Verdict<()> {
    let usage = round.script.usage.unwrap_or_default();
    let what = format!("a {} reply with {usage}", round.call.op);
    let observed = target.ask(&round.call, &round.script).await?;
    observed.reads_usage(observed.reply(&what)?, usage, &what)
}
