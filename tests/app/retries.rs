//! Which faults are tried again, and after how long.

use std::io::Read;
use std::net::TcpListener;
use std::sync::mpsc;
use std::time::Duration;

use serde_json::json;
use wireproof_fake_server::HttpReply;

use crate::provider::*;
use crate::support::Sandbox;

const GENERATE: [&str; 4] = ["ai", "generate", "x", "--json"];

#[test]
fn the_status_decides_unless_the_provider_says_otherwise() {
    let (app, server) = connected("", [answer("")]);
    app.edit("wireproof.toml", "retries = 0", "retries = 1");
    let fault = |status| failure(status, "no").header("retry-after", "0");
    for (reply, requests) in [
        (fault(408), 2),
        (fault(409), 2),
        (fault(400), 1),
        (fault(400).header("x-should-retry", "true"), 2),
        (fault(429).header("x-should-retry", "false"), 1),
        (fault(503).header("x-should-retry", "false"), 1),
        (fault(503).header("x-should-retry", "perhaps"), 2),
        (answer("Paris").header("x-should-retry", "true"), 1),
    ] {
        let shown = format!("{reply:?}");
        server.set_responder(move |_: &_| reply.clone());
        app.run(&GENERATE);
        assert_eq!(server.take_journal().len(), requests, "{shown}");
    }
}

#[test]
fn milliseconds_come_before_seconds() {
    let busy = |ms| failure(429, "busy").header("retry-after", "3600").header("retry-after-ms", ms);
    let (app, server) = connected("", [busy("150"), busy("soon")]);
    app.edit("wireproof.toml", "retries = 0", "retries = 2");
    assert_eq!(app.run(&GENERATE).exits(1).json()["error"]["details"]["retry_after"], 3600);
    let journal = server.take_journal();
    assert_eq!(journal.len(), 2);
    assert!(journal[1].at - journal[0].at >= Duration::from_millis(150));
}

#[test]
fn a_wait_in_the_body_is_obeyed_and_reported() {
    let busy = |delay| {
        let detail = json!({ "@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay });
        let error = json!({ "code": 429, "status": "RESOURCE_EXHAUSTED", "message": "Busy", "details": [detail] });
        HttpReply::json(429, &json!({ "error": error })).header("retry-after", "0")
    };
    let server = crate::support::scripted([busy("0.15s"), busy("90s")]);
    let app = Sandbox::app("gemini", &server.origin(), "");
    app.edit("wireproof.toml", "retries = 0", "retries = 2");
    assert_eq!(app.run(&GENERATE).exits(1).json()["error"]["details"]["retry_after"], 90);
    let journal = server.take_journal();
    assert_eq!(journal.len(), 2);
    assert!(journal[1].at - journal[0].at >= Duration::from_millis(150));
}

#[test]
fn a_connection_that_closes_before_any_reply_is_tried_again() {
    for scheme in ["http", "https"] {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let app = Sandbox::app("openai", &format!("{scheme}://{}", listener.local_addr().unwrap()), "");
        app.edit("wireproof.toml", "retries = 0", "retries = 1");
        let (tell, connections) = mpsc::channel();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let _ = (stream.read(&mut [0; 4096]), tell.send(()));
            }
        });
        app.run(&GENERATE).exits(1).says("ai.network");
        assert_eq!(connections.try_iter().count(), 2, "{scheme}");
    }
}
