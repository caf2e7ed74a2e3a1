//! What to tell the author about a new recording: how its shape changed, and whether it is what its call is for.

use serde_json::Value;
use wireproof_mapping::{Call, Endpoint, Error, Mapping, Outcome, Reply, Shape, StandardCall, codes};
use wireproof_recordings::Recording;

use crate::stored;

/// How the reply's members differ from the old recording's.
pub(super) fn changes(endpoint: &Endpoint, old: &Recording, new: &Recording) -> Vec<String> {
    let shape = |recording: &Recording| Shape::of(&stored::root(endpoint, &recording.response));
    Shape::changes(&shape(old), &shape(new))
}

/// Reads the recording as the suite will. An error is a call that failed; `Ok` may hold a doubt about one that didn't.
pub(super) fn read(
    mapping: &Mapping,
    endpoint: &Endpoint,
    standard: StandardCall,
    call: &Call,
    recording: &Recording,
) -> Result<Option<String>, Error> {
    let response = &recording.response;
    let body = response.body(stored::ANY_MODEL).unwrap_or_default();
    let error = match mapping.read_with_headers(call, response.status, &response.headers, &body) {
        Ok(reply) => return Ok(doubt(endpoint, standard, &reply)),
        Err(error) => error,
    };
    if stored::root(endpoint, response).is_none() {
        return Err(not_the_wire(endpoint, recording, error));
    }
    // A reply that only the mapping is at fault for is the very thing that its author needs to see.
    match error.code {
        _ if stored::is_mapped_failure(&error) => Err(error),
        codes::AI_INCOMPLETE if !endpoint.done_when.is_empty() => {
            Err(error
                .note("if the stream was whole, `done_when` is wrong: comment it out to record and see the stream"))
        }
        codes::AI_UNSUPPORTED => Ok(None),
        _ => Ok(Some(format!("the package can't read it: {}", error.message))),
    }
}

fn not_the_wire(endpoint: &Endpoint, recording: &Recording, cause: Error) -> Error {
    if cause.code == codes::AI_PROVIDER {
        return cause;
    }
    let sent = recording.response.headers.get("content-type").map_or("none", String::as_str);
    let (wanted, remedy) = match endpoint.framing {
        Some(framing) => {
            (format!("an {framing} stream of JSON events"), "check `framing`, and that the request asks for a stream")
        }
        None => {
            ("JSON".to_owned(), "check `path` and the connection's `host`, and that the request asks for no stream")
        }
    };
    Error::new(codes::AI_BAD_REPLY, format!("the reply isn't {wanted} (its content-type: {sent})")).remedy(remedy)
}

fn doubt(endpoint: &Endpoint, standard: StandardCall, reply: &Reply) -> Option<String> {
    let limit = StandardCall::CUT_OFF_BUDGET;
    let is_cut_off = matches!(standard, StandardCall::CutOff | StandardCall::StreamCutOff);
    let asks_for_call = matches!(standard, StandardCall::ToolCall | StandardCall::StreamToolCall);
    match reply.usage {
        Some(usage) if is_cut_off && usage.output > limit => {
            Some(format!("the provider ignored the limit of {limit}: it reports {} output tokens", usage.output))
        }
        _ if is_cut_off => (reply.outcome != Outcome::OverBudget && !endpoint.cut_off_when.is_empty())
            .then(|| format!("it reads as {}, and should be cut off", reply.outcome)),
        _ if asks_for_call => match reply.tool_calls.len() {
            0 => Some("it seems to hold a tool call, and `calls` reads none".to_owned()),
            1 => None,
            count => Some(format!("it holds {count} calls, and calls are staged only from a recording of one")),
        },
        _ if reply.outcome != Outcome::Answered => {
            Some(format!("it reads as {}, and should be answered", reply.outcome))
        }
        _ if standard == StandardCall::TypedAnswer && serde_json::from_str::<Value>(&reply.text).is_err() => {
            Some("its answer isn't JSON: the provider may have ignored the schema".to_owned())
        }
        _ => None,
    }
}
