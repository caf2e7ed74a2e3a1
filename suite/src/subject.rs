//! The package under test, with its recordings and its dialect.

use std::collections::BTreeMap;
use std::sync::Arc;

use wireproof_mapping::{Endpoint, Error, Level, Mapping, Operation, Package, Result, Shelf, codes, manifest, nearest};

use crate::catalogue::catalogue;
use crate::finding::{Verdict, skip};
use crate::reference::{self, Reference, Sample};

#[derive(Debug)]
pub(crate) struct Subject {
    pub package: Package,
    /// Its own mapping and recordings. An adapter has none.
    pub own: Option<Arc<Reference>>,
    /// An adapter's own recordings.
    pub adapter_samples: Vec<Sample>,
    /// The dialect, unless the package is that very one.
    pub dialect: Option<Arc<Reference>>,
    pub dialect_name: Option<String>,
    /// What replies are staged from: its own mapping, or else its dialect.
    pub primary: Arc<Reference>,
}

/// The bundled package that `key` in a manifest names.
pub(crate) fn bundled(shelf: &Shelf, name: &str, package: &Package, key: &str) -> Result<Package> {
    shelf.find(name)?.ok_or_else(|| {
        let remedy = match nearest(name, shelf.names()) {
            Some(name) => format!("did you mean `{name}`?"),
            None => format!("use one of {}", shelf.names().collect::<Vec<_>>().join(", ")),
        };
        package.source().error(key, format!("`{name}` isn't a bundled package")).remedy(remedy)
    })
}

impl Subject {
    /// `dialect` stands in for an adapter's first one.
    pub fn load(package: &Package, shelf: &Shelf, dialect: Option<&str>) -> Result<Self> {
        check_request_types(package)?;
        Self::load_but_for_types(package, shelf, dialect)
    }

    /// For a caller that runs [`check_request_types`] beside it.
    pub fn load_but_for_types(package: &Package, shelf: &Shelf, dialect: Option<&str>) -> Result<Self> {
        check_known_failures(package)?;
        let own = package.mapping().map(|_| Reference::new(package).map(Arc::new)).transpose()?;
        let adapter_samples = if own.is_none() { reference::samples(package)? } else { vec![] };
        let name = dialect.or(package.manifest().dialect.as_deref());
        let reference = name.map(|name| bundled(shelf, name, package, "dialect")).transpose()?;
        let dialect_name = reference.as_ref().map(|reference| reference.plain_name().to_owned());
        let other = reference.filter(|reference| reference.digest() != package.digest());
        let dialect = other.map(|reference| Reference::new(&reference).map(Arc::new)).transpose()?;
        let primary = own.clone().or(dialect.clone()).ok_or_else(|| {
            Error::new(codes::PACKAGE_INVALID, "the package has neither a mapping nor a dialect")
                .remedy("add one of them")
        })?;
        Ok(Self { package: package.clone(), own, adapter_samples, dialect, dialect_name, primary })
    }

    pub fn mapping(&self) -> Option<&Mapping> {
        self.package.mapping()
    }

    /// The mapping, for a check that reads it.
    pub fn mapped(&self) -> Verdict<&Mapping> {
        self.mapping().map_or_else(|| skip("an adapter has no mapping"), Ok)
    }

    pub fn endpoint(&self, operation: Operation) -> Option<&Endpoint> {
        self.mapping()?.endpoint(operation)
    }

    /// The recordings in the package's own folder.
    pub fn samples(&self) -> &[Sample] {
        self.own.as_ref().map_or(&self.adapter_samples, |own| &own.samples)
    }

    /// How many of the recordings that the verdict rests on have each origin.
    pub fn evidence(&self) -> BTreeMap<String, usize> {
        let mut counts = BTreeMap::new();
        for sample in self.primary.samples.iter().chain(&self.adapter_samples) {
            *counts.entry(sample.recording.origin.name().to_owned()).or_default() += 1;
        }
        counts
    }

    pub fn known_failure(&self, id: &str) -> Option<(usize, &manifest::KnownFailure)> {
        let applies = |known: &manifest::KnownFailure| {
            known
                .dialect
                .as_ref()
                .is_none_or(|name| self.dialect_name.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(name)))
        };
        self.package.manifest().known_failures.iter().enumerate().find(|(_, known)| known.id == id && applies(known))
    }
}

/// A type that isn't a JSON Schema is the package's mistake, and not that of every request.
pub(crate) fn check_request_types(package: &Package) -> Result<()> {
    let Some((mapping, types)) = package.mapping().and_then(|mapping| Some((mapping, mapping.types.as_ref()?))) else {
        return Ok(());
    };
    mapping
        .endpoints()
        .iter()
        .filter_map(|endpoint| endpoint.request_type.as_ref())
        .try_for_each(|name| types.check(name))
}

pub(crate) fn check_known_failures(package: &Package) -> Result<()> {
    for (index, known) in package.manifest().known_failures.iter().enumerate() {
        let error = |message: String| package.source().error(&format!("known_failures.{index}.id"), message);
        match catalogue().find(|check| check.id == known.id) {
            Some(check) if check.level > Level::Minimum => {}
            Some(_) => {
                let error = error(format!("`{}` is a check of the level minimum, which no package may fail", known.id));
                return Err(error.remedy("mend the failure: only checks above minimum can be listed"));
            }
            None => {
                return Err(
                    error(format!("there is no check `{}`", known.id)).remedy(crate::catalogue::suggest(&known.id))
                );
            }
        }
    }
    Ok(())
}
