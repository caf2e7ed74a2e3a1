//! The one list of checks. Each is defined beside its code, in `checks/`.

use wireproof_mapping::{Error, Result, codes, nearest};

use crate::check::Check;
use crate::checks::AREAS;
use crate::report::Case;

/// Every check: the six cases' in their order, then the other areas'.
pub fn catalogue() -> impl Iterator<Item = &'static Check> {
    AREAS.iter().flat_map(|area| area.iter())
}

/// The checks that a [pattern](Check::matches) names. It is an error if there is none.
pub fn find_checks(pattern: &str) -> Result<Vec<&'static Check>> {
    let found: Vec<_> = catalogue().filter(|check| check.matches(pattern)).collect();
    if found.is_empty() {
        return Err(Error::new(codes::CLI_USAGE, format!("there is no check `{pattern}`")).remedy(suggest(pattern)));
    }
    Ok(found)
}

pub(crate) fn suggest(id: &str) -> String {
    let cases = Case::ALL.map(Case::name);
    match nearest(id, catalogue().map(|check| check.id).chain(cases)) {
        Some(name) => format!("did you mean `{name}`?"),
        None => "`wireproof package conform --explain '*'` lists every check".to_owned(),
    }
}
