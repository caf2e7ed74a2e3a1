//! A key in memory.

use std::fmt;
use std::sync::Arc;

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
