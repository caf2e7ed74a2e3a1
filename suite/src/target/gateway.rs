//! Calls through a gateway: in on the front wire, and on to the fake in the upstream's.

use std::sync::Arc;

use wireproof_fake_server::{Gate, Received, Responder};
use wireproof_mapping::{Call, Operation, Outcome, codes};
use wireproof_recordings::ExpectedOutcome;
use wireproof_stand_in::{Placed, RecordedWire, RecordingFile, Script, ScriptedCall};

use super::admission::Reader;
use super::tag::Tag;
use super::upstream::Upstream;
use super::watch::{Watch, watch};
use super::{Target, diagnosis};
use crate::finding::{Stop, Verdict, clipped, skip};
use crate::observation::Observation;
use crate::sdk::Sdk;

/// The statuses with which a gateway says that it won't take a call.
const DECLINED: [u64; 5] = [400, 413, 415, 422, 501];

impl Target {
    /// The wire that a gateway is called on.
    pub fn front(&self) -> Option<&RecordedWire> {
        self.behind_gateway().and(self.subject.own.as_deref())
    }

    pub fn behind_gateway(&self) -> Option<&Arc<RecordedWire>> {
        Some(&self.upstream.as_ref()?.behind.as_ref()?.wire)
    }

    pub fn sdk_behind_gateway(&self) -> Option<&Sdk> {
        self.upstream.as_ref()?.behind.as_ref()?.sdk.as_ref()
    }

    /// Whether a gateway has different wires on its two sides.
    pub fn translates(&self) -> bool {
        let sides = self.front().zip(self.behind_gateway());
        sides.is_some_and(|(front, behind)| front.package.digest() != behind.package.digest())
    }

    /// The limit that the upstream's own mapping sends for a call without one, if its provider demands that.
    pub fn limit_demanded(&self, operation: Operation) -> Option<u64> {
        let table = self.behind_gateway()?.package.manifest().ai.generate.as_ref()?;
        table.default_max_output.filter(|_| operation != Operation::Embed)
    }

    /// The same target, on which a call without a limit goes as it is.
    pub fn without_added_limit(&self) -> Self {
        Self { sends_no_limit: true, ..self.clone() }
    }

    /// The same target, on which all calls have one tag, so that a cache may take one for another.
    pub fn with_one_tag(&self) -> Self {
        Self { shared_tag: Some(Tag::new()), ..self.clone() }
    }

    /// Skips unless a gateway's front wire has a place for all that `script` says.
    pub(super) fn require_room_in_front(&self, operation: Operation, script: &Script) -> Verdict<()> {
        let has_text_and_calls = script.pieces.is_some() && !script.calls.is_empty();
        self.require_room(operation, script.outcome == Outcome::Refused, has_text_and_calls)
    }

    pub(super) fn require_room_for_recording(&self, wire: &RecordedWire, file: &RecordingFile) -> Verdict<()> {
        // The call may ask for what only the upstream has, such as a vector of any size.
        if let Some(front) = self.front().filter(|_| file.operation == Operation::Embed)
            && let Some(endpoint) = front.endpoint(file.operation)
            && let Ok(request) = front.mapping.request(&of_one_text(wire.call_for(file)))
            && let Some(reason) = front.wrong_member(endpoint, &request.body)
        {
            return skip(format!("{} has no place for the recording's call: {reason}", front.package.plain_name()));
        }
        let has_text = file
            .recording
            .expect
            .as_ref()
            .is_some_and(|expect| expect.text.as_ref().is_some_and(|text| !text.is_empty()));
        let outcome = file.expected_outcome();
        self.require_room(
            file.operation,
            outcome == Some(ExpectedOutcome::Refused),
            has_text && outcome == Some(ExpectedOutcome::ToolCalls),
        )
    }

    fn require_room(&self, operation: Operation, is_refusal: bool, has_text_and_calls: bool) -> Verdict<()> {
        let Some((front, endpoint)) = self.front().and_then(|front| Some((front, front.endpoint(operation)?))) else {
            return Ok(());
        };
        let name = front.package.plain_name();
        if is_refusal && endpoint.refused_when.is_empty() {
            return skip(format!("{name} has no place for a refusal"));
        }
        let call = || ScriptedCall {
            tag: "000001".to_owned(),
            id: None,
            name: "any".to_owned(),
            pieces: vec!["{}".to_owned()],
        };
        if has_text_and_calls && front.rehearse(endpoint, &Script::text("a").calls([call()])).is_err() {
            return skip(format!("{name} has no place for text beside a call"));
        }
        Ok(())
    }

