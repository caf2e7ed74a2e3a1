//! A limit on the text that a stranger's package supplies.

const MOST_CHARACTERS: usize = 300;

/// Keeps one package from filling the index.
pub(crate) fn clip(text: &str) -> String {
    match text.char_indices().nth(MOST_CHARACTERS).and_then(|(end, _)| text.get(..end)) {
        Some(start) => format!("{start}…"),
        None => text.to_owned(),
    }
}
