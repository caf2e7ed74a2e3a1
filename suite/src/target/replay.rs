//! Calls that a recording answers, with nothing placed in it.

use std::sync::Arc;

use serde_json::json;
use wireproof_fake_server::{End, HttpReply};
use wireproof_mapping::{Call, Capability, Operation, StandardCall};
use wireproof_recordings::End as RecordedEnd;
use wireproof_stand_in::{DecodedReply, RecordedWire, RecordingFile, Script};

use super::Target;
use crate::finding::{Verdict, finding, skip};
use crate::observation::Observation;

impl Target {
    /// Makes the call that a recording answers, and replays the recording unmarked.
    pub async fn replay(&self, wire: &RecordedWire, file: &RecordingFile) -> Verdict<Arc<Observation>> {
        let key = (wire.package.digest().to_owned(), file.path.clone());
        if let Some(observed) = self.history().replays.get(&key) {
            return observed.clone();
        }
        let endpoint = self.endpoint(file.operation)?;
        self.require_room_for_recording(wire, file)?;
        let is_whole = file.recording.response.end == RecordedEnd::Complete;
        let is_from_another_driver = !self.is_own(file.operation);
        let observed = match file.decoded(endpoint) {
            Some(decoded) if is_whole && is_from_another_driver => self.replay_in_kind(wire, file, decoded).await,
            _ => self.replay_bytes(self.call_to_replay(wire, file)?, file).await,
        };
        let observed = observed.map(Arc::new);
        self.history().replays.insert(key, observed.clone());
        observed
    }

    /// Another driver is judged on the reply alone. The recorded call may have a choice, a schema or state that it can't send.
    pub fn call_to_replay(&self, wire: &RecordedWire, file: &RecordingFile) -> Verdict<Call> {
        let mut call = wire.call_for(file);
        if self.is_own(file.operation) {
            return Ok(call);
        }
        if call.messages.iter().flat_map(|message| &message.media).any(|media| media.url.is_some()) {
            return skip("a library might fetch the recording's URL");
        }
        // A gateway's front wire may turn down a smaller limit, which the recording's own wire took.
        call.max_output = call.max_output.map(|limit| limit.max(StandardCall::CUT_OFF_BUDGET));
        if file.capability == Capability::Tools {
            (call.messages, call.tool_choice) = (Call::generate("Use your tools.").messages, None);
            call.tools.iter_mut().for_each(|tool| tool.parameters = json!({ "type": "object", "properties": {} }));
        }
        Ok(call)
    }

    /// Another driver's request may ask for another form of the same reply, such as vectors in base64.
    async fn replay_in_kind(
        &self,
        wire: &RecordedWire,
        file: &RecordingFile,
        decoded: &DecodedReply,
    ) -> Verdict<Observation> {
        let operation = file.operation;
        let call = self.call_to_replay(wire, file)?;
        let mut script = Script::recorded(operation, file.recording.response.status, decoded.clone());
        // A library that splits the batch gets each text's own vector from the recording.
        let place = self.endpoint(operation)?.vector.as_ref().filter(|_| self.has_foreign_code());
        let body = || file.recording.response.body("").ok();
        if let Some(vectors) = place.and_then(|_| wire.mapping.read(&call, 200, &body()?).ok()?.vectors) {
            script.vectors = Some(vectors);
            script = script.for_texts(&call.texts);
        }
        let observed = self.ask(&call, &script).await?;
        if self.operation_asked(&observed) != Some(operation) {
            return skip(format!("the wire's {operation} isn't used for this"));
        }
        Ok(observed)
    }

    async fn replay_bytes(&self, mut call: Call, file: &RecordingFile) -> Verdict<Observation> {
        if self.is_own(file.operation) {
            // The request is compared with the recorded one, so it names the same model.
            call.model = file.call.as_ref().and_then(|recorded| recorded.model.clone());
        }
        let response = &file.recording.response;
        let model = call.model.as_deref().or(self.model(Operation::Generate)).unwrap_or_default();
        let chunks = response.wire_chunks(model);
        let chunks = chunks.map_err(|error| finding(format!("{} can't be sent", file.path), "a reply", error))?;
        let headers = response.headers.iter().filter(|(name, _)| {
            let name = name.to_ascii_lowercase();
            name == "content-type" || self.wire(file.operation).mapping.reads_header(&name)
        });
        let reply = headers.fold(HttpReply::new(response.status), |reply, (name, value)| reply.header(name, value));
        let end = if response.end == RecordedEnd::Complete { End::Complete } else { End::Abort };
        self.exchange(&call, chunks.into_iter().fold(reply, HttpReply::send).end(end)).await
    }
}
