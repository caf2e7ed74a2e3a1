//! A rendered request, with the connection's host, key and options put on it.

use std::borrow::Cow;
use std::time::SystemTime;

use bytes::Bytes;
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Client, RequestBuilder};
use serde_json::Value;
use url::Url;
use wireproof_mapping::{Error, Mapping, Operation, Request, Result, codes, merge};
use zeroize::Zeroizing;

use crate::Connection;
use crate::json_text::json_text;
use crate::sign_in::sigv4::Signer;

pub(super) struct Outgoing {
    pub url: Url,
    headers: HeaderMap,
    pub body: Bytes,
    signer: Option<Signer>,
}

impl Outgoing {
    pub(super) fn new(mapping: &Mapping, connection: &Connection, op: Operation, rendered: &Request) -> Result<Self> {
        let mut headers = HeaderMap::new();
        let framing = mapping.endpoint(op).and_then(|endpoint| endpoint.framing);
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        headers.insert(ACCEPT, HeaderValue::from_static(framing.map_or("application/json", |f| f.content_type())));
        let fixed = rendered.headers.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        for (name, value) in fixed.chain(pairs(&connection.headers)).chain(connection.private("headers")) {
            insert(&mut headers, name, value)?;
        }
        if let Some((name, value)) = key_header(mapping, connection) {
            insert(&mut headers, &name, &Zeroizing::new(value))?;
        }
        let mut body = Cow::Borrowed(&rendered.body);
        if !connection.extra_body.is_empty() {
            merge(body.to_mut(), Value::Object(connection.extra_body.clone()));
        }
        let mut url = url(connection, &rendered.path)?;
        let signer = connection.signer.clone().filter(|_| connection.key.is_none());
        if signer.is_some() {
            // The signature reads `+` as a space, and a server need not.
            url.set_query(url.query().map(|query| query.replace('+', "%20")).as_deref());
        }
        Ok(Self { url, headers, body: json_text(&body).into(), signer })
    }

    /// The request for one try. Each is signed afresh, since a signature holds its time.
    pub(super) fn request(&self, client: &Client) -> Result<RequestBuilder> {
        let mut headers = self.headers.clone();
        if let Some(signer) = &self.signer {
            for (name, value) in signer.headers(&self.url, &self.headers, &self.body, SystemTime::now())? {
                insert(&mut headers, &name, value.expose())?;
            }
        }
        Ok(client.post(self.url.clone()).headers(headers).body(self.body.clone()))
    }

    /// Without the query, which may hold a secret.
    pub(super) fn shown_url(&self) -> &str {
        self.url.as_str().split('?').next().unwrap_or_default()
    }
}

fn pairs(list: &[(String, String)]) -> impl Iterator<Item = (&str, &str)> {
    list.iter().map(|(name, value)| (name.as_str(), value.as_str()))
}

fn key_header(mapping: &Mapping, connection: &Connection) -> Option<(String, String)> {
    let key = connection.key.as_ref()?.expose();
    match &connection.key_header {
        Some(name) if name.eq_ignore_ascii_case("authorization") && !key.contains(' ') => {
            Some((name.clone(), format!("Bearer {key}")))
        }
        Some(name) => Some((name.clone(), key.to_owned())),
        None => mapping.provider.credential.header_for(key),
    }
}

fn insert(headers: &mut HeaderMap, name: &str, value: &str) -> Result<()> {
    let (Ok(name), Ok(mut value)) = (HeaderName::try_from(name), HeaderValue::try_from(value)) else {
        return Err(Error::new(codes::APP_INVALID, format!("the header `{name}` can't be sent"))
            .remedy("remove line breaks and control characters from its name and value"));
    };
    value.set_sensitive(true);
    headers.try_insert(name, value).map(drop).map_err(|_| Error::new(codes::APP_INVALID, "there are too many headers"))
}

fn url(connection: &Connection, path: &str) -> Result<Url> {
    let host = connection.url()?;
    let base = host.as_str().trim_end_matches('/');
    let joined = Url::parse(&format!("{base}{path}")).ok();
    let stays = |url: &Url| url.origin() == host.origin() && url.path().starts_with(host.path().trim_end_matches('/'));
    let mut url = joined.filter(stays).ok_or_else(|| {
        Error::new(codes::PACKAGE_INVALID, format!("the path {path} leaves the connection's host"))
            .remedy("start `path` with one `/`, and use no `..`")
    })?;
    let added: Vec<_> = pairs(&connection.query).chain(connection.private("query")).collect();
    if !added.is_empty() {
        let own = url.query_pairs().into_owned().filter(|(name, _)| added.iter().all(|(other, _)| other != name));
        let own: Vec<_> = own.collect();
        url.query_pairs_mut().clear().extend_pairs(own).extend_pairs(added);
    }
    Ok(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trailing_slash_changes_nothing() {
        for host in ["https://acme.test/v1", "https://acme.test/v1/", "https://acme.test/v1//"] {
            assert_eq!(url(&Connection::new(host), "/chat").unwrap().as_str(), "https://acme.test/v1/chat");
        }
    }

    #[test]
    fn a_path_cannot_leave_the_host() {
        for path in [".other.test/chat", "@other.test/chat", ":8443/chat"] {
            assert_eq!(url(&Connection::new("https://acme.test"), path).unwrap_err().code, "package.invalid");
        }
        assert!(url(&Connection::new("https://acme.test/v1"), "/%2e%2e/admin").is_err());
    }

    #[test]
    fn the_connections_query_joins_and_overrides_the_paths() {
        let mut connection = Connection::new("https://acme.test");
        connection.query = vec![("version".into(), "a b&c".into())];
        assert_eq!(url(&connection, "/chat?alt=sse&version=1").unwrap().query(), Some("alt=sse&version=a+b%26c"));
    }
}
