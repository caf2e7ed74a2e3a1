//! `.wireproof/`: what an app keeps on this machine only.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use wireproof_mapping::{Error, Result};

const GUARD: &str = "packages.guard";

pub(crate) fn dir(app: &Path) -> PathBuf {
    app.join(".wireproof")
}

pub(crate) fn make_dir(app: &Path) -> Result<PathBuf> {
    let dir = dir(app);
    match fs::create_dir(&dir) {
        Ok(()) => fs::write(dir.join(".gitignore"), "*\n"),
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => Ok(()),
        Err(cause) => Err(cause),
    }
    .map_err(|cause| Error::io("create", &dir, cause))?;
    Ok(dir)
}

/// Keeps other commands away from the lock and `packages/` until the file is dropped.
pub(crate) fn guard_for_writing(app: &Path) -> Result<File> {
    let path = make_dir(app)?.join(GUARD);
    let file = File::options().write(true).create(true).truncate(false).open(&path);
    file.and_then(|file| file.lock().map(|()| file)).map_err(|cause| Error::io("lock", &path, cause))
}

/// Waits for a writer to finish. It makes no file, since reading must leave an app as it was.
pub(crate) fn guard_for_reading(app: &Path) -> Option<File> {
    File::open(dir(app).join(GUARD)).ok().filter(|file| file.lock_shared().is_ok())
}
