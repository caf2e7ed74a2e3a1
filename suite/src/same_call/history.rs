//! Whether a conversation with calls, results or media is read as it was made.
//!
//! Wires cut a conversation differently: a message may be several items, and several results one message. So both sides
//! are first made into stretches: all that one side says in a row.

use serde_json::{Value, json};
use wireproof_mapping::reads::Reads;
use wireproof_mapping::{Call, Capability, Message, Role};
use wireproof_stand_in::json::descendants;
use wireproof_stand_in::{ReadCall, ReadResult, ReadToolCall, RecordedWire, Speaker, pair};

use super::conversation::says_the_same;
use super::meaning::are_equal;
use super::shared::{differs_at, holds_somewhere};
use crate::finding::{Verdict, quoted, several, shown, shown_apart};
use crate::observation::Observation;
use crate::target::Target;

const KEY: &str = "ai.generate.turns";

/// What one side says in a row. `None` is the side of tools' results.
#[derive(Default)]
struct Stretch<'a> {
    speaker: Option<Speaker>,
    texts: Vec<&'a str>,
    media: usize,
    calls: Vec<ReadToolCall>,
    results: Vec<ReadResult>,
}

impl Stretch<'_> {
    /// The table of a mapping that writes it.
    fn key(&self) -> &'static str {
        match self.speaker {
            None => "ai.generate.turns.results",
            Some(Speaker::Assistant) => "ai.generate.turns.assistant",
            _ => "ai.generate.turns.user",
        }
    }

    fn name(&self) -> String {
        match &self.speaker {
            None => "the results".to_owned(),
            Some(Speaker::System) => "the instructions".to_owned(),
            Some(Speaker::User) => "a turn of the user".to_owned(),
            Some(Speaker::Assistant) if self.calls.is_empty() => "a turn of the model".to_owned(),
            Some(Speaker::Assistant) => "the model's calls".to_owned(),
            Some(Speaker::Unknown(word)) => format!("a turn under the role {}", json!(word)),
        }
    }
}

/// A blank text says nothing, and some providers reject it.
fn joined<'a>(turns: impl IntoIterator<Item = Stretch<'a>>) -> Vec<Stretch<'a>> {
    let mut all: Vec<Stretch<'a>> = vec![];
    for mut turn in turns {
        turn.texts.retain(|text| !text.trim().is_empty());
        match all.last_mut().filter(|last| last.speaker == turn.speaker) {
            _ if turn.texts.is_empty() && turn.media == 0 && turn.calls.is_empty() && turn.results.is_empty() => {}
            Some(last) => {
                last.texts.extend(turn.texts);
                last.media += turn.media;
                last.calls.extend(turn.calls);
                last.results.extend(turn.results);
            }
            None => all.push(turn),
        }
    }
    all
}

fn said_by(speaker: Speaker, texts: Vec<&str>) -> Stretch<'_> {
    Stretch { speaker: Some(speaker), texts, ..Stretch::default() }
}

fn made<'a>(reads: &Reads, call: &'a Call) -> Vec<Stretch<'a>> {
    let has_instructions = !(reads.instructions.is_empty() && reads.roles.system.is_empty());
    let system = if has_instructions { Speaker::System } else { Speaker::User };
    let turn = |message: &'a Message| {
        let (id, content, failed) = (message.id.clone(), vec![json!(message.content)], message.failed);
        let calls = message.tool_calls.iter().map(|call| ReadToolCall {
            id: Some(call.id.clone()),
            name: Some(call.name.clone()),
            arguments: call.arguments.clone(),
        });
        match message.role {
            Role::Tool => {
                Stretch { results: vec![ReadResult { id, name: None, content, failed }], ..Stretch::default() }
            }
            Role::Assistant => {
                Stretch { calls: calls.collect(), ..said_by(Speaker::Assistant, vec![&message.content]) }
            }
            _ => Stretch { media: message.media.len(), ..said_by(Speaker::User, vec![&message.content]) },
        }
    };
    let instructions = said_by(system, Vec::from_iter(call.instructions.as_deref()));
    joined([instructions].into_iter().chain(call.messages.iter().map(turn)))
}

fn sent(read: &ReadCall) -> Vec<Stretch<'_>> {
    let mut turns = vec![said_by(Speaker::System, read.instructions.iter().map(String::as_str).collect())];
    for turn in &read.turns {
        let is_call_item = turn.speaker == Speaker::Unknown(None) && !turn.calls.is_empty();
        let speaker = if is_call_item { Speaker::Assistant } else { turn.speaker.clone() };
        let own = said_by(speaker, turn.texts.iter().map(String::as_str).collect());
        // No provider takes results as the model's own words.
        let of_results = Some(Speaker::Assistant).filter(|_| turn.speaker == Speaker::Assistant);
        turns.push(Stretch { speaker: of_results, results: turn.results.clone(), ..Stretch::default() });
        turns.push(Stretch { media: turn.media.len(), calls: turn.calls.clone(), ..own });
    }
    joined(turns)
}

