//! Tells a model that can't do what a call asks from a call that failed.

use wireproof_mapping::{Capability, Cause, Error, Outcome, Reply, Result, StandardCall, codes};

/// How providers say that a model or a server lacks something.
const LACKING: [&str; 7] =
    ["support", "requires", "not a multimodal", "missing data", "enable", "allowed", "unknown variant"];
const OF_TOOLS: [&str; 2] = ["tool", "function"];
const OF_MEDIA: [&str; 6] = ["image", "vision", "modal", "file", "document", "content"];

/// Why the provider's rejection is no failure, if it says that the model can't take the call.
pub(super) fn declined(standard: StandardCall, error: &Error) -> Option<String> {
    let (what, subjects) = match standard {
        StandardCall::ToolCall | StandardCall::StreamToolCall => ("tools", &OF_TOOLS[..]),
        StandardCall::Image => ("images", &OF_MEDIA[..]),
        StandardCall::File => ("files", &OF_MEDIA[..]),
        _ => return None,
    };
    let (status, message) = (error.status()?, error.provider_message()?);
    if error.code != codes::AI_PROVIDER || matches!(status, 401 | 403 | 429) {
        return None;
    }
    let lower = message.to_lowercase();
    let has_any = |words: &[&str]| words.iter().any(|word| lower.contains(word));
    // Many hosts of a wire that has files take none, and only call the request invalid.
    let rejects_file = standard == StandardCall::File && matches!(status, 400 | 415 | 422);
    (rejects_file || (has_any(&LACKING) && has_any(subjects)))
        .then(|| format!("the provider takes no {what} for this model: {message}"))
}

/// Why a whole reply isn't what a call of `tools` or `media` is recorded for, where that is the model's doing.
///
/// `shows_call` says whether the reply seems to hold a call. One that the package misses is for its author to see.
pub(super) fn fell_short(standard: StandardCall, read: &Result<Reply>, shows_call: bool) -> Option<String> {
    if standard.capability() == Capability::Ai {
        return None;
    }
    let asks_for_call = matches!(standard, StandardCall::ToolCall | StandardCall::StreamToolCall);
    match read {
        Ok(reply) if reply.outcome == Outcome::Refused => Some("the model refused".to_owned()),
        Ok(reply) if reply.outcome == Outcome::OverBudget => Some("the model ran into the output limit".to_owned()),
        Ok(reply) if reply.outcome == Outcome::Answered && asks_for_call && !shows_call => {
            Some("the model answered without calling the tool".to_owned())
        }
        Err(error) if error.cause == Some(Cause::BrokenCall) => {
            Some(format!("the model's call can't be used: {}", error.message))
        }
        _ => None,
    }
}
