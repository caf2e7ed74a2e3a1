//! Scrubbing's promises, on generated exchanges.
#![allow(clippy::unwrap_used)]

use base64::prelude::{BASE64_STANDARD, Engine};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use wireproof_framing::{Event, Framing, decode, encode};
use wireproof_recordings::{Chunk, Expect, Origin, Recording, Request, Response, Scrubber};

/// Among these are the names that scrubbing looks for.
const NAMES: &[&str] = &[
    "text", "content", "delta", "index", "metadata", "error", "headers", "password", "key", "token", "url", "user_id",
    "value", "a\":", "",
];

fn exchange(status: u16, framing: Option<Framing>, body: &[u8], chunk_size: usize) -> Recording {
    let mut response = Response::new(status);
    (response.framing, response.chunks) = (framing, body.chunks(chunk_size).map(Chunk::bytes).collect());
    Recording::new(Origin::Recorded, Request::new("POST", "/chat"), response)
}

fn keys() -> impl Strategy<Value = String> {
    "[nu0-9][A-Za-z0-9]{11}[/+=_\"é-]{1,2}[A-Za-z0-9]{12,40}"
}

fn framings() -> impl Strategy<Value = Framing> {
    select(&[Framing::Sse, Framing::Ndjson, Framing::AwsEventstream][..])
}

fn spellings(key: &str) -> [String; 5] {
    let percent = key.bytes().map(|byte| format!("%{byte:02X}")).collect();
    let in_json = json!(key).to_string().replace('/', "\\/");
    [key.to_owned(), percent, in_json, hex::encode(key), BASE64_STANDARD.encode(key)]
}

/// Whether 12 bytes in a row of any spelling are there.
fn shows(key: &str, text: &str) -> bool {
    spellings(key)
        .iter()
        .any(|spelt| spelt.as_bytes().windows(12).any(|part| memchr::memmem::find(text.as_bytes(), part).is_some()))
}

/// Any JSON, whose strings are made of escapes, addresses and `@` for a key.
fn documents() -> impl Strategy<Value = Value> {
    let parts =
        ["@", "\\", "\"", "\n", "%", "😀", "é", "\u{1}", "u00", " ", "a;pwd=", "https://u:", "x?token=", "org-"];
    let text = prop::collection::vec(select(parts.to_vec()), 0..6).prop_map(|parts| Value::from(parts.concat()));
    prop_oneof![4 => text, 1 => any::<u64>().prop_map(Value::from)].prop_recursive(4, 24, 4, |inner| {
        let members = prop::collection::vec((select(NAMES), inner.clone()), 0..4);
        prop_oneof![members.prop_map(Value::from_iter), prop::collection::vec(inner, 0..4).prop_map(Value::from)]
    })
}

/// The document with every string value emptied.
fn outline(json: &Value) -> Value {
    match json {
        Value::String(_) => json!(""),
        Value::Array(items) => items.iter().map(outline).collect(),
        Value::Object(members) => Value::from_iter(members.iter().map(|(name, json)| (name, outline(json)))),
        other => other.clone(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(14), failure_persistence: None, ..Default::default() })]

    #[test]
    fn scrubbed_json_is_json_with_only_its_strings_changed(
        json in documents(), key in keys(), status in select(&[200, 401][..]), is_pretty: bool, size in 1..300usize,
    ) {
        let text = if is_pretty { format!("{json:#}") } else { json.to_string() };
        let text = text.replace('@', json!(key).to_string().strip_prefix('"').unwrap().strip_suffix('"').unwrap());
        let mut recording = exchange(status, None, text.replace('😀', "\\ud83d\\ude00").as_bytes(), size);
        recording.request.set_body(text.as_bytes());
        Scrubber::new([&key]).scrub(&mut recording);
        for body in [recording.response.body("").unwrap(), recording.request.body_bytes().into_owned()] {
            prop_assert_eq!(outline(&serde_json::from_slice(&body).unwrap()), outline(&json));
            prop_assert!(!shows(&key, str::from_utf8(&body).unwrap()));
        }
    }

    #[test]
    fn a_key_is_in_no_part_of_the_file_wherever_it_was_put(key in keys(), spelling in 0..5usize, place in 0..11usize) {
        let spelt = spellings(&key)[spelling].clone();
        let mut recording = exchange(200, None, b"{}", 9);
        let Recording { request, response, .. } = &mut recording;
        request.headers.insert("x-api-key".into(), key.clone());
        match place {
            0 => request.path = format!("/a/{spelt}/b"),
            1 => request.path = format!("/a?q={spelt}"),
            2 => request.body = Some(json!({ "messages": [{ "content": spelt }] })),
            3 => request.body = Some(json!({ spelt: 1 })),
            4 => request.set_body(&[b"\xff", spelt.as_bytes()].concat()),
            5 => drop(request.headers.insert("accept".into(), spelt)),
            6 => drop(response.headers.insert("content-type".into(), spelt)),
            7 => response.chunks = vec![Chunk::event(&spelt, json!([spelt]))],
            8 => (recording.host, recording.note) = (Some(format!("https://a.test/{spelt}")), Some(spelt)),
            9 => recording.call = Some(json!({ "system": spelt })),
            _ => recording.expect.insert(Expect::default()).state.push(spelt),
        }
        prop_assert!(!Scrubber::default().scrub(&mut recording).is_empty());
        let body = recording.request.body_bytes();
        prop_assert!(!shows(&key, &recording.to_json()) && !shows(&key, &String::from_utf8_lossy(&body)));
    }

    #[test]
    fn a_key_is_in_no_answer_however_events_and_chunks_split_it(
        key in keys(), spelling in 0..5usize, framing in framings(), size in 1..300usize, is_interleaved: bool,
        lengths in prop::collection::vec(1..9usize, 200),
    ) {
        let text = format!("It is {}.", spellings(&key)[spelling]);
        let mut characters = text.chars();
        let pieces = lengths.iter().map(|length| String::from_iter(characters.by_ref().take(*length)));
        let event = |index: u8, text: &str| {
            let data = json!({ "choices": [{ "index": index, "delta": { "content": text } }] });
            encode(framing, &Event::new(Some("e".into()), data.to_string()))
        };
        let other = if is_interleaved { event(1, "no") } else { vec![] };
        let body: Vec<u8> = pieces.take_while(|piece| !piece.is_empty()).flat_map(|piece| [event(0, &piece), other.clone()].concat()).collect();
        let mut recording = exchange(200, Some(framing), &body, size);
        Scrubber::new([&key]).scrub(&mut recording);

        let events = decode(framing, &recording.response.body("").unwrap()).unwrap();
        let choices = events.iter().map(|event| serde_json::from_str::<Value>(&event.data).unwrap()["choices"][0].take());
        let left: String = choices.filter(|choice| choice["index"] == 0).map(|choice| choice["delta"]["content"].as_str().unwrap().to_owned()).collect();
        prop_assert!(left.starts_with("It is ") && left.contains("{key}") && left.len() <= "It is {key}A==.".len(), "{left}");
        prop_assert_eq!(recording.response.chunks.len(), body.chunks(size).len());
    }
}
