//! What the name of a header, a query parameter or a member says about its value.

/// The name's letters and digits in lower case, so that `X-Api-Key`, `api_key` and `apiKey` compare alike.
fn squeezed(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}

fn ends_with_any(name: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| name.ends_with(ending))
}

pub(super) fn is_credential(name: &str) -> bool {
    const ENDINGS: &[&str] =
        &["key", "token", "secret", "password", "signature", "credential", "auth", "authorization", "jwt"];
    const HARMLESS: &[&str] =
        &["idempotencykey", "cachekey", "sortkey", "websocketkey", "pagetoken", "nexttoken", "continuationtoken"];
    let name = squeezed(name);
    name == "sig" || (ends_with_any(&name, ENDINGS) && !ends_with_any(&name, HARMLESS))
}

pub(super) fn is_account(name: &str) -> bool {
    const ENDINGS: &[&str] =
        &["organization", "organisation", "org", "project", "account", "workspace", "tenant", "team", "user"];
    let name = squeezed(name);
    ends_with_any(name.strip_suffix("uuid").or(name.strip_suffix("id")).unwrap_or(&name), ENDINGS)
}

/// A body has many innocent keys and tokens, so a member must be plainer about it than a header.
fn is_credential_member(name: &str) -> bool {
    const TOKENS: &[&str] = &["accesstoken", "refreshtoken", "authtoken", "authorizationtoken", "bearertoken"];
    const OTHERS: &[&str] = &["apikey", "accesskey", "secretkey", "clientsecret", "password", "authorization"];
    let name = squeezed(name);
    ends_with_any(&name, TOKENS) || ends_with_any(&name, OTHERS)
}

pub(super) fn is_private_member(name: &str) -> bool {
    is_credential_member(name) || (is_account(name) && squeezed(name) != "user")
}

pub(super) fn is_nested_credential(parent: &str, name: &str) -> bool {
    const HOLDERS: &[&str] = &["headers", "auth", "authentication", "credentials"];
    is_credential_member(name) || (is_credential(name) && ends_with_any(&squeezed(parent), HOLDERS))
}

pub(super) fn is_cookie(name: &str) -> bool {
    name.to_ascii_lowercase().contains("cookie")
}

pub(super) fn is_cookie_attribute(name: &str) -> bool {
    ["domain", "path", "expires", "maxage", "samesite"].contains(&squeezed(name).as_str())
}

/// What a dropped header held, where that is worth reporting.
pub(super) fn private_kind(name: &str) -> Option<&'static str> {
    let kinds = [(is_cookie(name), "cookie"), (is_credential(name), "key"), (is_account(name), "account id")];
    kinds.into_iter().find_map(|(applies, kind)| applies.then_some(kind))
}

/// The headers that choose what a provider does, and those whose value has become `{key}`.
pub(super) fn is_kept_in_request(name: &str) -> bool {
    // `acme-version` picks an API; `x-sdk-runtime-version` only describes the client.
    let picks_api = name.split_once('-').is_some_and(|(_, rest)| matches!(rest, "version" | "api-version" | "beta"));
    picks_api || matches!(name, "content-type" | "accept") || is_credential(name)
}

/// The headers that change what a client does. `location` is not among them: it would lead a replay to the real host.
pub(super) fn is_kept_in_response(name: &str) -> bool {
    matches!(name, "content-type" | "retry-after" | "retry-after-ms" | "x-should-retry" | "x-amzn-errortype")
}
