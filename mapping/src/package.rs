//! A loaded package.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::manifest::{self, Manifest};
use crate::{Error, Files, Lack, Location, Mapping, Operation, Result, TomlSource, codes, compile};

const MANIFEST: &str = "package.toml";
const NEWEST_FORMAT: i64 = 2;

/// A package whose manifest, places and types are known to be sound. Cheap to clone.
#[derive(Debug, Clone)]
pub struct Package(Arc<Loaded>);

#[derive(Debug)]
struct Loaded {
    plain_name: String,
    label: String,
    dir: Option<PathBuf>,
    files: Files,
    /// Worked out when it is first asked for: `serve` never does.
    digest: OnceLock<String>,
    source: TomlSource,
    manifest: Manifest,
    mapping: Option<Arc<Mapping>>,
}

impl Package {
    /// Loads the package in a folder.
    ///
    /// ```no_run
    /// let package = wireproof_mapping::Package::open("packages/acme")?;
    /// println!("{} {}", package.plain_name(), package.digest());
    /// # Ok::<(), wireproof_mapping::Error>(())
    /// ```
    pub fn open(dir: impl AsRef<Path>) -> Result<Self> {
        let dir = dir.as_ref();
        let label = dir.display().to_string();
        // Before the walk, so that a wrong folder isn't called too large.
        if !dir.join(MANIFEST).exists() {
            return Err(no_manifest(&label));
        }
        let files = Files::read(dir)?;
        let real = dir.canonicalize().map_err(|error| Error::io("read", dir, error))?;
        let plain_name = dir.file_name().or(real.file_name()).unwrap_or_default().to_string_lossy().into_owned();
        let real = std::path::absolute(dir).unwrap_or(real);
        Self::load(plain_name, label, Some(real), files)
    }

    /// Loads a package from memory. Errors name its files as `<label>/<file>`.
    pub fn from_files(plain_name: impl Into<String>, label: impl Into<String>, files: Files) -> Result<Self> {
        Self::load(plain_name.into(), label.into(), None, files)
    }

    /// The same package with other files.
    pub fn with_files(&self, files: Files) -> Result<Self> {
        Self::load(self.0.plain_name.clone(), self.0.label.clone(), self.0.dir.clone(), files)
    }

    /// The same package under another plain name.
    pub fn with_plain_name(&self, name: impl Into<String>) -> Result<Self> {
        Self::load(name.into(), self.0.label.clone(), self.0.dir.clone(), self.0.files.clone())
    }

    fn load(plain_name: String, label: String, dir: Option<PathBuf>, files: Files) -> Result<Self> {
        let label = label.trim_end_matches(['/', '\\']).to_owned();
        let bytes = files.get(MANIFEST).ok_or_else(|| no_manifest(&label))?;
        let source =
            TomlSource::new(format!("{label}/{MANIFEST}"), bytes, codes::PACKAGE_INVALID)?.up_to_format(NEWEST_FORMAT);
        let manifest = manifest::validate::read(&source)?;
        let mapping = compile::mapping(&manifest, &source, &files, &label)?.map(Arc::new);
        Ok(Self(Arc::new(Loaded { digest: OnceLock::new(), plain_name, label, dir, files, source, manifest, mapping })))
    }

    /// The folder's name.
    pub fn plain_name(&self) -> &str {
        &self.0.plain_name
    }

    /// The folder as messages name it.
    pub fn label(&self) -> &str {
        &self.0.label
    }

    /// The folder, unless the package was loaded from memory.
    pub fn dir(&self) -> Option<&Path> {
        self.0.dir.as_deref()
    }

    /// The files that the digest covers.
    pub fn files(&self) -> &Files {
        &self.0.files
    }

    /// The digest, as `sha256:…`.
    pub fn digest(&self) -> &str {
        self.0.digest.get_or_init(|| self.0.files.digest())
    }

    /// Whether `digest` is its own, or the one that 0.1.0 gives its folder, which counts stray files.
    #[doc(hidden)]
    pub fn has_digest(&self, digest: &str) -> bool {
        let with_strays = || Files::read_with_strays(self.dir()?).ok();
        self.digest() == digest || with_strays().is_some_and(|files| files.digest() == digest)
    }

    /// `package.toml` as it was written.
    pub fn manifest(&self) -> &Manifest {
        &self.0.manifest
    }

    /// The text of `package.toml`.
    pub fn source(&self) -> &TomlSource {
        &self.0.source
    }

    /// The mapping, unless this is an adapter or doesn't fill `ai`.
    pub fn mapping(&self) -> Option<&Mapping> {
        self.0.mapping.as_deref()
    }

    /// The same mapping, to keep apart from the package.
    pub fn shared_mapping(&self) -> Option<Arc<Mapping>> {
        self.0.mapping.clone()
    }

    /// Whether the mapping or adapter offers an operation.
    pub fn offers(&self, operation: Operation) -> bool {
        self.mapping().is_some_and(|mapping| mapping.endpoint(operation).is_some())
            || self.manifest().adapter.as_ref().is_some_and(|adapter| adapter.operations.contains(&operation))
    }

    /// Whether a call of this operation must name a model.
    #[doc(hidden)]
    pub fn needs_model(&self, operation: Operation) -> bool {
        self.mapping().and_then(|mapping| mapping.endpoint(operation)?.lacks(Lack::Model)).is_none()
    }

    /// The operation that stands for it where any would do: the first that it offers.
    #[doc(hidden)]
    pub fn first_operation(&self) -> Operation {
        Operation::ALL.into_iter().find(|operation| self.offers(*operation)).unwrap_or_default()
    }

    /// Where a dotted key is in `package.toml`.
    pub fn locate(&self, key: &str) -> Location {
        self.0.source.locate(key)
    }

    /// Whether `spelling` is its plain name or its name in code, in any case, with or without `@version`.
    pub fn is_named(&self, spelling: &str) -> bool {
        let (name, version) =
            spelling.split_once('@').map_or((spelling, None), |(name, version)| (name, Some(version)));
        let manifest = self.manifest();
        [self.plain_name(), &manifest.name].iter().any(|own| own.to_lowercase() == name.to_lowercase())
            && version.is_none_or(|version| version == manifest.version)
    }
}

fn no_manifest(label: &str) -> Error {
    Error::new(codes::CLI_PACKAGE_ARGUMENTS, format!("there is no package at {label}: it has no {MANIFEST}"))
        .remedy("name a package's folder, or start one with `wireproof package new NAME`")
}
