//! Writing a file whole or not at all.

use std::path::Path;

use crate::{Error, Result};

/// Writes `bytes` beside `path` and renames them over it, making its folder if need be.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    wireproof_plumbing::write_whole(path, bytes).map_err(|error| Error::io("write", path, error))
}
