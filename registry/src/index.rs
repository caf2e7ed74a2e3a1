//! `index.json`: a contract with other programs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wireproof_mapping::{Capability, Level, Operation};
use wireproof_suite::{Case, Lacking, Library, State, Summary};

use crate::{CaseState, Claim, Evidence, LevelState, Status, Verdict};

/// The version of `index.json` that this release writes.
pub const INDEX_FORMAT: u32 = 1;

/// A registry's `index.json`.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Index {
    /// The file format's version.
    pub format: u32,
    /// The release of wireproof that graded the packages.
    pub suite_version: String,
    /// What `--require` asked of every package.
    pub required: Vec<String>,
    /// One entry for each folder, sorted by name.
    pub packages: Vec<Entry>,
}

/// One folder of a registry. What couldn't be learnt about it is null or empty.
///
/// Its own verdict, levels, cases, evidence, claims and report are those of `ai`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Entry {
    /// The folder's name.
    pub name: String,
    /// The verdict.
    pub status: Status,
    /// Why it doesn't conform, is broken or wasn't run, in a line.
    pub problem: Option<String>,
    /// The requirements that it misses in any capability, each with the reason.
    pub unmet: Vec<String>,
    /// Its version.
    pub version: Option<String>,
    /// Its own description.
    pub description: Option<String>,
    /// Who it says publishes it.
    pub publisher: Option<String>,
    /// Its licence.
    pub licence: Option<String>,
    /// Whether it is data or a program.
    pub kind: Option<Kind>,
    /// The digest of its files.
    pub digest: Option<String>,
    /// Whether it is a bundled package, by name and digest.
    pub bundled: bool,
    /// The mapping that is the reference for its wire.
    pub dialect: Option<String>,
    /// That mapping's digest, if the suite ran.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dialect_digest: Option<String>,
    /// The library behind an adapter.
    pub library: Option<Library>,
    /// The level that it declares.
    pub declared_level: Option<Level>,
    /// The level that was run.
    pub tested_level: Option<Level>,
    /// The highest level at which every check ran without a failure.
    pub verified_level: Option<Level>,
    /// The six cases, if the suite ran.
    pub cases: Vec<CaseState>,
    /// The three levels, if the suite ran. One above the tested level is `skipped`.
    pub levels: Vec<LevelState>,
    /// The counts of cases and checks.
    pub summary: Option<Summary>,
    /// What the verdict rests on.
    pub evidence: Option<Evidence>,
    /// Live runs that its publisher claims for this digest, newest first. The registry made none of them.
    pub live_claims: Vec<Claim>,
    /// Its page, relative to this file.
    pub page: String,
    /// Its badge, relative to this file.
    pub badge: String,
    /// The registry's own report on it, relative to this file.
    pub report: Option<String>,
    /// The verdict on each capability that it fills, `ai` first. Empty if the package can't be read.
    #[serde(default)]
    pub capabilities: Vec<Verdict>,
    /// An adapter's verdicts on its dialects after the first.
    #[serde(default)]
    pub other_dialects: Vec<DialectVerdicts>,
    /// The operations that it offers.
    #[serde(default)]
    pub operations: Vec<Operation>,
    /// The names in its table of models, up to 200.
    #[serde(default)]
    pub models: Vec<String>,
    /// Its files as a `.tar.gz`, relative to this file.
    #[serde(default)]
    pub download: Option<String>,
}

/// An adapter's verdicts on one of its further dialects.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct DialectVerdicts {
    /// The dialect's name.
    pub dialect: String,
    /// Its digest, if the suite ran.
    pub dialect_digest: Option<String>,
    /// The verdict on each capability, `ai` first.
    pub capabilities: Vec<Verdict>,
}

impl Entry {
    /// The verdict on one capability, if it fills that.
    pub fn verdict(&self, capability: Capability) -> Option<&Verdict> {
        self.capabilities.iter().find(|verdict| verdict.capability == capability)
    }

    /// Every verdict, each with its dialect unless that is the first.
    pub fn verdicts(&self) -> impl Iterator<Item = (Option<&str>, &Verdict)> {
        let others = self
            .other_dialects
            .iter()
            .flat_map(|other| other.capabilities.iter().map(|verdict| (Some(other.dialect.as_str()), verdict)));
        self.capabilities.iter().map(|verdict| (None, verdict)).chain(others)
    }

    /// Its rows in a table: the verdicts on each dialect, as in [`Self::verdicts`]. If it wasn't run, there is one.
    #[doc(hidden)]
    pub fn rows(&self) -> impl Iterator<Item = (Option<&str>, &[Verdict])> {
        let others = self.other_dialects.iter().filter(|_| self.summary.is_some());
        let others = others.map(|other| (Some(other.dialect.as_str()), other.capabilities.as_slice()));
        [(None, self.capabilities.as_slice())].into_iter().chain(others)
    }

    pub(crate) fn verdicts_mut(&mut self) -> impl Iterator<Item = (Option<&str>, &mut Verdict)> {
        let others = self.other_dialects.iter_mut().flat_map(|DialectVerdicts { dialect, capabilities, .. }| {
            let dialect = dialect.as_str();
            capabilities.iter_mut().map(move |verdict| (Some(dialect), verdict))
        });
        self.capabilities.iter_mut().map(|verdict| (None, verdict)).chain(others)
    }

    /// The verdicts on its capabilities other than `ai`.
    pub fn beyond_ai(&self) -> impl Iterator<Item = &Verdict> {
        self.capabilities.iter().filter(|verdict| verdict.capability != Capability::Ai)
    }

    /// What its wire is said to lack.
    pub fn lacks(&self) -> &[Lacking] {
        self.verdict(Capability::Ai).map_or(&[], |ai| &ai.lacks)
    }

    /// The cases that were skipped.
    pub fn skipped(&self) -> impl Iterator<Item = Case> {
        self.cases.iter().filter(|case| case.state == State::Skipped).map(|case| case.case)
    }
}

/// What a package is made of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// Data.
    Mapping,
    /// A program.
    Adapter,
}
