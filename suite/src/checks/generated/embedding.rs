//! Rounds of batches to embed.

use proptest::prelude::*;
use proptest::sample::select;
use wireproof_fake_server::Received;
use wireproof_mapping::Operation::Embed;
use wireproof_mapping::{Call, Usage};
use wireproof_stand_in::json::body_of;
use wireproof_stand_in::{Script, vector_of};

use super::ground::{build_on, holds, spellings};
use crate::checks::embedding::{most_texts, returns};
use crate::finding::{Verdict, skip};
use crate::rounds::{Round, calls, play};
use crate::same_call::{same_dimensions, same_model, same_texts};
use crate::target::Target;

pub(super) const BATCHES: &str = "ai.embedding.generated";
/// A larger batch asks for no size and gets short vectors, so that its round stays quick.
const MOST_TEXTS_WITH_A_SIZE: usize = 8;
/// Factors that give numbers with all of float32's digits, with an exponent, and above one.
const SCALES: [f32; 4] = [1.0, 0.731_058_6, 1e-5, 37.3];

pub(super) async fn batches(target: &Target) -> Verdict {
    build_on(target, "ai.embedding.batch").await?;
    let (mut rejects, variety) = (target.rejects(Embed), spellings(target, Embed).await?);
    rejects.texts_over = most_texts(target);
    let (has_usage, is_read) = (holds(target, "ai.embedding.usage").await?, target.reading_wire(Embed).tells_texts());
    let sends_size = holds(target, "ai.embedding.dimensions_sent").await?;
    let generator = move || {
        // Sizes that providers with a fixed choice of them take.
        let size = proptest::option::weighted(0.3, select(vec![256, 512]));
        let written = variety.of(Just(Script::default()));
        (calls::batch(rejects), size, select(&SCALES[..]), 1..9000_u64, written).prop_map(
            move |(texts, size, scale, tokens, mut script)| {
                let mut call = Call::embed(&texts);
                call.dimensions = size.filter(|_| sends_size && texts.len() <= MOST_TEXTS_WITH_A_SIZE);
                let numbers = call.dimensions.map_or(4, |size| size as usize);
                let vector =
                    |text: &String| Vec::from_iter(vector_of(text, numbers).into_iter().map(|number| number * scale));
                script.vectors = Some(texts.iter().map(vector).collect());
                script.usage = has_usage.then_some(Usage::new(tokens, 0, 0));
                Round::new(call, if is_read { script.for_texts(&texts) } else { script })
            },
        )
    };
    play(target, BATCHES, generator, |target, round| Box::pin(judge(target, round))).await
}

async fn judge(target: &Target, round: &Round) -> Verdict<()> {
    let (call, script) = (&round.call, &round.script);
    let observed = target.attempt(call, script).await?;
    let is_over_limit = target.rejects(Embed).texts_over.is_some_and(|most| call.texts.len() > most);
    // To split such a batch is a kindness, and to pass on the provider's error no fault. To split it too large is one.
    let is_split = observed.requests().last().is_some_and(|request| texts_in(target, request) < call.texts.len());
    if is_over_limit && observed.result.is_err() && !is_split {
        return skip("the batches are over the provider's limit");
    }
    target.require_sound(&observed)?;
    same_texts(&observed, &call.texts)?;
    same_dimensions(&observed, call.dimensions)?;
    if target.front().is_none() {
        same_model(target, &observed, target.model(Embed).unwrap_or_default())?;
    }
    returns(&observed, script.vectors.as_deref().unwrap_or_default(), "the batch")?;
    let Some(each) = script.usage else { return Ok(()) };
    let is_read = !observed.read_calls().is_empty();
    let replies = if is_read { observed.read_calls().len() } else { observed.requests().len() } as u64;
    let what = format!("a batch with input {} in each reply, of which it got {replies},", each.input);
    observed.reads_usage(observed.reply("the batch")?, Usage::new(each.input * replies, 0, 0), &what)
}

fn texts_in(target: &Target, request: &Received) -> usize {
    let wire = target.reading_wire(Embed);
    let read = wire.endpoint(Embed).and_then(|endpoint| wire.read_call(endpoint, &request.target, &body_of(request)));
    read.and_then(|read| read.texts).map_or(0, |texts| texts.len())
}
