//! What the index, the badges and the pages say, and the gate.

use super::*;

fn states(entry: &Value, list: &str) -> Vec<String> {
    entry[list].as_array().unwrap().iter().map(|one| one["state"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn every_folder_is_listed_for_what_it_is() {
    let sandbox = Sandbox::new();
    sandbox.copy_package("anthropic", "all/anthropic", &[]);
    sandbox.copy_package("openai", "all/wrong", &[MISREADS_CUT_OFF]);
    sandbox.write("all/garbled/package.toml", "format = 1\nnmae = 3\n");
    sandbox.write("all/empty/notes.txt", "");
    sandbox.write("all/code/package.toml", adapter(&["no-such-program"]));
    sandbox.write("all/.git/HEAD", "");
    sandbox.write("all/README.md", "");

    let printed = build(&sandbox, &["--json"]).exits(0).json();
    let index = read_json(&sandbox, "site/index.json");
    assert_eq!((&index["format"], &index["packages"]), (&json!(1), &printed["packages"]));
    let listed: Vec<_> =
        index["packages"].as_array().unwrap().iter().map(|e| json!([e["name"], e["status"]])).collect();
    let expected = json!([
        ["anthropic", "conforms"],
        ["code", "not_run"],
        ["empty", "broken"],
        ["garbled", "broken"],
        ["wrong", "fails"]
    ]);
    assert_eq!(json!(listed), expected);

    let good = entry(&sandbox, "anthropic");
    assert_eq!(states(&good, "cases"), ["passed", "passed", "passed", "passed", "skipped", "passed"]);
    assert_eq!(states(&good, "levels"), ["passed", "skipped", "skipped"]);
    assert!(sandbox.read("site/badges/anthropic.svg").contains("minimum; authored; skipped embedding"));
    let page = sandbox.read("site/packages/anthropic.html");
    assert!(page.contains(good["digest"].as_str().unwrap()) && page.contains("ai.typed_answer."));
    let alone = sandbox.run(&["package", "conform", "all/anthropic", "ai", "--level", "minimum", "--json"]).json();
    assert_eq!(read_json(&sandbox, "site/reports/anthropic.json"), alone);

    assert_eq!(states(&entry(&sandbox, "wrong"), "levels"), ["failed", "skipped", "skipped"]);
    assert!(sandbox.read("site/badges/wrong.svg").contains("t conform"));
    assert!(entry(&sandbox, "garbled")["problem"].as_str().unwrap().starts_with("garbled/package.toml:2: "));
    let here = sandbox.dir().display().to_string();
    assert!(sandbox.files().values().all(|bytes| !String::from_utf8_lossy(bytes).contains(&here)));
    assert_eq!(std::fs::read_dir(sandbox.temp_dir()).unwrap().count(), 0);
}

#[test]
fn a_package_is_run_at_its_declared_level() {
    let sandbox = Sandbox::new();
    sandbox.copy_package("openai", "all/modest", &[AT_MINIMUM]);
    sandbox.copy_package("openai", "all/openai", &[]);
    let run = sandbox.run(&["registry", "build", "all", "--out", "site", "--require", "strict"]);
    run.exits(1).says("modest: strict is required, and it was run at minimum").says("1 of 2 below --require strict");
    assert_eq!(entry(&sandbox, "openai")["verified_level"], "strict");
    assert_eq!(entry(&sandbox, "openai")["unmet"], json!([]));
}

#[test]
fn the_gate_lets_nothing_through_without_a_verdict() {
    let sandbox = Sandbox::new();
    sandbox.copy_package("openai", "all/openai", &[]);
    build(&sandbox, &["--require", "minimum,authored"]).exits(0);
    build(&sandbox, &["--require", "recorded"]).exits(1).says("recorded evidence is required, and its own is authored");
    build(&sandbox, &["--require", "strcit"]).exits(2).says("did you mean `strict`?");

    sandbox.copy_package("openai", "all/wrong", &[MISREADS_CUT_OFF, ONLY_AI]);
    sandbox.write("all/code/package.toml", adapter(&["no-such-program"]));
    sandbox.write("all/garbled/package.toml", "[");
    assert_eq!(build(&sandbox, &["--require", "minimum", "--json"]).exits(1).json()["ok"], false);
    for (name, reason) in [("wrong", "it doesn't conform"), ("code", "it was not run"), ("garbled", "it is broken")] {
        assert_eq!(entry(&sandbox, name)["unmet"], json!([reason]));
    }
}

#[test]
fn saved_reports_change_no_verdict_and_a_live_one_is_a_claim_while_its_digest_matches() {
    let sandbox = Sandbox::new();
    sandbox.copy_package("openai", "all/wrong", &[MISREADS_CUT_OFF]);
    save_live_claim(&sandbox, "all/wrong");
    sandbox.write("all/wrong/conformance/offline.json", sandbox.read("all/wrong/conformance/live.json"));
    edit_json(&sandbox, "all/wrong/conformance/offline.json", |report| report["against"] = json!("recordings"));
    sandbox.write("all/wrong/conformance/junk.json", "{");
    // The same digest under another name.
    sandbox.copy_package("openai", "all/twin", &[MISREADS_CUT_OFF]);
    sandbox.write("all/twin/conformance/live.json", sandbox.read("all/wrong/conformance/live.json"));

    build(&sandbox, &[]).exits(0);
    let listed = entry(&sandbox, "wrong");
    assert_eq!(listed["status"], "fails");
    assert_eq!(listed["live_claims"].as_array().unwrap().len(), 1);
    assert_eq!(listed["live_claims"][0]["ran_at"], "2026-03-04T05:06:07Z");
    assert!(sandbox.read("site/index.html").contains("Publisher's claim: conforms, live on <time>2026-03-04"));
    assert_eq!(entry(&sandbox, "twin")["live_claims"], json!([]));

    sandbox.write("all/wrong/README.md", "changed");
    build(&sandbox, &[]).exits(0);
    assert_eq!(entry(&sandbox, "wrong")["live_claims"], json!([]));
    let page = sandbox.read("site/packages/wrong.html");
    assert!(!page.contains("2026-03-04") && page.contains("has changed since it was saved"));
}

#[cfg(unix)]
#[test]
fn a_package_s_text_stays_text() {
    let sandbox = Sandbox::new();
    let name = "-<i>\"a&b\u{1}\u{202e}";
    let text = (r#"publisher = "wireproof""#, r#"publisher = "<i>\u0007\uFFFF</i>""#);
    sandbox.copy_package("openai", &format!("all/{name}"), &[text, AT_MINIMUM]);
    build(&sandbox, &["--title", "<i>Ours"]).exits(0).never_says("\u{1}");
    let listed = entry(&sandbox, name);
    assert_eq!(listed["status"], "conforms");
    for file in ["index.html", listed["page"].as_str().unwrap(), listed["badge"].as_str().unwrap()] {
        let markup = sandbox.read(&format!("site/{file}"));
        assert!(markup.contains("-&#60;i&#62;&#34;a&#38;b\u{fffd}\u{fffd}"), "{markup}");
        assert!(!markup.contains("<i>") && !markup.contains(['\u{1}', '\u{7}', '\u{202e}', '\u{ffff}']), "{markup}");
    }
}

#[cfg(unix)]
#[test]
fn an_adapter_starts_only_when_asked_and_one_that_hangs_stops_nothing_else() {
    let sandbox = Sandbox::new();
    let noted = sandbox.path("pid");
    let script = format!("echo $$ > '{}'; exec sleep 600", noted.display());
    sandbox.write("all/hangs/package.toml", adapter(&["sh", "-c", &script]));
    sandbox.copy_package("openai", "all/openai", &[ONLY_AI]);
    build(&sandbox, &[]).exits(0).says("adapters were not run");
    assert!(!noted.exists());

    build(&sandbox, &["--run-adapters", "--timeout", "5", "--jobs", "1"]).exits(0);
    assert_eq!(entry(&sandbox, "hangs")["problem"], "its run was stopped at the limit of 5 s");
    assert_eq!(entry(&sandbox, "openai")["status"], "conforms");
    let state = std::fs::read_to_string(format!("/proc/{}/stat", sandbox.read("pid").trim())).unwrap_or_default();
    assert!(!state.contains("(sleep) S"), "the adapter still runs: {state}");
    assert_eq!(std::fs::read_dir(sandbox.temp_dir()).unwrap().count(), 0);
}

#[cfg(unix)]
#[tokio::test]
async fn a_worker_that_crashes_or_ignores_its_deadline_is_listed_as_broken() {
    let sandbox = Sandbox::new();
    sandbox.write("all/crashes/package.toml", "");
    sandbox.write("all/spins/package.toml", "");
    let mut options = wireproof_registry::Options::new(sandbox.path("all"), sandbox.path("site"));
    options.timeout = std::time::Duration::from_secs(2);
    let worker = |folder: &std::ffi::OsStr| {
        let mut command = std::process::Command::new("sh");
        command.args(["-c", if folder == "spins" { "exec sleep 600" } else { "exit 101" }]);
        command
    };
    let index = wireproof_registry::build(&options, worker, |_, _| {}).await.unwrap();
    let problems: Vec<_> = index.packages.iter().map(|entry| entry.problem.as_deref().unwrap()).collect();
    assert_eq!(
        problems,
        ["its run ended without a verdict (exit status: 101)", "its run was stopped at the limit of 2 s"]
    );
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_registry_is_not_followed() {
    let sandbox = Sandbox::new();
    sandbox.copy_package("openai", "private", &[]);
    sandbox.write("all/README.md", "");
    std::os::unix::fs::symlink(sandbox.path("private"), sandbox.path("all/linked")).unwrap();
    build(&sandbox, &[]).exits(0).says("a link that leaves the registry");
    assert_eq!(entry(&sandbox, "linked")["digest"], Value::Null);
}
