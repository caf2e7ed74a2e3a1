//! Redacting a stream while it runs.

use crate::Keys;
use crate::edit::{Edit, apply};
use crate::stand_in::MARK;

/// Passes a stream's pieces on as they are. One whose end may start a key waits until a later one settles that.
pub struct Pieces<'a> {
    keys: &'a Keys,
    held: Vec<Vec<u8>>,
}

impl<'a> Pieces<'a> {
    /// Starts a stream that mustn't show `keys`.
    pub fn new(keys: &'a Keys) -> Self {
        Self { keys, held: Vec::new() }
    }

    /// Takes the next piece, and gives those that can be passed on now.
    pub fn push(&mut self, piece: &str) -> Vec<String> {
        self.held.extend((!piece.is_empty()).then(|| piece.into()));
        let text = self.held.concat();
        self.release(&text, self.keys.open_from(&text).unwrap_or(text.len()))
    }

    /// The pieces that still wait at the stream's end.
    pub fn finish(mut self) -> Vec<String> {
        self.release(&self.held.concat(), usize::MAX)
    }

    /// Gives the pieces that end by `limit`, and not in the middle of a key.
    fn release(&mut self, text: &[u8], limit: usize) -> Vec<String> {
        let found = self.keys.find(text);
        let (mut count, mut end) = (0, 0);
        for (number, piece) in (1..).zip(&self.held) {
            end += piece.len();
            if end <= limit && !found.iter().any(|key| key.start < end && end < key.end) {
                count = number;
            }
        }
        let mut released = Vec::from_iter(self.held.drain(..count));
        apply(&mut released, found.into_iter().map(|range| Edit::new(range, MARK)).collect());
        released.iter().filter(|piece| !piece.is_empty()).map(|piece| String::from_utf8_lossy(piece).into()).collect()
    }
}
