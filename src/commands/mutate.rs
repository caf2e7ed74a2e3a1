//! `wireproof package mutate`.

use serde_json::json;
use wireproof_authoring::{Fate, Mistake, mutate, mutate_capability};
use wireproof_mapping::{Capability, Level, Result};
use wireproof_suite::{Options, not_loaded};

use crate::context::Context;
use crate::exit::Exit;
use crate::output::safe_line;
use crate::output::style::{BAD, DIM, GOOD, paint};

/// How many mutants go by between two lines of progress, where there is no terminal for a bar.
const PROGRESS_EVERY: usize = 100;

#[derive(clap::Args)]
pub struct Args {
    /// A path, or the name of a package that the app holds or that is bundled
    package: String,
    /// The one capability whose keys to mutate, rather than all that it fills
    #[arg(value_parser = super::capability::parser())]
    capability: Option<Capability>,
    /// The level to test each mutant at [default: the declared one]
    #[arg(long)]
    level: Option<Level>,
}

pub async fn run(args: Args, context: &Context) -> Result<Exit> {
    let out = context.out;
    let package = context.package(&args.package).map_err(not_loaded)?;
    let mut options = Options::new(wireproof::shelf(), wireproof::scratch_app_template());
    options.level = args.level;
    let bar = out.bar();
    // It takes the bar along, so that the bar is gone before the result is printed.
    let progress = move |done: usize, all: usize| {
        bar.show("mutants", done, all);
        if !bar.is_shown() && done.is_multiple_of(PROGRESS_EVERY) {
            out.progress(&format!("Testing mutant {} of {all}", done + 1));
        }
    };
    options.capability = args.capability.unwrap_or_default();
    let mutation = match args.capability {
        Some(_) => mutate_capability(&package, &options, progress).await?,
        None => mutate(&package, &options, progress).await?,
    };
    let [refused, killed, survived] =
        [Fate::RefusedAtLoad, Fate::Killed, Fate::Survived].map(|fate| mutation.with_fate(fate).count());
    let (name, version) = (package.plain_name(), &package.manifest().version);
    if out.json {
        out.json_pretty(&json!({
            "package": name, "version": version, "digest": package.digest(), "level": mutation.level, "levels": mutation.levels,
            "summary": { "refused_at_load": refused, "killed": killed, "survived": survived },
            "mutants": mutation.mutants,
        }));
        return Ok(Exit::verdict(survived == 0));
    }
    let told = |mistake: &Mistake| {
        safe_line(&format!("{}/package.toml:{}: {}", package.label(), mistake.line, mistake.description))
    };
    for mistake in mutation.mutants.iter().filter(|mistake| out.verbose > 0 && mistake.fate != Fate::Survived) {
        let fate =
            mistake.killed_by.as_ref().map_or_else(|| "refused at load".to_owned(), |id| format!("killed by {id}"));
        out.line(paint(DIM, format!("{} ({fate})", told(mistake))));
    }
    for mistake in mutation.with_fate(Fate::Survived) {
        let would_kill = safe_line(mistake.would_kill.as_deref().unwrap_or_default());
        out.line(format!("{} {}\n  = to kill it, add {would_kill}", paint(BAD, "survived:"), told(mistake)));
    }
    let word = if survived == 0 { paint(GOOD.bold(), "no mutant survived") } else { paint(BAD, "mutants survived") };
    let counts = format!("{killed} killed, {survived} survived, {refused} refused at load");
    let levels =
        Vec::from_iter(mutation.levels.iter().map(|(capability, level)| format!("{capability} {level}"))).join(", ");
    out.line(format!("{word} · {} · {levels} · {counts}", safe_line(&format!("{name} {version}"))));
    Ok(Exit::verdict(survived == 0))
}
