//! What all prefixes of a server share.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::Value;
use wireproof_fake_server::{Faults, Received};
use wireproof_mapping::{Error, Result, codes};

use super::scripted_reply::ScriptedReply;
use super::{cases, queued, replies_file};
use crate::Stage;

/// How a stand-in is to answer.
#[derive(Debug, Clone, Default)]
pub struct Setup {
    /// The reply when no other is scripted: a case's name, or a reply as a test would queue it.
    pub standing: Option<Value>,
    /// Files of replies that are never used up.
    pub replies_files: Vec<PathBuf>,
    /// The wait between a stream's chunks.
    pub pace: Option<Duration>,
    /// Whether a request without a scripted reply is a fault.
    pub is_strict: bool,
    /// Whether a request for another host is a fault.
    pub is_guarded: bool,
    /// Where faults are counted.
    pub faults: Faults,
}

#[derive(Debug)]
pub(super) struct Shared {
    /// Each package's name and stage.
    pub stages: Vec<(String, Stage)>,
    pub standing: Option<ScriptedReply>,
    /// The replies from files, in the order in which they are tried.
    pub rules: Vec<ScriptedReply>,
    pub setup: Setup,
}

impl Shared {
    pub fn new(stages: Vec<(String, Stage)>, setup: Setup) -> Result<Self> {
        let wrong = |why: String| Error::new(codes::SERVE_BAD_REPLY, why);
        let standing = match setup.standing.clone() {
            None => None,
            Some(Value::String(case)) => Some(cases::named(&case)?),
            Some(reply) => Some(queued::reply_from(reply).map_err(|mistake| wrong(mistake.to_string()))?),
        };
        let mut rules = vec![];
        for file in &setup.replies_files {
            rules.extend(replies_file::read(file)?);
        }
        // A rule for a prompt still matches once its call is answered. Tried first, it would call the tool for ever.
        rules.sort_by_key(|rule| !rule.when.as_ref().is_some_and(|when| when.awaits_result()));
        let shared = Self { stages, standing, rules, setup };
        shared.check_conditions(shared.rules.iter().chain(&shared.standing)).map_err(wrong)?;
        Ok(shared)
    }

    /// Refuses replies that would wait for ever: no request can be read, or they name a package that doesn't exist.
    pub fn check_conditions<'a>(&self, replies: impl Iterator<Item = &'a ScriptedReply>) -> Result<(), String> {
        let can_read = || self.stages.iter().flat_map(|(_, stage)| stage.wires()).any(|wire| wire.reads().is_some());
        for (reply, when) in replies.filter_map(|reply| Some((reply, reply.when.as_ref()?))) {
            if !can_read() {
                return Err(
                    "`when` needs to read requests; give the package a [wire.reads] table or a `dialect`".to_owned()
                );
            }
            // One file may serve runs with different packages, so only a name that is no package's is a mistake.
            let is_known = |name: &&str| self.stages.iter().any(|(own, stage)| own == name || stage.is_bundled(name));
            if let Some(name) = when.package().filter(|name| !is_known(name)) {
                let served = Vec::from_iter(self.stages.iter().map(|(own, _)| own.as_str())).join(", ");
                return Err(format!("there is no package `{name}` ({}); name one of: {served}", reply.source));
            }
        }
        Ok(())
    }

    /// The package that a request is for. Among several, one must have been chosen for it.
    pub fn stage_for(&self, request: &Received) -> Option<&(String, Stage)> {
        match &self.stages[..] {
            [only] => Some(only),
            several => several.iter().find(|(name, _)| request.package.as_deref() == Some(name)),
        }
    }
}
