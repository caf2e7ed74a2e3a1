//! The promises of the decoder and the encoder.
#![allow(clippy::unwrap_used)]

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wireproof_framing::Framing::{AwsEventstream, Ndjson, Sse};
use wireproof_framing::{Decoder, Error, Event, Framing, MAX_EVENT_BYTES, decode, encode, rewrite_frame, split_frames};

const ALL: [Framing; 3] = [Sse, Ndjson, AwsEventstream];

fn plain(data: &str) -> Event {
    Event::new(None, data)
}

fn named(name: &str, data: &str) -> Event {
    Event::new(Some(name.to_owned()), data)
}

fn decode_parts<'a>(framing: Framing, parts: impl IntoIterator<Item = &'a [u8]>) -> Result<Vec<Event>, Error> {
    let mut decoder = Decoder::new(framing);
    let mut events = Vec::new();
    for part in parts {
        events.extend(decoder.push(part)?);
    }
    events.extend(decoder.finish()?);
    Ok(events)
}

#[test]
fn sse_reads_every_legal_spelling() {
    let stream =
        "\u{feff}data:a\n\n: comment\r\nid: 1\r\nevent: message\r\ndata:  b\r\ndata\r\n\r\nevent: ping\n\ndata: c\r\r";
    assert_eq!(decode(Sse, stream.as_bytes()), Ok(vec![plain("a"), named("message", " b\n"), plain("c")]));
}

#[test]
fn an_event_is_delivered_with_its_terminator() {
    for (framing, bytes) in [(Sse, "data: a\r\r"), (Sse, "data: a\r\n\r"), (Sse, "data: a\n\n"), (Ndjson, "a\r")] {
        assert_eq!(Decoder::new(framing).push(bytes.as_bytes()), Ok(vec![plain("a")]), "{bytes:?}");
    }
}

#[test]
fn sse_failures_are_marked() {
    let failure = |data| named("error", data).with_failure(true);
    assert_eq!(decode(Sse, b"event: error\ndata: x\n\n"), Ok(vec![failure("x")]));
    assert_eq!(decode(Sse, b"event: error\n\n"), Ok(vec![failure("")]));
    assert_eq!(decode(Sse, b"data: a\nerror: x\n\n"), Ok(vec![plain("a"), failure("x")]));
}

#[test]
fn bad_utf8_withholds_nothing() {
    assert_eq!(decode(Sse, b"data: \xff\n\ndata: b\n\n"), Ok(vec![plain("\u{fffd}"), plain("b")]));
}

#[test]
fn a_last_event_without_its_terminator_is_marked() {
    for (framing, bytes) in [(Sse, "data: a\n\ndata: b"), (Sse, "data: a\n\ndata: b\n"), (Ndjson, "a\n\n \nb")] {
        let events = decode(framing, bytes.as_bytes()).unwrap();
        let seen: Vec<_> = events.iter().map(|event| (event.data.as_str(), event.unterminated)).collect();
        assert_eq!(seen, [("a", false), ("b", true)]);
    }
}

#[test]
fn damaged_frames_are_errors() {
    let mut frame = encode(AwsEventstream, &named("delta", "{}"));
    assert_eq!(decode(AwsEventstream, &frame[..frame.len() - 1]), Err(Error::Truncated));
    *frame.last_mut().unwrap() ^= 1;
    assert!(matches!(decode(AwsEventstream, &frame), Err(Error::Malformed(_))));
    assert!(matches!(decode(AwsEventstream, b"<html>"), Err(Error::Malformed(_))));
}

#[test]
fn a_rewritten_frame_has_right_checksums() {
    let stream = [encode(AwsEventstream, &named("old", "an old text")), vec![0, 0]].concat();
    let (frames, rest) = split_frames(&stream);
    assert_eq!((frames.len(), rest), (1, &[0u8, 0][..]));
    let frame = rewrite_frame(frames[0], |text| String::from_utf8_lossy(text).replace("old", "newer").into()).unwrap();
    assert_eq!(decode(AwsEventstream, &frame), Ok(vec![named("newer", "an newer text")]));
}

