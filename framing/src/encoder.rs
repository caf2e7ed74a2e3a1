//! Events to bytes.

use crate::{Event, Framing, binary, sse};

/// The bytes that carry `event`, terminator included.
///
/// A framing keeps only what it can say: NDJSON has no names or failures and turns line breaks into spaces; SSE names
/// every failure `error` and reads every line break back as LF.
pub fn encode(framing: Framing, event: &Event) -> Vec<u8> {
    match framing {
        Framing::Sse => sse::encode(event),
        Framing::Ndjson => (event.data.replace(['\r', '\n'], " ") + "\n").into_bytes(),
        Framing::AwsEventstream => binary::encode(event),
    }
}
