//! The packages that an app holds: finding them, checking their pins, and adding them.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use wireproof_mapping::{Error, Files, Package, Result, Shelf, codes, nearest, write_whole};
use wireproof_plumbing::text_of;

use crate::app::shown;
use crate::lock::{self, Lock, is_folder_name};
use crate::{App, Pin, state};

/// A folder in an app's `packages/`, or a pin that has lost its folder.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Held {
    /// Its plain name.
    pub name: String,
    /// Its pin. An author's own package has none.
    pub pin: Option<Pin>,
    /// The package, or why it can't be used.
    pub package: Result<Package>,
}

/// What adding a package did.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Added {
    /// False when the app already held just this, pinned.
    pub changed: bool,
    /// Where the copy that it replaced was put, if that had been edited.
    pub set_aside: Option<PathBuf>,
}

/// Whether a package's spelling is a path: it holds a separator, or is `.` or `..`.
pub fn is_path(spelling: &str) -> bool {
    wireproof_mapping::is_path(spelling)
}

/// The package that a user means: a path, else one that the app holds, else a bundled one.
pub fn find_package(spelling: &str, app: Option<&App>, shelf: &Shelf) -> Result<Package> {
    if is_path(spelling) {
        return Package::open(spelling);
    }
    let find = |spelling| match app.map(|app| app.package(spelling)).transpose()?.flatten() {
        Some(held) => Ok(Some(held)),
        None => shelf.find(spelling),
    };
    if let Some(package) = find(spelling)? {
        return Ok(package);
    }
    let error = Error::new(codes::CLI_PACKAGE_ARGUMENTS, format!("there is no package `{spelling}`"));
    let name = spelling.split('@').next().unwrap_or_default();
    if let Some(other) = find(name)? {
        return Err(error.remedy(format!("`{name}` is at version {}", other.manifest().version)));
    }
    if !name.is_empty() && Path::new(name).join("package.toml").exists() {
        return Err(error.remedy(format!("for the folder of that name, write `./{name}`")));
    }
    let held = app.map(App::package_names).transpose()?.unwrap_or_default();
    let known: BTreeSet<&str> = held.iter().map(String::as_str).chain(shelf.names()).collect();
    let remedy = match nearest(&name.to_lowercase(), known.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => "name one of these, or give the path of a package's folder".to_owned(),
    };
    Err(error.note(format!("there are: {}", known.into_iter().collect::<Vec<_>>().join(", "))).remedy(remedy))
}

impl App {
    /// The folder that holds its packages.
    pub fn packages_dir(&self) -> PathBuf {
        self.dir().join("packages")
    }

    /// `shelf`, with the packages that it holds as further dialects.
    #[doc(hidden)]
    pub fn lend_dialects(&self, shelf: Shelf) -> Shelf {
        let dir = self.dir().to_owned();
        shelf.beside(move |name| Self::open(&dir)?.package(name))
    }

    /// Every package that it holds or has pinned, by name.
    pub fn packages(&self) -> Result<Vec<Held>> {
        let _guard = state::guard_for_reading(self.dir());
        let lock = Lock::read(self.dir())?;
        let held =
            |name: String| Held { pin: lock.packages.get(&name).cloned(), package: self.load(&name, &lock), name };
        Ok(self.names(&lock)?.into_iter().map(held).collect())
    }

    /// The package that it holds under this spelling. One that changed since it was pinned is an error.
    pub fn package(&self, spelling: &str) -> Result<Option<Package>> {
        let _guard = state::guard_for_reading(self.dir());
        let lock = Lock::read(self.dir())?;
        let bare = spelling.split('@').next().unwrap_or_default();
        let mut names: Vec<String> = self.names(&lock)?.into_iter().collect();
        let is_its_folder = |name: &str| name.to_lowercase() == bare.to_lowercase();
        names.sort_by_key(|name| (name != bare, !is_its_folder(name)));
        for name in names {
            match self.load(&name, &lock) {
                Ok(package) if package.is_named(spelling) => return Ok(Some(package)),
                // A broken package stands in the way of its own names only.
                Err(error) if is_its_folder(&name) || self.is_called(&name, bare) => return Err(error),
                _ => {}
            }
        }
        Ok(None)
    }

    /// The package of a connection, checked against its pin.
    pub fn package_of(&self, connection: &str) -> Result<Package> {
        let spelling = &self.written(connection)?.package;
        self.package(spelling)?.ok_or_else(|| {
            let held = self.package_names().unwrap_or_default();
            let remedy = match nearest(spelling, held.iter().map(String::as_str)) {
                Some(near) => format!("did you mean `{near}`? If not, run `wireproof package add {spelling}`"),
                None => format!("run `wireproof package add {spelling}`"),
            };
            let message = format!("the app holds no package `{spelling}`");
            self.source().error(codes::APP_INVALID, &["connections", connection, "package"], message).remedy(remedy)
        })
    }

    /// Whether the manifest in a folder gives this name in code, whatever else is wrong with it.
    fn is_called(&self, folder: &str, name: &str) -> bool {
        let bytes = fs::read(self.packages_dir().join(folder).join("package.toml")).unwrap_or_default();
        let text = text_of(&bytes).lossy;
        let (table, _) = toml::de::DeTable::parse_recoverable(&text);
        table
            .get_ref()
            .get("name")
            .and_then(|own| own.get_ref().as_str())
            .is_some_and(|own| own.eq_ignore_ascii_case(name))
    }

