//! The state of each base-URL prefix, within limits for all of them together.

use std::borrow::Cow;
use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Weak};
use std::time::Instant;

use bytes::Bytes;
use wireproof_recordings::Request;

use crate::faults::MAX_FAULTS_KEPT;
use crate::journal::Journal;
use crate::reply::Status;
use crate::{HttpReply, MAX_REQUEST_BYTES, Received, Session};

/// Past this many prefixes, the one that has been idle longest is forgotten.
const MAX_PREFIXES: usize = 10_000;
/// What the journals of all prefixes may hold together, large bodies aside.
const MAX_JOURNAL_BYTES: usize = 16 * 1024 * 1024;
/// Larger bodies have room of their own, so that one of them can't empty the journals.
const LARGE_BODY_BYTES: usize = 1024 * 1024;

pub(super) type Open = dyn Fn(&str) -> Box<dyn Session> + Send + Sync;

pub(super) struct Prefixes {
    open: Box<Open>,
    by_name: HashMap<String, Prefix>,
    journal_bytes: usize,
    /// The latest large bodies. Journals only point at them.
    large_bodies: VecDeque<Arc<Bytes>>,
    /// The replies that still waited when their prefix was forgotten for want of room.
    lost_replies: Vec<String>,
}

pub(super) struct Prefix {
    pub session: Box<dyn Session>,
    pub journal: Journal<Entry>,
    /// The first of its requests' faults.
    pub faults: Vec<String>,
    used: Instant,
}

/// A request in a journal.
#[derive(Clone)]
pub(super) struct Entry {
    /// Without its body, if that is large.
    pub request: Received,
    large_body: Option<Weak<Bytes>>,
    pub status: Status,
    pub source: Option<Cow<'static, str>>,
}

impl Entry {
    /// The request as a test may see it: with `{key}` for its credentials.
    pub fn scrubbed(&self) -> Request {
        let large_body = self.large_body.as_ref().and_then(Weak::upgrade);
        let body = large_body.as_deref().unwrap_or(&self.request.body).clone();
        let mut request = Received { body, ..self.request.clone() }.to_request();
        self.request.scrubber().scrub_request(&mut request);
        request
    }

    /// Whether its body has given way to later large ones.
    pub fn has_lost_body(&self) -> bool {
        self.large_body.as_ref().is_some_and(|body| body.strong_count() == 0)
    }
}

impl Prefixes {
    pub fn new(open: Box<Open>) -> Self {
        let (by_name, journal_bytes, large_bodies, lost_replies) = Default::default();
        Self { open, by_name, journal_bytes, large_bodies, lost_replies }
    }

    pub fn get(&self, name: &str) -> Option<&Prefix> {
        self.by_name.get(name)
    }

    /// Acts on the prefix called `name`, which is opened for `test` if it is new.
    pub fn with<T>(&mut self, name: &str, test: &str, act: impl FnOnce(&mut Prefix) -> T) -> T {
        let prefix = match self.by_name.get_mut(name) {
            Some(prefix) => prefix,
            None => {
                self.forget_idlest_if_full();
                let (journal, faults) = Default::default();
                let prefix = Prefix { session: (self.open)(test), journal, faults, used: Instant::now() };
                self.by_name.entry(name.to_owned()).or_insert(prefix)
            }
        };
        let before = prefix.journal.bytes();
        let result = act(prefix);
        self.journal_bytes = (self.journal_bytes + prefix.journal.bytes()).saturating_sub(before);
        result
    }

    /// Has the prefix's session answer a request, and journals it.
    pub fn answer(&mut self, name: &str, test: &str, mut request: Received, case: Option<&str>) -> HttpReply {
        let large_body = (request.body.len() > LARGE_BODY_BYTES).then(|| self.keep_large(request.body.clone()));
        let reply = self.with(name, test, |prefix| {
            let reply = prefix.session.respond(&request, case);
            prefix.faults.extend(reply.fault.clone().filter(|_| prefix.faults.len() < MAX_FAULTS_KEPT));
            prefix.used = request.at;
            if large_body.is_some() {
                request.body = Bytes::new();
            }
            let size = request.size();
            let entry = Entry { request, large_body, status: reply.status_to_send(), source: reply.source.clone() };
            prefix.journal.push(entry, size);
            reply
        });
        self.trim_journals();
        reply
    }

