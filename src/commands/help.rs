//! `wireproof help`, for people, for docs and for programs.

use clap::{Arg, Command, ValueEnum};
use serde::Serialize;
use serde_json::json;
use wireproof_mapping::{Error, Result, codes, merge, nearest};

use crate::context::Context;
use crate::examples::{self, Example};
use crate::exit::{EXITS, Exit};
use crate::usage;

#[derive(clap::Args)]
pub struct Args {
    /// A command, such as `package add` [default: all]
    verb: Vec<String>,
    /// How to print it
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Human,
    Md,
    Json,
}

#[derive(Serialize)]
struct Page {
    name: String,
    about: String,
    usage: String,
    arguments: Vec<Argument>,
    examples: Vec<Example>,
    commands: Vec<Page>,
}

#[derive(Serialize)]
struct Argument {
    name: String,
    long: Option<String>,
    short: Option<char>,
    /// The placeholder for its value, unless it is a switch.
    value: Option<String>,
    help: String,
    required: bool,
    global: bool,
    default: Option<String>,
    choices: Vec<String>,
}

pub fn run(args: Args, mut root: Command, context: &Context) -> Result<Exit> {
    root.build();
    let verbs: Vec<&str> = args.verb.iter().flat_map(|words| words.split_whitespace()).collect();
    let command = verbs.iter().try_fold(&root, |parent, verb| subcommand(&root, parent, verb))?;
    let (out, whole) = (context.out, verbs.is_empty());
    let format = if out.json { Format::Json } else { args.format };
    match format {
        Format::Human => out.write(command.clone().render_long_help().ansi()),
        Format::Md if whole => out.write(reference(&page(command, true))),
        Format::Md => out.line(sections(&page(command, false)).trim()),
        Format::Json => {
            let mut document = json!(page(command, whole));
            if whole {
                let exits = EXITS.map(|(exit, meaning)| json!({ "exit": exit.0, "meaning": meaning }));
                let codes = codes::ALL
                    .iter()
                    .map(|(code, meaning)| json!({ "code": code, "exit": Exit::of(code).0, "meaning": meaning }));
                let codes: Vec<_> = codes.collect();
                merge(
                    &mut document,
                    json!({ "format": 1, "version": root.get_version(), "exits": exits, "codes": codes }),
                );
            }
            out.json_pretty(&document);
        }
    }
    Ok(Exit::DONE)
}

fn subcommand<'a>(root: &Command, parent: &'a Command, verb: &str) -> Result<&'a Command> {
    parent.find_subcommand(verb).ok_or_else(|| {
        let near = nearest(verb, parent.get_subcommands().map(Command::get_name));
        let remedy = usage::found_elsewhere(root, verb).or(near.map(|near| format!("did you mean `{near}`?")));
        let remedy = remedy.unwrap_or_else(|| "`wireproof help` lists the commands".to_owned());
        Error::new(codes::CLI_USAGE, format!("`{}` has no command `{verb}`", full_name(parent))).remedy(remedy)
    })
}

fn full_name(command: &Command) -> &str {
    command.get_bin_name().unwrap_or(command.get_name())
}

fn page(command: &Command, with_globals: bool) -> Page {
    let shown = |arg: &&Arg| !arg.is_hide_set() && (with_globals || !(arg.is_global_set() || arg.get_id() == "help"));
    let usage = command.clone().render_usage().to_string();
    Page {
        name: full_name(command).to_owned(),
        about: command.get_long_about().or(command.get_about()).map(ToString::to_string).unwrap_or_default(),
        usage: usage.trim_start_matches("Usage: ").lines().map(str::trim).collect::<Vec<_>>().join("\n"),
        arguments: command.get_arguments().filter(shown).map(argument).collect(),
        examples: examples::of(full_name(command)),
        commands: command.get_subcommands().filter(|sub| !sub.is_hide_set()).map(|sub| page(sub, false)).collect(),
    }
}

