//! Why a cassette can't be read.

/// The most that a cassette may hold, on disk and unpacked.
pub(super) const MAX_CASSETTE: usize = 256 << 20;

/// Why a file can't be read as a cassette.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct CassetteError {
    /// What is wrong.
    pub message: String,
    /// The line and column, from 1, where that is known.
    pub position: Option<(usize, usize)>,
    /// How to mend it.
    pub remedy: &'static str,
}

impl CassetteError {
    pub(super) fn new(message: String, remedy: &'static str) -> Self {
        CassetteError { message, position: None, remedy }
    }

    pub(super) fn malformed(message: String, line: usize, column: usize) -> Self {
        CassetteError {
            message,
            position: Some((line, column)),
            remedy: "mend that line, or record the cassette again",
        }
    }

    pub(super) fn unknown(message: &str) -> Self {
        Self::new(message.to_owned(), "give a vcrpy, Ruby VCR, go-vcr, httpmock or HAR file")
    }

    pub(super) fn too_large() -> Self {
        Self::new("it holds more than the cassette limit of 256 MiB".to_owned(), "split it into smaller files")
    }
}