    /// The pin of the package in a folder of `packages/`.
    pub fn pin(&self, plain_name: &str) -> Result<Option<Pin>> {
        Ok(Lock::read(self.dir())?.packages.remove(plain_name))
    }

    pub(crate) fn package_names(&self) -> Result<BTreeSet<String>> {
        self.names(&Lock::read(self.dir())?)
    }

    fn names(&self, lock: &Lock) -> Result<BTreeSet<String>> {
        let dir = self.packages_dir();
        let entries = match fs::read_dir(&dir) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            other => Some(other.map_err(|error| Error::io("read", &dir, error))?),
        };
        let folders =
            entries.into_iter().flatten().flatten().filter(|entry| entry.path().join("package.toml").exists());
        let folders =
            folders.filter_map(|entry| entry.file_name().into_string().ok()).filter(|name| is_folder_name(name));
        Ok(folders.chain(lock.packages.keys().cloned()).collect())
    }

    fn load(&self, name: &str, lock: &Lock) -> Result<Package> {
        let dir = shown(&self.packages_dir().join(name));
        let opened = Package::open(&dir);
        if !lock.packages.contains_key(name) {
            return opened;
        }
        if !dir.exists() {
            return Err(Error::new(
                codes::APP_PACKAGE_CHANGED,
                format!("{} is pinned, but its folder is gone", dir.display()),
            )
            .remedy(format!("add it again: `wireproof package add {name}`, or the path that it came from")));
        }
        match &opened {
            Ok(package) => self.check_pin(name, package.files(), package.digest(), lock)?,
            Err(_) => Files::read(&dir).and_then(|files| self.check_pin(name, &files, &files.digest(), lock))?,
        }
        opened
    }

    /// Copies a package into `packages/` and pins it. An edited copy that it replaces is kept in `.wireproof/`.
    pub fn add(&self, package: &Package) -> Result<Added> {
        let name = folder_name(package)?;
        let _guard = state::guard_for_writing(self.dir())?;
        let mut lock = Lock::read(self.dir())?;
        let pin = lock.packages.get(name).cloned();
        let target = self.packages_dir().join(name);
        let exists = target.symlink_metadata().is_ok();
        let present = exists.then(|| Files::read(&target).ok().map(|files| files.digest())).flatten();
        let in_place = present.as_deref() == Some(package.digest());
        if exists && !in_place && pin.is_none() {
            let target = shown(&target);
            return Err(Error::new(
                codes::APP_EXISTS,
                format!("{} is your own package, not a pinned copy", target.display()),
            )
            .remedy("move it away first, or give the package to add another folder name"));
        }

        lock.pin(package);
        let mut added = Added { changed: !in_place || lock.packages.get(name) != pin.as_ref(), set_aside: None };
        let write_lock = || write_whole(&self.dir().join(lock::FILE), lock.text()?.as_bytes());
        if !in_place {
            let edited = exists && !pin.zip(present).is_some_and(|(pin, digest)| pin.holds(&digest, &target));
            added.set_aside = self.swap_in(package, &target, edited, write_lock)?;
        } else if added.changed {
            write_lock()?;
        }
        Ok(added)
    }

    /// Puts a whole copy at `target` and runs `commit`; if either fails, what was there comes back.
    fn swap_in(
        &self,
        package: &Package,
        target: &Path,
        keep_old: bool,
        commit: impl FnOnce() -> Result<()>,
    ) -> Result<Option<PathBuf>> {
        let (packages, state) = (self.packages_dir(), state::dir(self.dir()));
        fs::create_dir_all(&packages).map_err(|error| Error::io("create", &packages, error))?;
        let work = tempfile::Builder::new().prefix("replaced-").tempdir_in(&state);
        let work = work.map_err(|error| Error::io("write in", &state, error))?;
        let (new, old) = (work.path().join(".new"), work.path().join(package.plain_name()));
        package.files().write_to(&new)?;
        let rename = |from: &Path, to: &Path| fs::rename(from, to).map_err(|error| Error::io("move", from, error));
        let replacing = target.symlink_metadata().is_ok();
        if replacing {
            rename(target, &old)?;
        }
        if let Err(error) = rename(&new, target).and_then(|()| commit().inspect_err(|_| drop(rename(target, &new)))) {
            if replacing && rename(&old, target).is_err() {
                return Err(error.note(format!("the earlier copy is in {}", work.keep().display())));
            }
            return Err(error);
        }
        let carried = old.is_symlink() || carry_over(&old, target);
        if keep_old || !carried {
            drop(work.keep());
            return Ok(Some(shown(&old)));
        }
        Ok(None)
    }
}

pub(crate) fn folder_name(package: &Package) -> Result<&str> {
    Some(package.plain_name()).filter(|name| is_folder_name(name)).ok_or_else(|| {
        Error::new(codes::CLI_PACKAGE_ARGUMENTS, format!("`{}` can't be a package's plain name", package.plain_name()))
            .remedy("rename its folder: no leading dot, and no `@` or `:`")
    })
}

/// Moves what no digest covers, such as saved reports and installed dependencies, to the new copy.
fn carry_over(old: &Path, new: &Path) -> bool {
    let is_covered = |name: &str| Files::from_iter([(format!("{name}/file"), "")]).iter().next().is_some();
    let entries = fs::read_dir(old).into_iter().flatten().flatten();
    let mut left_out = entries.filter(|entry| !is_covered(&entry.file_name().to_string_lossy()));
    left_out.all(|entry| fs::rename(entry.path(), new.join(entry.file_name())).is_ok())
}
