//! Calls that any target can take.

use std::sync::Arc;

use wireproof_mapping::{Call, Level, StandardCall, codes};
use wireproof_runtime::Notice;
use wireproof_stand_in::{DecodedReply, Script};

use super::watch::watch;
use super::{Target, diagnosis};
use crate::finding::{Stop, Verdict, clipped, counted, skip};
use crate::observation::Observation;

impl Target {
    /// Makes a call, and leaves the reply to whoever is behind the host. A scripted upstream says what it recorded.
    /// `name` names the call to a user who waits for a real host.
    pub async fn call(&self, name: &str, call: &Call) -> Verdict<Observation> {
        if self.is_scripted() {
            self.ask(call, &Script::default()).await
        } else {
            self.call_real_host(name, call).await
        }
    }

    /// Runs one of the scratch app's actions, unless it was run already.
    pub async fn run_action(&self, standard: StandardCall) -> Verdict<Arc<Observation>> {
        self.run_once(standard, &self.action(standard)).await
    }

    /// As [`run_action`](Self::run_action), with a call that stands for the action's own.
    pub async fn run_once(&self, standard: StandardCall, call: &Call) -> Verdict<Arc<Observation>> {
        if let Some(observed) = self.history().actions.get(&standard) {
            return observed.clone();
        }
        let name = standard.name().replace("cut_off", "cut-off").replace('_', " ").replace('/', ": ");
        let observed = self.call(&name, call).await.map(Arc::new);
        self.history().actions.insert(standard, observed.clone());
        observed
    }

    /// The actions of the tested level that the package and the app can make.
    pub fn actions(&self) -> impl Iterator<Item = StandardCall> {
        StandardCall::ALL.into_iter().filter(|standard| {
            let is_of_level = *standard != StandardCall::StreamCutOff || self.level > Level::Minimum;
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

    /// A failure that says nothing about the package, such as a wrong key, ends the run without a verdict.
    async fn call_real_host(&self, name: &str, call: &Call) -> Verdict<Observation> {
        let model = self.ai.complete(call).map_err(Stop::Abort)?.model.unwrap_or_default();
        self.tell(&format!("{name}: asking {model}"));
        let (mut observed, exchange) = watch(&self.ai, call, None).await;
        // The key goes before any text is cut for a message, so that no part of it is left.
        match &mut observed.result {
            Ok(reply) => {
                reply.text = self.ai.redact(&reply.text);
                self.tell(&format!("{name}: {}, with {}", reply.outcome, counted(reply.usage)));
                self.history().count(model, reply);
            }
            Err(error) => {
                *error = self.ai.redact_error(error.clone());
                if diagnosis::is_beyond_model(error, call) {
                    self.tell(&format!("{name}: beyond the model"));
                    return skip(format!("it depends on the model's skill: {}", clipped(&error.message, 300)));
                }
                let model_worked = self.history().working_models.contains(&model);
                if let Some(diagnosis) = diagnosis::unreachable(error, &model, model_worked) {
                    return Err(Stop::Abort(diagnosis));
                }
                self.tell(&format!(
                    "{name}: {}",
                    if error.code == codes::AI_UNSUPPORTED { "not sent" } else { "failed" }
                ));
            }
        }
        let Some(exchange) = exchange else { return Ok(observed) };
        if let Some(endpoint) = self.subject.endpoint(call.op)
            && exchange.status < 300
        {
            observed.decoded = DecodedReply::decode(endpoint, exchange.status, &exchange.body());
        }
        if let Some(dialect) = self.subject.dialect.as_ref().filter(|_| !call.tools.is_empty()) {
            let reply = dialect.mapping.read(call, exchange.status, &exchange.body());
            observed.calls_by_dialect = reply.map_or(0, |reply| reply.tool_calls.len());
        }
        observed.body = exchange.request.body;
        Ok(observed)
    }

    pub fn tell(&self, text: &str) {
        if let Some(notify) = &self.notify {
            notify.say(Notice::Progress, text);
        }
    }
}
