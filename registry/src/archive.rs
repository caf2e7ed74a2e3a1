//! A package as one file that a visitor can download.

use std::io;

use flate2::Compression;
use flate2::write::GzEncoder;
use tar::{Builder, Header};
use wireproof_mapping::Files;

/// A worker hands its archive over in its output, which has a limit.
const MOST_BYTES: usize = 16 << 20;

/// The files below `folder`, as a `.tar.gz`, unless that is too large. The same files give the same bytes.
pub(crate) fn pack(folder: &str, files: &Files) -> Option<Vec<u8>> {
    write(folder, files).ok().filter(|bytes| bytes.len() <= MOST_BYTES)
}

fn write(folder: &str, files: &Files) -> io::Result<Vec<u8>> {
    let mut archive = Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (name, bytes) in files.iter() {
        let mut header = Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(if files.is_program(name) { 0o755 } else { 0o644 });
        // GNU tar warns of a file from the first second of 1970.
        header.set_mtime(1_000_000_000);
        archive.append_data(&mut header, format!("{folder}/{name}"), bytes)?;
    }
    archive.into_inner()?.finish()
}
