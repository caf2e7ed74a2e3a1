//! Where each new recording goes, and when.

use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use wireproof_plumbing::check_writable;
use wireproof_recordings::{Recording, Removed, Scrubber};

use super::folder::{self, File, Owner, SET_ASIDE};
use super::matching::{Key, Matcher};
use super::upstream::Upstream;
use super::{TapeError, TapeOptions};
use crate::Gate;
use crate::lock::lock;

/// How long exchanges under way may go on once the tape is finishing.
const GRACE: Duration = Duration::from_secs(2);

/// The file that an exchange will be written to. It is chosen as the request arrives, so that repeats keep their order.
pub(super) struct Slot {
    pub(super) key: Key,
    /// The key before scrubbing, which tells two weak passwords apart. It is never shown or written.
    pub(super) as_sent: Key,
    pub(super) owner: Owner,
    /// The request's scrubbed target, for the file's name.
    target: String,
    number: u64,
    /// How many slots were reserved before it.
    arrival: u64,
    /// The earlier recording whose name it takes, so that version control shows a change and not a new file.
    replaced: Option<File>,
}

/// A scrubbed exchange.
pub(super) struct Capture {
    pub(super) slot: Slot,
    pub(super) recording: Recording,
    pub(super) removed: Vec<Removed>,
}

/// An earlier run's recordings of one request.
#[derive(Default)]
struct Earlier {
    /// Those whose names no new recording has taken.
    unclaimed: VecDeque<File>,
    /// Files to remove once there is a new recording: they would be replayed in its place, or after it.
    stale: Vec<File>,
    /// Those that a failed run set aside. Any new recording makes them needless.
    set_aside: Vec<File>,
}

#[derive(Default)]
struct Files {
    last_number: u64,
    earlier: HashMap<(Key, Owner), Earlier>,
    held: Vec<Capture>,
    arrivals: u64,
    /// When each request was first made in its test's latest attempt.
    attempt_starts: HashMap<(Key, Owner), u64>,
}

impl Files {
    fn next_number(&mut self) -> u64 {
        self.last_number = self.last_number.wrapping_add(1);
        self.last_number
    }
}

pub(super) struct Recorder {
    /// By package. The name is empty unless there are several.
    pub(super) upstreams: HashMap<String, Upstream>,
    /// Opens when exchanges under way must be cut short.
    pub(super) stopping: Gate,
    folder: PathBuf,
    files: Mutex<Files>,
    under_way: Arc<(Mutex<usize>, Condvar)>,
}

impl Recorder {
    pub(super) fn open(options: &TapeOptions, matcher: &Matcher) -> Result<Option<Self>, TapeError> {
        let Some(folder) = &options.record else { return Ok(None) };
        let only = options.upstream.iter().map(|url| (String::new(), url, &options.base_path));
        let several =
            options.packages.iter().filter_map(|own| Some((own.name.clone(), own.upstream.as_ref()?, &own.base_path)));
        let mut upstreams = HashMap::new();
        for (name, url, base_path) in only.chain(several) {
            upstreams.insert(name, Upstream::new(url, base_path, options.ca_file.as_deref())?);
        }
        std::fs::create_dir_all(folder).map_err(TapeError::io("make the folder", folder))?;
        // Together with a replay, it may never have to write.
        if options.replay.is_none() {
            check_writable(folder).map_err(TapeError::io("write in", folder))?;
        }

        let mut files = Files::default();
        let aside = Some(folder.join(SET_ASIDE)).filter(|aside| aside.is_dir());
        let aside = aside.map(|aside| folder::list(&aside)).transpose()?.unwrap_or_default().recordings;
        let kept = folder::list(folder)?.recordings;
        for (file, is_aside) in
            kept.into_iter().map(|file| (file, false)).chain(aside.into_iter().map(|file| (file, true)))
        {
            let Some(number) = file.number else { continue };
            files.last_number = files.last_number.max(number);
            if options.replay.is_some() && !is_aside {
                continue;
            }
            let mut recording = file.read()?;
            if folder::is_replaceable(&recording) {
                // An older release may have left in it what is scrubbed today.
                Scrubber::default().with_fingerprints().scrub_request(&mut recording.request);
                let key = matcher.key(&recording.request).whatever_its_keys();
                let earlier = files.earlier.entry((key, file.owner.clone())).or_default();
                if is_aside {
                    earlier.set_aside.push(file);
                } else {
                    earlier.unclaimed.push_back(file.clone());
                    earlier.stale.push(file);
                }
            }
        }
        let (stopping, under_way) = Default::default();
        Ok(Some(Self { upstreams, stopping, folder: folder.clone(), files: Mutex::new(files), under_way }))
    }

