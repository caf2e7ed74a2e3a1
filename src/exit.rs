//! Exit codes, and the error codes that lead to each.

use std::process::ExitCode;

use wireproof_mapping::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exit(pub u8);

impl Exit {
    pub const DONE: Self = Self(0);
    pub const BAD_RESULT: Self = Self(1);
    pub const COULD_NOT_RUN: Self = Self(2);
    pub const INTERRUPTED: Self = Self(130);

    /// `DONE` for a good result, and `BAD_RESULT` for a bad one.
    pub fn verdict(good: bool) -> Self {
        if good { Self::DONE } else { Self::BAD_RESULT }
    }

    pub fn of(error: &Error) -> Self {
        CODES.iter().find(|(code, ..)| *code == error.code).map_or(Self::COULD_NOT_RUN, |(_, exit, _)| Self(*exit))
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        exit.0.into()
    }
}

pub const EXITS: [(Exit, &str); 4] = [
    (Exit::DONE, "Done, conforms, answered"),
    (Exit::BAD_RESULT, "It ran, and the result is bad: doesn't conform; refused, over budget, the provider failed"),
    (Exit::COULD_NOT_RUN, "It could not run"),
    (Exit::INTERRUPTED, "Interrupted"),
];

/// Every error code, with its exit code and meaning. The reference in docs/cli.md is made from this.
pub const CODES: &[(&str, u8, &str)] = &[
    ("adapter.failed", 1, "The adapter is missing, crashed, hung, flooded its output or printed a bad line"),
    ("ai.bad_call", 2, "The call can't be made as it is, such as with a schema that isn't valid"),
    ("ai.bad_reply", 1, "The reply can't be read, or is past a limit"),
    ("ai.incomplete", 1, "The reply stopped early"),
    ("ai.limit", 2, "The app's daily token limit is reached; nothing was sent"),
    ("ai.network", 1, "DNS, the connection, TLS or the proxy failed"),
    ("ai.provider", 1, "The provider reported a failure; `details` has `status` and `retry_after`"),
    ("ai.schema_mismatch", 1, "The answer doesn't fit the schema"),
    ("ai.timeout", 1, "The idle or the total deadline passed"),
    ("ai.unsupported", 2, "The package doesn't offer this"),
    ("app.exists", 2, "An app or a package of your own is already there"),
    ("app.invalid", 2, "`wireproof.toml` has a mistake"),
    ("app.ledger", 2, "The usage ledger can't be used"),
    ("app.lock", 2, "`wireproof.lock` can't be read"),
    ("app.not_found", 2, "There is no app"),
    ("app.package_changed", 2, "A pinned package differs from its pin"),
    ("app.plain_http", 2, "A key would go unencrypted to a host that isn't loopback"),
    ("app.unset", 2, "A connection, host, key or model is missing"),
    ("cli.interrupted", 130, "Ctrl-C, SIGTERM or a closed terminal"),
    ("cli.package_arguments", 2, "There is no such package, or it doesn't fill that capability"),
    ("cli.usage", 2, "The command line has a mistake"),
    ("conform.failed", 1, "The package doesn't conform, or won't load into the scratch app"),
    ("conform.refused", 2, "A live run was refused before anything was sent"),
    ("conform.unreachable", 2, "A live run couldn't use the provider, so there is no verdict"),
    ("import.unreadable", 2, "No file given is a cassette that can be read"),
    ("io.failed", 2, "A file can't be read or written"),
    ("key.invalid", 2, "The key is empty, or a header can't carry it"),
    ("key.keychain", 2, "The OS keychain failed"),
    ("key.no_keychain", 2, "There is no OS keychain"),
    ("package.exists", 2, "The package or its `types.json` is already there"),
    ("package.invalid", 2, "The package has a mistake"),
    ("package.read_only", 2, "The package is bundled or pinned, so it can't be written to"),
    ("package.too_large", 2, "The package is over 64 MiB or 2,000 files"),
    ("registry.no_packages", 2, "The folder holds no package folders"),
    ("registry.output_taken", 2, "The site's folder holds something other than an earlier build"),
    ("report.invalid", 2, "A saved report can't be read"),
    ("serve.bad_recording", 2, "A file among the recordings is not one"),
    ("serve.bad_reply", 2, "There is no such case, or a scripted reply has a mistake"),
    ("serve.command", 2, "The command after `--` can't be started"),
    ("serve.listen", 2, "The address or port can't be used"),
    ("serve.miss", 1, "A request was neither replayed nor recorded"),
    ("serve.unused", 1, "The command made no request to a server that has recordings"),
    ("stage.missing", 2, "The fake has no recording from which to make this reply"),
    ("stage.unknown_path", 2, "The fake was asked for a path that the package doesn't map"),
    ("stage.unsupported", 2, "The package's wire has no way to say this reply"),
    ("toolchain.not_built_yet", 2, "The package fills this capability, but there is no suite for it"),
];
