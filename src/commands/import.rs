//! `wireproof package import`.

use std::path::PathBuf;

use serde_json::json;
use wireproof_authoring::{Import, ImportOptions, Imported, import};
use wireproof_mapping::{Result, merge};
use wireproof_recordings::Expect;

use crate::context::Context;
use crate::exit::Exit;
use crate::output::safe_line;

/// How much of a text the screen shows. The recording has all of it.
const SHOWN: usize = 60;

#[derive(clap::Args)]
pub struct Args {
    /// A package of your own: its name in the app, or its path
    package: String,
    /// Cassettes of vcrpy, Ruby VCR, go-vcr or httpmock, or HAR files; gzipped or not
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Leave the host's name out of the recordings
    #[arg(long)]
    hide_host: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let package = context.package(&args.package)?;
    let mut options = ImportOptions::default();
    options.hide_host = args.hide_host;
    options.is_interrupted = Some(crate::interrupt::has_come);
    let report = import(&package, &args.files, &options)?;

    let mut document = json!({ "ok": report.unreadable.is_empty(), "package": package.plain_name() });
    merge(&mut document, json!(report));
    context.out.done(&document, &screen(package.label(), &report));
    for file in &report.unreadable {
        context.out.warning(&format!("can't import {}: {}", file.source, file.reason));
    }
    if report.imported.iter().any(|imported| imported.expect.is_some()) {
        context.out.progress(
            "Next: each `expect` is only how the package reads that reply today. Check it against the reply, \
             then delete its \"confirmed\": false. Prompts and answers are kept: read them before you publish.",
        );
    }
    Ok(Exit::verdict(report.unreadable.is_empty()))
}

fn screen(folder: &str, report: &Import) -> String {
    let mut lines: Vec<String> = report.imported.iter().flat_map(describe).collect();
    lines.extend(report.present.iter().map(|one| format!("present   {}: it is {}", one.source, one.file)));
    lines.extend(report.left_out.iter().map(|one| format!("left out  {}: {}", one.source, one.reason)));
    let (imported, present, left_out) = (report.imported.len(), report.present.len(), report.left_out.len());
    lines.push(format!("{imported} imported into {folder}, {present} there already, {left_out} left out"));
    lines.iter().map(|line| safe_line(line)).collect::<Vec<_>>().join("\n")
}

fn describe(imported: &Imported) -> Vec<String> {
    let mut lines = vec![format!("imported  {}: {} ({})", imported.source, imported.file, imported.operation)];
    lines.extend(imported.expect.iter().map(|expect| format!("          expect: {}", summary(expect))));
    lines.extend(imported.ungraded.iter().map(|reason| format!("          no expect: {reason}")));
    lines.extend(imported.removed.iter().map(|removed| format!("          removed: {removed}")));
    lines
}

fn clipped(text: &str) -> String {
    let more = if text.chars().nth(SHOWN).is_some() { "…" } else { "" };
    format!("{}{more}", text.chars().take(SHOWN).collect::<String>())
}

fn summary(expect: &Expect) -> String {
    let mut parts = Vec::from_iter(expect.outcome.map(|outcome| outcome.name().to_owned()));
    let texts = [&expect.text, &expect.refusal, &expect.message].into_iter().flatten();
    parts.extend(texts.filter(|text| !text.is_empty()).map(|text| format!("\"{}\"", clipped(text))));
    parts.extend(
        expect
            .tool_calls
            .iter()
            .flatten()
            .map(|call| format!("{}({})", clipped(&call.name), clipped(&call.arguments.to_string()))),
    );
    if !expect.state.is_empty() {
        parts.push("state to send back".to_owned());
    }
    parts.extend(expect.usage.map(|usage| match usage {
        Some(usage) => format!("input {}, output {}, cached {}", usage.input, usage.output, usage.cached),
        None => "no usage".to_owned(),
    }));
    parts.join(" · ")
}
