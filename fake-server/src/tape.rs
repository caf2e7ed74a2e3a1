//! A folder of recordings as a server: replayed, recorded through a proxy, or both.

mod folder;
mod index;
mod matching;
mod nearest;
mod options;
mod proxy;
mod recorder;
mod upstream;

use std::collections::HashMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use wireproof_recordings::Scrubber;

use self::index::{Entry, Index};
use self::matching::{Key, Matcher};
pub use self::options::{Pace, TapeError, TapeOptions};
use self::recorder::Recorder;
use crate::{Received, Reply, Session, lock};

/// How many faults a [`Summary`] spells out.
const MAX_FAULTS_KEPT: usize = 20;

/// Something that a user should hear of as it happens.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// A request was neither replayed nor recorded. The text says why.
    Fault(String),
    /// This file was written.
    Saved(PathBuf),
}

/// What a [`Tape`] has done.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// Requests answered from a recording.
    pub replayed: u64,
    /// Exchanges written to files.
    pub saved: u64,
    /// Exchanges that were held, and then thrown away.
    pub discarded: u64,
    /// Requests that were neither replayed nor recorded: misses, and failures to reach the upstream or to write.
    pub faults: u64,
    /// The first of those, in words.
    pub first_faults: Vec<String>,
}

/// Replays recordings, and records what an upstream server answers. Clones are the same tape.
#[derive(Clone)]
pub struct Tape(Arc<Deck>);

struct Deck {
    options: TapeOptions,
    matcher: Matcher,
    /// What is replayed. None when everything is recorded anew.
    index: Option<Mutex<Index>>,
    recorder: Option<Recorder>,
    summary: Mutex<Summary>,
}

impl Tape {
    /// Reads the folders that `options` names. Nothing is sent or written yet.
    pub fn open(options: TapeOptions) -> Result<Self, TapeError> {
        let matcher = Matcher::new(&options.ignore)?;
        let recorder = Recorder::open(&options, &matcher)?;
        let index = options.replay.is_some().then(|| Index::read(&options, &matcher)).transpose()?.map(Mutex::new);
        Ok(Self(Arc::new(Deck { options, matcher, index, recorder, summary: Mutex::default() })))
    }

    /// A session for a [`crate::Router`], at the start of every run of repeated requests.
    pub fn session(&self, test: &str) -> Box<dyn Session> {
        Box::new(Player { deck: Arc::clone(&self.0), group: folder::group_of(test), played: HashMap::new() })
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
            for take in recorder.take_held() {
                if keep { self.0.write(recorder, &take) } else { lock(&self.0.summary).discarded += 1 }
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

impl Deck {
    fn notify(&self, notice: &Notice) {
        self.options.on_notice.iter().for_each(|listener| listener(notice));
    }

    fn fault(&self, message: &str) {
        let mut summary = lock(&self.summary);
        summary.faults += 1;
        if summary.first_faults.len() < MAX_FAULTS_KEPT {
            summary.first_faults.push(message.to_owned());
        }
        drop(summary);
        self.notify(&Notice::Fault(message.to_owned()));
    }

    fn complain(&self, status: u16, code: &str, message: &str, details: Value) -> Reply {
        self.fault(message);
        Reply::detailed_complaint(status, code, message, details)
    }

    fn write(&self, recorder: &Recorder, take: &recorder::Take) {
        match recorder.write(take) {
            Ok(()) => {
                lock(&self.summary).saved += 1;
                self.notify(&Notice::Saved(take.slot.path.clone()));
            }
            Err(message) => self.fault(&message),
        }
    }

    /// Keeps a finished exchange: on disk or held, and for replay.
    fn keep(&self, take: recorder::Take) {
        let Some(recorder) = &self.recorder else { return };
        if let Some(index) = &self.index
            && let Ok(entry) = Entry::new(take.slot.path.clone(), &take.recording, self.options.pace)
        {
            lock(index).insert(take.slot.key.clone(), &take.slot.group, entry);
        }
        if self.options.hold { recorder.hold(take) } else { self.write(recorder, &take) }
    }
}

/// One prefix's place on the tape.
struct Player {
    deck: Arc<Deck>,
    group: String,
    /// How often each request has been answered.
    played: HashMap<Key, usize>,
}

impl Player {
    fn replay(&mut self, key: &Key) -> Option<Reply> {
        let index = lock(self.deck.index.as_ref()?);
        let (key, entries) = index.find(key, &self.group)?;
        let turn = self.played.entry(key.clone()).or_default();
        // The last of a run answers all later repeats, unless it failed and the upstream can be asked again.
        let last = || entries.last().filter(|entry| !(entry.failed && self.deck.recorder.is_some()));
        let entry = entries.get(*turn).or_else(last)?;
        *turn = (*turn + 1).min(entries.len());
        lock(&self.deck.summary).replayed += 1;
        Some(entry.reply.clone())
    }

    fn miss(&self, key: &Key) -> Reply {
        let miss = match &self.deck.index {
            Some(index) => nearest::explain(key, &lock(index)),
            None => nearest::explain(key, &Index::default()),
        };
        self.deck.complain(404, "replay_miss", &miss.message, miss.details)
    }
}

impl Session for Player {
    fn respond(&mut self, received: &Received, case: Option<&str>) -> Reply {
        let deck = Arc::clone(&self.deck);
        if !received.target.starts_with('/') {
            let host = received.target.parse::<http::Uri>().ok().and_then(|uri| uri.host().map(str::to_owned));
            let message = format!(
                "a client tried to reach {} in place of this server, and was stopped; give it this server's host \
                 as its base URL, or use --allow-bypass",
                host.as_deref().unwrap_or("another host")
            );
            return deck.complain(403, "bypass", &message, json!({ "host": host }));
        }
        if case.is_some() {
            let message =
                "a request asked for a case, but this server has recordings; cases come from `serve <package>`";
            return deck.complain(400, "bad_case", message, json!({}));
        }
        let target = deck.options.relative(&received.target);
        if deck.index.is_some()
            && let Some(reply) = self.replay(&deck.matcher.key_of_received(received, &target))
        {
            return reply;
        }

        // Recordings are scrubbed, so a request with a secret in its query or body matches only once it is too.
        let mut request = received.to_request();
        request.path = target.into_owned();
        let mut scrubbed = request.clone();
        Scrubber::default().scrub_request(&mut scrubbed);
        let key = deck.matcher.key(&scrubbed);
        if let Some(reply) = self.replay(&key) {
            return reply;
        }
        let Some(recorder) = &deck.recorder else { return self.miss(&key) };
        *self.played.entry(key.clone()).or_default() += 1;
        let slot = recorder.reserve(key, &self.group, &scrubbed.path);
        proxy::forward(&deck, recorder, received, request, slot)
    }

    fn queue(&mut self, _: Value) -> Result<(), String> {
        Err("this server has recordings; only `serve <package>` takes queued replies".to_owned())
    }
}
