//! Mistakes in using the command line, each with the likeliest remedy.

use clap::Command;
use clap::error::{ContextKind, ErrorKind};
use wireproof_mapping::{Error, codes};
use wireproof_runtime::looks_like_key;

const SEE_HELP: &str = "add --help to see the options";

pub fn missing_command() -> Error {
    Error::new(codes::CLI_USAGE, "a command is missing").remedy(SEE_HELP)
}

/// What the parser refused, as an error of ours.
pub fn mistake(refusal: &clap::Error, root: &Command) -> Error {
    let error = from_paragraphs(&refusal.render().to_string());
    let context = |kind| refusal.get(kind).map(ToString::to_string).unwrap_or_default();
    match refusal.kind() {
        ErrorKind::InvalidSubcommand => {
            found_elsewhere(root, &context(ContextKind::InvalidSubcommand)).into_iter().fold(error, Error::remedy)
        }
        ErrorKind::UnknownArgument => {
            let takes_command = error.notes.iter().any(|usage| usage.contains("-- <COMMAND>"));
            let has_near_flag = refusal.get(ContextKind::SuggestedArg).is_some();
            with_advice_on(&context(ContextKind::InvalidArg), takes_command && !has_near_flag, error)
        }
        _ => error,
    }
}

/// The remedy for a verb that belongs under another command than it was typed under.
pub fn found_elsewhere(root: &Command, verb: &str) -> Option<String> {
    let commands = Vec::from_iter(commands_named(root, "wireproof", verb).iter().map(|own| format!("`{own}`")));
    (!commands.is_empty()).then(|| format!("did you mean {}?", commands.join(" or ")))
}

fn commands_named(parent: &Command, path: &str, verb: &str) -> Vec<String> {
    let mut found = vec![];
    for command in parent.get_subcommands().filter(|command| !command.is_hide_set()) {
        let path = format!("{path} {}", command.get_name());
        found.extend(commands_named(command, &path, verb));
        found.extend((command.get_name() == verb).then_some(path));
    }
    found
}

fn with_advice_on(unexpected: &str, may_be_of_command: bool, error: Error) -> Error {
    if ["--key", "--api-key", "--token"].contains(&unexpected) {
        error.remedy(
            "a key is never an argument: name its variable as a connection's `credential`, or an endpoint's --key-env",
        )
    } else if may_be_of_command {
        error.remedy(format!("put `--` before a command to run and its arguments, or {SEE_HELP}"))
    } else if !unexpected.starts_with('-') {
        error.remedy(format!("put a text of several words in quotes, or {SEE_HELP}"))
    } else {
        error
    }
}

/// The parser's paragraphs as an error. It quotes what was typed, which may be a key in the wrong place.
fn from_paragraphs(text: &str) -> Error {
    let hide = |part| if looks_like_key(part) { "…'" } else { part };
    let text: String = text.trim_start_matches("error: ").split_inclusive('\'').map(hide).collect();
    let mut paragraphs = text.split("\n\n").map(|paragraph| paragraph.split_whitespace().collect::<Vec<_>>().join(" "));
    let mut error = Error::new(codes::CLI_USAGE, paragraphs.next().unwrap_or_default()).remedy(SEE_HELP);
    for paragraph in paragraphs {
        if let Some(tip) = paragraph.strip_prefix("tip: ") {
            error = error.remedy(tip);
        } else if let Some(usage) = paragraph.strip_prefix("Usage: ") {
            error = error.note(format!("usage: {usage}"));
        }
    }
    error
}
