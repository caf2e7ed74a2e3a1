//! Puts a failed exchange in words that name the cause.

use std::time::Duration;

use serde_json::Value;
use url::Url;
use wireproof_mapping::{Error, codes};
use wireproof_plumbing::http::{causes, is_loopback};

use crate::{Connection, Exchange};

/// A request that got no reply.
pub(super) fn unreachable(error: reqwest::Error, url: &Url, connection: &Connection) -> Error {
    let cause = causes(&error);
    let says = |words: &[&str]| words.iter().any(|word| cause.contains(word));
    let (kind, what, remedy) = if says(&["tunnel", "socks", "SOCKS"]) {
        ("proxy", "the proxy didn't connect to", "check HTTPS_PROXY and its password, or list the host in NO_PROXY")
    } else if says(&["certificate"]) {
        ("tls", "TLS doesn't trust", "check the host's name; for a private CA, set `ca_file` on the connection")
    } else if says(&["corrupt message", "handshake", "alert", "peer is incompatible"]) {
        ("tls", "TLS failed with", "check that this port speaks https; a local server may need http://")
    } else if says(&["dns error"]) {
        ("dns", "DNS can't find", "check the host's spelling, and the network")
    } else if error.is_timeout() {
        ("connect", "timed out connecting to", "check the host and the network, or raise `timeouts.connect`")
    } else if error.is_connect() {
        ("connect", "can't connect to", "check the host and port, and that the server is running")
    } else {
        ("connection", "no reply came from", "try again, and check that the host speaks HTTP on this port")
    };
    let mut error = Error::new(codes::AI_NETWORK, format!("{what} {}: {cause}", url.origin().ascii_serialization()));
    let variables = [format!("{}_proxy", url.scheme()), "all_proxy".to_owned()];
    let mut names = variables.iter().flat_map(|name| [name.to_uppercase(), name.clone()]);
    if let Some(name) = names.find(|name| !is_loopback(url) && std::env::var_os(name).is_some_and(|v| !v.is_empty())) {
        error =
            error.note(format!("{name} is set, so the request goes through a proxy unless NO_PROXY lists the host"));
    }
    if let Some(file) = connection.ca_file.as_ref().filter(|_| kind == "tls") {
        error = error.note(format!("the ca_file is {}", file.display()));
    }
    error.remedy(remedy).detail("cause", kind)
}

/// An error about a reply, with what the reply's head adds.
pub(super) fn explained(mut error: Error, exchange: &Exchange, asked: Option<Duration>) -> Error {
    let seconds = |wait: Duration| match wait.subsec_nanos() {
        0 => Value::from(wait.as_secs()),
        _ => Value::from(wait.as_secs_f64()),
    };
    error.details.entry("status").or_insert(exchange.status.into());
    error.details.entry("retry_after").or_insert(Value::Null);
    if let Some(wait) = asked {
        error = error.detail("retry_after", seconds(wait)).note(format!("the provider asks for a wait of {wait:?}"));
    }
    let header = |name: &str| exchange.headers.iter().find(|(own, _)| own == name).map(|(_, value)| value);
    if let Some(location) = header("location").filter(|_| (300..400).contains(&exchange.status)) {
        error = error
            .note(format!("it redirects to {}", location.split(['?', '#']).next().unwrap_or_default()))
            .remedy("redirects aren't followed, since the key would go along: set `host` to the final address");
    }
    if let Some(encoding) = header("content-encoding") {
        error = error.note(format!("the reply is compressed as `{encoding}`; only gzip and deflate are read"));
    }
    error
}
