//! `wireproof registry`.

use std::ffi::OsStr;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use wireproof_mapping::{Capability, Error, Level, Result};
use wireproof_registry::{Entry, Index, Options, Requirement, Status, Verdict};
use wireproof_suite::Case;

use crate::context::Context;
use crate::exit::Exit;
use crate::output::style::{BAD, GOOD, paint};
use crate::output::{Output, safe_line};

/// A larger registry's screen lists only what needs attention.
const MOST_ROWS: usize = 50;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run the suite on every package in a folder, and write an index, badges and a site
    Build(Build),
    /// What `build` runs for each folder
    #[command(hide = true)]
    Inspect(Inspect),
}

#[derive(clap::Args)]
pub struct Build {
    /// The folder that holds one folder for each package
    dir: PathBuf,
    /// The site's folder: new, empty, or an earlier build, which is replaced
    #[arg(long, value_name = "SITE")]
    out: PathBuf,
    /// Exit 1 unless every package reaches, in each capability, this level (minimum, standard, strict) or origin (authored, imported,
    /// recorded). May be repeated
    #[arg(long, value_name = "LEVEL|ORIGIN", value_delimiter = ',')]
    require: Vec<Requirement>,
    #[command(flatten)]
    grading: Grading,
    /// The site's heading
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// How many packages to grade at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// How long one package may take [default: 180, or 1800 with --run-adapters]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    timeout: Option<u32>,
}

#[derive(clap::Args)]
struct Grading {
    /// Run every package at this level [default: the one that it declares]
    #[arg(long, value_name = "LEVEL")]
    level: Option<Level>,
    /// Start adapters too, on each of their dialects. They are programs, and run with your rights
    #[arg(long)]
    run_adapters: bool,
}

#[derive(clap::Args)]
pub struct Inspect {
    folder: PathBuf,
    #[command(flatten)]
    grading: Grading,
}

pub async fn run(command: Command, context: &Context) -> Result<Exit> {
    match command {
        Command::Build(args) => build(args, context.out).await,
        Command::Inspect(args) => inspect(args, context.out).await,
    }
}

async fn build(args: Build, out: Output) -> Result<Exit> {
    let mut options = Options::new(&args.dir, &args.out);
    options.required = args.require;
    options.title = args.title.unwrap_or(options.title);
    options.jobs = args.jobs.unwrap_or(options.jobs);
    let seconds = args.timeout.or(args.grading.run_adapters.then_some(1800));
    options.timeout = seconds.map_or(options.timeout, |seconds| Duration::from_secs(seconds.into()));

    let program = std::env::current_exe().map_err(|error| Error::io("find", "this program".as_ref(), error))?;
    let worker = |folder: &OsStr| {
        let mut command = std::process::Command::new(&program);
        command.args(["registry", "inspect"]).args(args.grading.run_adapters.then_some("--run-adapters"));
        command.args(args.grading.level.map(|level| format!("--level={level}"))).arg("--").arg(folder);
        command
    };
    let (bar, mut done) = (out.bar(), 0);
    let progress = |entry: &Entry, total: usize| {
        done += 1;
        out.detail(1, &format!("{}: {}", entry.name, entry.status.title()));
        bar.show("packages", done, total);
        if !bar.is_shown() && done % 100 == 0 {
            out.progress(&format!("Graded {done} of {total}"));
        }
    };
    let index = wireproof_registry::build(&options, worker, progress).await?;

    let passes = index.packages.iter().all(|entry| entry.unmet.is_empty());
    if out.json {
        out.json_line(&Built { ok: passes, out: args.out.display().to_string(), index: &index });
    } else {
        show(&index, out);
        out.progress(&format!("Wrote {}", args.out.join("index.html").display()));
    }
    Ok(Exit::verdict(passes))
}

#[derive(serde::Serialize)]
struct Built<'a> {
    ok: bool,
    out: String,
    #[serde(flatten)]
    index: &'a Index,
}

fn show(index: &Index, out: Output) {
    if !out.quiet && index.packages.len() <= MOST_ROWS {
        out.table(
            ["Package", "Verdict", "Verifies", "Evidence", "Skipped", "Tools", "Media"],
            index.packages.iter().flat_map(rows),
        );
        out.line("");
    }
    for entry in &index.packages {
        let unmet = entry.unmet.iter().filter(|_| matches!(entry.status, Status::Conforms | Status::KnownFailures));
        for reason in unmet.chain(&entry.problem) {
            out.line(safe_line(&format!("{}: {reason}", entry.name)));
        }
        // Where `ai` wasn't run, the others share its problem.
        for (dialect, other) in entry.verdicts().skip(1).filter(|_| entry.summary.is_some()) {
            let name = name_on(entry, dialect);
            other.problem.iter().for_each(|problem| out.line(safe_line(&format!("{name}: {problem}"))));
        }
    }
    out.line(tally(index.packages.iter().map(|entry| entry.status)));
    for capability in [Capability::Tools, Capability::Media] {
        let statuses = index.packages.iter().filter_map(|entry| Some(entry.verdict(capability)?.status));
        if statuses.clone().next().is_some() {
            out.line(format!("{capability} · {}", tally(statuses)));
        }
    }
    if !index.required.is_empty() {
        let (required, total) = (index.required.join(", "), index.packages.len());
        out.line(match index.packages.iter().filter(|entry| !entry.unmet.is_empty()).count() {
            0 => paint(GOOD, format!("every package meets --require {required}")),
            short => paint(BAD, format!("{short} of {total} below --require {required}")),
        });
    }
}

fn tally(statuses: impl Iterator<Item = Status> + Clone) -> String {
    let counts = Status::ALL.map(|status| (status, statuses.clone().filter(|own| *own == status).count()));
    let counts = counts.iter().filter(|(_, count)| *count > 0);
    counts.map(|(status, count)| format!("{}: {count}", status.title())).collect::<Vec<_>>().join(" · ")
}

fn name_on(entry: &Entry, other_dialect: Option<&str>) -> String {
    other_dialect.map_or_else(|| entry.name.clone(), |dialect| format!("{} on {dialect}", entry.name))
}

fn rows(entry: &Entry) -> Vec<[String; 7]> {
    let row = |(dialect, verdicts): (Option<&str>, &[Verdict])| {
        let of = |capability| verdicts.iter().find(|verdict| verdict.capability == capability);
        let (ai, dash) = (of(Capability::Ai), || "-".to_owned());
        let skipped = Vec::from_iter(ai.into_iter().flat_map(Verdict::skipped).map(Case::title));
        [
            name_on(entry, dialect),
            ai.map_or(entry.status, |ai| ai.status).title().to_owned(),
            ai.and_then(|ai| ai.verified_level).map_or("-", Level::name).to_owned(),
            ai.filter(|ai| ai.summary.is_some()).map_or_else(dash, |ai| entry.evidence_on(dialect, ai)),
            if skipped.is_empty() { dash() } else { skipped.join(", ") },
            of(Capability::Tools).map_or_else(dash, Verdict::in_short),
            of(Capability::Media).map_or_else(dash, Verdict::in_short),
        ]
    };
    entry.rows().map(row).collect()
}

async fn inspect(args: Inspect, out: Output) -> Result<Exit> {
    let mut suite = wireproof_suite::Options::new(wireproof::shelf(), wireproof::scratch_app_template());
    suite.level = args.grading.level;
    tokio::select! {
        () = wireproof_registry::told_to_stop() => Ok(Exit::INTERRUPTED),
        inspection = wireproof_registry::inspect(&args.folder, &suite, args.grading.run_adapters) => {
            out.json_line(&inspection);
            Ok(Exit::DONE)
        }
    }
}