    /// What was placed, without what a gateway's front wire has no place for.
    pub(super) fn as_seen_in_front(&self, operation: Operation, mut placed: Placed) -> Placed {
        if let Some(front) = self.front().and_then(|front| front.endpoint(operation)) {
            let has_wording = front.refused_when.iter().any(|mark| mark.equals.is_empty() && mark.example.is_none());
            placed.wording.take_if(|_| !has_wording);
        }
        placed
    }

    /// Skips unless both of a gateway's wires have a place for all that `call` says.
    fn require_room_for_call(&self, call: &Call) -> Verdict<()> {
        for wire in self.front().into_iter().chain(self.behind_gateway().map(|wire| &**wire)) {
            let error = wire.mapping.request(&call.clone().model("any")).err();
            if let Some(error) = error.filter(|error| error.code == codes::AI_UNSUPPORTED) {
                let why = error.message.replace("the package", "it");
                return skip(format!("{} has no place for this: {}", wire.package.plain_name(), clipped(&why, 200)));
            }
        }
        Ok(())
    }

    pub(super) async fn through_gateway(
        &self,
        upstream: &Upstream,
        call: &Call,
        responder: impl Responder,
        gate: Option<Gate>,
    ) -> Verdict<Observation> {
        // Which model is behind it is the gateway's choice.
        let mut call = call.clone();
        call.model = None;
        // One that leaves out a limit which its upstream demands would fail every check alike. One check looks for that.
        call.max_output = call.max_output.or(self.limit_demanded(call.op).filter(|_| !self.sends_no_limit));
        self.require_room_for_call(&call)?;
        let (responder, mut was_open, mut was_closed) = (Arc::new(responder), false, false);
        loop {
            let mut observed = self.send_to_gateway(upstream, &call, responder.clone(), gate.clone()).await;
            let is_unsent = observed.requests().is_empty();
            let Some(error) = observed.result.as_mut().err().filter(|_| is_unsent) else { return Ok(observed) };
            match error.status() {
                Some(429) => self.wait_out(error).await.map_err(Stop::Abort)?,
                // It may be cooling down after a scripted failure. If it takes a plain call, it just won't take this one.
                Some(503) if !was_open => {
                    self.wait_until_open().await.map_err(Stop::Abort)?;
                    was_open = true;
                }
                // A kept connection may close just as a request is sent.
                None if diagnosis::was_closed(error) && !was_closed => was_closed = true,
                None if error.code == codes::AI_NETWORK && !diagnosis::was_closed(error) => {
                    let gone = diagnosis::unreachable(error, "", true, self.against).unwrap_or(error.clone());
                    return Err(Stop::Abort(self.ai.redact_error(gone).note("it had answered earlier calls")));
                }
                status => {
                    if status.is_some_and(|status| DECLINED.contains(&status)) {
                        *error = error.clone().with_code(codes::AI_UNSUPPORTED);
                    }
                    return Ok(observed);
                }
            }
        }
    }

    pub(super) async fn send_to_gateway(
        &self,
        upstream: &Upstream,
        call: &Call,
        responder: Arc<impl Responder>,
        gate: Option<Gate>,
    ) -> Observation {
        let reader = Reader { wire: self.wire(call.op).clone(), operation: call.op, has_foreign_code: true };
        let tag = self.shared_tag.clone().unwrap_or_else(Tag::new);
        let tagged = tag.put_into(call);
        let watched = watch(&self.ai, &tagged, Watch { gate, ..Watch::default() });
        let respond = move |request: &Received| responder.respond(request);
        let ((observed, exchange), at_upstream) = upstream.answering(reader, Some(tag), respond, watched).await;
        self.with_exchange(observed, call, exchange).with_upstream(at_upstream)
    }
}

/// An embed call as any wire can write it.
fn of_one_text(mut call: Call) -> Call {
    call.texts.truncate(1);
    call.model("model")
}
