//! The reports saved in a package's `conformance/` folder.

use std::fs;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wireproof_mapping::{Capability, Level, Package, dialect_name};
use wireproof_plumbing::is_stray;
use wireproof_suite::{Against, Report};

use crate::clip::clip;

const FOLDER: &str = "conformance";
const MOST_BYTES: u64 = 8 << 20;

/// A live run that a publisher says was made.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Claim {
    /// When, in RFC 3339 and UTC.
    pub ran_at: String,
    /// Against which host, unless that was left out.
    pub host: Option<String>,
    /// With which model.
    pub model: String,
    /// The verdict that it claims.
    pub conforms: bool,
    /// The level that it claims.
    pub verified_level: Option<Level>,
}

/// One file of a package's `conformance/` folder.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct SavedReport {
    /// Its path within the package.
    pub file: String,
    /// What it is worth now.
    pub standing: Standing,
    /// The capability that it is a report on, if it can be read and this release knows that.
    pub capability: Option<Capability>,
    /// What answered its calls, if it can be read.
    pub against: Option<Against>,
    /// The dialect that it was made on, if it names one.
    pub dialect: Option<String>,
}

/// What a saved report is worth now.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Standing {
    /// A live report on these very files.
    Live(Claim),
    /// An offline report on these very files.
    Offline,
    /// The package has changed since.
    Stale,
    /// It can't be used, for this reason.
    Unusable(String),
}

/// Reads a package's saved reports, sorted by name. Links are not followed.
pub fn saved_reports(package: &Package) -> Vec<SavedReport> {
    let folder = package.dir().map(|dir| dir.join(FOLDER));
    let folder = folder.filter(|folder| fs::symlink_metadata(folder).is_ok_and(|folder| folder.is_dir()));
    let entries = folder.and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    paths.retain(|path| !is_stray(&path.file_name().unwrap_or_default().to_string_lossy()));
    paths.sort();
    paths.iter().map(|path| saved(package, path)).collect()
}

fn saved(package: &Package, path: &Path) -> SavedReport {
    let report = read(path);
    let standing = report.as_ref().map_err(String::clone).and_then(|report| standing(package, report));
    SavedReport {
        file: format!("{FOLDER}/{}", path.file_name().unwrap_or_default().display()),
        standing: standing.unwrap_or_else(|reason| Standing::Unusable(clip(&reason))),
        capability: report.as_ref().ok().and_then(|report| Capability::named(&report.capability)),
        dialect: report.as_ref().ok().and_then(|report| report.dialect.as_deref()).map(dialect_name).map(clip),
        against: report.ok().map(|report| report.against),
    }
}

fn read(path: &Path) -> Result<Report, String> {
    if !fs::symlink_metadata(path).is_ok_and(|file| file.is_file() && file.len() <= MOST_BYTES) {
        return Err("it isn't a plain file of at most 8 MiB".to_owned());
    }
    let bytes = fs::read(path).map_err(|error| format!("it can't be read: {error}"))?;
    Report::parse("it", &bytes).map_err(|error| error.message.clone())
}

fn standing(package: &Package, report: &Report) -> Result<Standing, String> {
    if !package.has_digest(&report.digest) {
        return Ok(Standing::Stale);
    }
    // A folder's name is no part of its digest, so a renamed copy keeps the original's reports.
    if report.package != package.plain_name() {
        return Err(format!("it is a report on `{}`", report.package));
    }
    if !package.manifest().capabilities().any(|capability| capability.name() == report.capability) {
        return Err(format!("it is a report on `{}`, which isn't graded for this package", report.capability));
    }
    if report.against.is_endpoint() {
        return Err(format!("it is a report on a {}, and not on this package", report.against.name()));
    }
    if report.against != Against::Live {
        return Ok(Standing::Offline);
    }
    let ran_at = report.ran_at.as_deref().and_then(|time| time.parse::<jiff::Timestamp>().ok());
    Ok(Standing::Live(Claim {
        ran_at: format!("{:.0}", ran_at.ok_or("it doesn't say when it was made")?),
        host: report.host.as_deref().map(clip),
        model: clip(&report.models.default),
        conforms: report.conforms,
        verified_level: report.verified_level,
    }))
}
