//! A limit on the text that a stranger's package supplies.

const MOST_CHARACTERS: usize = 300;

/// Keeps one package from filling the index.
pub(crate) fn clip(text: &str) -> String {
    clip_at(text, MOST_CHARACTERS)
}

pub(crate) fn clip_at(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters).and_then(|(end, _)| text.get(..end)) {
        Some(start) => format!("{start}…"),
        None => text.to_owned(),
    }
}
