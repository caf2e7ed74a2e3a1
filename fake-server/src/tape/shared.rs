//! The recordings, the recorder and the counts of one tape.

use std::sync::Mutex;

use super::folder::File;
use super::index::{Entry, Index};
use super::matching::Matcher;
use super::recorder::{Capture, Recorder};
use super::{Summary, TapeOptions};
use crate::lock::lock;
use crate::{Faults, Notice};

/// What all sessions of a tape share.
pub(super) struct SharedTape {
    pub options: TapeOptions,
    pub matcher: Matcher,
    /// What is replayed. None when everything is recorded anew.
    pub index: Option<Mutex<Index>>,
    pub recorder: Option<Recorder>,
    pub faults: Faults,
    pub summary: Mutex<Summary>,
}

impl SharedTape {
    pub fn write(&self, recorder: &Recorder, capture: &Capture, is_aside: bool) {
        let path = match recorder.write(capture, is_aside) {
            Ok(path) => path,
            Err(message) => return self.faults.add(&message),
        };
        // Every recording loses its headers' keys, but few lose anything that a test would notice.
        let in_bodies = capture.removed.iter().filter(|removed| removed.place.ends_with("body"));
        let noticeable = in_bodies.filter(|removed| removed.kind == "key" || removed.place.starts_with("response"));
        let said = Vec::from_iter(noticeable.map(ToString::to_string));
        if !said.is_empty() {
            self.options.notify(&Notice::Scrubbed(format!("removed from {}: {}", path.display(), said.join(", "))));
        }
        if is_aside {
            lock(&self.summary).set_aside += 1;
        } else {
            lock(&self.summary).saved += 1;
            self.options.notify(&Notice::Saved(path));
        }
    }

    /// Keeps a finished exchange: on disk or held, and for replay.
    pub fn keep(&self, capture: Capture) {
        let Some(recorder) = &self.recorder else { return };
        if let Some(index) = &self.index
            && let Ok(entry) = Entry::new(recorder.path_of(&capture.slot), &capture.recording, self.options.pace)
        {
            lock(index).insert(capture.slot.as_sent.clone(), &capture.slot.owner, entry);
        }
        if self.options.hold { recorder.hold(capture) } else { self.write(recorder, &capture, false) }
    }

    /// The recordings that were there at the start, and that no request has used or replaced, though one could.
    pub fn unused(&self) -> Vec<File> {
        let mut unused = match &self.index {
            Some(index) => lock(index).unused(),
            None => self.recorder.as_ref().map(Recorder::not_replaced).unwrap_or_default(),
        };
        unused.retain(|file| self.options.serves(&file.owner.package) && file.is_unchanged());
        unused.sort_by(|one, other| one.path.cmp(&other.path));
        unused
    }
}
