//! What a run remembers of its calls.

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use wireproof_mapping::{Operation, Reply, Usage};

use crate::finding::{Stop, Verdict};
use crate::observation::Observation;

#[derive(Default)]
pub(super) struct History {
    /// Each named call is made once, however many checks judge it, since a real host charges for it.
    pub calls: BTreeMap<String, Verdict<Arc<Observation>>>,
    /// Several checks judge the same replay too. The key is the package's digest and the recording's path.
    pub replays: BTreeMap<(String, String), Verdict<Arc<Observation>>>,
    /// Whether each check that has run passed.
    pub passed: BTreeMap<&'static str, bool>,
    /// The limit that the driver chose for calls without one, by operation and model.
    pub default_limits: BTreeMap<(Operation, Option<String>), u64>,
    /// The failures of the latest calls, while each of them hung.
    pub hangs: Vec<Stop>,
    /// The models for which a real host has answered, and the tokens of those answers.
    pub working_models: BTreeSet<String>,
    pub spent: Usage,
    /// What counts against the budget: those tokens, and a guess for each call that came without counts.
    pub charged: u64,
    /// The calls to a real host so far, and the most that the run makes.
    pub calls_made: usize,
    pub calls_expected: usize,
    /// How long a gateway has been waited for.
    pub paused: Duration,
    /// Where the run's other fakes listened.
    pub other_fakes: Vec<SocketAddr>,
    pub notes: Vec<String>,
}

impl History {
    pub fn count(&mut self, model: String, reply: &Reply) {
        let (sum, more) = (self.spent, reply.usage.unwrap_or_default());
        self.spent = Usage::new(
            sum.input.saturating_add(more.input),
            sum.output.saturating_add(more.output),
            sum.cached.saturating_add(more.cached),
        );
        self.working_models.insert(model);
    }
}
