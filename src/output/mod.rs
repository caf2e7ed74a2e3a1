//! All that the command prints. Results go to stdout and progress to stderr; a closed pipe is no error.

mod errors;
mod progress;
mod states;
pub mod style;

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::sync::{Arc, OnceLock};

use anstream::{AutoStream, ColorChoice};
pub use errors::error_document;
use progress::Bar;
use serde::Serialize;
pub use states::{Row, states};
use tabled::settings::{Padding, Style};
use wireproof_mapping::{Error, Result, codes};
use wireproof_plumbing::safe_json;
pub use wireproof_plumbing::{safe, safe_line, shell_word};
use wireproof_runtime::{Notice, Notify};
use wireproof_suite::OnRound;
pub use wireproof_suite::render_error;

use crate::globals::Globals;

/// The first failure to write a result, such as a full disk.
static LOST: OnceLock<String> = OnceLock::new();

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
    pub quiet: bool,
    /// How often `-v` was given.
    pub verbose: u8,
    colour: ColorChoice,
}

impl Output {
    pub fn new(globals: &Globals) -> Self {
        let colour = if globals.no_color { ColorChoice::Never } else { ColorChoice::Auto };
        Self { json: globals.json, quiet: globals.quiet, verbose: globals.verbose, colour }
    }

    /// Writes and flushes a result. Styles are kept on a terminal, so others' text must go through [`safe`].
    pub fn write(self, text: impl Display) {
        check(emit(AutoStream::new(io::stdout().lock(), self.colour), &text.to_string()));
    }

    /// As [`write`](Self::write), with a line break.
    pub fn line(self, text: impl Display) {
        self.write(format_args!("{text}\n"));
    }

    /// As [`write`](Self::write), to stderr.
    pub fn write_stderr(self, text: impl Display) {
        // There is nowhere left to report a failure.
        let _ = progress::around(|| emit(AutoStream::new(io::stderr().lock(), self.colour), &text.to_string()));
    }

    /// A JSON document on one line.
    pub fn json_line(self, value: &impl Serialize) {
        write_json(serde_json::to_string(value));
    }

    /// A JSON document, indented.
    pub fn json_pretty(self, value: &impl Serialize) {
        write_json(serde_json::to_string_pretty(value));
    }

    /// What a command did: `document` with `--json`, or else `text` unless `-q`.
    pub fn done(self, document: &impl Serialize, text: &str) {
        if self.json {
            self.json_line(document);
        } else if !self.quiet {
            self.line(safe(text));
        }
    }

    /// Rows under a bold heading. Cells are made safe.
    pub fn table<const N: usize>(self, heading: [&str; N], rows: impl IntoIterator<Item = [String; N]>) {
        let mut builder = tabled::builder::Builder::new();
        builder.push_record(heading.map(|title| style::paint(style::BOLD, title)));
        rows.into_iter().for_each(|row| builder.push_record(row.iter().map(|cell| safe_line(cell))));
        let table = builder.build().with(Style::empty()).with(Padding::new(0, 2, 0, 0)).to_string();
        self.line(table.lines().map(str::trim_end).collect::<Vec<_>>().join("\n"));
    }

    /// Progress or a hint, on stderr unless `-q`. The text is made safe.
    pub fn progress(self, text: &str) {
        if !self.quiet {
            self.write_stderr(format_args!("{}\n", safe(text)));
        }
    }

    /// A progress bar, which shows if stderr is a terminal, unless `-q`.
    pub fn bar(self) -> Bar {
        Bar::new(!self.quiet)
    }

    /// A bar for the rounds of each generated check.
    pub fn bar_of_rounds(self) -> OnRound {
        let bar = self.bar();
        Arc::new(move |done, all| bar.show("rounds", done as usize, all as usize))
    }

    /// A line on stderr when `-v` was given `level` times. The text is made safe.
    pub fn detail(self, level: u8, text: &str) {
        if self.verbose >= level && !self.quiet {
            self.write_stderr(format_args!("{}\n", style::paint(style::DIM, safe(&wireproof_suite::starred(text)))));
        }
    }

    /// A warning on stderr, even with `-q`. The text is made safe.
    pub fn warning(self, text: &str) {
        self.write_stderr(format_args!("{}: {}\n", style::paint(style::WARNING, "warning"), safe(text)));
    }

    /// Reports a failure: the error document on stdout with `--json`, or else the screen on stderr.
    pub fn error(self, error: &Error) {
        if self.json && LOST.get().is_none() {
            self.json_line(&error_document(error));
        } else {
            self.write_stderr(format_args!("{}\n", render_error(error)));
        }
    }

    /// Prints what calls in progress have to say.
    pub fn notify(self) -> Notify {
        let up_to = match self.verbose {
            0 => Notice::Progress,
            1 => Notice::Detail,
            _ => Notice::Trace,
        };
        Notify::new(up_to, move |kind, text| match kind {
            Notice::Warning => self.warning(text),
            Notice::Progress => self.progress(text),
            Notice::Detail => self.detail(1, text),
            _ => self.detail(2, text),
        })
    }

    /// Fails if a result was lost, so that half a file isn't taken for success.
    pub fn check_written(self) -> Result<()> {
        LOST.get().map_or(Ok(()), |cause| Err(Error::new(codes::IO_FAILED, format!("can't write to stdout: {cause}"))))
    }
}

fn emit(mut stream: impl Write, text: &str) -> io::Result<()> {
    stream.write_all(text.as_bytes()).and_then(|()| stream.flush())
}

fn write_json(text: serde_json::Result<String>) {
    check(text.map_err(io::Error::from).and_then(|text| emit(io::stdout().lock(), &(safe_json(&text) + "\n"))));
}

fn check(written: io::Result<()>) {
    if let Some(error) = written.err().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
        LOST.get_or_init(|| error.to_string());
    }
}
