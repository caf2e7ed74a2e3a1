//! A connection with its host and key looked up.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Map, Value};
use url::Url;
use wireproof_mapping::{Error, Result, codes};
use wireproof_plumbing::http::is_loopback;
use wireproof_secrets::{Keys, Secret, Sweep, is_ordinary, is_random, names};

use crate::config::validate::host_url;
use crate::sign_in::issuer::{Issued, Issuer};
use crate::sign_in::sigv4::Signer;

/// All that is needed to reach a provider.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Connection {
    /// The base URL.
    pub host: String,
    /// The key. One that a command prints is here only in the connection that a driver is given.
    pub key: Option<Secret>,
    /// The header that carries the key, in place of the package's scheme.
    pub key_header: Option<String>,
    /// How often to try again after a passing fault, such as a 429, a 5xx, or a connection that closes before any reply.
    pub retries: u32,
    /// Members added to each URL's query.
    pub query: Vec<(String, String)>,
    /// Headers added to each request.
    pub headers: Vec<(String, String)>,
    /// Members merged into each request's body.
    pub extra_body: Map<String, Value>,
    /// A PEM file of further certificate authorities to trust.
    pub ca_file: Option<PathBuf>,
    /// Deadlines.
    pub timeouts: Timeouts,
    /// Whether the key may go over plain HTTP to a host that isn't loopback.
    pub allow_http: bool,
    /// The dialect that an adapter is told to speak, in place of its package's own.
    pub dialect: Option<String>,
    /// Headers and query members taken from the environment, which are guarded like the key.
    pub(crate) private: Vec<(String, String, Secret)>,
    /// Signs each request that has no key.
    pub(crate) signer: Option<Signer>,
    /// The command that gives it a key or a signer.
    pub(crate) issuer: Option<Arc<Issuer>>,
}

/// A call's deadlines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timeouts {
    /// To connect to the host.
    pub connect: Duration,
    /// Between one part of a reply and the next.
    pub idle: Duration,
    /// For a whole call, retries included.
    pub total: Duration,
    /// For an adapter to say that it is ready.
    pub start: Duration,
    /// For the credential's command to end.
    pub credential: Duration,
}

impl Default for Timeouts {
    fn default() -> Self {
        let [connect, idle, total, start, credential] = [10, 300, 600, 120, 30].map(Duration::from_secs);
        Self { connect, idle, total, start, credential }
    }
}

impl Connection {
    /// A connection to a base URL, with no key and the default options.
    pub fn new(host: impl Into<String>) -> Self {
        Self {
            host: host.into(),
            key: None,
            key_header: None,
            retries: 2,
            query: vec![],
            headers: vec![],
            extra_body: Map::new(),
            ca_file: None,
            timeouts: Timeouts::default(),
            allow_http: false,
            dialect: None,
            private: vec![],
            signer: None,
            issuer: None,
        }
    }

    /// Gives it a key.
    pub fn key(self, key: impl Into<String>) -> Self {
        Self { key: Some(Secret::new(key)), ..self }
    }

    /// Sets how often to try again after a 429 or 5xx.
    pub fn retries(self, retries: u32) -> Self {
        Self { retries, ..self }
    }

    /// Adds a header whose value is guarded like the key.
    #[doc(hidden)]
    pub fn private_header(mut self, name: &str, value: Secret) -> Self {
        self.private.push(("headers".to_owned(), name.to_owned(), value));
        self
    }

    /// Runs the credential's command now, if it has one, rather than at the first call.
    #[doc(hidden)]
    pub async fn sign_in(&self) -> Result<()> {
        let Some(issuer) = self.issuer() else { return Ok(()) };
        let issued = issuer.get(None, self.timeouts.credential).await;
        issued.map(drop).map_err(|error| self.with_notes_redacted(error))
    }

    /// Only its notes hold what the command wrote.
    fn with_notes_redacted(&self, mut error: Error) -> Error {
        error.notes = error.notes.iter().map(|note| self.redact(note)).collect();
        error
    }

    /// Its command, unless it has been given a key in that one's place.
    pub(crate) fn issuer(&self) -> Option<&Issuer> {
        self.issuer.as_deref().filter(|_| self.key.is_none())
    }

