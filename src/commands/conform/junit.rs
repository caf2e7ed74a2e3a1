//! `--junit`.

use std::fs;
use std::path::Path;

use wireproof_mapping::{Capability, Error, Result, write_whole};
use wireproof_suite::{Report, masked};

use crate::output::Output;

pub fn write(file: &Path, report: &Report) -> Result<()> {
    put(file, &wireproof_registry::junit(report)?)
}

/// Tells CI of a run that had no verdict, if it asked for a file.
pub fn write_error(file: Option<&Path>, name: &str, capability: &str, error: &Error, out: Output) {
    let class = if capability == Capability::Ai.name() { name.to_owned() } else { format!("{name}.{capability}") };
    let write = |file| put(file, &wireproof_registry::junit_error(&class, &masked(error.clone()))?);
    if let Some(Err(lost)) = file.map(write) {
        out.warning(&lost.message);
    }
}

fn put(file: &Path, xml: &str) -> Result<()> {
    match fs::symlink_metadata(file) {
        // A rename would replace a link, a pipe or a device.
        Ok(found) if !found.is_file() => fs::write(file, xml).map_err(|error| Error::io("write", file, error)),
        _ => write_whole(file, xml.as_bytes()),
    }
}
