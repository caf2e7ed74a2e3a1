//! `package import`: other tools' cassettes as a package's recordings.

mod capability;
mod convert;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::Serialize;
use wireproof_mapping::{Capability, Error, Files, Mapping, Operation, Package, Result, StandardCall, codes};
use wireproof_recordings::cassettes::{Cassette, CassetteError, Exchange};
use wireproof_recordings::{Expect, Recording};

use crate::batch::Batch;
use crate::{propose, stored};

/// How to import.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ImportOptions {
    /// Whether to leave the host's name out of the recordings.
    pub hide_host: bool,
    /// Asked before each file is written. If it says yes, those that were written are removed.
    #[doc(hidden)]
    pub is_interrupted: Option<fn() -> bool>,
}

/// What became of each exchange.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Import {
    /// The new recordings.
    pub imported: Vec<Imported>,
    /// The exchanges that the package had already.
    pub present: Vec<Present>,
    /// The exchanges that are of no use to the package.
    pub left_out: Vec<LeftOut>,
    /// The files that are no cassettes.
    pub unreadable: Vec<LeftOut>,
}

/// An exchange that became a recording.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Imported {
    /// The cassette, and the exchange's number in it.
    pub source: String,
    /// The recording's path within the package.
    pub file: String,
    /// The operation that it answers.
    pub operation: Operation,
    /// The capability that it is evidence for.
    pub capability: Capability,
    /// How the package reads it today, for the author to confirm.
    pub expect: Option<Expect>,
    /// Why there is no `expect`.
    pub ungraded: Option<String>,
    /// What scrubbing took out.
    pub removed: Vec<String>,
}

/// An exchange that is a recording already.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Present {
    /// The cassette, and the exchange's number in it.
    pub source: String,
    /// The recording's path within the package.
    pub file: String,
}

/// An exchange or a file that wasn't imported.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct LeftOut {
    /// The cassette, and for an exchange its number in it.
    pub source: String,
    /// Why.
    pub reason: String,
}

/// Adds the exchanges of `cassettes` that are calls of the package to its `recordings/`. No file is overwritten.
///
/// A file that can't be read is reported beside the others, and is an error only if no file can be.
pub fn import(package: &Package, cassettes: &[PathBuf], options: &ImportOptions) -> Result<Import> {
    let mut importer = Importer::new(package, options)?;
    let dir = crate::own::folder(package)?;
    let mut first_error = None;
    for path in cassettes {
        match Cassette::read(path) {
            Ok(cassette) => importer.cassette(path, cassette),
            Err(error) => {
                let source = position(path, &error);
                let failure = Error::new(codes::IMPORT_UNREADABLE, format!("can't import {source}: {error}"));
                first_error.get_or_insert(failure.remedy(error.remedy));
                importer.report.unreadable.push(LeftOut { source, reason: error.message });
            }
        }
    }
    if let Some(error) = first_error.filter(|_| importer.report.unreadable.len() == cassettes.len()) {
        let others = importer.report.unreadable.iter().skip(1);
        return Err(others.map(|file| format!("nor {}: {}", file.source, file.reason)).fold(error, Error::note));
    }
    let mut batch = Batch::default();
    for (file, json) in &importer.files {
        if options.is_interrupted.is_some_and(|is_interrupted| is_interrupted()) {
            return Err(Error::new(codes::CLI_INTERRUPTED, "interrupted").note("nothing was imported"));
        }
        batch.stage(dir.join(file), json.as_bytes())?;
    }
    batch.add()?;
    Ok(importer.report)
}

/// The line itself is never shown: a cassette may hold keys.
fn position(path: &Path, error: &CassetteError) -> String {
    match error.position {
        Some((line, column)) => format!("{}:{line}:{column}", path.display()),
        None => path.display().to_string(),
    }
}

/// What makes two recordings the same exchange, whatever their names, notes and expectations.
type Identity = (Vec<u8>, u16, Vec<u8>);

fn identity(recording: &Recording) -> Identity {
    let body = recording.response.body(stored::ANY_MODEL).unwrap_or_default();
    (recording.request.body_bytes().into_owned(), recording.response.status, body)
}

