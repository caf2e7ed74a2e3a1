//! Follows the README, the tutorial and the guides, block by block, as a reader would.
//!
//! In a `console` block, a line that starts with `$ ` is a command, and a `\` at its end continues it. The lines
//! after it are all that it prints, but for a `…`. It must exit with 0. No other block is run.
//!
//! | Comment above a block | Meaning |
//! |---|---|
//! | `<!-- exits 1 -->` | Its last command exits with that code |
//! | `<!-- needs curl -->` | Only an ignored test runs it, since it needs that program |
//! | `<!-- saved as FILE -->` | The reader saves it as that file |
//! | `<!-- added to FILE -->` | The reader adds it to the end of that file |

use std::fs;
use std::net::TcpListener;

use crate::markdown::{Block, Page, checkout};
use crate::shown_output;
use crate::terminal::Terminal;

/// The ports that pages may name. Each is replaced by a free one.
const PORTS: [u16; 2] = [9100, 9200];

#[derive(Clone, Copy, PartialEq)]
enum Programs {
    ShellOnly,
    All,
}

struct Step<'a> {
    command: String,
    shown: Vec<&'a str>,
}

fn steps(block: &Block) -> Vec<Step<'_>> {
    let mut steps: Vec<Step> = vec![];
    for line in &block.lines {
        match (line.strip_prefix("$ "), steps.last_mut()) {
            (Some(command), _) => steps.push(Step { command: command.to_owned(), shown: vec![] }),
            (None, Some(step)) if step.command.ends_with('\\') => step.command += &format!("\n{line}"),
            (None, Some(step)) => step.shown.push(line),
            (None, None) => panic!("a console block starts with output: {line}"),
        }
    }
    steps
}

fn with_free_ports(mut text: String) -> String {
    // All are held at once, so that they differ.
    let listeners = PORTS.map(|_| TcpListener::bind("127.0.0.1:0").unwrap());
    for (named, listener) in PORTS.iter().zip(&listeners) {
        let free = listener.local_addr().unwrap().port();
        for before in ["127.0.0.1:", "port "] {
            text = text.replace(&format!("{before}{named}"), &format!("{before}{free}"));
        }
    }
    text
}

fn run_commands(terminal: &Terminal, block: &Block, last_code: i32) {
    let steps = steps(block);
    for (index, Step { command, shown }) in steps.iter().enumerate() {
        let (code, printed) = terminal.run(&command.replace("cargo run --", "wireproof"));
        let is_as_shown = shown_output::matches(shown, &printed.lines().collect::<Vec<_>>());
        assert!(is_as_shown, "$ {command}\nThe page shows:\n{}\n\nIt printed:\n{printed}", shown.join("\n"));
        let expected = if index + 1 == steps.len() { last_code } else { 0 };
        assert_eq!(code, Some(expected), "the exit code of\n$ {command}\n{printed}");
    }
}

fn follow_block(terminal: &Terminal, block: &Block, programs: Programs) {
    let text = block.lines.join("\n") + "\n";
    let mut last_code = 0;
    for note in &block.notes {
        match note.split(' ').collect::<Vec<_>>()[..] {
            ["exits", code] => last_code = code.parse().unwrap(),
            ["needs", _] if programs == Programs::ShellOnly => return,
            ["needs", _] => {}
            ["saved", "as", file] => fs::write(terminal.path(file), &text).unwrap(),
            ["added", "to", file] => {
                let path = terminal.path(file);
                fs::write(&path, fs::read_to_string(&path).unwrap() + &text).unwrap();
            }
            _ => panic!("the comment `{note}` above a block has no meaning"),
        }
    }
    if block.language == "console" {
        run_commands(terminal, block, last_code);
    }
}

fn follow(file: &str, programs: Programs) {
    let page = Page::parse(&with_free_ports(fs::read_to_string(checkout().join(file)).unwrap()));
    assert!(page.blocks.iter().any(|block| block.language == "console"), "{file} has no command to run");
    let terminal = Terminal::new();
    for block in &page.blocks {
        follow_block(&terminal, block, programs);
    }
}

#[test]
fn the_readme() {
    follow("README.md", Programs::ShellOnly);
}

#[test]
#[ignore = "needs python3 and curl"]
fn the_whole_readme() {
    follow("README.md", Programs::All);
}

#[test]
fn the_tutorial() {
    follow("docs/tutorial.md", Programs::All);
}

#[test]
fn the_guide_for_package_authors() {
    follow("docs/guides/package-authors.md", Programs::All);
}

#[test]
#[ignore = "needs python3"]
fn the_guide_for_library_maintainers() {
    follow("docs/guides/library-maintainers.md", Programs::All);
}

#[test]
#[ignore = "needs curl"]
fn the_guide_for_app_developers() {
    follow("docs/guides/app-developers.md", Programs::All);
}

#[test]
fn the_guide_for_operators() {
    follow("docs/guides/operators.md", Programs::All);
}
