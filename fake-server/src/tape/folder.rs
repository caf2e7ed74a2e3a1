//! How recordings are laid out on disk: `DIR/[for-PACKAGE/][test-NAME/]0001-path-fingerprint.json`.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use wireproof_recordings::{Origin, Recording};

use super::TapeError;
use super::matching::{Key, fingerprint};
use crate::route::decoded;

/// The subfolder in which a failed run's recordings wait. Its dot keeps it from being replayed.
pub(super) const SET_ASIDE: &str = ".pending";
const PACKAGE_PREFIX: &str = "for-";
const MAX_SLUG_BYTES: usize = 48;
/// Room for a pytest node id, well within a file system's limit.
const MAX_TEST_SLUG_BYTES: usize = 120;
const CASSETTE_ENDINGS: [&str; 4] = [".yaml", ".yml", ".har", ".gz"];
/// Other tools keep a cassette under its test's module and class.
const MAX_CASSETTE_DEPTH: usize = 4;

/// Whose recordings a subfolder holds. Either part is empty where it has none.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Owner {
    pub package: String,
    /// The name of the test's subfolder.
    pub group: String,
}

impl Owner {
    pub fn folder(&self, top: &Path) -> PathBuf {
        let top =
            if self.package.is_empty() { top.into() } else { top.join(format!("{PACKAGE_PREFIX}{}", self.package)) };
        top.join(&self.group)
    }
}

/// A file as it was when its folder was listed.
#[derive(Clone)]
pub(super) struct File {
    pub path: PathBuf,
    pub owner: Owner,
    /// The number that its name starts with.
    pub number: Option<u64>,
    stamp: Option<(SystemTime, u64)>,
}

impl File {
    pub fn read(&self) -> Result<Recording, TapeError> {
        let bytes = std::fs::read(&self.path).map_err(TapeError::io("read", &self.path))?;
        Recording::parse(&bytes).map_err(|source| TapeError::Recording { path: self.path.clone(), source })
    }

    /// Whether it is still there, and nobody has written it since.
    pub fn is_unchanged(&self) -> bool {
        stamp(&self.path).is_some_and(|now| Some(now) == self.stamp)
    }

    /// Removes it unless it has changed, and its folders below `top` if that leaves them empty.
    pub fn remove(&self, top: &Path) -> Result<(), TapeError> {
        if self.is_unchanged() {
            std::fs::remove_file(&self.path).map_err(TapeError::io("remove", &self.path))?;
            remove_empty_folders(&self.path, top);
        }
        Ok(())
    }
}

/// Removes the folders between `top` and a file that has gone, as far as they are empty.
pub(super) fn remove_empty_folders(file: &Path, top: &Path) {
    let folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(top) && *folder != top);
    folders.for_each(|folder| drop(std::fs::remove_dir(folder)));
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Only what a recorder wrote, and nobody has added to, is ever replaced.
pub(super) fn is_replaceable(recording: &Recording) -> bool {
    recording.origin == Origin::Recorded && recording.operation.is_none() && recording.expect.is_none()
}

#[derive(Default)]
pub(super) struct Listing {
    /// The JSON files at the top and in subfolders: numbered ones in order, then the others by name.
    pub recordings: Vec<File>,
    /// The files that may be another tool's cassettes, by name.
    pub cassettes: Vec<PathBuf>,
}

pub(super) fn list(folder: &Path) -> Result<Listing, TapeError> {
    let mut listing = Listing::default();
    listing.add(folder, Some(Owner::default()), 0)?;
    listing
        .recordings
        .sort_by(|a, b| (a.number.is_none(), a.number, &a.path).cmp(&(b.number.is_none(), b.number, &b.path)));
    listing.cassettes.sort();
    Ok(listing)
}

impl Listing {
    /// Without an `owner`, the folder lies too deep for recordings.
    fn add(&mut self, folder: &Path, owner: Option<Owner>, depth: usize) -> Result<(), TapeError> {
        let entries = std::fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        for entry in entries.map_err(TapeError::io("read the folder", folder))? {
            let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
            if name.starts_with('.') {
                continue;
            }
            let stamp = stamp(&path);
            if stamp.is_none() && path.is_dir() && depth < MAX_CASSETTE_DEPTH {
                let inner = owner.clone().filter(|owner| owner.group.is_empty()).map(|owner| {
                    match name.strip_prefix(PACKAGE_PREFIX).filter(|_| depth == 0) {
                        Some(package) => Owner { package: package.to_owned(), ..owner },
                        None => Owner { group: name.clone(), ..owner },
                    }
                });
                self.add(&path, inner, depth + 1)?;
            } else if let (Some(stem), Some(owner), Some(_)) = (name.strip_suffix(".json"), &owner, stamp) {
                let number = stem.split('-').next().and_then(|number| number.parse().ok());
                self.recordings.push(File { path, owner: owner.clone(), number, stamp });
            } else if stamp.is_some() && CASSETTE_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
                self.cassettes.push(path);
            }
        }
        Ok(())
    }
}

/// The subfolder of a test's recordings. Whatever the name, it is one harmless segment on every system.
pub(super) fn group_of(test: &str) -> String {
    let test = decoded(test);
    let slug = slug(&test, char::is_alphanumeric);
    // The end of a long name is the part that tells tests apart.
    let (_, end) = slug.split_at(slug.ceil_char_boundary(slug.len().saturating_sub(MAX_TEST_SLUG_BYTES)));
    group(&test, end)
}

/// The subfolder that 0.1.0 gave a test.
pub(super) fn former_group_of(test: &str) -> String {
    group(test, &short_slug(test))
}

fn group(test: &str, slug: &str) -> String {
    match slug {
        _ if test.is_empty() => String::new(),
        _ if slug == test => format!("test-{slug}"),
        _ => format!("test-{slug}-{:08x}", fingerprint(test.bytes())),
    }
}

pub(super) fn file_name(number: u64, target: &str, key: &Key) -> String {
    format!("{number:04}-{}-{:08x}.json", short_slug(target.split('?').next().unwrap_or_default()), key.fingerprint())
}

fn short_slug(text: &str) -> String {
    let mut slug = slug(text, |letter| letter.is_ascii_alphanumeric());
    slug.truncate(MAX_SLUG_BYTES);
    slug
}

fn slug(text: &str, is_kept: fn(char) -> bool) -> String {
    let words = text.split(|letter: char| !is_kept(letter) && letter != '_');
    Vec::from_iter(words.filter(|word| !word.is_empty())).join("-").to_lowercase()
}
