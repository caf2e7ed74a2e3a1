//! A package's badge: the verdict, the kind of evidence, and what was skipped.

use askama::Template;

use crate::{Entry, Status};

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
        let verdict = match (entry.status, entry.verified_level) {
            (Status::Conforms, Some(level)) => level.name().to_owned(),
            (Status::KnownFailures, Some(level)) => format!("{level}, known failures above"),
            (status, _) => status.title().to_owned(),
        };
        let fill = match entry.tone() {
            "good" => "#1a7f37",
            "warn" => "#9a6700",
            "bad" => "#c62828",
            _ => "#6b7280",
        };
        let mut texts = vec![("wireproof".to_owned(), LABEL), (verdict, fill)];
        if entry.summary.is_some() {
            texts.push((entry.evidence_in_short(), if entry.is_borrowed() { "#9a6700" } else { DETAIL }));
        }
        let skipped: Vec<_> = entry.skipped().map(|case| case.title()).collect();
        if !skipped.is_empty() {
            texts.push((format!("skipped {}", skipped.join(", ")), LABEL));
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
