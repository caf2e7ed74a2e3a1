//! What comes along when a file is pasted together from a web page, a chat or another language.

use crate::Error;

const SPACES: [char; 3] = ['\u{a0}', '\u{200b}', '\u{202f}'];
const QUOTES: [char; 4] = ['‘', '’', '“', '”'];

/// A syntax error, with a note on whatever in its line is a likely cause.
#[doc(hidden)]
pub fn with_likely_cause(error: Error, syntax: &str) -> Error {
    let Some(line) = error.location.as_ref().map(|location| location.text.clone()) else { return error };
    let odd = |set: &[char], name: &str, plain: &str| {
        let found = u32::from(line.chars().find(|c| set.contains(c))?);
        Some(format!("this line has U+{found:04X}, {name}, where {syntax} needs a plain {plain}"))
    };
    let is_json = syntax == "JSON";
    let has_word = |word: &str| line.split(|c: char| !c.is_alphanumeric()).any(|own| own == word);
    let is_comment = ["//", "/*", "#"].iter().any(|sign| line.trim_start().starts_with(sign)) || line.contains(" // ");
    let causes = [
        odd(&SPACES, "a no-break or zero-width space", "space"),
        odd(&QUOTES, "a curly quote", "quote"),
        line.starts_with("```").then(|| "this is Markdown's fence, and no part of the file".to_owned()),
        (is_json && is_comment).then(|| "JSON has no comments".to_owned()),
        (is_json && ["True", "False", "None"].into_iter().any(has_word))
            .then(|| "JSON spells Python's True, False and None as true, false and null".to_owned()),
    ];
    causes.into_iter().flatten().fold(error, Error::note)
}
