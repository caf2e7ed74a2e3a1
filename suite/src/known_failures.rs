//! A list of known failures may name only checks that exist and that may be failed.

use wireproof_mapping::manifest::KnownFailure;
use wireproof_mapping::{Level, Package, Result, TomlSource, dialect_name};

use crate::catalogue::{catalogue, suggest};

/// `ids` are those of `known_failures` in `source`, in their order.
pub(crate) fn check_known_failures<'a>(source: &TomlSource, ids: impl Iterator<Item = &'a String>) -> Result<()> {
    for (index, id) in ids.enumerate() {
        let error = |message: String| source.error(&format!("known_failures.{index}.id"), message);
        match catalogue().find(|check| check.id == id) {
            Some(check) if check.level > Level::Minimum => {}
            Some(_) => {
                let error = error(format!("`{id}` is a check of the level minimum, which nothing may fail"));
                return Err(error.remedy("mend the failure: only checks above minimum can be listed"));
            }
            None if id.contains('*') => {
                return Err(error(format!("`{id}` is a pattern")).remedy("list each check by its whole id"));
            }
            None => return Err(error(format!("there is no check `{id}`")).remedy(suggest(id, catalogue()))),
        }
    }
    Ok(())
}

pub(crate) fn check_those_of(package: &Package) -> Result<()> {
    check_known_failures(package.source(), package.manifest().known_failures.iter().map(|known| &known.id))
}

/// Notes on the entries that are for a dialect which is neither the package's nor this run's, and so may be misspelt.
pub(crate) fn for_other_dialects(package: &Package, running: Option<&str>) -> Vec<String> {
    let manifest = package.manifest();
    let own = Vec::from_iter(manifest.dialects().map(|(_, spelling)| dialect_name(spelling)).chain(running));
    let note = |known: &KnownFailure| {
        let named = dialect_name(known.dialect.as_ref()?);
        (!own.iter().any(|own| own.eq_ignore_ascii_case(named))).then(|| {
            format!("the known failure {} is for the dialect `{named}`, which the package doesn't list", known.id)
        })
    };
    manifest.known_failures.iter().filter_map(note).collect()
}
