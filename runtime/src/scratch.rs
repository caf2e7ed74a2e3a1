//! Lays out a throwaway app. Once it is written, it is an app like any other.

use std::fs;
use std::path::Path;

use wireproof_mapping::{Error, Package, Result};

use crate::lock::{self, Lock};
use crate::packages::folder_name;
use crate::{App, config};

impl App {
    /// Lays out a throwaway app in an empty folder: this `wireproof.toml`, the package, and a lock that pins it.
    /// The package is copied, but on Unix an adapter's folder is linked, so that it runs beside its dependencies.
    pub fn scratch(dir: impl AsRef<Path>, config: &str, package: &Package) -> Result<Self> {
        let app = Self::lay_out(dir.as_ref(), config, package)?;
        #[cfg(unix)]
        if let Some(own) = package.dir().filter(|_| package.manifest().adapter.is_some()) {
            let copy = app.packages_dir().join(package.plain_name());
            let linked = fs::remove_dir_all(&copy).and_then(|()| std::os::unix::fs::symlink(own, &copy));
            linked.map_err(|error| Error::io("link", &copy, error))?;
        }
        Ok(app)
    }

    /// As [`scratch`](Self::scratch), always with a copy. Unlike [`add`](Self::add), it never waits for the disk.
    #[doc(hidden)]
    pub fn lay_out(dir: &Path, config: &str, package: &Package) -> Result<Self> {
        package.files().write_to(&dir.join("packages").join(folder_name(package)?))?;
        let mut lock = Lock::new();
        lock.pin(package);
        for (name, text) in [(config::FILE, config), (lock::FILE, &lock.text()?)] {
            let path = dir.join(name);
            fs::write(&path, text).map_err(|error| Error::io("write", &path, error))?;
        }
        Self::open(dir)
    }
}
