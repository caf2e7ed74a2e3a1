//! `wireproof.lock`: the digest of each package that was added.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::Path;

use serde::{Deserialize, Serialize};
use wireproof_mapping::{Cause, Error, Files, Package, Result, TomlSource, codes};

use crate::app::shown;

pub(crate) const FILE: &str = "wireproof.lock";
const FORMAT: u32 = 2;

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
    /// Format 2: each package's files with their fingerprints. They only say what has changed; the digest decides.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    files: BTreeMap<String, BTreeMap<String, String>>,
}

impl Lock {
    pub(crate) fn new() -> Self {
        Self { format: FORMAT, packages: BTreeMap::new(), files: BTreeMap::new() }
    }

    pub(crate) fn read(app: &Path) -> Result<Self> {
        let path = app.join(FILE);
        let bytes = match std::fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::new()),
            other => other.map_err(|error| Error::io("read", &path, error))?,
        };
        let source =
            TomlSource::new(shown(&path).display().to_string(), &bytes, codes::APP_LOCK)?.up_to_format(FORMAT.into());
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
        self.files.insert(package.plain_name().to_owned(), package.files().fingerprints());
        self.format = FORMAT;
    }

    /// How `files` differ from those that were pinned under `name`, in words, if the lock says.
    pub(crate) fn changes(&self, name: &str, files: &Files) -> Option<Vec<String>> {
        let (pinned, found) = (self.files.get(name)?, files.fingerprints());
        let change = |path: &String| match (pinned.get(path), found.get(path)) {
            (None, _) => Some(format!("{path} is new")),
            (_, None) => Some(format!("{path} is gone")),
            (then, now) => (then != now).then(|| format!("{path} has changed")),
        };
        Some(BTreeSet::from_iter(pinned.keys().chain(found.keys())).into_iter().filter_map(change).collect())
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
