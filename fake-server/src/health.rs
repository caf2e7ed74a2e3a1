//! Answers whoever waits for the server to be up.

use serde_json::json;

use crate::{HttpReply, Received};

/// The reply to a request that only asks whether the server is there, if this is one.
pub fn health_check(request: &Received) -> Option<HttpReply> {
    let path = request.path().trim_end_matches('/');
    let base = ["/health", "/healthz"].iter().find_map(|ending| path.strip_suffix(ending)).unwrap_or(path);
    let is_version = base.strip_prefix("/v").is_some_and(|number| number.parse::<u8>().is_ok());
    let is_check = matches!(request.method.as_str(), "GET" | "HEAD") && (base.is_empty() || is_version);
    is_check.then(|| HttpReply::json(200, &json!({ "status": "ok" })))
}
