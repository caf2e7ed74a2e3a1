//! A package's badge: the verdict on `ai` with its evidence and gaps, then the other capabilities and dialects.

use askama::Template;
use wireproof_suite::Lacking;

use super::words::in_short;
use crate::{Entry, Verdict};

const PADDING: usize = 7;
const LABEL: &str = "#24292f";
const DETAIL: &str = "#4b5563";

#[derive(Template)]
#[template(path = "badge.svg", escape = "html")]
pub(super) struct Badge {
    summary: String,
    parts: Vec<Part>,
    width: usize,
}

struct Part {
    text: String,
    fill: &'static str,
    x: usize,
    width: usize,
}

impl Badge {
    pub fn new(entry: &Entry) -> Self {
        let verdict = in_short(entry.status, entry.verified_level);
        let mut texts = vec![("wireproof".to_owned(), LABEL), (verdict, fill(entry.tone()))];
        if entry.summary.is_some() {
            texts.push((entry.evidence_in_short(), if entry.is_borrowed() { "#9a6700" } else { DETAIL }));
        }
        let skipped: Vec<_> = entry.skipped().map(|case| case.title()).collect();
        if !skipped.is_empty() {
            texts.push((format!("skipped {}", skipped.join(", ")), LABEL));
        }
        texts.extend(Lacking::in_short(entry.lacks()).map(|lacks| (format!("wire has {lacks}"), DETAIL)));
        for other in entry.beyond_ai().filter(|_| entry.summary.is_some()) {
            texts.push((beside_ai(other, entry), fill(other.tone())));
        }
        for other in entry.other_dialects.iter().filter(|_| entry.summary.is_some()) {
            texts.push((format!("on {}", other.dialect), LABEL));
            texts.extend(other.capabilities.iter().map(|verdict| (beside_ai(verdict, entry), fill(verdict.tone()))));
        }

        let said: Vec<_> = texts.iter().skip(1).map(|(text, _)| text.as_str()).collect();
        let mut badge =
            Self { summary: format!("wireproof on {}: {}", entry.name, said.join("; ")), parts: vec![], width: 0 };
        for (text, fill) in texts {
            let width = text_width(&text) + 2 * PADDING;
            badge.parts.push(Part { text, fill, x: badge.width, width });
            badge.width += width;
        }
        badge
    }
}

/// A further verdict, with its gaps, and its evidence where that isn't the same as for `ai`.
fn beside_ai(verdict: &Verdict, entry: &Entry) -> String {
    let mut said = vec![format!("{} {}", verdict.capability, verdict.in_short())];
    said.extend(
        verdict.evidence.basis.filter(|basis| Some(*basis) != entry.basis()).map(|basis| basis.name().to_owned()),
    );
    let skipped = Vec::from_iter(verdict.skipped().map(|case| case.title()));
    said.extend((!skipped.is_empty()).then(|| format!("skipped {}", skipped.join(", "))));
    said.extend(Lacking::in_short(&verdict.lacks).map(|lacks| format!("wire has {lacks}")));
    said.join(", ")
}

fn fill(tone: &str) -> &'static str {
    match tone {
        "good" => "#1a7f37",
        "warn" => "#9a6700",
        "bad" => "#c62828",
        _ => "#6b7280",
    }
}

/// Near enough for 11 px Verdana: the template stretches the text to it.
fn text_width(text: &str) -> usize {
    let tenths = |character| match character {
        'i' | 'l' | 'j' | '\'' => 31,
        'f' | 't' | 'r' | ' ' | ',' | '.' | '-' => 43,
        'm' | 'w' => 98,
        _ => 66,
    };
    text.chars().map(tenths).sum::<usize>() / 10
}
