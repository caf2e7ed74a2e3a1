//! Recordings by request, ready to send.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use wireproof_recordings::cassettes::Cassette;
use wireproof_recordings::{self as recordings, Recording, Scrubber};

use super::folder::{self, File, Owner};
use super::matching::{Key, Matcher};
use super::stand_ins::Scrubbed;
use super::{Pace, TapeError, TapeOptions, upstream};
use crate::{End, HttpReply, Notice};

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) path: PathBuf,
    pub(super) reply: HttpReply,
    /// An error or a broken stream, which asking again may mend.
    pub(super) failed: bool,
    /// Its position among the index's files, if it is one of them.
    pub(super) file: Option<usize>,
}

impl Entry {
    pub(super) fn new(path: PathBuf, recording: &Recording, pace: Pace) -> Result<Self, recordings::Error> {
        let response = &recording.response;
        let model = recording.call.iter().chain(&recording.request.body).find_map(|json| json.get("model")?.as_str());
        let mut reply = HttpReply::new(response.status);
        let headers = response.headers.iter().filter(|(name, _)| upstream::is_passed_to_client(name));
        reply.headers.extend(headers.map(|(name, value)| (name.clone(), value.clone())));
        let chunks = response.wire_chunks(model.unwrap_or("model"))?;
        for (index, (bytes, chunk)) in chunks.into_iter().zip(&response.chunks).enumerate() {
            let wait = match pace {
                Pace::Recorded => Duration::from_millis(chunk.after_ms.unwrap_or(0)),
                Pace::Every(gap) if index > 0 => gap,
                _ => Duration::ZERO,
            };
            // Even a pause of no time gives each chunk a write of its own.
            if index > 0 || !wait.is_zero() {
                reply = reply.pause(wait);
            }
            reply = reply.send(bytes);
        }
        reply.steps.shrink_to_fit();
        let aborted = response.end == recordings::End::Aborted;
        let failed = aborted || matches!(response.status, 401 | 403 | 408 | 409 | 429 | 500..);
        let reply = reply.end(if aborted { End::Abort } else { End::Complete }).answered_by("recording");
        Ok(Self { path, reply, failed, file: None })
    }
}

/// The answers to one request that one test got, in order.
struct Run {
    owner: Owner,
    entries: Vec<Entry>,
}

#[derive(Default)]
pub(super) struct Index {
    /// Each request's runs, in the order of their groups.
    runs: HashMap<Key, Vec<Run>>,
    /// The requests that were read with stand-ins in them, in order.
    scrubbed: Vec<Scrubbed>,
    len: usize,
    /// The recordings that were there at the start, and whether each has answered a request.
    files: Vec<(File, bool)>,
}

impl Index {
    /// Reads the folder to replay, and the folder to record into, whose files are then not missing either.
    pub(super) fn read(options: &TapeOptions, matcher: &Matcher) -> Result<Self, TapeError> {
        let mut folders = Vec::from_iter(options.replay.iter().chain(&options.record));
        folders.dedup_by_key(|folder| folder.canonicalize().ok());
        let mut index = Self::default();
        for folder in folders {
            let listing = folder::list(folder)?;
            for file in listing.recordings {
                match file.read() {
                    Ok(recording) => index.add_file(file, &recording, options, matcher)?,
                    // A cassette may be JSON too.
                    Err(error) => {
                        let cassette = Cassette::read(&file.path).map_err(|_| error)?;
                        index.add_cassette(&file.path, cassette, options, matcher);
                    }
                }
            }
            for path in listing.cassettes {
                match Cassette::read(&path) {
                    Ok(cassette) => index.add_cassette(&path, cassette, options, matcher),
                    Err(error) => skip(&path, &error.message, options),
                }
            }
        }
        Ok(index)
    }

    fn add_file(
        &mut self,
        file: File,
        recording: &Recording,
        options: &TapeOptions,
        matcher: &Matcher,
    ) -> Result<(), TapeError> {
        let entry = Entry::new(file.path.clone(), recording, options.pace);
        let entry = entry.map_err(|source| TapeError::Recording { path: file.path.clone(), source })?;
        let key = matcher.key(&recording.request);
        self.note_stand_ins(&key, recording);
        self.insert(key, &file.owner, Entry { file: Some(self.files.len()), ..entry });
        self.files.push((file, false));
        Ok(())
    }

