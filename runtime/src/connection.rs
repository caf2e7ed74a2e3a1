//! A connection with its host and key looked up.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Map, Value};
use url::{Host, Url};
use wireproof_mapping::manifest::Scheme;
use wireproof_mapping::{Error, Package, Result};

use crate::config::{self, Setting, host_url};
use crate::redact::Redactor;
use crate::{App, Secret};

const UNSET: &str = "app.unset";
const INVALID: &str = "app.invalid";

/// All that is needed to reach a provider.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Connection {
    /// The base URL.
    pub host: String,
    /// The key.
    pub key: Option<Secret>,
    /// The header that carries the key, in place of the package's scheme.
    pub key_header: Option<String>,
    /// How often to try again after a 429 or 5xx.
    pub retries: u32,
    /// Members added to each URL's query.
    pub query: Vec<(String, String)>,
    /// Headers added to each request.
    pub headers: Vec<(String, String)>,
    /// Members merged into each request's body.
    pub extra_body: Map<String, Value>,
    /// A PEM file of further certificate authorities to trust.
    pub ca_file: Option<PathBuf>,
    /// Deadlines.
    pub timeouts: Timeouts,
    /// Whether the key may go over plain HTTP to a host that isn't loopback.
    pub allow_http: bool,
    /// The dialect that an adapter is told to speak, in place of its package's own.
    pub dialect: Option<String>,
    /// Headers and query members taken from the environment, which are guarded like the key.
    private: Vec<(String, String, Secret)>,
}

/// A call's deadlines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timeouts {
    /// To connect to the host.
    pub connect: Duration,
    /// Between one part of a reply and the next.
    pub idle: Duration,
    /// For a whole call, retries included.
    pub total: Duration,
    /// For an adapter to say that it is ready.
    pub start: Duration,
}

impl Default for Timeouts {
    fn default() -> Self {
        let [connect, idle, total, start] = [10, 300, 600, 120].map(Duration::from_secs);
        Self { connect, idle, total, start }
    }
}

impl Connection {
    /// A connection to a base URL, with no key and the default options.
    pub fn new(host: impl Into<String>) -> Self {
        Self {
            host: host.into(),
            key: None,
            key_header: None,
            retries: 2,
            query: vec![],
            headers: vec![],
            extra_body: Map::new(),
            ca_file: None,
            timeouts: Timeouts::default(),
            allow_http: false,
            dialect: None,
            private: vec![],
        }
    }

    /// Gives it a key.
    pub fn key(self, key: impl Into<String>) -> Self {
        Self { key: Some(Secret::new(key)), ..self }
    }

    /// Sets how often to try again after a 429 or 5xx.
    pub fn retries(self, retries: u32) -> Self {
        Self { retries, ..self }
    }

    /// The key, and every header and query value that came from the environment.
    pub fn secrets(&self) -> Vec<Secret> {
        self.key.iter().chain(self.private.iter().map(|(_, _, secret)| secret)).flat_map(with_bare_token).collect()
    }

    /// `text` without this connection's secrets.
    pub fn redact(&self, text: &str) -> String {
        Redactor::for_messages(&self.secrets()).text(text)
    }

    /// The members of `query` or `headers` that came from the environment.
    pub(crate) fn private(&self, table: &'static str) -> impl Iterator<Item = (&str, &str)> {
        self.private.iter().filter(move |(own, ..)| own == table).map(|(_, name, value)| (&**name, value.expose()))
    }

    /// The base URL, if the key may go there.
    pub(crate) fn url(&self) -> Result<Url> {
        let url = host_url(&self.host)
            .map_err(|(fault, remedy)| Error::new(INVALID, format!("the host {fault}")).remedy(remedy))?;
        if self.key.as_ref().is_some_and(|key| !key.is_sendable()) {
            return Err(Error::new(
                "key.invalid",
                "the key is empty, or has a line break or a character outside ASCII",
            )
            .remedy("copy it again, alone and on one line"));
        }
        let has_secret = self.key.is_some() || !self.private.is_empty();
        if url.scheme() == "http" && has_secret && !self.allow_http && !is_loopback(&url) {
            let origin = url.origin().ascii_serialization();
            return Err(Error::new("app.plain_http", format!("the key would go unencrypted to {origin}"))
                .remedy("use https://, or on a network that you trust, set `allow_http = true` on the connection"));
        }
        Ok(url)
    }
}

/// A provider that echoes `Bearer TOKEN` may echo the token alone.
fn with_bare_token(secret: &Secret) -> impl Iterator<Item = Secret> {
    let token = secret.expose().rsplit_once(' ').map(|(_, token)| Secret::new(token));
    std::iter::once(secret.clone()).chain(token)
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.to_canonical().is_loopback(),
        None => false,
    }
}

/// Looks up what one `[connections.NAME]` table refers to.
pub(crate) struct Resolver<'a> {
    pub app: &'a App,
    pub name: &'a str,
    pub written: &'a config::Connection,
    pub package: &'a Package,
}

