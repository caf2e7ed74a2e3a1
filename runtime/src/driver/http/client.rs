//! HTTP clients, kept for reuse: one with the OS trust store costs tens of milliseconds to build.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use reqwest::{Client, redirect, retry};
use url::Url;
use wireproof_mapping::{Error, Result, codes};

use super::diagnose::causes;
use crate::Connection;
use crate::certificates::certificates;
use crate::connection::is_loopback;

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
        let client = route.build()?;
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

impl Route {
    fn build(&self) -> Result<Client> {
        if rustls::crypto::CryptoProvider::get_default().is_none() {
            // Losing a race to install one leaves one installed, which is all that is needed.
            #[allow(
                deprecated,
                reason = "ring builds everywhere without extra tools; it lacks only post-quantum exchange"
            )]
            let _ = rustls::crypto::ring::default_provider().install_default();
        }
        // A redirect would carry the key's header to another origin.
        let mut builder = Client::builder()
            .user_agent(concat!("wireproof/", env!("CARGO_PKG_VERSION")))
            .redirect(redirect::Policy::none())
            .referer(false)
            .retry(retry::never())
            .no_gzip()
            .no_deflate()
            .no_brotli()
            .no_zstd()
            .connect_timeout(self.connect)
            .pool_idle_timeout(Duration::from_secs(30));
        if self.loopback {
            builder = builder.no_proxy();
        }
        builder = match (self.tls, &self.ca_file) {
            (false, _) => builder.tls_certs_only([]),
            (true, Some(file)) => builder.tls_certs_merge(certificates(file)?),
            (true, None) => builder,
        };
        builder.build().map_err(|error| {
            Error::new(codes::AI_NETWORK, format!("can't set up TLS: {}", causes(&error)))
                .remedy("install the system's CA certificates, or name a sound PEM file as `ca_file` on the connection")
        })
    }
}
