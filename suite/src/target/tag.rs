//! The word by which the fake knows which call a gateway's request belongs to.
//!
//! A gateway drops headers and unknown members, so the word goes inside the user's text. It differs in every call of every
//! run, so no cache has it, and a late retry or a health probe lacks it. The fake takes it out before reading a request.

use http::header::{CONTENT_ENCODING, CONTENT_LENGTH};
use wireproof_fake_server::Received;
use wireproof_mapping::{Call, Role};

#[derive(Clone)]
pub(super) struct Tag(String);

impl Tag {
    /// Only letters and digits, which no wire escapes.
    pub fn new() -> Self {
        Self(format!(" wp{:012x}", fastrand::u64(..1 << 48)))
    }

    /// The call with this tag in each text to embed, or else in its last words that are the user's.
    pub fn put_into(&self, call: &Call) -> Call {
        let mut call = call.clone();
        let turns = call.messages.iter_mut().rev().filter(|turn| turn.role == Role::User).map(|turn| &mut turn.content);
        let words = turns.chain(&mut call.instructions).find(|text| !text.trim().is_empty());
        words.into_iter().chain(&mut call.texts).for_each(|text| self.put_after_first_word(text));
        call
    }

    /// There it hides no change to the white space around the text.
    fn put_after_first_word(&self, text: &mut String) {
        let start = text.len() - text.trim_start().len();
        let length = text.trim_start().find(char::is_whitespace).unwrap_or(text.len() - start);
        text.insert_str(start + length, &self.0);
    }

    /// The request without this tag, if it has it.
    pub fn taken_from(&self, request: &Received) -> Option<Received> {
        let body = request.plain_body().ok()?;
        let body = str::from_utf8(&body).ok().filter(|body| body.contains(&self.0))?;
        let mut request = request.clone();
        request.body = body.replace(&self.0, "").into();
        request.headers.remove(CONTENT_ENCODING);
        request.headers.remove(CONTENT_LENGTH);
        Some(request)
    }
}