    /// A cassette is taken for the recordings of the test that it is named after.
    fn add_cassette(&mut self, path: &Path, cassette: Cassette, options: &TapeOptions, matcher: &Matcher) {
        let group = folder::group_of(&path.file_stem().unwrap_or_default().to_string_lossy());
        let owner = Owner { group, ..Owner::default() };
        for exchange in cassette.entries {
            let added = exchange.and_then(|exchange| {
                let mut recording = exchange.to_recording();
                recording.response.framing = recording.response.apparent_framing();
                recording.response.infer_content_type();
                Scrubber::default().with_fingerprints().scrub(&mut recording);
                let entry = Entry::new(path.to_owned(), &recording, options.pace).map_err(|error| error.message)?;
                // A cassette doesn't say where its base URL ended, so every end of its path stands for it.
                let target = std::mem::take(&mut recording.request.path);
                for (start, _) in target.split('?').next().unwrap_or_default().match_indices('/') {
                    recording.request.path = target.split_at(start).1.to_owned();
                    let key = matcher.key(&recording.request);
                    self.note_stand_ins(&key, &recording);
                    self.add_to_run(key, &owner, entry.clone());
                }
                Ok(())
            });
            match added {
                Ok(()) => self.len += 1,
                Err(why) => skip(path, &format!("one exchange: {why}"), options),
            }
        }
    }

    fn note_stand_ins(&mut self, key: &Key, recording: &Recording) {
        if !self.runs.contains_key(key) {
            self.scrubbed.extend(Scrubbed::new(key, recording.format));
        }
    }

    /// The scrubbed requests that `is_like` accepts, each with whether it was recorded for one of `groups`.
    pub(super) fn alike(&self, is_like: impl Fn(&Scrubbed) -> bool, groups: &[String]) -> Vec<(Key, bool)> {
        let is_own = |key| self.runs.get(key).into_iter().flatten().any(|run| groups.contains(&run.owner.group));
        self.scrubbed.iter().filter(|one| is_like(one)).map(|one| (one.key.clone(), is_own(&one.key))).collect()
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn insert(&mut self, key: Key, owner: &Owner, entry: Entry) {
        self.len += 1;
        self.add_to_run(key, owner, entry);
    }

    fn add_to_run(&mut self, key: Key, owner: &Owner, entry: Entry) {
        let runs = self.runs.entry(key).or_insert_with(|| Vec::with_capacity(1));
        let place = runs.partition_point(|run| (&run.owner.group, &run.owner.package) < (&owner.group, &owner.package));
        match runs.get_mut(place).filter(|run| run.owner == *owner) {
            Some(run) => run.entries.push(entry),
            None => runs.insert(place, Run { owner: owner.clone(), entries: vec![entry] }),
        }
    }

    /// A test's own answers to a request, from the first of its `groups` that has any; failing that, those at the top,
    /// or the first other group's. Another package's are never taken.
    pub(super) fn find(&self, key: &Key, package: &str, groups: &[String]) -> Option<&[Entry]> {
        let is_shared = |run: &Run| run.owner.package.is_empty();
        let runs = self
            .runs
            .get(key)?
            .iter()
            .filter(|run| is_shared(run) || package.is_empty() || run.owner.package == package);
        let rank =
            |run: &&Run| (groups.iter().position(|own| *own == run.owner.group).unwrap_or(usize::MAX), is_shared(run));
        runs.min_by_key(rank).map(|run| &run.entries[..])
    }

    /// Notes that an entry has answered a request, whichever test it was recorded for.
    pub(super) fn mark_used(&mut self, file: Option<usize>) {
        if let Some((_, is_used)) = file.and_then(|position| self.files.get_mut(position)) {
            *is_used = true;
        }
    }

    pub(super) fn unused(&self) -> Vec<File> {
        self.files.iter().filter(|(_, is_used)| !is_used).map(|(file, _)| file.clone()).collect()
    }

    /// Each distinct request, with one of its recordings.
    pub(super) fn iter(&self) -> impl Iterator<Item = (&Key, &Entry)> {
        self.runs.iter().filter_map(|(key, runs)| Some((key, runs.first()?.entries.first()?)))
    }
}

fn skip(path: &Path, why: &str, options: &TapeOptions) {
    options.notify(&Notice::Skipped(format!("{} isn't replayed: {why}", path.display())));
}
