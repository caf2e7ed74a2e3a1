//! What a real host can show of the case `embedding`.

use wireproof_mapping::Operation::Embed;
use wireproof_mapping::{Call, Cause, Lack, Outcome, StandardCall};

use super::probes::{members_for, require_accepted};
use crate::finding::{Verdict, several, skip};
use crate::observation::Observation;
use crate::target::Target;

const SIZE: usize = StandardCall::DIMENSIONS as usize;
const TEXTS: [&str; 3] = ["A storm at sea.", "Seven is a prime number.", "Bread needs flour."];
/// A model gives a text slightly other numbers in a batch.
const ALIKE: f32 = 0.99;

pub(super) async fn one_vector(target: &Target) -> Verdict {
    if target.model(Embed).is_none() {
        return skip("the app has no `embedding` model");
    }
    let observed = target.run_action(StandardCall::Embedding).await?;
    let size = match observed.result.as_ref().err().and_then(|error| error.cause.as_ref()) {
        Some(Cause::IgnoredDimensions { size }) => *size,
        _ => match observed.reads(Outcome::Answered, "the embedding")?.vectors.as_deref().unwrap_or_default() {
            [vector] => vector.len(),
            others => {
                return Err(observed.finding(
                    "one text didn't get one vector",
                    "1 vector",
                    several(others.len(), "vector"),
                ));
            }
        },
    };
    if size != SIZE && target.lacks(Embed, Lack::Dimensions).is_none() {
        let detail = format!("the provider ignored `dimensions`: it was asked for {SIZE}, and sent {size}");
        return Err(observed
            .finding(detail, SIZE, size)
            .at("ai.embed.body")
            .remedy("use a host and model that can shorten vectors; if the wire has one size, say `no_dimensions` in [ai.embed]")
            .endpoint_remedy("shorten the vector, or turn the request down with a 400"));
    }
    Ok(format!("{size} numbers came back"))
}

fn cosine(left: &[f32], right: &[f32]) -> f32 {
    let dot = |left: &[f32], right: &[f32]| left.iter().zip(right).map(|(a, b)| a * b).sum::<f32>();
    dot(left, right) / (dot(left, left) * dot(right, right)).sqrt()
}

fn vectors<'a>(observed: &'a Observation, what: &str) -> Verdict<&'a [Vec<f32>]> {
    Ok(observed.reads(Outcome::Answered, what)?.vectors.as_deref().unwrap_or_default())
}

/// The first text's vector. No size is asked for, since not every host can shorten one.
async fn alone(target: &Target) -> Verdict<Vec<f32>> {
    let observed = target.once("one text", &Call::embed(TEXTS.into_iter().take(1))).await?;
    Ok(vectors(&observed, "the embedding of one text")?.first().cloned().unwrap_or_default())
}

pub(super) async fn batch(target: &Target) -> Verdict {
    let alone = alone(target).await?;
    let observed = target.call("three texts", &Call::embed(TEXTS)).await?;
    let vectors = vectors(&observed, "a batch of three")?;
    let likeness = Vec::from_iter(vectors.iter().map(|vector| cosine(&alone, vector)));
    match likeness[..] {
        [own, second, third] if own >= ALIKE && own > second.max(third) => {
            Ok("each text has its own vector".to_owned())
        }
        _ => {
            let detail = "in a batch of three, the first text doesn't get the vector that it gets alone, or all do";
            Err(observed
                .finding(detail, "cosines of 1, and less, and less", format!("{likeness:.3?}"))
                .at("ai.embed.vector"))
        }
    }
}

pub(super) async fn in_base64(target: &Target) -> Verdict {
    let asking = target.with_members(members_for(target, "base64", |options| &options.base64)?);
    let alone = alone(target).await?;
    let observed = asking.call("in base64", &Call::embed(TEXTS.into_iter().take(1))).await?;
    require_accepted(&observed)?;
    match vectors(&observed, "the embedding in base64")? {
        [vector] if vector.len() == alone.len() && cosine(&alone, vector) >= ALIKE => {
            Ok("base64 gives the same vector".to_owned())
        }
        _ => {
            Err(observed.finding("a request for base64 gets another vector", "little-endian float32", "other numbers"))
        }
    }
}
