//! Running the user's test command.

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
    let mut command = CommandWrap::from(command);
    // At a terminal it stays in our group, where it can read the keyboard and gets Ctrl-C itself.
    let shares_terminal = io::stdin().is_terminal();
    if !shares_terminal {
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
    }
    let mut running = Running { child: command.spawn()?, shares_terminal, ended: false };
    // The command alone is waited for: it may have left a daemon in its group on purpose.
    let child = if shares_terminal { &mut *running.child } else { running.child.inner_mut() };
    let status = child.wait().await?;
    running.ended = true;
    Ok(exit_of(status))
}

struct Running {
    child: Box<dyn ChildWrapper>,
    shares_terminal: bool,
    ended: bool,
}

impl Drop for Running {
    fn drop(&mut self) {
        if self.ended {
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
