//! The flags that say how an endpoint is reached.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Map, Value};
use wireproof_mapping::{Error, Result, codes};
use wireproof_runtime::{Connection, Secret, looks_like_key};
use wireproof_secrets::{Sweep, names};

/// The fake answers at once, so a gateway that is silent for this long has hung.
const GATEWAY_TIMEOUT: Duration = Duration::from_secs(20);
const SERVER_TIMEOUT: Duration = Duration::from_secs(300);

#[derive(clap::Args)]
pub struct Reach {
    /// The endpoint's base URL, as the dialect's SDKs would get it
    #[arg(long, value_name = "URL", required_unless_present = "explain")]
    host: Option<String>,
    /// The variable that holds the endpoint's key; without it no key is sent
    #[arg(long, value_name = "NAME")]
    key_env: Option<String>,
    /// A header for every request; may be repeated
    #[arg(long, short = 'H', value_name = "NAME: VALUE")]
    header: Vec<String>,
    /// A header whose value is a secret, from a variable; may be repeated
    #[arg(long, value_name = "NAME=VARIABLE")]
    header_env: Vec<String>,
    /// A JSON object to merge into every request, such as '{"temperature": 0}'
    #[arg(long, value_name = "JSON")]
    extra_body: Option<String>,
    /// A PEM file of further certificate authorities to trust
    #[arg(long, value_name = "FILE")]
    ca_file: Option<PathBuf>,
    /// Let a key go over plain HTTP to a host that isn't loopback
    #[arg(long)]
    allow_http: bool,
    /// How long one call may take [default: 300 for a server, 20 for a gateway]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
}

pub fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("write a number of seconds above 0, and at most 86400")
}

fn refused(message: impl Into<String>, remedy: impl Into<String>) -> Error {
    Error::new(codes::CONFORM_REFUSED, message).remedy(remedy)
}

impl Reach {
    pub fn connection(&self, is_gateway: bool) -> Result<Connection> {
        let mut connection = Connection::new(self.host.as_deref().unwrap_or_default().trim());
        connection.key = self.key_env.as_deref().map(|name| secret_in(name, "--key-env")).transpose()?;
        for header in &self.header {
            let (name, value) = name_and_value(header, "--header", "'x-team: blue'")?;
            if names::is_credential(name) || names::is_cookie(name) || value.split(' ').any(looks_like_key) {
                let remedy =
                    format!("put it in a variable, and give --key-env VARIABLE or --header-env {name}=VARIABLE");
                return Err(refused(
                    format!("the header `{name}` holds a key, and a key is never an argument"),
                    remedy,
                ));
            }
            connection.headers.push((name.to_owned(), value.to_owned()));
        }
        for header in &self.header_env {
            let (name, variable) = name_and_value(header, "--header-env", "x-token=VARIABLE")?;
            connection = connection.private_header(name, secret_in(variable, "--header-env")?);
        }
        connection.extra_body = self.extra_body.as_deref().map(members).transpose()?.unwrap_or_default();
        (connection.ca_file, connection.allow_http) = (self.ca_file.clone(), self.allow_http);
        let timeout = self.timeout.unwrap_or(if is_gateway { GATEWAY_TIMEOUT } else { SERVER_TIMEOUT });
        (connection.timeouts.idle, connection.timeouts.total) = (timeout, timeout);
        // Its remedies speak of an app's connection.
        connection.url().map_err(|error| match error.code {
            codes::APP_PLAIN_HTTP => {
                refused(&error.message, "use https://, or on a network that you trust, add --allow-http")
            }
            codes::APP_INVALID => {
                refused(&error.message, "give --host a plain base URL, such as http://127.0.0.1:8080/v1")
            }
            _ => error,
        })?;
        Ok(connection)
    }

    /// These flags again. None holds a secret.
    pub fn words(&self) -> Vec<String> {
        let ca_file = self.ca_file.iter().map(|file| file.display().to_string());
        let lists = [
            ("--host", Vec::from_iter(self.host.clone())),
            ("--key-env", Vec::from_iter(self.key_env.clone())),
            ("--header", self.header.clone()),
            ("--header-env", self.header_env.clone()),
            ("--extra-body", Vec::from_iter(self.extra_body.clone())),
            ("--ca-file", ca_file.collect()),
        ];
        let pairs =
            lists.into_iter().flat_map(|(flag, values)| values.into_iter().flat_map(|value| [flag.to_owned(), value]));
        pairs.chain(self.allow_http.then(|| "--allow-http".to_owned())).collect()
    }
}

fn members(text: &str) -> Result<Map<String, Value>> {
    let members: Map<String, Value> = serde_json::from_str(text).map_err(|_| {
        refused("--extra-body isn't a JSON object", "write it in single quotes, like '{\"temperature\": 0}'")
    })?;
    if !Sweep::keys_in(&members.clone().into()).is_empty() {
        return Err(refused(
            "--extra-body holds a key, and a key is never an argument",
            "give it with --key-env or --header-env",
        ));
    }
    Ok(members)
}

/// No error quotes the text, which may be a key in the wrong place.
fn name_and_value<'a>(text: &'a str, flag: &str, form: &str) -> Result<(&'a str, &'a str)> {
    let is_name = |name: &str| {
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
    };
    let parts = text.split_once([':', '=']).map(|(name, value)| (name.trim(), value.trim()));
    parts.filter(|(name, value)| is_name(name) && !value.contains(char::is_control)).ok_or_else(|| {
        refused(
            format!("a {flag} isn't a header's name and a value on one line"),
            format!("write it like {flag} {form}"),
        )
    })
}

fn secret_in(variable: &str, flag: &str) -> Result<Secret> {
    let is_name = !variable.is_empty() && variable.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if !is_name || looks_like_key(variable) {
        return Err(refused(
            format!("{flag} takes the name of a variable, and not a key"),
            "export KEY=…, and then name KEY",
        ));
    }
    let value = std::env::var(variable).ok().filter(|value| !value.trim().is_empty());
    let unset = || {
        refused(format!("the variable {variable}, which {flag} names, is unset or empty"), format!("export {variable}"))
    };
    value.map(|value| Secret::new(value.trim())).ok_or_else(unset)
}
