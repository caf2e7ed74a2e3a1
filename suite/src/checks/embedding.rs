//! The case `embedding`.

use wireproof_mapping::Level::{Minimum, Standard as StandardLevel, Strict};
use wireproof_mapping::Operation::Embed;
use wireproof_mapping::{Call, Cause, Outcome, Standard, Usage};

use super::calls::{ordinary, plain, replay_standard, sent_at};
use super::words::WORDS;
use crate::catalogue::Check;
use crate::doc::Doc;
use crate::finding::{Verdict, finding, several, shown, skip};
use crate::live::Session;
use crate::rig::Rig;
use crate::seen::Seen;
use crate::stage::{Script, Twist, batch_items, vector};

const SIZE: usize = Standard::DIMENSIONS as usize;
const TEXTS: [&str; 3] = ["A lighthouse.", "A harbour.", "A storm at sea."];

pub(super) const CHECKS: &[Check] = &[
    Check::new("ai.embedding.vector", Minimum)
        .because("256 numbers placed at `vector` come back exactly, twice with different numbers. Live, 256 numbers do.")
        .mend("point `vector` at each item's numbers")
        .mend_adapter("print the provider's numbers as `vectors`, unchanged")
        .offline(|rig| Box::pin(one_vector(rig)))
        .live(|session| Box::pin(vector_live(session)))
        .decides_case()
        .on_dialect(),
    Check::new("ai.embedding.dimensions_sent", Minimum)
        .because("The size that the caller asks for is in the request.")
        .mend("send `{dimensions}` as the member that the provider reads the size from")
        .mend_adapter("pass the call's `dimensions` on to the provider")
        .offline(|rig| Box::pin(dimensions_sent(rig))),
    Check::new("ai.embedding.recorded", Minimum)
        .because("The recorded embedding reads as it is, with the count and the size that its call asked for.")
        .mend("point `vector` at each item's numbers; if the recording has another size, the provider ignores `dimensions`")
        .mend_adapter("print the provider's numbers as `vectors`, unchanged")
        .offline(|rig| Box::pin(recorded(rig))),
    Check::new("ai.embedding.usage", Minimum)
        .because("An embedding's input count comes back exactly, where it is reported at all.")
        .mend("point `usage.input` in [ai.embed] at the texts' tokens")
        .mend_adapter("print the texts' tokens as `usage.input`")
        .offline(|rig| Box::pin(usage(rig))),
    Check::new("ai.embedding.batch", StandardLevel)
        .because("Three texts in one call get three vectors, each for its own text.")
        .mend("send all of `{texts}`, and point `vector` at every item with `[*]`")
        .mend_adapter("send all of the call's `texts`, and print one vector for each")
        .offline(|rig| Box::pin(batch(rig, None, "a batch of three")))
        .on_dialect(),
    Check::new("ai.embedding.shuffled", Strict)
        .because("Vectors that arrive out of order are paired with the texts that their indexes name. A wrong pairing silently corrupts an index.")
        .mend("map `index`, or sort the vectors by it")
        .mend_adapter("sort the vectors by their index")
        .offline(|rig| Box::pin(shuffled(rig)))
        .on_dialect(),
    Check::new("ai.embedding.short_batch", Strict)
        .because("Two vectors for three texts is an error.")
        .mend("compare the number of vectors with the number of texts")
        .offline(|rig| Box::pin(short_batch(rig))),
    Check::new("ai.embedding.encoding", Strict)
        .because("A host that ignores a request for base64 sends numbers. They are read rightly or refused, never misread.")
        .mend("decode a vector as base64 only when it is a string")
        .offline(|rig| Box::pin(encoding(rig))),
];

/// Whether two lists of vectors are the same, to float32's precision.
pub(super) fn are_same(left: &[Vec<f32>], right: &[Vec<f32>]) -> bool {
    let close = |(a, b): (&f32, &f32)| (a - b).abs() <= 1e-6 * a.abs().max(1.0);
    left.len() == right.len() && left.iter().zip(right).all(|(a, b)| a.len() == b.len() && a.iter().zip(b).all(close))
}

