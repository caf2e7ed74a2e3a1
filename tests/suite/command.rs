//! `package conform` as a process: names, exit codes, JSON, and what it leaves alone.

use std::net::TcpListener;

use serde_json::json;

use crate::support::{KEY, Sandbox};

fn conform(sandbox: &Sandbox, package: &str, flags: &[&str]) -> crate::support::Run {
    sandbox.run(&[&["package", "conform", package, "ai"], flags].concat())
}

#[test]
fn every_spelling_finds_the_package_in_an_app_and_outside_one() {
    let in_app = Sandbox::app("openai", "http://127.0.0.1:1", "");
    let digest = conform(&Sandbox::new(), "openai", &["--json", "--level", "minimum"]).json()["digest"].clone();
    for (sandbox, paths) in [(Sandbox::new(), &[][..]), (in_app, &["packages/openai", "./packages/openai/"][..])] {
        for spelling in ["openai", "OpenAi", "OPENAI", "openai@1.0.0"].iter().chain(paths) {
            let report = conform(&sandbox, spelling, &["--json", "--level", "minimum"]).exits(0).json();
            assert_eq!(
                (&report["package"], &report["digest"], &report["conforms"]),
                (&json!("openai"), &digest, &json!(true))
            );
        }
    }
}

#[test]
fn a_package_is_found_as_dot_whatever_its_folder_is_called() {
    for folder in ["my pkg", ".hidden", "a@b"] {
        let sandbox = Sandbox::new();
        sandbox.copy_package("anthropic", folder, &[]);
        let output = sandbox
            .command(&["package", "conform", ".", "ai", "--json"])
            .current_dir(sandbox.path(folder))
            .output()
            .unwrap();
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!((&report["package"], &report["conforms"]), (&json!(folder), &json!(true)), "{report}");
    }
}

#[test]
fn an_offline_run_reaches_no_host_and_changes_nothing_in_the_app() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let provider = crate::live::provider("openai", |script, _| script);
    let sandbox = Sandbox::app("openai", &provider.origin(), "").env("HTTP_PROXY", &address).env("OPENAI_API_KEY", KEY);
    sandbox.run(&["ai", "generate", "Fill the ledger"]).exits(0);
    sandbox.edit("wireproof.toml", &provider.origin(), &address);
    let before = sandbox.files();
    let run = conform(&sandbox, "openai", &["-vv"]).exits(0).says("model some-model");
    run.never_says(KEY);
    assert!(before == sandbox.files(), "the app or the temporary folder changed");
    listener.set_nonblocking(true).unwrap();
    assert_eq!(listener.accept().unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
}

