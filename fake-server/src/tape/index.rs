//! Recordings by request, ready to send.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use wireproof_recordings::{self as recordings, Recording};

use super::matching::{Key, Matcher};
use super::{Pace, TapeError, TapeOptions, folder, upstream};
use crate::{End, HttpReply};

pub(super) struct Entry {
    pub(super) path: PathBuf,
    pub(super) reply: HttpReply,
    /// An error or a broken stream, which asking again may mend.
    pub(super) failed: bool,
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
        Ok(Self { path, reply: reply.end(if aborted { End::Abort } else { End::Complete }), failed })
    }
}

/// The answers to one request that one test got, in order.
struct Run {
    group: String,
    entries: Vec<Entry>,
}

#[derive(Default)]
pub(super) struct Index {
    runs: HashMap<Key, Vec<Run>>,
    len: usize,
}

impl Index {
    /// Reads the folder to replay, and the folder to record into, whose files are then not missing either.
    pub(super) fn read(options: &TapeOptions, matcher: &Matcher) -> Result<Self, TapeError> {
        let mut folders = Vec::from_iter(options.replay.iter().chain(options.record.iter().map(|(folder, _)| folder)));
        folders.dedup_by_key(|folder| folder.canonicalize().ok());
        let mut index = Self::default();
        for folder in folders {
            for file in folder::list(folder)? {
                let recording = file.read()?;
                let entry = Entry::new(file.path.clone(), &recording, options.pace);
                let entry = entry.map_err(|source| TapeError::Recording { path: file.path, source })?;
                index.insert(matcher.key(&recording.request), &file.group, entry);
            }
        }
        Ok(index)
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn insert(&mut self, key: Key, group: &str, entry: Entry) {
        self.len += 1;
        let runs = self.runs.entry(key).or_insert_with(|| Vec::with_capacity(1));
        let place = runs.partition_point(|run| run.group.as_str() < group);
        match runs.get_mut(place).filter(|run| run.group == group) {
            Some(run) => run.entries.push(entry),
            None => runs.insert(place, Run { group: group.to_owned(), entries: vec![entry] }),
        }
    }

    /// The group's own answers to a request; failing that, those at the top, or the first other group's.
    pub(super) fn find(&self, key: &Key, group: &str) -> Option<(&Key, &[Entry])> {
        let (key, runs) = self.runs.get_key_value(key)?;
        let run = runs.get(runs.binary_search_by(|run| run.group.as_str().cmp(group)).unwrap_or(0))?;
        Some((key, &run.entries))
    }

    /// Each distinct request, with one of its recordings.
    pub(super) fn iter(&self) -> impl Iterator<Item = (&Key, &Entry)> {
        self.runs.iter().filter_map(|(key, runs)| Some((key, runs.first()?.entries.first()?)))
    }
}
