//! Reads one body, or a stream's events one by one, into a reply.

use serde_json::Value;

use super::failure::bad_reply;
use super::message::Asked;
use super::parts::Parts;
use super::typed::{read, read_all, wrong_type};
use crate::{
    Cause, Endpoint, Error, Mark, Outcome, Place, Reply, Result, Usage, UsagePlaces, codes, pointers_to, whole_number,
};

/// What the bodies or events so far have said.
#[derive(Debug)]
pub(super) struct Tally<'a> {
    endpoint: &'a Endpoint,
    text: String,
    /// The JSON text of what is at `typed_answer`, if the call has a schema.
    typed: Option<String>,
    refusal: String,
    refused: bool,
    cut_off: bool,
    pub done: bool,
    finish_word: Option<Value>,
    /// The last value of each of [`UsagePlaces::members`].
    counts: Vec<Option<u64>>,
    /// What makes the assistant's message, when tools were offered.
    parts: Option<(Asked<'a>, Parts<'a>)>,
}

impl<'a> Tally<'a> {
    pub fn new(endpoint: &'a Endpoint, asked: Option<Asked<'a>>, is_typed: bool) -> Self {
        let parts = asked.map(|asked| (asked, Parts::new(endpoint)));
        let counts = endpoint.usage.iter().flat_map(UsagePlaces::members).map(|_| None).collect();
        let (text, refusal) = (String::new(), String::new());
        let typed = is_typed.then(String::new);
        Self {
            endpoint,
            text,
            typed,
            refusal,
            refused: false,
            cut_off: false,
            done: false,
            finish_word: None,
            counts,
            parts,
        }
    }

    pub fn has_failed(&self, root: &Value) -> bool {
        self.endpoint.failed_when.iter().any(|mark| mark.is_set(root))
    }

    /// Takes a body, or a list of one event, and gives the text that it adds.
    pub fn add(&mut self, root: &Value) -> Result<&str> {
        let endpoint = self.endpoint;
        let start = self.text.len();
        self.add_text(root)?;
        if let Some(typed) = &mut self.typed {
            for value in read_all(&endpoint.typed_answer, root)? {
                typed.push_str(&value.as_str().map_or_else(|| value.to_string(), str::to_owned));
            }
        }
        for mark in &endpoint.refused_when {
            let values = set_values(mark, root)?;
            self.refused |= !values.is_empty();
            self.refusal.extend(values.iter().filter(|_| mark.equals.is_empty()).filter_map(|value| value.as_str()));
        }
        for (marks, seen) in [(&endpoint.cut_off_when, &mut self.cut_off), (&endpoint.done_when, &mut self.done)] {
            for mark in marks {
                *seen |= !set_values(mark, root)?.is_empty();
            }
        }
        if let Some(finish) = &endpoint.finish
            && let Some(word) = read(&finish.at, root)?.into_iter().rfind(|word| *word != "")
        {
            self.finish_word = Some(word.clone());
        }
        if let Some((usage, holder)) = endpoint.usage.as_ref().and_then(|usage| Some((usage, usage.holder(root)?))) {
            self.add_counts(usage, holder)?;
        }
        Ok(self.text.split_at(start).1)
    }

    pub fn add_counts(&mut self, usage: &UsagePlaces, holder: &Value) -> Result<()> {
        for (place, last) in usage.members().zip(&mut self.counts) {
            *last = count(place, holder)?.or(*last);
        }
        Ok(())
    }

    pub fn has_text(&self) -> bool {
        !self.text.is_empty()
    }

    /// Makes a typed answer the text. A stream's text stays the join of its pieces, so there it is given as a value.
    fn take_typed(&mut self) -> Option<Value> {
        let typed = self.typed.take().filter(|typed| !typed.is_empty() && *typed != self.text)?;
        if self.endpoint.framing.is_some() && self.has_text() {
            return serde_json::from_str(&typed).ok();
        }
        self.text = typed;
        None
    }

