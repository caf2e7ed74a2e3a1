//! Where each new recording goes, and when.

use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use wireproof_recordings::{Origin, Recording};

use super::matching::{Key, Matcher};
use super::upstream::Upstream;
use super::{TapeError, TapeOptions, folder};
use crate::Gate;
use crate::lock::lock;

/// How long exchanges under way may go on once the tape is finishing.
const GRACE: Duration = Duration::from_secs(2);

/// The file that an exchange will be written to. It is chosen as the request arrives, so that repeats keep their order.
pub(super) struct Slot {
    pub(super) key: Key,
    pub(super) group: String,
    pub(super) path: PathBuf,
}

/// A scrubbed exchange.
pub(super) struct Capture {
    pub(super) slot: Slot,
    pub(super) recording: Recording,
}

/// An earlier run's recordings of one request.
#[derive(Default)]
struct Earlier {
    /// Names for this run to use again, so that version control shows a change and not a new file.
    unclaimed: VecDeque<PathBuf>,
    /// Files to remove once there is a new recording: they would be replayed in its place, or after it.
    stale: Vec<PathBuf>,
}

#[derive(Default)]
struct Files {
    last_number: u64,
    earlier: HashMap<(Key, String), Earlier>,
    held: Vec<Capture>,
}

pub(super) struct Recorder {
    pub(super) upstream: Upstream,
    /// Opens when exchanges under way must be cut short.
    pub(super) stopping: Gate,
    folder: PathBuf,
    files: Mutex<Files>,
    under_way: Arc<(Mutex<usize>, Condvar)>,
}

impl Recorder {
    pub(super) fn open(options: &TapeOptions, matcher: &Matcher) -> Result<Option<Self>, TapeError> {
        let Some((folder, url)) = &options.record else { return Ok(None) };
        let upstream = Upstream::new(url, &options.base_path, options.ca_file.as_deref())?;
        std::fs::create_dir_all(folder).map_err(TapeError::io("make the folder", folder))?;
        let mut files = Files::default();
        for file in folder::list(folder)? {
            let Some(number) = file.number else { continue };
            files.last_number = files.last_number.max(number);
            if options.replay.is_some() {
                continue;
            }
            // Only what a recorder wrote, and nobody has added to, is ever replaced.
            let recording = file.read()?;
            if recording.origin == Origin::Recorded && recording.operation.is_none() && recording.expect.is_none() {
                let earlier = files.earlier.entry((matcher.key(&recording.request), file.group)).or_default();
                earlier.unclaimed.push_back(file.path.clone());
                earlier.stale.push(file.path);
            }
        }
        let (stopping, under_way) = Default::default();
        Ok(Some(Self { upstream, stopping, folder: folder.clone(), files: Mutex::new(files), under_way }))
    }

    pub(super) fn reserve(&self, key: Key, group: &str, target: &str) -> Slot {
        let mut files = lock(&self.files);
        let earlier = files.earlier.get_mut(&(key.clone(), group.to_owned()));
        let path = earlier.and_then(|earlier| earlier.unclaimed.pop_front()).unwrap_or_else(|| {
            files.last_number = files.last_number.saturating_add(1);
            self.folder.join(group).join(folder::file_name(files.last_number, target, &key))
        });
        Slot { key, group: group.to_owned(), path }
    }

    pub(super) fn write(&self, Capture { slot, recording }: &Capture) -> Result<(), String> {
        let mut files = lock(&self.files);
        recording.write(&slot.path).map_err(|error| error.to_string())?;
        let earlier = files.earlier.get_mut(&(slot.key.clone(), slot.group.clone()));
        let stale = earlier.map(|earlier| std::mem::take(&mut earlier.stale)).unwrap_or_default();
        stale.iter().filter(|path| **path != slot.path).try_for_each(|path| match std::fs::remove_file(path) {
            Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
                Err(format!("can't remove {}, which a new recording replaces: {error}", path.display()))
            }
            _ => Ok(()),
        })
    }

    pub(super) fn hold(&self, capture: Capture) {
        lock(&self.files).held.push(capture);
    }

    pub(super) fn take_held(&self) -> Vec<Capture> {
        std::mem::take(&mut lock(&self.files).held)
    }

    /// Counts an exchange as under way until the result is dropped.
    pub(super) fn begin(&self) -> UnderWay {
        *lock(&self.under_way.0) += 1;
        UnderWay(Arc::clone(&self.under_way))
    }

    pub(super) fn wait_until_idle(&self, patient: bool) {
        let (count, changed) = &*self.under_way;
        drop(changed.wait_timeout_while(lock(count), if patient { GRACE } else { Duration::ZERO }, |count| *count > 0));
        self.stopping.open();
        drop(changed.wait_while(lock(count), |count| *count > 0));
    }
}

pub(super) struct UnderWay(Arc<(Mutex<usize>, Condvar)>);

impl Drop for UnderWay {
    fn drop(&mut self) {
        let (count, changed) = &*self.0;
        *lock(count) -= 1;
        changed.notify_all();
    }
}
