//! Every code that an [`Error`](crate::Error) can have. A code never changes, so programs may match on it.

/// Makes a constant of each code, with its meaning as its documentation, and lists them all.
macro_rules! codes {
    ($($name:ident = $code:literal: $meaning:literal,)*) => {
        $(#[doc = $meaning] pub const $name: &str = $code;)*

        /// Every code with its meaning. The reference in `docs/cli.md` is made from this.
        #[doc(hidden)]
        pub const ALL: &[(&str, &str)] = &[$(($name, $meaning)),*];
    };
}

codes! {
    ADAPTER_FAILED = "adapter.failed": "The adapter is missing, crashed, hung, flooded its output or printed a bad line",
    AI_BAD_CALL = "ai.bad_call": "The call can't be made as it is, such as with a schema that isn't valid",
    AI_BAD_REPLY = "ai.bad_reply": "The reply can't be read, or is past a limit",
    AI_INCOMPLETE = "ai.incomplete": "The reply stopped early",
    AI_LIMIT = "ai.limit": "The app's daily token limit is reached; nothing was sent",
    AI_NETWORK = "ai.network": "DNS, the connection, TLS or the proxy failed",
    AI_PROVIDER = "ai.provider": "The provider reported a failure; `details` has `status` and `retry_after`",
    AI_SCHEMA_MISMATCH = "ai.schema_mismatch": "The answer doesn't fit the schema",
    AI_TIMEOUT = "ai.timeout": "The idle or the total deadline passed",
    AI_UNSUPPORTED = "ai.unsupported": "The package doesn't offer this",
    APP_EXISTS = "app.exists": "An app or a package of your own is already there",
    APP_INVALID = "app.invalid": "`wireproof.toml` has a mistake",
    APP_LEDGER = "app.ledger": "The usage ledger can't be used",
    APP_LOCK = "app.lock": "`wireproof.lock` can't be read",
    APP_NOT_FOUND = "app.not_found": "There is no app",
    APP_PACKAGE_CHANGED = "app.package_changed": "A pinned package differs from its pin",
    APP_PLAIN_HTTP = "app.plain_http": "A key would go unencrypted to a host that isn't loopback",
    APP_UNSET = "app.unset": "A connection, host, key or model is missing",
    CLI_INTERRUPTED = "cli.interrupted": "Ctrl-C, SIGTERM or a closed terminal",
    CLI_PACKAGE_ARGUMENTS = "cli.package_arguments": "There is no such package, or it doesn't fill that capability",
    CLI_USAGE = "cli.usage": "The command line has a mistake",
    CONFORM_FAILED = "conform.failed": "The package doesn't conform, or won't load into the scratch app",
    CONFORM_KNOWN_FAILURES = "conform.known_failures": "An endpoint's file of known failures has a mistake",
    CONFORM_REFUSED = "conform.refused": "A run against a host was refused before anything was sent",
    CONFORM_UNREACHABLE = "conform.unreachable": "The provider or the endpoint couldn't be used, so there is no verdict",
    IMPORT_UNREADABLE = "import.unreadable": "No file given is a cassette that can be read",
    IO_FAILED = "io.failed": "A file can't be read or written",
    KEY_COMMAND = "key.command": "A credential's command failed, took too long, or printed no credential",
    KEY_INVALID = "key.invalid": "The key is empty, or a header can't carry it",
    KEY_KEYCHAIN = "key.keychain": "The OS keychain failed",
    KEY_NO_KEYCHAIN = "key.no_keychain": "There is no OS keychain",
    PACKAGE_EXISTS = "package.exists": "The package or its `types.json` is already there",
    PACKAGE_INVALID = "package.invalid": "The package has a mistake",
    PACKAGE_READ_ONLY = "package.read_only": "The package is bundled or pinned, so it can't be written to",
    PACKAGE_TOO_LARGE = "package.too_large": "The package is over 64 MiB or 2,000 files",
    REGISTRY_NO_PACKAGES = "registry.no_packages": "The folder holds no package folders",
    REGISTRY_OUTPUT_TAKEN = "registry.output_taken": "The site's folder holds something other than an earlier build",
    REPORT_INVALID = "report.invalid": "A saved report can't be read",
    SERVE_BAD_RECORDING = "serve.bad_recording": "A file among the recordings is not one",
    SERVE_BAD_REPLY = "serve.bad_reply": "There is no such case, or a scripted reply has a mistake",
    SERVE_COMMAND = "serve.command": "The command after `--` can't be started",
    SERVE_LISTEN = "serve.listen": "The address or port can't be used",
    SERVE_MISS = "serve.miss": "A request was neither replayed nor recorded, was for another host, or with `--strict` had no scripted reply",
    SERVE_UNUSED_RECORDING = "serve.unused_recording": "With `--fail-unused`, a recording answered no request",
    SERVE_UNUSED_REPLY = "serve.unused_reply": "With `--strict`, a queued reply answered no request",
SERVE_UNUSED = "serve.unused": "The command made no request to a server that has recordings",
    STAGE_MISSING = "stage.missing": "The fake has no recording from which to make this reply",
    STAGE_UNKNOWN_PATH = "stage.unknown_path": "The fake was asked for a path that the package doesn't map",
    STAGE_UNSUPPORTED = "stage.unsupported": "The package's wire has no way to say this reply",
    TOOLCHAIN_NOT_BUILT_YET = "toolchain.not_built_yet": "The package fills this capability, but there is no suite for it",
}
