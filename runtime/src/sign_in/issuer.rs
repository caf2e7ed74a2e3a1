//! Keeps what a credential's command printed, and runs it again when that is no longer good.

use std::collections::VecDeque;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use jiff::Timestamp;
use wireproof_mapping::Result;
use wireproof_secrets::{Secret, names};

use super::command::Command;
use super::sigv4::{AccessKey, Scope, Signer};

/// An access key is replaced this long before it expires, so that it outlasts a call's retries.
const MARGIN_SECONDS: i64 = 300;
/// So many of the latest credentials are guarded. Every answer is searched for each, so they can't all be.
const MOST_GUARDED: usize = 16;

/// What one run of the command gave.
#[derive(Debug)]
pub(crate) enum Issued {
    Token(Secret),
    AccessKey { signer: Signer, expires: Option<Timestamp> },
}

impl Issued {
    fn secrets(&self) -> Vec<Secret> {
        match self {
            Self::Token(token) => vec![token.clone()],
            Self::AccessKey { signer, .. } => signer.key.secrets().cloned().collect(),
        }
    }

    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.secrets().iter().map(Secret::expose).eq(other.secrets().iter().map(Secret::expose))
    }

    fn expires_within(&self, seconds: i64) -> bool {
        let Self::AccessKey { expires: Some(expires), .. } = self else { return false };
        expires.as_second() - Timestamp::now().as_second() <= seconds
    }
}

/// A command and what it has printed. Clones of a connection share one, so each guards what any of them was given.
#[derive(Debug)]
pub(crate) struct Issuer {
    command: Command,
    /// With one, the command prints an access key. Without, it prints a token.
    scope: Option<Scope>,
    /// The newest is last.
    issued: Mutex<VecDeque<Arc<Issued>>>,
    /// Held during a run, so that calls that need a credential at once share that run. It guards no data.
    running: AssertUnwindSafe<tokio::sync::Mutex<()>>,
}

impl Issuer {
    pub(crate) fn new(command: Command, scope: Option<Scope>) -> Self {
        Self { command, scope, issued: Mutex::default(), running: AssertUnwindSafe::default() }
    }

    /// The secrets of the present credential and of those before it, which may still be valid.
    pub(crate) fn secrets(&self) -> Vec<Secret> {
        self.issued().iter().flat_map(|issued| issued.secrets()).collect()
    }

    /// The credential to use now. The command is run if there is none, or it is about to expire, or it is `rejected`.
    pub(crate) async fn get(&self, rejected: Option<&Arc<Issued>>, deadline: Duration) -> Result<Arc<Issued>> {
        let is_rejected = |issued: &Arc<Issued>| rejected.is_some_and(|rejected| Arc::ptr_eq(rejected, issued));
        let usable =
            || self.issued().back().filter(|last| !is_rejected(last) && !last.expires_within(MARGIN_SECONDS)).cloned();
        if let Some(issued) = usable() {
            return Ok(issued);
        }
        let turn = tokio::time::timeout(deadline, self.running.lock()).await;
        let _turn = turn.map_err(|_| self.command.too_slow(deadline))?;
        if let Some(issued) = usable() {
            return Ok(issued);
        }
        let printed = self.command.run(deadline).await?;
        let new = Arc::new(match &self.scope {
            Some(scope) => self.access_key(&printed, scope)?,
            None => self.token(printed)?,
        });
        let mut issued = self.issued();
        issued.retain(|old| !old.is_same_as(&new));
        issued.push_back(new.clone());
        if issued.len() > MOST_GUARDED {
            issued.pop_front();
        }
        Ok(new)
    }

    /// Whatever else a command prints must not go to the provider as if it were the token.
    fn token(&self, printed: Secret) -> Result<Issued> {
        let text = printed.expose();
        let fault = if text.is_empty() {
            "nothing"
        } else if text.starts_with(['{', '[', '"']) {
            "JSON, and not a bare token"
        } else if text.contains(['\n', '\r']) {
            "several lines"
        } else if !printed.is_sendable() || names::split_scheme(text).1.contains(' ') {
            "spaces or characters that no token has"
        } else {
            return Ok(Issued::Token(printed));
        };
        let remedy =
            "make it print the token alone on stdout; for an access key as JSON, add `sigv4` to the credential";
        Err(self.command.error(&format!("printed {fault}")).remedy(remedy))
    }

    fn access_key(&self, printed: &Secret, scope: &Scope) -> Result<Issued> {
        let (key, expires) = AccessKey::parse(printed.expose()).map_err(|fault| {
            let remedy = "with `sigv4`, it must print what a `credential_process` does, as `aws configure export-credentials` does";
            self.command.error(&format!("printed {fault}")).remedy(remedy)
        })?;
        let issued = Issued::AccessKey { signer: Signer { scope: scope.clone(), key }, expires };
        if issued.expires_within(0) {
            let error = self.command.error("printed an access key that has expired");
            return Err(error.remedy("log in again, and check this machine's clock"));
        }
        Ok(issued)
    }

    fn issued(&self) -> MutexGuard<'_, VecDeque<Arc<Issued>>> {
        self.issued.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
