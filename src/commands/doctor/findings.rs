//! What the doctor found.

use serde::Serialize;
use wireproof_mapping::Error;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Passed,
    Warning,
    Failed,
    Skipped,
}

pub struct Finding {
    /// What was examined: `app`, `lock`, `connection`, `key`, `ai`, `suite` or `report`.
    pub topic: &'static str,
    pub subject: String,
    pub state: State,
    pub detail: String,
    /// The whole story of a failure.
    pub error: Option<Error>,
}

#[derive(Default)]
pub struct Findings(pub Vec<Finding>);

impl Findings {
    pub fn add(&mut self, state: State, topic: &'static str, subject: &str, detail: impl Into<String>) {
        self.0.push(Finding { topic, subject: subject.to_owned(), state, detail: detail.into(), error: None });
    }

    pub fn fail(&mut self, topic: &'static str, subject: &str, error: Error) {
        let error = wireproof_suite::masked(error);
        let detail = error.message.clone();
        self.0.push(Finding { topic, subject: subject.to_owned(), state: State::Failed, detail, error: Some(error) });
    }

    pub fn count(&self, state: State) -> usize {
        self.0.iter().filter(|finding| finding.state == state).count()
    }
}
