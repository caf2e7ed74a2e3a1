//! Which pages in a browser may call the server.

use std::net::IpAddr;

use crate::{HttpReply, Received};

/// Who may call the server. A page from anywhere can make a browser send requests to loopback.
#[doc(hidden)]
#[derive(Debug, Clone, Default)]
pub struct Visitors {
    /// Whether any page may call, outside the control API. Only for a server that holds nothing private.
    pub takes_any_page: bool,
    /// Whether a request must name this machine as its host. A page that has pointed its own name here can't.
    pub checks_host: bool,
    /// Further origins and hosts. `*` stands for all, and `*.NAME` for those below a name.
    pub allowed: Vec<String>,
}

impl Visitors {
    /// Whether a page from `origin` may call.
    fn admits(&self, origin: &str, is_control: bool) -> bool {
        self.knows(&host_of(origin)) || (self.takes_any_page && !is_control)
    }

    /// The refusal of a request that a foreign page has made, if this is one.
    pub(crate) fn refusal(&self, request: &Received, is_control: bool) -> Option<HttpReply> {
        // A client that takes the server for a proxy names another host, and is stopped for that.
        let host = request.header("host").filter(|_| self.checks_host && request.target.starts_with('/'));
        let host = host.filter(|host| !host.starts_with("127.0.0.1:")).map(host_of);
        let host = host.filter(|host| address_of(host).is_none() && !self.knows(host));
        // An image or a link is fetched without an origin.
        let unnamed = request.header("sec-fetch-site").filter(|site| *site == "cross-site").map(|_| "null");
        let page = request.header("origin").or(unnamed).filter(|origin| !self.admits(origin, is_control));
        let stranger = host.or(page.map(host_of))?;
        let message = format!(
            "this server takes no requests for or from {stranger}; to let them in, give --allow-origin {stranger}"
        );
        Some(HttpReply::complaint(403, "foreign_origin", &message))
    }

    fn knows(&self, host: &str) -> bool {
        // Containers reach their machine's loopback under the last two.
        matches!(host, "localhost" | "host.docker.internal" | "host.containers.internal")
            || host.ends_with(".localhost")
            || address_of(host).is_some_and(|address| address.is_loopback())
            || self.allowed.iter().any(|allowed| match allowed.strip_prefix('*') {
                Some(end) => end.is_empty() || (end.starts_with('.') && host.ends_with(end)),
                None => host_of(allowed) == host,
            })
    }
}

/// The host of an origin or an authority, in lower case.
fn host_of(text: &str) -> String {
    let url = url::Url::parse(&format!("http://{}", text.split_once("://").map_or(text, |(_, rest)| rest)));
    url.ok().and_then(|url| Some(url.host_str()?.trim_end_matches('.').to_owned())).unwrap_or("null".to_owned())
}

fn address_of(host: &str) -> Option<IpAddr> {
    host.trim_matches(['[', ']']).parse().ok()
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

/// Says that a page from `origin` may read the reply, in place of what a recorded host said.
pub(crate) fn mark(mut reply: HttpReply, origin: &str) -> HttpReply {
    reply.headers.retain(|(name, _)| !is_permission(name));

    reply
        .header("access-control-allow-origin", origin)
        .header("access-control-expose-headers", "*")
        .header("vary", "origin")
}

pub(crate) fn is_permission(header: &str) -> bool {
    matches!(header, "access-control-allow-origin" | "access-control-expose-headers")
}
