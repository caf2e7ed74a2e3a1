//! The mapping driver: sends what a mapping renders, and reads the reply with it.

mod body;
mod client;
mod diagnose;
mod request;
mod retry;

use client::Clients;
use request::Outgoing;
use serde_json::Value;
use wireproof_mapping::{Call, Error, Mapping, Package, Result, codes};

use super::{BoxFuture, Deadlines, Driven, Driver, Ending, Exchange, OnPiece};
use crate::{Connection, Notice, Notify};

pub(crate) struct MappingDriver {
    package: Package,
    clients: Clients,
    keep_reading: bool,
    notify: Option<Notify>,
}

impl MappingDriver {
    pub(crate) fn new(package: Package, keep_reading: bool, notify: Option<Notify>) -> Self {
        Self { package, clients: Clients::default(), keep_reading, notify }
    }

    fn tell(&self, connection: &Connection, kind: Notice, text: impl FnOnce() -> String) {
        if let Some(notify) = &self.notify {
            notify.tell(connection, kind, text);
        }
    }

    fn mapping(&self) -> Result<&Mapping> {
        self.package.mapping().ok_or_else(|| Error::new(codes::AI_UNSUPPORTED, "the package has no mapping for `ai`"))
    }

    async fn drive(&self, connection: &Connection, call: &Call, on_piece: OnPiece<'_>) -> Result<Driven> {
        let mapping = self.mapping()?;
        let mut rendered = mapping.request(call)?;
        let outgoing = Outgoing::new(mapping, connection, call.op, &rendered)?;
        let deadlines = Deadlines::new(connection.timeouts);
        let mut attempt = 0;
        loop {
            self.tell(connection, Notice::Detail, || format!("POST {}", outgoing.shown_url()));
            self.tell(connection, Notice::Trace, || format!("> {}", String::from_utf8_lossy(&outgoing.body)));
            let client = self.clients.get(&outgoing.url, connection)?;
            let response = match deadlines.wait(outgoing.request(&client)?.send()).await? {
                Ok(response) => response,
                Err(error) if retry::was_closed(&error) && attempt < connection.retries => {
                    let wait = retry::wait_after_close(attempt);
                    if wait >= deadlines.left() {
                        return Err(diagnose::unreachable(error, &outgoing.url, connection));
                    }
                    attempt += 1;
                    let retry = || format!("the connection closed: retry {attempt} of {}", connection.retries);
                    self.tell(connection, Notice::Detail, retry);
                    tokio::time::sleep(wait).await;
                    self.clients.forget_connections();
                    continue;
                }
                Err(error) => return Err(diagnose::unreachable(error, &outgoing.url, connection)),
            };
            let (status, asked) = (response.status(), retry::asked_wait(response.headers()));
            let is_passing = retry::is_passing(status, response.headers());
            self.tell(connection, Notice::Detail, || format!("HTTP {status}"));

            let mut exchange = Exchange {
                request: rendered,
                status: status.as_u16(),
                headers: vec![],
                chunks: vec![],
                end: Ending::Abandoned,
            };
            let reading = body::Reading { mapping, call, deadlines: &deadlines, keep_reading: self.keep_reading };
            let result = reading.read(response, &mut exchange, &mut *on_piece).await;
            self.tell(connection, Notice::Trace, || trace(&exchange));
            // Where the head and the body each ask for a wait, the longer obeys both.
            let asked = asked.max(result.as_ref().err().and_then(retry::asked_in_body));
            let wait = retry::wait(asked, attempt).filter(|wait| is_passing && *wait < deadlines.left());
            match wait.filter(|_| attempt < connection.retries) {
                Some(wait) => {
                    (attempt, rendered) = (attempt + 1, exchange.request);
                    let retry = || format!("HTTP {status}: retry {attempt} of {} in {wait:.1?}", connection.retries);
                    self.tell(connection, Notice::Progress, retry);
                    tokio::time::sleep(wait).await;
                    self.clients.forget_connections();
                }
                None => {
                    let result = result.map_err(|error| diagnose::explained(error, &exchange, asked));
                    return Ok(Driven { exchange: Some(exchange), ..Driven::new(result) });
                }
            }
        }
    }
}

/// A successful stream is left out: its text is split over events, where no search would find a key.
fn trace(exchange: &Exchange) -> String {
    let body = exchange.body();
    match serde_json::from_slice::<Value>(&body) {
        Ok(value) => format!("< {value}"),
        Err(_) => format!("< {} bytes in {} chunks", body.len(), exchange.chunks.len()),
    }
}

impl Driver for MappingDriver {
    fn call<'a>(&'a self, connection: &'a Connection, call: &'a Call, on_piece: OnPiece<'a>) -> BoxFuture<'a, Driven> {
        Box::pin(async move {
            let driven = self.drive(connection, call, on_piece).await.unwrap_or_else(|error| Driven::new(Err(error)));
            if driven.exchange.as_ref().is_none_or(|exchange| exchange.end != Ending::Complete) {
                self.clients.forget_connections();
            }
            driven
        })
    }
}
