//! A connection's options, retries and deadlines.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use serde_json::json;
use wireproof_fake_server::{End, Gate, HttpReply};

use crate::provider::*;
use crate::support::{KEY, Sandbox, app_toml, scripted};

const GENERATE: [&str; 4] = ["ai", "generate", "x", "--json"];

#[test]
fn a_deployment_gets_its_own_key_header_query_headers_and_body() {
    let server = scripted([answer("Paris")]);
    let options = r#"query = { api-version = "2024-10-21" }
headers = { x-team = "search", x-gateway-token = { env = "GATEWAY" } }
extra_body = { temperature = 0.5, stream_options = { extra = true } }"#;
    let app = Sandbox::app("openai", &format!("{}/openai/deployments/chat/", server.origin()), options)
        .env("GATEWAY", "pass");
    app.edit("wireproof.toml", r#"env = "TEST_KEY""#, r#"env = "TEST_KEY", header = "api-key""#);
    app.run(&GENERATE).exits(0);
    let request = only_request(&server);
    assert_eq!(request.target, "/openai/deployments/chat/chat/completions?api-version=2024-10-21");
    let headers = ["api-key", "authorization", "x-team", "x-gateway-token"].map(|name| request.header(name));
    assert_eq!(headers, [Some(KEY), None, Some("search"), Some("pass")]);
    assert_eq!(body(&request)["temperature"], 0.5);
    app.run(&["ai", "stream", "x"]);
    assert_eq!(body(&only_request(&server))["stream_options"], json!({ "include_usage": true, "extra": true }));
}

#[test]
fn passing_faults_are_retried_as_often_as_asked() {
    let busy = |status| failure(status, "busy").header("retry-after", "0");
    let (app, server) = connected("", [busy(429), busy(503), answer("Paris"), busy(500)]);
    app.edit("wireproof.toml", "retries = 0", "retries = 2");
    assert_eq!(app.run(&GENERATE).exits(0).says("retry 2 of 2").json()["text"], "Paris");
    assert_eq!(server.take_journal().len(), 3);
    assert_eq!(app.run(&["ai", "generate", "x", "--json", "-q"]).exits(1).stderr, "");
    assert_eq!(server.take_journal().len(), 3);
}

#[test]
fn a_retry_never_comes_before_the_wait_asked_for() {
    let (app, server) = connected("", [failure(429, "busy").header("retry-after", "0.2"), answer("Paris")]);
    app.edit("wireproof.toml", "retries = 0", "retries = 1");
    app.run(&GENERATE).exits(0);
    let journal = server.take_journal();
    assert!(journal[1].at - journal[0].at >= Duration::from_millis(200));
}

#[test]
fn a_long_wait_and_a_callers_fault_are_reported_not_retried() {
    let (app, server) =
        connected("", [failure(429, "slow down").header("retry-after", "3600"), failure(401, "bad key")]);
    app.edit("wireproof.toml", "retries = 0", "retries = 2");
    for (status, retry_after, message) in [(429, json!(3600), "slow down"), (401, json!(null), "bad key")] {
        let error = app.run(&GENERATE).exits(1).says(message).json()["error"].take();
        assert_eq!(error["code"], "ai.provider");
        assert_eq!(
            (&error["details"]["status"], error["details"].get("retry_after")),
            (&json!(status), Some(&retry_after))
        );
        only_request(&server);
    }
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = scripted([answer("Paris")]);
    let (app, _server) = connected("", [HttpReply::new(307).header("location", elsewhere.origin())]);
    app.run(&GENERATE).exits(1).says("redirects aren't followed");
    assert!(elsewhere.take_journal().is_empty());
}

#[test]
fn silence_meets_the_idle_deadline() {
    let (app, _server) =
        connected("timeouts = { idle = 0.1 }", [HttpReply::new(200).hold(Gate::new()), pieces(&["a"]).end(End::Hang)]);
    for verb in ["generate", "stream"] {
        app.run(&["ai", verb, "x"]).exits(1).says("error[ai.timeout]").says("idle deadline");
    }
}

#[test]
fn keep_alive_comments_meet_the_total_deadline() {
    let endless = (0..5000).fold(pieces(&[]), |reply, _| reply.send(": ping\n\n").pause(Duration::from_millis(10)));
    let (app, _server) = connected("timeouts = { total = 0.3 }", [endless]);
    app.run(&["ai", "stream", "x"]).exits(1).says("total deadline");
}

#[test]
fn a_server_that_hangs_up_is_a_network_failure() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let app = Sandbox::app("openai", &format!("http://{}", listener.local_addr().unwrap()), "");
    std::thread::spawn(move || drop(listener.accept()));
    app.run(&GENERATE).exits(1).says("ai.network").says("127.0.0.1");
}

