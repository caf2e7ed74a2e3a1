//! The bar of a long run. util-linux's `script` lends the command a terminal.

use std::process::Command;

use crate::support::Sandbox;

const ROUNDS: &str = "package conform voyage ai --only ai.embedding.generated --rounds 30";

fn on_terminal(sandbox: &Sandbox, arguments: &str) -> String {
    let line = format!("stty cols 80 rows 24; \"$WIREPROOF\" {arguments}");
    let mut script = Command::new("script");
    script.args(["--quiet", "--return", "--command", &line, "/dev/null"]).current_dir(sandbox.dir());
    let output = script
        .env("WIREPROOF", env!("CARGO_BIN_EXE_wireproof"))
        .env("TERM", "xterm")
        .env("SHELL", "sh")
        .output()
        .unwrap();
    String::from_utf8_lossy(&output.stdout).into_owned()
}

#[test]
#[ignore = "needs util-linux's script"]
fn long_runs_show_a_bar_and_take_it_away_before_their_result() {
    let sandbox = Sandbox::new();
    sandbox.copy_package("voyage", "all/one", &[]);
    sandbox.copy_package("voyage", "all/two", &[]);
    let runs = [
        (ROUNDS, "/30 rounds", "Conformance suite"),
        ("package mutate voyage --level minimum", " mutants, ", "killed"),
        ("registry build all --out site --level minimum", "/2 packages", "Verdict"),
    ];
    for (arguments, bar, result) in runs {
        let screen = on_terminal(&sandbox, arguments);
        let (before, after) = screen.split_once(result).unwrap_or_else(|| panic!("{screen}"));
        let since_bar = before.rsplit_once(bar).unwrap_or_else(|| panic!("{screen}")).1;
        assert!(since_bar.contains("\u{1b}[2K") && !after.contains(bar), "{screen:?}");
    }
    assert!(!on_terminal(&sandbox, &format!("{ROUNDS} --quiet")).contains("/30"));
}

#[test]
fn no_bar_goes_into_a_pipe() {
    let arguments = Vec::from_iter(ROUNDS.split(' '));
    Sandbox::new().run(&arguments).exits(0).says("30 rounds").never_says("/30").never_says("\r");
}
