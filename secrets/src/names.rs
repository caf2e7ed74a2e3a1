//! What the name of a header, a parameter or a member says about its value.

use crate::looks::{humps, is_one_of};

/// Whether the name ends in one of `endings`. `X-Api-Key`, `api_key` and `apiKey` compare alike.
fn ends_in(name: &str, endings: &str) -> bool {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "").to_ascii_lowercase();
    endings.split_whitespace().any(|ending| name.ends_with(ending))
}

pub(crate) fn last_word_is(name: &str, words: &str) -> bool {
    humps(name).last().is_some_and(|last| is_one_of(last, words))
}

/// Whether its value is a credential, whatever that looks like.
pub(crate) fn is_surely_credential(name: &str) -> bool {
    const ENDINGS: &str = "apikey apikeys accesskey secretkey privatekey accountkey subscriptionkey accesstoken \
        refreshtoken authtoken authorizationtoken bearertoken apitoken sessiontoken securitytoken idtoken secret \
        password passwd passphrase authorization credential credentials connectionstring \
        connectionurl databaseurl dsn assertion codeverifier devicecode authorizationcode";
    ends_in(name, ENDINGS) && !ends_in(name, "validtoken")
}

/// Whether its value may be one. Headers and queries have few innocent keys and tokens; bodies have many.
pub fn is_credential(name: &str) -> bool {
    const HARMLESS: &str = "idempotencykey cachekey sortkey partitionkey publickey objectkey websocketkey \
        pagetoken nexttoken continuationtoken";
    let may_be = last_word_is(name, "key sig pwd pass auth") || ends_in(name, "token signature jwt");
    is_surely_credential(name) || (may_be && !ends_in(name, HARMLESS))
}

/// Whether its value names an account.
pub fn is_account(name: &str) -> bool {
    let thing = ["uuid", "id", "Id", "ID"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name);
    last_word_is(thing, "organization organisation org project account workspace tenant team user")
}

/// Whether a header holds cookies.
pub fn is_cookie(name: &str) -> bool {
    last_word_is(name, "cookie cookies")
}

/// Whether the members of this one are credentials.
pub(crate) fn holds_credentials(name: &str) -> bool {
    ends_in(name, "headers auth authentication credentials") || last_word_is(name, "env")
}

/// Whether all within this member is a model's or a user's own: a prompt, an answer, a schema or a tool's arguments.
pub(crate) fn holds_text(name: &str) -> bool {
    const WORDS: &str = "content contents text texts parts delta message messages choices candidates input inputs \
        output outputs arguments args prompt instructions instruction system response answer completion item part block \
        call calls use function logprobs documents properties schema examples";
    last_word_is(name, WORDS)
}

/// Splits `Bearer abc` after its space. A value without a scheme is all credential.
pub fn split_scheme(value: &str) -> (&str, &str) {
    let scheme = value.split_inclusive(' ').next().unwrap_or_default();
    let known = ["bearer ", "basic ", "token ", "key ", "api-key "].contains(&scheme.to_ascii_lowercase().as_str());
    value.split_at_checked(if known { scheme.len() } else { 0 }).unwrap_or(("", value))
}
