//! Calls whose reply the check decides.

use std::borrow::Cow;
use std::sync::Arc;

use wireproof_fake_server::{Gate, HttpReply, Received, Responder};
use wireproof_mapping::{Call, Operation, Result, Shelf, codes};
use wireproof_stand_in::json::body_of;
use wireproof_stand_in::{Placed, Question, RecordedWire, Rehearsal, Script, bundled};

use super::Target;
use super::admission::Reader;
use super::sound_request::require_sound_request;
use super::upstream::Upstream;
use super::watch::{Watch, watch};
use crate::finding::{Verdict, skip};
use crate::observation::Observation;

/// A driver that hangs on every call would otherwise cost a deadline for each check.
const MOST_HANGS_IN_A_ROW: usize = 3;

impl Target {
    /// Makes a call that the upstream answers with `script`.
    pub async fn ask(&self, call: &Call, script: &Script) -> Verdict<Observation> {
        self.ask_watching(call, script, None).await
    }

    /// As [`ask`](Self::ask). The first piece that the driver gives opens `gate`.
    pub async fn ask_watching(&self, call: &Call, script: &Script, gate: Option<Gate>) -> Verdict<Observation> {
        let observed = self.attempt_watching(call, script, gate).await?;
        self.require_sound(&observed).map(|()| observed)
    }

    /// As [`ask`](Self::ask), for a call that the driver may refuse or the provider reject.
    pub async fn attempt(&self, call: &Call, script: &Script) -> Verdict<Observation> {
        self.attempt_watching(call, script, None).await
    }

    async fn attempt_watching(&self, call: &Call, script: &Script, gate: Option<Gate>) -> Verdict<Observation> {
        let mut script = Cow::Borrowed(script);
        if !call.tools.is_empty() {
            script.to_mut().is_to_callers_tools = true;
        }
        if call.schema.is_some() {
            script.to_mut().is_typed = true;
        }
        self.require_room_in_front(call.op, &script)?;
        let (placed, rehearsal) = self.wire(call.op).prepare(self.endpoint(call.op)?, &script)?;
        let mut observed = self.survive(call, self.responder(call.op, rehearsal), gate).await?;
        observed.set_placed(self.as_seen_in_front(call.op, placed));
        Ok(observed)
    }

    /// The operation that a call's last request was for. A library may stream in order to generate.
    pub fn operation_asked(&self, observed: &Observation) -> Option<Operation> {
        let sent = observed.requests().last()?;
        if self.has_foreign_code() {
            self.wire(observed.operation).operation_of(sent, &observed.body)
        } else {
            Some(observed.operation)
        }
    }

    pub fn require_sound(&self, observed: &Observation) -> Verdict<()> {
        require_sound_request(&self.subject, observed)
    }

    /// What `script` will place. One that can't be staged is no fault of the driver, so no call is made.
    pub fn rehearse(&self, operation: Operation, script: &Script) -> Verdict<Placed> {
        self.require_room_in_front(operation, script)?;
        Ok(self.as_seen_in_front(operation, self.wire(operation).rehearse(self.endpoint(operation)?, script)?))
    }

    /// Answers every request with `script`. A library may stream where it was asked to generate, and is answered in kind.
    pub fn responder(&self, operation: Operation, script: impl Into<Rehearsal>) -> impl Responder {
        let (wire, is_foreign, rehearsal) = (self.wire(operation).clone(), self.has_foreign_code(), script.into());
        move |request: &Received| {
            let body = body_of(request);
            let question = if is_foreign {
                Question::read(&wire, request, &body)
            } else {
                Question::of_mapping(&wire, operation, request, &body)
            };
            match question.map(|question| question.reply_as_rehearsed(&rehearsal)) {
                Some(Ok(reply)) => reply,
                Some(Err(_)) => {
                    HttpReply::complaint(400, codes::STAGE_UNSUPPORTED, "the fake can't answer this operation here")
                }
                None => HttpReply::complaint(404, codes::STAGE_UNKNOWN_PATH, "the dialect has no such path"),
            }
        }
    }

    /// Makes a call that `responder` answers. The driver must neither crash nor hang, and must send a sound request.
    pub async fn exchange(&self, call: &Call, responder: impl Responder) -> Verdict<Observation> {
        let observed = self.survive(call, responder, None).await?;
        self.require_sound(&observed).map(|()| observed)
    }

    async fn survive(&self, call: &Call, responder: impl Responder, gate: Option<Gate>) -> Verdict<Observation> {
        let Some(upstream) = &self.upstream else { return skip("it needs the fake to script a reply") };
        if let Some(hang) = self.history().hangs.get(MOST_HANGS_IN_A_ROW - 1) {
            return Err(hang.clone().note(format!("this call wasn't made: the last {MOST_HANGS_IN_A_ROW} all hung")));
        }
        let observed = match self.behind_gateway() {
            Some(_) => self.through_gateway(upstream, call, responder, gate).await?,
            None => self.observe(upstream, call, responder, gate).await,
        };
        if !observed.has_hung() {
            self.history().hangs.clear();
        }
        if let Some(breakdown) = observed.breakdown() {
            if observed.has_hung() {
                self.history().hangs.push(breakdown.clone());
            }
            return Err(breakdown);
        }
        Ok(observed)
    }

    async fn observe(
        &self,
        upstream: &Upstream,
        call: &Call,
        responder: impl Responder,
        gate: Option<Gate>,
    ) -> Observation {
        let wire = self.reading_wire(call.op).clone();
        let reader = Reader { wire, operation: call.op, has_foreign_code: self.is_adapter() };
        let watched = watch(&self.ai, call, Watch { gate, ..Watch::default() });
        let ((observed, _), at_upstream) = upstream.answering(reader, None, responder, watched).await;
        observed.with_upstream(at_upstream)
    }

    /// A library may speak any wire that its dialect's host does, so one call of each operation finds out which.
    pub async fn find_wires(&mut self, shelf: &Shelf) -> Result<()> {
        let Some(mut upstream) = self.upstream.clone().filter(|_| self.is_adapter()) else { return Ok(()) };
        let primary = self.subject.primary.clone();
        'wires: for name in &primary.package.manifest().wire.also {
            let other = Arc::new(RecordedWire::new(&bundled(shelf, name, &primary.package, "wire.also")?)?);
            for call in [Call::generate("Hello"), Call::stream("Hello"), Call::embed(["Hello"])] {
                if !self.subject.package.offers(call.op) {
                    continue;
                }
                let probe = self.observe(&upstream, &call, HttpReply::complaint(400, "probe", "no"), None).await;
                // The checks report a hang. Asking on would only wait out more of them.
                if probe.has_hung() {
                    break 'wires;
                }
                let speaks = |wire: &RecordedWire| {
                    let mut sent = probe.requests().iter().chain(probe.other_requests());
                    sent.any(|sent| wire.operation_of(sent, &body_of(sent)).is_some())
                };
                if speaks(&other) && !speaks(upstream.wires.get(&call.op).unwrap_or(&primary)) {
                    upstream.wires.insert(call.op, other.clone());
                }
            }
        }
        self.upstream = Some(upstream);
        Ok(())
    }
}
