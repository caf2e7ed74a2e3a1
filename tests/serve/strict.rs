//! What fails a scripted run: `--strict`, and the guard against going live.

use std::io::Write;

use serde_json::json;

use crate::client::{Serving, chat, first_line, get, http, post, serving};
use crate::support::{KEY, Sandbox};

#[tokio::test]
async fn an_unscripted_request_is_explained_without_its_key_and_fails_the_run() {
    let server = serving(&["openai"]).strict().start().unwrap();
    let base = format!("{}/_test/a", server.host());
    post(&format!("{base}/_wireproof/queue"), &json!({ "when": { "prompt": "Rome", "model": "m" }, "text": "Hot" }))
        .await;
    let request = http().post(format!("{base}/chat/completions")).bearer_auth(KEY);
    assert_eq!(request.body(chat(&format!("Oslo {KEY}")).to_string()).send().await.unwrap().status(), 400);
    let status = get(&format!("{base}/_wireproof/status")).await;
    assert!(
        status["unused"][0].as_str().unwrap().contains("Rome") && status["faults"].as_array().unwrap().len() == 1,
        "{status}"
    );
    assert_eq!(get(&format!("{}/_wireproof/status", server.host())).await, json!({ "faults": [], "unused": [] }));

    let error = server.finish().unwrap_err();
    assert_eq!(error.code, "serve.miss");
    assert!(
        error.message.contains("prompt: \"Oslo {key}\"") && error.message.contains("but for its `prompt`:"),
        "{error}"
    );
}

#[tokio::test]
async fn the_nearest_reply_is_not_one_that_awaits_a_result_which_the_request_lacks() {
    let server = serving(&["openai"]).strict().start().unwrap();
    server.queue(json!({ "when": { "result": "weather" }, "text": "Sunny" })).unwrap();
    server.queue(json!({ "when": { "prompt": "Rome", "model": "other" }, "text": "Hot" })).unwrap();
    post(&format!("{}/chat/completions", server.host()), &chat("Oslo")).await;
    let message = &server.finish().unwrap_err().message;
    let nearest = message.lines().find(|line| line.contains("nearest")).unwrap();
    assert!(nearest.contains("Hot"), "{message}");
}

#[tokio::test]
async fn a_reply_that_was_never_used_fails_only_a_strict_run() {
    for (flags, uses_it, code) in [(&["--strict"][..], false, 1), (&["--strict"], true, 0), (&[], false, 0)] {
        let sandbox = Sandbox::new();
        let serving = Serving::start(&sandbox, &[&["openai", "--watch-stdin", "-v"], flags].concat());
        let base = format!("{}/_test/tést", serving.host);
        post(&format!("{base}/_wireproof/queue"), &json!({ "text": "Spare" })).await;
        if uses_it {
            post(&format!("{base}/chat/completions?key={KEY}"), &chat("Hi")).await;
        }
        let (exit, said) = serving.end("0\n");
        assert_eq!(
            (exit, said.contains("serve.unused_reply") && said.contains("in tést: ")),
            (code, code == 1),
            "{said}"
        );
        assert_eq!(said.contains("POST /v1/chat/completions 200 (queue), in tést"), uses_it, "{said}");
    }
}

#[test]
fn a_runner_that_dies_takes_its_server_along() {
    assert_eq!(Serving::start(&Sandbox::new(), &["openai", "--watch-stdin"]).end("").0, 1);
    assert_eq!(Serving::start(&Sandbox::new(), &["openai", "--watch-stdin"]).end("5\n").0, 5);
}

#[test]
fn the_guard_stops_a_scripted_run_from_going_live_but_for_named_hosts() {
    assert!(serving(&["openai"]).start().unwrap().guard().is_empty());
    let server = serving(&["openai"]).guard(["files.example".to_owned()]).start().unwrap();
    assert_eq!(server.guard()["NO_PROXY"], "localhost,127.0.0.1,::1,files.example");
    let proxy = server.guard()["https_proxy"].strip_prefix("http://").unwrap();
    let mut stream = std::net::TcpStream::connect(proxy).unwrap();
    write!(stream, "CONNECT provider.invalid:443 HTTP/1.1\r\n\r\n").unwrap();
    assert_eq!(first_line(stream), "HTTP/1.1 403 Forbidden");
    assert!(server.finish().unwrap_err().message.contains("tried to reach provider.invalid"));
    Sandbox::new()
        .run(&["serve", "openai", "--allow-host", "https://a.example/", "--", "true"])
        .exits(2)
        .says("a bare name");
}

#[cfg(unix)]
#[test]
fn a_command_gets_the_guard_and_loses_a_variable_that_its_sdk_would_trip_on() {
    let sandbox = Sandbox::new().env("AWS_BEARER_TOKEN_BEDROCK", KEY);
    let echo = "echo ${AWS_BEARER_TOKEN_BEDROCK-unset} $AWS_REGION $NO_PROXY";
    let run = sandbox.run(&["serve", "bedrock", "--allow-host", "a.example", "--", "sh", "-c", echo]).exits(0);
    assert_eq!(run.stdout, "unset us-east-1 localhost,127.0.0.1,::1,a.example\n");
}

#[tokio::test]
async fn a_request_that_the_provider_would_reject_fails_only_a_strict_run() {
    for is_strict in [true, false] {
        let options = serving(&["openai"]).validate().reply(json!({ "text": "Hi" }));
        let server = if is_strict { options.strict() } else { options }.start().unwrap();
        let (status, reply) = post(&format!("{}/chat/completions", server.host()), &chat("Hi")).await;
        assert_eq!((status, &reply["error"]["type"]), (400, &json!("invalid_request_error")));
        let failure = server.finish().err().map(|error| error.message.contains("the content type is absent"));
        assert_eq!(failure, is_strict.then_some(true));
    }
}
