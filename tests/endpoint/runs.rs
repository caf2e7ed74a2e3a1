//! Runs the command, and reads its report.

use std::net::TcpListener;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU16, Ordering};

use serde_json::Value;
use wireproof::shelf;
use wireproof_fake_server::{FakeServer, HttpReply, Received, Step};
use wireproof_stand_in::StandIn;

use crate::support::{Run, Sandbox};

pub const CAPABILITIES: [&str; 3] = ["ai", "tools", "media"];

/// A port below those that the system hands out, so that no other test's server takes it meanwhile.
pub fn free_port() -> u16 {
    static NEXT: AtomicU16 = AtomicU16::new(0);
    let start = 12_000 + (std::process::id() % 30) as u16 * 600;
    let mut ports = std::iter::repeat_with(|| start + NEXT.fetch_add(1, Ordering::Relaxed));
    ports.find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok()).unwrap()
}

pub fn base_url(origin: &str, dialect: &str) -> String {
    format!("{origin}{}", if dialect.starts_with("openai") || dialect == "voyage" { "/v1" } else { "" })
}

/// `words` are the dialect, then the capability or flags.
pub fn conform_in(sandbox: &Sandbox, origin: &str, words: &[&str]) -> Run {
    let host = base_url(origin, words[0]);
    sandbox.run(&[&["endpoint", "conform", "--host", &host, "--model", "front-model"], words].concat())
}

pub fn conform(origin: &str, words: &[&str]) -> Run {
    conform_in(&Sandbox::new(), origin, words)
}

pub fn through(origin: &str, upstream: &str, port: u16, words: &[&str]) -> Run {
    conform(origin, &[words, &["--upstream", upstream, "--upstream-port", &port.to_string()]].concat())
}

#[track_caller]
pub fn check<'a>(report: &'a Value, id: &str) -> &'a Value {
    report["checks"].as_array().unwrap().iter().find(|check| check["id"] == id).unwrap_or_else(|| panic!("no {id}"))
}

pub fn failed(report: &Value) -> Vec<String> {
    let checks = report["checks"].as_array().unwrap_or_else(|| panic!("{report}"));
    let failed = checks.iter().filter(|check| check["state"] == "failed");
    failed.map(|check| format!("{}: {}", check["id"].as_str().unwrap(), check["detail"].as_str().unwrap())).collect()
}

#[track_caller]
pub fn assert_fails(report: &Value, id: &str, says: &str) {
    let check = check(report, id);
    assert!(
        check["state"] == "failed" && format!("{}{}", check["detail"], check["notes"]).contains(says),
        "{id}: {check:#}"
    );
}

/// What `serve --validate` is, for a test to change. `answer` gets each request, and what answers one rightly.
pub fn server(
    dialect: &str,
    answer: impl Fn(&Received, &dyn Fn(&Received, Option<Value>) -> HttpReply) -> HttpReply + Send + Sync + 'static,
) -> FakeServer {
    let package = shelf().find(dialect).unwrap().unwrap();
    let session = Mutex::new(StandIn::new(&package, &shelf(), None, None).unwrap().validating().session());
    let rightly = move |request: &Received, scripted: Option<Value>| {
        let mut session = session.lock().unwrap();
        scripted.into_iter().for_each(|reply| session.queue(reply).unwrap());
        session.respond(request, None)
    };
    FakeServer::start(move |request: &Received| answer(request, &rightly)).unwrap()
}

pub fn right_server(dialect: &str) -> FakeServer {
    server(dialect, |request, rightly| rightly(request, None))
}

pub fn text_of(request: &Received) -> String {
    String::from_utf8_lossy(&request.body).into_owned()
}

/// The reply, with `change` made to each of its chunks.
pub fn rewritten(mut reply: HttpReply, change: impl Fn(&str) -> String) -> HttpReply {
    for step in &mut reply.steps {
        if let Step::Send(bytes) = step {
            *bytes = change(&String::from_utf8_lossy(bytes)).into();
        }
    }
    reply
}