/// Every turn, call and result is read under its own role and in its order, and nothing else is.
/// `marks_failures`: a failed result must also be marked so.
pub(crate) fn same_history(target: &Target, observed: &Observation, call: &Call, marks_failures: bool) -> Verdict<()> {
    let is_known = |reads: &&Reads| if call.needs(Capability::Media) { reads.has_media() } else { reads.has_tools() };
    let Some(reads) = target.reading_wire(call.op).reads().filter(is_known) else {
        let names = call
            .messages
            .iter()
            .flat_map(|message| &message.tool_calls)
            .map(|call| ("the call of", call.name.as_str()));
        let texts = call.messages.iter().map(|message| ("the text", message.content.trim()));
        return holds_somewhere(KEY, observed, &Vec::from_iter(texts.chain(names)));
    };
    // Where a result can go by its name, an id that the provider didn't give is better left out.
    let rules = Rules {
        needs_ids: reads.results.name.is_empty() && target.front().is_none(),
        marks_failures: marks_failures && target.marks_failures(call.op),
        may_be_wrapped: target.front().is_some_and(|front| wraps_results(front, call)),
    };
    for read in observed.read_calls() {
        let (made, sent) = (made(reads, call), sent(read));
        let difference =
            if read.refers_to_stored { rules.in_results(&made, &sent) } else { rules.difference(&made, &sent) };
        if let Some((key, difference)) = difference {
            let detail = format!("in the {} request, {difference}", observed.operation);
            let read = read.to_json().get("messages").cloned().unwrap_or_default();
            return Err(differs_at(key, observed, detail, &in_short(json!(call.messages)), &in_short(read)));
        }
    }
    Ok(())
}

/// Whether a wire sends this call's results inside objects.
fn wraps_results(wire: &RecordedWire, call: &Call) -> bool {
    let read = || {
        let request = wire.mapping.request(&call.clone().model("any")).ok()?;
        wire.read_call(wire.endpoint(call.op)?, &request.path, &request.body)
    };
    let results = read().into_iter().flat_map(|read| read.turns).flat_map(|turn| turn.results);
    results.flat_map(|result| result.content).any(|part| part.is_object())
}

/// Messages without their state and their media's bytes, which would fill a line.
fn in_short(mut messages: Value) -> Value {
    for message in messages.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
        message.retain(|name, _| name != "state" && name != "written_by");
        let media = message.get_mut("media").and_then(Value::as_array_mut).into_iter().flatten();
        media.filter_map(Value::as_object_mut).for_each(|media| media.retain(|name, _| name != "data"));
    }
    messages
}

struct Rules {
    needs_ids: bool,
    marks_failures: bool,
    /// Whether a result may be the JSON text of an object that holds it, as a gateway's front wire may have sent it.
    may_be_wrapped: bool,
}

impl Rules {
    /// The first difference: the key at fault, and in words.
    fn difference(&self, made: &[Stretch<'_>], sent: &[Stretch<'_>]) -> Option<(&'static str, String)> {
        let mut calls: &[ReadToolCall] = &[];
        for position in 0..made.len().max(sent.len()) {
            let (own, other) = match (made.get(position), sent.get(position)) {
                (Some(own), Some(other)) if own.speaker == other.speaker => (own, other),
                (Some(own), Some(other)) => {
                    return Some((
                        own.key(),
                        format!("the provider would find {} in place of {}", other.name(), own.name()),
                    ));
                }
                (Some(own), None) => return Some((own.key(), format!("the provider wouldn't find {}", own.name()))),
                (None, added) => return added.map(|added| (added.key(), format!("{} is added", added.name()))),
            };
            let difference = texts_differ(own, other)
                .or_else(|| {
                    (own.media != other.media)
                        .then(|| format!("{} has {} of its {} images and files", own.name(), other.media, own.media))
                })
                .or_else(|| self.calls_differ(&own.calls, &other.calls))
                .or_else(|| self.results_differ(calls, &own.results, &other.results));
            if let Some(difference) = difference {
                return Some((own.key(), difference));
            }
            calls = &other.calls;
        }
        None
    }

    /// The provider has the earlier turns already, so only the last results can be compared.
    fn in_results(&self, made: &[Stretch<'_>], sent: &[Stretch<'_>]) -> Option<(&'static str, String)> {
        let calls = &made.iter().rfind(|stretch| !stretch.calls.is_empty())?.calls;
        let last = |all: &[Stretch<'_>]| {
            all.iter().rfind(|stretch| stretch.speaker.is_none()).map(|own| own.results.clone()).unwrap_or_default()
        };
        Some((Stretch::default().key(), self.results_differ(calls, &last(made), &last(sent))?))
    }

