//! From a connection as `wireproof.toml` writes it to one with its host and key.

mod credential;

use std::time::Duration;

use url::Url;
use wireproof_mapping::{Error, Package, Result, codes, dialect_name};
use wireproof_secrets::Secret;

use self::credential::Lookup;
use crate::config::{self, Setting};
use crate::{App, Connection};

impl App {
    /// A connection, with its host and key read from the environment or the keychain. Nothing is sent, and
    /// a credential's command isn't run until a call needs it.
    pub fn connection(&self, name: &str) -> Result<Connection> {
        self.connection_for(name, &self.package_of(name)?)
    }

    pub(crate) fn connection_for(&self, name: &str, package: &Package) -> Result<Connection> {
        Resolver { app: self, name, written: self.written(name)?, package }.resolve()
    }
}

/// Looks up what one `[connections.NAME]` table refers to.
struct Resolver<'a> {
    app: &'a App,
    name: &'a str,
    written: &'a config::Connection,
    package: &'a Package,
}

impl Resolver<'_> {
    fn resolve(&self) -> Result<Connection> {
        let written = self.written;
        self.check_driver()?;
        let mut connection = Connection::new(self.host()?);
        let lookup = Lookup { app: self.app, name: self.name, package: self.package };
        lookup.put_on(&mut connection, written.credential.as_ref())?;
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
            (given.credential, &mut timeouts.credential),
        ] {
            *timeout = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).unwrap_or(*timeout);
        }
        connection.url().map_err(|cause| {
            let key = if cause.code == codes::KEY_INVALID { "credential" } else { "host" };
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
            self.error(codes::APP_UNSET, keys, &format!("the variable {name} is unset or empty"))
                .remedy(format!("set {name}"))
        })
    }

    fn host(&self) -> Result<String> {
        let provider = &self.package.manifest().provider;
        let Some(setting) = &self.written.host else {
            return provider.hosts.first().cloned().ok_or_else(|| {
                self.error(codes::APP_UNSET, &[], &format!("the connection `{}` has no host", self.name))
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
            .error(codes::APP_INVALID, &["host"], &message)
            .remedy(format!("leave `host` out, or use {}", provider.hosts.join(" or "))))
    }

    /// An option that the driver would drop is refused, since the app would send something else than it says.
    fn check_driver(&self) -> Result<()> {
        let (written, manifest) = (self.written, self.package.manifest());
        if let Some(dialect) = &written.dialect {
            let of_adapter = manifest.dialects().filter(|_| manifest.adapter.is_some());
            let offered = Vec::from_iter(of_adapter.map(|(_, spelling)| dialect_name(spelling)));
            if !offered.contains(&dialect_name(dialect)) {
                let remedy =
                    if offered.is_empty() { "leave it out".into() } else { format!("use {}", offered.join(" or ")) };
                return Err(self
                    .error(codes::APP_INVALID, &["dialect"], "the package offers no such dialect")
                    .remedy(remedy));
            }
        }
        let options = [
            ("query", !written.query.is_empty()),
            ("headers", !written.headers.is_empty()),
            ("extra_body", !written.extra_body.is_empty()),
            ("credential.header", written.credential.as_ref().is_some_and(|credential| credential.header.is_some())),
            ("credential.sigv4", written.credential.as_ref().is_some_and(|credential| credential.sigv4.is_some())),
        ];
        match options.into_iter().find(|(_, set)| *set && manifest.adapter.is_some()) {
            Some((key, _)) => Err(self
                .error(
                    codes::APP_INVALID,
                    &key.split('.').collect::<Vec<_>>(),
                    &format!("an adapter can't be given `{key}`"),
                )
                .note("an adapter is told only the host and the key")
                .remedy("set it in the adapter's own code, or use a mapping package")),
            None => Ok(()),
        }
    }
}
