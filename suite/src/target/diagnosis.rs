//! Tells a provider that can't be used from a package that is wrong.

use wireproof_mapping::{Call, Capability, Cause, Error, codes};

/// The one diagnosis for a failure that says nothing about the package. `model_worked`: an earlier call with the same model was answered.
pub(super) fn unreachable(error: &Error, model: &str, model_worked: bool) -> Option<Error> {
    let status = error.status().unwrap_or_default();
    let message = error.message.to_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| message.contains(phrase));
    let no_such_model = says(&["model"])
        && says(&["not found", "not exist", "invalid model", "unknown model", "valid model", "identifier is invalid"]);
    let (cause, diagnosis, remedy) = match (error.code, status) {
        (codes::AI_NETWORK, _) | (_, 407) => ("network", "the provider can't be reached".to_owned(), None),
        (codes::AI_TIMEOUT, _) | (_, 408) => ("timeout", "the provider didn't answer in time".to_owned(), None),
        (codes::AI_PROVIDER, 401 | 403) => ("key", "the provider doesn't accept the key".to_owned(), None),
        (codes::AI_PROVIDER, 400) if says(&["api key", "api_key", "api-key", "apikey"]) => {
            ("key", "the provider doesn't accept the key".to_owned(), Some("check the connection's key"))
        }
        (codes::AI_PROVIDER, 402 | 429) => ("rate_limit", "the account is over a rate limit or quota".to_owned(), None),
        (codes::AI_PROVIDER, 300..=399) => ("host", "the host redirects".to_owned(), None),
        (codes::AI_PROVIDER, 400 | 404 | 422) if no_such_model && !model_worked => (
            "model",
            format!("the provider doesn't know the model `{model}`"),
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
        (codes::AI_PROVIDER, 500..) => ("provider", "the provider is failing".to_owned(), None),
        _ => return None,
    };
    let mut diagnosed = error.clone().with_code(codes::CONFORM_UNREACHABLE).detail("cause", cause);
    diagnosed.notes.insert(0, error.message.clone());
    diagnosed.message = format!("{diagnosis}, so there is no verdict");
    diagnosed.remedy = remedy.map(str::to_owned).or(error.remedy.clone());
    Some(diagnosed)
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
