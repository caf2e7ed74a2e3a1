//! The strings of a reply that its provider needs back in the next request.

use std::collections::HashSet;

use serde_json::Value;
use wireproof_mapping::{Mapping, Message, StandardCall};

use crate::stored;

/// A shorter string among a package's state is a name or a type, and no signature.
const SHORTEST: usize = 16;

/// What `[wire.reads]` names as state in the request that follows `said`. Without that key, the long strings that are
/// in this request only because of the message's state.
pub(super) fn needed_back(mapping: &Mapping, said: &Message) -> Vec<String> {
    let next_request = |said: Message| {
        let call = StandardCall::second_turn(said).model(stored::ANY_MODEL);
        mapping.request(&call).map(|request| request.body).unwrap_or_default()
    };
    let mut stateless = said.clone();
    let state = stateless.state.take().unwrap_or_default();
    let (next, next_without_state) = (next_request(said.clone()), next_request(stateless));

    let mut sent = match &mapping.wire.reads {
        Some(reads) => {
            let turns = reads.turns.iter().flat_map(|place| place.select(&next));
            turns.flat_map(|turn| reads.state.iter().flat_map(|place| place.select(turn))).flat_map(strings).collect()
        }
        None => {
            let ids = said.tool_calls.iter().map(|call| call.id.as_str());
            let plain: HashSet<&str> = strings(&next_without_state).into_iter().chain(ids).collect();
            let mut sent = strings(&next);
            sent.retain(|text| text.len() >= SHORTEST && !plain.contains(text));
            sent
        }
    };
    // What a template spells out isn't the reply's. Removing each match also lists a string only once.
    let mut read: HashSet<&str> = strings(&state).into_iter().collect();
    sent.retain(|text| !text.is_empty() && read.remove(text));
    sent.into_iter().map(str::to_owned).collect()
}

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(members) => members.values().flat_map(strings).collect(),
        _ => vec![],
    }
}
