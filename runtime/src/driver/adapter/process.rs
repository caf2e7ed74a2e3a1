//! An adapter's process, and everything that it starts in turn.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};
use tokio::io::AsyncWriteExt;
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::time::{Instant, sleep_until};
use wireproof_mapping::{Error, Package, REPLY_LIMIT, Result, codes};
use zeroize::Zeroizing;

use super::pipes::{LOG_LINE_BYTES, Lines, Log, Read};

/// How long the last words of a process that is ending are waited for.
const LAST_WORDS: Duration = Duration::from_secs(2);

pub(super) fn failed(message: impl Into<String>) -> Error {
    Error::new(codes::ADAPTER_FAILED, message)
}

pub(super) struct Process {
    child: Box<dyn ChildWrapper>,
    stdin: ChildStdin,
    stdout: Lines<ChildStdout>,
    stderr: Lines<ChildStderr>,
    /// The call being written, and how much of it is sent.
    outgoing: (Zeroizing<Vec<u8>>, usize),
    exit: Option<ExitStatus>,
    ending_since: Option<Instant>,
    /// The folder of a package that had none.
    _folder: Option<tempfile::TempDir>,
}

impl Process {
    pub(super) fn spawn(package: &Package, variables: Vec<(OsString, OsString)>) -> Result<Self> {
        let words = package.manifest().adapter.as_ref().and_then(|adapter| adapter.command.split_first());
        let (name, arguments) = words.ok_or_else(|| failed("the package names no adapter command"))?;
        let (dir, folder) = folder_of(package)?;
        // Whether a relative program is found from the old or the new current folder differs between systems.
        let program = if Path::new(name).components().count() > 1 { dir.join(name) } else { name.into() };
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&dir).env_clear().envs(variables);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        let mut child = command.wrap(KillOnDrop).spawn().map_err(|error| {
            let remedy = match error.kind() {
                ErrorKind::NotFound => format!("install it, and the adapter's dependencies in {}", package.label()),
                _ => "check that it is a program, and may be run".to_owned(),
            };
            failed(format!("can't start the adapter's program `{name}`: {error}"))
                .at(package.locate("adapter.command"))
                .remedy(remedy)
        })?;
        let pipes = (child.stdin().take(), child.stdout().take(), child.stderr().take());
        let (Some(stdin), Some(stdout), Some(stderr)) = pipes else { return Err(failed("the adapter has no pipes")) };
        Ok(Self {
            child,
            stdin,
            stdout: Lines::new(stdout, REPLY_LIMIT),
            stderr: Lines::new(stderr, LOG_LINE_BYTES),
            outgoing: Default::default(),
            exit: None,
            ending_since: None,
            _folder: folder,
        })
    }

    /// Starts a call. Its line is written while output is read, so that neither side can block the other.
    pub(super) fn send(&mut self, line: Zeroizing<Vec<u8>>) {
        self.outgoing = (line, 0);
        (self.stdout.bytes, self.stderr.bytes) = (0, 0);
    }

    /// The next line on stdout. What comes on stderr meanwhile goes to `log`.
    pub(super) async fn line(&mut self, log: &mut Log, when: &str) -> Result<Vec<u8>> {
        loop {
            self.check_floods(log)?;
            if self.stdout.ended && self.stderr.ended && self.exit.is_some() {
                return Err(self.ended(when));
            }
            // A flood that is already buffered must not starve the deadlines and Ctrl-C.
            tokio::task::coop::consume_budget().await;
            let unsent = self.outgoing.0.get(self.outgoing.1..).unwrap_or_default();
            let give_up = async {
                match self.ending_since {
                    Some(since) => sleep_until(since + LAST_WORDS).await,
                    None => std::future::pending().await,
                }
            };
            tokio::select! {
                biased;
                written = self.stdin.write(unsent), if !unsent.is_empty() => {
                    // A closed pipe means that it is ending, which the other branches report.
                    self.outgoing.1 += written.unwrap_or(unsent.len());
                }
                read = self.stderr.read(), if !self.stderr.ended => {
                    if let Read::Line(line) = read {
                        log.push(&line);
                    }
                }
                read = self.stdout.read(), if !self.stdout.ended => match read {
                    Read::Line(line) => return self.check_floods(log).map(|()| line),
                    Read::More => {}
                    Read::End => self.ending_since = Some(Instant::now()),
                },
                exit = self.child.inner_mut().wait(), if self.exit.is_none() => {
                    self.exit = Some(exit.map_err(|error| failed(format!("the adapter was lost: {error}")))?);
                    self.ending_since = Some(Instant::now());
                    // Its children may hold the pipes open.
                    let _ = self.child.start_kill();
                }
                () = give_up => return Err(self.ended(when)),
            }
        }
    }

    fn check_floods(&self, log: &Log) -> Result<()> {
        let stdout = (self.stdout.bytes > REPLY_LIMIT).then(|| format!("{} MiB on stdout", REPLY_LIMIT >> 20));
        match stdout.or_else(|| log.flood(self.stderr.bytes).map(|limit| format!("{limit} of log"))) {
            Some(limit) => {
                Err(failed(format!("the adapter flooded its output: over {limit}")).remedy("make it print less"))
            }
            None => Ok(()),
        }
    }

    fn ended(&self, when: &str) -> Error {
        let how = self.exit.map_or("closed its stdout".to_owned(), |exit| format!("exited ({exit})"));
        failed(format!("the adapter {how} {when}"))
            .remedy("run its command in its folder to see why; it must answer calls until its stdin ends")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Once it has exited the group was killed, and its number may belong to another.
        if self.exit.is_none() {
            let _ = self.child.start_kill();
        }
    }
}

fn folder_of(package: &Package) -> Result<(PathBuf, Option<tempfile::TempDir>)> {
    if let Some(dir) = package.dir() {
        return Ok((dir.to_owned(), None));
    }
    let folder = tempfile::tempdir().map_err(|error| Error::io("write in", &std::env::temp_dir(), error))?;
    package.files().write_to(folder.path())?;
    Ok((folder.path().to_owned(), Some(folder)))
}
