//! Staged replies, kept so that a repeated request costs a look-up.

use std::collections::HashMap;
use std::hash::BuildHasher;

use wireproof_fake_server::{Reply, Step};

/// The cache starts afresh at this size.
const MAX_BYTES: usize = 2 * 1024 * 1024;
/// What an entry or a step takes beyond its bytes, roughly.
const OVERHEAD: usize = 128;

#[derive(Debug, Default)]
pub(super) struct Cache {
    /// By the hash of the question, so that looking one up copies nothing.
    entries: HashMap<u64, Entry>,
    bytes: usize,
}

#[derive(Debug)]
struct Entry {
    question: [Vec<u8>; 4],
    reply: Reply,
}

impl Cache {
    pub(super) fn get_or_make(&mut self, question: [&[u8]; 4], make: impl FnOnce(&mut Self) -> Reply) -> Reply {
        let hash = self.entries.hasher().hash_one(question);
        if let Some(entry) = self.entries.get(&hash).filter(|entry| entry.question == question) {
            return entry.reply.clone();
        }
        let reply = make(self);
        let sent = reply.steps.iter().map(|step| if let Step::Send(bytes) = step { bytes.len() } else { 0 });
        let bytes: usize = sent.chain(question.map(<[u8]>::len)).map(|bytes| bytes + OVERHEAD).sum();
        if bytes <= MAX_BYTES {
            if self.bytes + bytes > MAX_BYTES {
                self.entries.clear();
                self.bytes = 0;
            }
            self.bytes += bytes;
            self.entries.insert(hash, Entry { question: question.map(<[u8]>::to_vec), reply: reply.clone() });
        }
        reply
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_is_made_once_for_each_question_and_the_size_is_bounded() {
        let mut cache = Cache::default();
        let mut ask = |case: &str, body: String, status| {
            cache.get_or_make([case.as_bytes(), b"POST", b"/", body.as_bytes()], |_| Reply::new(status)).status
        };
        assert_eq!([ask("a", "1".into(), 200), ask("a", "1".into(), 201)], [200, 200]);
        assert_eq!([ask("b", "1".into(), 202), ask("a", "2".into(), 203)], [202, 203]);
        (0..10).for_each(|n| assert_eq!(ask("a", " ".repeat(MAX_BYTES / 4 + n), 204), 204));
        assert!(cache.bytes <= MAX_BYTES && cache.entries.len() < 4);
    }
}
