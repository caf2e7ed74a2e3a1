//! What a tape keeps of an exchange: no secret, and otherwise the same bytes.

use std::path::Path;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::{Value, json};
use wireproof::serve::{Options, Server};
use wireproof_fake_server::{FakeServer, HttpReply, Received};

use crate::client::{Serving, chat, http};
use crate::support::{KEY, Sandbox, files_below};

/// Words that scrubbing might take for something else.
const WORDS: &[&str] = &[
    "anything",
    "12345678",
    "1767225600",
    "wireproof-docs",
    "Acme Production",
    "user_AuthenticationProviderFactory",
    "/user-authenticationmiddleware",
    "org-chart-for-the-year-2024",
    "projects/my-project/locations/eu",
    "arn:aws:iam::111122223333:user/me",
    "sk-learn-is-a-library-for-python",
    "api_key = os.environ['ACME_API_KEY']",
    "password=hunter",
    "Bearer YOUR_ACCESS_TOKEN_GOES_HERE",
    "4f9c27e0-b8a6-1d35-c4f9-c27e0b8a61d3",
    "abc****def",
    "REDACTED",
    "{key}",
];

async fn send(host: &str, target: &str, key: &str, body: String) -> (u16, String) {
    let reply = http().post(format!("{host}{target}")).bearer_auth(key).body(body).send().await.unwrap();
    (reply.status().as_u16(), reply.text().await.unwrap())
}

/// Answers each request with its number.
fn counting() -> FakeServer {
    let count = std::sync::atomic::AtomicUsize::new(0);
    let next = move || count.fetch_add(1, std::sync::atomic::Ordering::Relaxed).to_string();
    FakeServer::start(move |_: &Received| HttpReply::new(200).send(next())).unwrap()
}

fn recording(tapes: &Path, upstream: &FakeServer) -> Options {
    Options::default().record(tapes, upstream.origin())
}

fn replaying(tapes: &Path) -> Server {
    Options::default().replay(tapes).start().unwrap()
}

fn text_below(dir: &Path) -> String {
    files_below(dir).into_values().map(|bytes| String::from_utf8(bytes).unwrap()).collect()
}

fn runner() -> TestRunner {
    let config =
        ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(14), failure_persistence: None, ..Default::default() };
    TestRunner::new(config)
}

#[test]
fn an_exchange_without_a_secret_replays_byte_for_byte() {
    let word = prop_oneof![3 => select(WORDS).prop_map(String::from), 1 => "\\PC{0,12}"];
    let names = select(&["project", "tenant", "user_id", "team", "key", "account_id", "note"][..]);
    let dummies = select(&["anything", "12345678", "wireproof-dummy-key", "none"][..]);
    let exchanges = (prop::collection::vec(word, 1..8), prop::collection::vec(names, 0..4), dummies, any::<bool>());
    let (runtime, upstream) = (tokio::runtime::Runtime::new().unwrap(), counting());
    let check = |(words, names, dummy, is_stream): (Vec<String>, Vec<&str>, &str, bool)| {
        let metadata = Value::from_iter(names.into_iter().zip(words.clone()));
        let event = |text: &str| json!({ "created": 1767225600, "x": 0.012345678, "metadata": metadata, "choices": [{ "text": text }] });
        let body = match is_stream {
            true => words.iter().map(|word| format!("data: {}\n\n", event(&format!("{word} ")))).collect(),
            false => format!("{:#}", event(&words.join(" "))),
        };
        upstream.set_responder(HttpReply::new(200).header("set-cookie", "at=1767225600; Path=/").send(body.clone()));
        let (tapes, mut request) = (tempfile::tempdir().unwrap(), chat(&words.join(" ")));
        request["metadata"] = metadata.clone();
        let server = recording(tapes.path(), &upstream).start().unwrap();
        runtime.block_on(send(server.host(), "/chat", dummy, request.to_string()));
        server.finish().unwrap();
        let replayed = runtime.block_on(send(replaying(tapes.path()).host(), "/chat", "other", request.to_string()));
        prop_assert_eq!(replayed, (200, body));
        prop_assert!(text_below(tapes.path()).contains(&request["messages"][0]["content"].to_string()));
        Ok(())
    };
    runner().run(&exchanges, check).unwrap();
}

