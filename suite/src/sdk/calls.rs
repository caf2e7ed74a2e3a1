//! What a reply with tool calls must say of them, though a lenient reader can do without.

use std::collections::BTreeMap;

use serde_json::Value;
use wireproof_mapping::parts::CallPlaces;
use wireproof_mapping::{Endpoint, Place};
use wireproof_stand_in::DecodedReply;

use super::file::Sdk;

/// A call as its fragments wrote it.
#[derive(Default)]
struct Written<'a> {
    id: Option<&'a str>,
    arguments: String,
}

pub(crate) fn in_calls(sdk: &Sdk, endpoint: &Endpoint, reply: &DecodedReply) -> Vec<String> {
    let was_stopped = endpoint.cut_off_when.iter().chain(&endpoint.refused_when).any(|mark| reply.is_set(mark));
    let Some(places) = endpoint.calls.as_ref().filter(|_| !was_stopped) else { return vec![] };
    let (calls, mut faults) = (written(places, reply), vec![]);
    // Other broken arguments may be the model's own.
    if sdk.parses_arguments && calls.iter().any(|call| call.arguments.is_empty()) {
        faults.push("a call's arguments are \"\", which isn't JSON: no arguments are \"{}\"".to_owned());
    }
    let ids = Vec::from_iter(calls.iter().filter_map(|call| call.id));
    if ids.iter().enumerate().any(|(position, id)| ids.iter().take(position).any(|earlier| earlier == id)) {
        faults.push("two calls have one id".to_owned());
    }
    let words = endpoint.finish.iter().flat_map(|finish| reply.select(&finish.at)).filter_map(Value::as_str);
    let word = words.filter(|word| !word.is_empty()).last();
    if let Some(wanted) = places.finish.first().filter(|_| !calls.is_empty())
        && !places.finish.iter().any(|own| Some(own.as_str()) == word)
    {
        faults.push(format!("it has calls, but doesn't end with \"{wanted}\""));
    }
    faults
}

/// How many calls a reply has begun, whether or not it ends well.
pub(crate) fn calls_begun(endpoint: &Endpoint, reply: &DecodedReply) -> usize {
    endpoint.calls.as_ref().map_or(0, |places| written(places, reply).len())
}

fn written<'a>(places: &'a CallPlaces, reply: &'a DecodedReply) -> Vec<Written<'a>> {
    let texts = |at: &'a [Place], fragment: &'a Value| {
        at.iter().flat_map(|place| place.select(fragment)).filter_map(Value::as_str)
    };
    let mut calls: BTreeMap<String, Written<'a>> = BTreeMap::new();
    for (number, fragment) in places.fragments.at.iter().flat_map(|place| reply.select(place)).enumerate() {
        let key = places.fragments.key.iter().flat_map(|place| place.select(fragment)).next();
        let call = calls.entry(key.map_or_else(|| format!("whole {number}"), Value::to_string)).or_default();
        call.id = call.id.or(texts(&places.id, fragment).find(|id| !id.is_empty()));
        call.arguments.extend(texts(&places.arguments, fragment));
    }
    calls.into_values().collect()
}
