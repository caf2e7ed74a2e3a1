//! Gives any driver the credential that a connection's command prints, and a new one when the provider rejects that.

use std::sync::Arc;

use wireproof_mapping::{Call, Error, Result, codes};

use super::{BoxFuture, Driven, Driver, Library, OnPiece};
use crate::sign_in::issuer::Issuer;
use crate::{Connection, Notice, Notify};

pub(crate) struct SignedIn {
    pub inner: Arc<dyn Driver>,
    pub offline: bool,
    pub notify: Option<Notify>,
}

impl SignedIn {
    async fn drive(&self, issuer: &Issuer, to: &Connection, call: &Call, on_piece: OnPiece<'_>) -> Result<Driven> {
        if self.offline {
            return Err(Error::new(codes::AI_BAD_CALL, "an offline call never runs a credential's command")
                .remedy("give it a connection with a dummy key"));
        }
        let first = issuer.get(None, to.timeouts.credential).await?;
        let mut has_begun = false;
        let mut take = |piece: &str| {
            has_begun = true;
            on_piece(piece);
        };
        let mut driven = self.inner.call(&to.with_issued(&first), call, &mut take).await;
        // An expired token gets a 401, and an expired access key a 403.
        let is_rejected = matches!(driven.result.as_ref().err().and_then(Error::status), Some(401 | 403));
        if has_begun || !is_rejected {
            return Ok(driven);
        }
        if let Some(notify) = &self.notify {
            notify.tell(to, Notice::Progress, || "the credential was rejected: running its command again".to_owned());
        }
        let notes = match issuer.get(Some(&first), to.timeouts.credential).await {
            Ok(new) if !new.is_same_as(&first) => {
                return Ok(self.inner.call(&to.with_issued(&new), call, on_piece).await);
            }
            Ok(_) => vec!["the credential's command was run again, and printed the same".to_owned()],
            Err(error) => [vec![format!("on a second run, {}", error.message)], error.notes.clone()].concat(),
        };
        driven.result = driven.result.map_err(|error| notes.into_iter().fold(error, Error::note));
        Ok(driven)
    }
}

impl Driver for SignedIn {
    fn call<'a>(&'a self, connection: &'a Connection, call: &'a Call, on_piece: OnPiece<'a>) -> BoxFuture<'a, Driven> {
        let Some(issuer) = connection.issuer() else { return self.inner.call(connection, call, on_piece) };
        Box::pin(async move {
            self.drive(issuer, connection, call, on_piece).await.unwrap_or_else(|error| Driven::new(Err(error)))
        })
    }

    fn start<'a>(&'a self, connection: &'a Connection) -> BoxFuture<'a, Result<()>> {
        self.inner.start(connection)
    }

    fn library(&self) -> Option<Library> {
        self.inner.library()
    }
}
