//! The bundled packages that a manifest names.

use wireproof_mapping::{Package, Result, Shelf, nearest};

/// The bundled package that `key` in a manifest names.
pub fn bundled(shelf: &Shelf, name: &str, package: &Package, key: &str) -> Result<Package> {
    shelf.find(name)?.ok_or_else(|| {
        let remedy = match nearest(name, shelf.names()) {
            Some(name) => format!("did you mean `{name}`?"),
            None => format!("use one of {}", shelf.names().collect::<Vec<_>>().join(", ")),
        };
        package.source().error(key, format!("`{name}` isn't a bundled package")).remedy(remedy)
    })
}
