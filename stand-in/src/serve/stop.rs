//! Ends an answer that nobody scripted at the request's stop sequence.

use wireproof_mapping::Endpoint;
use wireproof_mapping::serving::Serving;

use super::asked::Asked;
use crate::json::is_text;
use crate::{DecodedReply, reading};

/// Cuts `text` before the first stop sequence in it, and gives that sequence.
pub(super) fn cut(text: &mut String, asked: &Asked<'_>) -> Option<String> {
    let sequences = reading::strings(&asked.question.wire.reads()?.stop, asked.body);
    let found = sequences.into_iter().filter(|own| !own.is_empty()).filter_map(|own| Some((text.find(&own)?, own)));
    let (start, sequence) = found.min()?;
    text.truncate(start);
    Some(sequence)
}

/// Makes the reply say that `sequence` ended it, on a wire that can.
pub(super) fn mark(reply: &mut DecodedReply, endpoint: &Endpoint, serving: &Serving, sequence: &str) {
    for frame in &mut reply.frames {
        if let Some((finish, word)) = endpoint.finish.as_ref().zip(serving.stop_word.as_deref()) {
            frame.find(std::slice::from_ref(&finish.at), is_text).iter().for_each(|at| frame.set(at, word));
        }
        frame.find(&serving.stop_sequence_at, |_| true).iter().for_each(|at| frame.set(at, sequence));
    }
}
