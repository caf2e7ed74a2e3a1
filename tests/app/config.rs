//! Mistakes in `wireproof.toml`, and the forms in which it gets saved.

use crate::provider::{answer, connected};
use crate::support::{KEY, Run};

/// Runs a call after one edit to a sound file. Nothing may be sent.
#[track_caller]
fn after(from: &str, to: &str, flags: &[&str]) -> Run {
    let (app, server) = connected("", [answer("Paris")]);
    app.edit("wireproof.toml", "\"\ncredential", "\" # end\ncredential");
    app.edit("wireproof.toml", from, to);
    let run = app.run(&[&["ai", "generate", "x"], flags].concat()).exits(2);
    assert!(server.take_journal().is_empty());
    run
}

#[test]
fn a_misspelt_key_shows_its_line_and_the_nearest_name() {
    insta::assert_snapshot!(after("retries", "retires", &[]).stderr, @r"
    error[app.invalid]: unknown key `retires`
     --> wireproof.toml:7:1
      |
    7 | retires = 0
      | ^^^^^^^
      |
      = help: did you mean `retries`?
    ");
    let error = after("retries", "retires", &["--json"]).json()["error"].take();
    assert_eq!((error["code"].as_str(), error["details"]["line"].as_u64()), (Some("app.invalid"), Some(7)));
}

#[test]
fn each_mistake_names_its_line_and_cause() {
    for (from, to, line, said) in [
        ("format = 1", "format = 3", 1, "upgrade wireproof"),
        ("format = 1", "", 1, "add `format = 2`"),
        ("[connections.", "[conections.", 3, "did you mean `connections`?"),
        ("\"openai\"", "\"opnai\"", 4, "did you mean `openai`?"),
        ("\"openai\"", "\"gemini\"", 4, "wireproof package add gemini"),
        ("\"http://", "\"", 5, "isn't a URL"),
        ("\"http://", "\"ftp://", 5, "https://"),
        ("/v1\"", "/v1?api-version=1\"", 5, "move the query"),
        ("{ env =", "{ evn =", 6, "did you mean `env`?"),
        ("\"TEST_KEY\"", "\"$TEST_KEY\"", 6, "no `$`"),
        ("\"TEST_KEY\"", "\"TEST_KEY\", keyring = \"work\"", 6, "one of `env`, `keyring`"),
        ("credential = { env = \"TEST_KEY\" }", "", 3, "has no credential"),
        ("retries = 0", "retries = \"two\"", 7, "a whole number"),
        ("retries = 0", "retries =\u{a0}0", 7, "U+00A0"),
        ("\"openai\"", "“openai”", 4, "U+201C"),
        ("retries = 0", "retries = 1000", 7, "at most 20"),
        ("retries = 0", "retries = ", 7, "TOML syntax"),
        ("retries = 0", "timeouts = { total = -1 }", 7, "out of range"),
        ("retries = 0", "timeouts = { total = nan }", 7, "out of range"),
        ("retries = 0", "timeouts = { total = \"30s\" }", 7, "seconds"),
        ("retries = 0", "query = { api-version = 2024-10-21 }", 7, "in quotes"),
        ("retries = 0", "extra_body = { since = 2024-10-21 }", 7, "in quotes"),
        ("retries = 0", "headers = { \"x y\" = \"z\" }", 7, "name of a header"),
        ("retries = 0", "headers = { x = \"a\\nb\" }", 7, "line breaks"),
        ("retries = 0", "dialect = \"openai\"", 7, "no such dialect"),
        ("connection = \"provider\"", "connection = \"provder\"", 11, "did you mean `provider`?"),
        ("default =", "defualt =", 12, "did you mean `default`?"),
        ("[ai]", "[ai]\nlimits = { daily_token = 5 }", 11, "did you mean `daily_tokens`?"),
    ] {
        after(from, to, &[]).says(&format!("wireproof.toml:{line}:")).says(said);
    }
}

#[test]
fn a_key_in_the_file_is_refused_and_never_shown() {
    let credential = "credential = { env = \"TEST_KEY\" }";
    for key in [KEY, "hunter2"] {
        for line in [
            "credential = \"§\"",
            "credential = §",
            "credential = \"§",
            "credential = [\"§\"]",
            "credential = \"\"\"\n§\"\"\"",
            "credential = { key = \"§\" }",
            "credential = { value = \"§\" }",
            "credential = { env = \"§!\" }",
            "credentail = \"§\"",
            "api_key = \"§\"",
            "API_KEY: §",
            "retires = 1 # old key: §",
            "headers = { Authorization = \"Bearer §\" }",
            "headers = { x-api-key = \"§\", \"a b\" = \"c\" }",
            "query = { key = \"§\" }",
            "[connections.provider.credential]\nvalue = \"§\"",
        ] {
            for flags in [&["-vv"][..], &["--json"]] {
                after(credential, &line.replace("§", key), flags)
                    .says("app.invalid")
                    .never_says("4f9Xq27Lm0")
                    .never_says("hunter2");
            }
        }
    }
    after("\"http://", "\"http://me:hunter2@", &[]).says("user name or password").never_says("hunter2");
    after("TEST_KEY", "gsk_a1B2c3D4e5F6g7H8i9", &[]).says("never its value").never_says("a1B2c3");
    insta::assert_snapshot!(after(credential, "credential = \"hunter2\"", &[]).stderr, @r#"
    error[app.invalid]: a key can't be written in wireproof.toml
     --> wireproof.toml:6:14
      |
    6 | credential = "*******"
      |              ^^^^^^^^^
      |
      = help: say where the key is kept: credential = { env = "NAME" }, or { keyring = "ACCOUNT" } after `wireproof key set ACCOUNT`. If this file was shared, replace the key
    "#);
}

#[test]
fn a_bom_and_crlf_read_like_a_clean_file() {
    let (app, _server) = connected("", [answer("Paris")]);
    for file in ["wireproof.toml", "wireproof.lock", "packages/openai/package.toml", "packages/openai/types.json"] {
        app.write(file, format!("\u{feff}{}", app.read(file).replace('\n', "\r\n")));
    }
    assert_eq!(app.run(&["ai", "generate", "x"]).exits(0).stdout, "Paris\n");
    app.edit("wireproof.toml", "retries", "retires");
    app.run(&["ai", "generate", "x"]).says("wireproof.toml:7:1").never_says("\\r");
}

#[test]
fn a_missing_model_is_named() {
    after("default = \"some-model\", ", "", &[]).says("no default model");
}
