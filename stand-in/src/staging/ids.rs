//! Gives each reply ids of its own. A client that keeps a conversation takes two messages with one id for the same.

use serde_json::Value;

use crate::DecodedReply;
use crate::recording_file::MODEL_PLACEHOLDER;

/// Which of a conversation's replies this is, from 1. The suite's replies have no number.
pub(crate) type Number = Option<u64>;

/// A copy of a recorded reply, to stage another from. Nothing of a script is in it yet, so only the provider's ids change.
pub(super) fn copy(recorded: &DecodedReply, number: Number) -> DecodedReply {
    let mut copy = recorded.clone();
    copy.frames.iter_mut().for_each(|frame| renumber(&mut frame.root, number));
    copy
}

/// Adds the number to every id. Ids that were equal stay so, which keeps the events of a stream together.
pub(super) fn renumber(value: &mut Value, number: Number) {
    let Some(own @ 2..) = number else { return };
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| renumber(item, number)),
        Value::Object(members) => {
            for (name, member) in members {
                match member {
                    Value::String(id) if is_id(name) && !id.is_empty() && id != MODEL_PLACEHOLDER => {
                        *id = numbered(id, own);
                    }
                    _ => renumber(member, number),
                }
            }
        }
        _ => {}
    }
}

pub(super) fn numbered(id: &str, number: u64) -> String {
    format!("{id}_{number}")
}

fn is_id(name: &str) -> bool {
    name == "id" || name.ends_with("_id") || name.ends_with("Id")
}
