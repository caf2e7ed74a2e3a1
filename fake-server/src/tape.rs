//! A folder of recordings as a server: replayed, recorded through a proxy, or both.

mod folder;
mod index;
mod matching;
mod nearest;
mod options;
mod proxy;
mod recorder;
mod shared;
mod summary;
mod upstream;

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use wireproof_recordings::Scrubber;

use self::index::Index;
use self::matching::{Key, Matcher};
pub use self::options::{Pace, TapeError, TapeOptions};
use self::recorder::Recorder;
use self::shared::SharedTape;
pub use self::summary::{Notice, Summary};
use crate::lock::lock;
use crate::{HttpReply, Received, Session};

/// Replays recordings, and records what an upstream server answers. Clones are the same tape.
#[derive(Clone)]
pub struct Tape(Arc<SharedTape>);

impl Tape {
    /// Reads the folders that `options` names. Nothing is sent or written yet.
    pub fn open(options: TapeOptions) -> Result<Self, TapeError> {
        let matcher = Matcher::new(&options.ignore)?;
        let recorder = Recorder::open(&options, &matcher)?;
        let index = options.replay.is_some().then(|| Index::read(&options, &matcher)).transpose()?.map(Mutex::new);
        Ok(Self(Arc::new(SharedTape { options, matcher, index, recorder, summary: Mutex::default() })))
    }

    /// A session for a [`crate::Router`], at the start of every run of repeated requests.
    pub fn session(&self, test: &str) -> Box<dyn Session> {
        Box::new(Player { tape: Arc::clone(&self.0), group: folder::group_of(test), played: HashMap::new() })
    }

    /// How many recordings it can replay.
    pub fn recordings(&self) -> usize {
        self.0.index.as_ref().map_or(0, |index| lock(index).len())
    }

    /// Gives exchanges under way two seconds to end, then writes those that were held, or discards them. They are
    /// discarded too if there was a fault. Call it while the server still runs, and not from its thread.
    pub fn finish(&self, keep: bool) -> Summary {
        if let Some(recorder) = &self.0.recorder {
            recorder.wait_until_idle(keep || !self.0.options.hold);
            let keep = keep && lock(&self.0.summary).faults == 0;
            for capture in recorder.take_held() {
                if keep { self.0.write(recorder, &capture) } else { lock(&self.0.summary).discarded += 1 }
            }
        }
        lock(&self.0.summary).clone()
    }
}

impl fmt::Debug for Tape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tape").finish_non_exhaustive()
    }
}

/// One prefix's place on the tape.
struct Player {
    tape: Arc<SharedTape>,
    group: String,
    /// How often each request has been answered.
    played: HashMap<Key, usize>,
}

impl Player {
    fn replay(&mut self, key: &Key) -> Option<HttpReply> {
        let index = lock(self.tape.index.as_ref()?);
        let (key, entries) = index.find(key, &self.group)?;
        let turn = self.played.entry(key.clone()).or_default();
        // The last of a run answers all later repeats, unless it failed and the upstream can be asked again.
        let last = || entries.last().filter(|entry| !(entry.failed && self.tape.recorder.is_some()));
        let entry = entries.get(*turn).or_else(last)?;
        *turn = (*turn + 1).min(entries.len());
        lock(&self.tape.summary).replayed += 1;
        Some(entry.reply.clone())
    }

    fn miss(&self, key: &Key) -> HttpReply {
        let miss = match &self.tape.index {
            Some(index) => nearest::explain(key, &lock(index)),
            None => nearest::explain(key, &Index::default()),
        };
        self.tape.complain(404, "replay_miss", &miss.message, miss.details)
    }
}

impl Session for Player {
    fn respond(&mut self, received: &Received, case: Option<&str>) -> HttpReply {
        let tape = Arc::clone(&self.tape);
        if !received.target.starts_with('/') {
            let host = received.target.parse::<http::Uri>().ok().and_then(|uri| uri.host().map(str::to_owned));
            let message = format!(
                "a client tried to reach {} in place of this server, and was stopped; give it this server's host \
                 as its base URL, or use --allow-bypass",
                host.as_deref().unwrap_or("another host")
            );
            return tape.complain(403, "bypass", &message, json!({ "host": host }));
        }
        if case.is_some() {
            let message =
                "a request asked for a case, but this server has recordings; cases come from `serve <package>`";
            return tape.complain(400, "bad_case", message, json!({}));
        }
        let target = tape.options.relative(&received.target);
        if tape.index.is_some()
            && let Some(reply) = self.replay(&tape.matcher.key_of_received(received, &target))
        {
            return reply;
        }

        // Recordings are scrubbed, so a request with a secret in its query or body matches only once it is too.
        let mut request = received.to_request();
        request.path = target.into_owned();
        let mut scrubbed = request.clone();
        Scrubber::default().scrub_request(&mut scrubbed);
        let key = tape.matcher.key(&scrubbed);
        if let Some(reply) = self.replay(&key) {
            return reply;
        }
        let Some(recorder) = &tape.recorder else { return self.miss(&key) };
        *self.played.entry(key.clone()).or_default() += 1;
        let slot = recorder.reserve(key, &self.group, &scrubbed.path);
        proxy::forward(&tape, recorder, received, request, slot)
    }

    fn queue(&mut self, _: Value) -> Result<(), String> {
        Err("this server has recordings; only `serve <package>` takes queued replies".to_owned())
    }
}
