//! What a cassette holds, whichever tool wrote it.

use std::fmt;

use super::fields;

pub(super) type Entry = Result<Exchange, String>;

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
