use serde_json::{Value, json};

use crate::provider::*;
use crate::support::{KEY, Run, Sandbox};

const CHAT: &str = "https://acme.test/team/v1/chat/completions";

fn exchange(url: &str, request: Value, status: u16, reply: impl ToString) -> Value {
    json!({
        "request": { "method": "POST", "uri": url, "body": request.to_string(), "headers": {} },
        "response": { "status": { "code": status }, "body": { "string": reply.to_string() }, "headers": {} },
    })
}

/// A copy of a bundled chat package, outside any app.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_package("openai", "packages/acme", &[]);
    sandbox
}

fn without_tools() -> Sandbox {
    let sandbox = sandbox();
    sandbox.edit(MANIFEST, r#"fills = ["ai", "tools", "media"]"#, r#"fills = ["ai"]"#);
    sandbox
}

fn import(sandbox: &Sandbox, exchanges: &[Value], flags: &[&str]) -> Run {
    sandbox.write("My Test[1].yaml", json!({ "interactions": exchanges }).to_string());
    sandbox.run(&[&["package", "import", "packages/acme", "My Test[1].yaml"], flags].concat())
}

fn imported(sandbox: &Sandbox, number: usize) -> Value {
    recording(sandbox, &format!("imported_my_test_1_{number}"))
}

#[test]
fn each_operation_is_told_by_path_and_body_and_gets_an_unconfirmed_expect() {
    let sandbox = sandbox();
    let vectors = json!({ "data": [{ "index": 1, "embedding": [1.0] }, { "index": 0, "embedding": [2.0] }] });
    let exchanges = [
        exchange(CHAT, json!({}), 200, completion("Hi.", "stop")),
        exchange(CHAT, json!({ "stream": true }), 200, events(&["a", "b"], "length").concat()),
        exchange("https://acme.test/v1/embeddings", json!({ "input": ["a", "b"] }), 200, vectors),
        exchange(CHAT, json!({ "n": 1 }), 429, json!({ "error": { "code": "slow", "message": "Slow down." } })),
    ];
    import(&sandbox, &exchanges, &[]).exits(0).says("4 imported").says("\"confirmed\": false");

    let usage = json!({ "input": 90, "output": 16, "cached": 0 });
    let expected = [
        ("generate", json!({ "outcome": "answered", "text": "Hi.", "usage": usage, "confirmed": false })),
        ("stream", json!({ "outcome": "over_budget", "text": "ab", "usage": usage, "confirmed": false })),
        ("embed", json!({ "outcome": "answered", "usage": null, "confirmed": false })),
        ("generate", json!({ "outcome": "error", "message": "Slow down.", "code": "slow", "confirmed": false })),
    ];
    for ((operation, expect), number) in expected.into_iter().zip(1..) {
        let recording = imported(&sandbox, number);
        assert_eq!((&recording["origin"], &recording["operation"]), (&json!("imported"), &json!(operation)));
        assert_eq!(recording["expect"], expect);
    }
    let first = imported(&sandbox, 1);
    assert_eq!(
        (&first["host"], &first["request"]["path"]),
        (&json!("https://acme.test/team/v1"), &json!("/chat/completions"))
    );
    assert_eq!(imported(&sandbox, 2)["response"]["headers"]["content-type"], "text/event-stream");
    sandbox.run(&["package", "conform", "packages/acme", "ai"]).exits(0);
}

#[test]
fn a_corrected_expect_is_a_case_that_the_package_must_pass() {
    let sandbox = sandbox();
    import(&sandbox, &[exchange(CHAT, json!({}), 200, completion("I won't.", "stop"))], &[]).exits(0);
    let mut recording = imported(&sandbox, 1);
    recording["expect"] = json!({ "outcome": "refused" });
    sandbox.write("packages/acme/recordings/imported_my_test_1_1.json", recording.to_string());
    sandbox.run(&["package", "conform", "packages/acme", "ai"]).exits(1).says("imported_my_test_1_1.json");
}

#[test]
fn importing_twice_adds_nothing_and_never_overwrites() {
    let sandbox = sandbox();
    let one = exchange(CHAT, json!({}), 200, completion("One.", "stop"));
    import(&sandbox, &[one.clone(), one.clone()], &[]).exits(0).says("1 imported").says("1 there already");

    // Confirmed and renamed, it is still the same exchange.
    let mut confirmed = imported(&sandbox, 1);
    confirmed["expect"] = json!({ "text": "One." });
    sandbox.write("packages/acme/recordings/one.json", confirmed.to_string());
    sandbox.write("packages/acme/recordings/imported_my_test_1_1.json", "the author's own notes");
    let before = package_files(&sandbox);
    import(&sandbox, std::slice::from_ref(&one), &[]).exits(0).says("it is recordings/one.json");
    assert!(package_files(&sandbox) == before);

    import(&sandbox, &[exchange(CHAT, json!({}), 200, completion("Two.", "stop"))], &[]).exits(0);
    assert_eq!(imported(&sandbox, 2)["expect"]["text"], "Two.");
    assert!(before.iter().all(|file| package_files(&sandbox).contains(file)));
}

#[test]
fn what_is_left_out_or_ungraded_is_said_with_the_reason() {
    let sandbox = without_tools();
    let mut listing = exchange("https://acme.test/v1/chat/completions", json!({}), 200, "{}");
    listing["request"]["method"] = json!("GET");
    let mut tool = completion("", "stop");
    tool["choices"][0]["message"]["tool_calls"] = json!([{ "function": { "name": "f" } }]);
    let mut no_tool = completion("\u{1b}[2J", "stop");
    no_tool["choices"][0]["message"]["tool_calls"] = json!([]);
    let exchanges = [
        listing,
        exchange("https://acme.test/v1/images", json!({}), 200, "{}"),
        exchange(CHAT, json!({}), 307, ""),
        exchange(CHAT, json!({}), 200, ""),
        json!({ "request": {} }),
        exchange(CHAT, json!({}), 200, tool),
        exchange(CHAT, json!({}), 200, completion("Hi.", "novel_word")),
        exchange(CHAT, json!({}), 200, no_tool),
    ];
    import(&sandbox, &exchanges, &[])
        .exits(0)
        .says("#1: GET /v1/chat/completions is no operation that the package maps")
        .says("#2: POST /v1/images is no operation")
        .says("#3: its reply is a redirect")
        .says("#4: the cassette holds no body")
        .says("#5: it has no response")
        .says("it is a tool call, and the package doesn't fill `tools`")
        .says("the package can't read it: the answer ended with \"novel_word\"")
        .says("3 imported into packages/acme, 0 there already, 5 left out")
        .never_says("\u{1b}");
    let graded: Vec<bool> = (1..=3).map(|number| imported(&sandbox, number).get("expect").is_some()).collect();
    assert_eq!(graded, [false, false, true]);
    sandbox.run(&["package", "conform", "packages/acme", "ai"]).exits(0);
}

#[test]
fn a_tool_call_that_was_cut_off_is_graded_as_a_cut_off() {
    let sandbox = without_tools();
    let exchanges = ["length", "tool_calls"].map(|finish| {
        let mut reply = completion("", finish);
        reply["choices"][0]["message"]["tool_calls"] = json!([{ "function": { "name": "f" } }]);
        exchange(CHAT, json!({}), 200, reply)
    });
    import(&sandbox, &exchanges, &[]).exits(0).says("it is a tool call");
    assert_eq!(imported(&sandbox, 1)["expect"]["outcome"], "over_budget");
    assert_eq!(imported(&sandbox, 2).get("expect"), None);
}

#[test]
fn exchanges_with_tools_or_media_go_to_their_capabilitys_folder() {
    let sandbox = sandbox();
    let call = |arguments: &str, finish: &str| {
        let mut reply = completion("", finish);
        let call = json!({ "id": "c1", "type": "function", "function": { "name": "find", "arguments": arguments } });
        reply["choices"][0]["message"]["tool_calls"] = json!([call]);
        exchange(CHAT, json!({}), 200, reply)
    };
    let offer = json!({ "tools": [{ "type": "function", "function": { "name": "find", "parameters": {} } }] });
    let image = json!({ "type": "image_url", "image_url": { "url": "https://acme.test/a.png" } });
    let exchanges = [
        call(r#"{"q":1}"#, "tool_calls"),
        call(r#"{"q":"#, "length"),
        call(r#"{"q":"#, "tool_calls"),
        exchange(CHAT, offer, 200, completion("No need.", "stop")),
        exchange(
            CHAT,
            json!({ "messages": [{ "role": "user", "content": [image] }] }),
            200,
            completion("Red.", "stop"),
        ),
    ];
    import(&sandbox, &exchanges, &[]).exits(0).says(r#"expect: tool_calls · find({"q":1})"#);

    let calls = json!([{ "id": "c1", "name": "find", "arguments": { "q": 1 } }]);
    let expected = [("tool_calls", calls), ("over_budget", json!([])), ("error", json!([])), ("answered", json!([]))];
    for ((outcome, calls), number) in expected.into_iter().zip(1..) {
        let expect = &recording(&sandbox, &format!("tools/imported_my_test_1_{number}"))["expect"];
        assert_eq!((&expect["outcome"], &expect["tool_calls"]), (&json!(outcome), &calls));
    }
    assert_eq!(recording(&sandbox, "media/imported_my_test_1_1")["expect"]["text"], "Red.");
    let conform =
        |capability| sandbox.run(&["package", "conform", "packages/acme", capability, "--level", "minimum", "--json"]);
    for (capability, count) in [("ai", json!(null)), ("tools", json!(4)), ("media", json!(1))] {
        assert_eq!(conform(capability).exits(0).json()["evidence"]["imported"], count, "{capability}");
    }
    sandbox.edit("packages/acme/recordings/tools/imported_my_test_1_1.json", r#""q": 1"#, r#""q": 2"#);
    conform("tools").exits(1).says("tools/imported_my_test_1_1.json");
}

#[test]
fn a_stream_sent_as_one_json_list_is_framed_and_says_so() {
    let sandbox = sandbox();
    let list = json!([{ "choices": [{ "delta": { "content": "Hi" }, "finish_reason": "stop" }] }]);
    import(&sandbox, &[exchange(CHAT, json!({ "stream": true }), 200, list)], &[]).exits(0);
    let recording = imported(&sandbox, 1);
    assert_eq!(recording["expect"]["text"], "Hi");
    assert!(recording["note"].as_str().unwrap().contains("one JSON list"));
}

#[test]
fn keys_cookies_and_private_hosts_reach_no_recording_and_no_output() {
    let secrets = [KEY, "query-secret-5566", "hunter2-hunter2", "c00kie9f8e7d6c5b4a", "intranet"];
    let url = "https://me:hunter2-hunter2@intranet.test/v1/chat/completions?key=query-secret-5566";
    let echo = format!("{KEY} query-secret-5566 c00kie9f8e7d6c5b4a");
    let mut chat = exchange(url, json!({ "note": KEY }), 200, completion(&echo, "stop"));
    chat["request"]["headers"] = json!({ "Authorization": [format!("Bearer {KEY}")] });
    chat["response"]["headers"] = json!({ "Set-Cookie": ["a=1", "id=c00kie9f8e7d6c5b4a; Path=/"] });
    let mut other = chat.clone();
    other["request"]["uri"] = json!(url.replace("chat/completions", "files"));

    let sandbox = sandbox();
    let output = import(&sandbox, &[chat, other], &["--hide-host", "-vv"]).exits(0).says("removed: key").text();
    std::fs::remove_file(sandbox.path("My Test[1].yaml")).unwrap();
    for secret in secrets {
        assert!(!output.contains(secret), "{secret} in:\n{output}");
        assert_nowhere(&sandbox, secret);
    }
    assert_eq!(imported(&sandbox, 1)["expect"]["text"], "{key} {key} REDACTED");
}

#[test]
fn a_file_that_is_no_cassette_is_named_and_spares_the_rest() {
    let sandbox = sandbox();
    sandbox.write("broken.yaml", format!("interactions:\n- key: {KEY}: x\n"));
    let before = package_files(&sandbox);
    let alone = sandbox.run(&["package", "import", "packages/acme", "broken.yaml", "absent.har"]);
    alone.exits(2).says("import.unreadable").says("broken.yaml:2:").says("absent.har").never_says(KEY);
    assert!(package_files(&sandbox) == before);

    let good = [exchange(CHAT, json!({}), 200, completion("Hi.", "stop"))];
    let report = import(&sandbox, &good, &["broken.yaml", "--json"]).exits(1).json();
    assert_eq!((&report["ok"], report["imported"].as_array().unwrap().len()), (&json!(false), 1));
}

#[test]
fn a_package_is_never_filled_past_its_limit() {
    let sandbox = sandbox();
    for number in package_files(&sandbox).len()..1999 {
        sandbox.write(&format!("packages/acme/notes/{number}"), "");
    }
    let exchanges = ["One.", "Two."].map(|text| exchange(CHAT, json!({}), 200, completion(text, "stop")));
    import(&sandbox, &exchanges, &[]).exits(0).says("1 imported").says("limit of 64 MiB or 2,000 files");
    assert!(wireproof_mapping::Package::open(sandbox.path("packages/acme")).is_ok());
}

#[test]
fn secrets_in_addresses_and_tools_are_scrubbed_and_check_finds_any_that_return() {
    let (account, secret) = ("4f9c27e0b8a61d35c4f9c27e0b8a61d3", "Zq81mVx7Lk02PfT5wYd3");
    let request = json!({
        "tools": [{ "type": "mcp", "server_url": format!("https://tools.test/sse?token={secret}1") }],
        "data_sources": [{ "parameters": { "key": format!("{secret}2"), "connection_string": format!("k={secret}3") } }],
    });
    let url = format!("https://acme.test/v1/{account}/gateway/chat/completions?code={secret}4");
    let sandbox = sandbox();
    import(&sandbox, &[exchange(&url, request, 200, completion("ok", "stop"))], &[]).exits(0);
    std::fs::remove_file(sandbox.path("My Test[1].yaml")).unwrap();
    [account, secret].iter().for_each(|secret| assert_nowhere(&sandbox, secret));
    sandbox.run(&["package", "check", "packages/acme"]).exits(0);

    let file = "packages/acme/recordings/imported_my_test_1_1.json";
    let clean = sandbox.read(file);
    let stand_ins = Vec::from_iter(clean.match_indices("{key}~").chain(clean.match_indices("REDACTED~")));
    assert_eq!(stand_ins.len(), 5);
    for (at, stand_in) in stand_ins {
        let value = if stand_in == "{key}~" { secret } else { account };
        sandbox.write(file, [&clean[..at], value, &clean[at + stand_in.len() + 8..]].concat());
        sandbox.run(&["package", "check", "packages/acme"]).exits(1).says("looks like a secret").never_says(value);
    }
}

#[test]
fn an_interrupted_import_leaves_nothing() {
    static ASKED: std::sync::atomic::AtomicUsize = std::sync::atomic::AtomicUsize::new(0);
    let sandbox = sandbox();
    let exchanges = ["a", "b", "c"].map(|text| exchange(CHAT, json!({}), 200, completion(text, "stop")));
    sandbox.write("cassette.json", json!({ "interactions": exchanges }).to_string());
    let (before, mut options) = (sandbox.files(), wireproof_authoring::ImportOptions::default());
    options.is_interrupted = Some(|| ASKED.fetch_add(1, std::sync::atomic::Ordering::Relaxed) == 2);
    let package = wireproof_mapping::Package::open(sandbox.path("packages/acme")).unwrap();
    let error = wireproof_authoring::import(&package, &[sandbox.path("cassette.json")], &options).unwrap_err();
    assert_eq!((error.code, sandbox.files()), ("cli.interrupted", before));
}
