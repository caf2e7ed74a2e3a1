//! Runs a command until it ends or is interrupted. An interrupted one is dropped, which removes its
//! temporary folders and ends its child processes.

use std::io;
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};
use tokio::sync::oneshot;
use wireproof_mapping::{Error, Result};

use crate::exit::Exit;

/// How long a command that is busy without awaiting has to come up for air.
const GRACE: Duration = Duration::from_secs(3);

pub fn run(command: impl Future<Output = Result<Exit>>) -> Result<Exit> {
    let cannot_start = |error| Error::new("io.failed", format!("can't start: {error}"));
    let interrupted = watch().map_err(cannot_start)?;
    let runtime = runtime().map_err(cannot_start)?;
    let exit = runtime.block_on(async {
        tokio::select! {
            biased;
            Ok(()) = interrupted => Err(Error::new("cli.interrupted", "interrupted")),
            exit = command => exit,
        }
    });
    // A DNS lookup or a read of stdin may still be blocking, and nothing depends on it now.
    runtime.shutdown_background();
    exit
}

/// Does blocking work on another thread, so that the command can be interrupted meanwhile.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|error| Error::new("io.failed", error.to_string()))
}

fn runtime() -> io::Result<Runtime> {
    Builder::new_current_thread().enable_all().build()
}

/// Listens on a thread of its own, so that even a command that never awaits can be stopped.
fn watch() -> io::Result<oneshot::Receiver<()>> {
    let runtime = runtime()?;
    let (mut first, mut second) = {
        let _context = runtime.enter();
        signals()?
    };
    let (tell, told) = oneshot::channel();
    std::thread::Builder::new().name("signals".into()).spawn(move || {
        runtime.block_on(async {
            tokio::select! { _ = first.recv() => {}, _ = second.recv() => {} }
            let _ = tell.send(());
            tokio::time::sleep(GRACE).await;
        });
        std::process::exit(Exit::INTERRUPTED.0.into());
    })?;
    Ok(told)
}

#[cfg(unix)]
fn signals() -> io::Result<(tokio::signal::unix::Signal, tokio::signal::unix::Signal)> {
    use tokio::signal::unix::{SignalKind, signal};
    Ok((signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?))
}

#[cfg(windows)]
fn signals() -> io::Result<(tokio::signal::windows::CtrlC, tokio::signal::windows::CtrlBreak)> {
    Ok((tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_break()?))
}
