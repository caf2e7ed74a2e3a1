//! One prefix of a server: its queue, and which reply each request gets.

use std::collections::VecDeque;
use std::sync::Arc;

use serde_json::{Value, json};
use wireproof_fake_server::{HttpReply, Received, Session, health_check};
use wireproof_mapping::Error;

use super::answer::{self, Conversation};
use super::asked::Asked;
use super::scripted_reply::ScriptedReply;
use super::setup::Shared;
use super::{cases, queued, routes, standard, unscripted};
use crate::json::body_of;
use crate::{Script, Stage, is_call};

pub(super) struct ScriptedSession {
    shared: Arc<Shared>,
    validates: bool,
    waiting: VecDeque<ScriptedReply>,
    conversation: Conversation,
    /// What answers in place of the default reply.
    recordings: Option<Box<dyn Session>>,
}

impl ScriptedSession {
    pub fn new(shared: Arc<Shared>, validates: bool, recordings: Option<Box<dyn Session>>) -> Self {
        Self { shared, validates, waiting: VecDeque::new(), conversation: Conversation::default(), recordings }
    }

    /// The reply to a call. None leaves the request to the recordings, or finds that it is no call.
    fn answer_call(
        &mut self,
        request: &Received,
        case: Option<&str>,
        package: &str,
        stage: &Stage,
    ) -> Option<HttpReply> {
        let shared = Arc::clone(&self.shared);
        let has_script = !self.waiting.is_empty() || !shared.rules.is_empty() || case.is_some();
        if !is_call(request) || (self.recordings.is_some() && !has_script && !self.validates) {
            return None;
        }
        let body = body_of(request);
        let question = stage.question(request, &body)?;
        let mut asked = Asked::new(question, request, &body, package, stage, self.conversation.issued());
        if let Some(rejection) = self.validates.then(|| asked.rejection()).flatten() {
            return Some(self.reject(&mut asked, rejection));
        }
        if !body.is_object() {
            let why = request.plain_body().err().unwrap_or_else(|| "the request's body isn't a JSON object".to_owned());
            return self.recordings.is_none().then(|| self.complain(400, "bad_request", &why));
        }

        // An embedding on the way to an answer must not use that answer up.
        let first_that_suits = self.waiting.iter().position(|queued| queued.suits(&asked));
        if let Some(queued) = first_that_suits.and_then(|position| self.waiting.remove(position)) {
            return Some(self.give(&mut asked, &queued));
        }
        if let Some(case) = case {
            return Some(match cases::named(case) {
                Ok(named) => self.give(&mut asked, &named),
                Err(error) => self.complain_of("bad_case", &error),
            });
        }
        let standing = shared.standing.as_ref().filter(|standing| standing.is_for(&asked));
        match shared.rules.iter().find(|rule| rule.suits(&asked)).or(standing) {
            Some(scripted) => Some(self.give(&mut asked, scripted)),
            None if self.recordings.is_some() => None,
            None if shared.setup.is_strict => {
                let message = unscripted::explain(&asked, self.waiting.iter().chain(&shared.rules));
                Some(self.complain(400, "unscripted", &message))
            }
            None => {
                let script = standard::recording_for(&asked).unwrap_or_default();
                Some(self.give(&mut asked, &ScriptedReply::of(script, "default")))
            }
        }
    }

    fn give(&mut self, asked: &mut Asked<'_>, scripted: &ScriptedReply) -> HttpReply {
        match answer::reply(asked, scripted, &mut self.conversation) {
            Ok(reply) => scripted.paced(reply, self.shared.setup.pace).answered_by(scripted.source.clone()),
            Err(unstaged) => {
                let mut error = Error::from(unstaged);
                error.message =
                    format!("{} can't give the reply ({}): {}", asked.package, scripted.source, error.message);
                self.complain_of("cannot_stage", &error)
            }
        }
    }

