//! What else a reply may hold beside its answer.

use serde_json::Value;
use wireproof_mapping::Level::{Minimum, Standard, Strict};
use wireproof_mapping::{Mapping, Operation, Outcome, Place, pointer_as_place};
use wireproof_stand_in::json::is_text;
use wireproof_stand_in::{Fault, THOUGHT};

use super::calls::{TEXT_OPERATIONS, ordinary, plain};
use super::words::{List, WORDS};
use crate::check::{Check, Need};
use crate::finding::{Parts, Verdict, finding, shown};
use crate::observation::printed;
use crate::target::Target;

pub(super) const CHECKS: &[Check] = &[
    Check::new("ai.reply.well_known", Minimum)
        .because("No place ends at a member whose name means something else on every known wire, such as `role` for the answer or `completion_tokens` for input. This holds without any recording.")
        .mend("point the place at the member that holds what it is for")
        .needs(&[Need::Mapping])
        .runs(|target| Box::pin(async { well_known(target.mapping()?) })),
    Check::new("ai.reply.thinking", Standard)
        .because("A model's reasoning isn't part of its answer, in a whole reply or a stream.")
        .mend("narrow `answer` and `pieces` with a filter that leaves reasoning out")
        .mend_adapter("leave reasoning out of `text` and the pieces")
        .mend_endpoint("keep the upstream's reasoning out of the answer's text")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(thinking(target)))
        .on_dialect(),
    Check::new("ai.reply.unknown_members", Strict)
        .because("A member that no type knows changes nothing. Providers add members without notice.")
        .mend("ignore unknown members when decoding")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(unknown_members(target))),
];

fn well_known(mapping: &Mapping) -> Verdict {
    for endpoint in mapping.endpoints() {
        let mut rules: Vec<(&[Place], &str, Vec<&List>)> = vec![(&endpoint.text, "the answer", vec![&WORDS.not_text])];
        if let Some(usage) = &endpoint.usage {
            // An embedding generates nothing, so some hosts give only its total.
            let total = (endpoint.operation != Operation::Embed).then_some(&WORDS.total);
            rules.push((&usage.input, "input", total.into_iter().chain([&WORDS.output]).collect()));
            rules.push((&usage.output, "output", vec![&WORDS.input, &WORDS.total, &WORDS.cached]));
            rules.push((&usage.cached, "cached", vec![&WORDS.output, &WORDS.total]));
        }
        for (places, meant, others) in rules {
            let is_other =
                |place: &&Place| place.member_name().is_some_and(|name| others.iter().any(|list| list.has(name)));
            if let Some(place) = places.iter().find(is_other) {
                let detail = format!("{place} is mapped as {meant}, but its name means something else");
                return Err(finding(detail, format!("the member that holds {meant}"), place).at(place.key()));
            }
        }
    }
    Ok("well-known members keep their meaning".to_owned())
}

async fn thinking(target: &Target) -> Verdict {
    let mut parts = Parts::default();
    for operation in target.offered(TEXT_OPERATIONS) {
        well_known_thinking(target, operation)?;
        parts.add(staged_thinking(target, operation).await)?;
    }
    parts.verdict()
}

async fn staged_thinking(target: &Target, operation: Operation) -> Verdict {
    let observed = target.ask(&plain(operation), &ordinary(operation).fault(Fault::Thinking)).await?;
    observed.reads_text(Outcome::Answered, &format!("a {operation} reply with thinking")).map_err(|stop| {
        let leaked = observed.result.as_ref().is_ok_and(|reply| reply.text.contains(THOUGHT));
        stop.edit(|finding| {
            if leaked {
                finding.detail = format!("the thinking in a {operation} reply is read as answer text");
            }
        })
    })?;
    Ok("thinking stays out of the answer".to_owned())
}

/// A package that maps no `thinking` still mustn't read what a recording calls so.
fn well_known_thinking(target: &Target, operation: Operation) -> Verdict<()> {
    let endpoint = target.endpoint(operation)?;
    if !target.is_own(operation) {
        return Ok(());
    }
    for (file, decoded) in target.wire(operation).sound_replies(endpoint) {
        for frame in &decoded.frames {
            if let Some(pointer) =
                frame.find(&endpoint.text, is_text).iter().find(|pointer| is_thinking(&frame.root, pointer))
            {
                let detail = format!("the thinking in {} is read as answer text", file.path);
                let key = if operation == Operation::Stream { "ai.stream.pieces" } else { "ai.generate.answer" };
                return Err(
                    finding(detail, "only the answer", format!("the text at {}", pointer_as_place(pointer))).at(key)
                );
            }
        }
    }
    flagged_thinking(target, operation)
}

/// Where the types let a part be flagged as reasoning, a recorded answer with that flag set must no longer match.
fn flagged_thinking(target: &Target, operation: Operation) -> Verdict<()> {
    let endpoint = target.endpoint(operation)?;
    let mut frames = target.wire(operation).sound_replies(endpoint).flat_map(|(_, decoded)| &decoded.frames);
    let Some(frame) = frames.find(|frame| frame.has_text(&endpoint.text)) else { return Ok(()) };
    for place in &endpoint.text {
        let flag = place.sibling_names().iter().find(|name| WORDS.thinking_flag.has(name));
        let Some((flag, pointer)) = flag.zip(frame.find(std::slice::from_ref(place), is_text).pop()) else { continue };
        let mut flagged = frame.clone();
        if let Some(Value::Object(part)) =
            pointer.rsplit_once('/').and_then(|(parent, _)| flagged.root.pointer_mut(parent))
        {
            part.insert(flag.clone(), true.into());
        }
        if place.pointers(&flagged.root).contains(&pointer) {
            let detail = format!("a part with `{flag}` set, which the types allow, is read as answer text");
            return Err(finding(detail, "only the answer", "reasoning too").at(place.key()));
        }
    }
    Ok(())
}

fn is_thinking(root: &Value, pointer: &str) -> bool {
    let holder = pointer.rsplit_once('/').and_then(|(parent, _)| root.pointer(parent)?.as_object());
    let flags = |(name, value): (&String, &Value)| {
        (*value == true && WORDS.thinking.has(name))
            || (name == "type" && value.as_str().is_some_and(|kind| WORDS.thinking.has(kind)))
    };
    pointer.split('/').any(|name| WORDS.thinking.has(name)) || holder.is_some_and(|holder| holder.iter().any(flags))
}

async fn unknown_members(target: &Target) -> Verdict {
    for operation in target.offered(&Operation::ALL) {
        let (call, script) = (plain(operation), ordinary(operation));
        let usual = target.ask(&call, &script).await?;
        let what = format!("a {operation} reply with unknown members");
        let observed = target.ask(&call, &script.fault(Fault::UnknownMembers)).await?;
        observed.reads(Outcome::Answered, &what)?;
        let [wanted, got] = [&usual, &observed].map(|observed| printed(&observed.result));
        if wanted != got {
            return Err(observed.finding(format!("{what} reads differently"), shown(&wanted), shown(&got)));
        }
    }
    Ok("unknown members are ignored".to_owned())
}
