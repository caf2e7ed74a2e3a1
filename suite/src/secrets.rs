//! Finds a key that was written into a package, and keeps it out of the messages about that package.

use std::path::Path;

use wireproof_mapping::{Error, Files, Location, Package, Result, codes};
use wireproof_plumbing::text_of;
use wireproof_recordings::{Recording, Scrubber, find_secrets};
use wireproof_stand_in::json::rewrite_strings;

const MANIFEST: &str = "package.toml";

/// The text with each key-shaped part starred out, at the same length.
pub fn starred(text: &str) -> String {
    let mut text = text.to_owned();
    for found in find_secrets(&text.clone()) {
        if text.get(found.range.clone()).is_some() {
            text.replace_range(found.range.clone(), &"*".repeat(found.range.len()));
        }
    }
    text
}

pub(crate) fn masked_location(mut location: Location) -> Location {
    location.text = starred(&location.text);
    location
}

/// The error without any key that it quotes.
pub fn masked(mut error: Error) -> Error {
    error.message = starred(&error.message);
    error.remedy = error.remedy.as_deref().map(starred);
    error.notes.iter_mut().for_each(|note| *note = starred(note));
    error.details.values_mut().for_each(|detail| rewrite_strings(detail, &|text| Some(starred(text).into())));
    error.location = error.location.take().map(masked_location);
    error
}

/// Refuses a package with a key in its manifest, whose members go into screens, reports and requests.
/// One without a folder, such as a bundled one, is spared the search.
pub fn check_manifest_for_secrets(package: &Package) -> Result<()> {
    let Some(bytes) = package.dir().and_then(|_| package.files().get(MANIFEST)) else { return Ok(()) };
    let found = secrets_in(package.label(), &Files::from_iter([(MANIFEST, bytes.to_vec())])).into_iter().next();
    found.map_or(Ok(()), |error| Err(error.note("a key belongs in the `credential` of an app's connection")))
}

/// The files of the digest, and the saved reports and stray files, which are published with them. `folder` is the
/// package's.
pub fn files_to_publish(package: Option<&Package>, folder: &Path) -> Files {
    let own = || package.map_or_else(|| Files::read(folder).unwrap_or_default(), |package| package.files().clone());
    if package.is_some_and(|package| package.dir().is_none()) {
        return own();
    }
    let mut files = Files::read_with_strays(folder).unwrap_or_else(|_| own());
    let reports = folder.join("conformance");
    if !reports.is_symlink() {
        let reports = Files::read(&reports).unwrap_or_default();
        reports.iter().for_each(|(name, bytes)| files.insert(format!("conformance/{name}"), bytes.to_vec()));
    }
    files
}

/// What looks like a secret in the files of the folder `label`. No error quotes one.
pub fn secrets_in(label: &str, files: &Files) -> Vec<Error> {
    let mut problems = vec![];
    for (file, bytes) in files.iter() {
        let text = text_of(bytes).lossy;
        let leak = |kind: &str| {
            Error::new(codes::PACKAGE_INVALID, format!("{file} holds what looks like a secret ({kind})"))
                .remedy("remove it from the file and from version control, and revoke it")
        };
        let in_text = find_secrets(&text);
        for found in in_text.iter().take(5) {
            problems.push(leak(found.kind).at(Location::new(format!("{label}/{file}"), &text, found.range.clone())));
        }
        // A recording may hold one under a credential's name, split over chunks, or in a binary frame.
        let recording = (file.starts_with("recordings/") && in_text.is_empty()).then(|| Recording::parse(bytes).ok());
        for removed in recording.flatten().iter().flat_map(|recording| Scrubber::default().leaks(recording)) {
            // Errors and models' names hold ids that were made up as often as not.
            if removed.kind != "account id" || matches!(removed.place.as_str(), "host" | "request path") {
                problems.push(leak(removed.kind).note(format!("it is in the {}", removed.place)));
            }
        }
    }
    problems.into_iter().map(masked).collect()
}
