//! What a package says that its wire lacks. Each claim skips checks, so whatever contradicts one fails the package.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use wireproof_mapping::Level::Minimum;
use wireproof_mapping::{Endpoint, Lack, Mark, Operation, StandardCall, pointer_as_place, pointers_to};
use wireproof_stand_in::json::{descendants, is_text};
use wireproof_stand_in::{DecodedReply, RecordedWire};

use super::words::{List, WORDS};
use crate::check::{Check, Need};
use crate::finding::{Verdict, finding, several, skip};
use crate::target::Target;
use crate::target::call::title;

pub(super) const CHECKS: &[Check] = &[Check::new("ai.package.lacks", Minimum)
    .because("Nothing contradicts what a mapping says that its wire lacks: no recording, type or dialect, and live, no reply. A false claim would skip checks that the mapping might fail.")
    .mend("map it, and remove the claim")
    .needs(&[Need::Upstream, Need::Mapping])
    .runs(|target| Box::pin(async { judge(target, recorded(target)) }))
    .without_upstream(|target| Box::pin(live(target)))];

/// One exchange that may contradict a claim.
struct Sample<'a> {
    name: String,
    operation: Operation,
    standard: Option<StandardCall>,
    request: Option<&'a Value>,
    headers: Vec<&'a String>,
    reply: &'a DecodedReply,
}

/// A member of a reply.
struct Member<'a> {
    place: String,
    name: &'a str,
    value: &'a Value,
}

fn recorded(target: &Target) -> Vec<Sample<'_>> {
    let wire = &target.subject.primary;
    let replies = wire.mapping.endpoints().iter().flat_map(|endpoint| wire.replies(endpoint));
    let samples = replies.filter(|(file, _)| file.has_success_status()).map(|(file, reply)| Sample {
        name: file.path.clone(),
        operation: file.operation,
        standard: file.standard,
        request: file.recording.request.body.as_ref(),
        headers: file.recording.response.headers.keys().collect(),
        reply,
    });
    samples.collect()
}

async fn live(target: &Target) -> Verdict {
    let has_claims = target.mapping()?.endpoints().iter().any(|endpoint| claims(endpoint).next().is_some());
    let observed = if has_claims { target.run_actions().await? } else { vec![] };
    let samples = observed.iter().filter_map(|(standard, observed)| {
        Some(Sample {
            name: format!("the reply to the {}", title(*standard)),
            operation: observed.operation,
            standard: Some(*standard),
            request: None,
            headers: observed.exchange()?.headers.iter().map(|(name, _)| name).collect(),
            reply: observed.decoded.as_ref()?,
        })
    });
    judge(target, samples.collect())
}

/// A recorded refusal has an `expect`, which contradicts `no_refusal` by itself.
fn claims(endpoint: &Endpoint) -> impl Iterator<Item = Lack> {
    Lack::KNOWN.iter().copied().filter(|lack| *lack != Lack::Refusal && endpoint.lacks(*lack).is_some())
}

fn judge(target: &Target, samples: Vec<Sample<'_>>) -> Verdict {
    let (wire, mut claimed) = (&target.subject.primary, BTreeSet::new());
    for endpoint in wire.mapping.endpoints() {
        let own = Vec::from_iter(samples.iter().filter(|sample| sample.operation == endpoint.operation));
        for lack in claims(endpoint) {
            claimed.insert(lack);
            let against = match lack {
                Lack::Model => in_requests(wire, endpoint, &own, &WORDS.model).or_else(|| in_reads(wire, lack)),
                Lack::Dimensions => {
                    in_requests(wire, endpoint, &own, &WORDS.dimensions).or_else(|| in_reads(wire, lack))
                }
                Lack::Usage => own.iter().find_map(|sample| counts_in(endpoint, sample)),
                Lack::Finish => {
                    own.iter().find_map(|sample| finish_word_in(endpoint, sample)).or_else(|| two_words(endpoint, &own))
                }
                _ => cut_off_in(endpoint, &own),
            };
            if let Some(against) = against.or_else(|| in_dialect(target, endpoint.operation, lack)) {
                let detail = format!("[ai.{}] says that the wire has no {lack}, but {against}", endpoint.operation);
                let key = format!("ai.{}.{}", endpoint.operation, lack.key());
                return Err(finding(detail, format!("no {lack}"), against).at(key));
            }
        }
    }
    if claimed.is_empty() {
        return skip("the package claims no lack but of refusals");
    }
    Ok(format!("nothing contradicts {}", several(claimed.len(), "claim")))
}

