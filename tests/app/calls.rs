//! `ai generate`, `stream` and `embed`.

use std::io::{BufRead, BufReader, Write};

use serde_json::json;
use wireproof_fake_server::{End, Gate, HttpReply};

use crate::provider::*;
use crate::support::{KEY, Sandbox};

const SCHEMA: &str =
    r#"{"type":"object","properties":{"n":{"type":"integer","minimum":1},"note":{"type":"string"}},"required":["n"]}"#;

#[test]
fn generate_sends_the_call_and_prints_one_line() {
    let (app, server) = connected("", [answer("Paris")]);
    let run =
        app.run(&["ai", "generate", "Where?", "--instructions", "Be brief", "--max-output", "9", "--json"]).exits(0);
    let usage = r#""usage":{"input":12,"output":7,"cached":3}"#;
    assert_eq!(
        run.stdout,
        format!("{{\"outcome\":\"answered\",\"text\":\"Paris\",\"value\":null,\"refusal\":null,{usage}}}\n")
    );
    assert_eq!(run.stderr, "");
    let request = only_request(&server);
    assert_eq!(request.target, "/v1/chat/completions");
    assert_eq!(request.header("authorization"), Some(&*format!("Bearer {KEY}")));
    let messages = json!([{ "role": "system", "content": "Be brief" }, { "role": "user", "content": "Where?" }]);
    assert_eq!(body(&request), json!({ "model": "some-model", "messages": messages, "max_completion_tokens": 9 }));
}

#[test]
fn a_prompt_can_come_from_stdin() {
    let (app, server) = connected("", [answer("Paris")]);
    assert_eq!(
        app.run_with_stdin(&["ai", "generate", "-", "--model", "other"], "two\nlines").exits(0).stdout,
        "Paris\n"
    );
    let sent = body(&only_request(&server));
    assert_eq!((&sent["messages"][0]["content"], &sent["model"]), (&json!("two\nlines"), &json!("other")));
}

#[test]
fn a_refusal_and_a_cut_off_exit_1_and_half_a_value_is_not_repaired() {
    let refusal = HttpReply::json(200, &completion(json!({ "content": null, "refusal": "No." }), "stop"));
    let cut_off = HttpReply::json(200, &completion(json!({ "content": "{\"n\": 4" }), "length"));
    let (app, _server) = connected("", [refusal, cut_off]);
    app.write("schema.json", SCHEMA);
    app.run(&["ai", "generate", "x", "--schema", "schema.json"]).exits(1).says("refused: No.");
    let cut = app.run(&["ai", "generate", "x", "--schema", "schema.json", "--json"]).exits(1).json();
    assert_eq!(
        (&cut["outcome"], &cut["text"], &cut["value"]),
        (&json!("over_budget"), &json!("{\"n\": 4"), &json!(null))
    );
}

