//! What a tape tells its user.

use std::path::PathBuf;

/// Something that a user should hear of as it happens.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// A request was neither replayed nor recorded. The text says why.
    Fault(String),
    /// This file was written.
    Saved(PathBuf),
}

/// What a [`Tape`](crate::Tape) has done.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// Requests answered from a recording.
    pub replayed: u64,
    /// Exchanges written to files.
    pub saved: u64,
    /// Exchanges that were held, and then thrown away.
    pub discarded: u64,
    /// Requests that were neither replayed nor recorded: misses, and failures to reach the upstream or to write.
    pub faults: u64,
    /// The first of those, in words.
    pub first_faults: Vec<String>,
}
