//! The wording that the matrix, the pages and the badges share.

use wireproof_mapping::Level;
use wireproof_suite::{CheckResult, State};

use crate::{Basis, Claim, Entry, Kind, Status, Verdict};

impl Entry {
    pub(super) fn basis(&self) -> Option<Basis> {
        self.evidence.as_ref()?.basis
    }

    /// Passing on another package's recordings proves nothing about this one's provider.
    pub(super) fn is_borrowed(&self) -> bool {
        self.basis().is_some_and(|basis| !basis.is_own())
    }

    /// It has the name and the recordings of a bundled package, but not its digest.
    pub(super) fn is_another_version(&self) -> bool {
        let names_itself = self.evidence.as_ref().is_some_and(|evidence| evidence.copied_from.contains(&self.name));
        names_itself && self.basis() == Some(Basis::Copied)
    }

    /// The colour of its verdict, as a class.
    pub(super) fn tone(&self) -> &'static str {
        tone(self.status, self.is_borrowed())
    }

    /// The kind of its evidence, in a few words.
    pub fn evidence_in_short(&self) -> String {
        let Some((evidence, basis)) = self.evidence.as_ref().zip(self.basis()) else { return "none".to_owned() };
        match (&self.dialect, basis) {
            (Some(dialect), _) if self.kind == Some(Kind::Adapter) => format!("{dialect} dialect, {}", basis.name()),
            _ if self.is_another_version() => format!("changed copy of the bundled {}", self.name),
            (_, Basis::Copied) => format!("copied from {}", Vec::from_iter(evidence.copied_from.clone()).join(", ")),
            _ => basis.name().to_owned(),
        }
    }

    /// The names of the cases in a state, for the filter.
    pub(super) fn cases_that(&self, state: State) -> String {
        let named = self.cases.iter().filter(|case| case.state == state).map(|case| case.case.name());
        named.collect::<Vec<_>>().join(" ")
    }

    pub(super) fn verified_levels(&self) -> String {
        let named = self.levels.iter().filter(|level| level.state == State::Passed).map(|level| level.level.name());
        named.collect::<Vec<_>>().join(" ")
    }
}

impl Verdict {
    pub(super) fn is_borrowed(&self) -> bool {
        self.evidence.basis.is_some_and(|basis| !basis.is_own())
    }

    pub(super) fn tone(&self) -> &'static str {
        tone(self.status, self.is_borrowed())
    }

    /// The level that it verifies, or else the verdict.
    pub fn in_short(&self) -> String {
        in_short(self.status, self.verified_level)
    }
}

pub(super) fn in_short(status: Status, verified: Option<Level>) -> String {
    match (status, verified) {
        (Status::Conforms, Some(level)) => level.name().to_owned(),
        (Status::KnownFailures, Some(level)) => format!("{level}, known failures above"),
        (status, _) => status.title().to_owned(),
    }
}

fn tone(status: Status, is_borrowed: bool) -> &'static str {
    match status {
        Status::Conforms if is_borrowed => "plain",
        Status::Conforms => "good",
        Status::KnownFailures => "warn",
        Status::Fails | Status::Broken => "bad",
        Status::NotRun => "plain",
    }
}

impl Basis {
    pub(super) fn meaning(self) -> &'static str {
        match self {
            Self::Recorded => "Taken from a real host by wireproof, its publisher says.",
            Self::Imported => "Brought in from another tool's cassettes, its publisher says.",
            Self::Authored => "Written from the provider's documented shape. No real host vouches for it.",
            Self::Inherited => "Taken over from another package. It says nothing about this package's provider.",
            Self::Copied => {
                "The same reply as a bundled recording, whatever origin it claims. It says nothing about this package's provider."
            }
        }
    }
}

impl Claim {
    pub(super) fn date(&self) -> &str {
        self.ran_at.split('T').next().unwrap_or_default()
    }

    pub(super) fn verdict(&self) -> String {
        match self.verified_level.filter(|_| self.conforms) {
            Some(level) => format!("conforms at {level}"),
            None if self.conforms => "conforms".to_owned(),
            None => "doesn't conform".to_owned(),
        }
    }
}

pub(super) fn sign(state: &State) -> &'static str {
    match state {
        State::Passed => "✓",
        State::Failed => "✗",
        _ => "–",
    }
}

pub(super) fn level_state(state: &State) -> &'static str {
    match state {
        State::Passed => "verified",
        State::Failed => "not verified",
        _ => "not tested",
    }
}

/// What a failed check has to show, by name.
pub(crate) fn facts(check: &CheckResult) -> Vec<(&'static str, &str)> {
    let transcript = check.transcript.as_ref();
    let named = [
        ("known failure", check.known_failure.as_ref()),
        ("at", check.at.as_ref()),
        ("expected", check.expected.as_ref()),
        ("actual", check.actual.as_ref()),
    ];
    let notes = check.notes.iter().map(|note| ("note", Some(note)));
    let shown = [
        ("remedy", check.remedy.as_ref()),
        ("request", transcript.and_then(|transcript| transcript.request.as_ref())),
        ("reply", transcript.and_then(|transcript| transcript.reply.as_ref())),
        ("result", transcript.map(|transcript| &transcript.result)),
    ];
    named.into_iter().chain(notes).chain(shown).filter_map(|(name, fact)| Some((name, fact?.as_str()))).collect()
}
