//! Sets one refusal or cut-off mark, and clears those that compete with it.

use serde_json::Value;
use wireproof_mapping::{Endpoint, Mark, Outcome};

use super::text;

use crate::{DecodedReply, Frame, RecordedWire, Script, Unstaged};

const WORDING: &str = "I can't help with that.";

/// The mark that a script asks for.
pub(super) struct WantedMark<'a> {
    pub mark: &'a Mark,
    /// The value to write, for an `equals` mark.
    value: Option<Value>,
    refuses: bool,
}

fn marks_of(endpoint: &Endpoint, outcome: Outcome) -> &[Mark] {
    if outcome == Outcome::Refused { &endpoint.refused_when } else { &endpoint.cut_off_when }
}

/// Every way to say an outcome: a mark's position and the mark, with each of its values.
pub fn ways_to_mark(endpoint: &Endpoint, outcome: Outcome) -> Vec<(usize, &Mark, Option<Value>)> {
    let mut choices = vec![];
    for (index, mark) in marks_of(endpoint, outcome).iter().enumerate() {
        if mark.equals.is_empty() {
            choices.push((index, mark, None));
        }
        choices.extend(mark.equals.iter().map(|value| (index, mark, Some(value.clone()))));
    }
    choices
}

pub(super) fn wanted<'a>(endpoint: &'a Endpoint, script: &Script) -> Result<Option<WantedMark<'a>>, Unstaged> {
    if !matches!(script.outcome, Outcome::Refused | Outcome::OverBudget) {
        return Ok(None);
    }
    let refuses = script.outcome == Outcome::Refused;
    let marks = marks_of(endpoint, script.outcome);
    let chosen = script.mark.as_ref().and_then(|(index, value)| Some((marks.get(*index)?, value.as_ref())));
    let Some((mark, value)) = chosen.or(marks.first().map(|mark| (mark, None))) else {
        return Err(Unstaged::not_here(if refuses {
            "the wire has no refusal mark"
        } else {
            "the wire has no cut-off mark"
        }));
    };
    let value = value.filter(|value| mark.equals.contains(value)).or(mark.equals.first()).cloned();
    Ok(Some(WantedMark { mark, value, refuses }))
}

fn competing(endpoint: &Endpoint) -> impl Iterator<Item = &Mark> {
    endpoint.refused_when.iter().chain(&endpoint.cut_off_when)
}

/// Whether a recording has no refusal or cut-off mark.
pub(super) fn is_clear(decoded: &DecodedReply, endpoint: &Endpoint) -> bool {
    !competing(endpoint).any(|mark| decoded.is_set(mark))
}

/// Clears every mark but the wanted one: a `holds` is removed, and an `equals` goes back to a normal word.
pub(super) fn clear(
    decoded: &mut DecodedReply,
    wire: &RecordedWire,
    endpoint: &Endpoint,
    wanted: Option<&WantedMark<'_>>,
) {
    for mark in competing(endpoint).filter(|mark| wanted.is_none_or(|wanted| wanted.mark.key != mark.key)) {
        if !decoded.is_set(mark) {
            continue;
        }
        let word = if mark.equals.is_empty() { None } else { normal_word(wire, endpoint, mark, wanted) };
        for frame in &mut decoded.frames {
            for pointer in frame.marked(mark) {
                match &word {
                    Some(word) => frame.set(&pointer, word.clone()),
                    None => frame.clear(&mark.at, &pointer),
                }
            }
        }
    }
}

/// What the member of an `equals` mark holds when the mark isn't set: by the mapping, or else by some recording.
fn normal_word(
    wire: &RecordedWire,
    endpoint: &Endpoint,
    mark: &Mark,
    wanted: Option<&WantedMark<'_>>,
) -> Option<Value> {
    let finish = endpoint.finish.as_ref().filter(|finish| finish.at == mark.at);
    if let Some(word) = finish.and_then(|finish| finish.normal.first()) {
        return Some(word.as_str().into());
    }
    let is_normal = |value: &&Value| !value.is_null() && !competing(endpoint).any(|other| other.is_set_by(value));
    if let Some(word) = wire.sound_replies(endpoint).find_map(|(_, decoded)| decoded.select(&mark.at).find(is_normal)) {
        return Some(word.clone());
    }
    // A member that the wanted word shares must stay in its event, or that word would be made in another.
    wanted.filter(|wanted| wanted.mark.at == mark.at)?.value.clone()
}