#[test]
fn the_report_has_the_contracts_members_and_the_same_bytes_each_time() {
    let sandbox = Sandbox::new();
    sandbox.copy_package("anthropic", "acme", &[("\"@.output_tokens\"", "\"@.input_tokens\"")]);
    let (first, second) = (conform(&sandbox, "./acme", &["--json"]).exits(1), conform(&sandbox, "./acme", &["--json"]));
    assert_eq!(first.stdout, second.stdout);
    let report = first.json();
    let head = json!({
        "format": 1, "package": "acme", "version": "1.0.0", "capability": "ai", "against": "recordings", "host": null,
        "conforms": false, "declared_level": "strict", "tested_level": "strict", "verified_level": null,
    });
    head.as_object().unwrap().iter().for_each(|(name, value)| assert_eq!(report.get(name), Some(value), "{name}"));
    assert!(report.get("ran_at").is_none() && report["evidence"]["authored"].as_u64() > Some(4));
    let cases: Vec<_> = report["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| format!("{} {}", case["case"], case["state"]).replace('"', ""))
        .collect();
    assert_eq!(
        cases,
        [
            "typed_answer passed",
            "refusal passed",
            "cut_off passed",
            "stream passed",
            "embedding skipped",
            "usage failed"
        ]
    );
    for check in report["checks"].as_array().unwrap() {
        let on_failure = ["expected", "actual", "remedy"].map(|name| check.get(name).is_some());
        assert_eq!(on_failure, [check["state"] == "failed"; 3], "{check}");
    }
}

#[test]
fn each_way_not_to_run_has_its_code() {
    let sandbox = Sandbox::new();
    sandbox.copy_package("openai", "broken", &[("answer =", "anwser =")]);
    sandbox.copy_package("openai", "unreadable", &[]);
    sandbox.write("unreadable/recordings/stream.json", "{ \"format\": 2 }");
    sandbox.write(
        "store/package.toml",
        "format = 1\nname = \"Store\"\nversion = \"1.0.0\"\nfills = [\"storage\"]\n[storage]\nsize = 1\n",
    );
    let runs: [(&[&str], i32, &str); 10] = [
        (&["opnai", "ai"], 2, "cli.package_arguments"),
        (&["openai@9.0.0", "ai"], 2, "cli.package_arguments"),
        (&["openai", "storage"], 2, "cli.package_arguments"),
        (&["./store", "ai"], 2, "cli.package_arguments"),
        (&["./store", "storage"], 2, "toolchain.not_built_yet"),
        (&["./broken", "ai"], 1, "conform.failed"),
        (&["./unreadable", "ai"], 1, "conform.failed"),
        (&["openai", "ai", "--only", "ai.nothing.here"], 2, "cli.usage"),
        (&["openai", "ai", "--only", "ai.stream.crlf", "--level", "minimum"], 2, "cli.usage"),
        (&["openai", "ai", "--save"], 2, "cli.package_arguments"),
    ];
    for (words, exit, code) in runs {
        let document = sandbox.run(&[&["package", "conform", "--json"], words].concat()).exits(exit).json();
        assert_eq!((&document["ok"], &document["error"]["code"]), (&json!(false), &json!(code)), "{words:?}");
    }
}

#[test]
fn files_with_a_bom_and_crlf_give_the_same_report() {
    let sandbox = Sandbox::new();
    sandbox.copy_package("gemini", "unix/acme", &[]);
    for (file, bytes) in wireproof::shelf().find("gemini").unwrap().unwrap().files().iter() {
        sandbox.write(
            &format!("windows/acme/{file}"),
            format!("\u{feff}{}", String::from_utf8_lossy(bytes).replace('\n', "\r\n")),
        );
    }
    assert_eq!(
        conform(&sandbox, "windows/acme", &["--json"]).exits(0).stdout,
        conform(&sandbox, "unix/acme", &["--json"]).stdout
    );
}

#[test]
fn a_recordings_text_never_reaches_the_terminal_as_control_codes() {
    let sandbox = Sandbox::new().env("CLICOLOR_FORCE", "1");
    sandbox.copy_package("openai", "acme", &[]);
    sandbox.edit("acme/recordings/cut_off.json", "\"length\"", "\"\\u001b]0;owned\\u0007\\u009b2J\"");
    conform(&sandbox, "./acme", &["-v"])
        .exits(1)
        .says("owned")
        .never_says("\u{1b}]")
        .never_says("\u{9b}")
        .never_says("\u{7}");
}

#[test]
fn explain_tells_a_check_and_suggests_the_nearest() {
    let sandbox = Sandbox::new();
    sandbox.run(&["package", "conform", "--explain", "ai.stream.crlf"]).exits(0).says("standard").says("CRLF");
    sandbox.run(&["package", "conform", "--explain", "ai.stream.clrf"]).exits(2).says("did you mean `ai.stream.crlf`?");
    let all = sandbox.run(&["package", "conform", "--explain", "*", "--json"]).exits(0).json();
    assert_eq!(all["checks"].as_array().unwrap().len(), wireproof_suite::catalogue().count());
}

#[cfg(unix)]
#[test]
fn ctrl_c_and_a_closed_terminal_leave_no_scratch_folder() {
    crate::support::interrupts().into_iter().for_each(interrupt);
}

#[cfg(unix)]
fn interrupt(signal: &str) {
    // A provider that never answers holds the run still, with its scratch app laid out.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let sandbox = Sandbox::app("openai", &format!("http://{}", listener.local_addr().unwrap()), "");
    let child = sandbox.command(&["package", "conform", "openai", "ai", "--live"]).spawn().unwrap();
    let _held = listener.accept().unwrap();
    assert_eq!(std::fs::read_dir(sandbox.temp_dir()).unwrap().count(), 1);
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &format!("kill {signal} {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
    assert_eq!(std::fs::read_dir(sandbox.temp_dir()).unwrap().count(), 0);
}
