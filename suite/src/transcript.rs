//! A call's messages as text, for the report of a failure. No header that could hold a key is in any.

use base64::Engine;
use wireproof_fake_server::{End, HttpReply, Received, Step};
use wireproof_mapping::Request;
use wireproof_runtime::{Ending, Exchange};
use wireproof_stand_in::DecodedReply;

const BROKEN: &str = "\n[the connection breaks]";

/// What went to and came from a host that isn't the fake.
#[derive(Debug)]
pub(crate) struct AtHost {
    pub sent: Option<Request>,
    pub exchange: Option<Exchange>,
    /// Whether the host is what is graded, so that its messages belong in the report.
    pub is_endpoint: bool,
    /// Whether a key lies across the reply's events, where redaction wouldn't find it.
    pub holds_a_key: bool,
}

impl AtHost {
    pub fn came_back(&self, decoded: Option<&DecodedReply>) -> Option<String> {
        let exchange = self.exchange.as_ref()?;
        let is_shown = |name: &str| name == "content-type" || name.contains("retry-after");
        let headers = exchange.headers.iter().filter(|(name, _)| is_shown(name));
        let body = match (String::from_utf8(exchange.body()), decoded) {
            _ if self.holds_a_key => "[left out, since it holds the key]".to_owned(),
            (Ok(text), _) => text,
            // In base64, a key would get past redaction.
            (Err(_), Some(decoded)) => Vec::from_iter(decoded.values().map(ToString::to_string)).join("\n"),
            (Err(binary), None) => format!("[{} bytes that aren't text]", binary.as_bytes().len()),
        };
        let end = if exchange.end == Ending::Aborted { BROKEN } else { "" };
        Some(reply(exchange.status, headers, &body) + end)
    }
}

pub(crate) fn sent(request: &Request) -> String {
    format!("POST {}\n{}", request.path, request.body)
}

pub(crate) fn received(request: &Received) -> String {
    format!("{} {}\n{}", request.method, request.target, String::from_utf8_lossy(&request.body))
}

pub(crate) fn answered(sent: &HttpReply) -> String {
    let body = String::from_utf8(body_of_reply(sent))
        .unwrap_or_else(|binary| format!("base64: {}", base64::prelude::BASE64_STANDARD.encode(binary.as_bytes())));
    reply(sent.status, sent.headers.iter(), &body) + if sent.end == End::Abort { BROKEN } else { "" }
}

pub(crate) fn body_of_reply(sent: &HttpReply) -> Vec<u8> {
    let chunks =
        sent.steps.iter().filter_map(|step| if let Step::Send(bytes) = step { Some(&bytes[..]) } else { None });
    chunks.collect::<Vec<_>>().concat()
}

fn reply<'a>(status: u16, headers: impl Iterator<Item = &'a (String, String)>, body: &str) -> String {
    let headers: String = headers.map(|(name, value)| format!("{name}: {value}\n")).collect();
    format!("HTTP {status}\n{headers}\n{body}")
}
