//! The examples in each command's help.

use clap::Command;
use serde::Serialize;

use crate::output::style::{BOLD, DIM, paint};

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
        added_to(below, path.trim())
    })
}

/// The examples of the command whose words after `wireproof` are `path`.
pub fn of(path: &str) -> &'static [Example] {
    match path {
        "" => &[
            Example {
                about: "Grade a bundled package, offline and without a key",
                command: "wireproof package conform openai ai",
            },
            Example { about: "Run your tests against a fake provider", command: "wireproof serve openai -- pytest" },
            Example {
                about: "Grade a server of your own",
                command: "wireproof endpoint conform openai --host http://127.0.0.1:8080/v1 --model my-model",
            },
        ],
        "init" => &[
            Example { about: "Make an app that calls OpenAI", command: "wireproof init --package openai" },
            Example {
                about: "Add a second connection, and have `ai` use it",
                command: "wireproof init --package anthropic --use",
            },
            Example {
                about: "Connect to a server of your own",
                command: "wireproof init --package openai-compatible --host http://127.0.0.1:8080/v1 --model my-model",
            },
        ],
        "package" => &[
            Example { about: "See which packages there are", command: "wireproof package list" },
            Example { about: "Grade one", command: "wireproof package conform openai ai" },
        ],
        "package add" => {
            &[Example { about: "Pin a bundled package in the app", command: "wireproof package add gemini" }]
        }
        "package list" => {
            &[Example { about: "See the names, with what each package offers", command: "wireproof package list" }]
        }
        "package show" => &[Example {
            about: "See its host, key, models and recordings",
            command: "wireproof package show anthropic",
        }],
        "package new" => &[
            Example {
                about: "Start a mapping from the nearest bundled one",
                command: "wireproof package new acme --from openai-compatible",
            },
            Example {
                about: "Start an adapter, to grade a Python library",
                command: "wireproof package new my-library --adapter python --dialect openai",
            },
        ],
        "package check" => &[Example {
            about: "Look for mistakes and secrets in a package's folder",
            command: "wireproof package check ./acme",
        }],
        "package conform" => &[
            Example { about: "Grade a bundled package, offline", command: "wireproof package conform openai ai" },
            Example {
                about: "Grade your own package's tool calls, and write JUnit XML for CI",
                command: "wireproof package conform ./acme tools --junit conform.xml",
            },
            Example {
                about: "Grade it against the real provider, with the app's key",
                command: "wireproof package conform openai ai --live",
            },
            Example {
                about: "Learn what the checks of streams assert",
                command: "wireproof package conform --explain stream",
            },
        ],
        "package record" => &[Example {
            about: "Record your package's provider. This spends tokens",
            command: "wireproof package record acme",
        }],
        "package import" => &[Example {
            about: "Turn a cassette into recordings of your package",
            command: "wireproof package import ./acme cassettes/chat.yaml",
        }],
        "package infer" => &[Example {
            about: "Write the types again from the recordings",
            command: "wireproof package infer ./acme --force",
        }],
        "package mutate" => &[Example {
            about: "Find the mistakes in mapping media that no recording would show",
            command: "wireproof package mutate ./acme media",
        }],
        "endpoint" => &[Example {
            about: "Grade a server",
            command: "wireproof endpoint conform openai --host http://127.0.0.1:8080/v1 --model my-model",
        }],
        "endpoint conform" => &[
            Example {
                about: "Grade a server that speaks OpenAI's wire",
                command: "wireproof endpoint conform openai --host http://127.0.0.1:8080/v1 --model my-model",
            },
            Example {
                about: "Grade a gateway that turns it into Anthropic's, and calls the fake on port 9100",
                command: "wireproof endpoint conform openai --host http://127.0.0.1:4000/v1 --model my-model \\\n    --upstream anthropic --upstream-port 9100",
            },
        ],
        "ai" => &[Example { about: "Ask the app's provider", command: r#"wireproof ai generate "Name a city.""# }],
        "ai generate" => &[
            Example { about: "Ask for text", command: r#"wireproof ai generate "Name a city.""# },
            Example {
                about: "Ask for JSON that fits a schema",
                command: r#"wireproof ai generate "Name a city." --schema city.json --json"#,
            },
        ],
        "ai stream" => &[Example {
            about: "Read the prompt from a file",
            command: r#"wireproof ai stream - --instructions "Summarise this." < notes.txt"#,
        }],
        "ai embed" => &[Example {
            about: "Embed two texts",
            command: r#"wireproof ai embed "one text" "another" --dimensions 256"#,
        }],
        "ai usage" => &[Example { about: "Show the last week", command: "wireproof ai usage --days 7" }],
        "key" => &[Example { about: "See whether each connection has its key", command: "wireproof key status" }],
        "key set" => &[Example {
            about: r#"Store the key for `credential = { keyring = "work" }`"#,
            command: "wireproof key set work",
        }],
        "key remove" => &[Example { about: "Forget that account's key", command: "wireproof key remove work" }],
        "key status" => {
            &[Example { about: "See whether each connection has its key", command: "wireproof key status" }]
        }
        "serve" => &[
            Example {
                about: "Run your tests against a fake OpenAI. The command comes after `--`",
                command: "wireproof serve openai -- pytest",
            },
            Example {
                about: "Give every request one answer, until Ctrl-C",
                command: r#"wireproof serve anthropic --port 9100 --reply '{"text":"Paris"}'"#,
            },
            Example {
                about: "Play back recorded traffic",
                command: "wireproof serve openai --replay tests/recordings -- npm test",
            },
        ],
        "registry" => &[Example {
            about: "Grade the packages in packages/, and write a site",
            command: "wireproof registry build packages --out site",
        }],
        "registry build" => &[
            Example {
                about: "Grade the packages in packages/, and write a site",
                command: "wireproof registry build packages --out site",
            },
            Example {
                about: "Also fail unless each verifies `standard` on recordings of its own",
                command: "wireproof registry build packages --out site --require standard,authored",
            },
        ],
        "doctor" => &[Example { about: "Check the app in this folder", command: "wireproof doctor" }],
        "help" => &[
            Example { about: "Describe one command", command: "wireproof help package conform" },
            Example { about: "Print every command as Markdown", command: "wireproof help --format md" },
        ],
        "completions" => {
            &[Example { about: "Write the script for bash", command: "wireproof completions bash > wireproof.bash" }]
        }
        "version" => &[Example { about: "Print it for a program", command: "wireproof version --json" }],
        _ => &[],
    }
}
