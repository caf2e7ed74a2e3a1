//! The verdict on one capability of a package.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wireproof_mapping::{Capability, Level};
use wireproof_suite::{Case, Lacking, Report, State, Summary};

use crate::clip::clip;
use crate::{Claim, Evidence};

/// The verdict on one capability that a package fills.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Verdict {
    /// The capability.
    pub capability: Capability,
    /// The verdict.
    pub status: Status,
    /// Why it doesn't conform, is broken or wasn't run, in a line.
    pub problem: Option<String>,
    /// The level that the package declares for it.
    pub declared_level: Level,
    /// The level that was run.
    pub tested_level: Option<Level>,
    /// The highest level at which every check ran without a failure.
    pub verified_level: Option<Level>,
    /// What its wire is said to lack. The checks of it were skipped.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lacks: Vec<Lacking>,
    /// Its cases, if the suite ran.
    pub cases: Vec<CaseState>,
    /// The three levels, if the suite ran. One above the tested level is `skipped`.
    pub levels: Vec<LevelState>,
    /// The counts of cases and checks.
    pub summary: Option<Summary>,
    /// The recordings of this capability that it rests on.
    pub evidence: Evidence,
    /// Live runs of this capability that the publisher claims for this digest, newest first.
    pub live_claims: Vec<Claim>,
    /// The registry's own report on it, relative to the index.
    pub report: Option<String>,
}

impl Verdict {
    /// The cases that were skipped.
    pub fn skipped(&self) -> impl Iterator<Item = Case> {
        self.cases.iter().filter(|case| case.state == State::Skipped).map(|case| case.case)
    }

    pub(crate) fn end(&mut self, status: Status, problem: &str) {
        (self.status, self.problem) = (status, Some(clip(problem)));
    }

    pub(crate) fn take_from(&mut self, report: &Report) {
        let failure = report.failures().min_by_key(|check| check.known_failure.is_some());
        self.status = match failure {
            _ if report.conforms => Status::Conforms,
            Some(_) if report.is_as_declared() => Status::KnownFailures,
            _ => Status::Fails,
        };
        self.problem = failure.map(|check| clip(&format!("{}: {}", check.id, check.detail)));
        (self.tested_level, self.verified_level) = (Some(report.tested_level), report.verified_level);
        self.cases = report.cases.iter().map(|case| CaseState { case: case.case, state: case.state }).collect();
        let state = |level| match level {
            _ if Some(level) <= report.verified_level => State::Passed,
            _ if level <= report.tested_level => State::Failed,
            _ => State::Skipped,
        };
        self.levels = Level::ALL.map(|level| LevelState { level, state: state(level) }).into();
        self.summary = Some(report.summary);
        self.lacks = report.lacks.clone();
        self.lacks.iter_mut().for_each(|lacking| lacking.reason = clip(&lacking.reason));
    }
}

/// The verdict on a folder, or on one of its capabilities.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// No check failed.
    Conforms,
    /// It doesn't conform, and it lists each failure as known.
    KnownFailures,
    /// It doesn't conform.
    Fails,
    /// It is an adapter and adapters weren't run, or it doesn't fill `ai`.
    NotRun,
    /// It couldn't be loaded, or its run crashed or didn't end.
    #[default]
    Broken,
}

impl Status {
    /// Every verdict, best first.
    pub const ALL: [Self; 5] = [Self::Conforms, Self::KnownFailures, Self::Fails, Self::NotRun, Self::Broken];

    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Conforms => "conforms",
            Self::KnownFailures => "known_failures",
            Self::Fails => "fails",
            Self::NotRun => "not_run",
            Self::Broken => "broken",
        }
    }

    /// Its name for people.
    pub fn title(self) -> &'static str {
        match self {
            Self::KnownFailures => "known failures",
            Self::Fails => "doesn't conform",
            Self::NotRun => "not run",
            other => other.name(),
        }
    }
}

/// How one case ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CaseState {
    /// Which case.
    pub case: Case,
    /// How it ended.
    pub state: State,
}

/// How one level ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct LevelState {
    /// Which level.
    pub level: Level,
    /// `passed` when it is verified.
    pub state: State,
}
