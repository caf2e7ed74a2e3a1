//! The one list of checks. Each is defined beside its code, in `checks/`.

use wireproof_mapping::{Capability, Error, Result, codes, nearest};

use crate::check::Check;
use crate::checks::AREAS;

/// Every check, capability by capability: the cases' in their order, then the other areas'.
pub fn catalogue() -> impl Iterator<Item = &'static Check> {
    AREAS.iter().flat_map(|areas| areas.iter()).flat_map(|area| area.iter())
}

pub(crate) fn checks_of(capability: Capability) -> impl Iterator<Item = &'static Check> {
    catalogue().filter(move |check| check.capability() == capability)
}

/// The checks that a [pattern](Check::matches) names. It is an error if there is none.
///
/// A pattern without a capability is taken for the first capability that has such checks, and `*` for all.
pub fn find_checks(pattern: &str) -> Result<Vec<&'static Check>> {
    let mut found: Vec<_> = catalogue().filter(|check| check.matches(pattern)).collect();
    let first = found.first().ok_or_else(|| unknown(pattern, "", catalogue()))?.capability();
    found.retain(|check| pattern == "*" || check.capability() == first);
    Ok(found)
}

/// As [`find_checks`], within one capability.
pub(crate) fn find_checks_of(capability: Capability, pattern: &str) -> Result<Vec<&'static Check>> {
    let found: Vec<_> = checks_of(capability).filter(|check| check.matches(pattern)).collect();
    if !found.is_empty() {
        return Ok(found);
    }
    Err(match catalogue().find(|check| check.matches(pattern)).map(Check::capability) {
        Some(other) => unknown(pattern, &format!(" of `{capability}`"), catalogue())
            .remedy(format!("it is of `{other}`: name that capability")),
        None => unknown(pattern, "", checks_of(capability)),
    })
}

fn unknown(pattern: &str, whose: &str, among: impl Iterator<Item = &'static Check>) -> Error {
    Error::new(codes::CLI_USAGE, format!("there is no check `{pattern}`{whose}")).remedy(suggest(pattern, among))
}

pub(crate) fn suggest(id: &str, among: impl Iterator<Item = &'static Check>) -> String {
    let names = among.flat_map(|check| [Some(check.id), check.case().map(|case| case.name())]);
    match nearest(id, names.flatten()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => "`wireproof package conform --explain '*'` lists every check".to_owned(),
    }
}