/// A dialect vouches for replies. Its host may well take other requests.
fn in_dialect(target: &Target, operation: Operation, lack: Lack) -> Option<String> {
    let dialect = target.subject.dialect.as_ref().filter(|_| !lack.is_of_request())?;
    dialect.endpoint(operation)?.maps(lack).then(|| format!("its dialect {} has one", dialect.package.plain_name()))
}

fn in_reads(wire: &RecordedWire, lack: Lack) -> Option<String> {
    let reads = wire.mapping.wire.reads.as_ref()?;
    let places = if lack == Lack::Model { &reads.model } else { &reads.dimensions };
    // The places are those of all operations, so one that another operation sends says nothing of this one.
    let is_sent = wire.mapping.endpoints().iter().any(|endpoint| endpoint.maps(lack));
    places.first().filter(|_| !is_sent).map(|place| format!("[wire.reads] reads one at {place}"))
}

fn in_requests(wire: &RecordedWire, endpoint: &Endpoint, samples: &[&Sample<'_>], names: &List) -> Option<String> {
    let in_body = |sample: &&Sample<'_>| {
        let objects = descendants(sample.request?).into_iter().filter_map(Value::as_object);
        // A member of the caller's schema holds an object.
        let (name, _) =
            objects.flatten().find(|(name, value)| names.has(name) && (is_text(value) || value.is_number()))?;
        Some(format!("the request in {} has `{name}`", sample.name))
    };
    samples.iter().find_map(in_body).or_else(|| {
        let (types, request) = wire.mapping.types.as_ref().zip(endpoint.request_type.as_ref())?;
        let name = types.members(request).into_iter().find(|name| names.has(name))?;
        Some(format!("the type `{request}` has `{name}`"))
    })
}

/// A reply's members, without the model's own words, which may be any.
fn members<'a>(endpoint: &Endpoint, reply: &'a DecodedReply) -> Vec<Member<'a>> {
    let mut members = vec![];
    for frame in &reply.frames {
        let said = [&endpoint.text, &endpoint.thinking, &endpoint.echoes, &endpoint.typed_answer].into_iter().flatten();
        let said = Vec::from_iter(said.chain(&endpoint.vector).flat_map(|place| place.select(&frame.root)));
        let mut pending = vec![&frame.root];
        while let Some(holder) = pending.pop() {
            let is_other = |value: &&Value| !said.iter().any(|own| std::ptr::eq(*own, *value));
            pending.extend(holder.as_array().into_iter().flatten().filter(is_other));
            for (name, value) in holder.as_object().into_iter().flatten().filter(|(_, value)| is_other(value)) {
                if value.is_object() || value.is_array() {
                    pending.push(value);
                } else if let Some(pointer) = pointers_to(&frame.root, &[value]).pop() {
                    let place = pointer_as_place(&pointer);
                    let place = if reply.framing.is_some() { place.replacen("[0]", "[*]", 1) } else { place };
                    members.push(Member { place, name, value });
                }
            }
        }
    }
    members
}

/// Usage needs the input's count and, for an answer, the output's. One of the two alone can't be mapped.
fn counts_in(endpoint: &Endpoint, sample: &Sample<'_>) -> Option<String> {
    let is_count = |name: &str| {
        [&WORDS.input, &WORDS.output].iter().any(|list| list.has(name))
            || (WORDS.part_of_count.is_in(name) && !WORDS.part_of_no_count.is_in(name))
    };
    let in_body = members(endpoint, sample.reply)
        .into_iter()
        .filter(|member| member.value.is_u64() && (is_count(member.name) || member.place.contains("usage")));
    let in_headers = sample.headers.iter().filter(|name| is_count(name)).map(|name| format!("the header `{name}`"));
    let counts = BTreeSet::from_iter(in_body.map(|member| member.place).chain(in_headers));
    let needed = if endpoint.operation == Operation::Embed { 1 } else { 2 };
    (counts.len() >= needed)
        .then(|| format!("{} has {}", sample.name, Vec::from_iter(counts.into_iter().take(needed)).join(" and ")))
}

