//! Readers of other tools' cassettes: vcrpy and its variants, Ruby VCR, go-vcr, httpmock and HAR.
//!
//! A file is recognised by its content. What comes out is not yet scrubbed.

mod body;
mod fields;
mod har;
mod httpmock;
mod node;
mod vcr;
mod yaml;

use std::borrow::Cow;
use std::fmt;
use std::io::Read;
use std::path::Path;

use node::Node;

/// The most that a cassette may hold, on disk and unpacked.
const MAX_CASSETTE: usize = 256 << 20;

/// The exchanges of one file.
#[derive(Debug)]
#[non_exhaustive]
pub struct Cassette {
    /// The kind of file.
    pub tool: Tool,
    /// Each exchange in the file's order, or why it can't be read.
    pub entries: Vec<Result<Exchange, String>>,
}

type Entry = Result<Exchange, String>;

/// The recorder whose format a cassette has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tool {
    /// vcrpy, with any of its serializers.
    Vcrpy,
    /// Ruby's VCR, and Betamax.
    RubyVcr,
    /// go-vcr.
    GoVcr,
    /// httpmock.
    Httpmock,
    /// An HTTP archive.
    Har,
}

/// One exchange as a cassette holds it, with its bodies decompressed. Header names are in lower case.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exchange {
    /// In upper case.
    pub method: String,
    /// The whole URL, or the path and query where the cassette has no host.
    pub url: String,
    /// The request's headers, credentials included.
    pub request_headers: Vec<(String, String)>,
    /// The request's body.
    pub request_body: Vec<u8>,
    /// The response's status.
    pub status: u16,
    /// The response's headers.
    pub headers: Vec<(String, String)>,
    /// The response's body, in the chunks that the cassette kept.
    pub chunks: Vec<Vec<u8>>,
    /// The day that it was recorded, as `2026-01-31`.
    pub date: Option<String>,
}

/// Why a file can't be read as a cassette.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct CassetteError {
    /// What is wrong.
    pub message: String,
    /// The line and column, from 1, where that is known.
    pub position: Option<(usize, usize)>,
    /// How to mend it.
    pub remedy: &'static str,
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
        let text = std::str::from_utf8(&bytes).map_err(|_| CassetteError::unknown("it isn't UTF-8 text"))?;
        let documents = documents(text.strip_prefix('\u{feff}').unwrap_or(text))?;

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

impl Exchange {
    /// The response's first header called `name`.
    pub fn header(&self, name: &str) -> Option<&str> {
        fields::header(&self.headers, name)
    }
}

/// Leaves out all that may hold a key.
impl fmt::Debug for Exchange {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Exchange").field("method", &self.method).field("status", &self.status).finish()
    }
}

impl fmt::Display for Tool {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Tool::Vcrpy => "vcrpy",
            Tool::RubyVcr => "Ruby VCR",
            Tool::GoVcr => "go-vcr",
            Tool::Httpmock => "httpmock",
            Tool::Har => "HAR",
        })
    }
}

impl CassetteError {
    fn new(message: String, remedy: &'static str) -> Self {
        CassetteError { message, position: None, remedy }
    }

    fn malformed(message: String, line: usize, column: usize) -> Self {
        CassetteError {
            message,
            position: Some((line, column)),
            remedy: "mend that line, or record the cassette again",
        }
    }

    fn unknown(message: &str) -> Self {
        Self::new(message.to_owned(), "give a vcrpy, Ruby VCR, go-vcr, httpmock or HAR file")
    }

    fn too_large() -> Self {
        Self::new("it holds more than the cassette limit of 256 MiB".to_owned(), "split it into smaller files")
    }
}
