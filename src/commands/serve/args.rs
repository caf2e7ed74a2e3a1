//! The arguments of `wireproof serve`, and the server's options that they give.

use std::ffi::OsString;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ArgGroup;
use serde_json::Value;
use wireproof::serve::{Options, Pace};
use wireproof_mapping::{Error, Result, codes, is_path, nearest};

use crate::context::Context;
use crate::output::shell_word;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("recordings").args(["record", "replay"]).multiple(true))]
#[command(group = ArgGroup::new("tests").args(["command", "watch_stdin"]))]
pub struct Args {
    /// The packages whose wires are served. Recordings alone need none
    pub package: Vec<String>,
    /// The reply to give: answer, typed_answer, refusal, cut_off, stream, embedding, usage, rate_limit, error_STATUS,
    /// a fault such as abort or split, or CASE+FAULT
    #[arg(long, value_name = "CASE")]
    case: Option<String>,
    /// A reply of your own in place of a case, such as '{"text":"Paris"}'
    #[arg(long, value_name = "JSON", conflicts_with = "case", value_parser = |text: &str| text.parse::<Value>())]
    reply: Option<Value>,
    /// A JSON, YAML or TOML list of replies, each given whenever its `when` matches. May be repeated
    #[arg(long, value_name = "FILE")]
    replies: Vec<PathBuf>,
    /// Fail the run if a request has no scripted reply, or a queued reply is never used
    #[arg(long)]
    strict: bool,
    /// Reject each request that the provider would reject, with its own error
    #[arg(long)]
    validate: bool,
    /// Forward requests to --upstream, and record the exchanges in this folder
    #[arg(long, value_name = "DIR", requires = "upstream")]
    record: Option<PathBuf>,
    /// The provider's base URL. With several packages, give PACKAGE=URL for each
    #[arg(long, value_name = "URL", requires = "record")]
    upstream: Vec<String>,
    /// PEM certificates that may vouch for the upstream, besides the system's
    #[arg(long, value_name = "FILE", requires = "record")]
    ca_file: Option<PathBuf>,
    /// Play back the recordings, or other tools' cassettes, in this folder. With --record, only what is missing is recorded
    #[arg(long, value_name = "DIR")]
    replay: Option<PathBuf>,
    /// Match requests without this JSONPath of the body, or this ?name of the query. May be repeated
    #[arg(long, value_name = "PLACE", requires = "recordings")]
    ignore: Vec<String>,
    /// Match requests without what this regular expression finds in their texts. May be repeated
    #[arg(long, value_name = "PATTERN", requires = "recordings")]
    ignore_text: Vec<String>,
    /// After a passing run, remove the recordings that no request used
    #[arg(long, requires = "tests", requires = "recordings")]
    prune: bool,
    /// Fail a passing run if there are recordings that no request used
    #[arg(long, requires = "tests", requires = "recordings", conflicts_with = "prune")]
    fail_unused: bool,
    /// Take in the recordings that a failed run set aside in this folder, and serve nothing
    #[arg(long, value_name = "DIR", conflicts_with_all = ["package", "recordings", "tests"])]
    pub accept: Option<PathBuf>,
    /// The wait between a reply's chunks: `recorded`, or milliseconds [default: none]
    #[arg(long, value_name = "PACE", value_parser = pace)]
    pace: Option<Pace>,
    /// The port; 0 takes any that is free
    #[arg(long, default_value_t = 0)]
    port: u16,
    /// The address to listen on
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    pub bind: IpAddr,
    /// Take requests whose Origin or Host is this host, such as app.example, '*.example' or '*'. May be repeated
    #[arg(long, value_name = "HOST")]
    allow_origin: Vec<String>,
    /// Stop COMMAND from reaching other hosts. With recordings this is the default
    #[arg(long, requires = "tests")]
    guard: bool,
    /// Stop COMMAND from reaching other hosts, but for this one. May be repeated
    #[arg(long, value_name = "HOST", requires = "tests")]
    allow_host: Vec<String>,
    /// Let COMMAND reach other hosts, and pass without any request to this server
    #[arg(long, requires = "tests", requires = "recordings", conflicts_with_all = ["guard", "allow_host"])]
    pub allow_bypass: bool,
    /// For a test runner that starts the server itself: end on reading its exit code from stdin
    #[arg(long)]
    pub watch_stdin: bool,
    /// A command to run against the server, which then stops
    #[arg(last = true, value_name = "COMMAND")]
    pub command: Vec<OsString>,
}

