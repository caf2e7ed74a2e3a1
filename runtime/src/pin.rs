//! Whether a package is what was pinned, and if not, what has changed.

use std::path::Path;

use wireproof_mapping::{Error, Files, Result, codes};

use crate::app::shown;
use crate::lock::{self, Lock};
use crate::{App, Pin};

const MOST_NAMED: usize = 10;

impl Pin {
    /// Whether it is the pin of what was read from `dir` and has `digest`. One made by 0.1.0 may count stray files.
    pub(crate) fn holds(&self, digest: &str, dir: &Path) -> bool {
        let is_same_folder = || Files::read(dir).is_ok_and(|there| there.digest() == digest);
        let with_strays = || Files::read_with_strays(dir).is_ok_and(|all| all.digest() == self.digest);
        self.digest == digest || (with_strays() && is_same_folder())
    }
}

impl App {
    /// `digest` is that of `files`. A package keeps its own, so that they are hashed once.
    pub(crate) fn check_pin(&self, name: &str, files: &Files, digest: &str, lock: &Lock) -> Result<()> {
        let dir = shown(&self.dir().join("packages").join(name));
        let Some(pin) = lock.packages.get(name).filter(|pin| !pin.holds(digest, &dir)) else { return Ok(()) };
        let mut changes = lock.changes(name, files).unwrap_or_else(|| self.newer_than_lock(files, &dir));
        if changes.len() > MOST_NAMED {
            let more = changes.split_off(MOST_NAMED).len();
            changes.push(format!("and {more} more"));
        }
        let error =
            Error::new(codes::APP_PACKAGE_CHANGED, format!("{} has changed since it was pinned", dir.display()));
        Err(changes
            .into_iter()
            .fold(error, Error::note)
            .note(format!("{} has {}; the folder is {digest}", lock::FILE, pin.digest))
            .remedy(format!(
                "to restore it, run `wireproof package add {name}`, or add the path that it came from; \
                 to keep the change, run `wireproof package add {}`",
                dir.display()
            ))
            .detail("pinned", pin.digest.as_str())
            .detail("found", digest))
    }

    /// A lock of format 1 lists no files, so their times are all there is to go by.
    fn newer_than_lock(&self, files: &Files, dir: &Path) -> Vec<String> {
        let time = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        let locked = time(&self.dir().join(lock::FILE));
        let newer = files.iter().filter(|(file, _)| time(&dir.join(file)) > locked);
        newer.map(|(file, _)| format!("{file} was written after the lock")).collect()
    }
}
