//! `wireproof package conform`.

pub mod choice;
pub mod explain;
pub mod junit;
mod kept;
pub mod save;
pub mod screen;

use std::path::PathBuf;

use wireproof_mapping::{Capability, Error, Package, Result, codes};
use wireproof_runtime::{find_package, is_path};
use wireproof_suite::{Report, not_loaded, require_capability};

use self::choice::Choice;
use crate::context::Context;
use crate::exit::Exit;
use crate::output::{Output, shell_word};

#[derive(clap::Args)]
pub struct Args {
    /// A path, or the name of a package that the app holds or that is bundled
    #[arg(required_unless_present = "explain")]
    package: Option<String>,
    /// The capability to test, which must be named: ai, tools or media
    capability: Option<String>,
    /// Call the real provider, with the app's own connection and key
    #[arg(long)]
    live: bool,
    #[command(flatten)]
    choice: Choice,
    /// Which of an adapter's dialects to grade it on, or any mapping that is at a path or that the app holds
    #[arg(long)]
    dialect: Option<String>,
    /// Write the report to the package's conformance/ folder
    #[arg(long)]
    save: bool,
    /// Leave the scratch app in this new or empty folder, to look at or to repeat a case by hand
    #[arg(long, value_name = "DIR", conflicts_with = "explain")]
    keep_scratch: Option<PathBuf>,
    /// Leave the host's name out of the report
    #[arg(long, requires = "live")]
    hide_host: bool,
}

pub async fn run(args: Args, context: &Context) -> Result<Exit> {
    let (file, name) = (args.choice.junit.clone(), args.package.clone().unwrap_or_default());
    let capability = args.capability.clone().unwrap_or_else(|| Capability::Ai.name().to_owned());
    conform(args, context)
        .await
        .inspect_err(|error| junit::write_error(file.as_deref(), &name, &capability, error, context.out))
}

async fn conform(args: Args, context: &Context) -> Result<Exit> {
    if let Some(pattern) = &args.choice.explain {
        return explain::run(pattern, context.out);
    }
    let spelling = args.package.as_deref().unwrap_or_default();
    let mut options = args.choice.options();
    options.app = match context.find_app() {
        // Offline, a package at a path needs nothing of an app that happens to be around it.
        Err(error) if is_path(spelling) && !args.live && context.app_dir.is_none() => {
            context.out.warning(&format!("the app's models aren't used: {error}"));
            None
        }
        app => app?,
    };
    let package =
        find_package(spelling, options.app.as_ref(), &options.shelf).map_err(|error| {
            match Capability::named(spelling).filter(|_| error.code == codes::CLI_PACKAGE_ARGUMENTS) {
                Some(named) => {
                    error.remedy(format!("name the package first: `wireproof package conform PACKAGE {named}`"))
                }
                None => not_loaded(error),
            }
        })?;
    let capability = args.capability.as_deref().ok_or_else(|| no_capability(&package, spelling))?;
    require_capability(&package, capability)?;
    if args.live {
        context.check_command_is_meant(options.app.as_ref(), spelling)?;
    }
    options.capability = Capability::named(capability).unwrap_or_default();
    let folder = args.save.then(|| save::folder(&package, args.live)).transpose()?;
    options.live = args.live;
    options.spelling = Some(shell_word(spelling));
    options.dialect = args.dialect;
    options.notify = Some(context.out.notify());
    options.on_round = Some(context.out.bar_of_rounds());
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
    let exported = args.choice.junit.map(|file| junit::write(&file, &report));
    if context.out.json {
        context.out.json_pretty(&report);
    } else {
        screen::print(&report, package.manifest().adapter.is_some(), spelling, context.out);
    }
    if let Some(Ok(path)) = &saved {
        context.out.progress(&format!("Saved the report as {}", path.display()));
    }
    if let Some(folder) = kept {
        folder.tell(&report, &package, context.out);
    }
    Ok(exit_of(&report, saved.and_then(Result::err).into_iter().chain(exported.and_then(Result::err)), context.out))
}

fn no_capability(package: &Package, spelling: &str) -> Error {
    let filled = Vec::from_iter(package.manifest().capabilities().map(Capability::name));
    let first = filled.first().copied().unwrap_or(Capability::Ai.name());
    Error::new(codes::CLI_USAGE, "the capability to test is missing")
        .note(format!("{} fills: {}", package.plain_name(), filled.join(", ")))
        .remedy(format!("name one, as in `wireproof package conform {} {first}`", shell_word(spelling)))
}

/// The verdict's exit code, unless a file of it couldn't be written.
pub fn exit_of(report: &Report, unwritten: impl IntoIterator<Item = Error>, out: Output) -> Exit {
    let mut exit = Exit::verdict(report.is_as_declared());
    for error in unwritten {
        out.write_stderr(format_args!("{}\n", crate::output::render_error(&error)));
        exit = Exit::COULD_NOT_RUN;
    }
    exit
}
