//! Reads `wireproof.toml`, and refuses what its types alone would let through.

use std::time::Duration;

use reqwest::header::{HeaderName, HeaderValue};
use url::Url;
use wireproof_mapping::{Error, Result, TomlSource, codes, nearest};
use wireproof_secrets::{find_secrets, looks_like_key};

use super::mask::{mask, names_a_key};
use super::setting::LITERAL_KEY;
use super::{Config, Connection, Credential, Setting, Sigv4};

const KEY_REMEDY: &str = "say where the key is kept: credential = { env = \"NAME\" }, or { keyring = \"ACCOUNT\" } \
                          after `wireproof key set ACCOUNT`. If this file was shared, replace the key";
const COMMAND_REMEDY: &str = "write it like command = [\"acme\", \"print-token\"]; no shell reads it";
/// The member under which the TOML parser hands over a bare date, which JSON has no type for.
const DATE: &str = "$__toml_private_datetime";
const DATE_FAULT: &str = "this is a date, where text is expected";
const MOST_RETRIES: u32 = 20;
const LONGEST_TIMEOUT: Duration = Duration::from_secs(7 * 24 * 3600);
const MANAGED_HEADERS: [&str; 3] = ["content-length", "transfer-encoding", "connection"];

/// The text of `wireproof.toml`. Errors about it are made here alone, so that none shows a key.
#[derive(Debug, Clone)]
pub(crate) struct Source(TomlSource);

impl Source {
    pub(crate) fn read(label: &str, bytes: &[u8]) -> Result<(Self, Config)> {
        let source = Self(TomlSource::new(label, bytes, codes::APP_INVALID)?.up_to_format(2));
        let config: Config = source.0.parse().map_err(|error| source.parse_error(error))?;
        for (name, connection) in &config.connections {
            source.check_format(config.format, connection)?;
            Check { source: &source, name }.connection(connection)?;
        }
        source.check_ai(&config)?;
        Ok((source, config))
    }

    pub(crate) fn text(&self) -> &str {
        self.0.text()
    }

    pub(crate) fn error(&self, code: &'static str, keys: &[&str], message: impl Into<String>) -> Error {
        let mut error = mask(Error::new(code, "").at(self.0.locate_keys(keys)), self.0.text());
        error.message = message.into();
        error
    }

    fn parse_error(&self, mut error: Error) -> Error {
        let unknown = error.message.strip_prefix("unknown key `").and_then(|name| name.strip_suffix('`'));
        let misspelt = error.remedy.as_ref().is_some_and(|remedy| remedy.starts_with("did you mean"));
        let holds_a_key = unknown.is_some_and(|name| name == "key" || (names_a_key(name) && !misspelt));
        if holds_a_key || error.message.ends_with("where the key is kept") {
            error.message = LITERAL_KEY.to_owned();
            error.remedy = Some(KEY_REMEDY.to_owned());
        } else if error.message.contains(DATE) {
            error.message = DATE_FAULT.to_owned();
            error.remedy = Some("put it in quotes".to_owned());
        } else if error.message.ends_with("expected a list") {
            // Only a command is a list, and the parser's wording repeats it, with any private argument.
            error.message = "a command is a list: the program, then each argument".to_owned();
            error.remedy = Some(COMMAND_REMEDY.to_owned());
        } else if let Some(head) = error.message.strip_suffix("expected f64") {
            error.message = format!("{head}expected a number of seconds");
        }
        mask(error, self.0.text())
    }

    /// An older wireproof refuses a newer format in clear words, where it would only stumble on a key.
    fn check_format(&self, format: u32, connection: &Connection) -> Result<()> {
        let credential = connection.credential.as_ref();
        let keys = [
            ("credential.command", credential.is_some_and(|credential| credential.command.is_some())),
            ("credential.sigv4", credential.is_some_and(|credential| credential.sigv4.is_some())),
            ("timeouts.credential", connection.timeouts.credential.is_some()),
        ];
        match keys.into_iter().find(|(_, is_used)| *is_used && format < 2) {
            Some((key, _)) => Err(self
                .error(codes::APP_INVALID, &["format"], format!("`{key}` is a key of format 2"))
                .remedy("write `format = 2`")),
            None => Ok(()),
        }
    }

