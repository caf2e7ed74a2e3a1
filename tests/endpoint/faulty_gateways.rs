//! Each loss in a gateway fails its own check, and what a gateway may do confuses none.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::relay::{Fetched, Relay, buffering, fetch};
use crate::runs::{assert_fails, check, failed, free_port, through};
use crate::translator::translator;

fn without(body: &str, member: &str) -> String {
    let mut body: Value = serde_json::from_str(body).unwrap();
    body.as_object_mut().unwrap().remove(member);
    body.to_string()
}

fn report(dialect: &str, id: &str, relay: Relay) -> Value {
    let port = free_port();
    let capability = id.split('.').next().unwrap();
    through(&buffering(port, relay).origin(), dialect, port, &[dialect, capability, "--only", id, "--json"]).json()
}

#[test]
fn each_loss_fails_its_check_with_all_four_messages() {
    let losses: [(&str, &str, &str, Relay); 22] = [
        ("openai", "ai.request.stop", "is added", |body, send| send(&body.replacen('{', r#"{"stop":["END"],"#, 1))),
        ("openai", "ai.typed_answer.json_mode", "JSON mode isn't", |body, send| {
            send(&without(body, "response_format"))
        }),
        ("openai", "ai.typed_answer.strict_kept", "without strict", |body, send| {
            send(&body.replace("\"strict\":true,", ""))
        }),
        ("openai", "ai.typed_answer.schema_sent", "no schema", |body, send| send(&without(body, "response_format"))),
        ("openai", "ai.request.stop", "stop sequence isn't", |body, send| send(&without(body, "stop"))),
        ("openai", "ai.request.messages", "lacks the user's last words", |body, send| {
            let mut body: Value = serde_json::from_str(body).unwrap();
            body["messages"].as_array_mut().unwrap().truncate(2);
            send(&body.to_string())
        }),
        ("anthropic", "ai.cut_off.no_limit", "max_tokens", |body, send| match body.contains("8192") {
            true => send(&without(body, "max_tokens")),
            false => send(body),
        }),
        ("anthropic", "ai.cut_off.marks", "model_context_window_exceeded", |body, send| {
            send(body).replacing("model_context_window_exceeded", "end_turn")
        }),
        ("anthropic", "ai.refusal.streamed", "reads as answered", |body, send| {
            send(body).replacing("\"refusal\"", "\"end_turn\"")
        }),
        ("anthropic", "ai.usage.counts", "reads as input", |body, send| {
            send(body).replacing("cache_creation_input", "other")
        }),
        ("openai", "ai.errors.retry_after", "neither obeyed nor passed on", |body, send| {
            let mut reply = send(body);
            reply.headers.retain(|(name, _)| name != "retry-after");
            reply
        }),
        ("openai", "ai.errors.status", "loses its status", |body, send| {
            let reply = send(body);
            Fetched { status: if reply.status == 400 { 502 } else { reply.status }, ..reply }
        }),
        ("openai", "ai.errors.in_stream", "loses the provider's message", |body, send| {
            send(body).replacing("could not finish", "")
        }),
        ("openai", "ai.errors.bad_request", "HTTP 500", |body, send| {
            let reply = send(body);
            Fetched { status: if reply.status == 400 { 500 } else { reply.status }, ..reply }
        }),
        // To wait for the whole reply is itself to hide that its connection broke.
        ("openai", "ai.stream.early_end", "breaks ends with no finish and no error", |body, send| send(body)),
        ("openai", "tools.broken_call.unfinished", "inside a call ends as a finished answer", |body, send| {
            let mut reply = send(body);
            if body.contains("\"stream\":true") && !reply.text().contains("[DONE]") {
                reply
                    .body
                    .extend(b"data: {\"choices\":[{\"index\":0,\"delta\":{},\"finish_reason\":\"tool_calls\"}]}\n\n");
            }
            reply
        }),
        ("openai", "ai.wire.members", "ChatCompletion lacks `created`", |body, send| {
            send(body).replacing("\"created\"", "\"made\"")
        }),
        ("anthropic", "tools.wire.order", "which an earlier one has", |body, send| {
            send(body).replacing("\"index\":1", "\"index\":0")
        }),
        ("openai", "tools.wire.calls", "doesn't end with", |body, send| {
            send(body).replacing("\"finish_reason\":\"tool_calls\"", "\"finish_reason\":\"stop\"")
        }),
        ("openai", "tools.choice.never_widened", "would be read as", |body, send| send(&without(body, "tool_choice"))),
        ("openai", "tools.parallel.one_call", "isn't in the request", |body, send| {
            send(&without(body, "parallel_tool_calls"))
        }),
        ("openai", "media.image.types", "has the type image/png", |body, send| {
            send(&body.replace("image/jpeg", "image/png"))
        }),
    ];
    for (dialect, id, says, relay) in losses {
        let report = report(dialect, id, relay);
        assert_fails(&report, id, says);
        let (check, messages) = (check(&report, id), ["sent", "request", "reply", "came_back"]);
        let shown = messages.map(|name| check["transcript"][name].as_str().is_some_and(|text| !text.is_empty()));
        assert!(shown == [true; 4], "{id}: {check:#}");
    }
}

#[test]
fn the_screen_shows_the_four_messages_in_order() {
    let port = free_port();
    let gateway = buffering(port, |body, send| send(body).replacing("\"length\"", "\"stop\""));
    let text = through(&gateway.origin(), "openai", port, &["openai", "--only", "ai.cut_off.marks"]).exits(1).stdout;
    let places =
        ["sent | POST /chat", "reached fake | POST /v1/chat", "fake answered | HTTP 200", "came back | HTTP 200"];
    assert!(places.map(|label| text.find(label).expect(label)).is_sorted(), "{text}");
    assert!(text.contains("help: end every answer that hit a limit") && !text.contains("package.toml"), "{text}");
}

#[test]
fn a_generated_failure_names_a_command_that_repeats_it() {
    let port = free_port();
    let gateway = buffering(port, |body, send| send(body).replacing("\u{2028}", ""));
    let words = ["openai", "--only", "ai.stream.generated", "--rounds", "400", "-H", "x-team: blue sky", "--json"];
    let report = through(&gateway.origin(), "openai", port, &words).exits(1).json();
    let smallest = &check(&report, "ai.stream.generated")["smallest"];
    assert_eq!(smallest["reply"]["pieces"], json!(["\u{2028}"]));
    let command = smallest["command"].as_str().unwrap().replacen("wireproof", crate::support::BINARY, 1) + " --json";
    let again: Value =
        serde_json::from_slice(&std::process::Command::new("sh").args(["-c", &command]).output().unwrap().stdout)
            .unwrap();
    assert_eq!(&check(&again, "ai.stream.generated")["smallest"], smallest);
    assert!(gateway.take_journal().iter().all(|request| request.header("x-team") == Some("blue sky")));
}

#[test]
fn caches_retries_probes_and_cool_downs_confuse_nothing() {
    let port = free_port();
    let (cache, earlier, calls) = (Mutex::new(HashMap::new()), Mutex::new(None::<String>), AtomicUsize::new(0));
    let gateway = buffering(port, move |body, send| {
        if calls.fetch_add(1, Ordering::Relaxed) == 5 {
            return Fetched { status: 503, headers: vec![], body: b"cooling down".to_vec() };
        }
        let probe = json!({ "model": "m", "messages": [{ "role": "user", "content": "Are you well?" }] }).to_string();
        assert_eq!(fetch(port, "/v1/chat/completions", &probe).status, 200);
        let late_retry = earlier.lock().unwrap().replace(body.to_owned());
        let fresh = || Some(send(body)).filter(|reply| reply.status < 500).unwrap_or_else(|| send(body));
        let reply = cache.lock().unwrap().entry(body.to_owned()).or_insert_with(fresh).clone();
        late_retry.iter().for_each(|body| drop(send(body)));
        reply
    });
    // Twice, since a cache outlives a run.
    let words = ["openai", "--level", "standard", "--skip", "ai.stream.incremental", "--json"];
    for _ in 0..2 {
        let report = through(&gateway.origin(), "openai", port, &words).json();
        assert_eq!((failed(&report), &report["summary"]["passed"]), (vec![], &json!(5)));
    }
}

#[test]
fn a_cache_that_knows_only_the_last_words_fails() {
    let (port, cache) = (free_port(), Mutex::new(HashMap::new()));
    let gateway = buffering(port, move |body, send| {
        let last =
            serde_json::from_str::<Value>(body).unwrap()["messages"].as_array().unwrap().last().unwrap().to_string();
        cache.lock().unwrap().entry(last).or_insert_with(|| send(body)).clone()
    });
    let report =
        through(&gateway.origin(), "openai", port, &["openai", "--only", "ai.request.not_cached", "--json"]).json();
    assert_fails(&report, "ai.request.not_cached", "in its instructions gets that one's answer");
}

#[test]
fn a_503_for_one_kind_of_call_is_its_failure_and_no_cool_down() {
    let report = report("openai", "ai.stream.pieces", |body, send| match body.contains("\"stream\":true") {
        true => Fetched { status: 503, headers: vec![], body: b"no streams here".to_vec() },
        false => send(body),
    });
    assert_fails(&report, "ai.stream.pieces", "no streams here");
}

#[test]
fn what_the_other_wire_has_no_place_for_is_skipped_with_that_reason() {
    let lacks = [
        ("cohere", "openai", "ai.refusal.marks", "cohere has no place for a refusal"),
        ("openai", "anthropic", "ai.embedding.vector", "the upstream's wire has no embed"),
        ("openai", "bedrock", "tools.choice.none", "bedrock has no place for this"),
        ("openai", "anthropic", "tools.second_turn.state", "no place for another's state"),
        ("openai", "ollama", "media.file.bytes", "ollama has no place for this"),
    ];
    for (front, behind, id, reason) in lacks {
        let port = free_port();
        let words = [front, id.split('.').next().unwrap(), "--embedding-model", "embedder", "--only", id, "--json"];
        let report = through(&translator(front, behind, port).origin(), behind, port, &words).json();
        let check = check(&report, id);
        assert!(check["state"] == "skipped" && check["detail"].as_str().unwrap().contains(reason), "{check}");
    }
}