    fn add_text(&mut self, root: &Value) -> Result<()> {
        let mut lists = vec![];
        for place in &self.endpoint.text {
            let mut strings = read(place, root)?;
            strings.retain(|value| value.is_string());
            lists.extend((!strings.is_empty()).then_some(strings));
        }
        let mut strings = lists.concat();
        if lists.len() > 1 {
            // Parts of different kinds interleave, so the document's order is the answer's.
            strings = pointers_to(root, &strings).iter().filter_map(|pointer| root.pointer(pointer)).collect();
        }
        self.text.extend(strings.iter().filter_map(|value| value.as_str()));
        self.parts.as_mut().map_or(Ok(()), |(_, parts)| parts.add(root, &strings))
    }

    pub fn into_reply(mut self, status: u16) -> Result<Reply> {
        let value = self.take_typed();
        let parts = self.parts.take().filter(|_| !(self.refused || self.cut_off));
        let message = parts.map(|(asked, parts)| asked.message(parts, &self.text)).transpose()?;
        let tool_calls = message.as_ref().map(|message| message.tool_calls.clone()).unwrap_or_default();
        let outcome = match (self.refused, self.cut_off) {
            (true, _) => Outcome::Refused,
            (_, true) => Outcome::OverBudget,
            _ if tool_calls.is_empty() => self.check_finish(status, &[]).map(|()| Outcome::Answered)?,
            _ => {
                let words = self.endpoint.calls.as_ref().map_or(&[][..], |calls| &calls.finish);
                self.check_finish(status, words).map(|()| Outcome::ToolCalls)?
            }
        };
        let usage = self.usage();
        let refusal = Some(self.refusal).filter(|wording| !wording.is_empty());
        let value = value.filter(|_| outcome == Outcome::Answered);
        Ok(Reply { outcome, text: self.text, value, refusal, usage, tool_calls, message, ..Reply::default() })
    }

    fn check_finish(&self, status: u16, also_normal: &[String]) -> Result<()> {
        let Some(finish) = &self.endpoint.finish else { return Ok(()) };
        match &self.finish_word {
            Some(word) if finish.normal.iter().chain(also_normal).any(|normal| word == normal) => Ok(()),
            Some(word) => {
                let of_calls = self.endpoint.calls.iter().flat_map(|calls| &calls.finish);
                let known = finish.failed.iter().chain(of_calls).any(|failed| word == failed);
                let (cause, kind, remedy) = match known {
                    true => (Cause::FailedFinish, "isn't a finished answer", "try again, or change the call"),
                    false => (
                        Cause::UnknownFinish,
                        "the package doesn't know",
                        "if that word means a finished answer, add it to `finish.normal` in the package",
                    ),
                };
                Err(Error::new(
                    codes::AI_PROVIDER,
                    format!("the answer ended with {word} at {}, which {kind}", finish.at),
                )
                .remedy(remedy)
                .detail("status", status)
                .detail("finish", word.clone())
                .caused_by(cause))
            }
            None => Err(bad_reply(format!("the reply has no finish word at {}", finish.at))),
        }
    }

    fn usage(&self) -> Option<Usage> {
        let places = self.endpoint.usage.as_ref()?;
        let mut counts = self.counts.iter().copied();
        let mut sum = |members: &[Place]| counts.by_ref().take(members.len()).flatten().reduce(u64::saturating_add);
        let (input, output) = (sum(&places.input), sum(&places.output));
        let cached = if places.cached_is_first { counts.flatten().next() } else { sum(&places.cached) };
        input.or(output)?;
        Some(Usage::new(input.unwrap_or(0), output.unwrap_or(0), cached.unwrap_or(0)))
    }
}

fn set_values<'v>(mark: &Mark, root: &'v Value) -> Result<Vec<&'v Value>> {
    Ok(read(&mark.at, root)?.into_iter().filter(|value| mark.is_set_by(value)).collect())
}

/// The sum of what a place matches, unless it matches nothing.
fn count(place: &Place, holder: &Value) -> Result<Option<u64>> {
    let mut sum = None;
    for value in read(place, holder)? {
        let number =
            whole_number(value).ok_or_else(|| wrong_type(place, format!("the usage member {place} isn't a count")))?;
        sum = Some(number.saturating_add(sum.unwrap_or(0)));
    }
    Ok(sum)
}