#[test]
fn a_typed_answer_is_held_to_the_callers_own_schema() {
    let (app, _server) = connected("", [r#"{"n":2,"note":null}"#, r#"{"n":0}"#, "Sure! Two."].map(answer));
    app.write("schema.json", format!("\u{feff}{SCHEMA}\r\n"));
    let typed = || app.run(&["ai", "generate", "x", "--schema", "schema.json", "--json"]);
    assert_eq!(typed().exits(0).json()["value"], json!({ "n": 2 }));
    typed().exits(1).says("ai.schema_mismatch").says("at $.n");
    typed().exits(1).says("ai.schema_mismatch").says("isn't JSON");
}

#[test]
fn a_typed_answer_is_held_to_its_formats() {
    let (app, _server) =
        connected("", ["2026-01-31", "next Tuesday"].map(|day| answer(&json!({ "day": day, "id": "x" }).to_string())));
    let members =
        json!({ "day": { "type": "string", "format": "date" }, "id": { "type": "string", "format": "our-own" } });
    app.write("schema.json", json!({ "type": "object", "properties": members }).to_string());
    let typed = || app.run(&["ai", "generate", "x", "--schema", "schema.json", "--json"]);
    assert_eq!(typed().exits(0).json()["value"]["day"], "2026-01-31");
    typed().exits(1).says("ai.schema_mismatch").says("at $.day");
}

#[test]
fn a_bad_schema_sends_nothing() {
    let (app, server) = connected("", [answer("{}")]);
    let remote = json!({ "$ref": format!("{}/schema.json", server.origin()) }).to_string();
    for (schema, said) in
        [("{\n  \"type\": object\n}", "schema.json:2:"), (r#"{"type":"objet"}"#, "$.type"), (&remote, "itself")]
    {
        app.write("schema.json", schema);
        app.run(&["ai", "generate", "x", "--schema", "schema.json"]).exits(2).says("error[ai.bad_call]").says(said);
    }
    assert!(server.take_journal().is_empty());
}

#[test]
fn each_piece_is_flushed_before_the_next_is_sent() {
    let gate = Gate::new();
    let (app, _server) =
        connected("timeouts = { idle = 30 }", [pieces(&["Hel"]).hold(gate.clone()).send(piece("lo")).send(END)]);
    let mut child = app.command(&["ai", "stream", "x", "--json"]).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), r#"{"piece":"Hel"}"#);
    gate.open();
    assert_eq!(lines.next().unwrap(), r#"{"piece":"lo"}"#);
    assert!(lines.next().unwrap().starts_with(r#"{"outcome":"answered","text":"Hello""#));
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_broken_stream_is_an_error_and_is_never_retried() {
    let (app, server) = connected("", [pieces(&["Hel"]).end(End::Abort)]);
    app.edit("wireproof.toml", "retries = 0", "retries = 3");
    let lines = app.run(&["ai", "stream", "x", "--json"]).exits(1).json_lines();
    assert_eq!((&lines[0]["piece"], &lines[1]["error"]["code"]), (&json!("Hel"), &json!("ai.incomplete")));
    only_request(&server);
}

#[test]
fn a_server_that_lingers_after_the_last_line_is_not_waited_for() {
    let (app, _server) = connected("", [pieces(&["a", "b"]).send(END).end(End::Hang)]);
    assert_eq!(app.run(&["ai", "stream", "x"]).exits(0).stdout, "ab\n");
}

#[test]
fn embed_orders_vectors_and_refuses_a_wrong_count_or_size() {
    let two: [(usize, &[f32]); 2] = [(1, &[0.3, 0.4]), (0, &[0.1, 0.2])];
    let (app, server) = connected("", [vectors(&two)]);
    app.edit("wireproof.toml", "[ai]", "[ai]\nembedding_dimensions = 2");
    app.run(&["ai", "embed", "a", "b", "--json"])
        .exits(0)
        .says(r#""vectors":[[0.1,0.2],[0.3,0.4]]"#)
        .never_says("text");
    let sent = body(&only_request(&server));
    assert_eq!((&sent["model"], &sent["dimensions"]), (&json!("some-embedder"), &json!(2)));
    assert_eq!(app.run(&["ai", "embed", "a", "b"]).stdout, "[0.1,0.2]\n[0.3,0.4]\n");
    app.run(&["ai", "embed", "a", "b", "c"]).exits(1).says("ai.bad_reply");
    app.run(&["ai", "embed", "a", "b", "--dimensions", "3"]).exits(1).says("ai.bad_reply");
}

#[test]
fn an_operation_that_the_package_lacks_could_not_run() {
    let server = crate::support::scripted([answer("")]);
    Sandbox::app("anthropic", &server.origin(), "").run(&["ai", "embed", "a"]).exits(2).says("has no embed");
}

#[test]
fn a_providers_text_never_acts_on_a_terminal() {
    let hostile = "\u{1b}]0;title\u{7}\u{9b}2J\r";
    let replies = [answer(hostile), answer(hostile), pieces(&[hostile]).send(END), failure(400, hostile)];
    let (app, _server) = connected("", replies);
    for args in [&["generate", "-vv"][..], &["generate", "--json"], &["stream"], &["generate"]] {
        let run = app.run(&[&["ai"], args, &["x"]].concat()).says("title");
        assert!(!run.text().contains(|c: char| c.is_control() && c != '\n'), "{run:?}");
    }
}

#[test]
fn a_reply_past_the_limit_is_refused_by_name_even_when_compressed() {
    let gzip = |bytes: &[u8]| {
        let mut encoder = flate2::write::GzEncoder::new(vec![], flate2::Compression::fast());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    };
    let compressed = |bytes: Vec<u8>| HttpReply::new(200).header("content-encoding", "gzip").send(bytes);
    let small = gzip(completion(json!({ "content": "Paris" }), "stop").to_string().as_bytes());
    // After a flush, the blocks of one more mebibyte of spaces can be repeated as they are.
    let mut encoder = flate2::write::GzEncoder::new(vec![], flate2::Compression::fast());
    let [start, mebibyte] = [(); 2].map(|()| {
        encoder.write_all(&[b' '; 1 << 20]).and_then(|()| encoder.flush()).unwrap();
        std::mem::take(encoder.get_mut())
    });
    let deep = HttpReply::new(200).send("[".repeat(200));
    let replies = [
        compressed(small),
        compressed([start, mebibyte.repeat(64)].concat()),
        HttpReply::new(200).send(vec![b' '; 65 << 20]),
        deep,
    ];
    let (app, _server) = connected("", replies);
    assert_eq!(app.run(&["ai", "generate", "x"]).exits(0).stdout, "Paris\n");
    for limit in ["limit of 64 MiB", "limit of 64 MiB", "limit of 128"] {
        app.run(&["ai", "generate", "x"]).exits(1).says(limit);
    }
}
