//! Calls to a host that writes its own replies: the provider of a live run, or a server.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::Value;
use wireproof_mapping::{Call, Error, Outcome, codes};
use wireproof_runtime::Exchange;
use wireproof_stand_in::DecodedReply;
use wireproof_stand_in::json::descendants;

use super::watch::{Watch, watch};
use super::{Target, diagnosis};
use crate::finding::{Stop, Verdict, clipped, counted, skip};
use crate::observation::Observation;
use crate::report::Against;
use crate::transcript::AtHost;

/// No model writes this many words a token.
pub(crate) const CLEARLY_OVER_BY: u64 = 4;
const MOST_RESENDS: usize = 2;
const LONGEST_WAIT: f64 = 30.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Expecting {
    Answer,
    /// One that takes longer is taken to be over its limit.
    AnswerWithin(Duration),
    /// The request is wrong on purpose, so no error status ends the run.
    Error,
}

impl Target {
    /// A failure that says nothing about what is graded, such as a wrong key, ends the run without a verdict.
    pub async fn call_real_host(&self, name: &str, call: &Call, expecting: Expecting) -> Verdict<Observation> {
        let model = self.ai.complete(call).map_err(Stop::Abort)?.model.unwrap_or_default();
        let paid = self.within_budget(call)?;
        self.tell(&format!("{} {name}: asking {model}", self.count_call()));
        let mut observed = self.send(&paid, expecting).await;
        self.charge(&paid, &observed);
        // The key goes before any text is cut for a message, so that no part of it is left.
        match &mut observed.result {
            Ok(reply) => {
                reply.text = self.ai.redact(&reply.text);
                let told = format!("{}, with {}", reply.outcome, counted(reply.usage));
                let told = observed.abandoned_after.map_or(told, |_| "given up, far over its limit".to_owned());
                self.tell(&format!("{name}: {told}"));
                self.history().count(model, reply);
                if paid.max_output != call.max_output && reply.outcome == Outcome::OverBudget {
                    return Err(Stop::OverBudget);
                }
            }
            Err(error) => {
                *error = self.ai.redact_error(error.clone());
                let error = error.clone();
                self.judge_error(&error, call, &model, expecting, &observed)
                    .inspect_err(|_| self.tell(&format!("{name}: {}", clipped(&error.message, 100))))?;
                self.tell(&format!(
                    "{name}: {}",
                    if error.code == codes::AI_UNSUPPORTED { "not sent" } else { "an error" }
                ));
            }
        }
        Ok(observed)
    }

    /// A server gets no retries, which would hide its 5xx. But a kept connection may close, and a rate limit pass.
    async fn send(&self, call: &Call, expecting: Expecting) -> Observation {
        let most_words = call.max_output.map(|limit| (limit * CLEARLY_OVER_BY) as usize);
        let most_time = if let Expecting::AnswerWithin(time) = expecting { Some(time) } else { None };
        let mut resends = 0;
        loop {
            let (observed, exchange) = watch(&self.ai, call, Watch { gate: None, most_words, most_time }).await;
            let wait = observed.result.as_ref().err().and_then(|error| match error.status() {
                Some(429) => Some(error.retry_after().unwrap_or(1.0)).filter(|wait| *wait <= LONGEST_WAIT),
                _ => diagnosis::was_closed(error).then_some(0.0),
            });
            match wait.filter(|_| self.against == Against::Server && resends < MOST_RESENDS) {
                Some(wait) => tokio::time::sleep(Duration::try_from_secs_f64(wait).unwrap_or_default()).await,
                None => return self.with_exchange(observed, call, exchange),
            }
            resends += 1;
        }
    }

    fn judge_error(
        &self,
        error: &Error,
        call: &Call,
        model: &str,
        expecting: Expecting,
        observed: &Observation,
    ) -> Verdict<()> {
        let model_worked = self.history().working_models.contains(model);
        // To hang on a wrong request, or to drop its connection, is no way to turn it down.
        let is_its_reply =
            ![codes::AI_NETWORK, codes::KEY_COMMAND].contains(&error.code) || diagnosis::was_closed(error);
        if expecting == Expecting::Error && is_its_reply && error.status() != Some(429) {
            return Ok(());
        }
        let has_crashed = error.status() >= Some(500) || (model_worked && diagnosis::was_closed(error));
        if self.against == Against::Server && has_crashed {
            let detail = format!("a sound request fails: {}", clipped(&error.message, 400));
            let remedy = "see the server's log; to turn a request down, answer with a 4xx, since SDKs retry a 5xx";
            return Err(observed
                .finding(detail, "an answer, or a 4xx that says why not", &error.message)
                .endpoint_remedy(remedy));
        }
        if diagnosis::is_beyond_model(error, call) {
            return skip(format!("it depends on the model's skill: {}", clipped(&error.message, 300)));
        }
        diagnosis::unreachable(error, model, model_worked, self.against).map_or(Ok(()), |error| Err(Stop::Abort(error)))
    }

    /// Adds what a mapping sent to the host, and got from it.
    pub(super) fn with_exchange(
        &self,
        mut observed: Observation,
        call: &Call,
        exchange: Option<Exchange>,
    ) -> Observation {
        let sent =
            self.subject.mapping().zip(self.ai.complete(call).ok()).and_then(|(own, call)| own.request(&call).ok());
        let sent = sent.map(|mut sent| {
            // A live run's members are the user's own, and may hold a key.
            if self.against.is_endpoint() {
                wireproof_mapping::merge(&mut sent.body, self.ai.connection().extra_body.clone().into());
            }
            sent
        });
        observed.body = sent.as_ref().map(|sent| sent.body.clone()).unwrap_or_default();
        if let Some(exchange) = exchange.as_ref().filter(|exchange| exchange.status < 300) {
            let body = exchange.body();
            observed.decoded = self.subject.endpoint(call.op).and_then(|own| {
                let headers = exchange.headers.iter().map(|(name, value)| (name, value));
                Some(DecodedReply::decode(own, exchange.status, &body)?.with_headers(own, headers))
            });
            if let Some(dialect) = self.subject.dialect.as_ref().filter(|_| !call.tools.is_empty()) {
                let reply = dialect.mapping.read(call, exchange.status, &body);
                observed.calls_by_dialect = reply.map_or(0, |reply| reply.tool_calls.len());
            }
        }
        let is_stream = |decoded: &&DecodedReply| decoded.framing.is_some() && self.against == Against::Server;
        let texts = observed.decoded.iter().filter(is_stream).flat_map(joined_by_name);
        let holds_a_key = texts.map(|(_, text)| text).any(|text| self.ai.redact(&text) != text);
        observed.host = Some(AtHost { sent, exchange, is_endpoint: self.against.is_endpoint(), holds_a_key });
        observed
    }
}

/// For each member's name, the join of all strings that a reply has under it.
pub(crate) fn joined_by_name(reply: &DecodedReply) -> BTreeMap<&String, String> {
    let mut joined: BTreeMap<&String, String> = BTreeMap::new();
    for (name, value) in reply.values().flat_map(descendants).filter_map(Value::as_object).flatten() {
        joined.entry(name).or_default().extend(value.as_str());
    }
    joined
}
