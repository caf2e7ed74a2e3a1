//! One reply to give, before it is known which request it answers.

use std::time::Duration;

use serde_json::Value;
use wireproof_fake_server::{End, Reply, Step};
use wireproof_mapping::{Operation, Outcome};

use super::example;
use crate::{Script, Twist};

pub(super) const PIECES: [&str; 3] = ["Hello ", "from ", "wireproof."];

#[derive(Debug, Clone, Default)]
pub(super) struct Cue {
    pub script: Script,
    /// The wait before the body's first chunk.
    pub delay: Option<Duration>,
    /// The wait between chunks.
    pub pace: Option<Duration>,
}

impl Cue {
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
        if self.breaks_whole_reply(operation) {
            script.twist = None;
        }
        script
    }

    /// Staging breaks only streams. A whole reply is broken here, in the middle of its bytes.
    fn breaks_whole_reply(&self, operation: Operation) -> bool {
        operation != Operation::Stream
            && matches!(self.script.twist, Some(Twist::Abort | Twist::Hang | Twist::StopEarly))
    }

    pub fn deliver(&self, mut reply: Reply, operation: Operation, default_pace: Option<Duration>) -> Reply {
        if self.breaks_whole_reply(operation) {
            if let Some(Step::Send(body)) = reply.steps.last_mut() {
                body.truncate(body.len() / 2);
            }
            reply.end = match self.script.twist {
                Some(Twist::Abort) => End::Abort,
                Some(Twist::Hang) => End::Hang,
                _ => End::Complete,
            };
        }
        let mut wait = self.delay;
        for step in std::mem::take(&mut reply.steps) {
            if let Step::Send(_) = step {
                reply.steps.extend(std::mem::replace(&mut wait, self.pace.or(default_pace)).map(Step::Pause));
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
