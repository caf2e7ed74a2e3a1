//! One reply to give, before it is known which request it answers.

use std::borrow::Cow;
use std::time::Duration;

use wireproof_fake_server::{HttpReply, Step};
use wireproof_mapping::{Operation, Outcome};

use super::asked::Asked;
use super::when::When;
use crate::Script;

pub(super) const PIECES: [&str; 3] = ["Hello ", "from ", "wireproof."];
const EXCERPT_BYTES: usize = 160;

#[derive(Debug, Clone, Default)]
pub(super) struct ScriptedReply {
    pub script: Script,
    /// They join the script once the request's tools are known.
    pub calls: Vec<WantedCall>,
    /// Whether its text is a typed answer, which a client may have asked for as a tool's arguments.
    pub is_value: bool,
    pub when: Option<When>,
    /// The one package that it was queued for.
    pub package: Option<String>,
    /// The wait before the body's first chunk.
    pub delay: Option<Duration>,
    /// The wait between chunks.
    pub pace: Option<Duration>,
    /// Where it comes from, for the journal.
    pub source: Cow<'static, str>,
    /// The start of its JSON, for messages.
    pub excerpt: String,
}

/// A tool call as a test writes it.
#[derive(Debug, Clone)]
pub(super) struct WantedCall {
    pub name: String,
    /// Their JSON text. Without any, they are made from the tool's schema.
    pub arguments: Option<String>,
    pub id: Option<String>,
}

impl ScriptedReply {
    pub fn of(script: Script, source: &'static str) -> Self {
        Self { script, source: source.into(), ..Self::default() }
    }

    /// Whether it may answer a call. Text and calls are not for an embedding, and vectors are for nothing else.
    pub fn suits(&self, asked: &Asked<'_>) -> bool {
        let script = &self.script;
        let is_of_kind = match asked.question.operation() {
            Operation::Embed => {
                script.pieces.is_none()
                    && script.thinking.is_none()
                    && self.calls.is_empty()
                    && script.outcome == Outcome::Answered
            }
            _ => script.vectors.is_none(),
        };
        is_of_kind && self.is_for(asked)
    }

    /// Whether a call meets its conditions.
    pub fn is_for(&self, asked: &Asked<'_>) -> bool {
        self.package.as_ref().is_none_or(|package| package == asked.package)
            && self.when.as_ref().is_none_or(|when| when.unmet(asked).next().is_none())
    }

    /// The reply with this one's waits before its chunks.
    pub fn paced(&self, mut reply: HttpReply, default_pace: Option<Duration>) -> HttpReply {
        if self.delay.or(self.pace).or(default_pace).is_none() {
            return reply;
        }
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

pub(super) fn excerpt(text: &str) -> String {
    let (start, rest) = text.split_at(text.floor_char_boundary(EXCERPT_BYTES));
    format!("{start}{}", if rest.is_empty() { "" } else { "…" })
}
