//! The listener and its thread.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::runtime::Runtime;

use crate::journal::Journal;
use crate::lock::lock;
use crate::shared::Shared;
use crate::{Gate, Received, Responder, Router, connection};

/// An HTTP/1.1 server on a thread of its own, usable from plain and async code alike. Dropping it closes its port
/// and every connection.
pub struct FakeServer {
    shared: Arc<Shared>,
    stop: Gate,
    thread: Option<JoinHandle<()>>,
}

impl FakeServer {
    /// Listens on a free loopback port.
    pub fn start(responder: impl Responder) -> io::Result<Self> {
        Self::listen((Ipv4Addr::LOCALHOST, 0).into(), Arc::new(responder), Some(Mutex::default()))
    }

    /// Listens on this loopback port, and keeps no journal.
    #[doc(hidden)]
    pub fn start_at(port: u16, responder: impl Responder) -> io::Result<Self> {
        Self::listen((Ipv4Addr::LOCALHOST, port).into(), Arc::new(responder), None)
    }

    /// Listens on `address` for `router`, which keeps the journal: [`Self::take_journal`] stays empty.
    pub fn start_routed(address: SocketAddr, router: Arc<Router>) -> io::Result<Self> {
        Self::listen(address, router, None)
    }

    fn listen(
        address: SocketAddr,
        responder: Arc<dyn Responder>,
        journal: Option<Mutex<Journal<Received>>>,
    ) -> io::Result<Self> {
        let listener = std::net::TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        let shared = Shared { address: listener.local_addr()?, responder: Mutex::new(responder), journal };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().enable_time().build()?;
        let listener = {
            let _context = runtime.enter();
            TcpListener::from_std(listener)
        };
        let runtime = Detached(Some(runtime));
        let (listener, shared, stop) = (listener?, Arc::new(shared), Gate::new());
        let (accepting, stopped) = (accept(listener, Arc::clone(&shared)), stop.clone().opened());
        let thread = std::thread::Builder::new().name("wireproof-fake".to_owned()).spawn(move || {
            if let Detached(Some(runtime)) = &runtime {
                runtime.spawn(accepting);
                runtime.block_on(stopped);
            }
        })?;
        Ok(Self { shared, stop, thread: Some(thread) })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.shared.address
    }

    /// Its URL, without a path: `http://127.0.0.1:PORT`.
    pub fn origin(&self) -> String {
        format!("http://{}", self.shared.address)
    }

    /// Answers later requests with `responder`. Replies under way go on.
    pub fn set_responder(&self, responder: impl Responder) {
        *lock(&self.shared.responder) = Arc::new(responder);
    }

    /// The requests since the last call, oldest first: at most the latest 1,000, or 64 MiB. A request is here before
    /// its reply starts.
    pub fn take_journal(&self) -> Vec<Received> {
        self.shared.journal.as_ref().map(|journal| lock(journal).take()).unwrap_or_default()
    }
}

impl std::fmt::Debug for FakeServer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FakeServer").field("address", &self.shared.address).finish_non_exhaustive()
    }
}

impl Drop for FakeServer {
    fn drop(&mut self) {
        self.stop.open();
        if let Some(thread) = self.thread.take() {
            // A panic there has been printed already.
            let _ = thread.join();
        }
    }
}

/// A runtime that may be dropped in async code, and doesn't wait for a slow name look-up when it is.
struct Detached(Option<Runtime>);

impl Drop for Detached {
    fn drop(&mut self) {
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}

async fn accept(listener: TcpListener, shared: Arc<Shared>) {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => drop(tokio::spawn(connection::serve(stream, Arc::clone(&shared)))),
            // Most likely out of file descriptors, until some connection closes.
            Err(_) => tokio::time::sleep(Duration::from_millis(10)).await,
        }
    }
}
