//! Grading one folder.

use std::path::Path;

use wireproof_mapping::{Capability, Error, Package, Shelf, is_path};
use wireproof_suite::{Options, files_to_publish, not_loaded, secrets_in};

use crate::describe::{describe, other_dialects};
use crate::inspection::Run;
use crate::{Entry, Inspection, Status, folders};

/// Each dialect is a row of the matrix.
const MOST_DIALECTS: usize = 32;

/// Loads the package in `folder` and runs the suite on each capability that it fills, whichever `suite` names.
///
/// An adapter is started only if `run_adapters` is set, and is then graded on each of its dialects.
pub async fn inspect(folder: &Path, suite: &Options, run_adapters: bool) -> Inspection {
    let opened = Package::open(folder);
    // Before anything of it is described or quoted: the site would publish the secret once more.
    let label = opened.as_ref().map_or_else(|_| folder.display().to_string(), |package| package.label().to_owned());
    if let Some(secret) = secrets_in(&label, &files_to_publish(opened.as_ref().ok(), folder)).first() {
        return Inspection::leaking(secret);
    }
    let package = match opened {
        Ok(package) => package,
        Err(error) => return Inspection::default().failed(&not_loaded(error)),
    };
    let mut options = suite.clone();
    options.shelf = with_neighbours(&suite.shelf, folder);
    if let Some(error) = unfit_dialect(&package, &options.shelf, folder) {
        return Inspection::default().failed(&error);
    }
    let slug = folders::slug(folder.file_name().unwrap_or(package.plain_name().as_ref()));
    let described = describe(&package, &slug, &options.shelf);
    if !package.manifest().is_filling(Capability::Ai) {
        return described.ended(Status::NotRun, "it doesn't fill `ai`, on which every suite rests", None);
    }
    if package.manifest().adapter.is_some() && !run_adapters {
        let remedy = "read its code, and build the registry with `--run-adapters`";
        return described.ended(Status::NotRun, "it is an adapter, a program, and adapters were not run", Some(remedy));
    }
    grade(&package, options, described).await
}

async fn grade(package: &Package, mut options: Options, mut described: Inspection) -> Inspection {
    let (mut fatal, own_dialect) = (None, options.dialect.clone());
    for (other_dialect, verdict) in described.entry.verdicts_mut() {
        options.capability = verdict.capability;
        options.dialect = other_dialect.map(str::to_owned).or_else(|| own_dialect.clone());
        match wireproof_suite::run(package, &options).await {
            Ok(report) => {
                verdict.take_from(&report);
                described.runs.push(Run::new(other_dialect, report));
            }
            // It comes first, and what stops it would stop the others.
            Err(error) if verdict.capability == Capability::Ai && other_dialect.is_none() => {
                fatal = Some(error);
                break;
            }
            Err(error) => verdict.end(Status::Broken, &error.to_string()),
        }
    }
    if let Some(error) = fatal {
        return described.failed(&error);
    }
    let Inspection { entry, runs, .. } = &mut described;
    let first_on =
        |dialect: Option<&str>| Some(&runs.iter().find(|run| run.other_dialect.as_deref() == dialect)?.report);
    entry.library = first_on(None).and_then(|report| report.library.clone());
    entry.dialect_digest = first_on(None).and_then(|report| report.dialect_digest.clone());
    for other in &mut entry.other_dialects {
        other.dialect_digest = first_on(Some(&other.dialect)).and_then(|report| report.dialect_digest.clone());
    }
    repeat_ai(entry);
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
fn unfit_dialect(package: &Package, shelf: &Shelf, folder: &Path) -> Option<Error> {
    if other_dialects(package).len() >= MOST_DIALECTS {
        let error = package.source().error("adapter.dialects", format!("it has over {MOST_DIALECTS} dialects"));
        return Some(error.remedy("a registry lists no more than that; split the adapter"));
    }
    let root = folder.canonicalize().ok()?.parent()?.to_owned();
    let is_inside = |key, spelling| {
        let dialect = shelf.dialect_of(package, key, spelling).ok();
        dialect.and_then(|own| own.dir()?.canonicalize().ok()).is_some_and(|dir| dir.starts_with(&root))
    };
    let (key, _) =
        package.manifest().dialects().find(|(key, spelling)| is_path(spelling) && !is_inside(*key, *spelling))?;
    let error = package.source().error(key, "its dialect is no mapping within the registry's folder");
    Some(error.remedy("list that mapping in the registry too, and name it here"))
}

/// An entry's own members were released as the verdict on `ai`, and stay that.
fn repeat_ai(entry: &mut Entry) {
    let Some(ai) = entry.verdict(Capability::Ai).cloned() else { return };
    (entry.status, entry.problem, entry.summary) = (ai.status, ai.problem, ai.summary);
    (entry.tested_level, entry.verified_level) = (ai.tested_level, ai.verified_level);
    (entry.cases, entry.levels) = (ai.cases, ai.levels);
}
