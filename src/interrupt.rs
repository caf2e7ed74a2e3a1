//! Runs a command until it ends or is interrupted. An interrupted one is dropped, which removes its
//! temporary folders and ends its child processes.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};
#[cfg(unix)]
use tokio::signal::unix;
#[cfg(windows)]
use tokio::signal::windows;
use tokio::sync::oneshot;
use wireproof_mapping::{Error, Result, codes};

use crate::exit::Exit;

/// How long a command that is busy without awaiting has to come up for air.
const GRACE: Duration = Duration::from_secs(3);

static HAS_COME: AtomicBool = AtomicBool::new(false);

/// Whether the command has been interrupted, for work that never awaits and has files to clear away.
pub fn has_come() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}

pub fn run(command: impl Future<Output = Result<Exit>>) -> Result<Exit> {
    let cannot_start = |error| Error::new(codes::IO_FAILED, format!("can't start: {error}"));
    let interrupted = watch().map_err(cannot_start)?;
    let runtime = runtime().map_err(cannot_start)?;
    let exit = runtime.block_on(async {
        tokio::select! {
            biased;
            Ok(()) = interrupted => Err(Error::new(codes::CLI_INTERRUPTED, "interrupted")),
            exit = command => exit,
        }
    });
    // A DNS lookup or a read of stdin may still be blocking, and nothing depends on it now.
    runtime.shutdown_background();
    exit
}

/// Does blocking work on another thread, so that the command can be interrupted meanwhile.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|error| Error::new(codes::IO_FAILED, error.to_string()))
}

fn runtime() -> io::Result<Runtime> {
    Builder::new_current_thread().enable_all().build()
}

/// Listens on a thread of its own, so that even a command that never awaits can be stopped.
fn watch() -> io::Result<oneshot::Receiver<()>> {
    let runtime = runtime()?;
    let (mut first, mut second, mut hangup) = {
        let _context = runtime.enter();
        signals()?
    };
    let (tell, told) = oneshot::channel();
    std::thread::Builder::new().name("signals".into()).spawn(move || {
        runtime.block_on(async {
            let hung_up = async { hangup.as_mut()?.recv().await };
            tokio::select! { _ = first.recv() => {}, _ = second.recv() => {}, Some(()) = hung_up => {} }
            HAS_COME.store(true, Ordering::Relaxed);
            let _ = tell.send(());
            tokio::time::sleep(GRACE).await;
        });
        std::process::exit(Exit::INTERRUPTED.0.into());
    })?;
    Ok(told)
}

#[cfg(unix)]
fn signals() -> io::Result<(unix::Signal, unix::Signal, Option<unix::Signal>)> {
    use unix::{SignalKind, signal};
    let hangup = (!is_under_nohup()).then(|| signal(SignalKind::hangup())).transpose()?;
    Ok((signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?, hangup))
}

/// A handler would undo `nohup`. Only Linux tells which signals are ignored; elsewhere, `nohup` leaves no terminal.
#[cfg(unix)]
fn is_under_nohup() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.map_or_else(|| !io::IsTerminal::is_terminal(&io::stderr()), |signals| signals & 1 != 0)
}

#[cfg(windows)]
fn signals() -> io::Result<(windows::CtrlC, windows::CtrlBreak, Option<windows::CtrlClose>)> {
    Ok((windows::ctrl_c()?, windows::ctrl_break()?, Some(windows::ctrl_close()?)))
}
