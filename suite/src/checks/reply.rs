//! What else a reply may hold beside its answer.

use serde_json::Value;
use wireproof_mapping::Level::{Minimum, Standard, Strict};
use wireproof_mapping::{Mapping, Operation, Outcome, Place, pointer_as_place};

use super::calls::{TEXT_OPERATIONS, ordinary, plain};
use super::words::{List, WORDS};
use crate::catalogue::Check;
use crate::doc::is_text;
use crate::finding::{Parts, Verdict, finding};
use crate::rig::Rig;
use crate::seen::printed;
use crate::stage::{THOUGHT, Twist};

pub(super) const CHECKS: &[Check] = &[
    Check::new("ai.reply.well_known", Minimum)
        .because("No place ends at a member whose name means something else on every known wire, such as `role` for the answer or `completion_tokens` for input. This holds without any recording.")
        .mend("point the place at the member that holds what it is for")
        .offline(|rig| Box::pin(async { well_known(rig.mapping()?) }))
.live(|session| Box::pin(async { well_known(session.subject.mapped()?) })),
    Check::new("ai.reply.thinking", Standard)
        .because("A model's reasoning isn't part of its answer, in a whole reply or a stream.")
        .mend("narrow `answer` and `pieces` with a filter that leaves reasoning out")
        .mend_adapter("leave reasoning out of `text` and the pieces")
        .offline(|rig| Box::pin(thinking(rig)))
        .on_dialect(),
    Check::new("ai.reply.unknown_members", Strict)
        .because("A member that no type knows changes nothing. Providers add members without notice.")
        .mend("ignore unknown members when decoding")
        .offline(|rig| Box::pin(unknown_members(rig))),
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

async fn thinking(rig: &Rig) -> Verdict {
    let mut parts = Parts::default();
    for operation in rig.offered(TEXT_OPERATIONS) {
        well_known_thinking(rig, operation)?;
        parts.add(staged_thinking(rig, operation).await)?;
    }
    parts.verdict()
}

async fn staged_thinking(rig: &Rig, operation: Operation) -> Verdict {
    let seen = rig.ask(&plain(operation), &ordinary(operation).twist(Twist::Thinking)).await?;
    seen.reads_text(Outcome::Answered, &format!("a {operation} reply with thinking")).map_err(|stop| {
        let leaked = seen.result.as_ref().is_ok_and(|reply| reply.text.contains(THOUGHT));
        stop.edit(|finding| {
            if leaked {
                finding.detail = format!("the thinking in a {operation} reply is read as answer text");
            }
        })
    })?;
    Ok("thinking stays out of the answer".to_owned())
}

/// A package that maps no `thinking` still mustn't read what a recording calls so.
fn well_known_thinking(rig: &Rig, operation: Operation) -> Verdict<()> {
    let endpoint = rig.endpoint(operation)?;
    for (sample, doc) in rig.wire(operation).bases(endpoint).filter(|_| rig.is_own(operation)) {
        for frame in &doc.frames {
            if let Some(pointer) =
                frame.find(&endpoint.text, is_text).iter().find(|pointer| is_thinking(&frame.root, pointer))
            {
                let detail = format!("the thinking in {} is read as answer text", sample.file);
                let key = if operation == Operation::Stream { "ai.stream.pieces" } else { "ai.generate.answer" };
                return Err(
                    finding(detail, "only the answer", format!("the text at {}", pointer_as_place(pointer))).at(key)
                );
            }
        }
    }
    flagged_thinking(rig, operation)
}

/// Where the types let a part be flagged as reasoning, a recorded answer with that flag set must no longer match.
fn flagged_thinking(rig: &Rig, operation: Operation) -> Verdict<()> {
    let endpoint = rig.endpoint(operation)?;
    let frames = rig.wire(operation).bases(endpoint).filter(|_| rig.is_own(operation)).flat_map(|(_, doc)| &doc.frames);
    let Some(frame) = frames.into_iter().find(|frame| frame.has_text(&endpoint.text)) else { return Ok(()) };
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

async fn unknown_members(rig: &Rig) -> Verdict {
    for operation in rig.offered(&Operation::ALL) {
        let (call, script) = (plain(operation), ordinary(operation));
        let usual = rig.ask(&call, &script).await?;
        let what = format!("a {operation} reply with unknown members");
        let seen = rig.ask(&call, &script.twist(Twist::UnknownMembers)).await?;
        seen.reads(Outcome::Answered, &what)?;
        let [wanted, got] = [&usual, &seen].map(|seen| printed(&seen.result));
        if wanted != got {
            return Err(seen.finding(
                format!("{what} reads differently"),
                crate::finding::shown(&wanted),
                crate::finding::shown(&got),
            ));
        }
    }
    Ok("unknown members are ignored".to_owned())
}
