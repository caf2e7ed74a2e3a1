//! Keeps the calls to a real host within the run's budget of tokens.

use serde_json::json;
use wireproof_mapping::Call;

use super::Target;
use crate::finding::{Stop, Verdict};
use crate::observation::Observation;

/// A host's template and its words about tools add to any prompt.
const ADDED_BY_HOST: u64 = 400;
const BYTES_IN_A_TOKEN: u64 = 3;
/// With a lower limit than this, an answer shows little.
const LEAST_LIMIT: u64 = 100;
/// A count this high is a fault for the checks of usage to name, and mustn't end the run before they do.
const BEYOND_BELIEF: u64 = 1_000_000;

impl Target {
    /// The call, with its limit lowered to what is left.
    pub(super) fn within_budget(&self, call: &Call) -> Verdict<Call> {
        let left = self.budget.saturating_sub(self.history().charged).checked_sub(guessed_input(call));
        let limit = call.max_output.unwrap_or_default();
        let left = left.filter(|left| *left >= limit.min(LEAST_LIMIT)).ok_or(Stop::OverBudget)?;
        let mut paid = call.clone();
        paid.max_output = call.max_output.map(|limit| limit.min(left));
        Ok(paid)
    }

    pub(super) fn charge(&self, call: &Call, observed: &Observation) {
        let tokens = match &observed.result {
            Ok(reply) => reply.usage.filter(|usage| usage.input.max(usage.output) < BEYOND_BELIEF).map_or_else(
                || guessed_input(call) + reply.text.len() as u64 / BYTES_IN_A_TOKEN,
                |usage| usage.input.saturating_add(usage.output),
            ),
            // A reply that can't be read was written all the same.
            Err(_) if observed.decoded.is_some() => guessed_input(call) + call.max_output.unwrap_or_default(),
            Err(_) => 0,
        };
        let mut history = self.history();
        history.charged = history.charged.saturating_add(tokens);
    }

    pub fn expect_calls(&self, most: usize) {
        self.history().calls_expected = most;
    }

    /// Counts a call, and says how far the run is.
    pub(super) fn count_call(&self) -> String {
        let mut history = self.history();
        history.calls_made += 1;
        format!("[{}/{}]", history.calls_made, history.calls_expected)
    }
}

fn guessed_input(call: &Call) -> u64 {
    ADDED_BY_HOST + json!(call).to_string().len() as u64 / BYTES_IN_A_TOKEN
}
