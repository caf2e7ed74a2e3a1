//! Rejects a request as its provider would.

use serde_json::Value;
use wireproof_fake_server::{HttpReply, Received};
use wireproof_mapping::Endpoint;
use wireproof_mapping::manifest::Rejects;
use wireproof_mapping::reads::RequestRule;

use super::call::ReadCall;
use super::schema_rules::broken_schema_rule;
use super::second_turn;
use super::turn::{Speaker, Turn};
use crate::json::drop_nulls;
use crate::staging::{self, delivery};
use crate::{Failure, RecordedWire, Script};

/// Why the provider wouldn't take a request.
#[derive(Debug, Clone)]
#[doc(hidden)]
pub struct Rejection {
    pub reason: String,
    /// Whether a schema in the request is what it wouldn't take.
    pub is_of_schema: bool,
}

impl Rejection {
    /// What the client is told.
    pub(crate) fn message(&self) -> String {
        format!("Invalid request: {}", self.reason)
    }
}

#[doc(hidden)]
impl RecordedWire {
    pub fn rejects(&self) -> Option<&Rejects> {
        self.package.manifest().wire.rejects.as_ref()
    }

    /// Why the provider would reject this request, which reads as `call`. Members that it doesn't know are allowed.
    pub fn rejection(
        &self,
        endpoint: &Endpoint,
        request: &Received,
        body: &Value,
        call: Option<&ReadCall>,
    ) -> Option<Rejection> {
        let rejects = self.rejects();
        let reason = rejects
            .and_then(|rejects| wrong_header(rejects, request))
            .or_else(|| self.wrong_member(endpoint, body))
            .or_else(|| wrong_text(rejects?, call?))
            .or_else(|| second_turn::broken_rule(rejects?, call?))
            .or_else(|| self.broken_request_rule(endpoint, request, body));
        match reason {
            Some(reason) => Some(Rejection { reason, is_of_schema: false }),
            None => broken_schema_rule(&self.mapping.wire, body).map(|reason| Rejection { reason, is_of_schema: true }),
        }
    }

    /// A 400 in the provider's own shape.
    pub fn rejecting(&self, endpoint: &Endpoint, rejection: &Rejection) -> HttpReply {
        let script = Script::error(Failure::new(400, rejection.message()));
        match staging::stage(self, endpoint, &script) {
            Ok(staged) => delivery::reply(&staged, endpoint, &script),
            Err(_) => HttpReply::complaint(400, "bad_request", &rejection.reason),
        }
    }

    fn broken_request_rule(&self, endpoint: &Endpoint, request: &Received, body: &Value) -> Option<String> {
        let model = || endpoint.model_of(&request.target, body).unwrap_or_default().to_lowercase();
        let is_broken = |rule: &&RequestRule| {
            (rule.models.is_empty() || rule.models.iter().any(|part| model().contains(&part.to_lowercase())))
                && !rule.rejected.select(body).is_empty()
                && !rule.unless.as_ref().is_some_and(|mark| mark.is_set(body))
        };
        self.mapping.wire.request_rules.iter().find(is_broken).map(|rule| rule.because.clone())
    }

    pub fn wrong_member(&self, endpoint: &Endpoint, body: &Value) -> Option<String> {
        if !body.is_object() {
            return Some("the body isn't a JSON object".to_owned());
        }
        let (types, name) = self.mapping.types.as_ref().zip(endpoint.request_type.as_ref())?;
        let violation = |body: &Value| types.violation_in_known_members(name, body).ok().flatten();
        let as_sent = violation(body)?;
        if self.rejects().is_some_and(|rejects| rejects.nulls) {
            return Some(as_sent);
        }
        let mut body = body.clone();
        drop_nulls(&mut body);
        violation(&body)
    }
}

fn wrong_header(rejects: &Rejects, request: &Received) -> Option<String> {
    let media_type = request.header("content-type").and_then(|value| value.split(';').next()).unwrap_or("absent");
    if rejects.other_content_types && !media_type.trim().eq_ignore_ascii_case("application/json") {
        return Some(format!("the content type is {media_type}, and must be application/json"));
    }
    let missing = rejects.missing_headers.iter().find(|name| request.header(name).is_none());
    missing.map(|name| format!("the header `{name}` is required"))
}

fn wrong_text(rejects: &Rejects, call: &ReadCall) -> Option<String> {
    let texts = call.texts.as_deref().unwrap_or_default();
    if let Some(most) = rejects.texts_over.filter(|most| texts.len() > *most) {
        return Some(format!("a batch of {} is over the limit of {most} texts in one request", texts.len()));
    }
    if rejects.empty_texts && texts.iter().any(String::is_empty) {
        return Some("a text to embed is empty".to_owned());
    }
    // A last turn of the model's is the start of its answer, and may be empty.
    let judged = match call.turns.split_last() {
        Some((last, earlier)) if last.speaker == Speaker::Assistant => earlier,
        _ => &call.turns,
    };
    // A client may send a stream back as one turn for each event. A wire that wants all results in one message joins
    // those.
    let joins = |turn: &Turn| rejects.split_results && turn.speaker == Speaker::Assistant;
    let has_text = |turn: &Turn| turn.texts.iter().any(|text| !text.is_empty());
    let mut turns = judged.chunk_by(|one, next| joins(one) && joins(next)).flat_map(|joined| {
        // A provider that rejects only empty turns takes an empty text beside something else.
        let has_more = joined.iter().any(|turn| turn.has_more_than_text() || (joins(turn) && has_text(turn)));
        joined.iter().map(move |turn| (turn, rejects.blank_turns || !has_more))
    });
    let position =
        turns.position(|(turn, is_judged)| is_judged && turn.texts.iter().any(|text| rejects.rejects_turn(text)))?;
    Some(format!("turn {} has a blank text", position + 1))
}