    /// The same connection, with what its command printed.
    pub(crate) fn with_issued(&self, issued: &Issued) -> Self {
        match issued {
            Issued::Token(token) => Self { key: Some(token.clone()), ..self.clone() },
            Issued::AccessKey { signer, .. } => Self { signer: Some(signer.clone()), ..self.clone() },
        }
    }

    /// The key, the parts of an access key, and what its command has printed so far.
    fn credentials(&self) -> Vec<Secret> {
        let fixed = self.key.iter().chain(self.signer.iter().flat_map(|signer| signer.key.secrets()));
        fixed.cloned().chain(self.issuer.iter().flat_map(|issuer| issuer.secrets())).collect()
    }

    /// What it has signed in with so far, and every header and query value that came from the environment.
    pub fn secrets(&self) -> Vec<Secret> {
        self.credentials()
            .iter()
            .chain(self.private.iter().map(|(_, _, secret)| secret))
            .flat_map(with_bare_token)
            .collect()
    }

    /// Those of its secrets that sign in. The others, such as a project's name, may well be words of an answer.
    #[doc(hidden)]
    pub fn keys(&self) -> Vec<Secret> {
        let signs_in = |name: &str, value: &str| {
            names::is_credential(name) || names::is_cookie(name) || value.split(' ').any(is_random)
        };
        let private = self.private.iter().filter(|(_, name, value)| signs_in(name, value.expose()));
        let credentials = self.credentials();
        let keys = credentials.iter().chain(private.map(|(_, _, secret)| secret)).flat_map(with_bare_token);
        keys.chain(self.keys_in_extra_body()).collect()
    }

    fn keys_in_extra_body(&self) -> Vec<Secret> {
        if self.extra_body.is_empty() { vec![] } else { Sweep::keys_in(&Value::from(self.extra_body.clone())) }
    }

    /// `text` without this connection's secrets.
    pub fn redact(&self, text: &str) -> String {
        self.hidden_in_messages().redact(text)
    }

    pub(crate) fn hidden_in_messages(&self) -> Keys {
        Keys::in_messages(self.secrets().iter().chain(&self.keys_in_extra_body()).map(Secret::expose))
    }

    pub(crate) fn hidden_in_answers(&self) -> Keys {
        Keys::in_text(self.keys().iter().map(Secret::expose))
    }

    /// The members of `query` or `headers` that came from the environment.
    pub(crate) fn private(&self, table: &'static str) -> impl Iterator<Item = (&str, &str)> {
        self.private.iter().filter(move |(own, ..)| own == table).map(|(_, name, value)| (&**name, value.expose()))
    }

    /// The base URL, if the key may go there.
    #[doc(hidden)]
    pub fn url(&self) -> Result<Url> {
        let url = host_url(&self.host)
            .map_err(|(fault, remedy)| Error::new(codes::APP_INVALID, format!("the host {fault}")).remedy(remedy))?;
        if !self.credentials().iter().all(Secret::is_sendable) {
            return Err(Error::new(
                codes::KEY_INVALID,
                "the key is empty, or has a line break or a character outside ASCII",
            )
            .remedy("copy it again, alone and on one line"));
        }
        let has_secret =
            self.key.is_some() || self.signer.is_some() || self.issuer.is_some() || !self.private.is_empty();
        if url.scheme() == "http" && has_secret && !self.allow_http && !is_loopback(&url) {
            let origin = url.origin().ascii_serialization();
            return Err(Error::new(codes::APP_PLAIN_HTTP, format!("the key would go unencrypted to {origin}"))
                .remedy("use https://, or on a network that you trust, set `allow_http = true` on the connection"));
        }
        Ok(url)
    }
}

/// A provider that echoes `Bearer TOKEN` may echo the token alone.
fn with_bare_token(secret: &Secret) -> impl Iterator<Item = Secret> {
    let token = secret.expose().rsplit_once(' ').map(|(_, token)| token).filter(|token| !is_ordinary(token));
    std::iter::once(secret.clone()).chain(token.map(Secret::new))
}
