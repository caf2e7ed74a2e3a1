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
        let dir = dir.as_ref();
        #[cfg(unix)]
        if let Some(own) = package.dir().filter(|_| package.manifest().adapter.is_some()) {
            let packages = dir.join("packages");
            let link = packages.join(folder_name(package)?);
            let linked = fs::create_dir_all(packages).and_then(|()| std::os::unix::fs::symlink(own, &link));
            linked.map_err(|error| Error::io("link", &link, error))?;
            return Self::pin_and_open(dir, config, package);
        }
        Self::lay_out(dir, config, package)
    }

    /// As [`scratch`](Self::scratch), always with a copy. Unlike [`add`](Self::add), it never waits for the disk.
    #[doc(hidden)]
    pub fn lay_out(dir: &Path, config: &str, package: &Package) -> Result<Self> {
        package.files().write_to(&dir.join("packages").join(folder_name(package)?))?;
        Self::pin_and_open(dir, config, package)
    }

    fn pin_and_open(dir: &Path, config: &str, package: &Package) -> Result<Self> {
        let mut lock = Lock::new();
        lock.pin(package);
        for (name, text) in [(config::FILE, config), (lock::FILE, &lock.text()?)] {
            let path = dir.join(name);
            fs::write(&path, text).map_err(|error| Error::io("write", &path, error))?;
        }
        Self::open(dir)
    }
}
