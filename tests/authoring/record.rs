use std::io::Write;
#[cfg(unix)]
use std::sync::{Mutex, mpsc};

use serde_json::{Value, json};
use wireproof_fake_server::{End, FakeServer, HttpReply, Received};
use wireproof_mapping::StandardCall;
use wireproof_recordings::{Recording, Response};

use crate::provider::*;
use crate::support::{KEY, Sandbox, app_toml, scripted};

const RECORD: [&str; 3] = ["package", "record", "acme"];

fn record(sandbox: &Sandbox, more: &[&str]) -> crate::support::Run {
    sandbox.run(&[&RECORD, more].concat())
}

fn reply_text(sandbox: &Sandbox, name: &str) -> String {
    let recording = Recording::parse(recording(sandbox, name).to_string().as_bytes()).unwrap();
    String::from_utf8(recording.response.body("").unwrap()).unwrap()
}

/// A server that answers the first three calls rightly, and the streamed cut-off with `last`.
fn failing_last(server: &FakeServer, last: HttpReply) {
    server.set_responder(move |request: &Received| match body(request) {
        body if body["stream"] == true && body["max_tokens"] == 16 => last.clone(),
        _ => answer(request),
    });
}

#[test]
fn the_request_half_is_enough_to_record_and_the_recordings_then_conform() {
    let server = FakeServer::start(answer).unwrap();
    let sandbox = workshop(&server, "");
    record(&sandbox, &[]).exits(0).says("[4/4] stream_cut_off").says("skipped embedding: the package maps no embed");
    assert_eq!(server.take_journal().len(), 4);

    let typed = recording(&sandbox, "typed_answer");
    assert_eq!((&typed["origin"], &typed["operation"]), (&json!("recorded"), &json!("generate")));
    assert_eq!(typed["host"], format!("{}/v1", server.origin()));
    assert_eq!(typed["date"].as_str().unwrap().len(), "2026-01-31".len());
    assert_eq!(typed["call"]["model"], "some-model");
    assert_eq!(reply_text(&sandbox, "stream"), events(&["It is ", "Paris."], "stop").concat());

    map_replies(&sandbox);
    map_embeddings(&sandbox);
    record(&sandbox, &["--only", "embedding"]).exits(0).says("for 8 tokens");
    sandbox.run(&["package", "conform", "acme", "ai"]).exits(0).says("ai conforms");
    sandbox.run(&["package", "check", "acme"]).exits(0);
}

#[test]
fn a_copy_of_each_bundled_package_records_its_wire_and_still_conforms() {
    for name in wireproof::shelf().names() {
        let source = wireproof::shelf().find(name).unwrap().unwrap();
        let standard = StandardCall::ALL.map(|call| source.files().get(&format!("recordings/{}.json", call.name())));
        let responses: Vec<_> =
            standard.into_iter().flatten().map(|file| Recording::parse(file).unwrap().response).collect();
        let chunks = |response: &Response| response.wire_chunks("some-model").unwrap();
        let server = scripted(
            responses.iter().map(|response| chunks(response).into_iter().fold(HttpReply::new(200), HttpReply::send)),
        );

        let sandbox = Sandbox::new().env("TEST_KEY", KEY);
        sandbox.write("wireproof.toml", app_toml("acme", &server.origin(), ""));
        sandbox.run(&["package", "new", "acme", "--from", name]).exits(0);
        let report = record(&sandbox, &["ai", "--json"]).exits(0).never_says("warning:").json();
        for (index, response) in responses.iter().enumerate() {
            let recorded = &report["recorded"][index];
            assert_eq!(recorded["changes"], json!([]), "{name}");
            let file = sandbox.read(&format!("packages/acme/{}", recorded["file"].as_str().unwrap()));
            assert_eq!(
                chunks(&Recording::parse(file.as_bytes()).unwrap().response).concat(),
                chunks(response).concat()
            );
        }
        sandbox.run(&["package", "conform", "acme", "ai", "--rounds", "3"]).exits(0).says("strict");
    }
}