    fn calls_differ(&self, made: &[ReadToolCall], sent: &[ReadToolCall]) -> Option<String> {
        if made.len() != sent.len() {
            return Some(format!("the model's turn has {}, and not {}", several(sent.len(), "call"), made.len()));
        }
        made.iter().zip(sent).zip(1..).find_map(|((own, other), number)| {
            let (part, own, other) = match () {
                () if own.name != other.name => ("name", json!(own.name), json!(other.name)),
                () if !are_equal(&own.arguments, &other.arguments) => {
                    ("arguments", own.arguments.clone(), other.arguments.clone())
                }
                () if self.needs_ids && own.id != other.id => ("id", json!(own.id), json!(other.id)),
                () => return None,
            };
            let [own, other] = shown_apart(&own, &other);
            Some(format!("the {part} of call {number} would be read as {other}, and not {own}"))
        })
    }

    fn holds_result(&self, sent: &ReadResult, made: &ReadResult) -> bool {
        let holds = |sent: &ReadResult| holds_text(sent, &made.text(), made.failed);
        let wraps_it = |text: &str| {
            serde_json::from_str(text).is_ok_and(|value| holds(&ReadResult { content: vec![value], ..sent.clone() }))
        };
        // The wire behind may want an object too, which then holds the front's as a text.
        let mut inner_texts = members(sent).filter_map(Value::as_str);
        holds(sent) || (self.may_be_wrapped && (wraps_it(&sent.text()) || inner_texts.any(wraps_it)))
    }

    /// `calls` are those before the results, as they were sent. The results that were made are in their order.
    fn results_differ(&self, calls: &[ReadToolCall], made: &[ReadResult], sent: &[ReadResult]) -> Option<String> {
        let mut waiting: Vec<(&ReadToolCall, &ReadResult)> = calls.iter().zip(made).collect();
        for result in sent {
            let position = pair(&Vec::from_iter(waiting.iter().map(|(call, _)| *call)), result);
            let Some((call, own)) = position.map(|position| waiting.remove(position)) else {
                return Some(format!(
                    "the result {} answers no call, or one that has its result",
                    quoted(&result.text())
                ));
            };
            let name = call.name.as_deref().unwrap_or_default();
            let fault = match () {
                () if !self.holds_result(result, own) => {
                    let [own, other] = shown_apart(&own.text().into(), &result.text().into());
                    format!("would be read as {other}, and not {own}")
                }
                () if result.name.as_ref().is_some_and(|other| other != name) => {
                    format!("is under the name {}", shown(&json!(result.name)))
                }
                () if result.failed && !own.failed => "is marked as a failure, though it is none".to_owned(),
                () if own.failed && !result.failed && self.marks_failures => {
                    "is a failure, but isn't marked as one".to_owned()
                }
                () => continue,
            };
            return Some(format!("the result of a call of `{name}` {fault}"));
        }
        waiting
            .first()
            .map(|(call, _)| format!("the call of `{}` has no result", call.name.as_deref().unwrap_or_default()))
    }
}

fn texts_differ(made: &Stretch<'_>, sent: &Stretch<'_>) -> Option<String> {
    // The model's text may lie on both sides of a call, and a blank part of it is left out.
    let words = |stretch: &Stretch<'_>| stretch.texts.concat().split_whitespace().collect::<String>();
    let is_around_calls = !made.calls.is_empty() && sent.texts.len() > 1 && words(made) == words(sent);
    if says_the_same(&made.texts, &sent.texts) || is_around_calls {
        return None;
    }
    let [own, other] = shown_apart(&made.texts.join("\n").into(), &sent.texts.join("\n").into());
    Some(format!("the text of {} would be read as {other}, and not {own}", made.name()))
}

/// Where the wire wants an object, the text may be any member of it, or be decoded. A failure may have words around it.
fn holds_text(result: &ReadResult, text: &str, is_failure: bool) -> bool {
    let escaped = json!(text).to_string();
    let is_it = |sent: &str| sent == text || (is_failure && (sent.contains(text) || sent.contains(&escaped)));
    let decoded = serde_json::from_str::<Value>(text).ok();
    // A library may put words of its own in place of an empty result, which some providers reject.
    text.is_empty()
        || is_it(&result.text())
        || members(result)
            .any(|value| value.as_str().is_some_and(is_it) || decoded.as_ref().is_some_and(|own| are_equal(own, value)))
}

/// Every value within the parts of a result that are objects.
fn members(result: &ReadResult) -> impl Iterator<Item = &Value> {
    result.content.iter().filter(|part| part.is_object()).flat_map(descendants)
}
