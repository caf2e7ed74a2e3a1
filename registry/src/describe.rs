//! What a package says of itself, before it is run.

use base64::prelude::{BASE64_STANDARD, Engine};
use wireproof_mapping::{Capability, Operation, Package, Shelf, dialect_name};

use crate::claims::{Standing, saved_reports};
use crate::clip::clip;
use crate::evidence::Sifted;
use crate::manual::Manual;
use crate::{DialectVerdicts, Entry, Inspection, Kind, Verdict, archive};

const MOST_SAVED_REPORTS: usize = 10;

/// `folder` is the safe spelling of its folder's name.
pub(crate) fn describe(package: &Package, folder: &str, shelf: &Shelf) -> Inspection {
    let manifest = package.manifest();
    let own_dialect = manifest.adapter.as_ref().and(manifest.dialect.as_deref());
    let on_other = |spelling| DialectVerdicts {
        dialect: clip(dialect_name(spelling)),
        dialect_digest: None,
        capabilities: awaited(package, Some(spelling), shelf),
    };
    let bundled = shelf.is_bundled(package);
    let manual = Manual::of(package, folder, bundled);
    let mut entry = Entry {
        version: Some(clip(&manifest.version)),
        description: manifest.description.as_deref().map(clip),
        publisher: manifest.publisher.as_deref().map(clip),
        licence: manifest.licence.as_deref().map(clip),
        kind: Some(if manifest.adapter.is_some() { Kind::Adapter } else { Kind::Mapping }),
        digest: Some(package.digest().to_owned()),
        bundled,
        dialect: manifest.dialect.as_deref().map(dialect_name).map(clip),
        declared_level: Some(manifest.level_of(Capability::Ai)),
        operations: Operation::ALL.into_iter().filter(|operation| package.offers(*operation)).collect(),
        models: manual.models.iter().map(|model| model.name.clone()).collect(),
        capabilities: awaited(package, own_dialect, shelf),
        other_dialects: other_dialects(package).into_iter().map(on_other).collect(),
        ..Entry::default()
    };
    let ignored = add_claims(package, &mut entry);
    let ai = entry.verdict(Capability::Ai).cloned().unwrap_or_default();
    (entry.evidence, entry.live_claims) = (Some(ai.evidence), ai.live_claims);
    let archive = archive::pack(folder, package.files()).map(|bytes| BASE64_STANDARD.encode(bytes));
    Inspection { entry, ignored, manual: Some(manual), archive, ..Inspection::default() }
}

/// An adapter's dialects after its first, as its manifest spells them, each once.
pub(crate) fn other_dialects(package: &Package) -> Vec<&str> {
    let manifest = package.manifest();
    let mut seen = std::collections::BTreeSet::from_iter(manifest.dialect.as_deref().map(dialect_name));
    manifest.dialects().map(|(_, spelling)| spelling).filter(|spelling| seen.insert(dialect_name(spelling))).collect()
}

/// The verdicts to be reached, each with its evidence. An adapter's rest on the recordings of `dialect`.
fn awaited(package: &Package, dialect: Option<&str>, shelf: &Shelf) -> Vec<Verdict> {
    let dialect = dialect.and_then(|spelling| shelf.dialect_of(package, "dialect", spelling).ok());
    let evidence = Sifted::new(package, dialect.as_ref().unwrap_or(package), shelf);
    let verdict = |capability| Verdict {
        capability,
        declared_level: package.manifest().level_of(capability),
        evidence: evidence.of(capability),
        ..Verdict::default()
    };
    package.manifest().capabilities().map(verdict).collect()
}

/// Gives each saved live report to the verdict that it is about. Returns the other files, each with why it isn't shown.
fn add_claims(package: &Package, entry: &mut Entry) -> Vec<(String, String)> {
    let mut ignored = Vec::new();
    let (is_adapter, first) = (entry.kind == Some(Kind::Adapter), entry.dialect.clone());
    for saved in saved_reports(package) {
        let reason = match saved.standing {
            Standing::Live(claim) => {
                let other = saved.dialect.as_deref().filter(|named| is_adapter && Some(*named) != first.as_deref());
                let mut verdicts = entry.verdicts_mut();
                match verdicts.find(|(dialect, own)| *dialect == other && Some(own.capability) == saved.capability) {
                    Some((_, verdict)) => {
                        verdict.live_claims.push(claim);
                        continue;
                    }
                    None => "it was made on a dialect that the package doesn't list".to_owned(),
                }
            }
            Standing::Offline => "it is an offline report, and the registry makes its own".to_owned(),
            Standing::Stale => "the package has changed since it was saved".to_owned(),
            Standing::Unusable(reason) => reason,
        };
        ignored.push((saved.file, reason));
    }
    for (_, verdict) in entry.verdicts_mut() {
        verdict.live_claims.sort_by(|a, b| b.ran_at.cmp(&a.ran_at));
        verdict.live_claims.truncate(MOST_SAVED_REPORTS);
    }
    ignored.truncate(MOST_SAVED_REPORTS);
    ignored
}
