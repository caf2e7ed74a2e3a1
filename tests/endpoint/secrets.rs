//! Which keys are sent, and that none is shown.

use serde_json::json;

use crate::relay::{Fetched, OWN_KEY, buffering};
use crate::runs::{conform, conform_in, free_port, right_server, server, through};
use crate::support::{KEY, Sandbox};

const OTHER: &str = "Hq83kdLp02mZx7Tn51Vb";

#[test]
fn a_key_is_sent_only_from_the_variable_that_is_named() {
    let (server, only) = (right_server("openai"), ["openai", "--only", "ai.stream.pieces"]);
    let sandbox = Sandbox::new().env("OPENAI_API_KEY", KEY).env("MINE", OTHER);
    conform_in(&sandbox, &server.origin(), &only).exits(0);
    assert_eq!(server.take_journal()[0].header("authorization"), None);
    let flags =
        ["--key-env", "MINE", "--header-env", "x-api-token=OPENAI_API_KEY", "--extra-body", r#"{"temperature":0}"#];
    conform_in(&sandbox, &server.origin(), &[&only[..], &flags].concat()).exits(0);
    let sent = &server.take_journal()[0];
    assert_eq!(
        [sent.header("authorization"), sent.header("x-api-token")],
        [Some(&*format!("Bearer {OTHER}")), Some(KEY)]
    );
    assert!(String::from_utf8_lossy(&sent.body).contains("\"temperature\":0"));
}

#[test]
fn a_key_is_never_an_argument_nor_sent_in_the_clear() {
    let key = "sk-proj-4f9Xq27Lm0Zr8Tb61WdKk29PqLm";
    let (header, body) = (format!("Authorization: Bearer {key}"), format!(r#"{{"api_key":"{key}"}}"#));
    for flags in [["--key-env", key], ["--header", &header], ["--header", key], ["--extra-body", &body], ["--key", key]]
    {
        conform("http://127.0.0.1:1", &[&["openai"], &flags[..]].concat())
            .exits(2)
            .never_says(key)
            .never_says("unreachable");
    }
    conform("http://127.0.0.1:1", &["openai", "--key-env", "UNSET"])
        .exits(2)
        .says("UNSET, which --key-env names, is unset");
    let sandbox = Sandbox::new().env("MINE", KEY);
    conform_in(&sandbox, "http://gateway.invalid", &["openai", "--key-env", "MINE"]).exits(2).says("--allow-http");
}

#[test]
fn a_key_that_a_server_echoes_is_in_no_output() {
    let in_pieces = json!({ "pieces": Vec::from_iter(KEY.as_bytes().chunks(3).map(String::from_utf8_lossy)) });
    let echoes = [in_pieces, json!({ "error": { "status": 500, "message": format!("Bad {KEY}") } })];
    for (dialect, echo) in
        ["openai", "bedrock"].into_iter().flat_map(|dialect| echoes.clone().map(|echo| (dialect, echo)))
    {
        let server = server(dialect, move |request, rightly| rightly(request, Some(echo.clone())));
        let sandbox = Sandbox::new().env("MINE", KEY);
        for flags in [["-vv", "--junit=out.xml"], ["-vv", "--json"]] {
            let run = conform_in(&sandbox, &server.origin(), &[&[dialect, "--key-env", "MINE"], &flags[..]].concat())
                .exits(1);
            let shown = run.text() + &sandbox.read("out.xml");
            assert!([&KEY[12..], &KEY[12..15], &KEY[18..21]].iter().all(|part| !shown.contains(part)), "{shown}");
        }
    }
}

#[test]
fn a_gateways_own_key_is_in_no_output() {
    let port = free_port();
    let gateway = buffering(port, |body, send| Fetched {
        status: 500,
        body: json!({ "error": OWN_KEY }).to_string().into(),
        ..send(body)
    });
    for flag in ["-v", "-vv", "--json"] {
        through(&gateway.origin(), "openai", port, &["openai", "--level", "minimum", flag])
            .exits(1)
            .never_says(OWN_KEY);
    }
}

#[cfg(unix)]
#[test]
fn a_key_in_the_commands_log_is_not_shown() {
    let nowhere = format!("http://127.0.0.1:{}", free_port());
    let words = ["openai", "--key-env", "MINE", "--", "sh", "-c", "echo the key is $MINE"];
    conform_in(&Sandbox::new().env("MINE", OTHER), &nowhere, &words).exits(2).says("the key is").never_says(OTHER);
}