#[test]
fn the_request_is_stored_without_the_connections_options() {
    let server = FakeServer::start(answer).unwrap();
    let options = "query = { api-version = \"7\" }\nheaders = { x-team = \"blue\" }\nextra_body = { seed = 3 }";
    let sandbox = workshop(&server, options);
    sandbox.edit("wireproof.toml", "env = \"TEST_KEY\"", "env = \"TEST_KEY\", header = \"api-key\"");
    record(&sandbox, &["--only", "cut_off", "--hide-host"]).exits(0);

    let sent = server.take_journal().remove(0);
    assert_eq!((sent.target.as_str(), &body(&sent)["seed"]), ("/v1/chat/completions?api-version=7", &json!(3)));
    assert_eq!(sent.headers["api-key"], KEY);
    let stored = recording(&sandbox, "cut_off");
    assert_eq!(stored["request"]["path"], "/chat/completions");
    assert_eq!(stored["request"]["headers"], json!({ "authorization": "Bearer {key}" }));
    assert_eq!(stored["request"]["body"].get("seed"), None);
    assert!(!stored.to_string().contains("127.0.0.1"));
}

#[test]
fn chunk_boundaries_are_kept_even_inside_a_character() {
    let whole = events(&["Pärís"], "stop").concat().into_bytes();
    let (head, tail) = whole.split_at(whole.iter().position(|byte| !byte.is_ascii()).unwrap() + 1);
    let server = FakeServer::start(stream_reply().send(head.to_vec()).send(tail.to_vec())).unwrap();
    let sandbox = workshop(&server, "");
    record(&sandbox, &["--only", "stream"]).exits(0);
    let stored = Recording::parse(sandbox.read("packages/acme/recordings/stream.json").as_bytes()).unwrap();
    assert_eq!(stored.response.wire_chunks("").unwrap(), [head, tail]);
}

#[test]
fn recording_again_shows_changes_of_shape_and_leaves_other_files_alone() {
    let server = FakeServer::start(answer).unwrap();
    let sandbox = workshop(&server, "");
    record(&sandbox, &[]).exits(0);
    sandbox.write("packages/acme/recordings/mine.json", sandbox.read("packages/acme/recordings/cut_off.json"));
    let before = package_files(&sandbox);

    let mut changed = completion("{}", "stop");
    changed["id"] = json!(7);
    changed["tier"] = json!("gold");
    changed["usage"].as_object_mut().unwrap().remove("total_tokens");
    server.set_responder(json_reply(200, &changed));
    let report = record(&sandbox, &["--only", "typed_answer", "--json"]).exits(0).json();
    let changes =
        ["$.id was a string, and is now a number", "$.usage.total_tokens is gone", "$.tier is new (a string)"];
    assert_eq!(report["recorded"][0]["changes"], json!(changes));

    let differing: Vec<_> = package_files(&sandbox).into_iter().filter(|file| !before.contains(file)).collect();
    assert_eq!(differing.len(), 1);
    assert!(differing[0].0.ends_with("typed_answer.json"));
}

#[test]
fn the_expect_of_an_old_reply_gives_way_to_one_that_must_be_confirmed() {
    let server = FakeServer::start(answer).unwrap();
    let sandbox = workshop(&server, "");
    map_replies(&sandbox);
    record(&sandbox, &[]).exits(0);
    let mut old = recording(&sandbox, "stream");
    assert_eq!(old.get("expect"), None);
    old["expect"] = json!({ "text": "What it said last year." });
    sandbox.write("packages/acme/recordings/stream.json", old.to_string());

    record(&sandbox, &[]).exits(0).says("check each new `expect`");
    let expect = &recording(&sandbox, "stream")["expect"];
    assert_eq!((&expect["text"], &expect["confirmed"]), (&json!("It is Paris."), &json!(false)));
}

