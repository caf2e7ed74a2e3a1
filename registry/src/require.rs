//! What `--require` asks of every package.

use std::fmt;
use std::str::FromStr;

use wireproof_mapping::{Level, nearest};

use crate::{Basis, Entry, Status};

/// One thing that every package must reach. Each also asks that no check failed, known failures aside.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Requirement {
    /// This level, or a higher one, is verified.
    Level(Level),
    /// The evidence is of this kind, or a stronger one.
    Origin(Basis),
}

impl Requirement {
    fn all() -> impl Iterator<Item = Self> {
        let origins = Basis::ALL.into_iter().filter(|basis| basis.is_own());
        Level::ALL.into_iter().map(Self::Level).chain(origins.map(Self::Origin))
    }

    fn name(self) -> &'static str {
        match self {
            Self::Level(level) => level.name(),
            Self::Origin(basis) => basis.name(),
        }
    }

    fn shortfall(self, entry: &Entry) -> Option<String> {
        match self {
            Self::Level(wanted) if entry.verified_level >= Some(wanted) => None,
            Self::Level(wanted) => Some(match (entry.tested_level, entry.verified_level) {
                (Some(tested), _) if tested < wanted => format!("{wanted} is required, and it was run at {tested}"),
                (_, Some(verified)) => format!("{wanted} is required, and it verifies {verified}"),
                _ => format!("{wanted} is required, and it verifies no level"),
            }),
            Self::Origin(wanted) => match entry.evidence.as_ref().and_then(|evidence| evidence.basis) {
                Some(basis) if basis >= wanted => None,
                Some(basis) => Some(format!("{self} evidence is required, and its own is {}", basis.name())),
                None => Some(format!("{self} evidence is required, and it has none")),
            },
        }
    }
}

/// Why `entry` doesn't pass the gate. Empty when it does, or when there is none.
pub(crate) fn unmet(required: &[Requirement], entry: &Entry) -> Vec<String> {
    match entry.status {
        _ if required.is_empty() => Vec::new(),
        Status::Conforms | Status::KnownFailures => required.iter().filter_map(|one| one.shortfall(entry)).collect(),
        Status::Fails => vec!["it doesn't conform".to_owned()],
        Status::NotRun => vec!["it was not run".to_owned()],
        Status::Broken => vec!["it is broken".to_owned()],
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Requirement {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        Self::all().find(|one| one.name() == word).ok_or_else(|| {
            let names: Vec<_> = Self::all().map(Self::name).collect();
            let guess = nearest(word, names.iter().copied()).map(|name| format!("; did you mean `{name}`?"));
            format!("it takes a level or an origin: {}{}", names.join(", "), guess.unwrap_or_default())
        })
    }
}
