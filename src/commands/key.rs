//! `wireproof key`.

use std::io::{IsTerminal, Read};

use serde_json::json;
use wireproof_mapping::{Error, Result, codes};
use wireproof_runtime::{Secret, keychain, looks_like_key};

use crate::context::Context;
use crate::exit::Exit;
use crate::interrupt::blocking;
use crate::output::Output;

const LONGEST_KEY: usize = 16 << 10;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Store a key in the OS keychain, from a hidden prompt or stdin
    Set(Account),
    /// Remove a key from the OS keychain
    Remove(Account),
    /// Say whether an account, or else each of the app's connections, has a key
    Status(Account),
}

#[derive(clap::Args)]
pub struct Account {
    /// The name in `credential = { keyring = "ACCOUNT" }` [default: the app's]
    account: Option<String>,
    /// Catches a key given as an argument, which the parser's own error would repeat.
    #[arg(hide = true)]
    stray: Vec<String>,
}

impl Account {
    fn given(self) -> Result<Option<String>> {
        if !self.stray.is_empty() || self.account.as_deref().is_some_and(looks_like_key) {
            return Err(Error::new(
                codes::CLI_USAGE,
                "a key is never an argument: other programs and the shell's history see those",
            )
            .remedy("run `wireproof key set ACCOUNT`, then type the key at the prompt or pipe it to stdin"));
        }
        Ok(self.account)
    }

    fn or_the_apps(self, context: &Context) -> Result<String> {
        if let Some(account) = self.given()? {
            return Ok(account);
        }
        let named = context.find_app()?.and_then(|app| {
            let connection = app.config().connections.get(app.ai_connection().ok()?)?;
            connection.credential.as_ref()?.keyring.clone()
        });
        named.ok_or_else(|| {
            Error::new(codes::CLI_USAGE, "an account is needed, and no app here names one").remedy(
                "give any name as ACCOUNT, and use it in wireproof.toml: credential = { keyring = \"ACCOUNT\" }",
            )
        })
    }
}

pub async fn run(command: Command, context: &Context) -> Result<Exit> {
    let out = context.out;
    match command {
        Command::Set(account) => set(account.or_the_apps(context)?, out).await,
        Command::Remove(account) => {
            let account = account.or_the_apps(context)?;
            let removed = keychain::remove(&account)?;
            let did = if removed { "Removed the key" } else { "There was no key" };
            out.done(&json!({ "ok": true, "account": account, "removed": removed }), &format!("{did} of `{account}`"));
            Ok(Exit::DONE)
        }
        Command::Status(account) => match account.given()? {
            Some(account) => {
                let set = keychain::get(&account)?.is_some();
                let text = format!("`{account}` has {} key", if set { "a" } else { "no" });
                out.done(&json!({ "ok": true, "account": account, "set": set }), &text);
                Ok(Exit::verdict(set))
            }
            None => status(context),
        },
    }
}

async fn set(account: String, out: Output) -> Result<Exit> {
    keychain::check()?;
    let read = match std::io::stdin().is_terminal() {
        // Not on another thread: on Ctrl-C, the prompt must turn echo back on before the process ends.
        true => rpassword::prompt_password("Key (hidden): "),
        false => blocking(|| std::io::read_to_string(std::io::stdin().take(LONGEST_KEY as u64 + 1))).await?,
    };
    let key = Secret::new(read.map_err(|error| match error.kind() {
        std::io::ErrorKind::Interrupted => Error::new(codes::CLI_INTERRUPTED, "interrupted"),
        _ => Error::new(codes::KEY_INVALID, format!("can't read the key: {error}")).remedy("pipe it to stdin, as text"),
    })?);
    if !key.is_sendable() || key.expose().len() >= LONGEST_KEY {
        return Err(Error::new(
            codes::KEY_INVALID,
            "the key is empty, too long, or not one line of ASCII; nothing was stored",
        )
        .remedy("copy it again, alone and on one line"));
    }
    keychain::set(&account, &key)?;
    out.done(&json!({ "ok": true, "account": account }), &format!("Stored the key of `{account}` in the OS keychain"));
    Ok(Exit::DONE)
}

fn status(context: &Context) -> Result<Exit> {
    let (out, app) = (context.out, context.find_app()?);
    let connections = app.iter().flat_map(|app| app.config().connections.iter().map(move |named| (app, named)));
    let states: Vec<_> = connections
        .filter_map(|(app, (name, connection))| {
            let credential = connection.credential.as_ref()?;
            Some((name, credential, credential.is_there(app.dir())))
        })
        .collect();
    let is_set = |state: &Result<bool>| matches!(state, Ok(true));
    let keychain = keychain::check();
    if out.json {
        let entries = states.iter().map(|(name, source, state)| {
            let error = state.as_ref().err().map(|error| &error.message);
            json!({ "connection": name, "source": source.to_string(), "set": is_set(state), "error": error })
        });
        out.json_line(&json!({ "ok": true, "keychain": keychain.is_ok(), "keys": entries.collect::<Vec<_>>() }));
    } else {
        if !states.is_empty() {
            let rows = states.iter().map(|(name, source, state)| {
                let state = match (state, source.command.is_some()) {
                    (Err(error), _) => &*error.message,
                    (Ok(true), true) => "found, not run",
                    (Ok(false), true) => "not found",
                    (Ok(true), false) => "set",
                    (Ok(false), false) => "not set",
                };
                [(*name).clone(), source.to_string(), state.to_owned()]
            });
            out.table(["Connection", "Kept in", "Key"], rows);
            out.line("");
        }
        out.line(match keychain {
            Ok(()) => "The OS keychain is available",
            Err(_) => {
                "No OS keychain is available: keep keys in environment variables, with credential = { env = \"NAME\" }"
            }
        });
    }
    Ok(Exit::verdict(states.iter().all(|(_, _, state)| is_set(state))))
}