    fn reject(&mut self, asked: &mut Asked<'_>, rejection: String) -> HttpReply {
        let script = Script::error(cases::failure(400, Some(rejection.clone()), None));
        let reply = self.give(asked, &ScriptedReply::of(script, "validation"));
        if !self.shared.setup.is_strict {
            return reply;
        }
        let request = asked.request;
        let message =
            format!("the provider would reject {}: {}", request.path_for_messages(), request.scrub(&rejection));
        self.shared.setup.faults.count_for(reply, &message)
    }

    /// In a strict run, a request that gets no reply fails the run, even if the app swallows the error.
    fn complain(&self, status: u16, code: &str, message: &str) -> HttpReply {
        if self.shared.setup.is_strict {
            return self.shared.setup.faults.complain(status, code, message, json!({}));
        }
        HttpReply::complaint(status, code, message)
    }

    fn complain_of(&self, code: &str, error: &Error) -> HttpReply {
        self.complain(
            400,
            code,
            &error.remedy.iter().fold(error.to_string(), |text, remedy| format!("{text}; {remedy}")),
        )
    }

    /// With recordings, a guess could send one provider's key to another.
    fn unknown_package(&self, request: &Received) -> HttpReply {
        let names = Vec::from_iter(self.shared.stages.iter().map(|(name, _)| name.as_str())).join(", ");
        let message = format!(
            "{} {} isn't a request of exactly one of {names}; give its client that package's own host, with /_for/NAME",
            request.method,
            request.path_for_messages()
        );
        match self.recordings {
            Some(_) => self.shared.setup.faults.complain(404, "unknown_path", &message, json!({})),
            None => self.complain(404, "unknown_path", &message),
        }
    }

    fn unknown_path(&self, request: &Received, package: &str) -> HttpReply {
        let remedy = if request.method == "POST" && !is_call(request) {
            "it has two API versions, so leave the one out of the client's base URL"
        } else {
            "for other requests use --record and --replay"
        };
        let message = format!(
            "{} {} is not a generate, stream or embed request of {package}; {remedy}",
            request.method,
            request.path_for_messages(),
        );
        self.complain(404, "unknown_path", &message)
    }

    fn add(&mut self, package: Option<&str>, replies: Value) -> Result<(), String> {
        let replies = queued::replies(replies, self.waiting.len())?;
        self.shared.check_conditions(replies.iter())?;
        self.waiting
            .extend(replies.into_iter().map(|reply| ScriptedReply { package: package.map(str::to_owned), ..reply }));
        Ok(())
    }
}

impl Session for ScriptedSession {
    fn respond(&mut self, request: &Received, case: Option<&str>) -> HttpReply {
        let shared = Arc::clone(&self.shared);
        let is_guarded = shared.setup.is_guarded || self.recordings.is_some();
        if let Some(refusal) = is_guarded.then(|| shared.setup.faults.stop_bypass(request)).flatten() {
            return refusal;
        }
        let Some((package, stage)) = shared.stage_for(request) else {
            return health_check(request).unwrap_or_else(|| self.unknown_package(request));
        };
        if let Some(reply) = self.answer_call(request, case.filter(|name| !name.is_empty()), package, stage) {
            return reply;
        }
        match &mut self.recordings {
            Some(recordings) => recordings.respond(request, None),
            None => routes::reply(stage, request)
                .or_else(|| health_check(request))
                .unwrap_or_else(|| self.unknown_path(request, package)),
        }
    }

    fn queue(&mut self, replies: Value) -> Result<(), String> {
        self.add(None, replies)
    }

    fn queue_for(&mut self, package: &str, replies: Value) -> Result<(), String> {
        self.add(Some(package), replies)
    }

    fn reset_for(&mut self, package: &str) {
        self.waiting.retain(|reply| reply.package.as_deref() != Some(package));
        self.recordings.iter_mut().for_each(|recordings| recordings.reset_for(package));
    }

    fn unused(&self) -> Vec<String> {
        self.waiting.iter().map(|reply| reply.excerpt.clone()).collect()
    }
}
