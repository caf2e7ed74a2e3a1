//! `wireproof package conform`.

mod explain;
mod junit;
mod kept;
mod save;
mod screen;

use std::num::NonZeroU32;
use std::path::PathBuf;

use wireproof_mapping::{Capability, Error, Level, Result, codes};
use wireproof_runtime::{find_package, is_path};
use wireproof_suite::{Options, not_loaded, require_capability};

use crate::context::Context;
use crate::exit::Exit;
use crate::output::shell_word;

#[derive(clap::Args)]
pub struct Args {
    /// A path, or the name of a package that the app holds or that is bundled
    #[arg(required_unless_present = "explain")]
    package: Option<String>,
    /// The capability to test: ai, tools or media
    #[arg(required_unless_present = "explain")]
    capability: Option<String>,
    /// Call the real provider, with the app's own connection and key
    #[arg(long)]
    live: bool,
    /// The level to test: minimum, standard or strict [default: the declared one]
    #[arg(long)]
    level: Option<Level>,
    /// Run only these checks: an id, a case or area, or the start of an id and `*`
    #[arg(long, value_name = "CHECK", value_delimiter = ',')]
    only: Vec<String>,
    /// Leave these checks out
    #[arg(long, value_name = "CHECK", value_delimiter = ',')]
    skip: Vec<String>,
    /// The generated rounds of each area at strict [default: 20 for a mapping, 100 for an adapter]
    #[arg(long, value_name = "N", conflicts_with = "explain", value_parser = at_least_one)]
    rounds: Option<NonZeroU32>,
    /// The number that those rounds are generated from [default: from the package's digest]
    #[arg(long, value_name = "S", conflicts_with = "explain", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Which of an adapter's dialects to grade it on
    #[arg(long)]
    dialect: Option<String>,
    /// Also write the checks to this file, as JUnit XML
    #[arg(long, value_name = "FILE", conflicts_with = "explain")]
    junit: Option<PathBuf>,
    /// Write the report to the package's conformance/ folder
    #[arg(long)]
    save: bool,
    /// Leave the scratch app in this new or empty folder, to look at or to repeat a case by hand
    #[arg(long, value_name = "DIR", conflicts_with = "explain")]
    keep_scratch: Option<PathBuf>,
    /// Leave the host's name out of the report
    #[arg(long, requires = "live")]
    hide_host: bool,
    /// Say what a check asserts and how to mend it, and run nothing
    #[arg(long, value_name = "CHECK")]
    explain: Option<String>,
}

pub async fn run(args: Args, context: &Context) -> Result<Exit> {
    let (junit, mut class) = (args.junit.clone(), args.package.clone().unwrap_or_default());
    class.extend(args.capability.iter().filter(|name| *name != Capability::Ai.name()).map(|name| format!(".{name}")));
    conform(args, context).await.inspect_err(|error| {
        if let Some(Err(lost)) = junit.map(|file| junit::write_error(&file, &class, error)) {
            context.out.warning(&lost.message);
        }
    })
}

async fn conform(args: Args, context: &Context) -> Result<Exit> {
    if let Some(pattern) = &args.explain {
        return explain::run(pattern, context.out);
    }
    let Some((spelling, capability)) = args.package.as_deref().zip(args.capability.as_deref()) else {
        return Err(Error::new(codes::CLI_USAGE, "a package and a capability are needed")
            .remedy("add --help to see the options"));
    };
    let mut options = Options::new(wireproof::shelf(), wireproof::scratch_app_template());
    options.app = match context.find_app() {
        // Offline, a package at a path needs nothing of an app that happens to be around it.
        Err(error) if is_path(spelling) && !args.live && context.app_dir.is_none() => {
            context.out.warning(&format!("the app's models aren't used: {error}"));
            None
        }
        app => app?,
    };
    let package = find_package(spelling, options.app.as_ref(), &options.shelf).map_err(not_loaded)?;
    require_capability(&package, capability)?;
    options.capability = Capability::named(capability).unwrap_or_default();
    let folder = args.save.then(|| save::folder(&package, args.live)).transpose()?;
    options.live = args.live;
    options.level = args.level;
    options.only = args.only;
    options.skip = args.skip;
    (options.rounds, options.seed) = (args.rounds, args.seed);
    options.spelling = Some(shell_word(spelling));
    options.dialect = args.dialect;
    options.notify = Some(context.out.notify());
    options.keep_scratch = args.keep_scratch.clone();

    let kept = args.keep_scratch.as_deref().map(kept::Folder::before_run);
    let mut report = wireproof_suite::run(&package, &options).await.map_err(|error| match &kept {
        Some(folder) => folder.noted_in(error),
        None => error,
    })?;
    if args.hide_host {
        report = save::without_host(report);
    }
    // The verdict may have cost tokens, so it is printed even when it can't be saved.
    let saved = folder.map(|folder| save::write(&folder, &package, &report));
    let exported = args.junit.map(|file| junit::write(&file, &report));
    if context.out.json {
        context.out.json_pretty(&report);
    } else {
        screen::print(&report, &package, spelling, context.out);
    }
    if let Some(Ok(path)) = &saved {
        context.out.progress(&format!("Saved the report as {}", path.display()));
    }
    if let Some(folder) = kept {
        folder.tell(&report, &package, context.out);
    }
    let mut exit = Exit::verdict(report.is_as_declared());
    for error in saved.and_then(Result::err).into_iter().chain(exported.and_then(Result::err)) {
        context.out.write_stderr(format_args!("{}\n", crate::output::render_error(&error)));
        exit = Exit::COULD_NOT_RUN;
    }
    Ok(exit)
}

fn at_least_one(text: &str) -> std::result::Result<NonZeroU32, String> {
    text.parse().map_err(|_| format!("write a whole number from 1 to {}", u32::MAX))
}
