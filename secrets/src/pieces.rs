//! Redacting a stream while it runs.

use crate::Keys;
use crate::edit::{Edit, apply};
use crate::stand_in::MARK;

/// So much of what may be a key is passed on when the stream stalls.
const HARMLESS: usize = 3;

/// Passes a stream's pieces on as they are. One whose end may start a key waits until a later one settles that.
pub struct Pieces<'a> {
    keys: &'a Keys,
    /// What may start a key, and was passed on in a hurry.
    given: Vec<u8>,
    held: Vec<Vec<u8>>,
}

impl<'a> Pieces<'a> {
    /// Starts a stream that mustn't show `keys`.
    pub fn new(keys: &'a Keys) -> Self {
        Self { keys, given: Vec::new(), held: Vec::new() }
    }

    /// Takes the next piece, and gives those that can be passed on now.
    pub fn push(&mut self, piece: &str) -> Vec<String> {
        self.held.extend((!piece.is_empty()).then(|| piece.into()));
        let (text, open) = self.text();
        self.release(&text, open)
    }

    /// Whether a piece waits.
    pub fn is_holding(&self) -> bool {
        !self.held.is_empty()
    }

    /// For a stream that has stalled: gives the pieces that wait only because of their last few characters.
    pub fn hurry(&mut self) -> Vec<String> {
        let (text, open) = self.text();
        if text.len() - open > HARMLESS {
            return Vec::new();
        }
        let released = self.release(&text, text.len());
        self.given = text[open..].to_vec();
        released
    }

    /// The pieces that still wait at the stream's end.
    pub fn finish(&mut self) -> Vec<String> {
        self.release(&self.text().0, usize::MAX)
    }

    /// The text that isn't settled, and where in it a key may start.
    fn text(&self) -> (Vec<u8>, usize) {
        let text = [self.given.clone(), self.held.concat()].concat();
        let open = self.keys.open_from(&text).unwrap_or(text.len());
        (text, open)
    }

    /// Gives the pieces that end by `limit`, and not in the middle of a key.
    fn release(&mut self, text: &[u8], limit: usize) -> Vec<String> {
        let (found, given) = (self.keys.find(text), self.given.len());
        let (mut count, mut end) = (0, given);
        for (number, piece) in (1..).zip(&self.held) {
            end += piece.len();
            if end <= limit && !found.iter().any(|key| key.start < end && end < key.end) {
                count = number;
                self.given.clear();
            }
        }
        let mut released = Vec::from_iter(self.held.drain(..count));
        let edits =
            found.iter().map(|key| Edit::new(key.start.saturating_sub(given)..key.end.saturating_sub(given), MARK));
        apply(&mut released, edits.collect());
        released.iter().filter(|piece| !piece.is_empty()).map(|piece| String::from_utf8_lossy(piece).into()).collect()
    }
}
