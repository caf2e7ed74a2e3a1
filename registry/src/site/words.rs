//! The wording that the matrix, the pages and the badges share.

use wireproof_mapping::Level;
use wireproof_suite::{CheckResult, State};

use crate::{Basis, Claim, Entry, Evidence, Kind, Status, Verdict};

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

    /// The dialect that an adapter's verdict is on. `other` is as [`verdicts`](Self::verdicts) gives it.
    pub(super) fn dialect_of_adapter<'a>(&'a self, other: Option<&'a str>) -> Option<&'a str> {
        other.or(self.dialect.as_deref()).filter(|_| self.kind == Some(Kind::Adapter))
    }

    /// The kind of its evidence for `ai`, in a few words.
    pub fn evidence_in_short(&self) -> String {
        self.evidence.as_ref().map_or_else(|| "none".to_owned(), |evidence| self.described(None, evidence))
    }

    /// The same for any of its [`verdicts`](Self::verdicts).
    pub fn evidence_on(&self, other_dialect: Option<&str>, verdict: &Verdict) -> String {
        self.described(other_dialect, &verdict.evidence)
    }

    fn described(&self, other_dialect: Option<&str>, evidence: &Evidence) -> String {
        let Some(basis) = evidence.basis else { return "none".to_owned() };
        match (self.dialect_of_adapter(other_dialect), basis) {
            (Some(dialect), _) => format!("{dialect} dialect, {}", basis.name()),
            (_, Basis::Copied) if self.is_another_version() => format!("changed copy of the bundled {}", self.name),
            (_, Basis::Copied) => format!("copied from {}", Vec::from_iter(evidence.copied_from.clone()).join(", ")),
            _ => basis.name().to_owned(),
        }
    }
}

impl Verdict {
    pub(super) fn is_borrowed(&self) -> bool {
        self.evidence.basis.is_some_and(|basis| !basis.is_own())
    }

    pub(super) fn tone(&self) -> &'static str {
        tone(self.status, self.is_borrowed())
    }

    pub(super) fn basis_name(&self) -> &'static str {
        self.evidence.basis.map_or("", Basis::name)
    }

    /// The names of the cases that passed, for the filter.
    pub(super) fn passed_cases(&self) -> String {
        let passed = self.cases.iter().filter(|case| case.state == State::Passed);
        Vec::from_iter(passed.map(|case| case.case.name())).join(" ")
    }

    pub(super) fn verified_levels(&self) -> String {
        let verified = self.levels.iter().filter(|level| level.state == State::Passed);
        Vec::from_iter(verified.map(|level| level.level.name())).join(" ")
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

pub(super) fn state(state: &State) -> &'static str {
    match state {
        State::Passed => "passed",
        State::Failed => "failed",
        _ => "not applicable",
    }
}

/// A message in parts, each with whether it stood between backticks.
pub(super) fn spans(text: &str) -> Vec<(bool, &str)> {
    if text.matches('`').count() % 2 == 1 {
        return vec![(false, text)];
    }
    text.split('`').enumerate().map(|(number, part)| (number % 2 == 1, part)).collect()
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
