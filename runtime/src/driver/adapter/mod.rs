//! The adapter driver: a program that speaks JSON lines, started once and again after any fault.

mod environment;
mod pipes;
mod process;
mod protocol;

use std::path::PathBuf;
use std::sync::PoisonError;

use futures_util::FutureExt;
use pipes::Log;
use process::{Process, failed};
use protocol::{Line, Speaker};
use tokio::sync::Mutex;
use wireproof_mapping::{Call, Capability, Error, Package, Reply, Result, codes, dialect_name};

use super::{BoxFuture, Deadlines, Driven, Driver, Library, OnPiece};
use crate::Connection;
use crate::typed::shortened;

const SHOWN_LOG_LINES: usize = 10;

pub(crate) struct AdapterDriver {
    package: Package,
    offline: bool,
    /// Empty during a call, so that a call that fails or is dropped takes its process with it.
    idle: Mutex<Option<(Launch, Process)>>,
    library: std::sync::Mutex<Option<Library>>,
}

/// What a process is told at its start, and can't be told later.
#[derive(PartialEq)]
struct Launch {
    dialect: Option<String>,
    ca_file: Option<PathBuf>,
}

impl AdapterDriver {
    pub(crate) fn new(package: Package, offline: bool) -> Self {
        Self { package, offline, idle: Mutex::default(), library: Default::default() }
    }

    async fn ready(
        &self,
        idle: Option<(Launch, Process)>,
        to: &Connection,
        log: &mut Log,
    ) -> Result<(Launch, Process)> {
        let spelling = to.dialect.as_ref().or(self.package.manifest().dialect.as_ref());
        let dialect = spelling.map(|spelling| dialect_name(spelling).to_owned());
        let launch = Launch { dialect, ca_file: to.ca_file.clone() };
        if let Some(running) = idle.filter(|(own, _)| *own == launch) {
            return Ok(running);
        }
        let variables =
            environment::variables(std::env::vars_os(), self.offline, launch.dialect.as_deref(), to.ca_file.as_deref());
        let mut process = Process::spawn(&self.package, variables)?;
        let greeting = async {
            loop {
                let line = process.line(log, "before it was ready").await?;
                match protocol::ready(&line)? {
                    Some(library) => return Ok::<_, Error>(library),
                    None => log.push(&line),
                }
            }
        };
        let library = tokio::time::timeout(to.timeouts.start, greeting).await.map_err(|_| {
            failed(format!("the adapter wasn't ready within {:?}", to.timeouts.start))
                .remedy(r#"it must first print and flush {"ready":1,"library":"…","version":"…"}"#)
        })??;
        *self.library.lock().unwrap_or_else(PoisonError::into_inner) = Some(library);
        Ok((launch, process))
    }
}

/// One call's result and the line that gave it. An error here is the adapter's own fault.
async fn exchange(
    process: &mut Process,
    speaker: &Speaker,
    connection: &Connection,
    call: &Call,
    on_piece: OnPiece<'_>,
    log: &mut Log,
) -> Result<(Result<Reply>, String)> {
    // A second result for the last call would otherwise be taken for this one's.
    while let Some(line) = process.line(log, "between calls").now_or_never().transpose()? {
        if protocol::read(&line, speaker)?.is_some() {
            return Err(failed("the adapter printed a piece or result that no call asked for")
                .note(format!("it is: {}", shortened(&String::from_utf8_lossy(&line))))
                .remedy("print exactly one result or error document for each call"));
        }
        log.push(&line);
    }
    process.send(protocol::call(connection, call, speaker));
    let deadlines = Deadlines::new(connection.timeouts);
    loop {
        // Log lines don't reset the idle deadline: a hung library may well go on logging.
        let next = async {
            loop {
                let line = process.line(log, "during a call").await?;
                match protocol::read(&line, speaker)? {
                    Some(read) => return Ok::<_, Error>((read, line)),
                    None => log.push(&line),
                }
            }
        };
        let hung = |cause: Error| {
            let mut error = cause.with_code(codes::ADAPTER_FAILED).note("each line must be flushed as it is printed");
            error.message = format!("the adapter hung: {}", error.message);
            error
        };
        match deadlines.wait(next).await.map_err(hung)?? {
            (Line::Piece(piece), _) => on_piece(&piece),
            (Line::Result(result), line) => return Ok((*result, String::from_utf8_lossy(&line).trim().to_owned())),
        }
    }
}

fn with_log(mut error: Error, log: &[String]) -> Error {
    let last = log.get(log.len().saturating_sub(SHOWN_LOG_LINES)..).unwrap_or_default();
    error.notes.extend(last.iter().map(|line| format!("log: {}", shortened(line))));
    error.detail("log", log)
}

impl Driver for AdapterDriver {
    fn call<'a>(&'a self, connection: &'a Connection, call: &'a Call, on_piece: OnPiece<'a>) -> BoxFuture<'a, Driven> {
        Box::pin(async move {
            let mut idle = self.idle.lock().await;
            let mut log = Log::default();
            let answered = async {
                let (launch, mut process) = self.ready(idle.take(), connection, &mut log).await?;
                let manifest = self.package.manifest();
                let speaker = Speaker {
                    name: format!("{} on {}", manifest.name, launch.dialect.as_deref().unwrap_or_default()),
                    fills_tools: manifest.is_filling(Capability::Tools),
                };
                let answered = exchange(&mut process, &speaker, connection, call, on_piece, &mut log).await?;
                *idle = Some((launch, process));
                Ok(answered)
            };
            let answered = answered.await;
            let log = log.into_lines();
            match answered {
                Ok((result, raw)) => Driven { raw: Some(raw), log, ..Driven::new(result) },
                Err(fault) => Driven { log: log.clone(), ..Driven::new(Err(with_log(fault, &log))) },
            }
        })
    }

    fn start<'a>(&'a self, connection: &'a Connection) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            let mut idle = self.idle.lock().await;
            let mut log = Log::default();
            let ready = self.ready(idle.take(), connection, &mut log).await;
            *idle = Some(ready.map_err(|fault| with_log(fault, &log.into_lines()))?);
            Ok(())
        })
    }

    fn library(&self) -> Option<Library> {
        self.library.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