#[test]
fn an_echoed_key_reaches_no_file_and_no_output() {
    const ACCOUNT: &str = "org-Zq81LmnB20xTvv93KdPa77Rw";
    const COOKIE: &str = "c00kie9f8e7d6c5b4a";
    const GATEWAY: &str = "gateway-pass-0192837465";
    let (head, tail) = KEY.split_at(KEY.len() / 2);
    let server = FakeServer::start(move |request: &Received| {
        let reply = match body(request) {
            // Split over two chunks of one event, and over two events.
            body if body["stream"] == true && body["max_tokens"] == 16 => {
                let whole = events(&[KEY], "length").concat();
                let (first, second) = whole.split_at(whole.find(tail).unwrap());
                stream_reply().send(first.to_owned()).send(second.to_owned())
            }
            body if body["stream"] == true => {
                events(&[head, tail], "stop").into_iter().fold(stream_reply(), HttpReply::send)
            }
            body if body["max_tokens"] == 16 => {
                let mut encoder = flate2::write::GzEncoder::new(vec![], flate2::Compression::fast());
                write!(encoder, "{}", completion(&format!("{KEY} {ACCOUNT} {GATEWAY}"), "length")).unwrap();
                let packed = encoder.finish().unwrap();
                let (first, second) = packed.split_at(packed.len() / 2);
                HttpReply::new(200).header("content-encoding", "gzip").send(first.to_vec()).send(second.to_vec())
            }
            _ => {
                let mut escaped = completion(KEY, "stop");
                escaped[KEY] = json!(1);
                HttpReply::new(200).send(escaped.to_string().replace('/', "\\/"))
            }
        };
        reply.header("x-echo", KEY).header("set-cookie", format!("id={COOKIE}")).header("acme-organization", ACCOUNT)
    })
    .unwrap();
    let sandbox = workshop(&server, "headers = { x-gateway = { env = \"GATEWAY\" } }").env("GATEWAY", GATEWAY);
    server.take_journal();
    map_replies(&sandbox);

    for flags in [&["-vv"][..], &["--json"]] {
        let output = record(&sandbox, flags).exits(0).text();
        assert!(output.contains("key in the response body"), "{output}");
        // Either half of the key is too much, since the halves are what a split leaves.
        for secret in [head, tail, GATEWAY] {
            assert!(!output.contains(secret), "{secret} in:\n{output}");
        }
        [head, tail, "4f9Xq", ACCOUNT, COOKIE, GATEWAY].into_iter().for_each(|secret| assert_nowhere(&sandbox, secret));
    }
    assert!(reply_text(&sandbox, "cut_off").contains("\"content\":\"{key} "), "decompressed, with the key replaced");
    assert!(reply_text(&sandbox, "stream_cut_off").contains("{key}"));

    server.set_responder(json_reply(401, &json!({ "error": format!("bad key {KEY}") })));
    record(&sandbox, &["-vv"]).exits(1).says("bad key").never_says(tail);
}

