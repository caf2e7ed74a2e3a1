//! The bundled packages against captured traffic, in the folder that `WIREPROOF_SHARED` names.

use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value, json};
use wireproof_fake_server::HttpReply;
use wireproof_mapping::{Call, Operation};

use crate::bundled::{NAMES, package};
use crate::captures::{self, Capture};
use crate::levels::assert_strict;
use crate::support::{Run, Sandbox, scripted};

/// Only tells a hang from an end.
const PATIENCE: Duration = Duration::from_secs(120);

fn call(operation: Operation) -> Call {
    let mut call = Call::embed(["one"]).model("m");
    call.op = operation;
    call
}

/// Imports a capture into the copy of a package at `./NAME`, and gives it the capture's own `expect`.
fn import(sandbox: &Sandbox, name: &str, capture: &Capture) {
    let operation = serde_json::from_value(capture.exchange["expect"]["kind"].clone()).unwrap();
    let path = package(name).mapping().unwrap().request(&call(operation)).unwrap().path;
    let har = format!("{}.har", capture.name);
    sandbox.write(&har, capture.har(&path));
    let report = sandbox.run(&["package", "import", &format!("./{name}"), &har, "--json"]).exits(0).json();
    let imported = &report["imported"][0];
    assert_eq!(imported["operation"], json!(operation), "{}: {report:#}", capture.name);
    let file = format!("{name}/{}", imported["file"].as_str().unwrap());
    let mut recording: Value = serde_json::from_str(&sandbox.read(&file)).unwrap();
    recording["expect"] = capture.expect();
    sandbox.write(&file, recording.to_string());
}

#[test]
#[ignore = "needs the captured traffic"]
fn every_package_stays_strict_with_its_graded_captures_imported() {
    let captures = captures::all();
    for name in NAMES.into_iter().filter(|name| captures.iter().any(|capture| capture.package() == Some(name))) {
        let sandbox = Sandbox::new();
        sandbox.copy_package(name, name, &[]);
        captures.iter().filter(|capture| capture.package() == Some(name)).for_each(|one| import(&sandbox, name, one));
        let report = assert_strict(&sandbox, &format!("./{name}"));
        assert!(report["evidence"].to_string().contains("imported"), "{name}");
    }
}

#[test]
#[ignore = "needs the captured traffic"]
fn a_host_that_counts_reasoning_apart_fails_on_usage_arithmetic() {
    let mut captures = captures::all();
    captures.retain(|capture| capture.name.starts_with("openai-chat/xai-") && capture.name.contains("-answered-"));
    assert!(!captures.is_empty());
    for capture in captures {
        let sandbox = Sandbox::new();
        sandbox.copy_package("openai-compatible", "openai-compatible", &[]);
        import(&sandbox, "openai-compatible", &capture);
        let report = sandbox.run(&["package", "conform", "./openai-compatible", "ai", "--json"]).exits(1).json();
        let check = report["checks"].as_array().unwrap().iter().find(|check| check["id"] == "ai.usage.arithmetic");
        assert_eq!(check.unwrap()["state"], "failed", "{}", capture.name);
        assert!(check.unwrap()["detail"].as_str().unwrap().contains("usage arithmetic"), "{check:?}");
    }
}

#[test]
#[ignore = "needs the captured traffic"]
fn an_ungraded_capture_ends_in_a_result_or_a_plain_error() {
    let captures = captures::all();
    let ungraded: Vec<_> = captures.iter().filter(|capture| capture.package().is_none()).collect();
    assert!(!ungraded.is_empty());
    let server = scripted([HttpReply::new(500)]);
    // Every package gets every capture: a host may speak another wire than its user thinks.
    for name in NAMES {
        let (app, package) = (Sandbox::app(name, &server.origin(), ""), package(name));
        for capture in &ungraded {
            let kind = &capture.exchange["expect"]["kind"];
            let operations = Operation::ALL.into_iter().filter(|one| kind.is_null() || kind == one.name());
            for operation in operations.filter(|operation| package.offers(*operation)) {
                let reply = HttpReply::new(capture.status()).send(capture.body());
                server.set_responder(move |_: &_| reply.clone());
                let run = within_patience(&app, &["ai", operation.name(), "Hello", "--json"]);
                let last = run.json_lines().pop().unwrap_or_default();
                let has_ended = last["outcome"].is_string() || last["error"]["message"].is_string();
                assert!(matches!(run.code, Some(0 | 1)) && has_ended, "{name}, {}: {run:?}", capture.name);
            }
        }
    }
}

fn within_patience(app: &Sandbox, args: &[&str]) -> Run {
    let (mut command, (sender, receiver)) = (app.command(args), mpsc::channel());
    std::thread::spawn(move || sender.send(command.output().unwrap()));
    receiver.recv_timeout(PATIENCE).expect("the command hangs").into()
}
