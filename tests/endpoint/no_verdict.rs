//! An endpoint that can't be graded gets one diagnosis, and exit 2.

use serde_json::json;
use wireproof_fake_server::HttpReply;

use crate::relay::{buffering, fetch, pass_through};
use crate::runs::{conform, free_port, right_server, through};
use crate::support::{Run, scripted};

#[track_caller]
fn assert_diagnosis(run: Run, cause: &str, says: &str) {
    let error = run.exits(2).json()["error"].clone();
    assert_eq!((&error["code"], &error["details"]["cause"]), (&json!("conform.unreachable"), &json!(cause)), "{error}");
    assert!(error.to_string().contains(says) && !error.to_string().contains("wireproof.toml"), "{error}");
}

#[test]
fn an_endpoint_that_is_not_there() {
    let nowhere = format!("http://127.0.0.1:{}", free_port());
    assert_diagnosis(conform(&nowhere, &["openai", "--json"]), "network", "check --host");
    assert_diagnosis(through(&nowhere, "openai", free_port(), &["openai", "--json"]), "network", "check --host");
}

#[test]
fn an_endpoint_that_wants_another_key_model_or_path() {
    let errors = [
        (401, "No key", "key", "--key-env"),
        (404, "model not found", "model", "--model"),
        (404, "Nope", "host", "--host"),
    ];
    for (status, message, cause, says) in errors {
        let endpoint = scripted([HttpReply::json(status, &json!({ "error": { "message": message } }))]);
        assert_diagnosis(conform(&endpoint.origin(), &["openai", "--json"]), cause, says);
        assert_diagnosis(through(&endpoint.origin(), "openai", free_port(), &["openai", "--json"]), cause, says);
        assert_eq!(endpoint.take_journal().len(), 2);
    }
}

#[test]
fn a_gateway_that_never_calls_the_fake_gets_one_small_call() {
    let (elsewhere, port) = (right_server("openai"), free_port());
    let run = through(&pass_through(elsewhere.address().port()), "openai", port, &["openai", "--json"]);
    assert_diagnosis(run, "upstream", &format!("route the model `front-model` to http://127.0.0.1:{port}/v1"));
    let [request] = &elsewhere.take_journal()[..] else { panic!("more than one call went astray") };
    assert!(String::from_utf8_lossy(&request.body).contains("\"max_completion_tokens\":16"));

    let hanging_up = pass_through(free_port());
    assert_diagnosis(through(&hanging_up, "openai", port, &["openai", "--json"]), "upstream", "never calls the fake");
    let broken = scripted([HttpReply::json(502, &json!({ "error": { "message": "connection refused" } }))]);
    assert_diagnosis(
        through(&broken.origin(), "openai", port, &["openai", "--json"]),
        "upstream",
        "connection refused",
    );
}

#[test]
fn a_health_probe_does_not_pass_for_the_call() {
    let (elsewhere, port) = (right_server("openai"), free_port());
    let gateway = buffering(elsewhere.address().port(), move |body, send| {
        fetch(port, "/v1/chat/completions", r#"{"model":"m","messages":[{"role":"user","content":"Ping"}]}"#);
        send(body)
    });
    assert_diagnosis(
        through(&gateway.origin(), "openai", port, &["openai", "--json"]),
        "upstream",
        "never calls the fake",
    );
}

#[test]
fn a_gateway_that_speaks_another_wire_to_the_fake() {
    let port = free_port();
    let run = through(&pass_through(port), "anthropic", port, &["openai", "--json"]);
    assert_diagnosis(run, "upstream", "at /v1/chat/completions, which isn't the path of `generate` on anthropic");
}

#[test]
fn a_port_that_is_taken_is_named() {
    let taken = right_server("openai");
    through(&taken.origin(), "openai", taken.address().port(), &["openai"])
        .exits(2)
        .says("can't listen")
        .says("--upstream-port");
}

#[cfg(unix)]
#[test]
fn a_command_that_ends_never_listens_or_finds_its_port_taken() {
    let nowhere = format!("http://127.0.0.1:{}", free_port());
    let run = conform(&nowhere, &["openai", "--json", "--", "sh", "-c", "echo no such model file; exit 3"]);
    assert_diagnosis(run, "command", "it printed: no such model file");
    let run = conform(&nowhere, &["openai", "--json", "--start-timeout", "0.2", "--", "sleep", "600"]);
    assert_diagnosis(run, "network", "raise --start-timeout");
    conform(&nowhere, &["openai", "--", "no-such-program"]).exits(2).says("can't start `no-such-program`");
    conform(&right_server("openai").origin(), &["openai", "--", "sleep", "600"]).exits(2).says("listens at");
}
