//! Gives a staged failure the type and code by which SDKs tell errors apart.

use serde_json::Value;
use wireproof_mapping::manifest::ErrorName;
use wireproof_mapping::serving::ErrorNames;
use wireproof_mapping::{Endpoint, Place};

use super::staged::Staged;
use crate::RecordedWire;

/// Writes the names that were `asked` for, and otherwise the provider's own for the status.
pub(super) fn place(staged: &mut Staged, wire: &RecordedWire, endpoint: &Endpoint, asked: &ErrorName) {
    let (status, is_stream) = (staged.status, staged.decoded.framing.is_some());
    let failing = staged.decoded.frames.iter_mut().rfind(|frame| !is_stream || frame.fails(endpoint));
    let Some(body) = failing.and_then(|frame| if is_stream { frame.root.get_mut(0) } else { Some(&mut frame.root) })
    else {
        return;
    };
    let names = wire.serving().map(|serving| &serving.errors);
    if let Some((names, usual)) = names.and_then(|names| Some((names, names.of(status)?))) {
        staged.headers.extend(write_all(body, status, names, asked, usual));
        return;
    }

    // Without names for the status, the recording's stay only if it is of that status.
    let code_places = || names.and_then(|names| names.code_at.as_ref()).into_iter().chain(&wire.mapping.error_code);
    let is_recorded = status == 200 || wire.recordings.iter().any(|file| file.recording.response.status == status);
    if !is_recorded {
        for place in &wire.mapping.error_code {
            overwrite(body, [place], Value::Null);
        }
    }
    if let Some(kind) = &asked.kind {
        let type_at = names.and_then(|names| names.type_at.as_ref());
        overwrite(body, type_at.into_iter().chain(wire.mapping.error_code.iter().rev()), kind.as_str().into());
    }
    if let Some(code) = &asked.code {
        overwrite(body, code_places(), code.as_str().into());
    }
}

/// Writes every name that the provider has a place for in the body, and gives its header.
fn write_all(
    body: &mut Value,
    status: u16,
    names: &ErrorNames,
    asked: &ErrorName,
    usual: &ErrorName,
) -> Option<(String, String)> {
    // A wire with one place for a name takes whichever was asked for.
    let has_type = names.type_at.is_some() || names.type_header.is_some();
    let kind = asked.kind.as_ref().or(asked.code.as_ref().filter(|_| names.code_at.is_none())).or(usual.kind.as_ref());
    let code = asked.code.as_ref().or(asked.kind.as_ref().filter(|_| !has_type)).or(usual.code.as_ref());
    for (place, value) in [
        (&names.type_at, kind.cloned().into()),
        (&names.code_at, code.cloned().into()),
        (&names.status_at, Value::from(status)),
    ] {
        place.as_ref().and_then(|place| place.make(body, value));
    }
    names.type_header.clone().zip(kind.cloned())
}

/// Writes at the first of `places` that the body has.
fn overwrite<'a>(body: &mut Value, places: impl IntoIterator<Item = &'a Place>, value: Value) -> Option<()> {
    let pointer = places.into_iter().find_map(|place| place.pointers(body).pop())?;
    body.pointer_mut(&pointer).map(|member| *member = value)
}
