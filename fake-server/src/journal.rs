//! A record of recent requests that can't grow without bound.

use std::collections::VecDeque;

const MAX_ENTRIES: usize = 1000;
const MAX_BYTES: usize = 64 * 1024 * 1024;

/// The latest entries. The oldest give way to the limits, but never the newest.
pub(crate) struct Journal<T> {
    entries: VecDeque<(T, usize)>,
    bytes: usize,
    dropped: u64,
}

impl<T> Default for Journal<T> {
    fn default() -> Self {
        Self { entries: VecDeque::new(), bytes: 0, dropped: 0 }
    }
}

impl<T> Journal<T> {
    pub(crate) fn push(&mut self, entry: T, bytes: usize) {
        while (self.entries.len() >= MAX_ENTRIES || self.bytes + bytes > MAX_BYTES) && self.drop_oldest().is_some() {}
        self.bytes += bytes;
        self.entries.push_back((entry, bytes));
    }

    /// Says how many bytes that freed.
    pub(crate) fn drop_oldest(&mut self) -> Option<usize> {
        let (_, freed) = self.entries.pop_front()?;
        self.bytes -= freed;
        self.dropped += 1;
        Some(freed)
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(&T) -> bool) {
        self.entries.retain(|(entry, _)| keep(entry));
        self.bytes = self.entries.iter().map(|(_, bytes)| bytes).sum();
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    /// How many entries have given way.
    pub(crate) fn dropped(&self) -> u64 {
        self.dropped
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        self.entries.iter().map(|(entry, _)| entry)
    }

    pub(crate) fn take(&mut self) -> Vec<T> {
        std::mem::take(self).entries.into_iter().map(|(entry, _)| entry).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_entries_give_way() {
        let mut journal = Journal::default();
        (0..=MAX_ENTRIES).for_each(|entry| journal.push(entry, 1));
        assert_eq!(journal.take(), Vec::from_iter(1..=MAX_ENTRIES));
        (0..3).for_each(|entry| journal.push(entry, MAX_BYTES / 2));
        assert_eq!(journal.take(), [1, 2]);
    }
}
