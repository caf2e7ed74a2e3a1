//! A folder with `wireproof.toml`.

use std::fs;
use std::path::{Path, PathBuf};

use wireproof_mapping::{Error, Result, codes, nearest};

use crate::config::validate::Source;
use crate::config::{self, Config, FILE};

/// An app: its packages, its connections to providers, and the models that it uses. Opening one writes nothing.
#[derive(Debug, Clone)]
pub struct App {
    dir: PathBuf,
    source: Source,
    config: Config,
}

impl App {
    /// Opens the app in `dir`.
    ///
    /// ```no_run
    /// let app = wireproof_runtime::App::open("my-app")?;
    /// println!("`ai` uses the connection {}", app.ai_connection()?);
    /// # Ok::<(), wireproof_mapping::Error>(())
    /// ```
    pub fn open(dir: impl AsRef<Path>) -> Result<Self> {
        let dir = absolute(dir.as_ref())?;
        let path = dir.join(FILE);
        if !path.exists() {
            return Err(Error::new(codes::APP_NOT_FOUND, format!("there is no {FILE} in {}", dir.display()))
                .remedy("name an app's folder, or make one with `wireproof init`"));
        }
        let bytes = fs::read(&path).map_err(|error| Error::io("read", &path, error))?;
        Self::from_text(dir, &bytes)
    }

    pub(crate) fn from_text(dir: PathBuf, bytes: &[u8]) -> Result<Self> {
        let (source, config) = Source::read(&shown(&dir.join(FILE)).display().to_string(), bytes)?;
        Ok(Self { dir, source, config })
    }

    /// Opens the app in `start` or the nearest folder above it.
    ///
    /// ```no_run
    /// match wireproof_runtime::App::find(".")? {
    ///     Some(app) => println!("the app is in {}", app.dir().display()),
    ///     None => println!("this folder is in no app"),
    /// }
    /// # Ok::<(), wireproof_mapping::Error>(())
    /// ```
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
                None => "add one with `wireproof init --package NAME`".to_owned(),
            };
            Error::new(codes::APP_UNSET, format!("{FILE} names no connection for `ai`")).remedy(remedy)
        })
    }

    pub(crate) fn written(&self, name: &str) -> Result<&config::Connection> {
        self.config.connections.get(name).ok_or_else(|| {
            let remedy = match nearest(name, self.config.connections.keys().map(String::as_str)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("add [connections.{name}] to {FILE}"),
            };
            Error::new(codes::APP_UNSET, format!("there is no connection `{name}`")).remedy(remedy)
        })
    }
}

pub(crate) fn absolute(dir: &Path) -> Result<PathBuf> {
    std::path::absolute(dir).map_err(|error| Error::io("find", dir, error))
}

/// A path as the user would type it: relative, where it is below the current folder.
pub(crate) fn shown(path: &Path) -> PathBuf {
    std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path).to_owned()
}
