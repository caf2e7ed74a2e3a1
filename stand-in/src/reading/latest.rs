//! Where a conversation stands: what the user last said, and which calls have just been answered.

use serde_json::Value;
use wireproof_mapping::reads::Reads;

use super::parts::ReadResult;
use super::places::{all, strings};
use super::second_turn::pair;
use super::turn::{Speaker, Turn};

#[derive(Debug, Default)]
pub(crate) struct Latest {
    /// The text of the last user turn that has any. On some wires a tool's result is a user turn without.
    pub prompt: Option<String>,
    /// The results that end the conversation, each with its tool's name if the request has the call.
    pub results: Vec<ReadResult>,
}

impl Latest {
    /// Reads back from the last turn, and no further than it must: an agent's conversation grows long.
    pub fn read(reads: &Reads, body: &Value) -> Self {
        let (mut latest, mut is_at_end) = (Self::default(), true);
        for turn in all(&reads.turns, body).into_iter().rev().map(|turn| Turn::read(reads, turn)) {
            let calls = Vec::from_iter(&turn.calls);
            for result in latest.results.iter_mut().filter(|result| result.name.is_none()) {
                result.name = pair(&calls, result).and_then(|position| calls.get(position)?.name.clone());
            }
            is_at_end &= !turn.results.is_empty() || turn.speaker == Speaker::System;
            if turn.speaker == Speaker::User && latest.prompt.is_none() && !turn.texts.is_empty() {
                latest.prompt = Some(turn.texts.concat());
            }
            if is_at_end {
                latest.results.extend(turn.results);
            } else if latest.prompt.is_some() && latest.results.iter().all(|result| result.name.is_some()) {
                break;
            }
        }
        latest.prompt = latest.prompt.or_else(|| strings(&reads.prompt, body).pop());
        latest
    }
}
