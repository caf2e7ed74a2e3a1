//! `serve … -- COMMAND`. The command under test is mostly `wireproof ai`, whose app reads the SDK variables.

use wireproof::serve::Server;

use crate::support::{BINARY, KEY, Run, Sandbox, app_toml};

/// An app that finds its host and key as an SDK does, with a real key in the environment.
fn app() -> Sandbox {
    let sandbox = Sandbox::new().env("OPENAI_API_KEY", KEY);
    let toml = app_toml("openai", "HOST", "").replace("\"HOST\"", "{ env = \"OPENAI_BASE_URL\" }");
    sandbox.write("wireproof.toml", toml.replace("TEST_KEY", "OPENAI_API_KEY"));
    sandbox.run(&["package", "add", "openai"]).exits(0);
    sandbox
}

fn serve(sandbox: &Sandbox, flags: &[&str], command: &[&str]) -> Run {
    sandbox.run(&[&["serve", "openai"], flags, &["--"], command].concat())
}

fn tapes(sandbox: &Sandbox) -> Vec<String> {
    let files = sandbox.files().into_iter().filter(|(path, _)| path.starts_with(sandbox.path("tapes")));
    files.map(|(_, bytes)| String::from_utf8(bytes).unwrap()).collect()
}

#[test]
fn the_command_gets_the_host_and_its_exit_code_is_passed_on() {
    let sandbox = app();
    assert_eq!(serve(&sandbox, &[], &[BINARY, "ai", "generate", "Hi"]).exits(0).stdout, "Hello from wireproof.\n");
    serve(&sandbox, &["--case", "refusal"], &[BINARY, "ai", "generate", "Hi"]).exits(1);
    serve(&sandbox, &[], &["no-such-program-here"]).exits(2).says("can't run no-such-program-here");
    let json = serve(&sandbox, &["--json"], &[BINARY, "--version"]).exits(0);
    assert!(json.json()["host"].is_string() && json.stderr.contains("wireproof "));
}

#[test]
fn a_run_is_recorded_with_the_real_key_and_replayed_without_it() {
    let (sandbox, provider) = (app(), Server::package("openai").unwrap());
    provider.queue(serde_json::json!({ "text": format!("Your key is {KEY}, they say") })).unwrap();
    let stream = [BINARY, "ai", "stream", "Hi"];
    serve(&sandbox, &["-vv", "--record", "tapes", "--upstream", provider.host()], &stream)
        .exits(0)
        .says("0 replayed, 1 recorded")
        .never_says(KEY);
    drop(provider);
    // Only a proxy that was sent the real key could know to remove it.
    let replayed = serve(&sandbox, &["--replay", "tapes"], &stream).exits(0).says("1 replayed, 0 recorded");
    assert_eq!(replayed.stdout, "Your key is {key}, they say\n");

    let changed = serve(&sandbox, &["--replay", "tapes"], &[BINARY, "ai", "stream", "Ho"]).exits(1);
    changed.says("$.messages[0].content: recorded \"Hi\", sent \"Ho\"");
}

#[test]
fn a_failed_command_changes_no_recording() {
    let (sandbox, provider) = (app(), Server::package("openai").unwrap());
    let record =
        || serve(&sandbox, &["--record", "tapes", "--upstream", provider.host()], &[BINARY, "ai", "generate", "Hi"]);
    record().exits(0);
    let good = tapes(&sandbox);
    provider.queue(serde_json::json!({ "case": "cut_off" })).unwrap();
    record().exits(1).says("set aside: 1");
    std::fs::remove_dir_all(sandbox.path("tapes/.pending")).unwrap();
    assert_eq!((tapes(&sandbox), good.len()), (good, 1));
}

#[test]
fn a_command_that_never_reaches_the_recordings_fails() {
    let sandbox = Sandbox::new();
    serve(&sandbox, &["--replay", "."], &[BINARY, "--version"]).exits(1).says("without a request to this server");
    serve(&sandbox, &["--replay", ".", "--allow-bypass"], &[BINARY, "--version"]).exits(0);
}

#[cfg(unix)]
mod with_a_shell {
    use std::io::{Read, Write};

    use wireproof_fake_server::HttpReply;

    use super::*;
    use crate::client::{Serving, first_line};
    use crate::support::scripted;

    #[test]
    fn the_real_key_is_hidden_and_any_exit_is_passed_on() {
        let sandbox = app();
        assert_eq!(
            serve(&sandbox, &[], &["sh", "-c", "echo $OPENAI_API_KEY; exit 42"]).exits(42).stdout,
            "wireproof-dummy-key\n"
        );
        serve(&sandbox, &[], &["sh", "-c", "kill -9 $$"]).exits(137);
    }

    #[test]
    fn a_miss_fails_a_command_that_passes() {
        let sandbox = app();
        std::fs::create_dir(sandbox.path("tapes")).unwrap();
        let command = ["sh", "-c", "\"$0\" ai generate Hi; exit 0", BINARY];
        serve(&sandbox, &["--replay", "tapes"], &command).exits(1).says("error[serve.miss]: 1 request was neither");
    }

    #[test]
    fn a_client_that_ignores_the_base_url_is_stopped_and_fails_the_run() {
        let provider = scripted([HttpReply::new(200)]);
        let args = ["--replay", ".", "--", "sh", "-c", "echo $HTTPS_PROXY >&2; read -r line; exit 0"];
        let sandbox = Sandbox::new();
        let mut serving = Serving::start(&sandbox, &args);
        let proxy = first_line(serving.child.stderr.as_mut().unwrap());
        let mut stream = std::net::TcpStream::connect(proxy.strip_prefix("http://").unwrap()).unwrap();
        write!(stream, "CONNECT {} HTTP/1.1\r\n\r\n", provider.address()).unwrap();
        assert_eq!(first_line(stream), "HTTP/1.1 403 Forbidden");

        assert_eq!(serving.child.wait().unwrap().code(), Some(1));
        assert!(first_line(serving.child.stdout.as_mut().unwrap()).contains("tried to reach 127.0.0.1"));
        assert_eq!(provider.take_journal().len(), 0);
    }

    #[test]
    fn stopping_the_server_stops_the_command_and_its_children() {
        let args = ["openai", "--", "sh", "-c", "sleep 600 & trap 'echo tidied >&2; exit' TERM; echo ready >&2; wait"];
        let sandbox = Sandbox::new();
        let mut serving = Serving::start(&sandbox, &args);
        let mut stderr = serving.child.stderr.take().unwrap();
        assert_eq!(first_line(&mut stderr), "ready");
        std::process::Command::new("sh").args(["-c", &format!("kill {}", serving.child.id())]).status().unwrap();
        // The pipe ends only when no process holds it.
        let mut rest = String::new();
        stderr.read_to_string(&mut rest).unwrap();
        assert_eq!((rest.as_str(), serving.child.wait().unwrap().code()), ("tidied\n", Some(130)));
    }
}
