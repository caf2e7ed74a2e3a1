//! The order of a stream's events.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use wireproof_mapping::{Endpoint, whole_number};
use wireproof_stand_in::{DecodedReply, Frame};

use super::file::{At, Part, Sdk};

pub(crate) fn in_order(sdk: &Sdk, endpoint: &Endpoint, reply: &DecodedReply) -> Vec<String> {
    if reply.framing.is_none() {
        return vec![];
    }
    let (order, mut faults) = (&sdk.order, vec![]);
    let events = Vec::from_iter(reply.frames.iter().filter(|frame| !order.ignored.is_in(&frame.root)));
    // Many clients stop reading at the mark of the end.
    let end = events.iter().rposition(|frame| endpoint.done_when.iter().any(|mark| mark.is_set(&frame.root)));
    if end.is_some_and(|end| events.iter().skip(end + 1).any(|frame| frame.has_text(&endpoint.text))) {
        faults.push("text comes after the mark of the answer's end".to_owned());
    }
    if let Some(member) = &order.named_by {
        let own = |frame: &Frame| Some(frame.root.get(0)?.get(member)?.as_str()?.to_owned());
        if events.iter().any(|frame| frame.name.is_none() || frame.name != own(frame)) {
            faults.push(format!("an event has no `event:` line that repeats its `{member}`"));
        }
    }
    if let Some(first) =
        order.first.as_ref().filter(|first| !events.first().is_some_and(|own| first.at.is_in(&own.root)))
    {
        faults.push(format!("the first event isn't {}", first.what));
    }
    let absent = order.somewhere.iter().filter(|wanted| !events.iter().any(|frame| wanted.at.is_in(&frame.root)));
    faults.extend(absent.map(|wanted| format!("no event has {}", wanted.what)));
    let ids = BTreeSet::from_iter(events.iter().flat_map(|frame| order.same.select(&frame.root)).map(Value::to_string));
    faults.extend((ids.len() > 1).then(|| "the reply's id changes between events".to_owned()));
    faults.extend(order.parts.iter().filter_map(|part| follow(part, &events).err()));
    faults
}

/// Follows the parts of one kind through a stream, as an SDK that keeps them in a list does.
fn follow(part: &Part, events: &[&Frame]) -> Result<(), String> {
    let name = &part.name;
    let keys = |at: &At, event: &Frame| -> Result<Vec<(Vec<u64>, u64)>, String> {
        let key = |found| {
            let mut indexes = part.key.select(found).map(whole_number).collect::<Option<Vec<u64>>>()?;
            indexes.pop().map(|own| (indexes, own))
        };
        at.select(&event.root)
            .map(key)
            .collect::<Option<_>>()
            .ok_or_else(|| format!("an event names no index of its {name}"))
    };
    // How many have opened within each outer part.
    let mut opened: BTreeMap<Vec<u64>, u64> = BTreeMap::new();
    let mut unclosed = BTreeSet::new();
    for event in events {
        for (outer, index) in keys(&part.opens, event)? {
            let next = opened.entry(outer.clone()).or_default();
            if index < *next {
                return Err(format!("a new {name} opens under the index {index}, which an earlier one has"));
            }
            if index > *next {
                return Err(format!("a new {name} opens under the index {index}, where {next} is due"));
            }
            *next += 1;
            unclosed.insert((outer, index));
        }
        let closed = part.closes.as_ref().map(|at| keys(at, event)).transpose()?.unwrap_or_default();
        for (outer, index) in keys(&part.continues, event)?.iter().chain(&closed) {
            if opened.get(outer).is_none_or(|next| index >= next) {
                return Err(format!("an event adds to {name} {index}, which hasn't opened"));
            }
        }
        closed.iter().for_each(|key| drop(unclosed.take(key)));
    }
    match unclosed.first().filter(|_| part.closes.is_some()) {
        Some((_, index)) => Err(format!("{name} {index} never closes")),
        None => Ok(()),
    }
}
