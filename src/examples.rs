//! The examples in each command's help.

use clap::Command;
use serde::Serialize;

use crate::output::style::{BOLD, DIM, paint};

const EXAMPLES: &str = include_str!("examples.txt");

#[derive(Serialize)]
pub struct Example {
    pub about: &'static str,
    pub command: &'static str,
}

/// `command` and all below it, each with its examples at the end of its help. `path` is as for [`of`].
pub fn added_to(command: Command, path: &str) -> Command {
    let lines =
        |example: &Example| format!("\n  {}\n  {}", paint(DIM, format!("# {}", example.about)), example.command);
    let examples = String::from_iter(of(path).iter().map(lines));
    command.after_help(paint(BOLD.underline(), "Examples:") + &examples).mut_subcommands(|below| {
        let path = format!("{path} {}", below.get_name());
        added_to(below, &path)
    })
}

/// The examples of a command, given by all its words.
pub fn of(path: &str) -> Vec<Example> {
    let mut sections = EXAMPLES.split("\n[").filter_map(|section| section.split_once(']'));
    let own = sections.find(|(heading, _)| *heading == path).map_or("", |(_, examples)| examples);
    let examples = own.split("\n# ").filter_map(|example| example.split_once('\n'));
    examples
        .map(|(about, command)| Example { about: about.trim(), command: command.trim() })
        .filter(|example| !example.about.is_empty())
        .collect()
}