#[test]
fn an_event_is_refused_as_soon_as_it_passes_the_limit() {
    for framing in [Sse, Ndjson] {
        let mut decoder = Decoder::new(framing);
        assert_eq!(decoder.push(&vec![b'x'; MAX_EVENT_BYTES]), Ok(vec![]));
        assert_eq!(decoder.push(b"x"), Err(Error::EventTooLarge));
        assert_eq!(decoder.finish(), Err(Error::EventTooLarge));
    }
    let line = format!("data: {}\n", "x".repeat(1 << 20));
    assert_eq!(Decoder::new(Sse).push(line.repeat(16).as_bytes()), Err(Error::EventTooLarge));
    let prefix = (MAX_EVENT_BYTES as u32 + 1).to_be_bytes();
    assert_eq!(Decoder::new(AwsEventstream).push(&prefix), Err(Error::EventTooLarge));
}

#[test]
fn long_streams_and_large_events_are_read() {
    for framing in ALL {
        let many = encode(framing, &plain("{}")).repeat(100_000);
        assert_eq!(decode(framing, &many).unwrap().len(), 100_000);
        let large = plain(&"x".repeat(8 << 20));
        assert!(decode_parts(framing, encode(framing, &large).chunks(64)).unwrap() == [large]);
    }
}

#[test]
fn content_types_name_their_framing() {
    for framing in ALL {
        let header = format!("{}; charset=utf-8", framing.content_type().to_uppercase());
        assert_eq!(Framing::from_content_type(&header), Some(framing));
    }
    assert_eq!(Framing::from_content_type("application/json"), None);
}

/// Events that `framing` can carry without loss.
fn events(framing: Framing) -> impl Strategy<Value = Vec<Event>> {
    let data = if framing == Ndjson { "[a-z{][ -~é€😀]{0,20}" } else { "[ -~é€😀\n]{0,20}" };
    let event = (proptest::option::of("[A-Z][a-z.]{0,8}"), data, any::<bool>());
    let event = event.prop_map(move |(name, data, failure)| match framing {
        Ndjson => plain(&data),
        Sse if failure => named("error", &data).with_failure(true),
        _ => Event::new(name, data).with_failure(failure),
    });
    proptest::collection::vec(event, 0..8)
}

/// Bytes made of the parts that a decoder treats specially, in any order.
fn soup() -> impl Strategy<Value = Vec<u8>> {
    let words = ["data", "event", "error", ":", " ", "\n", "\r", "\r\n", "\u{feff}", "€", "x", "\0\0\0\x10"];
    let mut parts = words.map(|word| word.as_bytes().to_vec()).to_vec();
    parts.extend([vec![0xe2], encode(AwsEventstream, &named("a", "b"))]);
    proptest::collection::vec(proptest::sample::select(parts), 0..40).prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn encoded_events_read_back(
        (framing, events) in proptest::sample::select(&ALL[..]).prop_flat_map(|framing| (Just(framing), events(framing))),
        size in 1..40usize,
    ) {
        let bytes: Vec<u8> = events.iter().flat_map(|event| encode(framing, event)).collect();
        prop_assert_eq!(decode_parts(framing, bytes.chunks(size)), Ok(events));
    }

    #[test]
    fn any_split_reads_the_same(bytes in soup(), cut in any::<prop::sample::Index>()) {
        for framing in ALL {
            let whole = decode(framing, &bytes);
            let (first, second) = bytes.split_at(cut.index(bytes.len() + 1));
            prop_assert_eq!(&decode_parts(framing, [first, &[], second]), &whole);
            prop_assert_eq!(&decode_parts(framing, bytes.chunks(1)), &whole);
        }
    }
}
