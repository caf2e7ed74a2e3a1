//! A record of recent requests that can't grow without bound.

use std::collections::VecDeque;

const MAX_ENTRIES: usize = 1000;
const MAX_BYTES: usize = 64 * 1024 * 1024;

/// The latest entries. The oldest give way to the limits, but never the newest.
pub(crate) struct Journal<T> {
    entries: VecDeque<(T, usize)>,
    bytes: usize,
}

impl<T> Default for Journal<T> {
    fn default() -> Self {
        Self { entries: VecDeque::new(), bytes: 0 }
    }
}

impl<T> Journal<T> {
    pub(crate) fn push(&mut self, entry: T, bytes: usize) {
        while self.entries.len() >= MAX_ENTRIES || self.bytes + bytes > MAX_BYTES {
            let Some((_, freed)) = self.entries.pop_front() else { break };
            self.bytes -= freed;
        }
        self.bytes += bytes;
        self.entries.push_back((entry, bytes));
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
