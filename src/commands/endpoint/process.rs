//! The command that starts an endpoint.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::process::Stdio;

use tokio::process::Command;
use url::Url;
use wireproof_mapping::{Error, Result, codes};

use crate::child::Running;

const LAST_LINES: usize = 12;
const LAST_BYTES: u64 = 64 << 10;
const LONGEST_LINE: usize = 400;

/// Refuses to start a second endpoint where one answers already, since that one would be graded in its place.
pub async fn require_vacant(url: &Url) -> Result<()> {
    let addresses = url.socket_addrs(|| None).unwrap_or_default();
    if !wireproof_plumbing::http::is_loopback(url) || tokio::net::TcpStream::connect(&addresses[..]).await.is_err() {
        return Ok(());
    }
    Err(Error::new(
        codes::CONFORM_REFUSED,
        format!("something listens at {} already", url.origin().ascii_serialization()),
    )
    .remedy("stop it, or leave the command out to grade it as it is"))
}

/// Stops the command, and all that it started, when it is dropped.
pub struct Started {
    running: Running,
    /// All that it prints. The screen and stdout are the report's.
    log: File,
}

impl Started {
    pub fn spawn(program: &OsStr, arguments: &[OsString]) -> Result<Self> {
        let spawn = || -> io::Result<Self> {
            let (log, mut command) = (tempfile::tempfile()?, Command::new(program));
            command.args(arguments).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
            Ok(Self { running: Running::in_own_group(command)?, log })
        };
        spawn().map_err(|error| {
            Error::new(codes::CONFORM_REFUSED, format!("can't start `{}`: {error}", program.display()))
                .remedy("after `--`, give a program on PATH or its path, and then its arguments")
        })
    }

    /// Waits for it to end, which it shouldn't.
    pub async fn ended(&mut self) -> Error {
        let how =
            self.running.wait().await.map_or_else(|error| error.to_string(), |exit| format!("exit code {}", exit.0));
        Error::new(
            codes::CONFORM_UNREACHABLE,
            format!("the endpoint's command ended, with {how}, so there is no verdict"),
        )
        .detail("cause", "command")
        .remedy("see its last lines; it must stay in the foreground until it is stopped")
    }

    pub fn last_lines(mut self, redact: impl Fn(&str) -> String) -> Vec<String> {
        // It writes at the same position, so it must have stopped.
        drop(self.running);
        let mut bytes = vec![];
        let start = self.log.metadata().map_or(0, |file| file.len().saturating_sub(LAST_BYTES));
        if self
            .log
            .seek(SeekFrom::Start(start))
            .and_then(|_| self.log.take(LAST_BYTES).read_to_end(&mut bytes))
            .is_err()
        {
            return vec![];
        }
        let text = redact(&String::from_utf8_lossy(&bytes));
        // A first line that was cut may hold the end of a key.
        let lines = Vec::from_iter(text.lines().skip(usize::from(start > 0)).filter(|line| !line.trim().is_empty()));
        let last = lines.iter().skip(lines.len().saturating_sub(LAST_LINES));
        last.map(|line| format!("it printed: {}", line.split_at(line.floor_char_boundary(LONGEST_LINE)).0)).collect()
    }
}
