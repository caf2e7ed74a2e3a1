//! Runs a credential's command: without a shell or stdin, under a deadline, and in bounded memory.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};
use tokio::io::{AsyncRead, AsyncReadExt};
use wireproof_mapping::{Error, Result, codes};
use wireproof_plumbing::text_of;
use wireproof_secrets::Secret;
use zeroize::Zeroizing;

use super::stderr::last_lines;

/// Of stdout, and of stderr.
const MOST_OUTPUT: usize = 64 << 10;
/// How long the pipes are still read after the program has ended, since a daemon that it started may hold them open.
const LAST_WORDS: Duration = Duration::from_millis(200);

/// A program that was found, with its arguments.
#[derive(Debug)]
pub(crate) struct Command {
    /// The program as the app names it. Messages show no more, since an argument may be private.
    name: String,
    program: PathBuf,
    arguments: Vec<String>,
    dir: PathBuf,
}

/// Why a command gave nothing.
enum Failure {
    Exited(ExitStatus),
    TooSlow,
    TooLong,
    Lost(io::Error),
}

impl Command {
    /// Looks for the program: a bare name on the `PATH`, and a relative path from `dir`. Nothing is run.
    pub(crate) fn find(words: &[String], dir: &Path) -> Option<Self> {
        let (name, arguments) = words.split_first()?;
        let program = std::path::absolute(which::which_in(name, std::env::var_os("PATH"), dir).ok()?).ok()?;
        Some(Self { name: name.clone(), program, arguments: arguments.to_vec(), dir: dir.to_owned() })
    }

    /// An error that says what the command did.
    pub(super) fn error(&self, did: &str) -> Error {
        Error::new(codes::KEY_COMMAND, format!("the credential's command `{}` {did}", self.name))
    }

    pub(super) fn too_slow(&self, deadline: Duration) -> Error {
        self.error(&format!("didn't end within {deadline:?}")).remedy(
            "it can't ask questions, so log in beforehand; or raise `timeouts = { credential = SECONDS }` on the connection",
        )
    }

    /// What it prints. Dropping the future ends the program, and all that it started.
    pub(super) async fn run(&self, deadline: Duration) -> Result<Secret> {
        let mut group = self.spawn().map_err(|error| {
            self.error(&format!("can't be started: {error}")).remedy("check that it is a program, and may be run")
        })?;
        // With room for all of it, so that growing leaves no copy behind.
        let [mut stdout, mut stderr] = [(); 2].map(|()| Zeroizing::new(Vec::with_capacity(MOST_OUTPUT + 1)));
        let ended = tokio::time::timeout(deadline, group.read_to_end(&mut stdout, &mut stderr)).await;
        drop(group);
        let error = match ended.unwrap_or(Err(Failure::TooSlow)) {
            Ok(()) => return Ok(Secret::new(text_of(&stdout).lossy)),
            Err(Failure::TooLong) => {
                let error = self.error(&format!("printed over {} KiB", MOST_OUTPUT >> 10));
                return Err(error.remedy("make it print the credential alone"));
            }
            Err(Failure::TooSlow) => self.too_slow(deadline),
            Err(Failure::Exited(status)) => self
                .error(&format!("failed ({status})"))
                .remedy("run it in the app's folder to see why; you may have to log in again"),
            Err(Failure::Lost(error)) => self.error(&format!("was lost: {error}")).remedy("try again"),
        };
        Err(last_lines(&stderr, &stdout).iter().fold(error, |error, line| error.note(format!("stderr: {line}"))))
    }

    fn spawn(&self) -> io::Result<Group> {
        let mut command = tokio::process::Command::new(&self.program);
        command.args(&self.arguments).current_dir(&self.dir);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        Ok(Group { child: command.wrap(KillOnDrop).spawn()?, is_killed: false })
    }
}

/// The program and all that it starts, which end when this is dropped.
struct Group {
    child: Box<dyn ChildWrapper>,
    is_killed: bool,
}

impl Group {
    async fn read_to_end(&mut self, stdout: &mut Vec<u8>, stderr: &mut Vec<u8>) -> Result<(), Failure> {
        let pipes = (self.child.stdout().take(), self.child.stderr().take());
        let reading = async { tokio::try_join!(read(pipes.0, stdout), read(pipes.1, stderr)).map(drop) };
        tokio::pin!(reading);
        let status = tokio::select! {
            read = &mut reading => {
                read?;
                self.child.inner_mut().wait().await
            }
            status = self.child.inner_mut().wait() => {
                self.kill();
                tokio::time::timeout(LAST_WORDS, reading).await.unwrap_or(Ok(()))?;
                status
            }
        };
        let status = status.map_err(Failure::Lost)?;
        if status.success() { Ok(()) } else { Err(Failure::Exited(status)) }
    }

    /// Only once: afterwards, the group's number may belong to another.
    fn kill(&mut self) {
        if !std::mem::replace(&mut self.is_killed, true) {
            let _ = self.child.start_kill();
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
    }
}

async fn read(pipe: Option<impl AsyncRead + Unpin>, into: &mut Vec<u8>) -> Result<(), Failure> {
    let Some(mut pipe) = pipe else { return Ok(()) };
    while pipe.read_buf(into).await.map_err(Failure::Lost)? > 0 {
        if into.len() > MOST_OUTPUT {
            return Err(Failure::TooLong);
        }
    }
    Ok(())
}
