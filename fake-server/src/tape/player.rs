//! One prefix's place on a tape.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::folder::{self, Owner};
use super::index::Index;
use super::matching::Key;
use super::shared::SharedTape;
use super::stand_ins::Scrubbed;
use super::{nearest, proxy};
use crate::lock::lock;
use crate::{HttpReply, Received, Session, health_check};

pub(super) struct Player {
    tape: Arc<SharedTape>,
    /// The test's subfolder, and the one that it had in 0.1.0.
    groups: [String; 2],
    /// How often each package's request has been answered.
    played: HashMap<(Option<Arc<str>>, Key), usize>,
}

impl Player {
    pub fn new(tape: Arc<SharedTape>, test: &str) -> Self {
        Self { tape, groups: [folder::group_of(test), folder::former_group_of(test)], played: HashMap::new() }
    }

    fn replay(&mut self, package: &Option<Arc<str>>, key: &Key) -> Option<HttpReply> {
        let mut index = lock(self.tape.index.as_ref()?);
        let entries = index.find(key, package.as_deref().unwrap_or_default(), &self.groups)?;
        let turn = self.played.entry((package.clone(), key.clone())).or_default();
        // The last of a run answers all later repeats, unless it failed and the upstream can be asked again.
        let last = || entries.last().filter(|entry| !(entry.failed && self.tape.recorder.is_some()));
        let entry = entries.get(*turn).or_else(last)?;
        *turn = (*turn + 1).min(entries.len());
        let (reply, file) = (entry.reply.clone(), entry.file);
        index.mark_used(file);
        lock(&self.tape.summary).replayed += 1;
        Some(reply)
    }

    /// Replays a request that was recorded with other secrets. Where several fit, they answer in turn.
    fn replay_alike(&mut self, received: &Received, sent: [&Key; 2]) -> Option<HttpReply> {
        let can_record = self.tape.recorder.is_some();
        let is_like = |recorded: &Scrubbed| sent.iter().any(|sent| recorded.matches(sent, received, can_record));
        let mut alike = lock(self.tape.index.as_ref()?).alike(is_like, &self.groups);
        alike
            .sort_by_key(|(key, is_own)| (!is_own, self.played.get(&(received.package.clone(), key.clone())).copied()));
        alike.iter().find_map(|(key, _)| self.replay(&received.package, key))
    }

    fn miss(&self, key: &Key) -> HttpReply {
        let miss = match &self.tape.index {
            Some(index) => nearest::explain(key, &lock(index)),
            None => nearest::explain(key, &Index::default()),
        };
        self.tape.faults.complain(404, "replay_miss", &miss.message, miss.details)
    }
}

impl Session for Player {
    fn respond(&mut self, received: &Received, case: Option<&str>) -> HttpReply {
        let tape = Arc::clone(&self.tape);
        if let Some(refusal) = tape.faults.stop_bypass(received) {
            return refusal;
        }
        if case.is_some() {
            let message =
                "a request asked for a case, but this server has only recordings; cases come from `serve <package>`";
            return tape.faults.complain(400, "bad_case", message, json!({}));
        }
        let package = received.package.as_deref().unwrap_or_default();
        let target = tape.options.relative(&received.target, package);
        if tape.index.is_some()
            && let Some(reply) = self.replay(&received.package, &tape.matcher.key_of_received(received, &target))
        {
            return reply;
        }

        // Recordings are scrubbed, so a request with a secret in its query or body matches only once it is too.
        let mut request = received.to_request();
        request.path = target.into_owned();
        let mut scrubbed = request.clone();
        received.scrubber().with_fingerprints().scrub_request(&mut scrubbed);
        let (as_sent, key) = (tape.matcher.key(&request), tape.matcher.key(&scrubbed));
        let replayed = [&as_sent, &key].into_iter().find_map(|key| self.replay(&received.package, key));
        if let Some(reply) = replayed.or_else(|| self.replay_alike(received, [&key, &as_sent])) {
            return reply;
        }
        let Some(recorder) = &tape.recorder else {
            return health_check(received).unwrap_or_else(|| self.miss(&key));
        };
        if as_sent != key {
            *self.played.entry((received.package.clone(), as_sent.clone())).or_default() += 1;
        }
        let played = self.played.entry((received.package.clone(), key.clone())).or_default();
        *played += 1;
        let is_first = *played == 1;
        let package = if tape.options.packages.is_empty() { "" } else { package };
        let owner = Owner { package: package.to_owned(), group: self.groups[0].clone() };
        let slot = recorder.reserve([key, as_sent], owner, scrubbed.path, is_first);
        proxy::forward(&tape, recorder, received, request, slot)
    }

    fn queue(&mut self, _: Value) -> Result<(), String> {
        Err("this server has only recordings; only `serve <package>` takes queued replies".to_owned())
    }

    fn reset_for(&mut self, package: &str) {
        self.played.retain(|(own, _), _| own.as_deref() != Some(package));
    }
}
