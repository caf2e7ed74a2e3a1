//! `wireproof package list`.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};
use wireproof_mapping::{Operation, Package, Result, codes};
use wireproof_runtime::Held;
use wireproof_suite::masked;

use crate::context::{Context, without_secrets};
use crate::exit::Exit;
use crate::output::error_document;

/// Where a package comes from.
pub fn source(pinned: bool) -> &'static str {
    if pinned { "pinned" } else { "own" }
}

pub fn operations(package: &Package) -> Vec<&'static str> {
    Operation::ALL.into_iter().filter(|&operation| package.offers(operation)).map(Operation::name).collect()
}

/// What `list` and `show` both say of a package.
pub fn summary(package: &Package, source: &str) -> Value {
    let manifest = package.manifest();
    let levels =
        manifest.capabilities().map(|capability| (capability.to_string(), json!(manifest.level_of(capability))));
    json!({
        "package": package.plain_name(),
        "source": source,
        "name": manifest.name,
        "version": manifest.version,
        "description": manifest.description,
        "kind": if manifest.adapter.is_some() { "adapter" } else { "mapping" },
        "fills": manifest.fills,
        "level": manifest.level,
        "levels": Map::from_iter(levels),
        "operations": operations(package),
        "digest": package.digest(),
    })
}

pub fn run(context: &Context) -> Result<Exit> {
    let held = context.find_app()?.map(|app| app.packages()).transpose()?.unwrap_or_default();
    let listed =
        |held: Held| (held.name, source(held.pin.is_some()), held.package.and_then(without_secrets).map_err(masked));
    let mut all: Vec<_> = held.into_iter().map(listed).collect();
    let shelf = wireproof::shelf();
    for name in shelf.names() {
        all.extend(shelf.find(name).transpose().map(|package| (name.to_owned(), "bundled", package)));
    }
    let out = context.out;
    if out.json {
        let entry = |(name, source, package): &(String, &str, Result<Package>)| match package {
            Ok(package) => summary(package, source),
            Err(error) => json!({ "package": name, "source": source, "error": error_document(error).get("error") }),
        };
        out.json_line(&json!({ "ok": true, "packages": all.iter().map(entry).collect::<Vec<_>>() }));
        return Ok(Exit::DONE);
    }
    // A name means the app's own package where it has one, so the bundled one gets no row of its own.
    let mut seen = BTreeSet::new();
    all.retain(|(name, ..)| seen.insert(name.clone()));
    let rows = all.iter().map(|(name, source, package)| {
        let [version, fills, level, operations] = match package {
            Ok(package) => {
                let manifest = package.manifest();
                [
                    manifest.version.clone(),
                    manifest.fills.join(", "),
                    manifest.levels_in_words(),
                    operations(package).join(", "),
                ]
            }
            Err(error) if error.code == codes::APP_PACKAGE_CHANGED => {
                ["-", "-", "-", "none: it has changed or is gone"].map(Into::into)
            }
            Err(_) => ["-", "-", "-", "none: it doesn't load"].map(Into::into),
        };
        [name.clone(), version, (*source).to_owned(), fills, level, operations]
    });
    out.table(["Package", "Version", "Source", "Fills", "Declares", "Operations"], rows);
    for (name, _, package) in &all {
        if let Err(error) = package {
            out.warning(&format!("{error}; see `wireproof package show {name}`"));
        }
    }
    Ok(Exit::DONE)
}
