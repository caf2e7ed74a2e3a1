//! Compressed replies.

use std::io::{BufRead, BufReader, Write};

use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use serde_json::json;
use wireproof_fake_server::{End, Gate, HttpReply};

use crate::provider::*;

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(vec![], Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn encoded(encoding: &str, bytes: Vec<u8>) -> HttpReply {
    HttpReply::new(200).header("content-encoding", encoding).send(bytes)
}

fn paris() -> String {
    completion(json!({ "content": "Paris" }), "stop").to_string()
}

#[test]
fn gzip_and_deflate_are_asked_for_and_read() {
    let mut zlib = ZlibEncoder::new(vec![], Compression::fast());
    zlib.write_all(paris().as_bytes()).unwrap();
    let (app, server) = connected("", [encoded("gzip", gzip(&paris())), encoded("deflate", zlib.finish().unwrap())]);
    for _ in 0..2 {
        assert_eq!(app.run(&["ai", "generate", "x"]).exits(0).stdout, "Paris\n");
        assert_eq!(only_request(&server).header("accept-encoding"), Some("gzip,deflate"));
    }
}

#[test]
fn a_wrong_checksum_or_a_missing_end_fails() {
    let wrong = |text: &str| {
        let mut bytes = gzip(text);
        let checksum = bytes.len() - 8;
        bytes[checksum] ^= 1;
        encoded("gzip", bytes)
    };
    let whole = gzip(&paris());
    let cut = || encoded("gzip", whole[..whole.len() - 8].to_vec());
    let (app, _server) = connected(
        "",
        [
            wrong(&paris()),
            wrong(&(piece("a") + END)),
            cut(),
            cut().end(End::Abort),
            encoded("gzip", whole.clone()).send("more"),
        ],
    );
    for (verb, code) in [
        ("generate", "ai.bad_reply"),
        ("stream", "ai.bad_reply"),
        ("generate", "ai.incomplete"),
        ("generate", "ai.incomplete"),
        ("generate", "ai.bad_reply"),
    ] {
        app.run(&["ai", verb, "x"]).exits(1).says(code);
    }
}

#[test]
fn a_compressed_stream_comes_piece_by_piece() {
    let mut encoder = GzEncoder::new(vec![], Compression::fast());
    encoder.write_all(piece("one!").as_bytes()).and_then(|()| encoder.flush()).unwrap();
    let first = std::mem::take(encoder.get_mut());
    encoder.write_all((piece("two!") + END).as_bytes()).unwrap();
    let gate = Gate::new();
    let reply = encoded("gzip", first).hold(gate.clone()).send(encoder.finish().unwrap());
    let (app, _server) = connected("timeouts = { idle = 20 }", [reply]);
    let mut child = app.command(&["ai", "stream", "x", "--json"]).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), r#"{"piece":"one!"}"#);
    gate.open();
    assert!(lines.last().unwrap().contains("one!two!") && child.wait().unwrap().success());
}
