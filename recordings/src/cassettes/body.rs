//! Turns a body as a cassette stores it into the bytes that the client read.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::exchange::Entry;
use super::node::Node;
use super::{Exchange, fields};

pub(super) fn json(parsed: &Node) -> Vec<u8> {
    parsed.to_json().to_string().into_bytes()
}

/// Base64 with or without line breaks and padding.
pub(super) fn base64(text: &str) -> Option<Vec<u8>> {
    let digits: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace() && *byte != b'=').collect();
    STANDARD_NO_PAD.decode(digits).ok()
}

pub(super) fn hex(text: &str) -> Option<Vec<u8>> {
    let digits = text.chars().filter(|c| !c.is_whitespace()).map(|c| u8::try_from(c.to_digit(16)?).ok());
    let digits: Vec<u8> = digits.collect::<Option<_>>()?;
    let (pairs, odd) = digits.as_chunks();
    odd.is_empty().then(|| pairs.iter().map(|[high, low]| high << 4 | low).collect())
}

/// Decompresses both bodies, and adds what that produced to `unpacked`.
pub(super) fn decompress(mut exchange: Exchange, unpacked: &mut usize) -> Entry {
    let mut plain = |headers: &[(String, String)], stored: &[u8]| {
        let Some(encoding) = encoding(fields::header(headers, "content-encoding"), stored) else { return Ok(None) };
        let body = crate::decompress(&encoding, stored);
        // A short body can't have produced much before it failed.
        *unpacked += body.as_ref().map_or(crate::MAX_BODY_BYTES.min(stored.len().saturating_mul(1 << 10)), Vec::len);
        body.map(Some).map_err(|error| error.to_string())
    };
    if let Some(body) = plain(&exchange.request_headers, &exchange.request_body)? {
        exchange.request_body = body;
    }
    if let Some(body) = plain(&exchange.headers, &exchange.chunks.concat())? {
        exchange.chunks = vec![body];
    }
    exchange.chunks.retain(|chunk| !chunk.is_empty());
    exchange.headers.retain(|(name, _)| name != "content-encoding");
    Ok(exchange)
}

/// The bytes decide: some recorders store the decoded body under the old header, and some drop the header.
fn encoding(header: Option<&str>, stored: &[u8]) -> Option<String> {
    match stored {
        [0x1f, 0x8b, 0x08, ..] => Some("gzip".to_owned()),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => Some("zstd".to_owned()),
        _ if std::str::from_utf8(stored).is_ok() => None,
        _ => header.map(|name| name.trim().to_ascii_lowercase()).filter(|name| name == "br" || name == "deflate"),
    }
}
