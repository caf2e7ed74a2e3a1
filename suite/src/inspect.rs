//! `package check`: what can be told of a package without running it.

use serde::Serialize;
use wireproof_mapping::{Capability, Error, Files, Level, Operation, Package, Result, Shelf, StandardCall};
use wireproof_stand_in::{bundled, read_recordings, standard_file};

use crate::checks::examples;
use crate::finding::{RECORD, several};
use crate::known_failures::check_known_failures;
use crate::report::State;
use crate::secrets::{masked, secrets_in, starred};
use crate::subject::Subject;

/// One part of a static check.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Inspected {
    /// `manifest`, `places`, `recordings` or `secrets`.
    pub name: &'static str,
    /// How it ended.
    pub state: State,
    /// What was seen, in a line.
    pub detail: String,
    /// What is wrong.
    #[serde(skip)]
    pub problems: Vec<Error>,
}

fn part(name: &'static str, problems: Vec<Error>, otherwise: String) -> Inspected {
    let problems: Vec<Error> = problems.into_iter().map(masked).collect();
    let (state, detail) =
        problems.first().map_or((State::Passed, starred(&otherwise)), |first| (State::Failed, first.message.clone()));
    Inspected { name, state, detail, problems }
}

fn skipped(name: &'static str, reason: &str) -> Inspected {
    Inspected { name, state: State::Skipped, detail: reason.to_owned(), problems: vec![] }
}

/// Checks a package before it is published. `files` are searched for secrets even when it doesn't load.
pub fn inspect(package: Result<&Package, &Error>, label: &str, files: &Files, shelf: &Shelf) -> Vec<Inspected> {
    let mut parts = match package {
        Ok(package) if package.mapping().is_none() && package.manifest().adapter.is_none() => {
            let reason = "the package doesn't fill ai";
            vec![manifest(package, shelf), skipped("places", reason), skipped("recordings", reason)]
        }
        Ok(package) => vec![manifest(package, shelf), places(package), recordings(package, shelf)],
        Err(error) => {
            let reason = "the package doesn't load";
            vec![
                part("manifest", vec![error.clone()], String::new()),
                skipped("places", reason),
                skipped("recordings", reason),
            ]
        }
    };
    parts.push(secrets(label, files));
    parts
}

fn manifest(package: &Package, shelf: &Shelf) -> Inspected {
    let manifest = package.manifest();
    let dialects = manifest.adapter.iter().flat_map(|adapter| &adapter.dialects).map(|name| ("adapter.dialects", name));
    let named = manifest
        .dialect
        .iter()
        .map(|name| ("dialect", name))
        .chain(dialects)
        .chain(manifest.wire.also.iter().map(|name| ("wire.also", name)));
    let mut problems: Vec<Error> = named.filter_map(|(key, name)| bundled(shelf, name, package, key).err()).collect();
    problems.extend(check_known_failures(package).err());
    if package.mapping().is_some() && manifest.ai.models.is_empty() {
        let error = package.source().error("ai.generate", "the package has no context table");
        problems.push(error.remedy("add a [[ai.models]] row with `name` and `context`"));
    }
    part("manifest", problems, format!("{} {}, declares {}", manifest.name, manifest.version, manifest.level))
}

fn places(package: &Package) -> Inspected {
    let Some(mapping) = package.mapping() else { return skipped("places", "an adapter has no places") };
    let mut problems = vec![];
    for endpoint in mapping.endpoints() {
        let table = format!("ai.{}", endpoint.operation);
        let (key, is_mapped) = match endpoint.operation {
            Operation::Embed => ("vector", endpoint.vector.is_some()),
            Operation::Stream => ("pieces", !endpoint.text.is_empty()),
            _ => ("answer", !endpoint.text.is_empty()),
        };
        if !is_mapped {
            let remedy = format!("see a reply with `wireproof package record`, then add `{key}`");
            problems.push(package.source().error(&table, format!("[{table}] maps no `{key}`")).remedy(remedy));
        }
        let names = endpoint.request_type.iter().chain(&endpoint.reply_type);
        problems.extend(names.filter_map(|name| mapping.types.as_ref()?.check(name).err()));
    }
    problems.dedup();
    let untyped = mapping
        .endpoints()
        .iter()
        .filter(|endpoint| endpoint.reply_type.is_none())
        .map(|endpoint| endpoint.operation.name());
    let untyped: Vec<&str> = untyped.collect();
    let unlisted = mapping.unlisted_in_wire();
    let detail = if !untyped.is_empty() {
        format!("every place is a JSONPath; no type to check those of {} against", untyped.join(", "))
    } else if !unlisted.is_empty() {
        format!("every place fits its type, but for these in [wire], which none lists: {}", unlisted.join("; "))
    } else {
        "every place fits its type".to_owned()
    };
    part("places", problems, detail)
}

fn recordings(package: &Package, shelf: &Shelf) -> Inspected {
    let subject = match check_known_failures(package).and_then(|()| Subject::load(package, Capability::Ai, shelf, None))
    {
        Ok(subject) => subject,
        Err(_) if read_recordings(package).is_ok() => {
            return skipped("recordings", "the manifest or the types have a mistake");
        }
        Err(error) => return part("recordings", vec![error], String::new()),
    };
    let recordings = subject.recordings();
    let mut problems = Vec::from_iter(examples::problem(package.files()));
    for endpoint in package.mapping().iter().flat_map(|mapping| mapping.endpoints()) {
        let operation = endpoint.operation;
        let missing = StandardCall::ALL
            .into_iter()
            .filter(|standard| standard.operation() == operation && subject.primary.standard(*standard).is_none());
        let messages: Vec<String> = match subject.primary.sound_replies(endpoint).next() {
            None => vec![format!("there is no recording of a whole reply to {operation}")],
            Some(_) if package.manifest().level < Level::Strict => vec![],
            Some(_) => missing.map(|standard| format!("the level strict needs {}", standard_file(standard))).collect(),
        };
        problems.extend(
            messages
                .into_iter()
                .map(|message| package.source().error(&format!("ai.{operation}"), message).remedy(RECORD)),
        );
    }
    let unconfirmed =
        recordings.iter().filter(|file| file.recording.expect.as_ref().is_some_and(|expect| !expect.confirmed)).count();
    let origins: Vec<String> = subject.evidence().iter().map(|(origin, count)| format!("{count} {origin}")).collect();
    let whose = if subject.own.is_some() { "" } else { ", with the dialect's" };
    let more = if unconfirmed > 0 {
        format!("; {} to confirm", several(unconfirmed, "proposed expectation"))
    } else {
        String::new()
    };
    part("recordings", problems, format!("{}{whose}{more}", origins.join(", ")))
}

fn secrets(label: &str, files: &Files) -> Inspected {
    part("secrets", secrets_in(label, files), format!("none in {}", several(files.iter().count(), "file")))
}
