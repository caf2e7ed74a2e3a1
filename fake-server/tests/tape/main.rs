//! Recording and replay, seen from a client's socket.
#![allow(clippy::unwrap_used)]

mod client;
mod control;
mod record;
mod replay;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use wireproof_fake_server::{FakeServer, HttpReply, Received, Router, Tape, TapeOptions};

use crate::client::{Answer, Client};

struct Served {
    tape: Tape,
    server: FakeServer,
}

impl Served {
    fn new(options: TapeOptions) -> Self {
        let tape = Tape::open(options).unwrap();
        let sessions = tape.clone();
        let router = Arc::new(Router::new("", move |test| sessions.session(test)));
        Self { tape, server: FakeServer::start_routed(([127, 0, 0, 1], 0).into(), router).unwrap() }
    }

    fn recording(folder: impl AsRef<Path>, upstream: &FakeServer) -> Self {
        Self::new(record(folder, upstream))
    }

    fn replaying(folder: impl AsRef<Path>) -> Self {
        Self::new(replay(folder.as_ref()))
    }

    fn send(&self, line: &str, headers: &[&str], body: impl AsRef<[u8]>) -> Client {
        Client::send(self.server.address(), line, headers, body.as_ref())
    }

    fn post(&self, target: &str, body: &str) -> Answer {
        self.send(&format!("POST {target}"), &[], body).answer()
    }
}

fn record(folder: impl AsRef<Path>, upstream: &FakeServer) -> TapeOptions {
    TapeOptions::default().record(folder.as_ref(), upstream.origin())
}

fn replay(folder: impl AsRef<Path>) -> TapeOptions {
    TapeOptions::default().replay(folder.as_ref())
}

/// An upstream that answers "1", "2", "3" and so on.
fn counting_upstream() -> FakeServer {
    let count = AtomicUsize::new(1);
    FakeServer::start(move |_: &Received| HttpReply::new(200).send(count.fetch_add(1, Ordering::Relaxed).to_string()))
        .unwrap()
}

/// Every file under `folder`, in order.
fn files(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.flat_map(|path| if path.is_dir() { files(path) } else { vec![path] }).collect();
    paths.sort();
    paths
}

fn text_of(folder: impl AsRef<Path>) -> String {
    files(folder).iter().map(|path| format!("{}{}", path.display(), std::fs::read_to_string(path).unwrap())).collect()
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}
