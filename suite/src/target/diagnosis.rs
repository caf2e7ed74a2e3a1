//! Tells a host that can't be used from a package or an endpoint that is wrong.

use wireproof_mapping::{Call, Capability, Cause, Error, codes};

use crate::report::Against;

/// How providers say that the trouble is theirs, and will pass.
const PASSING: [&str; 9] = [
    "overload",
    "capacity",
    "unavailable",
    "try again",
    "server_error",
    "server error",
    "internal",
    "rate limit",
    "rate_limit",
];

/// Whether a connection was made, and closed before any reply.
pub(super) fn was_closed(error: &Error) -> bool {
    error.code == codes::AI_NETWORK && error.details.get("cause").is_some_and(|cause| cause == "connection")
}

/// The one diagnosis for a failure that says nothing about what is graded. `model_worked`: an earlier call with the same
/// model was answered.
pub(super) fn unreachable(error: &Error, model: &str, model_worked: bool, against: Against) -> Option<Error> {
    let host = if against.is_endpoint() { "the endpoint" } else { "the provider" };
    let status = error.status().unwrap_or_default();
    let message = format!("{} {}", error.message, error.provider_code().unwrap_or_default()).to_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| message.contains(phrase));
    let no_such_model = says(&["model"])
        && says(&["not found", "not exist", "invalid model", "unknown model", "valid model", "identifier is invalid"]);
    let (cause, diagnosis, remedy) = match (error.code, status) {
        (codes::AI_NETWORK, _) | (_, 407) => ("network", format!("{host} can't be reached"), None),
        (codes::AI_TIMEOUT, _) | (_, 408) => ("timeout", format!("{host} didn't answer in time"), None),
        (codes::KEY_COMMAND, _) => ("key", "the credential can't be renewed".to_owned(), None),
        (codes::AI_PROVIDER, 401 | 403) => ("key", format!("{host} doesn't accept the key"), None),
        (codes::AI_PROVIDER, 400) if says(&["api key", "api_key", "api-key", "apikey"]) => {
            ("key", format!("{host} doesn't accept the key"), Some("check the connection's key"))
        }
        (codes::AI_PROVIDER, 402 | 429) => ("rate_limit", "the account is over a rate limit or quota".to_owned(), None),
        (codes::AI_PROVIDER, 400) if says(&["credit", "billing", "quota"]) => {
            ("rate_limit", "the account is out of credit".to_owned(), Some("add credit to the account"))
        }
        (codes::AI_PROVIDER, 300..=399) => ("host", "the host redirects".to_owned(), None),
        (codes::AI_PROVIDER, 400 | 404 | 422) if no_such_model && !model_worked => (
            "model",
            format!("{host} doesn't know the model `{model}`"),
            Some("set `models` under [ai] in wireproof.toml"),
        ),
        (codes::AI_PROVIDER, 404) if !model_worked => {
            ("host", format!("the host knows no such path, or no model `{model}`"), None)
        }
        (codes::AI_BAD_REPLY, _) if !model_worked && error.cause == Some(Cause::NotJson) => (
            "host",
            "the host doesn't answer with JSON".to_owned(),
            Some("check that `host` is the API's base URL, and not a web page's"),
        ),
        (codes::AI_PROVIDER, 200..=299) if error.finish_word().is_none() && says(&PASSING) => {
            ("provider", format!("{host} is failing"), None)
        }
        // 498 is one provider's word for a lack of capacity, and another's for a key that has expired.
        (codes::AI_PROVIDER, 498..) => ("provider", format!("{host} is failing"), None),
        _ => return None,
    };
    let mut diagnosed = error.clone().with_code(codes::CONFORM_UNREACHABLE).detail("cause", cause);
    diagnosed.notes.insert(0, error.message.clone());
    diagnosed.message = format!("{diagnosis}, so there is no verdict");
    let remedy = if against.is_endpoint() { Some(for_operator(cause, error)) } else { remedy };
    diagnosed.remedy = remedy.map(str::to_owned).or(error.remedy.clone());
    Some(diagnosed)
}

/// An endpoint's run has flags, where an app has a connection.
fn for_operator(cause: &str, error: &Error) -> &'static str {
    match cause {
        "network" if error.details.get("cause").is_some_and(|own| own == "tls") => {
            "check that --host speaks https; for a private CA, give --ca-file"
        }
        "network" => "check --host and that the endpoint is running, or give the command that starts it after `--`",
        "timeout" => "see the endpoint's log, or raise --timeout",
        "key" => "put its key in a variable, and name that with --key-env",
        "model" => "name a model that it serves with --model or --embedding-model",
        "host" => {
            "check the dialect, and give --host the base URL that its SDKs would get: some want /v1 in it, and some add that"
        }
        _ => "wait, and run it again",
    }
}

/// Whether the provider says that its model has no tools or sight, or has written a call that can't be read.
pub(super) fn is_beyond_model(error: &Error, call: &Call) -> bool {
    let message = error.message.to_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| message.contains(phrase));
    // "Unsupported parameter" is said of a member that a wrong mapping sends.
    let lacks =
        says(&["support", "missing data", "only allowed"]) && !says(&["parameter", "field", "argument", "value"]);
    let wrote_a_bad_call = says(&[
        "tool_use_failed",
        "failed to call a function",
        "parse tool call",
        "parsing tool call",
        "malformed_function_call",
        "malformed_tool_use",
    ]);
    let of_tools = wrote_a_bad_call || (lacks && says(&["tool", "function"]));
    let of_media = lacks && says(&["image", "vision", "multimodal", "file", "pdf", "document", "content"]);
    error.code == codes::AI_PROVIDER
        && ((call.needs(Capability::Tools) && of_tools) || (call.needs(Capability::Media) && of_media))
}
