//! A package's files in memory, and their digest.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;
use sha2::{Digest, Sha256};
use wireproof_plumbing::is_stray;

use crate::{Error, Result, codes};

const SAVED_REPORTS: &str = "conformance";
const LEFT_OUT: [&str; 14] = [
    ".git",
    ".hg",
    ".svn",
    ".jj",
    ".DS_Store",
    "node_modules",
    ".venv",
    "venv",
    "target",
    "__pycache__",
    ".mypy_cache",
    ".ruff_cache",
    ".pytest_cache",
    ".cache",
];

/// Files by their `/`-separated relative paths. Cheap to clone.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Files {
    contents: Arc<BTreeMap<String, Bytes>>,
    programs: Arc<BTreeSet<String>>,
}

impl Files {
    /// The most bytes that a package may have.
    pub const MOST_BYTES: u64 = 64 << 20;
    /// The most files that a package may have.
    pub const MOST_FILES: usize = 2000;

    /// Reads a folder, without saved reports, version-control, cache and dependency folders, and stray files such as
    /// `Thumbs.db`.
    pub fn read(dir: &Path) -> Result<Self> {
        Walk::read(dir, false)
    }

    /// With the stray files too, as digests had them in 0.1.0.
    #[doc(hidden)]
    pub fn read_with_strays(dir: &Path) -> Result<Self> {
        Walk::read(dir, true)
    }

    /// Whether a file may be run as a program.
    #[doc(hidden)]
    pub fn is_program(&self, path: &str) -> bool {
        self.programs.contains(path)
    }

    /// One file's bytes.
    pub fn get(&self, path: &str) -> Option<&[u8]> {
        self.contents.get(path).map(|bytes| &**bytes)
    }

    /// Every file, sorted by path.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.contents.iter().map(|(path, bytes)| (path.as_str(), &**bytes))
    }

    /// Adds or replaces a file.
    pub fn insert(&mut self, path: impl Into<String>, bytes: impl Into<Bytes>) {
        Arc::make_mut(&mut self.contents).insert(path.into(), bytes.into());
    }

    /// Removes a file, and says whether it was there.
    pub fn remove(&mut self, path: &str) -> bool {
        Arc::make_mut(&mut self.contents).remove(path).is_some()
    }

    /// `sha256:` and the hash of the sorted, length-prefixed paths and contents.
    pub fn digest(&self) -> String {
        let mut hash = Sha256::new();
        for (path, bytes) in self.iter().filter(|(path, _)| !is_left_out(path)) {
            for part in [path.as_bytes(), &as_on_every_system(bytes)] {
                hash.update((part.len() as u64).to_be_bytes());
                hash.update(part);
            }
        }
        format!("sha256:{}", hex::encode(hash.finalize()))
    }

    /// Each file with the start of its hash, which tells which of them has changed.
    #[doc(hidden)]
    pub fn fingerprints(&self) -> BTreeMap<String, String> {
        let fingerprint = |bytes| hex::encode(&Sha256::digest(as_on_every_system(bytes))[..4]);
        self.iter().map(|(path, bytes)| (path.to_owned(), fingerprint(bytes))).collect()
    }

    /// Writes every file below `dir`. For all or nothing, write to a fresh folder and rename it.
    pub fn write_to(&self, dir: &Path) -> Result<()> {
        let mut made = BTreeSet::new();
        for (name, bytes) in self.iter() {
            if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
                return Err(refused(format!("the file name `{name}` leaves the package's folder"), "rename the file"));
            }
            let path = dir.join(name);
            if let Some(folder) = path.parent().filter(|folder| made.insert(folder.to_path_buf())) {
                fs::create_dir_all(folder).map_err(|error| Error::io("make", folder, error))?;
            }
            let written = fs::write(&path, bytes);
            let written =
                written.and_then(|()| if self.programs.contains(name) { mark_program(&path) } else { Ok(()) });
            written.map_err(|error| Error::io("write", &path, error))?;
        }
        Ok(())
    }
}

impl<P: Into<String>, B: Into<Bytes>> FromIterator<(P, B)> for Files {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        let named = files.into_iter().map(|(path, bytes)| (path.into(), bytes.into()));
        let kept = named.filter(|(path, _)| !is_left_out(path) && !path.split('/').any(is_stray));
        Self { contents: Arc::new(kept.collect()), programs: Arc::default() }
    }
}

fn is_left_out(path: &str) -> bool {
    path.split('/').next() == Some(SAVED_REPORTS) || path.split('/').any(|part| LEFT_OUT.contains(&part))
}

