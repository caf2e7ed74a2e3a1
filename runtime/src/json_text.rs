//! JSON text in a buffer of its exact size.

use std::io::{self, Write};

use serde::Serialize;

/// A buffer that grows by doubling would hold an image two or three times over, and leave copies of a key behind.
pub(crate) fn json_text(value: &impl Serialize) -> String {
    let mut size = Counter(0);
    let mut bytes = Vec::new();
    // Every map has text keys, and neither writer can fail.
    let _ = serde_json::to_writer(&mut size, value).and_then(|()| {
        bytes.reserve_exact(size.0);
        serde_json::to_writer(&mut bytes, value)
    });
    String::from_utf8(bytes).unwrap_or_default()
}

struct Counter(usize);

impl Write for Counter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