impl Resolver<'_> {
    pub(crate) fn resolve(&self) -> Result<Connection> {
        let written = self.written;
        self.check_driver()?;
        let mut connection = Connection::new(self.host()?);
        connection.key = self.key()?;
        connection.key_header = written.credential.as_ref().and_then(|credential| credential.header.clone());
        connection.retries = written.retries.unwrap_or(connection.retries);
        for (table, settings, plain) in
            [("query", &written.query, &mut connection.query), ("headers", &written.headers, &mut connection.headers)]
        {
            for (name, setting) in settings {
                let value = self.setting(&[table, name], setting)?;
                match setting {
                    Setting::Text(_) => plain.push((name.clone(), value)),
                    Setting::Env(_) => connection.private.push((table.to_owned(), name.clone(), Secret::new(value))),
                }
            }
        }
        connection.extra_body = written.extra_body.clone();
        connection.ca_file = written.ca_file.as_ref().map(|file| self.app.dir().join(file));
        connection.allow_http = written.allow_http;
        connection.dialect = written.dialect.clone();
        let (given, timeouts) = (&written.timeouts, &mut connection.timeouts);
        for (seconds, timeout) in [
            (given.connect, &mut timeouts.connect),
            (given.idle, &mut timeouts.idle),
            (given.total, &mut timeouts.total),
            (given.start, &mut timeouts.start),
        ] {
            *timeout = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).unwrap_or(*timeout);
        }
        connection.url().map_err(|cause| {
            let key = if cause.code == "key.invalid" { "credential" } else { "host" };
            let mut error = self.error(cause.code, &[key], &cause.message);
            error.remedy = cause.remedy.clone();
            error
        })?;
        Ok(connection)
    }

    fn error(&self, code: &'static str, keys: &[&str], message: &str) -> Error {
        self.app.source().error(code, &[&["connections", self.name], keys].concat(), message)
    }

    fn setting(&self, keys: &[&str], setting: &Setting) -> Result<String> {
        setting.value().ok_or_else(|| {
            let name = setting.to_string().replace('$', "");
            self.error(UNSET, keys, &format!("the variable {name} is unset or empty")).remedy(format!("set {name}"))
        })
    }

    fn host(&self) -> Result<String> {
        let provider = &self.package.manifest().provider;
        let Some(setting) = &self.written.host else {
            return provider.hosts.first().cloned().ok_or_else(|| {
                self.error(UNSET, &[], &format!("the connection `{}` has no host", self.name))
                    .remedy("add `host = \"https://…\"`: the provider's base URL")
            });
        };
        let host = self.setting(&["host"], setting)?.trim().to_owned();
        let normal = |host: &str| Url::parse(host).ok().map(|url| url.as_str().trim_end_matches('/').to_owned());
        if provider.hosts.is_empty() || provider.hosts.iter().any(|fixed| normal(fixed) == normal(&host)) {
            return Ok(host);
        }
        let message = format!("the package `{}` has fixed hosts, and this isn't one", self.package.plain_name());
        Err(self
            .error(INVALID, &["host"], &message)
            .remedy(format!("leave `host` out, or use {}", provider.hosts.join(" or "))))
    }

    fn key(&self) -> Result<Option<Secret>> {
        let Some(credential) = &self.written.credential else {
            let wanted = &self.package.manifest().provider.credential;
            if wanted.scheme == Scheme::None || wanted.optional {
                return Ok(None);
            }
            let message = format!("the connection `{}` has no credential, and its provider needs a key", self.name);
            return Err(self.error(UNSET, &[], &message).remedy("add `credential = { env = \"NAME\" }`"));
        };
        credential.key()?.map(Some).ok_or_else(|| {
            let remedy = match (&credential.env, &credential.keyring) {
                (Some(name), _) => format!("set {name} to your key"),
                (None, account) => format!("run `wireproof key set {}`", account.as_deref().unwrap_or_default()),
            };
            self.error(UNSET, &["credential"], &format!("there is no key: {credential} is unset or empty"))
                .remedy(remedy)
        })
    }

    /// An option that the driver would drop is refused, since the app would send something else than it says.
    fn check_driver(&self) -> Result<()> {
        let (written, manifest) = (self.written, self.package.manifest());
        if let Some(dialect) = &written.dialect {
            let offered: Vec<&str> = manifest
                .adapter
                .iter()
                .flat_map(|a| manifest.dialect.iter().chain(&a.dialects))
                .map(|d| &**d)
                .collect();
            if !offered.contains(&dialect.as_str()) {
                let remedy =
                    if offered.is_empty() { "leave it out".into() } else { format!("use {}", offered.join(" or ")) };
                return Err(self.error(INVALID, &["dialect"], "the package offers no such dialect").remedy(remedy));
            }
        }
        let options = [
            ("query", !written.query.is_empty()),
            ("headers", !written.headers.is_empty()),
            ("extra_body", !written.extra_body.is_empty()),
            ("credential.header", written.credential.as_ref().is_some_and(|credential| credential.header.is_some())),
        ];
        match options.into_iter().find(|(_, set)| *set && manifest.adapter.is_some()) {
            Some((key, _)) => Err(self
                .error(INVALID, &key.split('.').collect::<Vec<_>>(), &format!("an adapter can't be given `{key}`"))
                .note("an adapter is told only the host and the key")
                .remedy("set it in the adapter's own code, or use a mapping package")),
            None => Ok(()),
        }
    }
}
