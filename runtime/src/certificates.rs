//! A connection's `ca_file`.

use std::path::Path;

use reqwest::Certificate;
use wireproof_mapping::{Error, Result, codes};

use crate::Connection;

impl Connection {
    /// Whether its `ca_file`, if it names one, can be read and holds a certificate.
    pub fn check_ca_file(&self) -> Result<()> {
        self.ca_file.as_deref().map(certificates).transpose().map(drop)
    }
}

pub(crate) fn certificates(file: &Path) -> Result<Vec<Certificate>> {
    let pem = std::fs::read(file).map_err(|error| Error::io("read the ca_file", file, error))?;
    let pem = pem.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&pem);
    Certificate::from_pem_bundle(pem).ok().filter(|found| !found.is_empty()).ok_or_else(|| {
        Error::new(codes::APP_INVALID, format!("the ca_file {} holds no certificate", file.display()))
            .remedy("give a PEM file: text with -----BEGIN CERTIFICATE-----")
    })
}
