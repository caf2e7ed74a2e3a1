//! A dialect that isn't bundled: at a path, or held by the app.

use serde_json::{Value, json};

use crate::support::{Run, Sandbox, known_package};

/// `quill`, and beside it `mine`: the same mapping, which names `dialect`.
fn with_dialect(dialect: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_package("quill", "quill", &[]);
    sandbox.copy_package("quill", "mine", &[("[provider]", &format!("dialect = \"{dialect}\"\n[provider]"))]);

    sandbox
}

fn conform(sandbox: &Sandbox, flags: &[&str]) -> Run {
    sandbox.run(&[&["package", "conform", "./mine", "ai", "--level", "minimum"], flags].concat())
}

fn pinned(sandbox: &Sandbox, flags: &[&str]) -> (Value, Value) {
    let mut report = conform(sandbox, &[flags, &["--json"]].concat()).exits(0).json();
    let is_read = |check: &Value| check["id"] == "ai.dialect.cases" && check["state"] == "passed";
    assert!(report["checks"].as_array().unwrap().iter().any(is_read), "{report:#}");
    (report["dialect"].take(), report["dialect_digest"].take())
}

#[test]
fn a_path_starts_from_the_package_and_the_report_pins_what_was_there() {
    let sandbox = with_dialect("../quill");
    let before = pinned(&sandbox, &[]);
    assert_eq!(before, (json!("quill"), json!(known_package("quill").digest())));
    sandbox.edit("quill/package.toml", "A made-up wire", "Another");
    assert_ne!(pinned(&sandbox, &[]).1, before.1);

    sandbox.copy_package("quill", "elsewhere/other", &[]);
    assert_eq!(pinned(&sandbox, &["--dialect", "elsewhere/other"]), (json!("other"), before.1));
    for file in ["package.toml", "types.json", "recordings/cut_off.json", "recordings/typed_answer.json"] {
        sandbox.edit(&format!("quill/{file}"), "truncated", "clipped");
    }
    conform(&sandbox, &[]).exits(1).says("from the dialect quill");
}

#[test]
fn a_name_is_found_in_the_app_unless_it_is_a_bundled_one() {
    let sandbox = with_dialect("quill");
    conform(&sandbox, &[]).exits(1).says("there is no dialect `quill`").says("`../quill`").says("package.toml:");
    sandbox.write("wireproof.toml", "format = 1\n");
    sandbox.run(&["package", "add", "./quill"]).exits(0);
    assert_eq!(pinned(&sandbox, &[]).1, known_package("quill").digest());

    sandbox.copy_package("voyage", "voyage", &[("version = \"", "version = \"9")]);
    sandbox.run(&["package", "add", "./voyage"]).exits(0);
    let report = sandbox.run(&["package", "conform", "./voyage", "ai", "--level", "minimum", "--json"]).json();
    assert_eq!(report["dialect_digest"], known_package("voyage").digest());
}

#[test]
fn an_adapter_gets_no_verdict_from_a_dialect_that_is_missing_wrong_or_no_mapping() {
    let sandbox = Sandbox::new();
    let head = "format = 1\nname = \"Code\"\nversion = \"1.0.0\"\nfills = [\"ai\"]\ndialect = \"../quill\"\n";
    let adapter = format!("{head}[adapter]\ncommand = [\"no-such-program\"]\noperations = [\"generate\"]\n");
    sandbox.write("mine/package.toml", &adapter);
    conform(&sandbox, &[]).exits(1).says("there is no dialect at");
    sandbox.write("quill/package.toml", adapter);
    conform(&sandbox, &[]).exits(1).says("is no mapping");
    sandbox.copy_package("quill", "quill", &[("{ holds = \"$.truncated\" }", "{ holds = \"$.spent\" }")]);
    conform(&sandbox, &[]).exits(2).says("the dialect quill fails").says("no verdict");
}
