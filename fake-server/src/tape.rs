//! A folder of recordings as a server: replayed, recorded through a proxy, or both.

mod accept;
mod folder;
mod index;
mod matching;
mod nearest;
mod options;
mod player;
mod proxy;
mod recorder;
mod shared;
mod stand_ins;
mod summary;
mod upstream;

use std::fmt;
use std::sync::{Arc, Mutex};

pub use self::accept::accept_set_aside;
use self::index::Index;
use self::matching::Matcher;
pub use self::options::{Pace, TapeError, TapeOptions};
use self::player::Player;
use self::recorder::Recorder;
use self::shared::SharedTape;
pub use self::summary::Summary;
use crate::lock::lock;
use crate::{Faults, Session};

/// Replays recordings, and records what an upstream server answers. Clones are the same tape.
#[derive(Clone)]
pub struct Tape(Arc<SharedTape>);

impl Tape {
    /// Reads the folders that `options` names. Nothing is sent or written yet.
    pub fn open(options: TapeOptions) -> Result<Self, TapeError> {
        let faults = Faults::new(options.on_notice.clone());
        Self::open_sharing(options, faults)
    }

    /// As [`open`](Self::open), for a server that has other faults too.
    #[doc(hidden)]
    pub fn open_sharing(options: TapeOptions, faults: Faults) -> Result<Self, TapeError> {
        let matcher = Matcher::new(&options)?;
        let recorder = Recorder::open(&options, &matcher)?;
        let index = options.replay.is_some().then(|| Index::read(&options, &matcher)).transpose()?.map(Mutex::new);
        Ok(Self(Arc::new(SharedTape { options, matcher, index, recorder, faults, summary: Mutex::default() })))
    }

    /// A session for a [`crate::Router`], at the start of every run of repeated requests.
    pub fn session(&self, test: &str) -> Box<dyn Session> {
        Box::new(Player::new(Arc::clone(&self.0), test))
    }

    /// How many recordings it can replay.
    pub fn recordings(&self) -> usize {
        self.0.index.as_ref().map_or(0, |index| lock(index).len())
    }

    /// Gives exchanges under way two seconds to end, then writes those that were held. Without `keep`, or after a
    /// fault, they are discarded or [set aside](TapeOptions::set_aside). Call it while the server still runs, and not
    /// from its thread.
    pub fn finish(&self, keep: bool) -> Summary {
        let tape = &self.0;
        if let Some(recorder) = &tape.recorder {
            recorder.wait_until_idle(keep || !tape.options.hold);
            let keep = keep && tape.faults.count() == 0;
            for capture in recorder.take_held() {
                if keep || tape.options.sets_aside {
                    tape.write(recorder, &capture, !keep);
                } else {
                    lock(&tape.summary).discarded += 1;
                }
            }
        }
        let unused = tape.unused().into_iter().map(|file| file.path).collect();
        Summary {
            unused,
            faults: tape.faults.count(),
            first_faults: tape.faults.first(),
            ..lock(&tape.summary).clone()
        }
    }

    /// Removes the recordings that no request has used, whichever test they were recorded for.
    pub fn prune(&self) -> Result<u64, TapeError> {
        let (options, unused) = (&self.0.options, self.0.unused());
        for file in &unused {
            let top = options.replay.iter().chain(&options.record).find(|top| file.path.starts_with(top));
            file.remove(top.unwrap_or(&file.path))?;
        }
        Ok(unused.len() as u64)
    }
}

impl fmt::Debug for Tape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tape").finish_non_exhaustive()
    }
}
