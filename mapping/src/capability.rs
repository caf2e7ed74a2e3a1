//! What a package may fill, and the suite can grade.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Something that a package may fill, and that is graded on its own.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Capability {
    /// Answers, streams and embeddings.
    #[default]
    Ai,
    /// Tool calls and their results.
    Tools,
    /// Images and files.
    Media,
}

impl Capability {
    /// All that this release knows.
    pub const KNOWN: &[Self] = &[Self::Ai, Self::Tools, Self::Media];

    /// Its name in `fills` and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ai => "ai",
            Self::Tools => "tools",
            Self::Media => "media",
        }
    }

    /// The one with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::KNOWN.iter().copied().find(|capability| capability.name() == name)
    }
}

impl fmt::Display for Capability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
