//! What a newcomer types first, and is told.

use crate::support::{KEY, Sandbox};

#[test]
fn a_verb_in_the_wrong_place_is_told_its_commands() {
    let sandbox = Sandbox::new();
    for args in [&["conform"][..], &["conform", "openai", "ai"], &["help", "conform"], &["ai", "conform"]] {
        sandbox.run(args).exits(2).says("`wireproof package conform` or `wireproof endpoint conform`");
    }
    sandbox.run(&["package", "serve"]).exits(2).says("did you mean `wireproof serve`?");
    sandbox.run(&["inspect"]).exits(2).never_says("registry inspect");
}

#[test]
fn a_missing_capability_is_told_those_that_the_package_fills() {
    let sandbox = Sandbox::new();
    let run = sandbox.run(&["package", "conform", "openai"]).exits(2).says("cli.usage");
    run.says("ai, tools, media").says("`wireproof package conform openai ai`");
    sandbox.run(&["package", "conform", "voyage"]).exits(2).says("voyage fills: ai").never_says("tools");
    sandbox.run(&["package", "conform", "tools", "openai"]).exits(2).says("package conform PACKAGE tools");
}

#[test]
fn a_command_without_its_dashes_is_told_of_them() {
    let sandbox = Sandbox::new();
    sandbox.run(&["serve", "openai", "pytest"]).exits(2).says("`wireproof serve openai -- pytest`");
    sandbox.run(&["serve", "openai", "./run.sh", KEY]).exits(2).says("openai -- ./run.sh …").never_says(KEY);
    sandbox.run(&["serve", "openai", "pytest", "-k", "x"]).exits(2).says("put `--` before");
    let endpoint = ["endpoint", "conform", "openai", "ai", "--model", "m", "--host", "http://127.0.0.1:1", "node"];
    sandbox.run(&endpoint).exits(2).says("put `--` before");
    sandbox.run(&["serve", "opnai"]).exits(2).says("did you mean `openai`?").never_says("`--`");
    sandbox.run(&["serve", "nothing", "--", "true"]).exits(2).never_says("`--`");
}

#[test]
fn a_pinned_package_is_listed_once() {
    let app = Sandbox::new();
    app.run(&["init", "--package", "gemini"]).exits(0);
    let table = app.run(&["package", "list"]).exits(0).stdout;
    let rows = Vec::from_iter(table.lines().filter(|row| row.starts_with("gemini ")));
    assert!(matches!(rows[..], [row] if row.contains("pinned")), "{table}");
}

#[test]
fn version_is_a_command_too() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run(&["version"]).exits(0).stdout, sandbox.run(&["--version"]).stdout);
    assert_eq!(sandbox.run(&["version", "--json"]).exits(0).json()["version"], env!("CARGO_PKG_VERSION"));
}

#[test]
fn help_has_examples_in_each_format() {
    let (sandbox, example) = (Sandbox::new(), "wireproof package show anthropic");
    for args in [&["package", "show", "-h"][..], &["help", "package", "show"], &["help", "--format", "md"]] {
        sandbox.run(args).exits(0).says(example);
    }
    assert_eq!(sandbox.run(&["help", "package", "show", "--json"]).json()["examples"][0]["command"], example);
}

#[test]
fn a_mark_that_matches_a_whole_answer_is_the_line_that_is_blamed() {
    let sandbox = Sandbox::new();
    let swapped = [(r#"equals = "length""#, r#"equals = "stop""#), (r#"normal = ["stop""#, r#"normal = ["length""#)];
    sandbox.copy_package("openai", "acme", &swapped);
    for check in ["ai.typed_answer.recorded", "ai.stream.recorded", "ai.recordings.expect"] {
        let run = sandbox.run(&["package", "conform", "./acme", "ai", "--only", check]).exits(1);
        run.says("| cut_off_when = ").never_says("refused_when");
    }
}

#[test]
fn a_known_failure_on_a_misspelt_dialect_gets_a_note() {
    let sandbox = Sandbox::new();
    let listed = "[[known_failures]]\nid = \"ai.errors.in_body\"\ndialect = \"opnai\"\nreason = \"Why.\"\n[provider]";
    sandbox.copy_package("openai", "acme", &[("[provider]", listed)]);
    sandbox.run(&["package", "conform", "./acme", "ai", "--only", "ai.errors.in_body"]).says("for the dialect `opnai`");
}

#[test]
fn a_url_for_a_dialect_is_told_what_is_wanted() {
    let gateway = "endpoint conform openai --host http://127.0.0.1:1 --model m --upstream-port 2 --upstream";
    let arguments = Vec::from_iter(gateway.split(' ').chain(["http://127.0.0.1:2/v1"]));
    Sandbox::new().run(&arguments).exits(2).says("the name of a provider's API");
}
