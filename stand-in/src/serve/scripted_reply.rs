//! One reply to give, before it is known which request it answers.

use std::time::Duration;

use serde_json::Value;
use wireproof_fake_server::{HttpReply, Step};
use wireproof_mapping::{Operation, Outcome};

use super::example;
use crate::Script;

pub(super) const PIECES: [&str; 3] = ["Hello ", "from ", "wireproof."];

#[derive(Debug, Clone, Default)]
pub(super) struct ScriptedReply {
    pub script: Script,
    /// The wait before the body's first chunk.
    pub delay: Option<Duration>,
    /// The wait between chunks.
    pub pace: Option<Duration>,
}

impl ScriptedReply {
    /// Text is not for an embedding, and vectors are for nothing else.
    pub fn suits(&self, operation: Operation) -> bool {
        match operation {
            Operation::Embed => self.script.pieces.is_none() && self.script.outcome == Outcome::Answered,
            _ => self.script.vectors.is_none(),
        }
    }

    /// The script for a request. An answer that was left open fits the request's `schema`.
    pub fn script_for(&self, operation: Operation, schema: Option<&Value>) -> Script {
        let mut script = self.script.clone();
        if script.pieces.is_none() && operation != Operation::Embed {
            let mut text = schema.map_or_else(|| PIECES.concat(), |schema| example::fitting(schema).to_string());
            match script.outcome {
                Outcome::Refused => text.clear(),
                Outcome::OverBudget => text.truncate(text.floor_char_boundary(text.len() * 2 / 3)),
                _ => {}
            }
            script.pieces = Some(pieces_of(&text));
        }
        script
    }

    /// The reply with this one's waits before its chunks.
    pub fn paced(&self, mut reply: HttpReply, default_pace: Option<Duration>) -> HttpReply {
        let mut wait = self.delay;
        for step in std::mem::take(&mut reply.steps) {
            if let Step::Send(_) = step {
                reply.steps.extend(wait.map(Step::Pause));
                wait = self.pace.or(default_pace);
            }
            reply.steps.push(step);
        }
        reply
    }
}

/// A text as a model would stream it: word by word, or in two if it is one word.
pub(super) fn pieces_of(text: &str) -> Vec<String> {
    let mut pieces: Vec<&str> = text.split_inclusive(' ').collect();
    if pieces.len() < 2 {
        let (first, second) = text.split_at(text.ceil_char_boundary(text.len() / 2));
        pieces = if second.is_empty() { vec![text] } else { vec![first, second] };
    }
    pieces.into_iter().map(str::to_owned).collect()
}
