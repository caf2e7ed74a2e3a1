//! Replacing ranges of a text without losing the places where it was divided.

use std::ops::Range;

#[derive(Debug, Clone)]
pub(super) struct Edit {
    pub(super) range: Range<usize>,
    pub(super) with: &'static str,
    pub(super) kind: &'static str,
}

/// Puts edits in order, and merges those that overlap into the first of them.
pub(super) fn settle(edits: &mut Vec<Edit>) {
    edits.sort_by_key(|edit| edit.range.start);
    edits.dedup_by(|later, earlier| {
        let overlaps = later.range.start < earlier.range.end;
        if overlaps {
            earlier.range.end = earlier.range.end.max(later.range.end);
        }
        overlaps
    });
}

/// Applies settled edits, whose ranges count in the parts joined by `gap` bytes. A replacement goes to the part where
/// its range starts.
pub(super) fn apply(parts: &mut [Vec<u8>], gap: usize, mut edits: &[Edit]) {
    let mut start = 0;
    for part in parts {
        let end = start + part.len();
        let mut edited = Vec::with_capacity(part.len());
        let mut kept_from = start;
        while let Some((edit, later)) = edits.split_first().filter(|(edit, _)| edit.range.start < end) {
            if edit.range.start >= start {
                edited.extend(part.get(kept_from - start..edit.range.start - start).unwrap_or_default());
                edited.extend(edit.with.as_bytes());
            }
            kept_from = edit.range.end.clamp(start, end);
            if edit.range.end > end {
                break;
            }
            edits = later;
        }
        edited.extend(part.get(kept_from - start..).unwrap_or_default());
        *part = edited;
        start = end + gap;
    }
}