#[test]
fn loopback_never_goes_through_a_proxy() {
    let proxy = scripted([answer("from the proxy")]);
    let (app, _server) = connected("", [answer("direct")]);
    let app = app.env("HTTP_PROXY", proxy.origin()).env("ALL_PROXY", proxy.origin());
    assert_eq!(app.run(&GENERATE).exits(0).json()["text"], "direct");
}

#[test]
fn a_socks_proxy_is_used() {
    let (server, listener) = (scripted([answer("Paris")]), TcpListener::bind("127.0.0.1:0").unwrap());
    let (address, proxy) = (server.address(), format!("socks5h://{}", listener.local_addr().unwrap()));
    // It needs no password, and connects to the server whatever name it is given.
    std::thread::spawn(move || {
        let (mut client, _) = listener.accept().unwrap();
        for reply in [&[5, 0][..], &[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]] {
            assert!(client.read(&mut [0; 300]).unwrap() > 0);
            client.write_all(reply).unwrap();
        }
        let mut server = TcpStream::connect(address).unwrap();
        let (mut from, mut to) = (client.try_clone().unwrap(), server.try_clone().unwrap());
        std::thread::spawn(move || std::io::copy(&mut from, &mut to));
        std::io::copy(&mut server, &mut client)
    });
    let app = Sandbox::app("openai", "http://provider.test/v1", "allow_http = true").env("ALL_PROXY", proxy);
    assert_eq!(app.run(&GENERATE).exits(0).json()["text"], "Paris");
    assert_eq!(only_request(&server).header("host"), Some("provider.test"));
}

#[test]
fn a_key_goes_over_plain_http_only_when_allowed() {
    // The proxy stands in for a host that isn't loopback.
    let proxy = scripted([answer("Paris")]);
    let app = Sandbox::app("openai", "http://provider.test/v1", "").env("HTTP_PROXY", proxy.origin());
    app.run(&GENERATE).exits(2).says("app.plain_http").says("allow_http");
    assert!(proxy.take_journal().is_empty());
    app.edit("wireproof.toml", "retries = 0", "allow_http = true");
    app.run(&GENERATE).exits(0);
    assert_eq!(only_request(&proxy).header("host"), Some("provider.test"));
}

#[test]
fn an_unset_host_or_key_sends_nothing() {
    let (app, server) = connected("", [answer("Paris")]);
    app.edit("wireproof.toml", &format!("\"{}/v1\"", server.origin()), "{ env = \"TEST_HOST\" }");
    app.run(&GENERATE).exits(2).says("TEST_HOST is unset");
    let app = app.env("TEST_HOST", server.origin()).env("TEST_KEY", " ");
    app.run(&GENERATE).exits(2).says("TEST_KEY is unset");
    let app = app.env("TEST_KEY", "first-line\nsecond-line");
    app.run(&GENERATE).exits(2).says("key.invalid").never_says("first-line");
    assert!(server.take_journal().is_empty());
    app.env("TEST_KEY", "pasted\r\n").run(&GENERATE).exits(0);
    assert_eq!(only_request(&server).header("authorization"), Some("Bearer pasted"));
}

#[test]
fn fixed_hosts_need_no_host_and_allow_no_other() {
    let (fixed, other) = (scripted([answer("Paris")]), scripted([answer("Paris")]));
    let app = Sandbox::new().env("TEST_KEY", KEY);
    let hosts = format!("hosts = [\"{}\"]", fixed.origin());
    app.copy_package("openai", "packages/acme", &[("suggested_host = \"https://api.openai.com/v1\"", &hosts)]);
    app.write("wireproof.toml", app_toml("acme", &other.origin(), ""));
    app.run(&GENERATE).exits(2).says("has fixed hosts");
    app.edit("wireproof.toml", &other.origin(), &format!("{}/", fixed.origin()));
    app.run(&GENERATE).exits(0);
    app.edit("wireproof.toml", "host = ", "# host = ");
    app.run(&GENERATE).exits(0);
    assert_eq!((fixed.take_journal().len(), other.take_journal().len()), (2, 0));
}
