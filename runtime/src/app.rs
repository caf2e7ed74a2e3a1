//! A folder with `wireproof.toml`.

use std::fs;
use std::path::{Path, PathBuf};

use wireproof_mapping::{Error, Package, Result, nearest};

use crate::config::{self, Config, FILE, Source};
use crate::connection::Resolver;
use crate::{Ai, AiOptions, Connection};

/// An app: its packages, its connections to providers, and the models that it uses. Opening one writes nothing.
#[derive(Debug, Clone)]
pub struct App {
    dir: PathBuf,
    source: Source,
    config: Config,
    /// The one package of a scratch app, which is gone before anyone could read its copy or its ledger.
    pub(crate) scratch: Option<Package>,
}

impl App {
    /// Opens the app in `dir`.
    pub fn open(dir: impl AsRef<Path>) -> Result<Self> {
        let dir = absolute(dir.as_ref())?;
        let path = dir.join(FILE);
        if !path.exists() {
            return Err(Error::new("app.not_found", format!("there is no {FILE} in {}", dir.display()))
                .remedy("name an app's folder, or make one with `wireproof init`"));
        }
        let bytes = fs::read(&path).map_err(|error| Error::io("read", &path, error))?;
        Self::from_text(dir, &bytes)
    }

    pub(crate) fn from_text(dir: PathBuf, bytes: &[u8]) -> Result<Self> {
        let (source, config) = Source::read(&shown(&dir.join(FILE)).display().to_string(), bytes)?;
        Ok(Self { dir, source, config, scratch: None })
    }

    /// Opens the app in `start` or the nearest folder above it.
    pub fn find(start: impl AsRef<Path>) -> Result<Option<Self>> {
        absolute(start.as_ref())?.ancestors().find(|dir| dir.join(FILE).exists()).map(Self::open).transpose()
    }

    /// Its folder, as an absolute path.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// Its `wireproof.toml`.
    pub fn config(&self) -> &Config {
        &self.config
    }

    pub(crate) fn source(&self) -> &Source {
        &self.source
    }

    /// The name of the connection that `ai` uses.
    pub fn ai_connection(&self) -> Result<&str> {
        self.config.ai.as_ref().and_then(|ai| ai.connection.as_deref()).ok_or_else(|| {
            let remedy = match self.config.connections.keys().next() {
                Some(name) => format!("add `connection = \"{name}\"` under [ai]"),
                None => "add a [connections.provider] table, and `connection = \"provider\"` under [ai]".to_owned(),
            };
            Error::new("app.unset", format!("{FILE} names no connection for `ai`")).remedy(remedy)
        })
    }

    pub(crate) fn written(&self, name: &str) -> Result<&config::Connection> {
        self.config.connections.get(name).ok_or_else(|| {
            let remedy = match nearest(name, self.config.connections.keys().map(String::as_str)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("add [connections.{name}] to {FILE}"),
            };
            Error::new("app.unset", format!("there is no connection `{name}`")).remedy(remedy)
        })
    }

    /// The package of a connection, checked against its pin.
    pub fn package_of(&self, connection: &str) -> Result<Package> {
        let spelling = &self.written(connection)?.package;
        self.package(spelling)?.ok_or_else(|| {
            let held = self.package_names().unwrap_or_default();
            let remedy = match nearest(spelling, held.iter().map(String::as_str)) {
                Some(near) => format!("did you mean `{near}`? If not, run `wireproof package add {spelling}`"),
                None => format!("run `wireproof package add {spelling}`"),
            };
            let message = format!("the app holds no package `{spelling}`");
            self.source.error("app.invalid", &["connections", connection, "package"], message).remedy(remedy)
        })
    }

    /// A connection, with its host and key read from the environment or the keychain. Nothing is sent.
    pub fn connection(&self, name: &str) -> Result<Connection> {
        self.connection_for(name, &self.package_of(name)?)
    }

    pub(crate) fn connection_for(&self, name: &str, package: &Package) -> Result<Connection> {
        Resolver { app: self, name, written: self.written(name)?, package }.resolve()
    }

    /// The `ai` capability, as `wireproof.toml` sets it up.
    pub fn ai(&self) -> Result<Ai> {
        self.ai_with(AiOptions::default())
    }

    /// The `ai` capability, with parts of it replaced.
    pub fn ai_with(&self, options: AiOptions) -> Result<Ai> {
        Ai::new(self, options)
    }

    /// What the ledger holds of the last `days` days, today included.
    #[cfg(feature = "ledger")]
    pub fn spending(&self, days: u32) -> Result<crate::Spending> {
        crate::ledger::spending(&self.dir, days)
    }
}

pub(crate) fn absolute(dir: &Path) -> Result<PathBuf> {
    std::path::absolute(dir).map_err(|error| Error::io("find", dir, error))
}

/// A path as the user would type it: relative, where it is below the current folder.
pub(crate) fn shown(path: &Path) -> PathBuf {
    std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path).to_owned()
}
