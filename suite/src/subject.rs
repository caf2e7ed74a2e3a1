//! The package under test, with its recordings and its dialect.

use std::collections::BTreeMap;
use std::sync::Arc;

use wireproof_mapping::{
    Capability, Endpoint, Error, Lack, Mapping, Operation, Package, Result, Shelf, TomlSource, codes, dialect_name,
};
use wireproof_stand_in::{RecordedWire, RecordingFile, read_recordings};

use crate::report::Lacking;
use crate::secrets::starred;

#[derive(Debug)]
pub(crate) struct Subject {
    pub package: Package,
    /// The capability that is tested.
    pub capability: Capability,
    /// Its own mapping and recordings. An adapter has none.
    pub own: Option<Arc<RecordedWire>>,
    /// An adapter's own recordings of that capability.
    pub adapter_recordings: Vec<RecordingFile>,
    /// The dialect, unless the package is that very one.
    pub dialect: Option<Arc<RecordedWire>>,
    pub dialect_name: Option<String>,
    pub dialect_digest: Option<String>,
    /// What replies are staged from: its own mapping, or else its dialect.
    pub primary: Arc<RecordedWire>,
    pub known_failures: KnownFailures,
}

/// The checks that are expected to fail in this run, and the file that says so.
#[derive(Debug)]
pub(crate) struct KnownFailures {
    pub source: TomlSource,
    /// Each one's position in the file and its reason, by id.
    pub listed: BTreeMap<String, (usize, String)>,
}

impl Subject {
    /// `dialect` stands in for an adapter's first one.
    pub fn load(package: &Package, capability: Capability, shelf: &Shelf, dialect: Option<&str>) -> Result<Self> {
        check_request_types(package)?;
        let own = package.mapping().map(|_| RecordedWire::new(package)).transpose()?;
        let mut adapter_recordings = if own.is_none() { read_recordings(package)? } else { vec![] };
        adapter_recordings.retain(|file| file.capability == capability);
        let reference = crate::dialect::chosen(package, shelf, dialect)?;
        let dialect_digest = reference.as_ref().map(|reference| reference.digest().to_owned());
        let dialect_name = reference.as_ref().map(|reference| reference.plain_name().to_owned());
        let other = reference.filter(|reference| reference.digest() != package.digest());
        let dialect = other.map(|reference| RecordedWire::new(&reference).map(Arc::new)).transpose()?;
        let own =
            own.map(|own| dialect.iter().fold(own, |own, dialect| own.or_read_as(&dialect.mapping))).map(Arc::new);
        let primary = own.clone().or(dialect.clone()).ok_or_else(|| {
            Error::new(codes::PACKAGE_INVALID, "the package has neither a mapping nor a dialect")
                .remedy("add one of them")
        })?;
        let known_failures = known_failures_of(package, dialect_name.as_deref());
        let package = package.clone();
        Ok(Self {
            package,
            capability,
            own,
            adapter_recordings,
            dialect,
            dialect_name,
            dialect_digest,
            primary,
            known_failures,
        })
    }

    pub fn mapping(&self) -> Option<&Mapping> {
        self.package.mapping()
    }

    pub fn takes_key(&self) -> bool {
        self.primary.package.manifest().provider.credential.header_for("").is_some()
    }

    pub fn endpoint(&self, operation: Operation) -> Option<&Endpoint> {
        self.mapping()?.endpoint(operation)
    }

    /// The capability's recordings in the package's own folder.
    pub fn recordings(&self) -> &[RecordingFile] {
        self.own.as_ref().map_or(&self.adapter_recordings, |own| own.recordings_of(self.capability))
    }

    /// How many of the recordings that the verdict rests on have each origin.
    pub fn evidence(&self) -> BTreeMap<String, usize> {
        origins(self.primary.recordings_of(self.capability).iter().chain(&self.adapter_recordings))
    }

    /// What the wire is said to lack, in the operations that the package offers.
    pub fn lacks(&self) -> Vec<Lacking> {
        let mut all: Vec<Lacking> = vec![];
        let offered = || self.primary.mapping.endpoints().iter().filter(|own| self.package.offers(own.operation));
        for (&what, endpoint) in Lack::KNOWN.iter().flat_map(|lack| offered().map(move |endpoint| (lack, endpoint))) {
            let Some(reason) = endpoint.lacks(what).map(starred) else { continue };
            match all.last_mut().filter(|last| last.what == what && last.reason == reason) {
                Some(last) => last.operations.push(endpoint.operation),
                None => all.push(Lacking { what, operations: vec![endpoint.operation], reason }),
            }
        }
        all
    }

    pub fn known_failure(&self, id: &str) -> Option<&(usize, String)> {
        self.known_failures.listed.get(id)
    }
}

/// How many of these recordings have each origin.
pub(crate) fn origins<'a>(files: impl IntoIterator<Item = &'a RecordingFile>) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for file in files {
        *counts.entry(file.recording.origin.name().to_owned()).or_default() += 1;
    }
    counts
}

fn known_failures_of(package: &Package, dialect: Option<&str>) -> KnownFailures {
    let is_own = |name: &String| dialect.is_some_and(|own| own.eq_ignore_ascii_case(dialect_name(name)));
    // Last to first, so that the first of two stays.
    let all = package.manifest().known_failures.iter().enumerate().rev();
    let listed = all.filter(|(_, known)| known.dialect.as_ref().is_none_or(is_own));
    let listed = listed.map(|(index, known)| (known.id.clone(), (index, known.reason.clone()))).collect();
    KnownFailures { source: package.source().clone(), listed }
}

/// A type that isn't a JSON Schema is the package's mistake, and not that of every request.
fn check_request_types(package: &Package) -> Result<()> {
    let Some((mapping, types)) = package.mapping().and_then(|mapping| Some((mapping, mapping.types.as_ref()?))) else {
        return Ok(());
    };
    mapping
        .endpoints()
        .iter()
        .filter_map(|endpoint| endpoint.request_type.as_ref())
        .try_for_each(|name| types.check(name))
}
