//! Taking in the recordings that a failed run set aside.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::TapeError;
use super::folder::{self, SET_ASIDE};

/// Moves the recordings that were set aside in `top` to where a passing run would have put them, and gives their paths.
pub fn accept_set_aside(top: &Path) -> Result<Vec<PathBuf>, TapeError> {
    let (kept, aside) = (folder::list(top)?.recordings, top.join(SET_ASIDE));
    if !aside.is_dir() {
        return Ok(vec![]);
    }
    let (mut accepted, mut recorded_anew) = (vec![], HashSet::new());
    for file in folder::list(&aside)?.recordings {
        file.read()?;
        let (folder, name) = (file.owner.folder(top), file.path.file_name().unwrap_or_default());
        let path = folder.join(name);
        if path.exists() {
            recorded_anew.insert(request_of(&path));
        }
        std::fs::create_dir_all(&folder).map_err(TapeError::io("make the folder", &folder))?;
        std::fs::rename(&file.path, &path).map_err(TapeError::io("move", &file.path))?;
        folder::remove_empty_folders(&file.path, top);
        accepted.push(path);
    }
    // The rest of a request's earlier run would be replayed after the new one.
    for file in kept.iter().filter(|file| recorded_anew.contains(&request_of(&file.path))) {
        if !accepted.contains(&file.path) && folder::is_replaceable(&file.read()?) {
            file.remove(top)?;
        }
    }
    Ok(accepted)
}

/// A recording's path without its number. The recordings of one request by one test differ only in that.
fn request_of(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    path.with_file_name(name.trim_start_matches(|letter: char| letter.is_ascii_digit()))
}
