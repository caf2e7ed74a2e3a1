//! A reply between staging and delivery.

use crate::decoded::DecodedReply;

/// A reply that says what its script says, but is not yet in the form that a request asks for.
#[derive(Debug)]
pub(crate) struct Staged {
    pub status: u16,
    pub decoded: DecodedReply,
    /// The answer that was placed in it.
    pub text: Option<String>,
}
