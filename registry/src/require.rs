//! What `--require` asks of every package.

use std::fmt;
use std::str::FromStr;

use wireproof_mapping::{Capability, Level, nearest};

use crate::{Basis, Entry, Status, Verdict};

/// One thing that every package must reach, in every capability that it fills and on every dialect. Each also asks that no check failed, known failures aside.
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

    fn shortfall(self, verdict: &Verdict) -> Option<String> {
        match self {
            Self::Level(wanted) if verdict.verified_level >= Some(wanted) => None,
            Self::Level(wanted) => Some(match (verdict.tested_level, verdict.verified_level) {
                (Some(tested), _) if tested < wanted => format!("{wanted} is required, and it was run at {tested}"),
                (_, Some(verified)) => format!("{wanted} is required, and it verifies {verified}"),
                _ => format!("{wanted} is required, and it verifies no level"),
            }),
            Self::Origin(wanted) => match verdict.evidence.basis {
                Some(basis) if basis >= wanted => None,
                Some(basis) => Some(format!("{self} evidence is required, and its own is {}", basis.name())),
                None => Some(format!("{self} evidence is required, and it has none")),
            },
        }
    }
}

/// Why `entry` doesn't pass the gate. Empty when it does, or when there is none.
pub(crate) fn unmet(required: &[Requirement], entry: &Entry) -> Vec<String> {
    if required.is_empty() {
        return Vec::new();
    }
    if let Status::NotRun | Status::Broken = entry.status {
        return Vec::from_iter(bar(entry.status));
    }
    let mut unmet = Vec::new();
    for (dialect, verdict) in entry.verdicts() {
        let reasons = match bar(verdict.status) {
            Some(reason) => vec![reason],
            None => required.iter().filter_map(|one| one.shortfall(verdict)).collect(),
        };
        let dialect = dialect.map(|dialect| format!("on {dialect}: "));
        let capability = (verdict.capability != Capability::Ai).then(|| format!("{}: ", verdict.capability));
        let lead = String::from_iter(dialect.into_iter().chain(capability));
        unmet.extend(reasons.iter().map(|reason| format!("{lead}{reason}")));
    }
    unmet
}

/// Why a verdict meets no requirement at all.
fn bar(status: Status) -> Option<String> {
    match status {
        Status::Conforms | Status::KnownFailures => None,
        Status::Fails => Some("it doesn't conform".to_owned()),
        Status::NotRun => Some("it was not run".to_owned()),
        Status::Broken => Some("it is broken".to_owned()),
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
