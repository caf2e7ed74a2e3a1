//! The screens as users see them.

use crate::support::{Run, Sandbox};

fn screen(run: Run) -> String {
    format!("exit {}\n--- stdout\n{}--- stderr\n{}", run.code.unwrap(), run.stdout, run.stderr)
}

fn on_copy(edits: &[(&str, &str)], words: &[&str]) -> String {
    let sandbox = Sandbox::new();
    sandbox.copy_package("openai", "acme", edits);
    screen(sandbox.run(words))
}

const CONFORM: [&str; 4] = ["package", "conform", "./acme", "ai"];

#[test]
fn passing() {
    insta::assert_snapshot!(screen(Sandbox::new().run(&["package", "conform", "openai", "ai"])));
}

#[test]
fn passing_with_a_skip() {
    insta::assert_snapshot!(screen(Sandbox::new().run(&["package", "conform", "anthropic", "ai"])));
}

#[test]
fn failing() {
    let wrong_word = [
        ("dialect = \"openai\"\n", ""),
        (
            "[{ at = \"$.choices[0].finish_reason\", equals = \"length\" }]",
            "[{ at = \"$.choices[0].finish_reason\", equals = \"tool_calls\" }]",
        ),
        (
            "\"$.choices[0].finish_reason\", normal = [\"stop\"], failed = [\"tool_calls\", ",
            "\"$.choices[0].finish_reason\", normal = [\"stop\", \"length\"], failed = [",
        ),
    ];
    insta::assert_snapshot!(on_copy(&wrong_word, &CONFORM));
}

#[test]
fn failing_to_load() {
    insta::assert_snapshot!(on_copy(&[("message.content", "message.contnet")], &CONFORM));
}

#[test]
fn failing_as_declared() {
    let known = "[[known_failures]]\nid = \"ai.stream.no_done_line\"\nreason = \"This host always sends [DONE].\"\n\n[provider]";
    let edits = [("done_when = [{ holds = \"$[*].choices[0].finish_reason\" }]\n", ""), ("[provider]", known)];
    insta::assert_snapshot!(on_copy(&edits, &CONFORM));
}

#[test]
fn narrowed() {
    insta::assert_snapshot!(on_copy(&[], &[&CONFORM[..], &["--only", "usage"]].concat()));
}

#[test]
fn check_failing() {
    insta::assert_snapshot!(on_copy(&[("cut_off_when", "cutoff_when")], &["package", "check", "./acme"]));
}
