//! Keeps a key that was written into a package out of the messages about that package.

use wireproof_mapping::{Error, Location};
use wireproof_recordings::find_secrets;

/// The text with each key-shaped part starred out, at the same length.
fn starred(text: &str) -> String {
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

/// The error without any key that its message or its line quotes.
pub fn masked(mut error: Error) -> Error {
    error.message = starred(&error.message);
    error.location = error.location.take().map(masked_location);
    error
}
