//! A credential that a command prints, with shell scripts for commands.

use std::process::Command;
use std::time::Duration;

use serde_json::json;
use wireproof::{AiOptions, App, Call};
use wireproof_fake_server::{FakeServer, HttpReply, Received};

use crate::provider::*;
use crate::support::{Sandbox, app_toml};

const GENERATE: [&str; 3] = ["ai", "generate", "x"];
const COMMAND: &str = r#"{ command = ["sh", "token.sh", "$HOME; two words"] }"#;
/// Each token has this between its run's number and that again. No script holds it whole.
const NOISE: &str = "q8Zk31Xv0Lp92Rt7Bw45";
const NEW_TOKEN: &str = r#"n=$(($(wc -l < runs))); printf '%s%s%s\n' "t${n}q8Zk31Xv0L" p92Rt7Bw45 "$n""#;

fn token(run: usize) -> String {
    format!("t{run}{NOISE}{run}")
}

fn set_script(app: &Sandbox, script: &str) {
    app.write("token.sh", format!("echo \"$1\" >> runs\n{script}\n"));
}

fn with_script(script: &str, options: &str, replies: impl IntoIterator<Item = HttpReply>) -> (Sandbox, FakeServer) {
    let (app, server) = connected(options, replies);
    sign_in_with(&app, COMMAND);
    set_script(&app, script);
    (app, server)
}

fn runs(app: &Sandbox) -> usize {
    std::fs::read_to_string(app.path("runs")).unwrap_or_default().lines().count()
}

fn sent(server: &FakeServer) -> Vec<String> {
    let token = |request: &Received| request.header("authorization").unwrap().replace("Bearer ", "");
    server.take_journal().iter().map(token).collect()
}

#[test]
fn it_runs_in_the_apps_folder_without_a_shell_or_stdin() {
    let (app, server) = with_script(&format!("cat > stdin\n{NEW_TOKEN}"), "", [answer("Paris")]);
    std::os::unix::fs::symlink("/bin/sh", app.path("own-sh")).unwrap();
    app.edit("wireproof.toml", "\"sh\"", "\"./own-sh\"");
    app.write("below/note", "for wireproof alone");
    let mut command = app.command(&GENERATE);
    command.current_dir(app.path("below")).stdin(std::fs::File::open(app.path("below/note")).unwrap());
    assert!(command.output().unwrap().status.success());
    assert_eq!(sent(&server), [token(1)]);
    assert_eq!((&*app.read("runs"), &*app.read("stdin")), ("$HOME; two words\n", ""));
}

#[test]
fn only_a_bare_token_is_sent_and_stdout_is_never_shown() {
    let (app, server) = with_script("cat printed", "", [answer("Paris")]);
    for printed in [&b"hunter2"[..], b"\xef\xbb\xbfhunter2\r\n", b"\n hunter2\n\n", b"\xff\xfeh\0u\0n\0t\0e\0r\x002\0"]
    {
        app.write("printed", printed);
        app.run(&GENERATE).exits(0);
        assert_eq!(sent(&server), ["hunter2"]);
    }
    for (printed, fault) in [
        (" \n", "printed nothing"),
        ("Updated\nhunter2\n", "several lines"),
        ("{\"token\":\"hunter2\"}", "JSON"),
        ("ERROR: hunter2", "spaces"),
        ("hunter2\u{1b}", "characters"),
        (&"hunter2".repeat(10_000), "over 64 KiB"),
    ] {
        app.write("printed", printed);
        app.run(&["ai", "generate", "x", "-vv"]).exits(2).says("key.command").says(fault).never_says("hunter2");
    }
    assert!(server.take_journal().is_empty());
}

#[test]
fn a_failure_shows_its_reason_and_no_secret() {
    let script = format!("echo hunter2; {{ echo was hunter2; {NEW_TOKEN}; echo Please log in; }} >&2; exit 3");
    let (app, server) = with_script(&script, "", [answer("Paris")]);
    for flags in [&["-vv"][..], &["--json"]] {
        let run = app.run(&[&GENERATE, flags].concat()).exits(2).says("exit status: 3").says("Please log in");
        run.never_says("hunter2").never_says(NOISE);
    }
    app.run(&["package", "conform", "openai", "ai", "--live"]).exits(2).says("conform.refused").says("Please log in");
    set_script(&app, "yes >&2");
    app.run(&GENERATE).exits(2).says("over 64 KiB");
    set_script(&app, &format!("echo Some warning >&2; {NEW_TOKEN}"));
    assert!(server.take_journal().is_empty());
    app.run(&["ai", "generate", "x", "-vv"]).exits(0).never_says("Some warning");
}

