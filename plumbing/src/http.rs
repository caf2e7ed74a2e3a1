//! The HTTP client that carries a key: to a provider, or to the upstream of a recording.

use std::io;
use std::path::Path;

use reqwest::{Certificate, Client, ClientBuilder, redirect, retry};
use url::{Host, Url};

use crate::text_of;

/// A client for `url` that trusts `authorities` besides the system's. It sends each request once, and decodes nothing.
pub fn client(url: &Url, authorities: Vec<Certificate>) -> ClientBuilder {
    // It fails only when the program has chosen a provider already.
    #[allow(deprecated, reason = "ring builds everywhere without extra tools; it lacks only post-quantum exchange")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // A redirect would carry the key's header to another origin.
    let builder = Client::builder().redirect(redirect::Policy::none()).referer(false).retry(retry::never());
    // Cargo turns a feature on for every client in a build, so each that wants to decode says so.
    let builder = builder.no_gzip().no_deflate().no_brotli().no_zstd();
    let builder = if is_loopback(url) { builder.no_proxy() } else { builder };
    // Reading the system's roots is slow, and fails where there are none.
    if url.scheme() == "https" { builder.tls_certs_merge(authorities) } else { builder.tls_certs_only(authorities) }
}

/// The certificates of a PEM file. There are none in a file of another kind.
pub fn certificates(file: &Path) -> io::Result<Vec<Certificate>> {
    Ok(Certificate::from_pem_bundle(text_of(&std::fs::read(file)?).lossy.as_bytes()).unwrap_or_default())
}

/// Whether it names this machine.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.to_canonical().is_loopback(),
        None => false,
    }
}

/// Why a request failed. The error's own text is left out, since it holds the URL, and that may hold a key.
pub fn causes(error: &reqwest::Error) -> String {
    let chain = std::iter::successors(std::error::Error::source(error), |cause| cause.source());
    let mut words = Vec::from_iter(chain.map(ToString::to_string).filter(|text| !text.starts_with("client error")));
    words.dedup();
    words.join(": ")
}
