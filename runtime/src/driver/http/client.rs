//! HTTP clients, kept for reuse: one with the OS trust store costs tens of milliseconds to build.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use reqwest::Client;
use url::Url;
use wireproof_mapping::{Error, Result, codes};
use wireproof_plumbing::http::{causes, client, is_loopback};

use crate::Connection;

#[derive(Default)]
pub(super) struct Clients(Mutex<Vec<(Route, Client)>>);

/// All that a client is built from.
#[derive(PartialEq)]
struct Route {
    loopback: bool,
    tls: bool,
    ca_file: Option<PathBuf>,
    connect: Duration,
}

impl Clients {
    pub(super) fn get(&self, url: &Url, connection: &Connection) -> Result<Client> {
        let route = Route {
            loopback: is_loopback(url),
            tls: url.scheme() == "https",
            ca_file: connection.ca_file.clone(),
            connect: connection.timeouts.connect,
        };
        let mut clients = self.lock();
        if let Some((_, client)) = clients.iter().find(|(known, _)| *known == route) {
            return Ok(client.clone());
        }
        let client = build(url, connection)?;
        clients.push((route, client.clone()));
        Ok(client)
    }

    /// After a broken exchange, the next call to a local server gets a connection of its own.
    pub(super) fn forget_connections(&self) {
        self.lock().retain(|(route, _)| route.tls);
    }

    fn lock(&self) -> MutexGuard<'_, Vec<(Route, Client)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn build(url: &Url, connection: &Connection) -> Result<Client> {
    let authorities = if url.scheme() == "https" { connection.authorities()? } else { vec![] };
    let builder = client(url, authorities)
        .gzip(true)
        .deflate(true)
        .user_agent(concat!("wireproof/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(connection.timeouts.connect)
        .pool_idle_timeout(Duration::from_secs(30));
    builder.build().map_err(|error| {
        Error::new(codes::AI_NETWORK, format!("can't set up TLS: {}", causes(&error)))
            .remedy("install the system's CA certificates, or name a sound PEM file as `ca_file` on the connection")
    })
}
