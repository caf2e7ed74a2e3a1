//! The bundled packages, each loaded when it is first asked for.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, LazyLock, OnceLock};

use crate::{Files, Package, Result};

/// A set of packages held in memory. Cheap to clone.
#[derive(Debug, Clone, Default)]
pub struct Shelf {
    entries: Arc<Vec<Entry>>,
    /// The name and digest of each package that an earlier release bundled.
    earlier: Arc<Vec<(String, String)>>,
    holder: Option<Holder>,
}

type FindHeld = dyn Fn(&str) -> Result<Option<Package>> + Send + Sync + RefUnwindSafe;

/// Finds a package by name in an app or a registry.
#[derive(Clone)]
struct Holder(Arc<FindHeld>);

impl fmt::Debug for Holder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Holder")
    }
}

#[derive(Debug)]
struct Entry {
    name: String,
    files: LazyLock<Files, Box<dyn FnOnce() -> Files + Send + UnwindSafe>>,
    loaded: OnceLock<Result<Package>>,
}

impl Entry {
    fn package(&self) -> Result<Package> {
        let load = || Package::from_files(&self.name, format!("packages/{}", self.name), self.files.clone());
        self.loaded.get_or_init(load).clone()
    }
}

impl Shelf {
    /// A shelf that lists a package's files only when it is asked for them. Listing embedded files pages them all in.
    #[doc(hidden)]
    pub fn lazy<F: FnOnce() -> Files + Send + UnwindSafe + 'static>(
        packages: impl Iterator<Item = (String, F)>,
    ) -> Self {
        let entry =
            |(name, list): (String, F)| Entry { name, files: LazyLock::new(Box::new(list)), loaded: OnceLock::new() };
        let mut entries: Vec<_> = packages.map(entry).collect();
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Self { entries: Arc::new(entries), earlier: Arc::default(), holder: None }
    }

    /// The packages' plain names, sorted.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.name.as_str())
    }

    /// Each package's plain name and files. Nothing is loaded.
    pub fn files(&self) -> impl Iterator<Item = (&str, &Files)> {
        self.entries.iter().map(|entry| (entry.name.as_str(), &*entry.files))
    }

    /// Adds the name and digest of each package that an earlier release bundled.
    #[doc(hidden)]
    pub fn with_earlier(self, earlier: Vec<(String, String)>) -> Self {
        Self { earlier: Arc::new(earlier), ..self }
    }

    /// The same shelf, with a further place in which a dialect's name is looked for.
    #[doc(hidden)]
    pub fn beside(
        self,
        find: impl Fn(&str) -> Result<Option<Package>> + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        Self { holder: Some(Holder(Arc::new(find))), ..self }
    }

    pub(crate) fn held(&self, name: &str) -> Result<Option<Package>> {
        self.holder.as_ref().map_or(Ok(None), |Holder(find)| find(name))
    }

    /// Whether `package` is one of these, unchanged, as this release or an earlier one had it.
    pub fn is_bundled(&self, package: &Package) -> bool {
        let (name, digest) = (package.plain_name(), package.digest());
        self.entries.iter().any(|own| own.name == name && own.files.digest() == digest)
            || self.earlier.iter().any(|(own, earlier)| own == name && earlier == digest)
    }

    /// The package that [is named](Package::is_named) `spelling`.
    pub fn find(&self, spelling: &str) -> Result<Option<Package>> {
        let name = spelling.split('@').next().unwrap_or_default();
        let (likely, others): (Vec<_>, Vec<_>) =
            self.entries.iter().partition(|entry| entry.name.eq_ignore_ascii_case(name));
        for entry in likely.into_iter().chain(others) {
            let package = entry.package()?;
            if package.is_named(spelling) {
                return Ok(Some(package));
            }
        }
        Ok(None)
    }
}

impl<N: Into<String>> FromIterator<(N, Files)> for Shelf {
    fn from_iter<I: IntoIterator<Item = (N, Files)>>(packages: I) -> Self {
        Self::lazy(packages.into_iter().map(|(name, files)| (name.into(), move || files)))
    }
}
