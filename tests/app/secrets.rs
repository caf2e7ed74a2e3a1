//! A key that a provider echoes reaches no output, file or argument.

use serde_json::json;
use wireproof_fake_server::HttpReply;

use crate::provider::*;
use crate::support::KEY;

/// Parts from both ends, which no escape of the key's punctuation hides.
const PARTS: [&str; 3] = ["sk-canary", "4f9Xq27Lm0", "Zr8Tb61Wd"];

fn echoes() -> Vec<(&'static str, HttpReply)> {
    let escaped = KEY.replace('/', "\\/").replace('+', "\\u002b");
    let letters: Vec<String> = KEY.chars().map(String::from).collect();
    let letters: Vec<&str> = letters.iter().map(String::as_str).collect();
    vec![
        ("generate", answer(&format!("your key is {KEY}"))),
        ("generate", answer(&format!("{{\"key\":\"{escaped}\"}}"))),
        ("generate", HttpReply::json(200, &completion(json!({ "refusal": KEY }), "stop"))),
        ("generate", HttpReply::json(200, &completion(json!({ "content": "" }), KEY))),
        ("generate", failure(401, &format!("Incorrect key: {KEY}"))),
        ("generate", HttpReply::new(500).send(format!("{{\"trace\":[\"{escaped}\"]}}"))),
        ("generate", HttpReply::new(502).send(format!("<p>{}</p>", KEY.replace('/', "%2F").replace('+', "%2B")))),
        ("generate", HttpReply::new(200).send(format!("not JSON: {KEY}"))),
        ("generate", HttpReply::new(302).header("location", format!("/login/{KEY}"))),
        ("stream", pieces(&[&KEY[..12], &KEY[12..]]).send(END)),
        ("stream", pieces(&letters).send(END)),
        ("stream", pieces(&[&KEY[..1], &KEY[1..]]).send(END)),
        ("stream", pieces(&["a"]).send(format!("data: {}\n\n", json!({ "error": { "message": KEY } })))),
    ]
}

#[test]
fn an_echoed_key_is_in_no_output_and_no_file() {
    let (app, server) = connected("", [answer("")]);
    app.write("schema.json", r#"{"type":"object","properties":{"key":{"type":"string"}}}"#);
    for (verb, reply) in echoes() {
        server.set_responder(move |_: &_| reply.clone());
        for flags in [&["-vv"][..], &["-vv", "--json", "--schema", "schema.json"]] {
            let run = app.run(&[&["ai", verb, "x"], flags].concat()).says("[redacted]");
            let joined = run.text().replace("\"}\n{\"piece\":\"", "");
            assert!(PARTS.iter().all(|part| !joined.contains(part)), "{joined}");
        }
    }
    for (path, bytes) in app.files() {
        assert!(PARTS.iter().all(|part| !String::from_utf8_lossy(&bytes).contains(part)), "{}", path.display());
    }
}

#[test]
fn a_header_or_query_value_from_the_environment_is_guarded_too() {
    let options = "headers = { x-gateway = { env = \"GATEWAY\" } }\nquery = { key = { env = \"QUERY\" } }";
    let (app, server) = connected(options, [failure(403, "got gateway-secret and query-secret")]);
    let app = app.env("GATEWAY", "Bearer gateway-secret").env("QUERY", "query-secret");
    app.run(&["ai", "generate", "x", "-vv"]).exits(1).says("got [redacted] and [redacted]").never_says("-secret");
    assert!(only_request(&server).target.ends_with("?key=query-secret"));
}

#[test]
fn a_key_typed_as_an_argument_is_not_repeated() {
    let (app, _server) = connected("", [answer("")]);
    for args in [
        &["key", "set", "work", "hunter2-hunter2"][..],
        &["key", "set", KEY],
        &["ai", "generate", "x", KEY],
        &["init", "--app", "new", "--package", "openai", "--key-env", KEY],
    ] {
        app.run(args).exits(2).says("error[cli.usage]").never_says("hunter2").never_says(PARTS[1]);
    }
}

#[test]
fn a_key_in_hex_is_removed_from_a_stream_and_the_command_says_so() {
    let hex: Vec<String> = KEY.bytes().map(|byte| format!("{byte:02x}")).collect();
    let (app, _server) = connected("", [pieces(&Vec::from_iter(hex.iter().map(String::as_str))).send(END)]);
    let run = app.run(&["ai", "stream", "x"]).exits(0).says("the answer held a key");
    assert_eq!(run.stdout.trim_end(), "[redacted]");
}

#[test]
fn an_answer_is_whole_though_it_repeats_a_header_that_is_no_key() {
    let text = "Acme Production runs in north-europe-region";
    let options = "headers = { x-title = { env = \"TITLE\" }, x-region = { env = \"REGION\" } }";
    let (app, _server) = connected(options, [answer(text)]);
    let app = app.env("TITLE", "Acme Production").env("REGION", "north-europe-region");
    assert_eq!(app.run(&["ai", "generate", "x"]).exits(0).stdout.trim_end(), text);
}

#[test]
fn a_variables_name_may_be_in_mixed_case() {
    let (app, _server) = connected("headers = { x-pass = { env = \"AcmeOpenAIProdKey\" } }", [answer("Paris")]);
    app.env("AcmeOpenAIProdKey", "x").run(&["ai", "generate", "x"]).exits(0);
}

#[test]
fn a_key_in_extra_body_is_guarded_too() {
    let key = "Hq7xT2mVb9Kc4LpZ8wRn";
    let (app, _server) = connected(&format!("extra_body = {{ search = {{ api_key = \"{key}\" }} }}"), [answer(key)]);
    app.run(&["ai", "generate", "x", "-vv"]).exits(0).says("[redacted]").never_says(key);
}
