//! The process that grades one folder. Closing its stdin tells it to stop.

use std::io;
use std::process::{Command, Stdio};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::time::timeout;

use crate::Inspection;

/// How long a worker has to stop an adapter and remove its scratch app.
const GRACE: Duration = Duration::from_secs(1);
const MOST_OUTPUT: u64 = 64 << 20;
const TRY_ALONE: &str = "run `wireproof package conform <package> <capability>` on it alone";

/// For a worker: resolves once [`build`](crate::build) has given up on it, or has itself ended.
///
/// The worker should then drop its run and exit. If it is too busy to, its process is ended a second later.
pub fn told_to_stop() -> impl Future<Output = ()> {
    let (stop, stopped) = tokio::sync::oneshot::channel::<()>();
    std::thread::spawn(move || {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        drop(stop);
        std::thread::sleep(GRACE);
        std::process::exit(2);
    });
    async { stopped.await.unwrap_or_default() }
}

/// Runs a worker. It is an error only when none can be started, which is no fault of the package.
pub(crate) async fn run(command: Command, limit: Duration) -> io::Result<Inspection> {
    let mut command = tokio::process::Command::from(command);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let (stdin, stdout) = (child.stdin.take(), child.stdout.take());
    let ended = timeout(limit, async { (read(stdout).await, child.wait().await) }).await;
    drop(stdin);
    let Ok((output, status)) = ended else {
        if timeout(GRACE * 2, child.wait()).await.is_err() {
            let _ = child.kill().await;
        }
        return Ok(Inspection::broken(
            &format!("its run was stopped at the limit of {} s", limit.as_secs_f64()),
            TRY_ALONE,
        ));
    };
    let status = status?;
    let inspection = serde_json::from_slice(&output).ok().filter(|_| status.success());
    Ok(inspection
        .unwrap_or_else(|| Inspection::broken(&format!("its run ended without a verdict ({status})"), TRY_ALONE)))
}

async fn read(pipe: Option<impl AsyncRead + Unpin>) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Some(pipe) = pipe {
        // What was cut short is no inspection, and is reported as that.
        let _ = pipe.take(MOST_OUTPUT).read_to_end(&mut bytes).await;
    }
    bytes
}
