//! The plain call that finds out whether there is an endpoint to grade, and whether a gateway takes calls again.

use std::sync::Arc;
use std::time::{Duration, Instant};

use wireproof_mapping::{Call, Capability, Error, Operation, Result, StandardCall, codes};
use wireproof_stand_in::Script;

use super::watch::{Watch, watch};
use super::{Target, diagnosis};
use crate::finding::clipped;
use crate::observation::Observation;

const NAP: Duration = Duration::from_millis(100);
const SETTLING: Duration = Duration::from_secs(10);
/// How long in all a gateway may turn calls away, as it does for a while after the failures that checks script.
const LONGEST_PAUSE: Duration = Duration::from_secs(120);
const USUAL_WAIT: Duration = Duration::from_secs(1);

impl Target {
    fn hello(&self) -> Call {
        let mut call = Call::generate("Say hello.").max_output(StandardCall::CUT_OFF_BUDGET);
        call.op = self.subject.package.first_operation();
        if call.op == Operation::Embed { Call::embed(["Hello there."]) } else { call }
    }

    /// Waits up to `start` for an endpoint to answer, and requires that a gateway calls the fake. Each call is as small
    /// as can be, since a gateway that is wrongly set up sends it to a real provider.
    pub async fn greet(&self, start: Duration) -> Result<()> {
        let is_gateway = self.behind_gateway().is_some();
        if !is_gateway && start.is_zero() {
            return Ok(());
        }
        let hello = self.hello();
        let observed = self.first_answer(&hello, start).await?;
        if !is_gateway {
            self.tell(&format!("{} the server answers", self.count_call()));
            self.charge(&hello, &observed);
            observed.result.iter().for_each(|reply| self.history().count(self.model_of(&hello), reply));
            return Ok(());
        }
        self.require_reached(&hello, &observed)?;
        if self.require(Operation::Embed).is_ok() && self.subject.capability == Capability::Ai {
            let call = Call::embed(["Hello there."]);
            self.require_reached(&call, &self.send_greeting(&call).await)?;
        }
        self.tell("The gateway calls the fake; running the checks");
        Ok(())
    }

    async fn first_answer(&self, call: &Call, start: Duration) -> Result<Observation> {
        let (began, mut listens_since) = (Instant::now(), None);
        loop {
            let observed = self.send_greeting(call).await;
            let is_waited_for = !start.is_zero() && observed.requests().is_empty();
            let Some(error) = observed.result.as_ref().err().filter(|_| is_waited_for) else { return Ok(observed) };
            let is_loading = matches!(error.status(), Some(502 | 503)) || diagnosis::was_closed(error);
            if !is_loading && error.code != codes::AI_NETWORK {
                return Ok(observed);
            }
            // A server may load its model for minutes. A gateway that goes on so is one that can't reach its upstream.
            if is_loading && self.is_scripted() && listens_since.get_or_insert_with(Instant::now).elapsed() >= SETTLING
            {
                return Ok(observed);
            }
            if began.elapsed() >= start {
                return Err(self.never_started(error, start));
            }
            tokio::time::sleep(NAP).await;
        }
    }

    pub(super) async fn wait_until_open(&self) -> Result<()> {
        loop {
            let observed = self.send_greeting(&self.hello()).await;
            match observed.result.as_ref().err().filter(|_| observed.requests().is_empty()) {
                Some(error) if matches!(error.status(), Some(429 | 503)) => self.wait_out(error).await?,
                _ => return Ok(()),
            }
        }
    }

    /// Waits as long as a gateway asks that has turned a call away.
    pub(super) async fn wait_out(&self, error: &Error) -> Result<()> {
        let asked = error.retry_after().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let wait = asked.unwrap_or(USUAL_WAIT).max(NAP);
        let paused = self.history().paused.saturating_add(wait);
        if paused > LONGEST_PAUSE {
            return Err(Error::new(
                codes::CONFORM_UNREACHABLE,
                "the gateway keeps turning calls away, so there is no verdict",
            )
            .note(self.cleaner()(&error.message))
            .detail("cause", "rate_limit")
            .remedy("turn off its rate limits and its cool-down after failures, since checks script many"));
        }
        self.history().paused = paused;
        self.tell(&format!("the gateway turns calls away without calling the fake: waiting {wait:.1?}"));
        tokio::time::sleep(wait).await;
        Ok(())
    }

    async fn send_greeting(&self, call: &Call) -> Observation {
        let Some(upstream) = &self.upstream else { return watch(&self.ai, call, Watch::default()).await.0 };
        self.send_to_gateway(upstream, call, Arc::new(self.responder(call.op, Script::default())), None).await
    }

    fn model_of(&self, call: &Call) -> String {
        self.model(call.op).unwrap_or_default().to_owned()
    }

    fn never_started(&self, error: &Error, start: Duration) -> Error {
        Error::new(
            codes::CONFORM_UNREACHABLE,
            format!("the endpoint didn't answer within {start:?} of its start, so there is no verdict"),
        )
        .note(self.cleaner()(&error.message))
        .detail("cause", "network")
        .remedy("check that the command listens at --host, or raise --start-timeout")
    }

    fn require_reached(&self, call: &Call, observed: &Observation) -> Result<()> {
        let (Some(upstream), Some(wire)) = (&self.upstream, self.behind_gateway()) else { return Ok(()) };
        if !observed.requests().is_empty() {
            return Ok(());
        }
        let (clean, model, name) = (self.cleaner(), self.model_of(call), wire.package.plain_name());
        let base = format!("{}{}", upstream.fake.origin(), wire.base_path());
        let no_verdict = |message: String| {
            Error::new(codes::CONFORM_UNREACHABLE, format!("{message}, so there is no verdict"))
                .detail("cause", "upstream")
        };
        if let Some(request) = observed.other_requests().last() {
            let path = clean(request.path_for_messages());
            return Err(no_verdict(format!(
                "the gateway calls the fake at {path}, which isn't the path of `{}` on {name}",
                call.op
            ))
            .remedy(format!("name the wire that it speaks with --upstream, and give it the base URL {base}")));
        }
        let told = match &observed.result {
            Ok(_) => "it answered by itself, or from another upstream".to_owned(),
            Err(error) => {
                let mut error = self.ai.redact_error(error.clone());
                error.message = clean(&error.message);
                // A gateway that can't reach its upstream says so with a 5xx, waits for it, or hangs up.
                let is_own =
                    error.status() < Some(498) && error.code != codes::AI_TIMEOUT && !diagnosis::was_closed(&error);
                if let Some(diagnosis) = diagnosis::unreachable(&error, &model, false, self.against).filter(|_| is_own)
                {
                    return Err(diagnosis);
                }
                clipped(&error.message, 600)
            }
        };
        let mut never = no_verdict("the gateway never calls the fake".to_owned()).note(told);
        if observed.upstream.as_ref().is_some_and(|seen| seen.stray.is_some()) {
            never = never.note("a request did come, but without the prompt: a health probe, or a rewritten prompt");
        }
        let route = format!("route the model `{model}` to {base}, on the wire of {name}");
        Err(never.remedy(format!("{route}; if it routes by a header, add --header")))
    }
}
