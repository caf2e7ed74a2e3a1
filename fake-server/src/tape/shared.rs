//! The recordings, the recorder and the counts of one tape.

use std::sync::Mutex;

use serde_json::Value;

use super::index::{Entry, Index};
use super::matching::Matcher;
use super::recorder::{Capture, Recorder};
use super::{Notice, Summary, TapeOptions};
use crate::HttpReply;
use crate::lock::lock;

/// How many faults a [`Summary`] spells out.
const MAX_FAULTS_KEPT: usize = 20;

/// What all sessions of a tape share.
pub(super) struct SharedTape {
    pub options: TapeOptions,
    pub matcher: Matcher,
    /// What is replayed. None when everything is recorded anew.
    pub index: Option<Mutex<Index>>,
    pub recorder: Option<Recorder>,
    pub summary: Mutex<Summary>,
}

impl SharedTape {
    fn notify(&self, notice: &Notice) {
        self.options.on_notice.iter().for_each(|listener| listener(notice));
    }

    pub fn fault(&self, message: &str) {
        let mut summary = lock(&self.summary);
        summary.faults += 1;
        if summary.first_faults.len() < MAX_FAULTS_KEPT {
            summary.first_faults.push(message.to_owned());
        }
        drop(summary);
        self.notify(&Notice::Fault(message.to_owned()));
    }

    pub fn complain(&self, status: u16, code: &str, message: &str, details: Value) -> HttpReply {
        self.fault(message);
        HttpReply::detailed_complaint(status, code, message, details)
    }

    pub fn write(&self, recorder: &Recorder, capture: &Capture) {
        match recorder.write(capture) {
            Ok(()) => {
                lock(&self.summary).saved += 1;
                self.notify(&Notice::Saved(capture.slot.path.clone()));
            }
            Err(message) => self.fault(&message),
        }
    }

    /// Keeps a finished exchange: on disk or held, and for replay.
    pub fn keep(&self, capture: Capture) {
        let Some(recorder) = &self.recorder else { return };
        if let Some(index) = &self.index
            && let Ok(entry) = Entry::new(capture.slot.path.clone(), &capture.recording, self.options.pace)
        {
            lock(index).insert(capture.slot.key.clone(), &capture.slot.group, entry);
        }
        if self.options.hold { recorder.hold(capture) } else { self.write(recorder, &capture) }
    }
}
