//! `wireproof endpoint conform`.

mod connection;
mod process;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use wireproof_mapping::{Capability, Error, Result, codes};
use wireproof_suite::{Endpoint, Report};

use self::connection::{Reach, seconds};
use self::process::Started;
use super::conform::choice::Choice;
use super::conform::{exit_of, explain, junit, save, screen};
use crate::context::Context;
use crate::exit::Exit;
use crate::output::shell_word;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Prove that a server writes a wire correctly, or that a gateway translates one
    Conform(Box<Args>),
}

#[derive(clap::Args)]
pub struct Args {
    /// The wire that the endpoint is called on: a bundled mapping, one that the app holds, or a path
    #[arg(required_unless_present = "explain")]
    dialect: Option<String>,
    /// The capability to test
    #[arg(default_value = "ai", value_parser = super::capability::parser())]
    capability: Capability,
    /// The model that calls name
    #[arg(long, required_unless_present = "explain", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    model: Option<String>,
    /// The model that embeddings name; without it they are skipped
    #[arg(long, value_name = "MODEL", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    embedding_model: Option<String>,
    #[command(flatten)]
    reach: Reach,
    /// For a gateway: the wire on which the fake behind it answers
    #[arg(long, value_name = "DIALECT", requires = "upstream_port")]
    upstream: Option<String>,
    /// The port on 127.0.0.1 at which the gateway calls that fake
    #[arg(long, value_name = "N", requires = "upstream", value_parser = clap::value_parser!(u16).range(1..))]
    upstream_port: Option<u16>,
    /// A TOML file that lists the checks which the endpoint is known to fail
    #[arg(long, value_name = "FILE")]
    known_failures: Option<PathBuf>,
    #[command(flatten)]
    choice: Choice,
    /// Leave the host's name out of the report
    #[arg(long)]
    hide_host: bool,
    /// How long COMMAND may take to begin answering
    #[arg(long, value_name = "SECONDS", default_value = "180", value_parser = seconds)]
    start_timeout: Duration,
    /// The command that starts the endpoint. It is stopped afterwards
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

pub async fn run(Command::Conform(args): Command, context: &Context) -> Result<Exit> {
    let out = context.out;
    if let Some(pattern) = &args.choice.explain {
        return explain::run(pattern, out);
    }
    let dialect = args.dialect.as_deref().unwrap_or_default();
    let file = args.choice.junit.as_deref();
    let report = conform(&args, context).await;
    let report = report.inspect_err(|error| junit::write_error(file, dialect, args.capability.name(), error, out))?;
    let report = if args.hide_host { save::without_host(report) } else { report };
    let exported = file.map(|file| junit::write(file, &report));
    if out.json {
        out.json_pretty(&report);
    } else {
        screen::print(&report, false, dialect, out);
    }
    Ok(exit_of(&report, exported.and_then(Result::err), out))
}

async fn conform(args: &Args, context: &Context) -> Result<Report> {
    let Some((dialect, model)) = args.dialect.as_ref().zip(args.model.as_ref()) else {
        return Err(
            Error::new(codes::CLI_USAGE, "a dialect and --model are needed").remedy("add --help to see the options")
        );
    };
    let mut options = args.choice.options();
    (options.capability, options.notify) = (args.capability, Some(context.out.notify()));
    options.on_round = Some(context.out.bar_of_rounds());
    options.spelling = Some(spelling(args, dialect));
    options.shelf = context.shelf();

    let connection = args.reach.connection(args.upstream.is_some())?;
    let url = connection.url()?;
    let mut endpoint = Endpoint::new(dialect, connection, model);
    endpoint.embedding_model = args.embedding_model.clone();
    endpoint.upstream = args.upstream.clone().zip(args.upstream_port);
    endpoint.known_failures = args.known_failures.clone();
    endpoint.start = if args.command.is_empty() { Duration::ZERO } else { args.start_timeout };
    let run = endpoint.prepare(&options).await?;

    let Some((program, arguments)) = args.command.split_first() else { return run.conform().await };
    process::require_vacant(&url).await?;
    let mut started = Started::spawn(program, arguments)?;
    context.out.progress("Started the endpoint; waiting for it to answer");
    let result = tokio::select! {
        result = run.conform() => result,
        ended = started.ended() => Err(ended),
    };
    result.map_err(|error| started.last_lines(|text| run.redact(text)).into_iter().fold(error, Error::note))
}

/// The dialect and the flags that reach this endpoint again. COMMAND is left out, since it may hold a secret.
fn spelling(args: &Args, dialect: &str) -> String {
    let port = args.upstream_port.map(|port| port.to_string());
    let own = [
        ("--model", &args.model),
        ("--embedding-model", &args.embedding_model),
        ("--upstream", &args.upstream),
        ("--upstream-port", &port),
    ];
    let own = own.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value.clone()?])).flatten();
    let words = [dialect.to_owned()].into_iter().chain(args.reach.words()).chain(own);
    Vec::from_iter(words.map(|word| shell_word(&word))).join(" ")
}
