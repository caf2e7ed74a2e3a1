//! The command line: global flags, and the list of commands.

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use wireproof_mapping::Result;

use crate::context::Context;
use crate::exit::Exit;
use crate::globals::Globals;
use crate::output::Output;
use crate::{commands, examples, usage};

/// Proves that an AI provider package reads and writes its provider's wire correctly
#[derive(Parser)]
#[command(name = "wireproof", bin_name = "wireproof", version, disable_help_subcommand = true, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub globals: Globals,
}

#[derive(Subcommand)]
pub enum Command {
    /// Make an app in this folder, or add a connection to it
    Init(commands::init::Args),
    /// Add, write and prove packages
    #[command(subcommand)]
    Package(PackageCommand),
    /// Prove a server or a gateway
    #[command(subcommand)]
    Endpoint(commands::endpoint::Command),
    /// Call the app's provider
    #[command(subcommand)]
    Ai(commands::ai::Command),
    /// Keep keys in the OS keychain
    #[command(subcommand)]
    Key(commands::key::Command),
    /// Stand in for a provider on loopback: scripted, or recorded and replayed
    Serve(Box<commands::serve::Args>),
    /// List packages with their verdicts
    #[command(subcommand)]
    Registry(commands::registry::Command),
    /// Check the app's lock, connections, keys, packages and saved reports, sending nothing
    Doctor(commands::doctor::Args),
    /// Describe a command, or all of them
    Help(commands::help::Args),
    /// Print a shell's completion script
    Completions(commands::completions::Args),
    /// Print wireproof's version
    Version,
}

#[derive(Subcommand)]
pub enum PackageCommand {
    /// Copy a package into the app, and pin its digest
    Add(commands::add::Args),
    /// List the app's packages and the bundled ones
    List,
    /// Describe a package
    Show(commands::show::Args),
    /// Start a package of your own
    New(commands::new::Args),
    /// Check a package's files before publishing it
    Check(commands::check::Args),
    /// Prove that a package reads and writes its provider's wire correctly
    Conform(commands::conform::Args),
    /// Record the standard calls through the app's connection
    Record(commands::record::Args),
    /// Bring in traffic from other tools' cassettes
    Import(commands::import::Args),
    /// Write a first types.json from the recordings
    Infer(commands::infer::Args),
    /// Make small mistakes in a mapping, and list those that its recordings let through
    Mutate(commands::mutate::Args),
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<Exit> {
        match self {
            Self::Init(args) => commands::init::run(args, context),
            Self::Package(command) => command.run(context).await,
            Self::Endpoint(command) => commands::endpoint::run(command, context).await,
            Self::Ai(command) => commands::ai::run(command, context).await,
            Self::Key(command) => commands::key::run(command, context).await,
            Self::Serve(args) => commands::serve::run(*args, context).await,
            Self::Registry(command) => commands::registry::run(command, context).await,
            Self::Doctor(args) => commands::doctor::run(args, context).await,
            Self::Help(args) => commands::help::run(args, parser(), context),
            Self::Completions(args) => commands::completions::run(args, parser(), context),
            Self::Version => commands::version::run(context),
        }
    }
}

impl PackageCommand {
    async fn run(self, context: &Context) -> Result<Exit> {
        match self {
            Self::Add(args) => commands::add::run(args, context),
            Self::List => commands::list::run(context),
            Self::Show(args) => commands::show::run(args, context),
            Self::New(args) => commands::new::run(args, context),
            Self::Check(args) => commands::check::run(args, context),
            Self::Conform(args) => commands::conform::run(args, context).await,
            Self::Record(args) => commands::record::run(args, context).await,
            Self::Import(args) => commands::import::run(args, context),
            Self::Mutate(args) => commands::mutate::run(args, context).await,
            Self::Infer(args) => commands::infer::run(args, context),
        }
    }
}

/// The parser, with each command's examples in its help.
fn parser() -> clap::Command {
    examples::added_to(Cli::command(), "wireproof")
}

/// The command to run, or else how the run ends: with help printed, or with a mistake to report.
pub fn parse() -> Result<Cli, (Output, Result<Exit>)> {
    parser().try_get_matches().and_then(|mut matches| Cli::from_arg_matches_mut(&mut matches)).map_err(|error| {
        let given = |flag: &str| std::env::args_os().take_while(|word| word != "--").any(|word| word == flag);
        let out = Output::new(&Globals { json: given("--json"), no_color: given("--no-color"), ..Globals::default() });
        let ended = match error.kind() {
            ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => {
                out.write(error.render().ansi());
                Ok(Exit::DONE)
            }
            ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand if !out.json => {
                out.write_stderr(error.render().ansi());
                Ok(Exit::COULD_NOT_RUN)
            }
            ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => Err(usage::missing_command()),
            _ => Err(usage::mistake(&error, &parser())),
        };
        (out, ended)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check_examples(command: &clap::Command, path: &str) {
        let own = examples::of(path);
        assert!(!own.is_empty(), "`{path}` has no example");
        for example in own {
            let words = shlex::split(&example.command.replace("\\\n", "")).unwrap();
            let words = words.iter().take_while(|word| !["<", ">"].contains(&word.as_str()));
            assert!(example.command.starts_with(path), "{}", example.command);
            parser().try_get_matches_from(words).unwrap_or_else(|error| panic!("{}: {error}", example.command));
        }
        for below in command.get_subcommands().filter(|below| !below.is_hide_set()) {
            check_examples(below, &format!("{path} {}", below.get_name()));
        }
    }

    #[test]
    fn every_command_has_an_example_that_parses() {
        check_examples(&parser(), "wireproof");
    }
}