/// A word for a cut-off alone, with nothing in its place otherwise, is a mark and no finish word.
fn finish_word_in(endpoint: &Endpoint, sample: &Sample<'_>) -> Option<String> {
    let marks = || endpoint.cut_off_when.iter().chain(&endpoint.refused_when).chain(&endpoint.failed_when);
    let is_at =
        |mark: &Mark, member: &Member<'_>| sample.reply.select(&mark.at).any(|own| std::ptr::eq(own, member.value));
    let member = members(endpoint, sample.reply).into_iter().find(|member| {
        let is_marks = |mark: &Mark| !mark.equals.is_empty() && is_at(mark, member);
        let ends_answer = WORDS.finish.has(member.name) || endpoint.cut_off_when.iter().any(is_marks);
        ends_answer && is_text(member.value) && !marks().any(|mark| is_at(mark, member) && mark.is_set_by(member.value))
    })?;
    Some(format!("{} has a word at {}", sample.name, member.place))
}

const CUT_OFFS: [StandardCall; 2] = [StandardCall::CutOff, StandardCall::StreamCutOff];
const ANSWERS: [StandardCall; 2] = [StandardCall::TypedAnswer, StandardCall::Stream];

/// The name of the first sample of these calls, and its words and flags that are about the ending, by place.
fn endings<'a>(
    endpoint: &Endpoint,
    samples: &[&'a Sample<'a>],
    standards: [StandardCall; 2],
) -> Option<(&'a str, BTreeMap<String, &'a Value>)> {
    let sample = samples.iter().find(|sample| sample.standard.is_some_and(|own| standards.contains(&own)))?;
    let is_ending = |member: &Member<'_>| {
        WORDS.part_of_ending.is_in(member.name) && (is_text(member.value) || *member.value == true)
    };
    let own = members(endpoint, sample.reply).into_iter().filter(is_ending);
    Some((&sample.name, own.map(|member| (member.place, member.value)).collect()))
}

/// An id or a time differs in any two replies.
fn is_no_id(value: &Value) -> bool {
    value.as_str().is_none_or(|word| !word.contains(|c: char| c.is_ascii_digit()))
}

/// A member with one word for a whole answer and another for a cut-off, whatever it is called.
fn two_words(endpoint: &Endpoint, samples: &[&Sample<'_>]) -> Option<String> {
    let ((cut, of_cut), (whole, of_whole)) =
        endings(endpoint, samples, CUT_OFFS).zip(endings(endpoint, samples, ANSWERS))?;
    let (place, _) = of_whole.iter().find(|(place, word)| {
        of_cut.get(*place).is_some_and(|other| other != *word && is_no_id(other) && is_no_id(word))
    })?;
    Some(format!("{whole} and {cut} have different words at {place}"))
}

/// A well-known word or flag, or a member about the ending in which the cut-off differs from the whole answer.
fn cut_off_in(endpoint: &Endpoint, samples: &[&Sample<'_>]) -> Option<String> {
    let is_well_known = |member: &Member<'_>| {
        member.value.as_str().is_some_and(|word| WORDS.cut_off.has(word) && WORDS.part_of_ending.is_in(member.name))
            || (*member.value == true && WORDS.cut_off.has(member.name))
    };
    let well_known = samples.iter().find_map(|sample| {
        let member = members(endpoint, sample.reply).into_iter().find(is_well_known)?;
        Some(format!("{} has {} at {}", sample.name, member.value, member.place))
    });
    well_known.or_else(|| {
        let (cut, of_cut) = endings(endpoint, samples, CUT_OFFS)?;
        let (whole, of_whole) = endings(endpoint, samples, ANSWERS)?;
        let place = of_cut.keys().chain(of_whole.keys()).find(|place| {
            let [cut, whole] = [&of_cut, &of_whole].map(|own| own.get(*place).copied());
            cut != whole && cut.into_iter().chain(whole).all(is_no_id)
        })?;
        Some(format!("{cut} differs from {whole} at {place}"))
    })
}
