//! The case `embedding`.

use std::slice::from_ref;

use wireproof_mapping::Level::{Minimum, Standard, Strict};
use wireproof_mapping::Operation::Embed;
use wireproof_mapping::{Call, Lack, Outcome, StandardCall, Usage};
use wireproof_stand_in::{DecodedReply, Fault, Script, batch_items, vector, vector_of};

use super::calls::{if_it_lacks, ordinary, plain, replay_standard, sent_at};
use super::embedding_live;
use super::words::WORDS;
use crate::check::{Check, Need};
use crate::finding::{Stop, Verdict, finding, several, shown, skip};
use crate::observation::Observation;
use crate::same_call::same_dimensions;
use crate::target::Target;

const SIZE: usize = StandardCall::DIMENSIONS as usize;
const TEXTS: [&str; 3] = ["A lighthouse.", "A harbour.", "A storm at sea."];
/// Twice the largest limit that is known.
const LARGEST_SPLIT: usize = 4096;

pub(super) const CHECKS: &[Check] = &[
    Check::new("ai.embedding.vector", Minimum)
        .because("256 numbers placed at `vector` come back exactly, twice with different numbers. Live, 256 numbers do.")
        .mend("point `vector` at each item's numbers")
        .mend_adapter("print the provider's numbers as `vectors`, unchanged")
        .mend_endpoint("give each text its vector, whole and unchanged")
        .needs(&[Need::Upstream, Need::Offers(Embed)])
        .runs(|target| Box::pin(one_vector(target)))
        .without_upstream(|target| Box::pin(embedding_live::one_vector(target)))
        .decides_case()
        .on_dialect(),
    Check::new("ai.embedding.dimensions_sent", Minimum)
        .because("The size that the caller asks for is in the request.")
        .mend("send `{dimensions}` as the member that the provider reads the size from, by [wire.reads]")
        .mend_adapter("pass the call's `dimensions` on to the provider")
        .mend_endpoint("send the size that the caller asks for to the upstream")
        .needs(&[Need::Upstream, Need::Offers(Embed)])
        .runs(|target| Box::pin(dimensions_sent(target))),
    Check::new("ai.embedding.recorded", Minimum)
        .because("The recorded embedding reads as it is, with the count and the size that its call asked for.")
        .mend("point `vector` at each item's numbers; if the recording has another size, the provider ignores `dimensions`")
        .mend_adapter("print the provider's numbers as `vectors`, unchanged")
        .mend_endpoint("give each text its vector, whole and unchanged")
        .needs(&[Need::Upstream, Need::Offers(Embed)])
        .runs(|target| Box::pin(recorded(target))),
    Check::new("ai.embedding.usage", Minimum)
        .because("An embedding's input count comes back exactly, where it is reported at all.")
        .mend("point `usage.input` in [ai.embed] at the texts' tokens")
        .mend_adapter("print the texts' tokens as `usage.input`")
        .mend_endpoint("pass the upstream's count of the texts' tokens on")
        .needs(&[Need::Upstream, Need::Offers(Embed)])
        .runs(|target| Box::pin(usage(target))),
    Check::new("ai.embedding.batch", Standard)
        .because("Three texts in one call get three vectors, each for its own text.")
        .mend("send all of `{texts}`, and point `vector` at every item with `[*]`")
        .mend_adapter("send all of the call's `texts`, and print one vector for each")
        .mend_endpoint("give each text of a batch its own vector, under its own index")
        .needs(&[Need::Upstream, Need::Offers(Embed)])
        .runs(|target| Box::pin(batch(target, None, "a batch of three")))
        .on_server(|target| Box::pin(embedding_live::batch(target)))
        .spends(2)
        .on_dialect(),
    Check::new("ai.embedding.split", Standard)
        .because("A mapping sends a batch that is over the provider's limit in several requests. Each text gets its own vector, and usage is their sum.")
        .mend("set `most_texts` in [ai.embed] to the most texts that the provider takes in one request")
        .needs(&[Need::Upstream, Need::Mapping, Need::Offers(Embed)])
        .runs(|target| Box::pin(split(target))),
    Check::new("ai.embedding.shuffled", Strict)
        .because("Vectors that arrive out of order are paired with the texts that their indexes name. A wrong pairing silently corrupts an index.")
        .mend("map `index`, or sort the vectors by it")
        .mend_adapter("sort the vectors by their index")
        .mend_endpoint("keep each vector's index, or sort the vectors by it")
        .needs(&[Need::Upstream, Need::Offers(Embed)])
        .runs(|target| Box::pin(shuffled(target)))
        .on_dialect(),
    Check::new("ai.embedding.short_batch", Strict)
        .because("Two vectors for three texts is an error, and three are none.")
        .mend("compare the number of vectors with the number of texts")
        .needs(&[Need::Upstream, Need::Offers(Embed)])
        .runs(|target| Box::pin(short_batch(target))),
    Check::new("ai.embedding.encoding", Strict)
        .because("A host that ignores a request for base64 sends numbers. They are read rightly or refused, never misread. A server's base64, which SDKs ask for by themselves, is the same vector.")
        .mend("decode a vector as base64 only when it is a string")
        .mend_endpoint("write base64 as little-endian float32, and decode only what is a string")
        .needs(&[Need::Upstream, Need::Offers(Embed)])
        .runs(|target| Box::pin(encoding(target)))
        .on_server(|target| Box::pin(embedding_live::in_base64(target)))
        .spends(1),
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

pub(super) fn returns(observed: &Observation, wanted: &[Vec<f32>], what: &str) -> Verdict<()> {
    let got = observed
        .reads(Outcome::Answered, what)
        .map_err(|stop| stop.at("ai.embed.vector"))?
        .vectors
        .as_deref()
        .unwrap_or_default();
    if are_same(got, wanted) {
        return Ok(());
    }
    let is_reordered = got.len() == wanted.len()
        && wanted.iter().all(|own| got.iter().any(|other| are_same(from_ref(own), from_ref(other))));
    let detail = if is_reordered {
        format!("{what} pairs vectors with the wrong texts")
    } else if got.len() != wanted.len() {
        format!("{what} reads as {}, and not {}", several(got.len(), "vector"), wanted.len())
    } else {
        format!("{what} reads as other numbers")
    };
    Err(observed.finding(detail, sketch(wanted), sketch(got)).at("ai.embed.vector"))
}

async fn one_vector(target: &Target) -> Verdict {
    for seed in [0, target.random().u64(1..)] {
        let vectors = vec![vector(seed, SIZE)];
        let observed = target.ask(&target.action(StandardCall::Embedding), &Script::vectors(vectors.clone())).await?;
        returns(&observed, &vectors, "the embedding")?;
        observed.delivers("the embedding")?;
    }
    let place = target.endpoint(Embed)?.vector.as_ref().map(ToString::to_string).unwrap_or_default();
    Ok(format!("{SIZE} numbers read from {place}"))
}

async fn dimensions_sent(target: &Target) -> Verdict {
    target.require_has(Embed, Lack::Dimensions)?;
    let noted = |stop: Stop| match target.subject.endpoint(Embed) {
        Some(own) if !own.maps(Lack::Dimensions) => stop.note(if_it_lacks(Lack::Dimensions)),
        _ => stop,
    };
    let mut place = String::new();
    // Sizes that providers with a fixed choice of them take.
    for size in [512, StandardCall::DIMENSIONS] {
        let call = target.action(StandardCall::Embedding).dimensions(size);
        let observed = target.ask(&call, &Script::vectors(vec![vector(size, size as usize)])).await?;
        same_dimensions(&observed, Some(size)).map_err(noted)?;
        place = sent_at(&observed, size)
            .ok_or_else(|| {
                observed
                    .finding(
                        "the size isn't in the request",
                        format!("{size} at the provider's member"),
                        shown(&observed.body),
                    )
                    .at("ai.embed.body")
            })
            .map_err(noted)?;
    }
    Ok(format!("the size is sent at {place}"))
}

async fn recorded(target: &Target) -> Verdict {
    let (file, observed) = replay_standard(target, StandardCall::Embedding).await?;
    let call = target.wire(Embed).call_for(file);
    let reply =
        observed.reads(Outcome::Answered, "the recorded embedding").map_err(|stop| stop.at("ai.embed.vector"))?;
    let vectors = reply.vectors.as_deref().unwrap_or_default();
    let has_size = |vector: &Vec<f32>| call.dimensions.is_none_or(|size| vector.len() as u64 == size);
    if vectors.len() != call.texts.len() || !vectors.iter().all(has_size) {
        let wanted = format!("{} of the size asked for", several(call.texts.len(), "vector"));
        return Err(observed.finding("the recorded embedding reads as another count or size", wanted, sketch(vectors)));
    }
    Ok(format!("{} reads as it is", file.path))
}

async fn usage(target: &Target) -> Verdict {
    let endpoint = target.endpoint(Embed)?;
    target.require_has(Embed, Lack::Usage)?;
    let Some(places) = &endpoint.usage else {
        // Where nothing else counts tokens, leaving this out would leave all of usage unchecked and unsaid.
        let is_all = target.subject.own.is_some() && target.subject.package.first_operation() == Embed;
        return if is_all { Err(super::usage::unmapped(Embed)) } else { skip("the package maps no usage for embed") };
    };
    let reports = |decoded: &DecodedReply| places.input.iter().any(|member| decoded.count(endpoint, member).is_some());
    if !target.wire(Embed).sound_replies(endpoint).any(|(_, decoded)| reports(decoded)) {
        return skip("no recording of embed gives usage");
    }
    let usage = Usage::new(target.random().u64(20..900), 0, 0);
    let observed = target.ask(&plain(Embed), &ordinary(Embed).usage(usage)).await?;
    let reply = observed.reads(Outcome::Answered, "the embedding")?;
    if target.has_foreign_code() && reply.usage.is_none() {
        return skip(format!(
            "the {} reports no usage for embed",
            if target.is_adapter() { "library" } else { "gateway" }
        ));
    }
    observed.reads_usage(reply, usage, &format!("an embedding with input {}", usage.input))?;
    Ok("an embedding's input count comes back".to_owned())
}

fn three(target: &Target, fault: Option<Fault>) -> (Call, Script, Vec<Vec<f32>>) {
    let mut random = target.random();
    let vectors: Vec<Vec<f32>> = TEXTS.iter().map(|_| vector(random.u64(..), SIZE)).collect();
    let mut script = Script::vectors(vectors.clone());
    script.twist = fault;
    if target.reading_wire(Embed).tells_texts() {
        script = script.for_texts(&TEXTS.map(str::to_owned));
    }
    let mut call = Call::embed(TEXTS);
    call.dimensions = target.action(StandardCall::Embedding).dimensions;
    (call, script, vectors)
}

async fn batch(target: &Target, fault: Option<Fault>, what: &str) -> Verdict {
    let (call, script, vectors) = three(target, fault);
    returns(&target.ask(&call, &script).await?, &vectors, what)?;
    Ok(format!("{what} gives each text its own vector"))
}

/// The most texts in one request: by what the provider rejects, or else by what the mapping sends.
pub(super) fn most_texts(target: &Target) -> Option<usize> {
    target.rejects(Embed).texts_over.or_else(|| target.reading_wire(Embed).endpoint(Embed)?.most_texts)
}

async fn split(target: &Target) -> Verdict {
    let Some(most) = most_texts(target).filter(|most| *most < LARGEST_SPLIT) else {
        return skip(format!("the wire has no limit on texts below {LARGEST_SPLIT}"));
    };
    let texts = Vec::from_iter((0..=most.max(2)).map(|number| format!("Text {number}")));
    let vectors = Vec::from_iter(texts.iter().map(|text| vector_of(text, 4)));
    let mut script = Script::vectors(vectors.clone()).for_texts(&texts);
    let each = Usage::new(target.random().u64(20..900), 0, 0);
    let has_usage =
        target.endpoint(Embed)?.usage.is_some() && target.rehearse(Embed, &ordinary(Embed).usage(each)).is_ok();
    script.usage = has_usage.then_some(each);
    let observed = target.attempt(&Call::embed(&texts), &script).await?;
    let what = format!("a batch of {}", texts.len());
    if let Some(rejection) = observed.rejection() {
        let detail = format!("the provider would reject {what}: {}", rejection.reason);
        return Err(observed.finding(detail, "smaller requests", &rejection.reason).at("ai.embed.most_texts"));
    }
    returns(&observed, &vectors, &what)?;
    let requests = observed.requests().len();
    if has_usage {
        observed.reads_usage(observed.reply(&what)?, Usage::new(each.input * requests as u64, 0, 0), &what)?;
    }
    Ok(format!("{what} goes in {}", several(requests, "request")))
}

async fn shuffled(target: &Target) -> Verdict {
    if most_texts(target) == Some(1) {
        return skip("the wire takes one text a request");
    }
    let endpoint = target.endpoint(Embed)?;
    if endpoint.index.is_none() {
        let items = target.wire(Embed).sound_replies(endpoint).flat_map(|(_, decoded)| batch_items(decoded, endpoint));
        let mut members = items.filter_map(|item| item.as_object()).flatten();
        if let Some((name, _)) = members.find(|(name, value)| WORDS.index.has(name) && value.is_u64()) {
            let detail = format!("the recordings number their vectors with `{name}`, but `index` isn't mapped");
            return Err(finding(detail, "an `index` place", "none").at("ai.embed"));
        }
    }
    batch(target, Some(Fault::Shuffled), "a shuffled batch").await
}

async fn short_batch(target: &Target) -> Verdict {
    let (call, whole, _) = three(target, None);
    target.ask(&call, &whole).await?.reads(Outcome::Answered, "the same batch with all its vectors")?;
    let (call, script, _) = three(target, Some(Fault::ShortBatch));
    target.ask(&call, &script).await?.fails("a reply with two vectors for three texts")?;
    Ok("a short batch is an error".to_owned())
}

async fn encoding(target: &Target) -> Verdict {
    let Some(asks) = &target.wire(Embed).mapping.wire.base64_when else { return skip("the wire has one encoding") };
    let (call, script, vectors) = three(target, Some(Fault::PlainVectors));
    let observed = target.ask(&call, &script).await?;
    if !asks.is_set(&observed.body) {
        return skip("the request doesn't ask for base64");
    }
    if observed.result.is_ok() {
        returns(&observed, &vectors, "a reply of numbers to a request for base64")?;
    }
    Ok("numbers in place of base64 aren't misread".to_owned())
}
