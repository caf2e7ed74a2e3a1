//! Running a command of the user's: the tests beside `serve`, or an endpoint.

use std::io::{self, IsTerminal};
use std::process::ExitStatus;
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::process::Command;

use crate::exit::Exit;

/// An interrupted command has this many naps in which to tidy up.
const NAPS: u32 = 150;
const NAP: Duration = Duration::from_millis(10);

/// Runs the command to its end. If this future is dropped first, the command is stopped.
pub async fn run(command: Command) -> io::Result<Exit> {
    // At a terminal it stays in our group, where it can read the keyboard and gets Ctrl-C itself.
    let mut running = Running::spawn(command, io::stdin().is_terminal())?;
    let exit = running.wait().await?;
    // It may have left a daemon in its group on purpose.
    running.is_left_alone = true;
    Ok(exit)
}

/// A command that is stopped when this is dropped.
pub struct Running {
    child: Box<dyn ChildWrapper>,
    shares_terminal: bool,
    is_left_alone: bool,
}

impl Running {
    /// All that it starts in turn is stopped with it.
    pub fn in_own_group(command: Command) -> io::Result<Self> {
        Self::spawn(command, false)
    }

    fn spawn(command: Command, shares_terminal: bool) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        if !shares_terminal {
            #[cfg(unix)]
            command.wrap(process_wrap::tokio::ProcessGroup::leader());
            #[cfg(windows)]
            command.wrap(process_wrap::tokio::JobObject);
        }
        Ok(Self { child: command.spawn()?, shares_terminal, is_left_alone: false })
    }

    /// Waits for the command alone, and not for its group.
    pub async fn wait(&mut self) -> io::Result<Exit> {
        let child = if self.shares_terminal { &mut *self.child } else { self.child.inner_mut() };
        child.wait().await.map(exit_of)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if self.is_left_alone {
            return;
        }
        // Each step fails only when the command has gone already.
        if !self.shares_terminal {
            #[cfg(unix)]
            let _ = self.child.signal(SIGTERM);
        }
        for _ in 0..NAPS {
            if !matches!(self.child.try_wait(), Ok(None)) {
                break;
            }
            std::thread::sleep(NAP);
        }
        let _ = self.child.start_kill();
    }
}

#[cfg(unix)]
const SIGTERM: i32 = 15;

/// The command's code; for one that a signal ended, 128 and the signal's number, as shells give it.
fn exit_of(status: ExitStatus) -> Exit {
    #[cfg(unix)]
    let code = status.code().or(std::os::unix::process::ExitStatusExt::signal(&status).map(|signal| 128 + signal));
    #[cfg(not(unix))]
    let code = status.code();
    code.and_then(|code| u8::try_from(code).ok()).map_or(Exit::BAD_RESULT, Exit)
}
