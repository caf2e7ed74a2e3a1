//! `doctor`.

use wireproof_fake_server::HttpReply;

use super::support::{KEY, scripted};
use super::*;

const HOST: &str = "http://127.0.0.1:9/v1";

/// Each finding as `state topic subject`.
fn findings(sandbox: &Sandbox, code: i32) -> Vec<String> {
    let document = sandbox.run(&["doctor", "--json"]).exits(code).never_says(KEY).json();
    assert_eq!(document["ok"], code == 0);
    let words = |finding: &Value| ["state", "topic", "subject"].map(|key| finding[key].as_str().unwrap()).join(" ");
    document["findings"].as_array().unwrap().iter().map(words).collect()
}

#[track_caller]
fn assert_finds(sandbox: &Sandbox, code: i32, wanted: &[&str]) {
    let found = findings(sandbox, code);
    assert!(wanted.iter().all(|one| found.iter().any(|own| own == one)), "{found:#?}");
}

#[test]
fn a_healthy_app_passes_and_nothing_is_sent_or_written() {
    let provider = scripted([HttpReply::new(500)]);
    let sandbox = Sandbox::app("openai", &provider.origin(), "");
    let before = sandbox.files();
    let expected = [
        "app wireproof.toml",
        "lock openai",
        "connection provider",
        "key provider",
        "ai provider",
        "suite openai",
        "suite openai",
        "suite openai",
    ];
    assert_eq!(findings(&sandbox, 0), expected.map(|finding| format!("passed {finding}")));
    sandbox.run(&["doctor", "-vv"]).exits(0).says("no problems · no warnings").never_says(KEY);
    assert!(provider.take_journal().is_empty());
    assert!(sandbox.files() == before);
}

#[test]
fn one_fault_hides_no_other() {
    let sandbox = Sandbox::app("openai", HOST, "").env("TEST_KEY", "");
    sandbox.run(&["package", "add", "anthropic"]).exits(0);
    sandbox.write("packages/anthropic/README.md", "changed");
    sandbox.copy_package("openai", "packages/mine", &[MISREADS_CUT_OFF, ONLY_AI, ("\"OpenAi\"", "\"Mine\"")]);
    let wanted = ["failed lock anthropic", "failed connection provider", "failed suite mine", "passed suite openai"];
    assert_finds(&sandbox, 1, &wanted);
    sandbox.run(&["doctor"]).exits(1).says("TEST_KEY").says("has changed since it was pinned").says("3 problems");
}

#[test]
fn broken_files_are_findings() {
    let sandbox = Sandbox::app("openai", HOST, "ca_file = \"gone.pem\"");
    assert_finds(&sandbox, 1, &["failed connection provider"]);
    sandbox.write("gone.pem", "no certificate");
    sandbox.write(".wireproof/ledger.sqlite", "no database");
    assert_finds(&sandbox, 1, &["failed connection provider", "failed ledger usage"]);
    sandbox.write("wireproof.lock", "[");
    assert_finds(&sandbox, 1, &["failed lock wireproof.lock", "skipped connection provider"]);
    sandbox.write("wireproof.toml", "format = 1\n[conections]\n");
    assert_eq!(findings(&sandbox, 1), ["failed app wireproof.toml"]);
}

#[test]
fn a_saved_report_goes_stale_when_its_package_changes() {
    let sandbox = Sandbox::app("anthropic", HOST, "");
    sandbox.copy_package("openai", "packages/mine", &[]);
    save_live_claim(&sandbox, "packages/mine");
    sandbox.run(&["package", "conform", "mine", "ai", "--save"]).exits(0);
    assert_finds(&sandbox, 0, &["passed report mine"]);
    sandbox.write("packages/mine/README.md", "changed");
    assert_finds(&sandbox, 0, &["warning report mine"]);
    sandbox.run(&["doctor", "-q"]).says("conformance/live.json: stale").says("ai --live --save").says("ai --save");
}

#[test]
fn an_adapter_is_started_only_when_asked() {
    let sandbox = Sandbox::new();
    sandbox.write("package.toml", adapter(&["no-such-program"]));
    assert_eq!(findings(&sandbox, 0), ["skipped app wireproof.toml", "skipped suite work"]);
    sandbox.run(&["doctor", "--run-adapters"]).exits(1).says("no-such-program");
}
