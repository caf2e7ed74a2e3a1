//! The command line: global flags, the list of commands, and mistakes in using them.

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use wireproof_mapping::{Error, Result, codes};
use wireproof_runtime::looks_like_key;

use crate::commands;
use crate::context::Context;
use crate::exit::Exit;
use crate::globals::Globals;
use crate::output::Output;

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
    /// Make an app in this folder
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
            Self::Help(args) => commands::help::run(args, Cli::command(), context),
            Self::Completions(args) => commands::completions::run(args, Cli::command(), context),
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

/// The command to run, or else how the run ends: with help printed, or with a mistake to report.
pub fn parse() -> Result<Cli, (Output, Result<Exit>)> {
    Cli::try_parse().map_err(|error| {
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
            ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => Err(usage_error("a command is missing")),
            _ => Err(usage_error(&error.render().to_string())),
        };
        (out, ended)
    })
}

/// The parser's paragraphs as an error. It quotes what was typed, which may be a key in the wrong place.
fn usage_error(text: &str) -> Error {
    let hide = |part| if looks_like_key(part) { "…'" } else { part };
    let text: String = text.trim_start_matches("error: ").split_inclusive('\'').map(hide).collect();
    let mut paragraphs = text.split("\n\n").map(|paragraph| paragraph.split_whitespace().collect::<Vec<_>>().join(" "));
    let mut error =
        Error::new(codes::CLI_USAGE, paragraphs.next().unwrap_or_default()).remedy("add --help to see the options");
    let unexpected = error.message.strip_prefix("unexpected argument '").map(str::to_owned);
    if unexpected.as_ref().is_some_and(|word| !word.starts_with('-')) {
        error = error.remedy("put a text of several words in quotes, or add --help to see the options");
    }
    let offers_key =
        unexpected.is_some_and(|word| ["--key'", "--api-key'", "--token'"].iter().any(|flag| word.starts_with(flag)));
    for paragraph in paragraphs {
        if let Some(tip) = paragraph.strip_prefix("tip: ") {
            error = error.remedy(tip);
        } else if let Some(usage) = paragraph.strip_prefix("Usage: ") {
            error = error.note(format!("usage: {usage}"));
        }
    }
    if offers_key {
        return error.remedy(
            "a key is never an argument: name its variable as a connection's `credential`, or an endpoint's --key-env",
        );
    }
    error
}
