//! `package new --from`: a renamed copy that claims none of its source's evidence.

use std::ops::Range;

use serde_json::Value;
use toml::de::DeTable;
use wireproof_mapping::{Error, Files, Package, Result, Shelf, codes};
use wireproof_plumbing::text_of;
use wireproof_recordings::Origin;

use super::name::Name;
use crate::stored;

pub(super) fn files(name: &Name, source: &Package, shelf: &Shelf) -> Result<Files> {
    let mut files = source.files().clone();
    files.insert("package.toml", manifest(name, source, shelf)?);
    // They say what the source's provider takes and sends, and are no evidence of another.
    files.remove("requests.json");
    files.remove("sdk.toml");
    if source.mapping().is_some() {
        let readme = name.fill(include_str!("../../templates/mapping/README.md"));
        let origin = format!("{} {}", source.plain_name(), source.manifest().version);
        files.insert("README.md", format!("{readme}\nIt started as a copy of {origin}.\n"));
    }
    for (path, recording) in stored::recordings(source) {
        let mut recording = recording?;
        // An imported request is some library's own, and an inherited one with a call would be held against the mapping.
        recording.call.take_if(|_| recording.origin == Origin::Imported);
        recording.origin = Origin::Inherited;
        recording.call.iter_mut().for_each(|call| adopt_state(call, &source.manifest().name, name));
        files.insert(path, recording.to_json());
    }
    Ok(files)
}

/// A message's state names the package that read it. Under the source's name the copy would ignore it, and so write
/// another request than the recorded one.
fn adopt_state(call: &mut Value, source: &str, name: &Name) {
    let messages = call.get_mut("messages").and_then(Value::as_array_mut).into_iter().flatten();
    for owner in messages.filter_map(|message| message.pointer_mut("/state/package")) {
        if *owner == source {
            *owner = name.in_code().into();
        }
    }
}

/// Edits the text, so that the source's comments and layout stay.
fn manifest(name: &Name, source: &Package, shelf: &Shelf) -> Result<String> {
    let mut text = text_of(source.files().get("package.toml").unwrap_or_default()).lossy.replace("\r\n", "\n");
    let needs_dialect = shelf.is_bundled(source) && source.manifest().dialect.is_none();
    let dialect = if needs_dialect { format!("\ndialect = \"{}\"", source.plain_name()) } else { String::new() };
    let lines = [
        ("name", format!("name = \"{}\"{dialect}", name.in_code())),
        ("version", "version = \"0.1.0\"".to_owned()),
        ("description", format!("description = \"The {} API\"", name.plain)),
        ("publisher", "# publisher = \"Your name\"".to_owned()),
    ];
    for (key, line) in lines {
        if let Some(span) = span_of(&text, key)? {
            text.replace_range(span, &line);
        }
    }
    Ok(text)
}

/// Where a top-level key and its value stand.
fn span_of(text: &str, key: &str) -> Result<Option<Range<usize>>> {
    let table = DeTable::parse(text).map_err(|error| Error::new(codes::PACKAGE_INVALID, error.to_string()))?;
    let found = table.get_ref().iter().find(|(name, _)| name.get_ref() == key);
    Ok(found.map(|(name, value)| name.span().start..value.span().end))
}
