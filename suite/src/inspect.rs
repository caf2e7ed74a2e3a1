//! `package check`: what can be told of a package without running it.

use serde::Serialize;
use wireproof_mapping::{
    Capability, Endpoint, Error, Files, Level, Mapping, Operation, Package, Result, Shelf, StandardCall,
};
use wireproof_stand_in::{bundled, read_recordings, standard_file};

use crate::checks::examples;
use crate::finding::{RECORD, several};
use crate::known_failures::check_those_of;
use crate::report::State;
use crate::secrets::{masked, secrets_in, starred};
use crate::subject::Subject;

/// One part of a static check.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Inspected {
    /// `manifest`, `places`, `recordings` (those of `ai`), `tools`, `media` or `secrets`.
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
        Ok(package) => {
            let each = package.manifest().capabilities().map(|capability| recordings(package, capability, shelf));
            [manifest(package, shelf), places(package)].into_iter().chain(each).collect()
        }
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
    let unreadable = manifest.dialects().filter_map(|(key, name)| shelf.dialect_of(package, key, name).err());
    let mut problems = Vec::from_iter(unreadable);
    problems.extend(manifest.wire.also.iter().filter_map(|name| bundled(shelf, name, package, "wire.also").err()));
    problems.extend(check_those_of(package).err());
    let first = package.first_operation();
    if package.mapping().is_some() && manifest.ai.models.is_empty() && package.needs_model(first) {
        let error = package.source().error(&format!("ai.{first}"), "the package has no context table");
        problems.push(error.remedy("add a [[ai.models]] row with `name` and `context`"));
    }
    part(
        "manifest",
        problems,
        format!("{} {}, declares {}", manifest.name, manifest.version, manifest.levels_in_words()),
    )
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

fn recordings(package: &Package, capability: Capability, shelf: &Shelf) -> Inspected {
    let name = if capability == Capability::Ai { "recordings" } else { capability.name() };
    let subject = match check_those_of(package).and_then(|()| Subject::load(package, capability, shelf, None)) {
        Ok(subject) => subject,
        Err(_) if read_recordings(package).is_ok() => return skipped(name, "the manifest or the types have a mistake"),
        Err(_) if capability != Capability::Ai => return skipped(name, "a recording can't be read"),
        Err(error) => return part(name, vec![error], String::new()),
    };
    let recordings = subject.recordings();
    let mut problems = Vec::from_iter(examples::problem(package.files()).filter(|_| capability == Capability::Ai));
    if let Some(mapping) = package.mapping() {
        problems.extend(unmapped(package, mapping, capability));
        for endpoint in mapping.endpoints() {
            let key = format!("ai.{}", endpoint.operation);
            let missing = missing(&subject, mapping, endpoint).into_iter();
            problems.extend(missing.map(|message| package.source().error(&key, message).remedy(RECORD)));
        }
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
    part(name, problems, format!("{}{whose}{more}", origins.join(", ")))
}

/// Why a mapping can't send a standard call.
fn refusal(mapping: &Mapping, standard: StandardCall) -> Option<Error> {
    mapping.request(&standard.call().model("model")).err()
}

/// The keys that a mapping lacks for `tools` or `media`. Those of `ai` are judged with the places.
fn unmapped(package: &Package, mapping: &Mapping, capability: Capability) -> Vec<Error> {
    let mut problems = vec![];
    let refused = match capability {
        Capability::Tools => refusal(mapping, StandardCall::SecondTurn),
        Capability::Media => refusal(mapping, StandardCall::Image),
        _ => None,
    };
    if let Some(refused) = refused {
        let error = package.source().error("fills", format!("it fills `{capability}`, but {}", refused.message));
        problems.push(error.remedy(refused.remedy.clone().unwrap_or_default()));
    }
    for endpoint in mapping.endpoints().iter().filter(|_| capability == Capability::Tools) {
        if endpoint.operation != Operation::Embed && endpoint.calls.is_none() {
            let table = format!("ai.{}", endpoint.operation);
            let error = package.source().error(&table, format!("[{table}] maps no `calls`"));
            problems.push(error.remedy("see a reply with `wireproof package record`, then add `calls`"));
        }
    }
    problems
}

/// The recordings that an operation lacks for the subject's capability, at the level that is declared.
fn missing(subject: &Subject, mapping: &Mapping, endpoint: &Endpoint) -> Vec<String> {
    let (capability, operation) = (subject.capability, endpoint.operation);
    let is_asked = |standard: &StandardCall| {
        standard.operation() == operation && (*standard != StandardCall::File || refusal(mapping, *standard).is_none())
    };
    let standards: Vec<StandardCall> = StandardCall::of(capability).iter().copied().filter(is_asked).collect();
    let lacks = match capability {
        Capability::Ai => subject.primary.sound_replies(endpoint).next().is_none().then_some("a whole reply to"),
        Capability::Tools if !standards.is_empty() => {
            let has_any = subject.recordings().iter().any(|file| file.operation == operation);
            (!has_any).then_some("a tool call from")
        }
        _ => None,
    };
    if let Some(what) = lacks {
        return vec![format!("there is no recording of {what} {operation}")];
    }
    if subject.package.manifest().level_of(capability) < Level::Strict {
        return vec![];
    }
    let missing = standards.into_iter().filter(|standard| subject.primary.standard(*standard).is_none());
    missing.map(|standard| format!("the level strict needs {}", standard_file(standard))).collect()
}

fn secrets(label: &str, files: &Files) -> Inspected {
    part("secrets", secrets_in(label, files), format!("none in {}", several(files.iter().count(), "file")))
}