    fn check_ai(&self, config: &Config) -> Result<()> {
        let Some(ai) = &config.ai else { return Ok(()) };
        if let Some(name) = ai.connection.as_ref().filter(|name| !config.connections.contains_key(*name)) {
            let remedy = match nearest(name, config.connections.keys().map(String::as_str)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "name one of this file's [connections.NAME] tables, or add one".to_owned(),
            };
            let error =
                self.error(codes::APP_INVALID, &["ai", "connection"], format!("there is no connection `{name}`"));
            return Err(mask(error.remedy(remedy), self.0.text()));
        }
        if ai.embedding_dimensions == Some(0) {
            let error =
                self.error(codes::APP_INVALID, &["ai", "embedding_dimensions"], "a vector can't have 0 dimensions");
            return Err(error.remedy("give a size, or leave the key out for the model's own"));
        }
        for (key, model) in [("default", &ai.models.default), ("embedding", &ai.models.embedding)] {
            if model.as_ref().is_some_and(|model| model.trim().is_empty()) {
                return Err(self
                    .error(codes::APP_INVALID, &["ai", "models", key], "this model has no name")
                    .remedy("name it"));
            }
        }
        Ok(())
    }
}

/// A base URL, or what is wrong with it, in words that never repeat it.
pub(crate) fn host_url(host: &str) -> Result<Url, (&'static str, &'static str)> {
    const WHOLE: &str = "write a whole base URL, such as https://api.example.com/v1";
    let url = Url::parse(host.trim()).map_err(|_| ("isn't a URL", WHOLE))?;
    if !matches!(url.scheme(), "http" | "https") || !url.has_host() {
        return Err(("doesn't start with https:// or http://", WHOLE));
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Err(("holds a user name or password", "take it out, and use `credential` or `headers`"));
    }
    if url.query().is_some() || url.fragment().is_some() {
        return Err(("has a query or fragment", "move the query to `query = { name = \"value\" }`"));
    }
    Ok(url)
}

/// A key pasted in place of its variable's name is not one.
pub(crate) fn is_variable_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') && !looks_like_key(name)
}

/// Whether it can be a signature's region or service.
pub(crate) fn is_scope_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    !name.is_empty() && name.bytes().all(is_allowed) && !looks_like_key(name)
}

struct Check<'a> {
    source: &'a Source,
    name: &'a str,
}

