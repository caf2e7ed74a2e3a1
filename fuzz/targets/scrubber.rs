//! Any bytes as an exchange's bodies: JSON stays JSON, chunks make no difference, and a planted key is removed.
#![no_main]

use serde_json::Value;
use wireproof_recordings::{Chunk, Origin, Recording, Request, Response, Scrubber};

const KEY: &str = "n7Qx/Lm0+Zr8Tb61Wd4f9Xq2";
/// Stands for the key in an input, so that the fuzzer can put it anywhere.
const MARK: u8 = b'@';
const CONTENT_TYPES: [&str; 3] =
    ["application/json", "application/x-www-form-urlencoded", "application/vnd.amazon.eventstream"];

fn scrubbed(choice: usize, body: &[u8], chunk_size: usize) -> Recording {
    let target = String::from_utf8_lossy(body.split(|byte| *byte == b'\n').next().unwrap());
    let mut request = Request::new("POST", format!("/{target}"));
    request.headers.insert("content-type".into(), CONTENT_TYPES[choice % 3].into());
    request.set_body(body);
    let mut response = Response::new([200, 401][choice / 3 % 2]);
    response.headers = request.headers.clone();
    response.chunks = body.chunks(chunk_size).map(Chunk::bytes).collect();
    let mut recording = Recording::new(Origin::Recorded, request, response);
    Scrubber::new([KEY]).scrub(&mut recording);
    recording
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, text)) = input.split_first() else { return };
    let body = Vec::from_iter(text.split(|byte| *byte == MARK)).join(KEY.as_bytes());
    let whole = scrubbed(choice.into(), &body, usize::MAX);
    let replayed = whole.response.body("").unwrap();

    assert!(!whole.to_json().contains(KEY) && !String::from_utf8_lossy(&replayed).contains(KEY));
    if serde_json::from_slice::<Value>(&body).is_ok() {
        serde_json::from_slice::<Value>(&replayed).unwrap();
    }
    assert_eq!(scrubbed(choice.into(), &body, 1 + usize::from(choice / 6)).response.body("").unwrap(), replayed);
});
