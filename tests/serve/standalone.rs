//! The server on its own: the binary until it is stopped, and the library's until it is finished.

use std::sync::Arc;

use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use wireproof::serve::{Options, Server};
use wireproof::{Call, Outcome};
use wireproof_fake_server::HttpReply;

use crate::client::{Serving, ask, post};
use crate::support::{Sandbox, scripted};

#[tokio::test]
async fn the_printed_host_is_a_connections_host() {
    let serving = Serving::start(&Sandbox::new(), &["openai", "--case", "cut_off"]);
    assert!(serving.host.starts_with("http://127.0.0.1:") && serving.host.ends_with("/v1"), "{}", serving.host);
    assert_eq!(ask("openai", &serving.host, Call::generate("Hi")).await.0.unwrap().outcome, Outcome::OverBudget);
    // The same host speaks its provider's other wire.
    let other = ask("openai-responses", &serving.host, Call::stream("Hi")).await;
    assert_eq!(other.0.unwrap().outcome, Outcome::OverBudget);
}

#[tokio::test]
async fn a_standing_reply_answers_every_request() {
    let serving = Serving::start(&Sandbox::new(), &["openai", "--reply", r#"{"pieces":["a","b c"]}"#, "--pace", "1"]);
    for _ in 0..2 {
        assert_eq!(ask("openai", &serving.host, Call::stream("Hi")).await.1, ["a", "b c"]);
    }
}

#[tokio::test]
async fn a_recording_is_on_disk_by_the_time_its_reply_ends() {
    let (sandbox, upstream) = (Sandbox::new(), scripted([HttpReply::json(200, &json!({ "n": 1 }))]));
    let recording = Serving::start(&sandbox, &["--record", "tapes", "--upstream", &upstream.origin()]);
    let live = post(&format!("{}/chat", recording.host), &json!({ "user": "a" })).await;
    drop(recording);
    let replaying = Serving::start(&sandbox, &["--replay", "tapes", "--ignore", "$.user", "--pace", "recorded"]);
    assert_eq!(post(&format!("{}/chat", replaying.host), &json!({ "user": "b" })).await, live);
    assert_eq!((live.0, upstream.take_journal().len()), (200, 1));
}

#[tokio::test]
async fn only_a_finished_rust_test_keeps_its_recordings_and_a_miss_fails_it() {
    let (sandbox, upstream) = (Sandbox::new(), scripted([HttpReply::json(200, &json!({}))]));
    let folder = sandbox.path("tapes");
    for (finished, files) in [(false, 0), (true, 1)] {
        let server = Options::default().record(&folder, upstream.origin()).start().unwrap();
        post(&format!("{}/chat", server.host()), &json!({ "n": 1 })).await;
        if finished {
            drop(server.finish().unwrap())
        } else {
            drop(server)
        }
        assert_eq!(sandbox.files().len(), files);
    }
    let server = Server::replay(&folder).unwrap();
    post(&format!("{}/chat", server.host()), &json!({ "n": 2 })).await;
    let error = server.finish().unwrap_err();
    assert!(error.code == "serve.miss" && error.message.contains("$.n: recorded 1, sent 2"), "{error}");
}

#[tokio::test]
async fn an_upstream_over_tls_needs_a_trusted_certificate() {
    let provider = crate::client::tls_provider();
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let key = rustls::pki_types::PrivateKeyDer::Pkcs8(identity.signing_key.serialize_der().into());
    let config = rustls::ServerConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![identity.cert.der().clone()], key);
    let acceptor = tokio_rustls::TlsAcceptor::from(Arc::new(config.unwrap()));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    tokio::spawn(async move {
        loop {
            let Ok(mut stream) = acceptor.accept(listener.accept().await.unwrap().0).await else { continue };
            while stream.read_u8().await.unwrap() != b'}' {}
            stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\n{}").await.unwrap();
            stream.shutdown().await.unwrap();
        }
    });
    let sandbox = Sandbox::new();
    let stranger = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    for (trusted, status) in [(stranger.cert.pem(), 502), (identity.cert.pem(), 200)] {
        sandbox.write("ca.pem", trusted);
        let serving = Serving::start(&sandbox, &["--record", "tapes", "--upstream", &url, "--ca-file", "ca.pem"]);
        assert_eq!(post(&format!("{}/chat", serving.host), &json!({})).await.0, status);
    }
}

#[test]
fn mistakes_are_explained_before_anything_is_served() {
    let (sandbox, taken) = (Sandbox::new(), scripted([HttpReply::new(200)]));
    sandbox.write("broken/one.json", "{\n  \"format\": 1,\n  \"origen\": \"authored\"\n}");
    sandbox.copy_package("openai", "sly", &[("OPENAI_API_KEY = \"{key}\"", "NODE_OPTIONS = \"--require ./x.js\"")]);
    let (port, origin) = (taken.address().port().to_string(), taken.origin());
    for (args, words) in [
        (&[][..], "there is nothing to serve"),
        (&["opnai"], "openai"),
        (&["openai", "--case", "cutoff"], "did you mean `cut_off`?"),
        (&["openai", "--pace", "recorded"], "only a replay has a recorded pace"),
        (&["openai", "--ignore", "$.a"], "--replay"),
        (&["openai", "--port", &port], "can't listen on"),
        (&["./sly"], "the variable \"NODE_OPTIONS\" can't be set"),
        (&["--record", "tapes"], "--upstream"),
        (&["--upstream", &origin], "--record"),
        (&["--replay", "missing"], "can't read the folder missing"),
        (&["--replay", "broken"], "one.json:3"),
        (&["--replay", ".", "--case", "refusal"], "has no cases"),
        (&["--replay", ".", "--ignore", "user"], "write a JSONPath"),
    ] {
        sandbox.run(&[&["serve"], args].concat()).exits(2).says(words);
    }
}
