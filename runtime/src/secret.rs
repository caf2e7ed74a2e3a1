//! A key in memory.

use std::fmt;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use zeroize::Zeroizing;

/// A key. It can't be displayed or serialized, and its memory is cleared when the last clone is dropped.
#[derive(Clone)]
pub struct Secret(Arc<Zeroizing<String>>);

impl Secret {
    /// Takes a key, less the white space that pasting and files leave around it.
    pub fn new(key: impl Into<String>) -> Self {
        let given = Zeroizing::new(key.into());
        let trimmed = given.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        Self(Arc::new(Zeroizing::new(trimmed.to_owned())))
    }

    /// The key itself, for putting on the wire.
    pub fn expose(&self) -> &str {
        &self.0
    }

    /// What base64 makes of the key at each of its three offsets, less the characters shared with its neighbours.
    pub(crate) fn in_base64(&self) -> [Self; 3] {
        ["", " ", "  "].map(|before| {
            let data = Zeroizing::new([before, self.expose()].concat());
            let coded = Zeroizing::new(BASE64_STANDARD_NO_PAD.encode(data.as_bytes()));
            Self::new(coded.get((before.len() * 4).div_ceil(3)..data.len() * 4 / 3).unwrap_or_default())
        })
    }

    /// Whether a header can carry it.
    pub fn is_sendable(&self) -> bool {
        !self.0.is_empty() && self.0.bytes().all(|byte| (b' '..=b'~').contains(&byte))
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret([redacted])")
    }
}