#[test]
fn nothing_that_it_started_outlives_it() {
    let (app, _server) = with_script("", "", [answer("Paris")]);
    for (ending, option, code, said) in
        [(NEW_TOKEN, "retries = 0", 0, "Paris"), ("wait", "timeouts = { credential = 1 }", 2, "didn't end within 1s")]
    {
        app.edit("wireproof.toml", "retries = 0", option);
        set_script(&app, &format!("sleep 300 & echo $! > pid\n{ending}"));
        app.run(&GENERATE).exits(code).says(said);
        let is_gone = |_| {
            let state = Command::new("ps").args(["-o", "stat=", "-p", app.read("pid").trim()]).output().unwrap().stdout;
            std::thread::sleep(Duration::from_millis(10));
            state.trim_ascii().first().is_none_or(|state| *state == b'Z')
        };
        assert!((0..500).any(is_gone));
    }
}

#[test]
fn a_rejected_token_is_replaced_once_and_both_are_guarded() {
    let both = format!("{} {}", token(1), token(2));
    let letters = Vec::from_iter(both.split_inclusive(|_| true));
    let (app, server) = with_script(NEW_TOKEN, "", [answer("")]);
    for (verb, code, second) in [
        ("generate", 0, answer(&both)),
        ("stream", 0, pieces(&letters).send(END)),
        ("generate", 1, failure(401, &both)),
    ] {
        app.write("runs", "");
        server.set_responder(move |request: &Received| match request.header("authorization").unwrap().ends_with('1') {
            true => failure(401, &format!("{} has expired", token(1))),
            false => second.clone(),
        });
        app.run(&["ai", verb, "x", "-vv"]).exits(code).says("[redacted] [redacted]").never_says(&NOISE[..8]);
        assert_eq!((sent(&server), runs(&app)), (vec![token(1), token(2)], 2));
    }
    assert_in_no_file(&app, NOISE);
}

#[test]
fn without_a_new_token_the_providers_error_stands() {
    let (app, server) = with_script("", "", [failure(401, "expired")]);
    let fails_later = "[ $(wc -l < runs) = 1 ] || { echo Log in >&2; exit 1; }; echo hunter2";
    for (script, note) in [("echo hunter2", "printed the same"), (fails_later, "stderr: Log in")] {
        app.write("runs", "");
        set_script(&app, script);
        app.run(&GENERATE).exits(1).says("ai.provider").says("expired").says(note);
        only_request(&server);
    }
}

#[tokio::test]
async fn calls_share_a_run_and_a_long_lived_ai_goes_on() {
    let (app, server) = with_script(NEW_TOKEN, "", [answer("")]);
    let ai = App::open(app.dir()).unwrap().ai().unwrap();
    assert_eq!(runs(&app), 0);
    let ask = async || ai.clone().call(&Call::generate("x"), &mut |_| ()).await.unwrap().text;
    for valid in 1..=3 {
        server.set_responder(move |request: &Received| {
            let is_valid = request.header("authorization").unwrap().ends_with(&token(valid));
            if is_valid { answer(&token(1)) } else { failure(401, "expired") }
        });
        let answers = tokio::join!(ask(), ask(), ask());
        assert_eq!(<[String; 3]>::from(answers), ["[redacted]"; 3]);
        assert_eq!(runs(&app), valid);
    }
    assert!(!format!("{:?}", ai.connection()).contains(NOISE));
}

#[test]
fn an_adapter_is_given_the_token_and_its_log_is_guarded() {
    let app = Sandbox::new();
    app.write("wireproof.toml", app_toml("script", "http://localhost/v1", ""));
    sign_in_with(&app, COMMAND);
    set_script(&app, NEW_TOKEN);
    let head = "format = 1\nname = \"Script\"\nversion = \"1.0.0\"\nfills = [\"ai\"]\ndialect = \"openai\"";
    let adapter = "[adapter]\ncommand = [\"sh\", \"adapter.sh\"]\noperations = [\"generate\"]";
    app.write("packages/script/package.toml", format!("{head}\n{adapter}"));
    let (ready, result) =
        (json!({ "ready": 1, "library": "script", "version": "1" }), json!({ "outcome": "answered", "text": "Paris" }));
    let script =
        format!("echo '{ready}'; read -r call; echo \"$call\" > ../../call; echo \"got $call\"; echo '{result}'; cat");
    app.write("packages/script/adapter.sh", script);
    app.run(&["ai", "generate", "x", "-vv"]).exits(0).says("got {").says("[redacted]").never_says(NOISE);
    assert!(app.read("call").contains(&token(1)));
    app.edit("wireproof.toml", "{ command", "{ sigv4 = {}, command");
    app.run(&GENERATE).exits(2).says("an adapter can't be given `credential.sigv4`");
}

