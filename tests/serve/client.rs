//! Clients of a served host, and the binary as a server.

use std::io::{BufRead, BufReader};
use std::process::Child;

use serde_json::Value;
use wireproof::{Call, Reply, Result};

use crate::support::Sandbox;

#[allow(deprecated, reason = "the provider that the product uses")]
pub fn tls_provider() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}

pub fn http() -> reqwest::Client {
    let _ = tls_provider().install_default();
    reqwest::Client::builder()
        .no_proxy()
        .tls_certs_only([])
        .redirect(reqwest::redirect::Policy::none())
        .build()
        .unwrap()
}

pub async fn post(url: &str, body: &Value) -> (u16, Value) {
    let response = http().post(url).body(body.to_string()).send().await.unwrap();
    (response.status().as_u16(), serde_json::from_slice(&response.bytes().await.unwrap()).unwrap())
}

pub async fn get(url: &str) -> Value {
    serde_json::from_slice(&http().get(url).send().await.unwrap().bytes().await.unwrap()).unwrap()
}

/// Makes a call as a bundled package's mapping does, and gives its result and its pieces.
pub async fn ask(package: &str, host: &str, call: Call) -> (Result<Reply>, Vec<String>) {
    let package = wireproof::shelf().find(package).unwrap().unwrap();
    let (mapping, call) = (package.mapping().unwrap(), call.model("some-model"));
    let request = mapping.request(&call).unwrap();
    let mut response =
        http().post(format!("{host}{}", request.path)).body(request.body.to_string()).send().await.unwrap();
    let mut reader = mapping.reader(&call, response.status().as_u16()).unwrap();
    let mut pieces = Vec::new();
    let mut on_piece = |piece: &str| pieces.push(piece.to_owned());
    let result = loop {
        match response.chunk().await {
            Ok(Some(bytes)) => match reader.push(&bytes, &mut on_piece) {
                Ok(()) => {}
                Err(error) => break Err(error),
            },
            Ok(None) => break reader.finish(&mut on_piece),
            Err(_) => break Err(wireproof::Error::new("test.broken", "the connection broke")),
        }
    };
    (result, pieces)
}

/// A running `wireproof serve --json`.
pub struct Serving {
    pub child: Child,
    pub host: String,
}

impl Serving {
    pub fn start(sandbox: &Sandbox, args: &[&str]) -> Self {
        let mut command = sandbox.command(&[&["serve", "--port", "0", "--json"], args].concat());
        let mut child = command.stdin(std::process::Stdio::piped()).spawn().unwrap();
        let line = first_line(child.stdout.as_mut().unwrap());
        let mut serving = Self { child, host: String::new() };
        let host = serde_json::from_str::<Value>(&line).ok().and_then(|json| Some(json["host"].as_str()?.to_owned()));
        serving.host = host.unwrap_or_else(|| panic!("no host in `{line}`"));
        serving
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        let _ = self.child.kill();
        self.child.wait().unwrap();
    }
}

/// Reads no further than the line's end.
pub fn first_line(stream: impl std::io::Read) -> String {
    let mut line = String::new();
    BufReader::with_capacity(1, stream).read_line(&mut line).unwrap();
    line.trim_end().to_owned()
}
