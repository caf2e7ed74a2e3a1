//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use tempfile::TempPath;

/// A file that a killed command leaves behind is known by this.
pub(crate) const STAGED_PREFIX: &str = ".wireproof-";
/// More than a run's recordings or its report take.
const ROOM: usize = 256 << 10;

/// Writes `bytes` beside `path` and renames them over it, making its folder if need be.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    stage(path, bytes)?.persist(path).map_err(|failure| failure.error)
}

/// The first half of [`write_whole`]. Dropping the result removes what was written.
pub fn stage(path: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // A plain create follows the umask; tempfile's own would make the file private.
    let mut file = tempfile::Builder::new().prefix(STAGED_PREFIX).make_in(folder, |path| File::create_new(path))?;
    if let Ok(old) = fs::metadata(path) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_data()?;
    Ok(file.into_temp_path())
}

/// Tries whether files can be written in `folder`, which need not be there yet, before they are paid for.
pub fn check_writable(folder: &Path) -> io::Result<()> {
    let nearest = folder.ancestors().find(|folder| folder.symlink_metadata().is_ok()).unwrap_or(Path::new("."));
    stage(&nearest.join(STAGED_PREFIX), &vec![b'.'; ROOM]).map(drop)
}