struct Importer<'a> {
    package: &'a Package,
    mapping: &'a Mapping,
    options: &'a ImportOptions,
    known: HashMap<Identity, String>,
    /// In lower case, since some file systems tell no other apart.
    paths: HashSet<String>,
    bytes: usize,
    /// Written only at the end, so that an interrupted import leaves nothing behind.
    files: Vec<(String, String)>,
    report: Import,
}

impl<'a> Importer<'a> {
    fn new(package: &'a Package, options: &'a ImportOptions) -> Result<Self> {
        let known =
            stored::recordings(package).filter_map(|(path, read)| Some((identity(&read.ok()?), path.to_owned())));
        Ok(Self {
            package,
            mapping: stored::mapping(package, "import")?,
            options,
            known: known.collect(),
            paths: package.files().iter().map(|(path, _)| path.to_lowercase()).collect(),
            bytes: package.files().iter().map(|(_, bytes)| bytes.len()).sum(),
            files: Vec::new(),
            report: Import::default(),
        })
    }

    fn cassette(&mut self, path: &Path, cassette: Cassette) {
        if cassette.entries.is_empty() {
            let reason = "it holds no exchange".to_owned();
            self.report.left_out.push(LeftOut { source: path.display().to_string(), reason });
        }
        let note = format!("From a cassette in the format of {}.", cassette.tool);
        for (entry, number) in cassette.entries.into_iter().zip(1..) {
            let source = format!("{} #{number}", path.display());
            if let Err(reason) = entry.and_then(|exchange| self.exchange(&source, &stem(path), &note, exchange)) {
                self.report.left_out.push(LeftOut { source, reason });
            }
        }
    }

    /// Takes one exchange, or gives the reason for leaving it out.
    fn exchange(&mut self, source: &str, stem: &str, note: &str, exchange: Exchange) -> Result<(), String> {
        let (endpoint, mut recording, removed) = convert::recording(self.mapping, exchange, note)?;
        let (source, identity) = (source.to_owned(), identity(&recording));
        if let Some(file) = self.known.get(&identity) {
            self.report.present.push(Present { source, file: file.clone() });
            return Ok(());
        }
        recording.host.take_if(|_| self.options.hide_host);
        let capability = capability::of(self.package.manifest(), self.mapping, endpoint, &recording);
        // Calls are read only where tools were offered. Which tools makes no difference.
        let offered = (capability == Capability::Tools).then(|| StandardCall::ToolCall.call());
        let proposal = propose::expect(self.mapping, endpoint, &recording, offered.as_ref());
        recording.expect = proposal.clone().ok();
        let mut folder = String::new();
        if capability != Capability::Ai {
            // In format 1, a folder's name says nothing of a capability.
            (folder, recording.format) = (format!("{capability}/"), 2);
        }

        let json = recording.to_json();
        if self.paths.len() >= Files::MOST_FILES || (self.bytes + json.len()) as u64 > Files::MOST_BYTES {
            return Err("the package would pass its limit of 64 MiB or 2,000 files".to_owned());
        }
        Recording::parse(json.as_bytes()).map_err(|error| format!("a recording can't hold it: {}", error.message))?;
        let mut names =
            (1..=Files::MOST_FILES).map(|number| stored::file_of(&format!("{folder}imported_{stem}_{number}")));
        let file = names.find(|file| !self.paths.contains(file)).unwrap_or_default();
        self.bytes += json.len();
        self.files.push((file.clone(), json));
        self.paths.insert(file.clone());
        self.known.insert(identity, file.clone());
        self.report.imported.push(Imported {
            source,
            file,
            operation: endpoint.operation,
            capability,
            expect: recording.expect,
            ungraded: proposal.err(),
            removed: removed.iter().map(ToString::to_string).collect(),
        });
        Ok(())
    }
}

/// A cassette's name as a part of a recording's: short, and safe on every file system.
fn stem(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let words = name.split('.').next().unwrap_or_default().split(|c: char| !c.is_ascii_alphanumeric());
    let stem: String = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_").chars().take(48).collect();
    if stem.is_empty() { "cassette".to_owned() } else { stem.trim_end_matches('_').to_owned() }
}