#[tokio::test]
async fn a_real_key_in_a_prompt_or_an_answer_is_removed_and_the_command_says_so() {
    let (sandbox, upstream) = (Sandbox::new(), counting());
    upstream.set_responder(HttpReply::new(200).send(json!({ "text": format!("Yes, {KEY}") }).to_string()));
    let serving = Serving::start(&sandbox, &["--record", "tapes", "--upstream", &upstream.origin(), "--watch-stdin"]);
    send(&serving.host, "/chat", KEY, chat(&format!("Is it {KEY}?")).to_string()).await;
    let (_, said) = serving.end("0\n");
    assert!(said.contains("key in the request body, key in the response body"), "{said}");
    assert!(!(said + &text_below(&sandbox.dir())).contains(&KEY[10..]));

    let server = replaying(&sandbox.path("tapes"));
    let ask = |key: &str| send(server.host(), "/chat", "none", chat(&format!("Is it {key}?")).to_string());
    for key in [KEY, "none", "wireproof-dummy-key"] {
        assert_eq!(ask(key).await, (200, r#"{"text":"Yes, {key}"}"#.to_owned()));
    }
    assert_eq!(ask("raining").await.0, 404);
}

#[tokio::test]
async fn requests_that_differ_only_in_what_is_scrubbed_stay_different() {
    for (target, body) in [
        ("/chat", r#"{"metadata":{"tenant":"tenant-000@"}}"#),
        ("/accounts/4f9c27e0b8a61d35c4f9c27e0b8a61d@/chat", ""),
        ("/chat?project=project-@", ""),
        ("/chat?code=Zq81mVx7Lk02PfT5wYd@", ""),
        ("/token", "refresh_token=Zq81mVx7Lk02PfT5wYd@"),
    ] {
        let (tapes, upstream) = (tempfile::tempdir().unwrap(), counting());
        let ask = async |server: &Server, which: &str| {
            send(server.host(), &target.replace('@', which), KEY, body.replace('@', which)).await
        };
        let server = recording(tapes.path(), &upstream).replay(tapes.path()).start().unwrap();
        assert_eq!([ask(&server, "a").await.1, ask(&server, "b").await.1], ["0", "1"], "{target} {body}");
        server.finish().unwrap();
        assert!(text_below(tapes.path()).contains('~'));

        let server = replaying(tapes.path());
        assert_eq!([ask(&server, "b").await.1, ask(&server, "a").await.1], ["1", "0"], "{target} {body}");
        // Keys come and go, but another account is another request.
        let is_a_key = format!("{target}{body}").contains("Zq81");
        assert_eq!(ask(&server, "c").await.0, if is_a_key { 200 } else { 404 }, "{target} {body}");
    }
}

#[tokio::test]
async fn weak_passwords_leave_no_fingerprint_and_are_told_apart_by_their_order() {
    let (tapes, upstream) = (tempfile::tempdir().unwrap(), counting());
    let sign_in =
        async |server: &Server, password: &str| send(server.host(), "/in", KEY, format!("password={password}")).await.1;
    let server = recording(tapes.path(), &upstream).replay(tapes.path()).start().unwrap();
    assert_eq!(
        [sign_in(&server, "sesame").await, sign_in(&server, "wrong").await, sign_in(&server, "sesame").await],
        ["0", "1", "0"]
    );
    server.finish().unwrap();
    assert!(!text_below(tapes.path()).contains('~') && !text_below(tapes.path()).contains("sesame"));
    let server = replaying(tapes.path());
    assert_eq!([sign_in(&server, "sesame").await, sign_in(&server, "wrong").await], ["0", "1"]);
}

#[tokio::test]
async fn a_sign_in_replays_in_order_with_dummies_and_is_replaced_when_recorded_anew() {
    let (tapes, upstream) = (tempfile::tempdir().unwrap(), counting());
    let refresh = async |server: &Server, project: &str, token: &str| {
        let body = format!("grant_type=refresh_token&refresh_token={token}");
        send(server.host(), &format!("/projects/{project}/locations/eu"), KEY, body).await.1
    };
    for run in ["a", "b"] {
        let server = recording(tapes.path(), &upstream).start().unwrap();
        for turn in 1..3 {
            refresh(&server, "acme-prod", &format!("Zq81mVx7Lk02PfT5wY{run}{turn}")).await;
        }
        server.finish().unwrap();
    }
    assert_eq!(files_below(tapes.path()).len(), 2);
    let server = replaying(tapes.path());
    assert_eq!(
        [refresh(&server, "my-project", "dummy").await, refresh(&server, "acme-prod", "%7Bkey%7D").await],
        ["2", "3"]
    );
}

#[tokio::test]
async fn a_tape_of_format_1_replays_though_ordinary_words_were_scrubbed_from_it() {
    let sandbox = Sandbox::new();
    let body = |prompt: &str, team: &str| json!({ "prompt": prompt, "metadata": { "team": team } });
    let request = json!({ "method": "POST", "path": "/chat", "body": body("Is {key} in user_REDACTED?", "REDACTED") });
    let response = json!({ "status": 200, "chunks": [{ "text": "Yes" }] });
    let tape = json!({ "format": 1, "origin": "authored", "request": request, "response": response });
    sandbox.write("tapes/001.json", tape.to_string());
    let server = replaying(&sandbox.path("tapes"));
    let ask = |prompt| send(server.host(), "/chat", "anything", body(prompt, "Acme Production 2").to_string());
    assert_eq!(ask("Is anything in user_AuthenticationProviderFactory?").await.1, "Yes");
    assert_eq!(ask("Is anything at all in user_AuthenticationProviderFactory?").await.0, 404);
}
