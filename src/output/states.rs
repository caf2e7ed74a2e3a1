//! A list of things that passed, failed or were skipped.

use tabled::settings::peaker::Priority;
use tabled::settings::{Padding, Style, Width};
use wireproof_plumbing::safe_line;
use wireproof_suite::State;

use super::style::{BAD, BOLD, DIM, GOOD, WARNING, paint};

/// The full text of a failure stands above the list.
const LONGEST_DETAIL: usize = 100;

pub struct Row([String; 3]);

impl Row {
    pub fn new(state: State, name: &str, detail: &str) -> Self {
        let (style, sign) = match state {
            State::Passed => (GOOD, '✓'),
            State::Failed => (BAD, '✗'),
            _ => (DIM, '-'),
        };
        let mut detail = safe_line(detail);
        if state == State::Failed && detail.len() > LONGEST_DETAIL {
            detail.truncate(detail.floor_char_boundary(LONGEST_DETAIL));
            detail.push('…');
        }
        Self([paint(style, format!("{sign} {state}")), safe_line(name), detail])
    }

    /// A failure that the package lists as known.
    pub fn known(name: &str, reason: &str) -> Self {
        Self([paint(WARNING, "! known"), safe_line(name), safe_line(reason)])
    }
}

/// The rows in columns, under a heading.
pub fn states(heading: &str, rows: impl IntoIterator<Item = Row>) -> String {
    let builder: tabled::builder::Builder = rows.into_iter().map(|row| row.0).collect();
    let mut table = builder.build();
    table.with(Style::empty()).with(Padding::new(2, 0, 0, 0));
    if let Some((columns, _)) = terminal_size::terminal_size_of(std::io::stdout()) {
        table.with(Width::wrap(usize::from(columns.0)).keep_words(true).priority(Priority::max(true)));
    }
    let table = table.to_string();
    let lines =
        std::iter::once(paint(BOLD, safe_line(heading))).chain(table.lines().map(|line| line.trim_end().to_owned()));
    lines.collect::<Vec<_>>().join("\n")
}
