//! `--junit`.

use std::fs;
use std::path::Path;

use wireproof_mapping::{Error, Result, write_whole};
use wireproof_suite::{Report, masked};

pub fn write(file: &Path, report: &Report) -> Result<()> {
    put(file, &wireproof_registry::junit(report)?)
}

pub fn write_error(file: &Path, package: &str, error: &Error) -> Result<()> {
    put(file, &wireproof_registry::junit_error(package, &masked(error.clone()))?)
}

fn put(file: &Path, xml: &str) -> Result<()> {
    match fs::symlink_metadata(file) {
        // A rename would replace a link, a pipe or a device.
        Ok(found) if !found.is_file() => fs::write(file, xml).map_err(|error| Error::io("write", file, error)),
        _ => write_whole(file, xml.as_bytes()),
    }
}
