//! An endpoint's file of known failures.

use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use wireproof_mapping::{Error, Result, Shelf, TomlSource, codes};

use crate::known_failures::check_known_failures;
use crate::subject::KnownFailures;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default, rename = "format")]
    _format: IgnoredAny,
    #[serde(default)]
    known_failures: Vec<Listed>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Listed {
    id: String,
    reason: String,
    /// The one wire in front, or behind, on which it fails.
    dialect: Option<String>,
    upstream: Option<String>,
}

/// Those that apply between these wires.
pub(super) fn read(path: &Path, dialect: &str, upstream: Option<&str>, shelf: &Shelf) -> Result<KnownFailures> {
    let bytes = std::fs::read(path).map_err(|error| Error::io("read", path, error))?;
    let source = TomlSource::new(path.display().to_string(), &bytes, codes::CONFORM_KNOWN_FAILURES)?;
    // A newer format is refused as such, before any of its keys is. A file that says none has the first.
    let says_format = source.parse_any_format::<toml::Table>()?.contains_key("format");
    let File { known_failures: all, .. } = if says_format { source.parse() } else { source.parse_any_format() }?;
    check_known_failures(&source, all.iter().map(|known| &known.id))?;
    for (index, known) in all.iter().enumerate() {
        let error = |key: &str, message: String| source.error(&format!("known_failures.{index}.{key}"), message);
        if known.reason.trim().is_empty() {
            return Err(error("reason", "a known failure needs a reason".to_owned()).remedy("say why it fails"));
        }
        for (key, name) in [("dialect", &known.dialect), ("upstream", &known.upstream)] {
            let is_known =
                |name: &&String| *name == dialect || Some(name.as_str()) == upstream || shelf.dialect(name).is_ok();
            if let Some(name) = name.as_ref().filter(|name| !is_known(name)) {
                let names = Vec::from_iter(shelf.names()).join(", ");
                return Err(error(key, format!("there is no dialect `{name}`")).remedy(format!("use one of {names}")));
            }
        }
    }
    // A wire may be spelt as on the command line: in any case, by its name in code, or by its path.
    let is_wire = |spelling: &str, wire: &str| {
        spelling == wire || shelf.dialect(spelling).is_ok_and(|own| own.plain_name() == wire)
    };
    let applies = |known: &Listed| {
        known.dialect.as_ref().is_none_or(|own| is_wire(own, dialect))
            && known.upstream.as_ref().is_none_or(|own| upstream.is_some_and(|upstream| is_wire(own, upstream)))
    };
    let listed = all.into_iter().enumerate().rev().filter(|(_, known)| applies(known));
    Ok(KnownFailures { source, listed: listed.map(|(index, known)| (known.id, (index, known.reason))).collect() })
}
