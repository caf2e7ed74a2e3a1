//! A connection's `ca_file`.

use reqwest::Certificate;
use wireproof_mapping::{Error, Result, codes};
use wireproof_plumbing::http::certificates;

use crate::Connection;

impl Connection {
    /// Whether its `ca_file`, if it names one, can be read and holds a certificate.
    pub fn check_ca_file(&self) -> Result<()> {
        self.authorities().map(drop)
    }

    pub(crate) fn authorities(&self) -> Result<Vec<Certificate>> {
        let Some(file) = &self.ca_file else { return Ok(vec![]) };
        let found = certificates(file).map_err(|error| Error::io("read the ca_file", file, error))?;
        if found.is_empty() {
            return Err(Error::new(codes::APP_INVALID, format!("the ca_file {} holds no certificate", file.display()))
                .remedy("give a PEM file: text with -----BEGIN CERTIFICATE-----"));
        }
        Ok(found)
    }
}
