//! Readers of other tools' cassettes: vcrpy and its variants, Ruby VCR, go-vcr, httpmock and HAR.
//!
//! A file is recognised by its content. What comes out is not yet scrubbed.

mod body;
mod convert;
mod error;
mod exchange;
mod fields;
mod har;
mod httpmock;
mod node;
mod vcr;
mod yaml;

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;
use wireproof_plumbing::text_of;

#[doc(hidden)]
pub use convert::joined_headers;
pub use error::CassetteError;
use error::MAX_CASSETTE;
pub use exchange::{Exchange, Tool};
use node::Node;

/// The exchanges of one file.
#[derive(Debug)]
#[non_exhaustive]
pub struct Cassette {
    /// The kind of file.
    pub tool: Tool,
    /// Each exchange in the file's order, or why it can't be read.
    pub entries: Vec<Result<Exchange, String>>,
}

impl Cassette {
    /// Reads the file at `path`.
    pub fn read(path: &Path) -> Result<Cassette, CassetteError> {
        let unreadable = |error: std::io::Error| CassetteError::new(error.to_string(), "name a cassette file");
        let file = std::fs::File::open(path).map_err(unreadable)?;
        if file.metadata().map_err(unreadable)?.len() > MAX_CASSETTE as u64 {
            return Err(CassetteError::too_large());
        }
        Cassette::parse(&read_past_limit(file).map_err(unreadable)?)
    }

    /// Reads a cassette's bytes: YAML or JSON, compressed or not.
    pub fn parse(bytes: &[u8]) -> Result<Cassette, CassetteError> {
        let bytes = unpack(bytes)?;
        if bytes.len() > MAX_CASSETTE {
            return Err(CassetteError::too_large());
        }
        let damaged = |line| CassetteError::unknown(&format!("it isn't UTF-8 text: see line {line}"));
        let text = text_of(&bytes).whole().map_err(damaged)?;
        let documents = documents(&text)?;

        let mut tool = None;
        let mut entries = Vec::new();
        for document in documents.iter().filter(|document| !document.is_null()) {
            match vcr::read(document).or_else(|| har::read(document)).or_else(|| httpmock::read(document)) {
                Some((kind, found)) => {
                    tool = Some(kind);
                    entries.extend(found);
                }
                None => entries.push(Err("it is no exchange".to_owned())),
            }
        }
        let tool = tool.ok_or_else(|| CassetteError::unknown("it is no cassette of a known kind"))?;

        let mut unpacked = 0;
        let entries = entries.into_iter().map(|entry| {
            let entry = entry.and_then(|exchange| body::decompress(exchange, &mut unpacked));
            if unpacked > MAX_CASSETTE { Err(CassetteError::too_large()) } else { Ok(entry.map(dated)) }
        });
        Ok(Cassette { tool, entries: entries.collect::<Result<_, _>>()? })
    }
}

fn dated(mut exchange: Exchange) -> Exchange {
    exchange.date = exchange.date.take().or_else(|| exchange.header("date").and_then(fields::date));
    exchange
}

/// Reads one byte more than the limit allows, so that the caller can tell.
fn read_past_limit(reader: impl Read) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_CASSETTE as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Undoes whole-file compression: gzip, gzip written as base64, or the zlib of Ruby VCR's compressed serializer.
fn unpack(bytes: &[u8]) -> Result<Cow<'_, [u8]>, CassetteError> {
    let gunzip = |packed: &[u8]| read_past_limit(flate2::read::MultiGzDecoder::new(packed));
    let unpacked = match bytes {
        _ if bytes.len() > MAX_CASSETTE => return Err(CassetteError::too_large()),
        [0x1f, 0x8b, ..] => gunzip(bytes),
        [0x78, 0x01 | 0x9c | 0xda, ..] => read_past_limit(flate2::read::ZlibDecoder::new(bytes)),
        [b'H', b'4', b's', b'I', ..] => {
            gunzip(&std::str::from_utf8(bytes).ok().and_then(body::base64).unwrap_or_default())
        }
        _ => return Ok(Cow::Borrowed(bytes)),
    };
    let damaged = |error| CassetteError::new(format!("it can't be decompressed: {error}"), "record or copy it again");
    unpacked.map(Cow::Owned).map_err(damaged)
}

fn documents(text: &str) -> Result<Vec<Node>, CassetteError> {
    if !text.trim_start().starts_with(['{', '[']) {
        return yaml::documents(text);
    }
    Node::from_json(text).map(|node| vec![node]).map_err(|error| {
        let message = error.to_string();
        let problem = message.rsplit_once(" at line ").map_or(message.as_str(), |(problem, _)| problem);
        CassetteError::malformed(format!("its JSON can't be read: {problem}"), error.line(), error.column().max(1))
    })
}