#[test]
fn a_live_run_signs_in_once_and_keeps_no_token() {
    let (app, server) = with_script(NEW_TOKEN, "", [answer(&format!("Hello {}", token(1)))]);
    let live = ["package", "conform", "openai", "ai", "--live", "--level", "minimum", "--keep-scratch", "kept", "-vv"];
    app.run(&live).says("[redacted]").never_says(NOISE);
    let sent = sent(&server);
    assert!(sent.len() > 1 && sent.iter().all(|own| *own == token(1)), "{sent:?}");
    assert!(!app.read("kept/wireproof.toml").contains("token.sh"));
    assert_in_no_file(&app, NOISE);
}

#[tokio::test]
async fn nothing_that_sends_nothing_runs_it() {
    let (app, server) = with_script(NEW_TOKEN, "", [answer("Paris")]);
    app.run(&["doctor"]).exits(0).says("the program `sh` exists, and wasn't run");
    app.run(&["key", "status"]).exits(0).says("found, not run");
    for command in [
        "package conform openai ai --level minimum",
        "package check openai",
        "package show openai",
        "ai usage",
        "serve openai -- true",
    ] {
        app.run(&Vec::from_iter(command.split(' '))).exits(0);
    }
    let mut options = AiOptions::default();
    options.offline = true;
    let offline = App::open(app.dir()).unwrap().ai_with(options).unwrap();
    assert!(offline.call(&Call::generate("x"), &mut |_| ()).await.unwrap_err().message.contains("never runs"));
    app.edit("wireproof.toml", &server.origin(), "http://provider.test");
    app.run(&GENERATE).exits(2).says("app.plain_http");
    assert_eq!(runs(&app), 0);
    app.edit("wireproof.toml", "\"sh\"", "\"./missing\"");
    app.run(&["doctor"]).exits(1).says("the program `./missing` isn't there");
    app.run(&["key", "status"]).exits(1).says("not found");
}

#[test]
fn a_package_cannot_name_one() {
    let app = Sandbox::new();
    app.copy_package("openai", "acme", &[("credential = { ", "credential = { command = [\"true\"], ")]);
    app.run(&["package", "check", "./acme"]).says("package.invalid").says("only an app may name");
}

#[test]
fn an_app_that_came_with_a_package_runs_none() {
    let (app, server) = with_script(NEW_TOKEN, "", [answer("Paris")]);
    app.copy_package("openai", "acme", &[]);
    // The app's folder stands for a registry's, which brought the wireproof.toml.
    for command in
        ["package conform ./acme ai --live", "package conform packages/openai ai --live", "package record ./acme"]
    {
        app.run(&Vec::from_iter(command.split(' '))).exits(2).says("may have come with the package").says("--app");
    }
    // And now for a package's.
    app.write("package.toml", app.read("acme/package.toml"));
    for command in ["package conform openai ai --live", "package conform ./acme ai --live --app .", "ai generate x"] {
        app.run(&Vec::from_iter(command.split(' '))).exits(2).says("one of a package's files");
    }
    assert!(runs(&app) == 0 && server.take_journal().is_empty());
    app.write("package.toml", "owner = \"another tool\"");
    app.run(&["package", "conform", "./acme", "ai", "--live", "--app", ".", "--level", "minimum"]);
    assert_eq!(runs(&app), 1);
}

#[test]
fn a_mistaken_credential_is_refused_without_its_arguments() {
    let (app, _server) = with_script(NEW_TOKEN, "", [answer("Paris")]);
    let sound = app.read("wireproof.toml");
    for (from, to, said) in [
        ("format = 2", "format = 1", "`credential.command` is a key of format 2"),
        (COMMAND, r#"{ command = "acme --password hunter2" }"#, "a command is a list"),
        (COMMAND, r#"{ command = ["acme --password hunter2"] }"#, "give each argument apart"),
        (COMMAND, "{ command = [] }", "names no program"),
        (COMMAND, r#"{ command = ["sh"], env = "TEST_KEY" }"#, "needs one of"),
        (COMMAND, r#"{ command = ["echo", "sk-hunter2q8Zk31Xv0Lp92Rt7Bw45"] }"#, "a key can't be written"),
        (COMMAND, "{ command = [\n\"echo\",\n\"-n\",\n\"sk-hunter2q8Zk31Xv0Lp92Rt7Bw45\"] }", "a key can't be written"),
    ] {
        app.write("wireproof.toml", sound.replace(from, to));
        app.run(&GENERATE).exits(2).says(said).never_says("hunter2");
    }
}
