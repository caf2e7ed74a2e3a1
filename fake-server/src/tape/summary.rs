//! What a tape tells its user.

use std::path::PathBuf;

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
    /// Exchanges of a failed run that were kept aside, where they are not replayed until they are accepted.
    pub set_aside: u64,
    /// The recordings that answered no request.
    pub unused: Vec<PathBuf>,
    /// How many of those were removed.
    pub pruned: u64,
    /// Requests that were neither replayed nor recorded: misses, and failures to reach the upstream or to write.
    pub faults: u64,
    /// The first of those, in words.
    pub first_faults: Vec<String>,
}
