//! `wireproof serve`.

mod args;

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;
use wireproof::serve::{Notice, Server, Summary};
use wireproof_mapping::{Error, Result, codes};

pub use self::args::Args;
use crate::context::Context;
use crate::exit::Exit;
use crate::interrupt;
use crate::output::Output;

/// A parent that never reads our stderr must not be able to stall the server by letting it fill.
const MAX_WARNINGS: usize = 20;
/// How many unused recordings are listed without `-v`.
const MAX_LISTED: usize = 20;

/// How the tests ended.
struct Tested {
    exit: Exit,
    /// Whether only some of them ran.
    is_partial: bool,
}

pub async fn run(args: Args, context: &Context) -> Result<Exit> {
    let out = context.out;
    if let Some(folder) = &args.accept {
        return accept(folder, out);
    }
    let server = args.options(context)?.on_notice(listener(out)).start()?;
    if !args.bind.is_loopback() {
        out.warning(&format!("anyone who can reach {} can use this server and read its requests", args.bind));
    }
    if out.json {
        out.json_line(&server.description());
    } else if args.command.is_empty() {
        announce(&server, out);
    }
    out.check_written()?;

    let tested = match args.command.split_first() {
        Some((program, arguments)) => {
            out.detail(1, &format!("Listening at {}", server.host()));
            let mut command = tokio::process::Command::new(program);
            command.args(arguments).envs(server.variables()).envs(server.guard());
            for name in server.variables_to_unset() {
                command.env_remove(name);
            }
            if out.json {
                command.stdout(std::io::stderr());
            }
            let exit = crate::child::run(command).await.map_err(|error| {
                Error::new(codes::SERVE_COMMAND, format!("can't run {}: {error}", program.display()))
                    .remedy("check its name and PATH; it runs without a shell")
            })?;
            Tested { exit, is_partial: false }
        }
        None if args.watch_stdin => interrupt::blocking(read_ending).await?,
        // An interruption drops this future, and with it the server.
        None => std::future::pending().await,
    };
    if tested.exit == Exit::DONE {
        finish(server, &args, tested.is_partial, out)?;
    }
    Ok(tested.exit)
}

fn accept(folder: &Path, out: Output) -> Result<Exit> {
    let accepted = Vec::from_iter(wireproof::serve::accept(folder)?.iter().map(|path| path.display().to_string()));
    accepted.iter().for_each(|path| out.detail(1, path));
    out.done(&json!({ "ok": true, "accepted": accepted }), &format!("Recordings taken in: {}", accepted.len()));
    Ok(Exit::DONE)
}

fn listener(out: Output) -> impl Fn(&Notice) + Send + Sync {
    let warnings = AtomicUsize::new(0);
    move |notice| match notice {
        Notice::Fault(message) | Notice::Skipped(message) => match warnings.fetch_add(1, Ordering::Relaxed) {
            ..MAX_WARNINGS => out.warning(message),
            MAX_WARNINGS => out.warning("later misses are shown only in their replies"),
            _ => {}
        },
        Notice::Scrubbed(message) => out.warning(message),
        Notice::Saved(path) => out.detail(1, &format!("Recorded {}", path.display())),
        Notice::Request(line) => out.detail(1, line),
        _ => {}
    }
}

fn announce(server: &Server, out: Output) {
    out.line(server.host());
    let hosts =
        server.hosts().iter().filter(|_| server.hosts().len() > 1).map(|(name, host)| format!("{name}: {host}\n"));
    let variables = server.variables().iter().map(|(name, value)| format!("\n  {name}={value}"));
    let (hosts, variables) = (String::from_iter(hosts), String::from_iter(variables));
    out.progress(&format!("{hosts}Listening; Ctrl-C stops it. For SDKs:{variables}"));
}

/// A line such as `0`, `1` or `0 partial`. A runner that was killed sends none, which counts as a failure.
fn read_ending() -> Tested {
    let line = std::io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
    let mut words = line.split_whitespace();
    let exit = words.next().and_then(|code| code.parse().ok()).map_or(Exit::BAD_RESULT, Exit);
    Tested { exit, is_partial: words.next() == Some("partial") }
}

/// Judges a run whose tests passed.
fn finish(server: Server, args: &Args, is_partial: bool, out: Output) -> Result<()> {
    if args.has_recordings() && !args.allow_bypass && !is_partial && !server.has_answered() {
        let variables =
            if args.package.is_empty() { "name the package to have its SDKs' variables set, or " } else { "" };
        return Err(Error::new(codes::SERVE_UNUSED, "the command passed without a request to this server")
            .note("its client may have called the real provider")
            .remedy(format!(
                "{variables}give the client $WIREPROOF_HOST as its base URL; --allow-bypass accepts this"
            )));
    }
    let summary = if is_partial { server.finish_partial() } else { server.finish() }.map_err(|mut error| {
        if error.code != codes::SERVE_MISS {
            return error;
        }
        // Each was printed in full as it happened.
        let length = error.message.find(';').filter(|_| !out.json).unwrap_or(error.message.len());
        error.message.truncate(length);
        error.remedy("each was explained in a warning above")
    })?;
    if args.has_recordings() {
        out.progress(&summed_up(&summary, out.verbose > 0));
    }
    Ok(())
}

fn summed_up(summary: &Summary, lists_all: bool) -> String {
    let counts = format!("{} replayed, {} recorded", summary.replayed, summary.saved);
    let (unused, shown) = (summary.unused.len(), if lists_all { usize::MAX } else { MAX_LISTED });
    let files = String::from_iter(summary.unused.iter().take(shown).map(|path| format!("\n  {}", path.display())));
    let more = if unused > shown { format!("\n  and {} more, which -v lists", unused - shown) } else { String::new() };
    match summary.pruned {
        _ if unused == 0 => counts,
        0 => format!("{counts}, {unused} unused, which --prune would remove:{files}{more}"),
        pruned => format!("{counts}, {pruned} unused and removed:{files}{more}"),
    }
}
