//! A package's wire as a server for any client: named cases, replies queued by a test, and replies from a file.

mod answer;
mod asked;
mod cases;
mod errors_only;
mod example;
mod members;
mod pattern;
mod queued;
mod replies_file;
mod routes;
mod scripted_reply;
mod session;
mod setup;
mod standard;
mod stop;
mod unscripted;
mod when;
mod yaml_text;

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use wireproof_fake_server::Session;
use wireproof_mapping::{Package, Result, Shelf};

pub use self::errors_only::errors_before;
use self::session::ScriptedSession;
pub use self::setup::Setup;
use self::setup::Shared;
pub use self::yaml_text::refuse_ambiguity;
use crate::Stage;

/// Answers as a package's provider would. Cheap to clone.
#[derive(Debug, Clone)]
pub struct StandIn {
    shared: Arc<Shared>,
    /// The first package's.
    stage: Stage,
    /// Whether it rejects what the provider would.
    validates: bool,
}

impl StandIn {
    /// A stand-in that gives `standing`, a case's name or a reply as a test would queue it, unless a request says
    /// otherwise. It waits `pace` between a stream's chunks.
    pub fn new(package: &Package, shelf: &Shelf, standing: Option<Value>, pace: Option<Duration>) -> Result<Self> {
        Self::of_several(package, &[], shelf, Setup { standing, pace, ..Setup::default() })
    }

    /// A stand-in for one package or more. A request that names none is for the `first`.
    #[doc(hidden)]
    pub fn of_several(first: &Package, others: &[Package], shelf: &Shelf, setup: Setup) -> Result<Self> {
        let stage = Stage::new(first, shelf)?;
        let mut stages = vec![(first.plain_name().to_owned(), stage.clone())];
        for package in others {
            stages.push((package.plain_name().to_owned(), Stage::new(package, shelf)?));
        }
        Ok(Self { shared: Arc::new(Shared::new(stages, setup)?), stage, validates: false })
    }

    /// Rejects each request that the provider would reject, with that provider's error.
    #[must_use]
    pub fn validating(self) -> Self {
        Self { validates: true, ..self }
    }

    /// The stage that it takes its replies from.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// Each package's name and stage.
    #[doc(hidden)]
    pub fn stages(&self) -> &[(String, Stage)] {
        &self.shared.stages
    }

    /// A session for a router, with nothing queued.
    pub fn session(&self) -> Box<dyn Session> {
        self.session_before(None)
    }

    /// A session that leaves to `recordings` whatever isn't scripted.
    #[doc(hidden)]
    pub fn session_before(&self, recordings: Option<Box<dyn Session>>) -> Box<dyn Session> {
        Box::new(ScriptedSession::new(Arc::clone(&self.shared), self.validates, recordings))
    }
}
