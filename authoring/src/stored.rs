//! A package's recordings as they are on disk, and the JSON inside them.

use serde_json::Value;
use wireproof_framing::decode;
use wireproof_mapping::{Cause, Endpoint, Error, Location, Mapping, Operation, Package, Result, codes};
use wireproof_plumbing::text_of;
use wireproof_recordings::{Recording, Response};

/// What a placeholder for the model is filled with, where only a body's shape matters.
pub(crate) const ANY_MODEL: &str = "model";

/// The path within a package of the recording called `name`.
pub(crate) fn file_of(name: &str) -> String {
    format!("recordings/{name}.json")
}

/// Every recording of the package with its path, or why that file is none.
pub(crate) fn recordings(package: &Package) -> impl Iterator<Item = (&str, Result<Recording>)> {
    let files = package.files().iter().filter(|(path, _)| path.starts_with("recordings/") && path.ends_with(".json"));
    files.map(|(path, bytes)| {
        let parsed = Recording::parse(bytes).map_err(|error| {
            let file = format!("{}/{path}", package.label());
            let location = Location::at_line(file, &text_of(bytes).lossy, error.line, error.column);
            let remedy = error.remedy.unwrap_or_else(|| "mend the recording, or remove it".to_owned());
            Error::new(codes::PACKAGE_INVALID, error.message).at(location).remedy(remedy)
        });
        (path, parsed)
    })
}

/// The package's mapping. `verb` is the command that needs it.
pub(crate) fn mapping<'a>(package: &'a Package, verb: &str) -> Result<&'a Mapping> {
    package.mapping().ok_or_else(|| {
        let name = package.plain_name();
        let error =
            Error::new(codes::CLI_PACKAGE_ARGUMENTS, format!("`package {verb}` needs a mapping, and {name} is none"));
        match package.manifest().adapter {
            Some(_) => {
                error.remedy("an adapter is graded on its dialect's recordings and types, so it needs none of its own")
            }
            None => error.remedy("name a package that maps its wire under [ai]"),
        }
    })
}

/// An operation as a recording spells it.
pub(crate) fn recorded_operation(operation: Operation) -> wireproof_recordings::Operation {
    match operation {
        Operation::Stream => wireproof_recordings::Operation::Stream,
        Operation::Embed => wireproof_recordings::Operation::Embed,
        _ => wireproof_recordings::Operation::Generate,
    }
}

/// The body as the endpoint's places address it: its JSON, or the list of a stream's events.
pub(crate) fn root(endpoint: &Endpoint, response: &Response) -> Option<Value> {
    let body = response.body(ANY_MODEL).ok()?;
    let Some(framing) = endpoint.framing else {
        return serde_json::from_str(&text_of(&body).lossy).ok();
    };
    let events = decode(framing, &body).ok()?;
    let values =
        events.iter().filter_map(|event| Some(endpoint.event_value(event, serde_json::from_str(&event.data).ok()?)));
    Some(values.collect::<Vec<_>>()).filter(|values| !values.is_empty()).map(Value::Array)
}

pub(crate) fn is_success(status: u16) -> bool {
    (200..300).contains(&status)
}

/// Whether an error of reading is the provider's own failure. A finish word that the package doesn't know
/// reads as one too, but may well be a gap in the package.
pub(crate) fn is_mapped_failure(error: &Error) -> bool {
    error.code == codes::AI_PROVIDER && error.cause != Some(Cause::UnknownFinish)
}