fn pace(text: &str) -> Result<Pace, &'static str> {
    match (text, text.parse::<u32>()) {
        ("recorded", _) => Ok(Pace::Recorded),
        (_, Ok(milliseconds)) => Ok(Pace::Every(Duration::from_millis(milliseconds.into()))),
        _ => Err("use `recorded`, or a number of milliseconds"),
    }
}

type Switch = fn(Options) -> Options;

impl Args {
    pub fn has_recordings(&self) -> bool {
        self.record.is_some() || self.replay.is_some()
    }

    /// Whether the server ends when some tests do, and not when it is interrupted.
    pub fn has_tests(&self) -> bool {
        self.watch_stdin || !self.command.is_empty()
    }

    pub fn options(&self, context: &Context) -> Result<Options> {
        let find =
            |(at, spelling): (usize, &String)| context.package(spelling).map_err(|error| self.or_command(at, error));
        let packages = self.package.iter().enumerate().map(find).collect::<Result<Vec<_>>>()?;
        let mut options = Options::default()
            .packages(packages)
            .dialects_from(context.shelf())
            .address(SocketAddr::new(self.bind, self.port));
        options = options.pace(self.pace.unwrap_or_default());
        if let Some(folder) = &self.record {
            options = self.recording(options, folder)?;
        }
        options = self.case.iter().fold(options, Options::case);
        options = self.reply.clone().into_iter().fold(options, Options::reply);
        options = self.replies.iter().fold(options, Options::replies);
        options = self.replay.iter().fold(options, Options::replay);
        options = self.ca_file.iter().fold(options, Options::ca_file);
        options = self.ignore.iter().fold(options, Options::ignore);
        options = self.ignore_text.iter().fold(options, Options::ignore_text);
        options = self.allow_origin.iter().fold(options, Options::allow_origin);
        let is_guarded_by_default = self.has_recordings() && self.has_tests() && !self.allow_bypass;
        if self.guard || !self.allow_host.is_empty() || is_guarded_by_default {
            options = options.guard(self.allow_host.clone());
        }
        options = if self.has_tests() { options.set_aside() } else { options.write_at_once() };
        let switches: [(bool, Switch); 5] = [
            (self.validate, Options::validate),
            (self.strict, Options::strict),
            (self.prune, Options::prune),
            (self.fail_unused, Options::fail_on_unused),
            (context.out.verbose > 0, Options::log_requests),
        ];
        Ok(switches.into_iter().filter(|(is_on, _)| *is_on).fold(options, |options, (_, switch)| switch(options)))
    }

    /// A word that names no package may be the start of a command, typed without `--`.
    fn or_command(&self, at: usize, error: Error) -> Error {
        let (packages, command) = self.package.split_at(at);
        let is_folder = command.first().is_some_and(|word| is_path(word) && Path::new(word).is_dir());
        let shelf = wireproof::shelf();
        // With no package before it, a word that is nearly one's name is a slip of the finger.
        let is_misspelt = at == 0 && command.first().is_some_and(|word| nearest(word, shelf.names()).is_some());
        if error.code != codes::CLI_PACKAGE_ARGUMENTS || is_folder || is_misspelt || self.has_tests() {
            return error;
        }
        // The command's arguments aren't repeated, since one may be a secret.
        let words = packages.iter().map(|word| shell_word(word)).chain(["--".to_owned()]);
        let words = words.chain(command.first().map(|program| shell_word(program)));
        let line = Vec::from_iter(words.chain((command.len() > 1).then(|| "…".to_owned()))).join(" ");
        let as_package = error.remedy.clone().map(|remedy| format!("for a package: {remedy}"));
        let error = as_package.into_iter().fold(error, Error::note);
        error.remedy(format!("to run it as a command, put `--` before it: `wireproof serve {line}`"))
    }

    fn recording(&self, mut options: Options, folder: &Path) -> Result<Options> {
        for upstream in &self.upstream {
            // A URL's own `=` comes after its `:`.
            options = match upstream.split_once('=').filter(|(name, _)| !name.contains([':', '/', '?'])) {
                Some((package, url)) => options.record_package(folder, package, url),
                None if self.upstream.len() == 1 => options.record(folder, upstream),
                None => {
                    return Err(Error::new(codes::CLI_USAGE, "one of several upstreams doesn't say its package")
                        .remedy("write each as --upstream PACKAGE=URL"));
                }
            };
        }
        Ok(options)
    }
}
