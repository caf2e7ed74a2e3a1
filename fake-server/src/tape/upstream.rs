//! The one server that the proxy talks to.

use std::path::Path;
use std::time::Duration;

use http::header::{ACCEPT_ENCODING, VIA};
use reqwest::{Client, RequestBuilder};
use url::Url;
use wireproof_plumbing::http as http_client;

use super::TapeError;
use crate::Received;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
/// A reasoning model may be silent for minutes.
const IDLE_TIMEOUT: Duration = Duration::from_secs(600);
const TOTAL_TIMEOUT: Duration = Duration::from_secs(3600);

/// Headers that concern one connection, or the framing of a body on it.
const HOP_BY_HOP: &[&str] =
    &["connection", "content-length", "expect", "host", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade"];

fn is_passed_on(name: &str) -> bool {
    !HOP_BY_HOP.contains(&name) && !name.starts_with("proxy-")
}

/// A client that was told of a redirect, or of another way in, would take its key past the proxy.
pub(super) fn is_passed_to_client(name: &str) -> bool {
    is_passed_on(name) && !matches!(name, "content-encoding" | "location" | "alt-svc")
}

pub(super) struct Upstream {
    /// Without a query or a trailing slash.
    pub(super) base: String,
    url: Url,
    client: Client,
    /// Marks forwarded requests, so that one that comes back is known.
    via: String,
}

impl Upstream {
    pub(super) fn new(url: &str, base_path: &str, ca_file: Option<&Path>) -> Result<Self, TapeError> {
        let refuse = |why: &str| TapeError::Upstream(why.to_owned());
        let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url = url.ok_or_else(|| refuse("is not an http:// or https:// URL"))?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err(refuse("has a credential in its URL, but the client's own is the one that is forwarded"));
        }
        let path = url.path().trim_end_matches('/').to_owned();
        url.set_path(if path.is_empty() { base_path } else { &path });
        let base = format!("{}{}", url.origin().ascii_serialization(), url.path().trim_end_matches('/'));
        let client = client(&url, ca_file)?;
        let via = format!("1.1 wireproof-{:x}", jiff::Timestamp::now().as_nanosecond());
        Ok(Self { base, url, client, via })
    }

    /// The request to send for `received`, whose target relative to the host is `target`.
    pub(super) fn request(&self, received: &Received, target: &str) -> Result<RequestBuilder, &'static str> {
        if received.headers.get_all(VIA).iter().any(|via| *via == self.via) {
            return Err("the upstream leads back to this server");
        }
        let url = Url::parse(&format!("{}{target}", self.base)).ok();
        let under_base = |url: &Url| url.as_str().strip_prefix(&self.base).is_some_and(|rest| rest.starts_with('/'));
        let mut url = url.filter(under_base).ok_or("its path leads out of the upstream's")?;
        let is_sent = |name: &str| url.query_pairs().any(|(sent, _)| sent == name);
        let added: Vec<_> = self.url.query_pairs().filter(|(name, _)| !is_sent(name)).collect();
        if !added.is_empty() {
            url.query_pairs_mut().extend_pairs(added);
        }

        let method = received.method.parse().map_err(|_| "its method is not HTTP's")?;
        let forwarded = received.headers.iter().filter(|(name, _)| {
            is_passed_on(name.as_str()) && *name != ACCEPT_ENCODING && !name.as_str().starts_with("x-wireproof-")
        });
        let request = self.client.request(method, url).header(ACCEPT_ENCODING, "identity").header(VIA, &self.via);
        Ok(forwarded.fold(request, |request, (name, value)| request.header(name, value)).body(received.body.clone()))
    }

    /// The base URL with its query, from which scrubbing learns any key in it.
    pub(super) fn host(&self) -> String {
        self.url.query().map_or_else(|| self.base.clone(), |query| format!("{}?{query}", self.base))
    }
}

fn client(url: &Url, ca_file: Option<&Path>) -> Result<Client, TapeError> {
    let read = |file: &Path| match http_client::certificates(file).map_err(TapeError::io("read", file))? {
        none if none.is_empty() => {
            Err(TapeError::Upstream(format!("can't be trusted by {}, which holds no PEM certificate", file.display())))
        }
        found => Ok(found),
    };
    let builder = http_client::client(url, ca_file.map(read).transpose()?.unwrap_or_default());
    let built = builder.connect_timeout(CONNECT_TIMEOUT).read_timeout(IDLE_TIMEOUT).timeout(TOTAL_TIMEOUT).build();
    built.map_err(|error| TapeError::Upstream(format!("can't be given a client: {}", http_client::causes(&error))))
}
