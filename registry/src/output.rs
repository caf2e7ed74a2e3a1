//! The site's folder: written aside, then put in place whole, and only over a site that was built here before.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use wireproof_mapping::{Error, Result, codes};

/// Lists the files of a site, so that the next build knows what it may remove.
const INVENTORY: &str = ".wireproof-site";
const INVENTORY_HEAD: &str = "wireproof site, format 1";

#[derive(Debug)]
pub(crate) struct Output {
    /// As the user named it.
    label: PathBuf,
    target: PathBuf,
    /// Beside the target, so that a rename does the work. Holds `new`, and for a moment `old`.
    aside: TempDir,
    inventory: BTreeSet<String>,
}

/// Where `out` really is, or will be.
pub(crate) fn resolve(out: &Path) -> Result<PathBuf> {
    match (out.canonicalize(), out.parent(), out.file_name()) {
        (Ok(real), ..) => Ok(real),
        (Err(error), Some(parent), Some(name)) if error.kind() == ErrorKind::NotFound => {
            Ok(resolve(if parent.as_os_str().is_empty() { Path::new(".") } else { parent })?.join(name))
        }
        (Err(error), ..) => Err(Error::io("use", out, error)),
    }
}

impl Output {
    pub fn begin(label: &Path, target: PathBuf) -> Result<Self> {
        let here = std::env::current_dir().and_then(|here| here.canonicalize());
        let parent = target.parent().filter(|_| !here.is_ok_and(|here| here.starts_with(&target)));
        let parent = parent.ok_or_else(|| refused(label, "is, or holds, the current folder"))?;
        check_replaceable(label, &target)?;
        let aside = fs::create_dir_all(parent).and_then(|()| TempDir::with_prefix_in(".wireproof-", parent));
        let aside = aside.map_err(|error| Error::io("write beside", label, error))?;
        Ok(Self { label: label.to_owned(), target, aside, inventory: BTreeSet::new() })
    }

    /// Writes the file `name`, a `/`-separated path within the site.
    pub fn write(&mut self, name: &str, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let path = self.aside.path().join("new").join(name);
        let write = || {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            let mut file = BufWriter::new(File::create_new(&path)?);
            fill(&mut file)?;
            file.flush()
        };
        write().map_err(|error| Error::io("write", &self.label.join(name), error))?;
        self.inventory.insert(name.to_owned());
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        let inventory = std::mem::take(&mut self.inventory);
        let mut lines = std::iter::once(INVENTORY_HEAD).chain(inventory.iter().map(String::as_str));
        self.write(INVENTORY, |file| lines.try_for_each(|line| writeln!(file, "{line}")))?;
        // Again, since a build takes a while.
        check_replaceable(&self.label, &self.target)?;
        let (new, old) = (self.aside.path().join("new"), self.aside.path().join("old"));
        if self.target.exists() {
            fs::rename(&self.target, &old).map_err(|error| Error::io("replace", &self.label, error))?;
        }
        fs::rename(new, &self.target).map_err(|error| {
            let _ = fs::rename(&old, &self.target);
            Error::io("write", &self.label, error)
        })
    }
}

fn check_replaceable(label: &Path, target: &Path) -> Result<()> {
    match fs::symlink_metadata(target) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        Ok(found) if !found.is_dir() => return Err(refused(label, "is not a folder")),
        _ => {}
    }
    let inventory = fs::read_to_string(target.join(INVENTORY)).unwrap_or_default();
    let mut lines = inventory.lines();
    let own: BTreeSet<_> = match lines.next() {
        Some(INVENTORY_HEAD) => lines.chain([INVENTORY]).collect(),
        Some(_) => return Err(refused(label, "holds a site in a format that this wireproof doesn't know")),
        None => BTreeSet::new(),
    };
    match first_stranger(target, "", &own).map_err(|error| Error::io("read", label, error))? {
        Some(name) => Err(refused(label, &format!("holds {name}, which `registry build` didn't write"))),
        None => Ok(()),
    }
}

fn first_stranger(dir: &Path, prefix: &str, own: &BTreeSet<&str>) -> io::Result<Option<String>> {
    for entry in fs::read_dir(dir)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().display());
        let within = format!("{name}/");
        let stranger = if entry.file_type()?.is_dir() && own.iter().any(|own| own.starts_with(&within)) {
            first_stranger(&entry.path(), &within, own)?
        } else {
            (!entry.file_type()?.is_file() || !own.contains(name.as_str())).then_some(name)
        };
        if stranger.is_some() {
            return Ok(stranger);
        }
    }
    Ok(None)
}

fn refused(label: &Path, fact: &str) -> Error {
    Error::new(codes::REGISTRY_OUTPUT_TAKEN, format!("{} {fact}", label.display()))
        .note("the site replaces its folder whole; nothing was changed")
        .remedy("give --out a new or empty folder, or one that holds only an earlier build")
}
