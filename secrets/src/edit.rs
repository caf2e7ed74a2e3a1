//! Replacing ranges of a text without losing the places where it was divided.

use std::ops::Range;

/// A replacement.
#[derive(Debug, Clone)]
pub struct Edit {
    /// The bytes to take out.
    pub range: Range<usize>,
    /// What goes in their place.
    pub with: Vec<u8>,
}

impl Edit {
    /// Puts `with` in place of `range`.
    pub fn new(range: Range<usize>, with: impl Into<Vec<u8>>) -> Self {
        Self { range, with: with.into() }
    }
}

/// Edits the text that `parts` make. A replacement goes to the part where its range starts, and of those that overlap,
/// the first stands for all.
pub fn apply(parts: &mut [Vec<u8>], mut edits: Vec<Edit>) {
    edits.sort_by_key(|edit| (edit.range.start, std::cmp::Reverse(edit.range.end)));
    let mut edits = edits.into_iter().peekable();
    let (mut start, mut removed_until) = (0, 0);
    for part in parts {
        let end = start + part.len();
        let kept = |from: usize, to: usize| part.get(from.max(start) - start..to - start).unwrap_or_default();
        let mut edited = Vec::with_capacity(part.len());
        while let Some(Edit { range, with }) = edits.next_if(|edit| edit.range.start < end) {
            if range.start >= removed_until {
                edited.extend([kept(removed_until, range.start), &with].concat());
            }
            removed_until = removed_until.max(range.end);
        }
        edited.extend(kept(removed_until, end));
        (*part, start) = (edited, end);
    }
}

pub(crate) fn edited(text: &str, edits: Vec<Edit>) -> String {
    let mut parts = [text.into()];
    apply(&mut parts, edits);
    String::from_utf8_lossy(&parts[0]).into_owned()
}