impl WantedMark<'_> {
    /// Whether this is a `holds` mark that the recording has set already.
    pub fn is_held_in(&self, decoded: &DecodedReply) -> bool {
        self.value.is_none() && decoded.is_set(self.mark)
    }

    /// All the text at its place.
    pub fn text_in(&self, decoded: &DecodedReply) -> String {
        decoded.select(&self.mark.at).filter_map(Value::as_str).collect()
    }

    pub fn has_member(&self, decoded: &DecodedReply) -> bool {
        decoded.has(&self.mark.at)
    }

    pub fn has_empty_member(&self, decoded: &DecodedReply) -> bool {
        decoded.select(&self.mark.at).next().is_some()
    }

    /// Providers leave a refusal's member out until it is needed.
    pub fn may_be_made(&self) -> bool {
        self.refuses && self.value.is_none()
    }

    /// Sets the mark: in the last member that the recording has for it, or else in one that is made.
    pub fn place(
        &self,
        decoded: &mut DecodedReply,
        endpoint: &Endpoint,
        wording: Option<&str>,
    ) -> Result<(), Unstaged> {
        if self.is_held_in(decoded) {
            self.reword(decoded, wording);
            return Ok(());
        }
        let place = std::slice::from_ref(&self.mark.at);
        let last = |keep: fn(&Value) -> bool| {
            decoded
                .frames
                .iter()
                .enumerate()
                .rev()
                .find_map(|(index, frame)| Some((index, frame.find(place, keep).pop()?)))
        };
        // A stream has a finish member in every event, null in all but the one that ends the answer.
        let member = last(|value| !value.is_null()).or_else(|| last(|_| true));
        let placed = self.value_to_write(decoded, wording).and_then(|value| match member {
            // An object is a whole part or event, which goes beside the recorded ones.
            Some((index, pointer)) if !value.is_object() => {
                decoded.frames.get_mut(index).map(|frame| frame.set(&pointer, value))
            }
            _ => self.make(decoded, endpoint, value),
        });
        if placed.is_some() && decoded.is_set(self.mark) {
            return Ok(());
        }
        Err(Unstaged::Missing {
            message: format!("no recording has {}, and it can't be made", self.mark.at),
            key: Some(self.mark.key.clone()),
            note: Some("give the mark an `example`: the value, or the whole part or event, that sets it".to_owned()),
        })
    }

    /// The mark's own word or example. Without one, a refusal's wording, or `true` where the member is a flag.
    fn value_to_write(&self, decoded: &DecodedReply, wording: Option<&str>) -> Option<Value> {
        if let Some(own) = self.value.as_ref().or(self.mark.example.as_ref()) {
            return Some(own.clone());
        }
        let wording = Value::from(wording.unwrap_or(WORDING));
        let is_flag = decoded.select(&self.mark.at).any(Value::is_boolean);
        if !is_flag && self.mark.at.admits(&wording) {
            return Some(wording);
        }
        Some(Value::Bool(true)).filter(|flag| self.mark.at.admits(flag))
    }

    /// Puts the script's wording where the recording has its own. A mark with an example holds a code instead.
    fn reword(&self, decoded: &mut DecodedReply, wording: Option<&str>) {
        let holds_wording = self.mark.example.as_ref().is_none_or(Value::is_object);
        if let Some(wording) = wording.filter(|_| holds_wording) {
            text::spread(decoded, std::slice::from_ref(&self.mark.at), wording);
        }
    }

    fn make(&self, decoded: &mut DecodedReply, endpoint: &Endpoint, value: Value) -> Option<()> {
        let index = text::piece_frames(decoded, endpoint).first().copied().unwrap_or(0);
        let frame = decoded.frames.get_mut(index)?;
        let as_item = value.is_object().then(|| self.mark.at.add_item(&mut frame.root, value.clone())).flatten();
        as_item.or_else(|| self.mark.at.make(&mut frame.root, value))?;
        // In a stream the place may have asked for an event of its own.
        if let Some(events) = frame.root.as_array_mut().filter(|events| decoded.framing.is_some() && events.len() > 1) {
            let event = Frame::body(events.split_off(1).into());
            decoded.frames.insert(index, event);
        }
        Some(())
    }
}
