//! Writing several files of a package, all or none.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;
use wireproof_mapping::{Error, Result, write_whole};

/// Files that are on disk under temporary names. Dropping the batch removes them.
#[derive(Default)]
pub(crate) struct Batch(Vec<(TempPath, PathBuf)>);

impl Batch {
    pub fn stage(&mut self, path: PathBuf, bytes: &[u8]) -> Result<()> {
        let staged = wireproof_plumbing::stage(&path, bytes).map_err(|error| Error::io("write", &path, error))?;
        self.0.push((staged, path));
        Ok(())
    }

    /// Gives each file its name, unless that is taken.
    pub fn add(self) -> Result<()> {
        self.commit(|staged, path| staged.persist_noclobber(path).map_err(|failure| failure.error))
    }

    /// Gives each file its name, in place of any that has it.
    pub fn replace(self) -> Result<()> {
        self.commit(|staged, path| staged.persist(path).map_err(|failure| failure.error))
    }

    fn commit(self, rename: impl Fn(TempPath, &Path) -> io::Result<()>) -> Result<()> {
        let mut done: Vec<(PathBuf, Option<Vec<u8>>)> = Vec::new();
        for (staged, path) in self.0 {
            let old = fs::read(&path).ok();
            if let Err(error) = rename(staged, &path) {
                let error = Error::io("write", &path, error);
                return Err(done.into_iter().filter_map(undo).fold(error, Error::note));
            }
            done.push((path, old));
        }
        Ok(())
    }
}

/// Puts back what was at a path, or says that it couldn't.
fn undo((path, old): (PathBuf, Option<Vec<u8>>)) -> Option<String> {
    let undone = match old {
        Some(bytes) => write_whole(&path, &bytes).is_ok(),
        None => fs::remove_file(&path).is_ok(),
    };
    (!undone).then(|| format!("{} is already the new file, and couldn't be put back", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn batch(dir: &Path, names: &[&str]) -> Batch {
        let mut batch = Batch::default();
        names.iter().for_each(|name| batch.stage(dir.join(name), b"new").unwrap());
        batch
    }

    #[test]
    fn a_file_that_cant_be_written_undoes_those_before_it() {
        let dir = tempfile::tempdir().unwrap();
        fs::write(dir.path().join("old"), "old").unwrap();
        fs::create_dir(dir.path().join("folder")).unwrap();
        assert!(batch(dir.path(), &["old", "fresh", "folder", "last"]).replace().is_err());
        assert_eq!(fs::read(dir.path().join("old")).unwrap(), b"old");
        assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 2);
    }

    #[test]
    fn adding_never_overwrites() {
        let dir = tempfile::tempdir().unwrap();
        fs::write(dir.path().join("old"), "old").unwrap();
        assert!(batch(dir.path(), &["fresh", "old"]).add().is_err());
        assert_eq!(fs::read(dir.path().join("old")).unwrap(), b"old");
        assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 1);
    }
}
