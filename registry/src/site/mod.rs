//! The site's files. Templates escape every value; nothing here writes markup.

mod badge;
mod words;

use std::io::{self, Write};
use std::{fmt, iter};

use askama::Template;
use serde::Serialize;
use wireproof_mapping::{Capability, Level, Result};
use wireproof_suite::{Case, CheckResult, Report, State};

use self::badge::Badge;
pub(crate) use self::words::facts;
use crate::output::Output;
use crate::{Basis, Entry, Index, Inspection, Kind, Status, Verdict};

const ASSETS: [(&str, &str); 2] =
    [("site.css", include_str!("../../assets/site.css")), ("filter.js", include_str!("../../assets/filter.js"))];

#[derive(Template)]
#[template(path = "index.html")]
struct Matrix<'a> {
    title: &'a str,
    root: &'a str,
    index: &'a Index,
}

impl Matrix<'_> {
    fn counts(&self) -> impl Iterator<Item = (Status, usize)> {
        let count = |status| (status, self.index.packages.iter().filter(|entry| entry.status == status).count());
        Status::ALL.into_iter().map(count).filter(|(_, count)| *count > 0)
    }
}

#[derive(Template)]
#[template(path = "package.html")]
struct Page<'a> {
    title: &'a str,
    root: &'a str,
    entry: &'a Entry,
    reports: &'a [Report],
    remedy: Option<&'a str>,
    ignored: &'a [(String, String)],
}

impl Page<'_> {
    fn failures(&self) -> Vec<&CheckResult> {
        self.reports.iter().flat_map(Report::failures).collect()
    }

    /// Each capability that was run.
    fn runs(&self) -> Vec<(&Verdict, &Report)> {
        let with_verdict = |report| Some((verdict_of(self.entry, report)?, report));
        self.reports.iter().filter_map(with_verdict).collect()
    }

    fn checks<'a>(&self, report: &'a Report, level: &Level) -> Vec<&'a CheckResult> {
        report.checks.iter().filter(|check| check.level == *level).collect()
    }

    fn has_claims(&self) -> bool {
        self.entry.capabilities.iter().any(|verdict| !verdict.live_claims.is_empty())
    }
}

fn verdict_of<'a>(entry: &'a Entry, report: &Report) -> Option<&'a Verdict> {
    entry.verdict(Capability::named(&report.capability)?)
}

/// Writes one package's page, badge and reports, and gives its entry with their paths.
pub(crate) fn write_package(output: &mut Output, title: &str, slug: &str, inspection: Inspection) -> Result<Entry> {
    let Inspection { mut entry, reports, remedy, ignored } = inspection;
    entry.page = format!("packages/{slug}.html");
    entry.badge = format!("badges/{slug}.svg");
    for verdict in &mut entry.capabilities {
        let Some(report) = reports.iter().find(|report| report.capability == verdict.capability.name()) else {
            continue;
        };
        let path = match verdict.capability {
            Capability::Ai => format!("reports/{slug}.json"),
            other => format!("reports-{other}/{slug}.json"),
        };
        output.write(&path, |file| write_json(file, report))?;
        verdict.report = Some(path);
    }
    entry.report = entry.verdict(Capability::Ai).and_then(|ai| ai.report.clone());
    output.write(&entry.badge, |file| render(file, &Badge::new(&entry)))?;
    let page =
        Page { title, root: "../", entry: &entry, reports: &reports, remedy: remedy.as_deref(), ignored: &ignored };
    output.write(&entry.page, |file| render(file, &page))?;
    Ok(entry)
}

pub(crate) fn write_index(output: &mut Output, title: &str, index: &Index) -> Result<()> {
    for (name, text) in ASSETS {
        output.write(name, |file| file.write_all(text.as_bytes()))?;
    }
    output.write("index.json", |file| write_json(file, index))?;
    output.write("index.html", |file| render(file, &Matrix { title, root: "", index }))
}

fn write_json(file: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *file, value)?;
    file.write_all(b"\n")
}

fn render(file: &mut dyn Write, template: &impl Template) -> io::Result<()> {
    writeln!(file, "{}", fmt::from_fn(|f| template.render_into(&mut Printable(f)).map_err(|_| fmt::Error)))
}

/// Escaping leaves characters that XML forbids, and those that reorder the text around them.
pub(crate) fn printable(character: char) -> char {
    match character {
        '\n' | '\t' => character,
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}

struct Printable<W>(W);

impl<W: fmt::Write> fmt::Write for Printable<W> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let parts = text.split(|character| printable(character) != character);
        let separators = iter::once("").chain(iter::repeat("\u{fffd}"));
        parts.zip(separators).try_for_each(|(part, before)| write!(self.0, "{before}{part}"))
    }
}
