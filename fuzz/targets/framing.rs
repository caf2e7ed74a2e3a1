//! Any bytes as a stream: they read the same however they are split, and their events can be written and read again.
#![no_main]

use wireproof_framing::{Decoder, Error, Event, Framing, decode, encode, rewrite_frame, split_frames};

fn in_chunks(framing: Framing, bytes: &[u8], size: usize) -> Result<Vec<Event>, Error> {
    let (mut decoder, mut events) = (Decoder::new(framing), vec![]);
    for chunk in bytes.chunks(size) {
        events.extend(decoder.push(chunk)?);
    }
    events.extend(decoder.finish()?);
    Ok(events)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for framing in [Framing::Sse, Framing::Ndjson, Framing::AwsEventstream] {
        let whole = decode(framing, bytes);
        for size in [1, 2 + bytes.len() % 29] {
            assert_eq!(in_chunks(framing, bytes, size), whole, "{framing} in chunks of {size}");
        }
        let events = whole.unwrap_or_default();
        let written = Vec::from_iter(events.iter().flat_map(|event| encode(framing, event)));
        let data = |events: Vec<Event>| Vec::from_iter(events.into_iter().map(|event| event.data));
        assert_eq!(decode(framing, &written).map(data), Ok(data(events)), "{framing}, written again");
    }
    for frame in split_frames(bytes).0 {
        if let Ok(rewritten) = rewrite_frame(frame, <[u8]>::to_vec) {
            assert_eq!(decode(Framing::AwsEventstream, &rewritten), decode(Framing::AwsEventstream, frame));
        }
    }
});
