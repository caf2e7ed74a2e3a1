//! How a check says that it didn't pass.

use std::fmt::Display;

use wireproof_mapping::{Error, Reply, Result, Usage};
use wireproof_stand_in::Unstaged;

use crate::report::{Smallest, Transcript};

pub(crate) const RECORD: &str = "record the provider's replies with `wireproof package record`";

/// The bytes of a value that fit a line.
const LINE: usize = 160;

/// A pass, with what was seen, or why not.
pub(crate) type Verdict<T = String> = Result<T, Stop>;

#[derive(Debug, Clone)]
pub(crate) enum Stop {
    /// The check can't apply.
    Skip(String),
    Fail(Box<Finding>),
    /// Its call would take the run over its budget.
    OverBudget,
    /// The run can't go on, and has no verdict.
    Abort(Error),
}

/// A failure.
#[derive(Debug, Clone, Default)]
pub(crate) struct Finding {
    pub detail: String,
    pub expected: String,
    pub actual: String,
    /// In place of the check's own remedy.
    pub remedy: Option<String>,
    /// The same, for whoever runs an endpoint.
    pub endpoint_remedy: Option<&'static str>,
    pub notes: Vec<String>,
    /// The dotted key of `package.toml` at fault.
    pub key: Option<String>,
    /// Whether it rests on `[wire.reads]`, which may then be what is wrong.
    pub rests_on_reading: bool,
    pub transcript: Option<Transcript>,
    pub smallest: Option<Smallest>,
}

pub(crate) fn skip<T>(reason: impl Into<String>) -> Verdict<T> {
    Err(Stop::Skip(reason.into()))
}

pub(crate) fn finding(detail: impl Into<String>, expected: impl Display, actual: impl Display) -> Stop {
    let (expected, actual) = (expected.to_string(), actual.to_string());
    Stop::Fail(Box::new(Finding { detail: detail.into(), expected, actual, ..Finding::default() }))
}

impl Stop {
    pub fn edit(mut self, edit: impl FnOnce(&mut Finding)) -> Self {
        if let Self::Fail(finding) = &mut self {
            edit(finding);
        }
        self
    }

    /// Blames a key, unless a more exact one is blamed already.
    pub fn at(self, key: impl Into<String>) -> Self {
        self.edit(|finding| finding.key = finding.key.take().or(Some(key.into())))
    }

    pub fn note(self, note: impl Into<String>) -> Self {
        self.edit(|finding| finding.notes.push(note.into()))
    }

    pub fn remedy(self, remedy: impl Into<String>) -> Self {
        self.edit(|finding| finding.remedy = Some(remedy.into()))
    }

    pub fn endpoint_remedy(self, remedy: &'static str) -> Self {
        self.edit(|finding| finding.endpoint_remedy = Some(remedy))
    }
}

impl From<Unstaged> for Stop {
    fn from(unstaged: Unstaged) -> Self {
        match unstaged {
            Unstaged::NotOnThisWire(reason) => Self::Skip(reason),
            Unstaged::Missing { message, key, note } => {
                let remedy = if key.is_some() { format!("mend the mapping, or {RECORD}") } else { RECORD.to_owned() };
                finding(message, "a recording to stage the reply from", "none").remedy(remedy).edit(|finding| {
                    finding.key = key;
                    finding.notes.extend(note);
                })
            }
        }
    }
}

/// Joins the verdicts of a check's parts: the first failure, else the first pass, else the first skip.
#[derive(Default)]
pub(crate) struct Parts {
    passed: Option<String>,
    skipped: Option<String>,
}

impl Parts {
    pub fn add(&mut self, verdict: Verdict) -> Verdict<()> {
        match verdict {
            Ok(detail) => self.passed = self.passed.take().or(Some(detail)),
            Err(Stop::Skip(reason)) => self.skipped = self.skipped.take().or(Some(reason)),
            Err(stop) => return Err(stop),
        }
        Ok(())
    }

    pub fn verdict(self) -> Verdict {
        self.passed.ok_or_else(|| Stop::Skip(self.skipped.unwrap_or_else(|| "there is nothing to check".to_owned())))
    }
}

/// A text in quotes, cut to fit a line.
pub(crate) fn quoted(text: &str) -> String {
    shown(&text.into())
}

/// A JSON value, cut between words to fit a line. Half a key must never be left for redaction to miss.
pub(crate) fn shown(value: &serde_json::Value) -> String {
    shown_within(value, LINE)
}

/// As [`shown`], in `most` bytes. What would look like a space, or like nothing, is spelt out.
pub(crate) fn shown_within(value: &serde_json::Value, most: usize) -> String {
    spelt_out(&clipped(&value.to_string(), most))
}

fn spelt_out(text: &str) -> String {
    let is_blank = |c: char| c != ' ' && (c.is_whitespace() || c.is_control() || matches!(c, '\u{200b}' | '\u{feff}'));
    // An accent of its own looks like one that is part of its letter.
    let is_unseen = |c: char| is_blank(c) || ('\u{300}'..='\u{36f}').contains(&c);
    text.chars().map(|c| if is_unseen(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() }).collect()
}

/// Two values as [`shown`], without most of a long start that they share, so that their first difference is in view.
pub(crate) fn shown_apart(left: &serde_json::Value, right: &serde_json::Value) -> [String; 2] {
    const BEFORE: usize = 40;
    let texts = [left.to_string(), right.to_string()];
    let [left, right] = &texts;
    let shared: usize = left.chars().zip(right.chars()).take_while(|(l, r)| l == r).map(|(l, _)| l.len_utf8()).sum();
    let (passed, _) = left.split_at(left.floor_char_boundary(shared.saturating_sub(BEFORE)));
    let start = if shared > LINE - BEFORE { between_words(passed).len() } else { 0 };
    let lead = if start > 0 { "…" } else { "" };
    texts.each_ref().map(|text| format!("{lead}{}", spelt_out(&clipped(text.split_at(start).1, LINE))))
}

/// Without the word that its end may cut.
fn between_words(head: &str) -> &str {
    head.trim_end_matches(|c: char| c.is_ascii_graphic() && !"\",[{".contains(c))
}

pub(crate) fn clipped(text: &str, most: usize) -> String {
    if text.len() <= most {
        return text.to_owned();
    }
    let (head, _) = text.split_at(text.floor_char_boundary(most));
    format!("{}…", between_words(head))
}

/// A result in a few words.
pub(crate) fn described(result: &Result<Reply>) -> String {
    match result {
        Ok(reply) => reply.outcome.to_string(),
        Err(error) => format!("an error: {}", clipped(&error.message, 400)),
    }
}

pub(crate) fn counted(usage: Option<Usage>) -> String {
    usage.map_or_else(|| "no usage".to_owned(), |usage| usage.to_string())
}

/// `count` and a noun that takes an s.
pub(crate) fn several(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn two_long_values_are_shown_where_they_differ() {
        let start = "The sea is calm. ".repeat(100);
        let [left, right] = shown_apart(&json!(format!("{start}Tonight")), &json!(start));
        assert!(left.starts_with('…') && left.ends_with("calm. Tonight\""), "{left}");
        assert!(right.starts_with('…') && right.ends_with("calm. \""), "{right}");
        assert_eq!(shown_apart(&json!("e\u{301}"), &json!("é")), [r#""e\u0301""#, "\"é\""]);
    }

    #[test]
    fn no_word_is_cut_at_the_start_of_what_is_shown() {
        let word = "k".repeat(100);
        let [left, _] = shown_apart(&json!(format!("a {word} {word} b")), &json!(format!("a {word} {word} c")));
        assert_eq!(left, format!("…{word} b\""));
    }
}
