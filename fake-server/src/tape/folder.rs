//! How recordings are laid out on disk: `DIR/[test-NAME/]0001-path-fingerprint.json`.

use std::path::{Path, PathBuf};

use wireproof_recordings::Recording;

use super::TapeError;
use super::matching::{Key, fingerprint};

const MAX_SLUG_BYTES: usize = 48;

pub(super) struct File {
    pub(super) path: PathBuf,
    /// The name of its subfolder; empty at the top.
    pub(super) group: String,
    /// The number that its name starts with.
    pub(super) number: Option<u64>,
}

impl File {
    pub(super) fn read(&self) -> Result<Recording, TapeError> {
        let bytes = std::fs::read(&self.path).map_err(TapeError::io("read", &self.path))?;
        Recording::parse(&bytes).map_err(|source| TapeError::Recording { path: self.path.clone(), source })
    }
}

/// The JSON files in `folder` and in its subfolders: numbered ones in order, then the others by name.
pub(super) fn list(folder: &Path) -> Result<Vec<File>, TapeError> {
    let mut files = Vec::new();
    for (name, path) in visible(folder)? {
        if path.is_dir() {
            files.extend(visible(&path)?.into_iter().filter_map(|(inner, path)| file(&name, &inner, path)));
        } else {
            files.extend(file("", &name, path));
        }
    }
    files.sort_by(|a, b| (a.number.is_none(), a.number, &a.path).cmp(&(b.number.is_none(), b.number, &b.path)));
    Ok(files)
}

fn visible(folder: &Path) -> Result<Vec<(String, PathBuf)>, TapeError> {
    let entries = std::fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries = entries.map_err(TapeError::io("read the folder", folder))?.into_iter();
    let named = entries.map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()));
    Ok(named.filter(|(name, _)| !name.starts_with('.')).collect())
}

fn file(group: &str, name: &str, path: PathBuf) -> Option<File> {
    let number = name.strip_suffix(".json")?.split('-').next().and_then(|number| number.parse().ok());
    path.is_file().then(|| File { path, group: group.to_owned(), number })
}

/// The subfolder of a test's recordings. Whatever the name, it is one harmless segment on every system.
pub(super) fn group_of(test: &str) -> String {
    match slug(test) {
        _ if test.is_empty() => String::new(),
        slug if slug == test => format!("test-{slug}"),
        slug => format!("test-{slug}-{:08x}", fingerprint(test.bytes())),
    }
}

pub(super) fn file_name(number: u64, target: &str, key: &Key) -> String {
    format!("{number:04}-{}-{:08x}.json", slug(target.split('?').next().unwrap_or_default()), key.fingerprint())
}

fn slug(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let mut slug = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-").to_ascii_lowercase();
    slug.truncate(MAX_SLUG_BYTES);
    slug
}
