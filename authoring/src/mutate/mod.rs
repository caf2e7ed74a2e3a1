//! `package mutate`: makes small mistakes in a mapping, to see which its recordings would let through.

mod mutant;
mod parts;
mod places;
mod reading;
mod turns;
mod wire;
mod writing;

use std::collections::{BTreeMap, BTreeSet};

pub use mutant::MistakeKind;
use mutant::{Manifest, Mutant};
use serde::Serialize;
use wireproof_mapping::{Capability, Error, Level, Package, Result, codes};
use wireproof_suite::{Options, not_loaded, require_capability, run};

/// What became of a mapping's mutants.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Mutation {
    /// The level at which the suite ran: for `ai`, unless another capability alone was mutated.
    pub level: Level,
    /// The level for each capability that was mutated.
    pub levels: BTreeMap<Capability, Level>,
    /// Every mistake that was made.
    pub mutants: Vec<Mistake>,
}

/// One mistake, and what became of it.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Mistake {
    /// Its kind.
    pub kind: MistakeKind,
    /// The capability that its key belongs to.
    pub capability: Capability,
    /// The dotted key of `package.toml` at which it was made.
    pub key: String,
    /// That key's line.
    pub line: usize,
    /// The mistake in words.
    pub description: String,
    /// What became of it.
    pub fate: Fate,
    /// The check that killed it.
    pub killed_by: Option<String>,
    /// For a survivor: the recording that would kill it.
    pub would_kill: Option<String>,
}

/// What became of a mistake.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fate {
    /// The package no longer loads, as when a place breaks the types.
    RefusedAtLoad,
    /// A check failed.
    Killed,
    /// The package still conforms.
    Survived,
}

impl Mutation {
    /// The mistakes that met a fate.
    pub fn with_fate(&self, fate: Fate) -> impl Iterator<Item = &Mistake> {
        self.mutants.iter().filter(move |mistake| mistake.fate == fate)
    }
}

/// Runs the suite on each mutant of a mapping, with `dialect` set aside. `progress` gets the count done and in all.
///
/// The keys of every capability that the package fills are mutated, whichever `options` names.
pub async fn mutate(package: &Package, options: &Options, progress: impl FnMut(usize, usize)) -> Result<Mutation> {
    mutate_keys(package, None, options, progress).await
}

/// As [`mutate`], for the keys of the one capability that `options` names.
pub async fn mutate_capability(
    package: &Package,
    options: &Options,
    progress: impl FnMut(usize, usize),
) -> Result<Mutation> {
    require_capability(package, options.capability.name())?;
    mutate_keys(package, Some(options.capability), options, progress).await
}

async fn mutate_keys(
    package: &Package,
    only: Option<Capability>,
    options: &Options,
    mut progress: impl FnMut(usize, usize),
) -> Result<Mutation> {
    let mapping = crate::stored::mapping(package, "mutate")?;
    let mut options = options.clone();
    options.stop_at_first_failure = true;
    let manifest = Manifest::read(package)?;
    let is_asked = |capability: Capability| only.is_none_or(|only| only == capability);
    let mut levels = BTreeMap::new();
    for capability in package.manifest().capabilities() {
        options.capability = capability;
        // `ai` judges the mutants of [wire] for every capability, so it must always conform.
        if is_asked(capability) || capability == Capability::Ai {
            let level = require_conformance(package, &manifest, &options).await?;
            levels.extend(is_asked(capability).then_some((capability, level)));
        }
    }

    let mut of_wire = wire::mutants(&manifest);
    // The examples in requests.json vouch for these keys in a package that fills only `ai` too.
    let unfilled = of_wire.iter_mut().filter(|mutant| !package.manifest().is_filling(mutant.capability));
    unfilled.for_each(|mutant| mutant.capability = Capability::Ai);
    let mut mutants = [
        reading::mutants(&manifest, package, mapping),
        writing::mutants(&manifest),
        turns::mutants(&manifest),
        of_wire,
    ]
    .concat();
    mutants.retain(|mutant| levels.contains_key(&mutant.capability));
    let mut seen = BTreeSet::from([manifest.text()?]);
    mutants.retain(|mutant| mutant.manifest.text().is_ok_and(|text| seen.insert(text)));
    let mut mistakes = vec![];
    for (done, mutant) in mutants.iter().enumerate() {
        progress(done, mutants.len());
        mistakes.push(judge(package, mutant, &options).await?);
        // A mutant that is refused at load awaits nothing, and Ctrl-C is seen only between awaits.
        tokio::task::yield_now().await;
    }
    mistakes.sort_by_key(|mistake| mistake.line);
    Ok(Mutation { level: levels.values().next().copied().unwrap_or_default(), levels, mutants: mistakes })
}

/// Every mutant of a package that fails anyway would look killed.
async fn require_conformance(package: &Package, manifest: &Manifest, options: &Options) -> Result<Level> {
    let report = run(&manifest.put_in(package).map_err(not_loaded)?, options).await?;
    match report.failures().find(|check| check.known_failure.is_none()) {
        Some(check) => Err(Error::new(
            codes::CONFORM_FAILED,
            format!("{} fails {} before any mistake is made", package.plain_name(), check.id),
        )
        .note(&check.detail)
        .remedy(format!(
            "make it pass `wireproof package conform <package> {}` first, or mutate at a lower `--level`",
            options.capability
        ))),
        None => Ok(report.tested_level),
    }
}

/// The first check that fails for a mutant. An error may be that it doesn't load.
async fn killer(package: &Package, mutant: &Mutant, options: &Options) -> Result<Option<String>> {
    let mutated = mutant.manifest.put_in(package).map_err(not_loaded)?;
    let whole = Some((mutant.capability, options.only.clone()));
    let likeliest = likeliest_killer(mutant).filter(|_| options.only.is_empty());
    let mut options = options.clone();
    for (capability, only) in likeliest.map(|(capability, id)| (capability, vec![id])).into_iter().chain(whole) {
        (options.capability, options.only) = (capability, only);
        let report = run(&mutated, &options).await?;
        if let Some(check) = report.failures().find(|check| check.known_failure.is_none()) {
            return Ok(Some(check.id.clone()));
        }
    }
    Ok(None)
}

/// A check to run alone first. Most mutants die there, and the checks before it make dozens of calls.
fn likeliest_killer(mutant: &Mutant) -> Option<(Capability, String)> {
    let is_written = ["ai.generate.tools", "ai.generate.turns"].iter().any(|table| mutant.key.starts_with(table));
    match mutant.capability {
        // The examples that vouch for [wire] are checked with `ai`, whatever they are about.
        _ if mutant.key.starts_with("wire.") => Some((Capability::Ai, "ai.request.examples".to_owned())),
        Capability::Ai => None,
        own if is_written => Some((own, format!("{own}.request.recorded"))),
        own => Some((own, format!("{own}.recordings.expect"))),
    }
}

async fn judge(package: &Package, mutant: &Mutant, options: &Options) -> Result<Mistake> {
    let (fate, killed_by) = match killer(package, mutant, options).await {
        Ok(Some(id)) => (Fate::Killed, Some(id)),
        Ok(None) => (Fate::Survived, None),
        Err(error) if error.code == codes::CONFORM_FAILED => (Fate::RefusedAtLoad, None),
        Err(error) => return Err(error),
    };
    Ok(Mistake {
        kind: mutant.kind,
        capability: mutant.capability,
        key: mutant.key.clone(),
        line: package.locate(&mutant.key).line,
        description: mutant.description.clone(),
        fate,
        killed_by,
        would_kill: (fate == Fate::Survived).then(|| mutant.would_kill.clone()),
    })
}
