//! A recording as a file.

use std::io;
use std::path::Path;

use serde::Deserialize;

use crate::chunk::missing_framing;
use crate::{Chunk, Error, FORMAT, NEWEST_FORMAT, Recording};
use wireproof_plumbing::{stage, text_of, write_whole};

impl Recording {
    /// Reads a recording's file. A BOM and CRLF line endings change nothing.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let damaged =
            |line| Error { line, column: 1, ..Error::new("this isn't UTF-8 text").with_remedy("save it as UTF-8") };
        let text = text_of(bytes).whole().map_err(damaged)?;
        let bytes = text.as_bytes();
        let recording: Self = serde_json::from_slice(bytes).map_err(|error| {
            // What looks like a mistake may be a later format's addition.
            let stated = serde_json::from_slice::<Version>(bytes).ok();
            stated.and_then(|stated| check_format(stated.format, bytes).err()).unwrap_or(Error::from_json(&error))
        })?;
        check_format(recording.format.into(), bytes)?;
        recording.request.check().map_err(|error| at_key(error, bytes, "request"))?;
        if recording.response.framing.is_none() && recording.response.chunks.iter().any(Chunk::needs_framing) {
            return Err(at_key(missing_framing(), bytes, "response"));
        }
        Ok(recording)
    }

    /// The text of its file.
    pub fn to_json(&self) -> String {
        let format = self.format_needed();
        if format > self.format {
            return Self { format, ..self.clone() }.to_json();
        }
        // Every map has text keys, which is all that serialising could object to.
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    /// Writes its file, whole or not at all, making the folder if need be.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        write_whole(path, self.to_json().as_bytes()).map_err(|error| unwritable(path, &error))
    }

    /// As [`write`](Self::write), unless there is such a file already. It says whether it wrote.
    #[doc(hidden)]
    pub fn write_new(&self, path: &Path) -> Result<bool, Error> {
        let staged = stage(path, self.to_json().as_bytes());
        match staged.and_then(|staged| staged.persist_noclobber(path).map_err(|failure| failure.error)) {
            Ok(()) => Ok(true),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists && path.symlink_metadata().is_ok() => Ok(false),
            Err(error) => Err(unwritable(path, &error)),
        }
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error::new(format!("can't write {}: {error}", path.display()))
        .with_remedy("check that the folder can be written to, and that the disk has room")
}

#[derive(Deserialize)]
struct Version {
    format: u64,
}

fn check_format(format: u64, bytes: &[u8]) -> Result<(), Error> {
    let error = match format {
        0 => Error::new("there is no recording format 0").with_remedy(format!("write \"format\": {FORMAT}")),
        known if known <= NEWEST_FORMAT.into() => return Ok(()),
        newer => Error::new(format!(
            "this recording has format {newer}, which is newer than this wireproof reads ({NEWEST_FORMAT})"
        ))
        .with_remedy("upgrade wireproof"),
    };
    Err(at_key(error, bytes, "format"))
}

/// Points `error` at the first mention of `key`.
fn at_key(error: Error, bytes: &[u8], key: &str) -> Error {
    let key = format!("\"{key}\"");
    let mut lines = bytes.split(|byte| *byte == b'\n').enumerate();
    let found = lines.find_map(|(index, line)| Some((index, memchr::memmem::find(line, key.as_bytes())?)));
    let (line, column) = found.unwrap_or_default();
    Error { line: line + 1, column: column + 1, ..error }
}