impl Check<'_> {
    fn fail(&self, keys: &[&str], message: &str, remedy: &str) -> Result<()> {
        Err(self
            .source
            .error(codes::APP_INVALID, &[&["connections", self.name], keys].concat(), message)
            .remedy(remedy))
    }

    fn connection(&self, connection: &Connection) -> Result<()> {
        match &connection.host {
            Some(Setting::Text(host)) => {
                if let Err((fault, remedy)) = host_url(host) {
                    return self.fail(&["host"], &format!("the host {fault}"), remedy);
                }
            }
            Some(Setting::Env(name)) => self.variable(&["host", "env"], name)?,
            None => {}
        }
        if let Some(credential) = &connection.credential {
            self.credential(credential)?;
        }
        for (table, settings) in [("query", &connection.query), ("headers", &connection.headers)] {
            for (name, setting) in settings {
                self.member(table, name, setting)?;
            }
        }
        if let Some((name, _)) = connection.extra_body.iter().find(|(_, value)| value.to_string().contains(DATE)) {
            return self.fail(&["extra_body", name], DATE_FAULT, "put it in quotes");
        }
        if connection.retries.is_some_and(|retries| retries > MOST_RETRIES) {
            return self.fail(&["retries"], "these are too many retries", &format!("give at most {MOST_RETRIES}"));
        }
        let given = &connection.timeouts;
        let all = [
            ("connect", given.connect),
            ("idle", given.idle),
            ("total", given.total),
            ("start", given.start),
            ("credential", given.credential),
        ];
        for (key, seconds) in all {
            if seconds.is_some_and(|seconds| !(0.001..=LONGEST_TIMEOUT.as_secs_f64()).contains(&seconds)) {
                return self.fail(&["timeouts", key], "this timeout is out of range", "give seconds: 0.001 to a week");
            }
        }
        Ok(())
    }

    fn credential(&self, credential: &Credential) -> Result<()> {
        match (&credential.env, &credential.keyring, &credential.command) {
            (Some(name), None, None) => self.variable(&["credential", "env"], name)?,
            (None, Some(account), None) if looks_like_key(account) => {
                return self.fail(&["credential", "keyring"], "this looks like a key, not an account", KEY_REMEDY);
            }
            (None, Some(account), None) if !account.trim().is_empty() => {}
            (None, None, Some(words)) => self.command(words)?,
            (None, None, None) if credential.sigv4.is_some() => {}
            _ => {
                let message = "a credential needs one of `env`, `keyring`, `command` and `sigv4`";
                return self.fail(&["credential"], message, KEY_REMEDY);
            }
        }
        credential.sigv4.iter().try_for_each(|sigv4| self.sigv4(credential, sigv4))?;
        credential.header.iter().try_for_each(|name| self.header_name(&["credential", "header"], name))
    }

    fn command(&self, words: &[String]) -> Result<()> {
        let Some(program) = words.first().filter(|program| !program.trim().is_empty()) else {
            return self.fail(&["credential", "command"], "the command names no program", COMMAND_REMEDY);
        };
        // Paths and arguments may well hold long ids, so among those only a key of a known shape is refused.
        let is_a_key = !program.contains(std::path::is_separator) && looks_like_key(program);
        match words.iter().position(|word| !find_secrets(word).is_empty()).or(is_a_key.then_some(0)) {
            Some(index) => self.fail(&["credential", "command", &index.to_string()], LITERAL_KEY, KEY_REMEDY),
            None => Ok(()),
        }
    }

    fn sigv4(&self, credential: &Credential, sigv4: &Sigv4) -> Result<()> {
        for (key, value) in [("env", &credential.env), ("keyring", &credential.keyring), ("header", &credential.header)]
        {
            if value.is_some() {
                let remedy = "leave it out: the access key comes from AWS's own variables, or from a `command`";
                return self.fail(&["credential", key], &format!("`{key}` doesn't go with `sigv4`"), remedy);
            }
        }
        for (key, value) in [("region", &sigv4.region), ("service", &sigv4.service)] {
            if value.as_deref().is_some_and(|name| !is_scope_name(name)) {
                let message = format!("this isn't the name of a {key}");
                return self.fail(&["credential", "sigv4", key], &message, "use letters, digits and `-`");
            }
        }
        Ok(())
    }

    fn variable(&self, keys: &[&str], name: &str) -> Result<()> {
        if is_variable_name(name) {
            return Ok(());
        }
        let remedy = "write the variable's name alone, such as ACME_API_KEY: no `$`, and never its value";
        self.fail(keys, "this isn't the name of an environment variable", remedy)
    }

    fn header_name(&self, keys: &[&str], name: &str) -> Result<()> {
        match HeaderName::try_from(name) {
            Ok(name) if MANAGED_HEADERS.contains(&name.as_str()) => {
                self.fail(keys, "this header is set by the HTTP client", "leave it out")
            }
            Ok(_) => Ok(()),
            Err(_) => self.fail(keys, "this isn't the name of a header", "use letters, digits and `-`"),
        }
    }

    fn member(&self, table: &str, name: &str, setting: &Setting) -> Result<()> {
        if table == "headers" {
            self.header_name(&[table, name], name)?;
        }
        match setting {
            Setting::Env(variable) => self.variable(&[table, name, "env"], variable),
            Setting::Text(_) if names_a_key(name) => {
                self.fail(&[table, name], LITERAL_KEY, "take it from a variable: write { env = \"NAME\" } as its value")
            }
            Setting::Text(text) if table == "headers" && HeaderValue::try_from(text).is_err() => self.fail(
                &[table, name],
                "a header can't carry this value",
                "remove line breaks and control characters",
            ),
            Setting::Text(_) => Ok(()),
        }
    }
}