#[test]
fn a_call_that_fails_keeps_every_old_file() {
    let server = FakeServer::start(answer).unwrap();
    let sandbox = workshop(&server, "");
    map_replies(&sandbox);
    record(&sandbox, &[]).exits(0);
    sandbox.edit("wireproof.toml", "some-model", "another-model");
    let before = package_files(&sandbox);

    let start = || stream_reply().send(events(&["It"], "length").remove(0));
    for (last, code) in [
        (json_reply(500, &json!({ "error": "down" })), "ai.provider"),
        (start().end(End::Abort), "ai.incomplete"),
        (start(), "ai.incomplete"),
        (start().send("data: {\"error\":{\"message\":\"overloaded\"}}\n\n"), "ai.provider"),
        (HttpReply::new(200).header("content-type", "text/html").send("<html>Sign in</html>"), "ai.bad_reply"),
    ] {
        failing_last(&server, last);
        let error = &record(&sandbox, &["--json"]).exits(1).json()["error"];
        assert_eq!((&error["code"], &error["details"]["call"]), (&json!(code), &json!("stream_cut_off")));
        assert!(package_files(&sandbox) == before, "{code} changed a file");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_every_old_file() {
    let server = FakeServer::start(answer).unwrap();
    let sandbox = workshop(&server, "");
    record(&sandbox, &[]).exits(0);
    sandbox.edit("wireproof.toml", "some-model", "another-model");
    let before = package_files(&sandbox);

    let (reached, has_reached) = mpsc::channel();
    let reached = Mutex::new(reached);
    server.set_responder(move |request: &Received| match body(request)["stream"] == true {
        true => reached.lock().unwrap().send(()).map(|()| stream_reply().send(": wait\n\n").end(End::Hang)).unwrap(),
        false => answer(request),
    });
    let child = sandbox.command(&RECORD).spawn().unwrap();
    has_reached.recv_timeout(std::time::Duration::from_secs(120)).unwrap();
    let kill = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    crate::support::Run::from(child.wait_with_output().unwrap()).exits(130);
    assert!(package_files(&sandbox) == before);
}

#[test]
fn a_reply_that_is_not_what_the_call_is_for_is_recorded_with_a_warning() {
    let mut long = completion("An essay.", "stop");
    long["usage"]["completion_tokens"] = json!(900);
    let server = FakeServer::start(json_reply(200, &long)).unwrap();
    let sandbox = workshop(&server, "");
    map_replies(&sandbox);
    record(&sandbox, &["--only", "typed_answer,cut_off"])
        .exits(0)
        .says("may have ignored the schema")
        .says("ignored the limit of 16: it reports 900");

    server.set_responder(json_reply(200, &completion("{}", "all_done")));
    record(&sandbox, &["--only", "typed_answer"]).exits(0).says("the package can't read it").says("all_done");
}

#[test]
fn nothing_is_sent_without_the_apps_own_connection_and_key() {
    let server = FakeServer::start(answer).unwrap();
    let refused = |change: &dyn Fn(&Sandbox), more: &[&str], part: &str| {
        let sandbox = workshop(&server, "");
        change(&sandbox);
        let args = [&["package", "record", "packages/acme", "--json"], more].concat();
        let error: Value = sandbox.run(&args).exits(2).says(part).json();
        assert_eq!(error["error"]["code"], "conform.refused", "{error}");
        assert!(!sandbox.path("packages/acme/recordings").exists());
    };
    let edit = |from: &'static str, to: &'static str| move |sandbox: &Sandbox| sandbox.edit("wireproof.toml", from, to);
    refused(&|sandbox| std::fs::remove_file(sandbox.path("wireproof.toml")).unwrap(), &[], "wireproof init");
    refused(&edit("TEST_KEY", "UNSET_KEY"), &[], "UNSET_KEY");
    refused(&edit("host = ", "# host = "), &[], "host");
    refused(&edit("connection = \"provider\"", ""), &[], "connection");
    refused(&edit("default = \"some-model\", ", ""), &[], "no default model");
    let other = |sandbox: &Sandbox| {
        sandbox.run(&["package", "new", "other"]).exits(0);
        sandbox.edit("wireproof.toml", "\"acme\"", "\"other\"");
    };
    refused(&other, &[], "acme");
    let no_embedder = |sandbox: &Sandbox| {
        map_embeddings(sandbox);
        sandbox.edit("wireproof.toml", ", embedding = \"some-embedder\"", "");
    };
    refused(&no_embedder, &["--only", "embedding"], "no embedding model");
    assert_eq!(server.take_journal().len(), 0);
}

#[test]
fn bundled_and_pinned_packages_and_adapters_are_refused_with_the_way_out() {
    let server = FakeServer::start(answer).unwrap();
    let sandbox = Sandbox::app("openai", &server.origin(), "");
    sandbox.write("any.yaml", "interactions: []");
    let before = package_files(&sandbox);
    for (verb, file) in [("record", None), ("import", Some("any.yaml")), ("infer", Some("--force"))] {
        for (package, why) in [("openai", "pinned"), ("packages/openai", "pinned"), ("gemini", "bundled")] {
            let args: Vec<&str> = ["package", verb, package].into_iter().chain(file).collect();
            sandbox.run(&args).exits(2).says("package.read_only").says(why).says("wireproof package new my-");
        }
    }
    assert!(package_files(&sandbox) == before);

    sandbox.run(&["package", "new", "lib", "--adapter", "node", "--dialect", "openai"]).exits(0);
    sandbox.write("wireproof.toml", app_toml("lib", &server.origin(), ""));
    sandbox.run(&["package", "record", "lib"]).exits(2).says("its dialect's recordings");
    assert_eq!(server.take_journal().len(), 0);
}

#[test]
fn nothing_is_paid_for_that_could_not_be_written() {
    let server = FakeServer::start(answer).unwrap();
    let sandbox = workshop(&server, "");
    // Unlike a folder's permissions, a file in its place stops the superuser too.
    let _ = std::fs::remove_dir_all(sandbox.path("packages/acme/recordings"));
    sandbox.write("packages/acme/recordings", "");
    record(&sandbox, &[]).exits(2).says("can't write in").says("no call was made");
    assert!(server.take_journal().is_empty());
}
