//! Which dialect a run uses.

use wireproof_mapping::{Error, Package, Result, Shelf, codes, dialect_name, is_path};

/// The dialect that `--dialect` or a connection asks for, or else the package's own.
///
/// A bundled one must be among the package's. Any other may stand in, since a package can't list what it can't know of.
pub(crate) fn chosen(package: &Package, shelf: &Shelf, asked: Option<&str>) -> Result<Option<Package>> {
    let offered = Vec::from_iter(package.manifest().dialects());
    let listed = offered.iter().find(|(_, own)| asked.is_none_or(|asked| dialect_name(own) == asked));
    let Some(asked) = asked.filter(|_| listed.is_none()) else {
        return listed.map(|(key, own)| shelf.dialect_of(package, key, own)).transpose();
    };
    match shelf.dialect(asked) {
        Ok(other) if other.dir().is_some() => Ok(Some(other)),
        Err(error) if is_path(asked) || error.code != codes::CLI_PACKAGE_ARGUMENTS => Err(error),
        _ => {
            let names = Vec::from_iter(offered.iter().map(|(_, own)| dialect_name(own))).join(" or ");
            let remedy = if names.is_empty() { "leave out `--dialect`".to_owned() } else { format!("use {names}") };
            let message = format!("{} has no dialect `{asked}`", package.plain_name());
            Err(Error::new(codes::CLI_PACKAGE_ARGUMENTS, message).remedy(format!("{remedy}, or give a mapping's path")))
        }
    }
}
