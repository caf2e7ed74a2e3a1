//! Gateways that keep to one wire.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

use wireproof_fake_server::{FakeServer, HttpReply, Received};

use crate::runs::text_of;

pub const OWN_KEY: &str = "Gw7own0Zx81kQ0pLm39vvT4";

fn request_bytes(version: &str, target: &str, body: &str) -> String {
    let keys = format!("authorization: Bearer {OWN_KEY}\r\nanthropic-version: 2023-06-01");
    let rest = format!("content-type: application/json\r\ncontent-length: {}\r\nconnection: close", body.len());
    format!("POST {target} {version}\r\nhost: fake\r\n{keys}\r\n{rest}\r\n\r\n{body}")
}

/// Renames the model, uses its own key, and copies the reply's bytes as they come. Gives its origin.
pub fn pass_through(upstream: u16) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    let relay = move |mut client: TcpStream| -> std::io::Result<u64> {
        client.set_nodelay(true)?;
        let mut reader = BufReader::new(client.try_clone()?);
        let head: Vec<String> =
            reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        let mut body = String::new();
        reader.take(length.unwrap_or(0)).read_to_string(&mut body)?;
        let target = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or("/");
        let [target, body] = [target, &body].map(|text| text.replace("front-model", "real-model"));
        let mut fake = TcpStream::connect(("127.0.0.1", upstream))?;
        fake.write_all(request_bytes("HTTP/1.1", &target, &body).as_bytes())?;
        std::io::copy(&mut fake, &mut client)
    };
    std::thread::spawn(move || {
        for client in listener.incoming().flatten() {
            std::thread::spawn(move || relay(client));
        }
    });
    origin
}

/// A whole reply of the fake.
#[derive(Clone)]
pub struct Fetched {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Fetched {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    pub fn replacing(self, from: &str, to: &str) -> Self {
        Self { body: self.text().replace(from, to).into(), ..self }
    }

    pub fn passed_on(self) -> HttpReply {
        let headers = self.headers.into_iter().filter(|(name, _)| name == "content-type" || name.starts_with("retry"));
        headers.fold(HttpReply::new(self.status), |reply, (name, value)| reply.header(name, value)).send(self.body)
    }
}

/// In HTTP/1.0, whose body comes as it is.
pub fn fetch(port: u16, target: &str, body: &str) -> Fetched {
    let mut fake = TcpStream::connect(("127.0.0.1", port)).unwrap();
    fake.write_all(request_bytes("HTTP/1.0", target, body).as_bytes()).unwrap();
    let mut bytes = vec![];
    // A connection that breaks has given what it had.
    let _ = fake.read_to_end(&mut bytes);
    let Some(end) = bytes.windows(4).position(|four| four == b"\r\n\r\n") else {
        return Fetched { status: 502, headers: vec![], body: vec![] };
    };
    let head = String::from_utf8_lossy(&bytes[..end]).into_owned();
    let headers = head.lines().filter_map(|line| line.split_once(": "));
    let headers = headers.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect();
    Fetched { status: head[9..12].parse().unwrap(), headers, body: bytes[end + 4..].to_vec() }
}

pub type Relay = fn(&str, &dyn Fn(&str) -> Fetched) -> Fetched;

/// A gateway that waits for the fake's whole reply. `relay` gets each request's body, and what sends one on.
pub fn buffering(
    upstream: u16,
    relay: impl Fn(&str, &dyn Fn(&str) -> Fetched) -> Fetched + Send + Sync + 'static,
) -> FakeServer {
    let respond =
        move |request: &Received| relay(&text_of(request), &|body| fetch(upstream, &request.target, body)).passed_on();
    FakeServer::start(respond).unwrap()
}
