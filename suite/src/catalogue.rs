//! The one list of checks. Each is defined beside its code, in `checks/`.

use std::future::Future;
use std::pin::Pin;

use wireproof_mapping::{Error, Level, Result, codes, nearest};

use crate::checks::AREAS;
use crate::finding::Verdict;
use crate::live::Session;
use crate::report::Case;
use crate::rig::Rig;

type Running<'a> = Pin<Box<dyn Future<Output = Verdict> + Send + 'a>>;
type Offline = for<'a> fn(&'a Rig) -> Running<'a>;
type Live = for<'a> fn(&'a Session) -> Running<'a>;

/// One assertion with a stable id.
#[derive(Debug)]
#[non_exhaustive]
pub struct Check {
    /// `ai.<case or area>.<name>`. It never changes.
    pub id: &'static str,
    /// The lowest level that runs it.
    pub level: Level,
    /// What it asserts, and why that matters.
    pub reason: &'static str,
    /// What usually mends a failure.
    pub remedy: &'static str,
    /// What mends an adapter, where `remedy` speaks of a mapping's keys.
    pub adapter_remedy: Option<&'static str>,
    pub(crate) offline: Option<Offline>,
    pub(crate) live: Option<Live>,
    /// Whether its pass is what makes its case pass.
    pub(crate) decides_case: bool,
    /// Whether it also runs on a dialect's replies.
    pub(crate) on_dialect: bool,
}

impl Check {
    pub(crate) const fn new(id: &'static str, level: Level) -> Self {
        Self {
            id,
            level,
            reason: "",
            remedy: "",
            adapter_remedy: None,
            offline: None,
            live: None,
            decides_case: false,
            on_dialect: false,
        }
    }

    pub(crate) const fn because(self, reason: &'static str) -> Self {
        Self { reason, ..self }
    }

    pub(crate) const fn mend(self, remedy: &'static str) -> Self {
        Self { remedy, ..self }
    }

    pub(crate) const fn mend_adapter(self, remedy: &'static str) -> Self {
        Self { adapter_remedy: Some(remedy), ..self }
    }

    pub(crate) const fn offline(self, run: Offline) -> Self {
        Self { offline: Some(run), ..self }
    }

    pub(crate) const fn live(self, run: Live) -> Self {
        Self { live: Some(run), ..self }
    }

    pub(crate) const fn decides_case(self) -> Self {
        Self { decides_case: true, ..self }
    }

    pub(crate) const fn on_dialect(self) -> Self {
        Self { on_dialect: true, ..self }
    }

    /// The case that it belongs to, if any.
    pub fn case(&self) -> Option<Case> {
        Case::ALL.into_iter().find(|case| self.id.split('.').nth(1) == Some(case.name()))
    }

    /// Whether it runs against recordings.
    pub fn runs_offline(&self) -> bool {
        self.offline.is_some()
    }

    /// Whether it runs against a real provider.
    pub fn runs_live(&self) -> bool {
        self.live.is_some()
    }

    /// Whether `pattern` is its id, its case or area, or the start of its id before a `*`.
    pub fn matches(&self, pattern: &str) -> bool {
        let [own, pattern] = [self.id, pattern].map(|id| id.strip_prefix("ai.").unwrap_or(id));
        match pattern.strip_suffix('*') {
            Some(start) => own.starts_with(start),
            None => own == pattern || own.split('.').next() == Some(pattern),
        }
    }
}

/// Every check: the six cases' in their order, then the other areas'.
pub fn catalogue() -> impl Iterator<Item = &'static Check> {
    AREAS.iter().flat_map(|area| area.iter())
}

/// The checks that a [pattern](Check::matches) names. It is an error if there is none.
pub fn find_checks(pattern: &str) -> Result<Vec<&'static Check>> {
    let found: Vec<_> = catalogue().filter(|check| check.matches(pattern)).collect();
    if found.is_empty() {
        return Err(Error::new(codes::CLI_USAGE, format!("there is no check `{pattern}`")).remedy(suggest(pattern)));
    }
    Ok(found)
}

pub(crate) fn suggest(id: &str) -> String {
    let cases = Case::ALL.map(Case::name);
    match nearest(id, catalogue().map(|check| check.id).chain(cases)) {
        Some(name) => format!("did you mean `{name}`?"),
        None => "`wireproof package conform --explain '*'` lists every check".to_owned(),
    }
}
