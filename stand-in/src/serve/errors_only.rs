//! The queue of a server that has recordings and no package. With no wire to stage on, it takes only errors.

use std::collections::VecDeque;

use serde_json::{Value, json};
use wireproof_fake_server::{HttpReply, Received, Session};

use super::queued;
use super::scripted_reply::ScriptedReply;

/// A session that gives queued errors ahead of `recordings`.
pub fn errors_before(recordings: Box<dyn Session>) -> Box<dyn Session> {
    Box::new(ErrorsOnly { waiting: VecDeque::new(), recordings })
}

struct ErrorsOnly {
    waiting: VecDeque<ScriptedReply>,
    recordings: Box<dyn Session>,
}

fn plain_error(scripted: &ScriptedReply) -> Option<HttpReply> {
    let is_plain = scripted.when.is_none() && scripted.script.twist.is_none();
    let failure = scripted.script.error.as_ref().filter(|failure| is_plain && failure.status != 200)?;
    let name = failure.name.clone().unwrap_or_default();
    let error = json!({ "message": failure.message, "type": name.kind, "code": name.code });
    let mut reply = HttpReply::json(failure.status, &json!({ "error": error, "message": failure.message }));
    reply.headers.extend(failure.retry_after.map(|seconds| ("retry-after".to_owned(), seconds.to_string())));
    Some(scripted.paced(reply, None).answered_by(scripted.source.clone()))
}

impl Session for ErrorsOnly {
    fn respond(&mut self, request: &Received, case: Option<&str>) -> HttpReply {
        let is_call = request.method == "POST" && request.target.starts_with('/');
        let queued = self.waiting.pop_front_if(|_| is_call);
        queued.as_ref().and_then(plain_error).unwrap_or_else(|| self.recordings.respond(request, case))
    }

    fn queue(&mut self, replies: Value) -> Result<(), String> {
        let replies = queued::replies(replies, self.waiting.len())?;
        if !replies.iter().all(|reply| plain_error(reply).is_some()) {
            return Err("only `serve <package>` takes other replies than a plain `error`; name the package".to_owned());
        }
        self.waiting.extend(replies);
        Ok(())
    }

    fn unused(&self) -> Vec<String> {
        self.waiting.iter().map(|reply| reply.excerpt.clone()).collect()
    }
}