fn argument(arg: &Arg) -> Argument {
    let takes_value = arg.get_action().takes_values();
    let value = arg
        .get_value_names()
        .and_then(<[_]>::first)
        .map_or(arg.get_id().as_str().to_uppercase(), |name| name.to_string());
    let choices = arg.get_possible_values().into_iter().filter(|choice| takes_value && !choice.is_hide_set());
    Argument {
        name: arg.get_id().to_string(),
        long: arg.get_long().map(|long| format!("--{long}")),
        short: arg.get_short(),
        value: takes_value.then_some(value),
        help: arg.get_long_help().or(arg.get_help()).map(ToString::to_string).unwrap_or_default(),
        required: arg.is_required_set(),
        global: arg.is_global_set(),
        default: arg.get_default_values().first().filter(|_| takes_value).map(|value| value.display().to_string()),
        choices: choices.map(|choice| choice.get_name().to_owned()).collect(),
    }
}

fn reference(root: &Page) -> String {
    let exits: String = EXITS.iter().map(|(exit, meaning)| format!("| {} | {meaning} |\n", exit.0)).collect();
    let codes: String =
        codes::ALL.iter().map(|(code, meaning)| format!("| `{code}` | {} | {meaning} |\n", Exit::of(code).0)).collect();
    format!(
        "# Command line\n\n\
         <!-- Made by `wireproof help --format md`. Edit the help text, not this page. -->\n\n\
         These options work with every command.\n{options}\n\
         Results go to stdout, and progress to stderr. With `--json`, stdout holds JSON alone, and a command that fails \
         prints `{{\"ok\":false,\"error\":{{\"code\",\"message\",\"details\"}}}}`. `details` has `file`, `line`, `column`, \
         `notes` and `remedy` where the error has them.\n\n\
         Where a command takes a package, a word with a path separator in it, or `.`, is the path of its folder. Any other \
         word is a name, which is looked for among the app's packages and then among the bundled ones. That may be the \
         folder's name or the `name` in `package.toml`, in upper or lower case, with or without `@version`.\n\
         {commands}\n\
         ## Exit codes\n\n| Exit | Meaning |\n|---|---|\n{exits}\n\
         ## Error codes\n\n| Code | Exit | Meaning |\n|---|---|---|\n{codes}",
        options = table(&root.arguments),
        commands = root.commands.iter().map(sections).collect::<String>(),
    )
}

fn sections(page: &Page) -> String {
    let heading = "#".repeat(page.name.split(' ').count());
    let mut text = format!("\n{heading} `{}`\n\n{}.\n", page.name, prose(page.about.trim_end_matches('.')));
    if page.commands.is_empty() {
        text += &format!("\n```\n{}\n```\n", page.usage);
    }
    text += &table(&page.arguments);
    if page.commands.is_empty() {
        let example = |example: &Example| format!("# {}\n{}\n", example.about, example.command);
        text += &format!("\n```sh\n{}```\n", String::from_iter(page.examples.iter().map(example)));
    }
    text + &page.commands.iter().map(sections).collect::<String>()
}

fn table(arguments: &[Argument]) -> String {
    let row = |argument: &Argument| {
        let flags = argument.short.map(|short| format!("-{short}")).into_iter().chain(argument.long.clone());
        let name =
            format!("{} {}", flags.collect::<Vec<_>>().join(", "), argument.value.as_deref().unwrap_or_default());
        let mut help = prose(&argument.help.split_whitespace().collect::<Vec<_>>().join(" "));
        if !argument.choices.is_empty() {
            help += &format!(": `{}`", argument.choices.join("`, `"));
        }
        help.extend(argument.default.iter().map(|default| format!(" [default: {default}]")));
        format!("| `{}` | {} |\n", name.trim().replace('|', "\\|"), help.replace('|', "\\|"))
    };
    match arguments {
        [] => String::new(),
        _ => format!("\n| Argument | Meaning |\n|---|---|\n{}", arguments.iter().map(row).collect::<String>()),
    }
}

/// Outside code spans, `<name>` would be read as HTML.
fn prose(text: &str) -> String {
    let part = |(index, part): (usize, &str)| if index % 2 == 0 { part.replace('<', "\\<") } else { part.to_owned() };
    text.split_inclusive('`').enumerate().map(part).collect()
}
