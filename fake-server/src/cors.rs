//! Lets a page in a browser call the server.

use std::net::IpAddr;

use crate::{HttpReply, Received};

/// Whether a page was itself served from this machine.
pub(crate) fn is_local(origin: &str) -> bool {
    let host = url::Url::parse(origin).ok().and_then(|url| url.host_str().map(str::to_owned)).unwrap_or_default();
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host == "localhost" || host.ends_with(".localhost") || address.is_ok_and(|address| address.is_loopback())
}

/// The reply to a browser that asks whether it may send a request, if this is such a question.
pub(crate) fn preflight(request: &Received) -> Option<HttpReply> {
    let method = request.header("access-control-request-method").filter(|_| request.method == "OPTIONS")?;
    let headers = request.header("access-control-request-headers").unwrap_or("*");
    Some(
        HttpReply::new(204)
            .header("access-control-allow-methods", method)
            .header("access-control-allow-headers", headers),
    )
}

/// Says whether a page from `origin` may read the reply, in place of what a recorded host said.
pub(crate) fn mark(mut reply: HttpReply, origin: &str, is_allowed: bool) -> HttpReply {
    reply.headers.retain(|(name, _)| !is_permission(name));
    if !is_allowed {
        return reply;
    }
    reply
        .header("access-control-allow-origin", origin)
        .header("access-control-expose-headers", "*")
        .header("vary", "origin")
}

pub(crate) fn is_permission(header: &str) -> bool {
    matches!(header, "access-control-allow-origin" | "access-control-expose-headers")
}
