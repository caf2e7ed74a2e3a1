//! Why a script can't be staged.

use wireproof_mapping::{Error, codes};

/// Why a script can't be staged.
#[derive(Debug, Clone)]
#[doc(hidden)]
pub enum Unstaged {
    /// No recording has what it needs.
    Missing { message: String, key: Option<String>, note: Option<String> },
    /// The wire has no such thing.
    NotOnThisWire(String),
}

impl Unstaged {
    pub(crate) fn missing(message: String, key: &str) -> Self {
        Self::Missing { message, key: Some(key.to_owned()), note: None }
    }

    pub(crate) fn not_here(reason: &str) -> Self {
        Self::NotOnThisWire(reason.to_owned())
    }
}

impl From<Unstaged> for Error {
    fn from(unstaged: Unstaged) -> Self {
        match unstaged {
            Unstaged::NotOnThisWire(reason) => {
                Error::new(codes::STAGE_UNSUPPORTED, reason).remedy("ask for another reply")
            }
            Unstaged::Missing { message, .. } => {
                Error::new(codes::STAGE_MISSING, message).remedy("run `wireproof package record`")
            }
        }
    }
}