/// Text without what editors and git add on Windows. Other bytes are as they are.
fn as_on_every_system(bytes: &[u8]) -> Cow<'_, [u8]> {
    match std::str::from_utf8(bytes) {
        Ok(text) if (bytes.contains(&b'\r') || text.starts_with('\u{feff}')) && !bytes.contains(&0) => {
            Cow::Owned(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").into_bytes())
        }
        _ => Cow::Borrowed(bytes),
    }
}

fn refused(message: String, remedy: &str) -> Error {
    Error::new(codes::PACKAGE_INVALID, message).remedy(remedy)
}

struct Walk {
    root: PathBuf,
    /// The real folders being read, to see a link that leads back up.
    above: Vec<PathBuf>,
    files: Files,
    bytes: u64,
    folders: usize,
    takes_strays: bool,
}

impl Walk {
    fn read(dir: &Path, takes_strays: bool) -> Result<Files> {
        let root = dir.canonicalize().map_err(|error| Error::io("read", dir, error))?;
        let (files, bytes, folders) = Default::default();
        let mut walk = Self { root: root.clone(), above: vec![root], files, bytes, folders, takes_strays };
        walk.folder(dir, "")?;
        Ok(walk.files)
    }

    fn folder(&mut self, dir: &Path, prefix: &str) -> Result<()> {
        for entry in fs::read_dir(dir).map_err(|error| Error::io("read", dir, error))? {
            let entry = entry.map_err(|error| Error::io("read", dir, error))?;
            let path = entry.path();
            let Ok(name) = entry.file_name().into_string() else {
                return Err(refused(format!("the name of {} isn't Unicode", path.display()), "rename it"));
            };
            // An editor's lock is a link that leads nowhere.
            let is_passed_over = is_stray(&name) && !(self.takes_strays && path.exists());
            let name = format!("{prefix}{name}");
            if is_passed_over || is_left_out(&name) {
                continue;
            }
            if entry.file_type().is_ok_and(|kind| kind.is_symlink())
                && !path.canonicalize().is_ok_and(|target| target.starts_with(&self.root))
            {
                let message = format!("the link {} leaves the package's folder, or leads nowhere", path.display());
                return Err(refused(message, "put the file itself in the package"));
            }
            if self.files.contents.len().max(self.folders) >= Files::MOST_FILES {
                return Err(self.too_large("2,000 files"));
            }
            let metadata = fs::metadata(&path).map_err(|error| Error::io("read", &path, error))?;
            if metadata.is_dir() {
                self.subfolder(&path, &name)?;
            } else if metadata.is_file() {
                self.file(&path, name, &metadata)?;
            } else {
                return Err(refused(format!("{} is neither a file nor a folder", path.display()), "remove it"));
            }
        }
        Ok(())
    }

    fn subfolder(&mut self, path: &Path, name: &str) -> Result<()> {
        let real = path.canonicalize().map_err(|error| Error::io("read", path, error))?;
        if self.above.contains(&real) {
            return Err(refused(format!("the link {} leads to a folder above it", path.display()), "remove the link"));
        }
        self.folders += 1;
        self.above.push(real);
        self.folder(path, &format!("{name}/"))?;
        self.above.pop();
        Ok(())
    }

    fn file(&mut self, path: &Path, name: String, metadata: &fs::Metadata) -> Result<()> {
        self.bytes = self.bytes.saturating_add(metadata.len());
        if self.bytes > Files::MOST_BYTES {
            return Err(self.too_large("64 MiB"));
        }
        let mut bytes = Vec::with_capacity(usize::try_from(metadata.len()).unwrap_or_default());
        let read = fs::File::open(path).and_then(|file| file.take(Files::MOST_BYTES).read_to_end(&mut bytes));
        read.map_err(|error| Error::io("read", path, error))?;
        if is_program(metadata) {
            Arc::make_mut(&mut self.files.programs).insert(name.clone());
        }
        self.files.insert(name, bytes);
        Ok(())
    }

    fn too_large(&self, limit: &str) -> Error {
        let message = format!("{} is over the limit of {limit} for a package", self.root.display());
        Error::new(codes::PACKAGE_TOO_LARGE, message).remedy("move what the package doesn't need out of its folder")
    }
}

#[cfg(unix)]
fn is_program(metadata: &fs::Metadata) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0
}

#[cfg(unix)]
fn mark_program(path: &Path) -> std::io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
}

#[cfg(not(unix))]
fn is_program(_: &fs::Metadata) -> bool {
    false
}

#[cfg(not(unix))]
fn mark_program(_: &Path) -> std::io::Result<()> {
    Ok(())
}