    /// `is_first` says that the test hasn't made this request since it started, or started afresh.
    pub(super) fn reserve(&self, [key, as_sent]: [Key; 2], owner: Owner, target: String, is_first: bool) -> Slot {
        let mut files = lock(&self.files);
        let arrival = files.arrivals;
        files.arrivals += 1;
        if is_first {
            files.attempt_starts.insert((key.clone(), owner.clone()), arrival);
        }
        let earlier = files.earlier.get_mut(&(key.whatever_its_keys(), owner.clone()));
        let replaced = earlier.and_then(|earlier| earlier.unclaimed.pop_front());
        let number = replaced.as_ref().and_then(|file| file.number).unwrap_or_else(|| files.next_number());
        Slot { key, as_sent, owner, target, number, arrival, replaced }
    }

    /// Where a slot's file will be, unless another recorder takes that name first.
    pub(super) fn path_of(&self, slot: &Slot) -> PathBuf {
        slot.replaced.as_ref().map_or_else(|| self.numbered(slot, slot.number), |file| file.path.clone())
    }

    fn numbered(&self, slot: &Slot, number: u64) -> PathBuf {
        slot.owner.folder(&self.folder).join(folder::file_name(number, &slot.target, &slot.key))
    }

    /// Writes an exchange among the recordings, or aside, and gives its path. It never writes over, or removes, what
    /// another recorder has written since this one started.
    pub(super) fn write(&self, Capture { slot, recording, .. }: &Capture, is_aside: bool) -> Result<PathBuf, String> {
        let mut files = lock(&self.files);
        let earlier = files.earlier.get_mut(&(slot.key.whatever_its_keys(), slot.owner.clone()));
        let (set_aside, stale) = earlier
            .map(|earlier| {
                (
                    std::mem::take(&mut earlier.set_aside),
                    if is_aside { vec![] } else { std::mem::take(&mut earlier.stale) },
                )
            })
            .unwrap_or_default();
        let remove = |earlier: Vec<File>| {
            earlier.iter().try_for_each(|file| file.remove(&self.folder)).map_err(|error| error.to_string())
        };
        remove(set_aside)?;

        let placed = |path: PathBuf| match path.strip_prefix(&self.folder) {
            Ok(below) if is_aside => self.folder.join(SET_ASIDE).join(below),
            _ => path,
        };
        let mut path = placed(self.path_of(slot));
        if !is_aside && slot.replaced.as_ref().is_some_and(File::is_unchanged) {
            recording.write(&path).map_err(|error| error.to_string())?;
        } else {
            while !recording.write_new(&path).map_err(|error| error.to_string())? {
                path = placed(self.numbered(slot, files.next_number()));
            }
        }
        remove(stale.into_iter().filter(|file| file.path != path).collect())?;
        Ok(path)
    }

    /// The earlier recordings that this run, which records everything anew, made no request for.
    pub(super) fn not_replaced(&self) -> Vec<File> {
        lock(&self.files).earlier.values().flat_map(|earlier| earlier.stale.iter().cloned()).collect()
    }

    pub(super) fn hold(&self, capture: Capture) {
        lock(&self.files).held.push(capture);
    }

    /// Without an earlier attempt's answers to the same requests: a replay would start at those, and fail as it did.
    pub(super) fn take_held(&self) -> Vec<Capture> {
        let mut files = lock(&self.files);
        let mut held = std::mem::take(&mut files.held);
        held.retain(|Capture { slot, .. }| {
            files.attempt_starts.get(&(slot.key.clone(), slot.owner.clone())).is_none_or(|start| slot.arrival >= *start)
        });
        held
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
