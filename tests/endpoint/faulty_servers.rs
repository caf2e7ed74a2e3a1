//! Each deviation of a server fails its own check, and a weak model fails none.

use serde_json::{Value, json};
use wireproof_fake_server::{End, HttpReply, Received};

use crate::runs::{assert_fails, check, conform, failed, rewritten, right_server, server, text_of};

type Answer = fn(&Received, &dyn Fn(&Received, Option<Value>) -> HttpReply) -> HttpReply;

fn report(dialect: &str, id: &str, server: &wireproof_fake_server::FakeServer) -> Value {
    let capability = id.split('.').next().unwrap();
    conform(&server.origin(), &[dialect, capability, "--embedding-model", "embedder", "--only", id, "--json"]).json()
}

fn when(request: &Received, part: &str, reply: Value) -> Option<Value> {
    text_of(request).contains(part).then_some(reply)
}

fn weather(arguments: Value) -> Value {
    json!({ "name": "get_weather", "arguments": arguments })
}

fn two_calls() -> Value {
    json!({ "tool_calls": [weather(json!({ "city": "Paris" })), weather(json!({ "city": "Oslo" }))] })
}

fn counting_twice(request: &Received, rightly: &dyn Fn(&Received, Option<Value>) -> HttpReply) -> HttpReply {
    let again = |text: &str| text.replace(r#""output_tokens":"#, r#""input_tokens":999,"output_tokens":"#);
    rewritten(rightly(request, None), |text| if text.contains("message_delta") { again(text) } else { text.to_owned() })
}

#[test]
fn each_way_to_write_the_wire_wrongly_is_named() {
    let changes = [
        (
            "openai-responses",
            "ai.wire.members",
            "\"sequence_number\"",
            "\"n\"",
            "ResponseStreamEvent lacks `sequence_number`",
        ),
        ("openai-responses", "ai.wire.members", "\"tool_choice\"", "\"n\"", "Response lacks `tool_choice`"),
        ("openai", "ai.wire.members", "\"chat.completion\"", "null", "`object` of ChatCompletion is null"),
        ("openai", "ai.wire.members", "\"index\":0", "\"index\":\"0\"", "isn't of the type integer"),
        ("anthropic", "tools.wire.members", "\"input\":{}", "\"n\":0", "ToolUseBlock lacks `input`"),
        ("openai-responses", "ai.wire.order", "\"output_index\"", "\"n\"", "names no index of its output item"),
        ("openai-responses", "ai.wire.order", "response.created", "response.begun", "the first event isn't"),
        ("openai-responses", "ai.wire.order", "content_part.added", "other", "which hasn't opened"),
        ("anthropic", "ai.wire.order", "event: ", ": ", "no `event:` line"),
        ("anthropic", "ai.wire.order", "\"index\":0", "\"index\":1", "where 0 is due"),
        ("anthropic", "ai.wire.order", "content_block_stop", "ping", "never closes"),
        ("openai", "ai.wire.order", "\"role\"", "\"n\"", "no event has the role"),
        (
            "anthropic",
            "ai.request.stop",
            "\"stop_reason\":\"stop_sequence\"",
            "\"stop_reason\":\"end_turn\"",
            "ends with",
        ),
        ("openai", "ai.errors.bad_request", "\"message\":\"Invalid", "\"detail\":\"Invalid", "no message at"),
        ("openai", "ai.errors.unknown_model", "no-such-model-0", "the-only-one", "is answered by"),
        (
            "openai-responses",
            "ai.errors.unknown_reference",
            "\"resp_00000000000000000000000000000000\"",
            "null",
            "is ignored",
        ),
    ];
    for (dialect, id, from, to, says) in changes {
        let server =
            server(dialect, move |request, rightly| rewritten(rightly(request, None), |text| text.replace(from, to)));
        let report = report(dialect, id, &server);
        assert_fails(&report, id, says);
        let transcript = &check(&report, id)["transcript"];
        assert!(transcript["sent"].is_string() && transcript["came_back"].is_string(), "{id}: {transcript}");
    }
}

#[test]
fn each_thing_that_is_accepted_and_ignored_is_named() {
    let faults: [(&str, &str, &str, Answer); 22] = [
        ("openai", "ai.cut_off.marks", "is overrun", |request, rightly| {
            rightly(request, Some(json!({ "text": "word ".repeat(40), "outcome": "over_budget" })))
        }),
        ("gemini", "ai.wire.order", "text comes after", |request, rightly| {
            let mut reply = rightly(request, None);
            reply.steps.reverse();
            reply
        }),
        ("openai", "ai.typed_answer.decodes", "ignored the schema", |request, rightly| {
            rightly(request, Some(json!({ "text": "Oslo." })))
        }),
        ("openai", "ai.typed_answer.nested_schema", "doesn't fit", |request, rightly| {
            rightly(request, Some(json!({ "text": "{}" })))
        }),
        ("openai", "ai.typed_answer.json_mode", "isn't JSON", |request, rightly| {
            rightly(request, Some(json!({ "text": "A format." })))
        }),
        ("openai", "ai.request.stop", "is ignored", |request, rightly| {
            rightly(request, Some(json!({ "text": "The sea." })))
        }),
        ("openai", "ai.cut_off.marks", "ignored the limit", |request, rightly| {
            rightly(request, Some(json!({ "text": "word ".repeat(30), "usage": { "input": 90, "output": 30 } })))
        }),
        ("openai", "ai.stream.pieces", "a sound request fails", |request, rightly| {
            rightly(request, when(request, "\"stream\":true", json!({ "error": { "status": 503 } })))
        }),
        ("openai", "ai.wire.content_type", "is text/plain", |request, rightly| {
            let mut reply = rightly(request, None);
            reply
                .headers
                .iter_mut()
                .filter(|(_, value)| value.contains("stream"))
                .for_each(|(_, value)| *value = "text/plain".into());
            reply
        }),
        ("anthropic", "ai.wire.counts", "opens with", counting_twice),
        ("anthropic", "tools.wire.counts", "closes with 999", counting_twice),
        ("openai", "ai.embedding.batch", "the first text doesn't get", |request, rightly| {
            rightly(
                request,
                Some(json!({ "vectors": vec![[0.6, 0.8]; if text_of(request).contains("flour") { 3 } else { 1 }] })),
            )
        }),
        ("openai", "ai.embedding.encoding", "another vector", |request, rightly| {
            rightly(request, when(request, "base64", json!({ "vectors": [[0.6, 0.8]] })))
        }),
        ("openai", "tools.choice.none", "a tool is called", |request, rightly| rightly(request, Some(two_calls()))),
        ("openai", "tools.choice.required", "has no call", |request, rightly| {
            rightly(request, Some(json!({ "text": "Hello." })))
        }),
        ("openai", "tools.choice.required", "prose runs to the limit", |request, rightly| {
            rightly(request, Some(json!({ "text": "word ".repeat(400), "outcome": "over_budget" })))
        }),
        ("openai", "tools.choice.named", "in place of", |request, rightly| rightly(request, Some(two_calls()))),
        ("openai", "tools.choice.no_markup", "raw markup", |request, rightly| {
            rightly(
                request,
                when(request, "\"none\"", json!({ "text": "<tool_call>{\"name\": \"get_weather\"}</tool_call>" })),
            )
        }),
        ("openai", "tools.parallel.one_call", "2 are made", |request, rightly| rightly(request, Some(two_calls()))),
        ("openai-responses", "tools.broken_call.over_budget", "passed off as finished", |request, rightly| {
            let cut = json!({ "tool_calls": [weather(json!("{"))], "usage": { "input": 50, "output": 16 } });
            rightly(request, when(request, "\"max_output_tokens\":16", cut))
        }),
        ("openai", "media.image.not_dropped", "is dropped", |request, rightly| {
            let input = if text_of(request).contains("base64") { 25 } else { 20 };
            rightly(request, Some(json!({ "text": "Blue.", "usage": { "input": input, "output": 2 } })))
        }),
        ("openai", "media.image.bytes", "a sound request fails", |request, rightly| {
            rightly(request, Some(json!({ "error": { "status": 500, "message": "image input is not supported" } })))
        }),
    ];
    for (dialect, id, says, answer) in faults {
        assert_fails(&report(dialect, id, &server(dialect, answer)), id, says);
    }
}

#[test]
fn what_is_turned_down_or_up_to_the_model_is_skipped() {
    let excuses: [(&str, &str, Answer); 5] = [
        ("tools.choice.required", "turned down", |request, rightly| {
            rightly(request, when(request, "tool_choice", json!({ "error": { "status": 400, "message": "No." } })))
        }),
        ("tools.choice.none", "calls no tool when it is free to", |request, rightly| {
            rightly(request, Some(json!({ "text": "Fine." })))
        }),
        ("ai.cut_off.marks", "before the limit", |request, rightly| {
            rightly(request, Some(json!({ "text": "No.", "usage": { "input": 90, "output": 3 } })))
        }),
        ("ai.typed_answer.decodes", "runs to the limit", |request, rightly| {
            rightly(request, Some(json!({ "text": "{\"city\": \"Aaaa", "outcome": "over_budget" })))
        }),
        ("media.image.bytes", "turned down", |request, rightly| {
            rightly(request, Some(json!({ "error": { "status": 400, "message": "No." } })))
        }),
    ];
    for (id, reason, answer) in excuses {
        let report = report("openai", id, &server("openai", answer));
        let check = check(&report, id);
        assert!(check["state"] == "skipped" && check["detail"].as_str().unwrap().contains(reason), "{check}");
    }
}

#[test]
fn a_server_that_obeys_passes_what_serve_can_only_skip() {
    let able = server("openai", |request, rightly| {
        let body = text_of(request);
        let reply = match () {
            () if body.contains("no-such-model") => Some(json!({ "error": { "status": 404 } })),
            () if body.contains("parallel_tool_calls") => Some(json!({ "tool_calls": [weather(json!({}))] })),
            () if body.contains("Oslo") => Some(two_calls()),
            () if body.contains("get_weather") && body.contains("\"max_completion_tokens\":16") => {
                Some(json!({ "case": "cut_off" }))
            }
            () => None,
        };
        rightly(request, reply)
    });
    for id in
        ["ai.errors.unknown_model", "tools.parallel.apart", "tools.parallel.one_call", "tools.broken_call.over_budget"]
    {
        assert_eq!(check(&report("openai", id, &able), id)["state"], "passed", "{id}");
    }
}

#[test]
fn a_run_states_its_cost_first_and_keeps_to_its_budget() {
    let server = right_server("openai");
    let run = conform(&server.origin(), &["openai", "--budget", "900", "--json"]).exits(0);
    assert!(run.stderr.lines().next().unwrap().contains("It stops at 900 tokens"), "{}", run.stderr);
    let report = run.json();
    let spent = report["tokens"]["input"].as_u64().unwrap() + report["tokens"]["output"].as_u64().unwrap();
    assert!((1..=900).contains(&spent), "{spent}");
    for request in server.take_journal() {
        assert!(
            serde_json::from_slice::<Value>(&request.body).unwrap()["max_completion_tokens"].as_u64().unwrap() < 900
        );
    }

    let report = conform(&server.origin(), &["openai", "--budget", "10", "--json"]).exits(0).json();
    assert_eq!((server.take_journal().len(), failed(&report)), (0, vec![]));
    assert_eq!((&report["conforms"], &report["verified_level"]), (&json!(false), &Value::Null));
    assert_eq!(check(&report, "ai.stream.pieces")["detail"], "left out by --budget");
}

#[test]
fn a_hang_fails_a_wrong_request_and_otherwise_names_its_check() {
    let hanging = server("openai", |request, rightly| {
        let is_odd = ["\"messages\":7", "\"stop\""].iter().any(|part| text_of(request).contains(part));
        if is_odd { HttpReply::new(200).end(End::Hang) } else { rightly(request, None) }
    });
    let run = |id| conform(&hanging.origin(), &["openai", "--only", id, "--timeout", "3", "--json"]);
    assert_fails(&run("ai.errors.bad_request").json(), "ai.errors.bad_request", "deadline");
    run("ai.request.stop").exits(2).says("--skip ai.request.stop");
}

#[test]
fn a_long_answer_that_never_has_the_stop_sequence_shows_nothing() {
    let counting = server("openai", |request, rightly| rightly(request, Some(json!({ "text": "1 2 3 ".repeat(10) }))));
    assert_eq!(check(&report("openai", "ai.request.stop", &counting), "ai.request.stop")["state"], "skipped");
}
