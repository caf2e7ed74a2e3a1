//! Grading one folder.

use std::path::Path;

use serde::{Deserialize, Serialize};
use wireproof_mapping::{Capability, Error, Package, Shelf, dialect_name, is_path};
use wireproof_suite::{Report, files_to_publish, secrets_in};

use crate::claims::{Standing, saved_reports};
use crate::clip::clip;
use crate::evidence::Sifted;
use crate::{Entry, Kind, Status, Verdict};

const MOST_SAVED_REPORTS: usize = 10;

/// All that is known of one folder. A worker prints it as JSON for [`build`](crate::build) of the same release.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Inspection {
    pub(crate) entry: Entry,
    /// One for each capability that was run.
    pub(crate) reports: Vec<Report>,
    pub(crate) remedy: Option<String>,
    /// Saved reports that aren't shown, and why.
    pub(crate) ignored: Vec<(String, String)>,
}

impl Inspection {
    pub(crate) fn broken(problem: &str, remedy: &str) -> Self {
        Self::default().ended(Status::Broken, problem, Some(remedy))
    }

    fn ended(mut self, status: Status, problem: &str, remedy: Option<&str>) -> Self {
        (self.entry.status, self.entry.problem, self.remedy) = (status, Some(clip(problem)), remedy.map(clip));
        self.entry.capabilities.iter_mut().for_each(|verdict| verdict.end(status, problem));
        self
    }

    fn failed(self, error: &Error) -> Self {
        self.ended(Status::Broken, &error.to_string(), error.remedy.as_deref())
    }
}

/// Loads the package in `folder` and runs the suite on each capability that it fills, whichever `suite` names.
///
/// An adapter is started only if `run_adapters` is set.
pub async fn inspect(folder: &Path, suite: &wireproof_suite::Options, run_adapters: bool) -> Inspection {
    let package = match Package::open(folder) {
        Ok(package) => package,
        Err(error) => return Inspection::default().failed(&wireproof_suite::not_loaded(error)),
    };
    // Before anything of it is described: the site would publish the secret once more.
    if let Some(secret) = secrets_in(package.label(), &files_to_publish(Some(&package), folder)).first() {
        return Inspection::default().failed(secret);
    }
    let mut options = suite.clone();
    options.shelf = with_neighbours(&suite.shelf, folder);
    if let Some(error) = dialect_outside(&package, &options.shelf, folder) {
        return Inspection::default().failed(&error);
    }
    let mut described = describe(&package, &options.shelf);
    if !package.manifest().is_filling(Capability::Ai) {
        return described.ended(Status::NotRun, "it doesn't fill `ai`, on which every suite rests", None);
    }
    if package.manifest().adapter.is_some() && !run_adapters {
        let remedy = "read its code, and build the registry with --run-adapters";
        return described.ended(Status::NotRun, "it is an adapter, a program, and adapters were not run", Some(remedy));
    }
    for verdict in &mut described.entry.capabilities {
        options.capability = verdict.capability;
        match wireproof_suite::run(&package, &options).await {
            Ok(report) => {
                verdict.take_from(&report);
                described.reports.push(report);
            }
            // It comes first, and what stops it would stop the others.
            Err(error) if verdict.capability == Capability::Ai => return described.failed(&error),
            Err(error) => verdict.end(Status::Broken, &error.to_string()),
        }
    }
    described.entry.library = described.reports.first().and_then(|report| report.library.clone());
    described.entry.dialect_digest = described.reports.first().and_then(|report| report.dialect_digest.clone());
    repeat_ai(&mut described.entry);
    described
}

/// The registry's other folders are dialects too, by their names.
fn with_neighbours(shelf: &Shelf, folder: &Path) -> Shelf {
    let folder = folder.to_owned();
    shelf.clone().beside(move |name| {
        let neighbour = folder.with_file_name(name);
        neighbour.join("package.toml").exists().then(|| Package::open(neighbour)).transpose()
    })
}

/// A stranger's package mustn't have files from elsewhere on this machine read, and quoted on its page.
fn dialect_outside(package: &Package, shelf: &Shelf, folder: &Path) -> Option<Error> {
    let spelling = package.manifest().dialect.as_ref().filter(|spelling| is_path(spelling))?;
    let root = folder.canonicalize().ok()?.parent()?.to_owned();
    let dialect = shelf.dialect_of(package, "dialect", spelling).ok();
    let is_inside = dialect.and_then(|own| own.dir()?.canonicalize().ok()).is_some_and(|dir| dir.starts_with(root));
    (!is_inside).then(|| {
        let error = package.source().error("dialect", "its dialect is no mapping within the registry's folder");
        error.remedy("list that mapping in the registry too, and name it as `dialect`")
    })
}

fn describe(package: &Package, shelf: &Shelf) -> Inspection {
    let manifest = package.manifest();
    let evidence = Sifted::new(package, shelf);
    let verdict = |capability| Verdict {
        capability,
        declared_level: manifest.level_of(capability),
        evidence: evidence.of(capability),
        ..Verdict::default()
    };
    let mut entry = Entry {
        version: Some(clip(&manifest.version)),
        description: manifest.description.as_deref().map(clip),
        publisher: manifest.publisher.as_deref().map(clip),
        licence: manifest.licence.as_deref().map(clip),
        kind: Some(if manifest.adapter.is_some() { Kind::Adapter } else { Kind::Mapping }),
        digest: Some(package.digest().to_owned()),
        bundled: shelf.is_bundled(package),
        dialect: manifest.dialect.as_deref().map(dialect_name).map(clip),
        declared_level: Some(manifest.level_of(Capability::Ai)),
        evidence: Some(evidence.of(Capability::Ai)),
        capabilities: manifest.capabilities().map(verdict).collect(),
        ..Entry::default()
    };
    let mut ignored = Vec::new();
    for saved in saved_reports(package) {
        match saved.standing {
            Standing::Live(claim) => {
                let own = entry.capabilities.iter_mut().find(|own| Some(own.capability) == saved.capability);
                own.into_iter().for_each(|own| own.live_claims.push(claim.clone()));
            }
            Standing::Offline => {
                ignored.push((saved.file, "it is an offline report, and the registry makes its own".into()))
            }
            Standing::Stale => ignored.push((saved.file, "the package has changed since it was saved".into())),
            Standing::Unusable(reason) => ignored.push((saved.file, reason)),
        }
    }
    for verdict in &mut entry.capabilities {
        verdict.live_claims.sort_by(|a, b| b.ran_at.cmp(&a.ran_at));
        verdict.live_claims.truncate(MOST_SAVED_REPORTS);
    }
    entry.live_claims = entry.verdict(Capability::Ai).map(|ai| ai.live_claims.clone()).unwrap_or_default();
    ignored.truncate(MOST_SAVED_REPORTS);
    Inspection { entry, ignored, ..Inspection::default() }
}

/// An entry's own members were released as the verdict on `ai`, and stay that.
fn repeat_ai(entry: &mut Entry) {
    let Some(ai) = entry.verdict(Capability::Ai).cloned() else { return };
    (entry.status, entry.problem, entry.summary) = (ai.status, ai.problem, ai.summary);
    (entry.tested_level, entry.verified_level) = (ai.tested_level, ai.verified_level);
    (entry.cases, entry.levels) = (ai.cases, ai.levels);
}
