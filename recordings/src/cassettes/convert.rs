//! A cassette's exchange as a recording.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Exchange;
use crate::{Chunk, Framing, Origin, Recording, Request, Response};

const CONTENT_TYPE: &str = "content-type";

#[doc(hidden)]
impl Exchange {
    /// As a recording that is not yet scrubbed. Its host is the URL's origin alone.
    pub fn to_recording(&self) -> Recording {
        let (origin, target) = split_origin(&self.url);
        let mut request = Request::new(&self.method, target);
        request.headers = kept_headers(&self.request_headers);
        request.set_body(&self.request_body);
        let mut response = Response::new(self.status);
        response.headers = kept_headers(&self.headers);
        response.chunks = self.chunks.iter().map(Chunk::bytes).collect();
        let mut recording = Recording::new(Origin::Imported, request, response);
        recording.host = (!origin.is_empty()).then(|| origin.to_owned());
        recording.date = self.date.clone();
        recording
    }
}

#[doc(hidden)]
impl Response {
    /// Gives it the content type of its framing, or of JSON, if it has none.
    pub fn infer_content_type(&mut self) {
        let is_json = || serde_json::from_slice::<Value>(&self.body("model").unwrap_or_default()).is_ok();
        let known = self.framing.map(Framing::content_type).or_else(|| is_json().then_some("application/json"));
        if let Some(known) = known {
            self.headers.entry(CONTENT_TYPE.to_owned()).or_insert_with(|| known.to_owned());
        }
    }
}

/// Headers by name. A repeated one's values are joined, so that the scrubber sees every one.
#[doc(hidden)]
pub fn joined_headers(headers: &[(String, String)]) -> BTreeMap<String, String> {
    let mut joined = BTreeMap::<String, String>::new();
    for (name, value) in headers {
        joined.entry(name.clone()).and_modify(|all| *all += &format!(", {value}")).or_insert_with(|| value.clone());
    }
    joined
}

fn kept_headers(headers: &[(String, String)]) -> BTreeMap<String, String> {
    let mut joined = joined_headers(headers);
    // Some projects redact every header's value.
    joined.retain(|name, value| name != CONTENT_TYPE || value.contains('/'));
    joined
}

/// `https://host/a?b` as `https://host` and `/a?b`.
fn split_origin(url: &str) -> (&str, &str) {
    let url = url.split('#').next().unwrap_or_default();
    match url.split_once("://").filter(|(scheme, _)| !scheme.contains(['/', '?'])) {
        Some((_, rest)) => url.split_at(url.len() - rest.len() + rest.find(['/', '?']).unwrap_or(rest.len())),
        None => ("", url),
    }
}