    pub fn remove(&mut self, name: &str) {
        let freed = self.by_name.remove(name).map_or(0, |prefix| prefix.journal.bytes());
        self.journal_bytes = self.journal_bytes.saturating_sub(freed);
    }

    pub fn unused(&self) -> Vec<String> {
        let mut unused = Vec::from_iter(self.by_name.iter().flat_map(|(name, prefix)| unused_in(name, prefix)));
        unused.extend(self.lost_replies.iter().cloned());
        unused.sort();
        unused
    }

    fn forget_idlest_if_full(&mut self) {
        if self.by_name.len() >= MAX_PREFIXES
            && let Some((name, prefix)) = self.by_name.iter().min_by_key(|(_, prefix)| prefix.used)
        {
            let room = MAX_FAULTS_KEPT.saturating_sub(self.lost_replies.len());
            self.lost_replies.extend(unused_in(name, prefix).take(room));
            self.remove(&name.clone());
        }
    }

    fn keep_large(&mut self, body: Bytes) -> Weak<Bytes> {
        let body = Arc::new(body);
        self.large_bodies.push_back(Arc::clone(&body));
        while self.large_bodies.iter().map(|body| body.len()).sum::<usize>() > MAX_REQUEST_BYTES {
            self.large_bodies.pop_front();
        }
        Arc::downgrade(&body)
    }

    /// Takes from the fullest journal, so that a busy test costs a quiet one nothing.
    fn trim_journals(&mut self) {
        while self.journal_bytes > MAX_JOURNAL_BYTES {
            let fullest = self.by_name.values_mut().max_by_key(|prefix| prefix.journal.bytes());
            let Some(freed) = fullest.and_then(|prefix| prefix.journal.drop_oldest()) else { break };
            self.journal_bytes = self.journal_bytes.saturating_sub(freed);
        }
    }
}

fn unused_in(name: &str, prefix: &Prefix) -> impl Iterator<Item = String> {
    let named = move |reply| if name.is_empty() { reply } else { format!("in {name}: {reply}") };
    prefix.session.unused().into_iter().map(named)
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Silent;

    impl Session for Silent {
        fn respond(&mut self, _: &Received, _: Option<&str>) -> HttpReply {
            HttpReply::new(204)
        }

        fn queue(&mut self, _: serde_json::Value) -> Result<(), String> {
            Ok(())
        }
    }

    fn send(prefixes: &mut Prefixes, name: &str, bytes: usize) {
        prefixes.answer(name, name, Received::new("POST", "/chat", vec![b' '; bytes]), None);
    }

    #[test]
    fn a_busy_prefix_does_not_crowd_out_a_quiet_one() {
        let mut prefixes = Prefixes::new(Box::new(|_| Box::new(Silent)));
        send(&mut prefixes, "quiet", 2);
        (0..40).for_each(|_| send(&mut prefixes, "busy", LARGE_BODY_BYTES));
        assert_eq!(["quiet", "busy"].map(|name| prefixes.by_name[name].journal.dropped()), [0, 25]);
        let each = prefixes.by_name.values().map(|prefix| prefix.journal.bytes());
        assert_eq!(prefixes.journal_bytes, each.sum::<usize>());
    }

    #[test]
    fn large_bodies_crowd_out_only_each_other() {
        let mut prefixes = Prefixes::new(Box::new(|_| Box::new(Silent)));
        send(&mut prefixes, "quiet", 2);
        (0..4).for_each(|_| send(&mut prefixes, "busy", 17 << 20));
        let lost = |name: &str| Vec::from_iter(prefixes.by_name[name].journal.iter().map(Entry::has_lost_body));
        assert_eq!((lost("quiet"), lost("busy")), (vec![false], vec![true, false, false, false]));
    }

    #[test]
    fn the_idlest_prefix_is_forgotten_at_the_limit() {
        let mut prefixes = Prefixes::new(Box::new(|_| Box::new(Silent)));
        let start = Instant::now();
        for test in 0..=MAX_PREFIXES {
            let at = start + std::time::Duration::from_micros(test as u64);
            prefixes.answer(&test.to_string(), "", Received { at, ..Received::new("GET", "/", "") }, None);
        }
        assert_eq!(["0", "1"].map(|name| prefixes.get(name).is_some()), [false, true]);
    }
}
