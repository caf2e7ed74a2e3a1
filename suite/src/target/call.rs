//! Calls that any target can take.

use std::sync::Arc;
use std::time::Duration;

use wireproof_mapping::{Call, Level, Operation, StandardCall};
use wireproof_runtime::Notice;
use wireproof_stand_in::Script;

use super::Target;
use super::real_host::Expecting;
use crate::finding::{Stop, Verdict};
use crate::observation::Observation;

/// A whole answer may take this much longer than twice the time in which its stream ran over the limit.
const LEEWAY: Duration = Duration::from_secs(2);

impl Target {
    /// Makes a call, and leaves the reply to whoever is behind the host. A scripted upstream says what it recorded.
    /// `name` names the call to a user who waits for a real host.
    pub async fn call(&self, name: &str, call: &Call) -> Verdict<Observation> {
        if self.is_scripted() {
            self.ask(call, &Script::default()).await
        } else {
            self.call_real_host(name, call, Expecting::Answer).await
        }
    }

    /// Runs one of the scratch app's actions, unless it was run already.
    pub async fn run_action(&self, standard: StandardCall) -> Verdict<Arc<Observation>> {
        let call = self.action(standard);
        if standard != StandardCall::CutOff
            || call.op == Operation::Stream
            || self.is_scripted()
            || self.require(Operation::Stream).is_err()
        {
            return self.once(&title(standard), &call).await;
        }
        // A stream shows early that the limit is ignored. A whole essay then needn't be waited for, or paid for.
        let streamed = StandardCall::StreamCutOff;
        let ran_on_after = match self.once(&title(streamed), &self.action(streamed)).await {
            Err(abort @ Stop::Abort(_)) => return Err(abort),
            streamed => streamed.ok().and_then(|observed| observed.abandoned_after),
        };
        let expecting = ran_on_after.map_or(Expecting::Answer, |time| Expecting::AnswerWithin(time * 2 + LEEWAY));
        self.remembered(&title(standard), self.call_real_host(&title(standard), &call, expecting)).await
    }

    /// As [`call`](Self::call), unless a call of this name was made already.
    pub async fn once(&self, name: &str, call: &Call) -> Verdict<Arc<Observation>> {
        self.remembered(name, self.call(name, call)).await
    }

    /// As [`ask`](Self::ask), unless a call of this name was made already.
    pub async fn once_with(&self, name: &str, call: &Call, script: &Script) -> Verdict<Arc<Observation>> {
        self.remembered(name, self.ask(call, script)).await
    }

    async fn remembered(
        &self,
        name: &str,
        call: impl Future<Output = Verdict<Observation>>,
    ) -> Verdict<Arc<Observation>> {
        if let Some(observed) = self.history().calls.get(name) {
            return observed.clone();
        }
        let observed = call.await.map(Arc::new);
        self.history().calls.insert(name.to_owned(), observed.clone());
        observed
    }

    /// The actions of the tested level that the package and the app can make.
    pub fn actions(&self) -> impl Iterator<Item = StandardCall> {
        StandardCall::ALL.into_iter().filter(|standard| {
            let is_of_level = *standard != StandardCall::StreamCutOff
                || self.level > Level::Minimum
                || self.answering() == Operation::Stream;
            is_of_level && self.require(standard.operation()).is_ok() && self.model(standard.operation()).is_some()
        })
    }

    /// All of those, whichever checks have run so far.
    pub async fn run_actions(&self) -> Verdict<Vec<(StandardCall, Arc<Observation>)>> {
        let mut all = vec![];
        for standard in self.actions() {
            all.push((standard, self.run_action(standard).await?));
        }
        Ok(all)
    }

    pub fn tell(&self, text: &str) {
        if let Some(notify) = &self.notify {
            notify.say(Notice::Progress, text);
        }
    }
}

/// A standard call's name for people.
pub(crate) fn title(standard: StandardCall) -> String {
    standard.name().replace("cut_off", "cut-off").replace('_', " ").replace('/', ": ")
}
