//! A request as it reached the server.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use bytes::Bytes;
use http::header::CONTENT_ENCODING;
use http::{HeaderMap, HeaderName, HeaderValue};
use wireproof_recordings::{Request, Scrubber, decompress};

/// A request as it reached the server.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Received {
    /// The HTTP method.
    pub method: String,
    /// The path and query. A client that takes the server for a proxy names a URL or a host instead.
    pub target: String,
    /// All its headers.
    pub headers: HeaderMap,
    /// The whole body.
    pub body: Bytes,
    /// When the last of it arrived.
    pub at: Instant,
    /// The package that it is for, on a server of packages.
    #[doc(hidden)]
    pub package: Option<Arc<str>>,
    /// Knows the keys that its server was told of.
    pub(crate) scrubber: Option<Arc<Scrubber>>,
}

impl Received {
    /// A request with no headers, arriving now.
    pub fn new(method: impl Into<String>, target: impl Into<String>, body: impl Into<Bytes>) -> Self {
        let (method, target, body) = (method.into(), target.into(), body.into());
        Self { method, target, headers: HeaderMap::new(), body, at: Instant::now(), package: None, scrubber: None }
    }

    /// The target without its query.
    pub fn path(&self) -> &str {
        self.target.split_once('?').map_or(&self.target, |(path, _)| path)
    }

    /// The path without what may hold a key: its query, and the user of a whole URL.
    #[doc(hidden)]
    pub fn path_for_messages(&self) -> &str {
        let path = self.path();
        if path.starts_with('/') { path } else { path.rsplit('@').next().unwrap_or_default() }
    }

    /// A header's first value, if that is text.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// Roughly the memory that it takes.
    pub(crate) fn size(&self) -> usize {
        let header = |(name, value): (&HeaderName, &HeaderValue)| {
            size_of::<(HeaderName, HeaderValue)>() + name.as_str().len() + value.len()
        };
        size_of::<Self>() + self.target.len() + self.headers.iter().map(header).sum::<usize>() + self.body.len()
    }

    /// A copy to keep, perhaps with another target. A plain clone's headers would keep their connection's whole buffer
    /// alive.
    pub(crate) fn detached(&self, target: Option<String>) -> Self {
        let mut copy = self.clone();
        copy.target = target.unwrap_or(copy.target);
        for value in copy.headers.values_mut() {
            if let Ok(own) = HeaderValue::from_bytes(value.as_bytes()) {
                *value = own;
            }
        }
        copy
    }

    /// As a recording keeps it, but not yet scrubbed.
    pub(crate) fn to_request(&self) -> Request {
        let mut request = Request::new(&self.method, &self.target);
        request.headers = joined_headers(&self.headers);
        request.set_body(&self.plain_body().unwrap_or_else(|_| self.body.clone()));
        request
    }

    pub(crate) fn scrubber(&self) -> Arc<Scrubber> {
        self.scrubber.clone().unwrap_or_default()
    }

    /// A text from this request, without the credentials that it carries, that its server knows, or that look like one.
    #[doc(hidden)]
    pub fn scrub(&self, text: &str) -> String {
        let mut request = Request::new(&self.method, &self.target);
        (request.headers, request.body) = (joined_headers(&self.headers), Some(text.into()));
        self.scrubber().scrub_request(&mut request);
        request.body.as_ref().and_then(|text| text.as_str()).unwrap_or_default().to_owned()
    }

    /// The body without its `content-encoding`, or why that can't be undone.
    #[doc(hidden)]
    pub fn plain_body(&self) -> Result<Bytes, String> {
        match self.headers.get(CONTENT_ENCODING).and_then(|value| value.to_str().ok()) {
            Some(encoding) => decompress(encoding, &self.body).map(Bytes::from).map_err(|error| error.message),
            None => Ok(self.body.clone()),
        }
    }
}

/// Headers by name, with the values of a repeated one joined.
pub(crate) fn joined_headers(headers: &HeaderMap) -> BTreeMap<String, String> {
    let values = |name| headers.get_all(name).iter().map(|value| String::from_utf8_lossy(value.as_bytes()));
    headers.keys().map(|name| (name.as_str().to_owned(), Vec::from_iter(values(name)).join(", "))).collect()
}
