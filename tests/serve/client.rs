//! Clients of a served host, and the binary as a server.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Child;

use serde_json::{Value, json};
use wireproof::serve::Options;
use wireproof::{Call, Message, Reply, Result, Tool};

use crate::support::Sandbox;

#[allow(deprecated, reason = "the provider that the product uses")]
pub fn tls_provider() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}

pub fn http() -> reqwest::Client {
    let _ = tls_provider().install_default();
    reqwest::Client::builder()
        .no_proxy()
        .no_gzip()
        .no_deflate()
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
    let (mapping, call) =
        (package.mapping().unwrap(), if call.model.is_some() { call } else { call.model("some-model") });
    let request = mapping.request(&call).unwrap();
    let sending = http().post(format!("{host}{}", request.path)).header("content-type", "application/json");
    let sending = mapping.provider.headers.iter().fold(sending, |sending, (name, value)| sending.header(name, value));
    let mut response = sending.body(request.body.to_string()).send().await.unwrap();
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

/// The result of a call that must have one.
pub async fn answer(package: &str, host: &str, call: Call) -> Reply {
    ask(package, host, call).await.0.unwrap_or_else(|error| panic!("{package}: {error}"))
}

pub fn serving(packages: &[&str]) -> Options {
    Options::default().packages(packages.iter().map(|name| wireproof::shelf().find(name).unwrap().unwrap()))
}

pub fn chat(prompt: &str) -> Value {
    json!({ "model": "m", "messages": [{ "role": "user", "content": prompt }] })
}

/// A tool with one required text.
pub fn tool(name: &str, argument: &str) -> Tool {
    let schema = json!({ "type": "object", "properties": { argument: { "type": "string" } }, "required": [argument] });
    Tool::new(name, "A tool.", schema)
}

/// The same prompt with two tools, whole and streamed.
pub fn with_tools(prompt: &str) -> [Call; 2] {
    [Call::generate(prompt), Call::stream(prompt)]
        .map(|call| call.tool(tool("weather", "city")).tool(tool("time", "zone")))
}

/// The next turn: the call, its reply, and this result for each of its tool calls.
pub fn answered(call: Call, reply: &Reply, result: &str) -> Call {
    let call = call.message(reply.message.clone().unwrap());
    reply.tool_calls.iter().fold(call, |call, made| call.message(Message::result(&made.id, result)))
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

    /// Tells a server with `--watch-stdin` how the tests ended. It gives the exit code, and all that was then printed.
    pub fn end(mut self, line: &str) -> (i32, String) {
        self.child.stdin.take().unwrap().write_all(line.as_bytes()).unwrap();
        let mut said = String::new();
        self.child.stderr.take().unwrap().read_to_string(&mut said).unwrap();
        self.child.stdout.take().unwrap().read_to_string(&mut said).unwrap();
        (self.child.wait().unwrap().code().unwrap(), said)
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
