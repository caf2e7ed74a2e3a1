//! `wireproof.lock`: the digest of each package that was added.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use serde::{Deserialize, Serialize};
use wireproof_mapping::{Cause, Error, Package, Result, TomlSource, codes};

use crate::app::shown;

pub(crate) const FILE: &str = "wireproof.lock";

/// What a package was when it was added.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Pin {
    /// Its version.
    pub version: String,
    /// Its digest.
    pub digest: String,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lock {
    format: u32,
    /// By plain name.
    #[serde(default)]
    pub packages: BTreeMap<String, Pin>,
}

impl Lock {
    pub(crate) fn new() -> Self {
        Self { format: 1, packages: BTreeMap::new() }
    }

    pub(crate) fn read(app: &Path) -> Result<Self> {
        let path = app.join(FILE);
        let bytes = match std::fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::new()),
            other => other.map_err(|error| Error::io("read", &path, error))?,
        };
        let source = TomlSource::new(shown(&path).display().to_string(), &bytes, codes::APP_LOCK)?;
        let mend = "restore it from version control, or delete it and add each package again";
        let lock: Self = source.parse().map_err(|error| match error.cause {
            Some(Cause::NewerFormat) => error,
            _ => error.remedy(mend),
        })?;
        match lock.packages.keys().find(|name| !is_folder_name(name)) {
            Some(name) => Err(Error::new(codes::APP_LOCK, format!("`{name}` isn't the name of a package's folder"))
                .at(source.locate_keys(&["packages", name]))
                .remedy(mend)),
            None => Ok(lock),
        }
    }

    pub(crate) fn pin(&mut self, package: &Package) {
        let pin = Pin { version: package.manifest().version.clone(), digest: package.digest().to_owned() };
        self.packages.insert(package.plain_name().to_owned(), pin);
    }

    pub(crate) fn text(&self) -> Result<String> {
        let body = toml::to_string(self)
            .map_err(|error| Error::new(codes::APP_LOCK, format!("can't write {FILE}: {error}")))?;
        Ok(format!("# Written by `wireproof package add`. Commit it.\n{body}"))
    }
}

pub(crate) fn is_folder_name(name: &str) -> bool {
    !name.is_empty() && !name.starts_with('.') && !name.contains(['/', '\\', ':', '@'])
}