pub(super) fn sketch(vectors: &[Vec<f32>]) -> String {
    let one = |vector: &Vec<f32>| {
        format!("{} from {:?}", several(vector.len(), "number"), vector.first().copied().unwrap_or_default())
    };
    format!("[{}]", vectors.iter().take(4).map(one).collect::<Vec<_>>().join("; "))
}

fn returns(seen: &Seen, wanted: &[Vec<f32>], what: &str) -> Verdict<()> {
    let got = seen
        .reads(Outcome::Answered, what)
        .map_err(|stop| stop.at("ai.embed.vector"))?
        .vectors
        .as_deref()
        .unwrap_or_default();
    if are_same(got, wanted) {
        return Ok(());
    }
    let is_reordered = got.len() == wanted.len() && wanted.iter().all(|own| got.contains(own));
    let detail = if is_reordered {
        format!("{what} pairs vectors with the wrong texts")
    } else {
        format!("{what} reads as other numbers")
    };
    Err(seen.finding(detail, sketch(wanted), sketch(got)).at("ai.embed.vector"))
}

async fn one_vector(rig: &Rig) -> Verdict {
    for seed in [0, rig.random().u64(1..)] {
        let vectors = vec![vector(seed, SIZE)];
        returns(
            &rig.ask(&Standard::Embedding.call(), &Script::vectors(vectors.clone())).await?,
            &vectors,
            "the embedding",
        )?;
    }
    let place = rig.endpoint(Embed)?.vector.as_ref().map(ToString::to_string).unwrap_or_default();
    Ok(format!("{SIZE} numbers read from {place}"))
}

async fn vector_live(session: &Session) -> Verdict {
    if !session.subject.package.offers(Embed) {
        return skip("the package maps no embed");
    }
    if !session.has_embedding_model {
        return skip("the app has no `embedding` model");
    }
    let heard = session.hear(Standard::Embedding).await?;
    let size = match heard.result.as_ref().err().and_then(|error| error.cause.as_ref()) {
        Some(Cause::IgnoredDimensions { size }) => *size,
        _ => match heard.reads(Outcome::Answered, "the embedding")?.vectors.as_deref().unwrap_or_default() {
            [vector] => vector.len(),
            others => {
                return Err(finding("one text didn't get one vector", "1 vector", several(others.len(), "vector")));
            }
        },
    };
    if size != SIZE {
        let detail = format!("the provider ignored `dimensions`: it was asked for {SIZE}, and sent {size}");
        return Err(finding(detail, SIZE, size)
            .at("ai.embed.body")
            .remedy("use a host and model that can shorten vectors, or take `embedding` out of the app's models"));
    }
    Ok(format!("{SIZE} numbers came back"))
}

async fn dimensions_sent(rig: &Rig) -> Verdict {
    let mut place = String::new();
    // Sizes that providers with a fixed choice of them take.
    for size in [512, Standard::DIMENSIONS] {
        let call = Standard::Embedding.call().dimensions(size);
        let seen = rig.ask(&call, &Script::vectors(vec![vector(size, size as usize)])).await?;
        place = sent_at(rig, &call, &seen, size, &rig.wire(Embed).mapping.wire.dimensions_at).ok_or_else(|| {
            seen.finding("the size isn't in the request", format!("{size} at the provider's member"), shown(&seen.body))
                .at("ai.embed.body")
        })?;
    }
    Ok(format!("the size is sent at {place}"))
}

