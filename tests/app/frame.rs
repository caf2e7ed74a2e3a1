//! What holds for every command: help, usage errors, colour and closed pipes.

use crate::support::{Run, Sandbox, assert_current};

#[test]
fn the_reference_in_the_docs_is_current() {
    assert_current("docs/cli.md", &Sandbox::new().run(&["help", "--format", "md"]).exits(0).stdout);
}

#[test]
fn help_describes_one_command_in_each_format() {
    let sandbox = Sandbox::new();
    sandbox.run(&["help", "ai", "embed"]).exits(0).says("Usage: wireproof ai embed").says("--dimensions");
    sandbox.run(&["help", "ai", "embed", "--format", "md"]).exits(0).says("| `--dimensions N` |");
    let page = sandbox.run(&["help", "ai", "embed", "--format", "json"]).exits(0).json();
    assert!(page["name"] == "wireproof ai embed" && page["arguments"][1]["long"] == "--dimensions", "{page}");
    sandbox.run(&["help", "ai", "embd"]).exits(2).says("did you mean `embed`?");
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        Sandbox::new().run(&["completions", shell]).exits(0).says("max-output");
    }
}

#[test]
fn a_usage_mistake_is_an_error_document_with_json() {
    for args in [
        &["--json"][..],
        &["ai", "--json"],
        &["ai", "genrate", "--json"],
        &["ai", "generate", "x", "--max-output", "0", "--json"],
    ] {
        let run = Sandbox::new().run(args).exits(2);
        assert_eq!((run.json()["error"]["code"].as_str(), &*run.stderr), (Some("cli.usage"), ""));
    }
}

#[test]
fn colour_is_off_unless_a_terminal_or_forced_and_can_be_refused() {
    let coloured = |sandbox: &Sandbox, args: &[&str]| sandbox.run(args).text().contains('\u{1b}');
    for args in [&["package", "list"][..], &["package", "show", "none"], &["--help"], &["nonsense"]] {
        let forced = Sandbox::new().env("CLICOLOR_FORCE", "1");
        assert!(coloured(&forced, args) && !coloured(&Sandbox::new(), args), "{args:?}");
        assert!(!coloured(&forced, &[&["--no-color"], args].concat()), "{args:?}");
        assert!(!coloured(&forced.env("NO_COLOR", "1"), args), "{args:?}");
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let sandbox = Sandbox::new();
    for args in [&["completions", "bash"][..], &["help", "--json"], &["--help"], &["package", "list"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(Run::from(sandbox.command(args).stdout(writer).output().unwrap()).exits(0).stderr, "");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_failure() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let output = Sandbox::new().command(&["package", "list", "--json"]).stdout(full).output().unwrap();
    Run::from(output).exits(2).says("can't write to stdout");
}
