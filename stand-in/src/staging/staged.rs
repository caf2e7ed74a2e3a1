//! A reply between staging and delivery.

use super::Number;
use crate::decoded::DecodedReply;

/// A reply that says what its script says, but is not yet in the form that a request asks for.
#[derive(Debug)]
pub(crate) struct Staged {
    pub status: u16,
    pub decoded: DecodedReply,
    pub placed: Placed,
    /// Whether a stream's events are sent as one JSON list.
    pub is_list: bool,
    pub number: Number,
    pub headers: Vec<(String, String)>,
    /// The vectors that placeholders in `decoded` stand for, in their order.
    pub vectors: Vec<Vec<f32>>,
    pub in_base64: bool,
}

impl Staged {
    pub fn new(status: u16, decoded: DecodedReply) -> Self {
        let (placed, is_list, number, headers, vectors, in_base64) = Default::default();
        Self { status, decoded, placed, is_list, number, headers, vectors, in_base64 }
    }
}

/// The parts of a script that the reply had room for.
#[derive(Debug, Default, Clone)]
#[doc(hidden)]
pub struct Placed {
    pub text: Option<String>,
    /// A refusal's wording.
    pub wording: Option<String>,
    /// The tool calls' ids. Empty where the recording has none.
    pub ids: Vec<String>,
    /// Whether their arguments are read from pieces.
    pub is_in_pieces: bool,
    /// The recording that they were staged from, and the model that it is of.
    pub recording: Option<String>,
    pub model: Option<String>,
}