async fn recorded(rig: &Rig) -> Verdict {
    let (sample, seen) = replay_standard(rig, Standard::Embedding).await?;
    let call = rig.wire(Embed).call_for(sample);
    let reply = seen.reads(Outcome::Answered, "the recorded embedding").map_err(|stop| stop.at("ai.embed.vector"))?;
    let vectors = reply.vectors.as_deref().unwrap_or_default();
    let has_size = |vector: &Vec<f32>| call.dimensions.is_none_or(|size| vector.len() as u64 == size);
    if vectors.len() != call.texts.len() || !vectors.iter().all(has_size) {
        let wanted = format!("{} of the size asked for", several(call.texts.len(), "vector"));
        return Err(seen.finding("the recorded embedding reads as another count or size", wanted, sketch(vectors)));
    }
    Ok(format!("{} reads as it is", sample.file))
}

async fn usage(rig: &Rig) -> Verdict {
    let endpoint = rig.endpoint(Embed)?;
    let Some(places) = &endpoint.usage else { return skip("the package maps no usage for embed") };
    let reports = |doc: &Doc| places.input.iter().any(|member| doc.count(endpoint, member).is_some());
    if !rig.wire(Embed).bases(endpoint).any(|(_, doc)| reports(doc)) {
        return skip("no recording of embed gives usage");
    }
    let usage = Usage::new(rig.random().u64(20..900), 0, 0);
    let seen = rig.ask(&plain(Embed), &ordinary(Embed).usage(usage)).await?;
    let reply = seen.reads(Outcome::Answered, "the embedding")?;
    if rig.is_adapter() && reply.usage.is_none() {
        return skip("the library reports no usage for embed");
    }
    seen.reads_usage(reply, usage, &format!("an embedding with input {}", usage.input))?;
    Ok("an embedding's input count comes back".to_owned())
}

fn three(rig: &Rig, twist: Option<Twist>) -> (Call, Script, Vec<Vec<f32>>) {
    let mut random = rig.random();
    let vectors: Vec<Vec<f32>> = TEXTS.iter().map(|_| vector(random.u64(..), SIZE)).collect();
    (Call::embed(TEXTS).dimensions(Standard::DIMENSIONS), Script { twist, ..Script::vectors(vectors.clone()) }, vectors)
}

async fn batch(rig: &Rig, twist: Option<Twist>, what: &str) -> Verdict {
    let (call, script, vectors) = three(rig, twist);
    returns(&rig.ask(&call, &script).await?, &vectors, what)?;
    Ok(format!("{what} gives each text its own vector"))
}

async fn shuffled(rig: &Rig) -> Verdict {
    let endpoint = rig.endpoint(Embed)?;
    if let Some(place) = endpoint.vector.as_ref().filter(|_| endpoint.index.is_none()) {
        let items = rig.wire(Embed).bases(endpoint).flat_map(|(_, doc)| batch_items(doc, place));
        let mut members = items.filter_map(|item| item.as_object()).flatten();
        if let Some((name, _)) = members.find(|(name, value)| WORDS.index.has(name) && value.is_u64()) {
            let detail = format!("the recordings number their vectors with `{name}`, but `index` isn't mapped");
            return Err(finding(detail, "an `index` place", "none").at("ai.embed"));
        }
    }
    batch(rig, Some(Twist::Shuffled), "a shuffled batch").await
}

async fn short_batch(rig: &Rig) -> Verdict {
    let (call, script, _) = three(rig, Some(Twist::ShortBatch));
    rig.ask(&call, &script).await?.fails("a reply with two vectors for three texts")?;
    Ok("a short batch is an error".to_owned())
}

async fn encoding(rig: &Rig) -> Verdict {
    rig.endpoint(Embed)?;
    let Some(asks) = &rig.wire(Embed).mapping.wire.base64_when else { return skip("the wire has one encoding") };
    let (call, script, vectors) = three(rig, Some(Twist::PlainVectors));
    let seen = rig.ask(&call, &script).await?;
    if !asks.is_set(&seen.body) {
        return skip("the request doesn't ask for base64");
    }
    if seen.result.is_ok() {
        returns(&seen, &vectors, "a reply of numbers to a request for base64")?;
    }
    Ok("numbers in place of base64 aren't misread".to_owned())
}
