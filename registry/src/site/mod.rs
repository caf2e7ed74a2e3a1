//! The site's files. Templates escape every value; nothing here writes markup.

mod badge;
mod matrix;
mod page;
mod terms;
mod words;

use std::io::{self, Write};
use std::{fmt, iter};

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use wireproof_mapping::{Capability, Result};

use self::badge::Badge;
use self::matrix::Matrix;
use self::page::Page;
pub(crate) use self::words::facts;
use crate::output::Output;
use crate::{Entry, Index, Inspection, folders};

const ASSETS: [(&str, &str); 3] = [
    ("site.css", include_str!("../../assets/site.css")),
    ("filter.js", include_str!("../../assets/filter.js")),
    ("package.js", include_str!("../../assets/package.js")),
];

/// Writes one package's page, badge, archive and reports, and gives its entry with their paths.
pub(crate) fn write_package(output: &mut Output, title: &str, slug: &str, mut inspection: Inspection) -> Result<Entry> {
    let Inspection { entry, runs, archive, .. } = &mut inspection;
    entry.page = format!("packages/{slug}.html");
    entry.badge = format!("badges/{slug}.svg");
    for (dialect, verdict) in entry.verdicts_mut() {
        let Some(run) = runs.iter().find(|run| run.is_behind(dialect, verdict)) else { continue };
        let path = match (dialect.map(|name| folders::slug(name.as_ref())), verdict.capability) {
            (Some(dialect), capability) => format!("reports-dialects/{slug}/{dialect}-{capability}.json"),
            (None, Capability::Ai) => format!("reports/{slug}.json"),
            (None, capability) => format!("reports-{capability}/{slug}.json"),
        };
        output.write(&path, |file| write_json(file, &run.report))?;
        verdict.report = Some(path);
    }
    entry.report = entry.verdict(Capability::Ai).and_then(|ai| ai.report.clone());
    if let Some(archive) = archive {
        let path = format!("downloads/{slug}.tar.gz");
        output.write(&path, |file| file.write_all(&BASE64_STANDARD.decode(archive).map_err(io::Error::other)?))?;
        entry.download = Some(path);
    }
    output.write(&entry.badge, |file| render(file, &Badge::new(entry)))?;
    output.write(&inspection.entry.page, |file| render(file, &Page::new(title, &inspection)))?;
    Ok(inspection.entry)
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
