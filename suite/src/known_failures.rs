//! A package's list of known failures may name only checks that exist and that it may fail.

use wireproof_mapping::{Level, Package, Result};

use crate::catalogue::{catalogue, suggest};

pub(crate) fn check_known_failures(package: &Package) -> Result<()> {
    for (index, known) in package.manifest().known_failures.iter().enumerate() {
        let error = |message: String| package.source().error(&format!("known_failures.{index}.id"), message);
        match catalogue().find(|check| check.id == known.id) {
            Some(check) if check.level > Level::Minimum => {}
            Some(_) => {
                let error = error(format!("`{}` is a check of the level minimum, which no package may fail", known.id));
                return Err(error.remedy("mend the failure: only checks above minimum can be listed"));
            }
            None => {
                return Err(error(format!("there is no check `{}`", known.id)).remedy(suggest(&known.id, catalogue())));
            }
        }
    }
    Ok(())
}
