//! One generated call, with the reply that it gets.

use serde_json::{Map, Value, json};
use wireproof_fake_server::End;
use wireproof_mapping::{Call, Message, Outcome};
use wireproof_stand_in::{Nulls, Script};

#[derive(Debug, Clone)]
pub(crate) struct Round {
    pub call: Call,
    pub script: Script,
    /// What answers every request after the first, where that differs.
    pub later: Option<Script>,
    /// The typed answer without its optional members, and with null for each of them.
    pub sparse_answers: Option<[Value; 2]>,
    /// Whether the call has another key, or another base path, than the run's own connection.
    pub has_other_key: bool,
    pub has_other_path: bool,
    /// The messages that follow the reply. Results are in the order of its calls, and get their ids.
    pub then: Vec<Message>,
}

impl Round {
    pub fn new(call: Call, script: Script) -> Self {
        Self {
            call,
            script,
            later: None,
            sparse_answers: None,
            has_other_key: false,
            has_other_path: false,
            then: vec![],
        }
    }

    pub(super) fn call_as_json(&self) -> Value {
        let mut call = json!({ "op": self.call.op });
        wireproof_mapping::merge(&mut call, json!(self.call));
        for (is_other, part) in [(self.has_other_key, "key"), (self.has_other_path, "host")] {
            if is_other {
                wireproof_mapping::merge(&mut call, json!({ part: "not that of earlier calls" }));
            }
        }
        call
    }

    /// All in which the reply differs from a plain one.
    pub(super) fn reply_as_json(&self) -> Value {
        let (script, variation) = (&self.script, &self.script.variation);
        let error = script.error.as_ref().map(|failure| match &variation.error_body {
            Some((content_type, body)) => {
                json!({ "status": failure.status, "content_type": content_type, "body": String::from_utf8_lossy(body) })
            }
            None => json!({ "status": failure.status, "message": failure.message }),
        });
        let ways = [
            (variation.nulls == Nulls::LeftOut, "null members left out"),
            (variation.nulls == Nulls::Added, "absent members as null"),
            (variation.reversed, "members in the opposite order"),
            (variation.escaped, "all but ASCII escaped"),
            (variation.spaced, "indented, after blank lines"),
            (variation.charset, "a charset in the content type"),
        ];
        let broken = variation.broken_at.map(|(thousandths, end)| {
            let how = if end == End::Complete { "closes" } else { "breaks" };
            format!("the connection {how} at {}% of the way to the answer's end", thousandths / 10)
        });
        let members = [
            ("pieces", json!(script.pieces)),
            ("tool_calls", json!(script.calls)),
            ("calls_streamed", json!(script.call_stream)),
            ("followed_by", json!(self.then)),
            ("or_else", json!(self.sparse_answers)),
            ("outcome", json!(Some(script.outcome).filter(|outcome| *outcome != Outcome::Answered))),
            ("word", json!(script.mark.as_ref().map(|(_, word)| word))),
            ("refusal", json!(script.refusal)),
            ("usage", json!(script.usage)),
            ("vectors", json!(script.vectors.as_ref().map(Vec::len))),
            ("error", json!(error)),
            (
                "headers",
                json!(Vec::from_iter(variation.headers.iter().map(|(name, value)| format!("{name}: {value}")))),
            ),
            ("recording", json!(variation.recording)),
            ("faults", json!(script.more_faults)),
            ("written", json!(Vec::from_iter(ways.into_iter().filter_map(|(is_so, way)| is_so.then_some(way))))),
            ("chunk_sizes", json!(variation.chunk_sizes)),
            ("broken", json!(broken)),
            ("then", json!(self.later.as_ref().map(|_| "a retry is answered"))),
        ];
        let is_said = |value: &Value| !value.is_null() && !value.as_array().is_some_and(Vec::is_empty);
        Map::from_iter(
            members.into_iter().filter(|(_, value)| is_said(value)).map(|(name, value)| (name.to_owned(), value)),
        )
        .into()
    }
}
