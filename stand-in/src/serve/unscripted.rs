//! Tells a test why its request had no reply.

use std::fmt::Write;

use super::asked::Asked;
use super::scripted_reply::{ScriptedReply, excerpt};

/// What was asked, and the waiting reply that came nearest.
pub(super) fn explain<'a>(asked: &Asked<'_>, replies: impl Iterator<Item = &'a ScriptedReply>) -> String {
    let request = asked.request;
    let mut message = format!("no reply is scripted for {} {}", request.method, request.path_for_messages());
    let _ = write!(message, "\n  model: {}", excerpt(&request.scrub(&asked.question.form.model)));
    let _ = write!(message, "\n  prompt: {:?}", excerpt(&request.scrub(asked.prompt())));
    let offered = Vec::from_iter(asked.tools().iter().map(|tool| tool.name));
    let answered = Vec::from_iter(asked.latest().results.iter().filter_map(|result| result.name.as_deref()));
    for (key, names) in [("tool", offered), ("result", answered)].iter().filter(|(_, names)| !names.is_empty()) {
        let _ = write!(message, "\n  {key}: {}", excerpt(&request.scrub(&names.join(", "))));
    }
    let has_results = !asked.latest().results.is_empty();
    let missed = replies.filter_map(|reply| {
        let when = reply.when.as_ref()?;
        let keys = Vec::from_iter(when.unmet(asked));
        // A reply that waits for a tool's result is far from a request that holds none, whatever else matches.
        let distance = (when.awaits_result() && !has_results, keys.len());
        (!keys.is_empty()).then_some((distance, reply, keys))
    });
    if let Some((_, reply, keys)) = missed.min_by_key(|(distance, ..)| *distance) {
        let _ =
            write!(message, "\nnearest, but for its `{}`: {} ({})", keys.join("` and `"), reply.excerpt, reply.source);
    }
    message + "\nqueue a reply for it, or add one to a --replies file"
}
