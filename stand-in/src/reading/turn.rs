//! One turn of a request, as its provider reads it.

use serde_json::{Value, json};
use wireproof_mapping::pointers_to;
use wireproof_mapping::reads::Reads;

use super::parts::{ReadMedia, ReadResult, ReadState, ReadToolCall};
use super::places::{all, first_string, present};
use crate::json::is_text;

/// One turn on the wire.
#[derive(Debug, Clone)]
#[doc(hidden)]
pub struct Turn {
    pub speaker: Speaker,
    pub texts: Vec<String>,
    pub media: Vec<ReadMedia>,
    pub calls: Vec<ReadToolCall>,
    pub results: Vec<ReadResult>,
    pub state: Vec<ReadState>,
    /// Whether a text comes before a result in the same list.
    pub has_text_before_result: bool,
}

/// Whose turn it is.
#[derive(Debug, Clone, PartialEq, Eq)]
#[doc(hidden)]
pub enum Speaker {
    System,
    User,
    Assistant,
    /// The turn has no role, or one that the wire doesn't list.
    Unknown(Option<String>),
}

#[doc(hidden)]
impl Speaker {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::System => Some("system"),
            Self::User => Some("user"),
            Self::Assistant => Some("assistant"),
            Self::Unknown(_) => None,
        }
    }
}

/// The member of a turn that holds a value, and its position if that member is a list. Only a list has an order.
#[derive(PartialEq)]
struct Spot(String, Option<usize>);

impl Spot {
    fn of(turn: &Value, value: &Value) -> Self {
        let pointer = pointers_to(turn, &[value]).pop().unwrap_or_default();
        let mut steps = pointer.split('/').skip(1);
        Self(steps.next().unwrap_or_default().to_owned(), steps.next().and_then(|step| step.parse().ok()))
    }

    fn is_before(&self, other: &Self) -> bool {
        self.0 == other.0 && self.1.zip(other.1).is_some_and(|(own, other)| own < other)
    }
}

#[doc(hidden)]
impl Turn {
    pub(super) fn of_user(text: String) -> Self {
        let (media, calls, results, state, has_text_before_result) = Default::default();
        Self { speaker: Speaker::User, texts: vec![text], media, calls, results, state, has_text_before_result }
    }

    pub(super) fn read(reads: &Reads, turn: &Value) -> Self {
        let word = first_string(&reads.role, turn).or_else(|| reads.default_role.clone());
        let is_in = |words: &[String]| word.as_ref().is_some_and(|word| words.contains(word));
        let speaker = match &reads.roles {
            roles if is_in(&roles.system) => Speaker::System,
            roles if is_in(&roles.user) => Speaker::User,
            roles if is_in(&roles.assistant) => Speaker::Assistant,
            _ => Speaker::Unknown(word),
        };
        let (calls, results) =
            (in_order(turn, reads.calls.each.select(turn)), in_order(turn, reads.results.each.select(turn)));
        // A turn that is itself a result has no text besides that.
        let is_result = results.iter().any(|result| std::ptr::eq(*result, turn));
        let mut texts = if is_result { vec![] } else { all(&reads.text, turn) };
        texts.retain(|text| text.is_string());
        let mut said = texts.iter().filter(|text| is_text(text));
        let (first_text, last_text) = (said.clone().next(), said.next_back());
        let is_before = |one: &Value, other: &Value| Spot::of(turn, one).is_before(&Spot::of(turn, other));
        let media = |media| ReadMedia::read(reads, media, last_text.is_some_and(|text| is_before(media, text)));
        Self {
            speaker,
            media: in_order(turn, all(&reads.media.at, turn)).into_iter().map(media).collect(),
            state: state_in(reads, turn, &calls),
            has_text_before_result: first_text
                .zip(results.last())
                .is_some_and(|(text, result)| is_before(text, result)),
            texts: texts.iter().filter_map(|text| text.as_str()).map(str::to_owned).collect(),
            calls: calls.into_iter().map(|call| ReadToolCall::read(reads, call)).collect(),
            results: results.into_iter().map(|result| ReadResult::read(reads, result)).collect(),
        }
    }

    /// Whether it holds anything but text.
    pub fn has_more_than_text(&self) -> bool {
        !(self.media.is_empty() && self.calls.is_empty() && self.results.is_empty())
    }

    /// Its tool results, each as a message of its own, and then the rest. An item such as reasoning gives none.
    pub(super) fn messages(&self) -> Vec<Value> {
        let role = match &self.speaker {
            Speaker::Unknown(None) if !self.calls.is_empty() => Some("assistant"),
            Speaker::Unknown(word) => word.as_deref(),
            known => known.name(),
        };
        let has_own_part = !(self.texts.is_empty() && self.media.is_empty() && self.calls.is_empty());
        let own = has_own_part.then(|| {
            let media = Vec::from_iter(self.media.iter().map(ReadMedia::to_json));
            let calls = Vec::from_iter(self.calls.iter().map(ReadToolCall::to_json));
            let mut message = json!({ "role": role, "content": self.texts.concat() });
            wireproof_mapping::merge(&mut message, present(json!({ "media": media, "tool_calls": calls })));
            message
        });
        self.results.iter().map(ReadResult::to_json).chain(own).collect()
    }
}

/// Several places, or spellings in one, each give their own matches in turn.
fn in_order<'a>(turn: &'a Value, values: Vec<&'a Value>) -> Vec<&'a Value> {
    if values.len() < 2 {
        return values;
    }
    pointers_to(turn, &values).iter().filter_map(|pointer| turn.pointer(pointer)).collect()
}

fn state_in(reads: &Reads, turn: &Value, calls: &[&Value]) -> Vec<ReadState> {
    let mut found = vec![];
    for (place, at) in reads.state.iter().enumerate() {
        found.extend(
            at.select(turn)
                .into_iter()
                .filter(|value| is_text(value))
                .map(|value| (Spot::of(turn, value), place, value)),
        );
    }
    if found.is_empty() {
        return vec![];
    }
    found.sort_by(|(one, ..), (other, ..)| (&one.0, one.1).cmp(&(&other.0, other.1)));
    let calls = Vec::from_iter(calls.iter().map(|call| Spot::of(turn, call)));
    let state = |(spot, place, value): (Spot, usize, &Value)| ReadState {
        text: value.as_str().unwrap_or_default().to_owned(),
        place,
        calls_before: calls.iter().filter(|call| call.is_before(&spot)).count(),
        is_on_call: calls.contains(&spot),
    };
    found.into_iter().map(state).collect()
}
