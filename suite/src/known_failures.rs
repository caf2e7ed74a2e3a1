//! A list of known failures may name only checks that exist and that may be failed.

use wireproof_mapping::{Level, Package, Result, TomlSource};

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
            None => return Err(error(format!("there is no check `{id}`")).remedy(suggest(id, catalogue()))),
        }
    }
    Ok(())
}

pub(crate) fn check_those_of(package: &Package) -> Result<()> {
    check_known_failures(package.source(), package.manifest().known_failures.iter().map(|known| &known.id))
}
