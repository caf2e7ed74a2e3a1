//! Reading and writing recordings.
#![allow(clippy::unwrap_used)]

use std::io::Write;

use serde_json::{Value, json};
use wireproof_recordings::{Error, ExpectedUsage, MAX_BODY_BYTES, Recording, Request, decompress};

fn sample() -> Value {
    json!({
        "format": 1, "origin": "authored", "operation": "stream",
        "request": { "method": "POST", "path": "/chat", "body": { "z": 1, "a": 2 } },
        "response": { "status": 200, "headers": { "content-type": "text/event-stream" }, "framing": "sse", "chunks": [
            { "event": "start", "json": {
                "id": { "$placeholder": "id", "prefix": "msg_" }, "model": { "$placeholder": "model" },
                "at": [{ "$placeholder": "time" }, { "$placeholder": "time", "as": "rfc3339" }],
            } },
            { "after_ms": 3, "json": "{\"$placeholder\":\"model\"} {model}" },
            { "text": "data: [DONE]\r\n" },
            { "base64": "/wo=" },
        ], "end": "aborted" },
        "expect": { "outcome": "over_budget", "usage": null, "confirmed": false },
    })
}

fn parse(value: &Value) -> Result<Recording, Error> {
    Recording::parse(serde_json::to_string_pretty(value).unwrap().as_bytes())
}

fn error_with(pointer: &str, value: Value) -> Error {
    let mut file = sample();
    *file.pointer_mut(pointer).unwrap() = value;
    parse(&file).unwrap_err()
}

#[test]
fn chunks_are_framed_and_placeholders_filled_but_text_stays_text() {
    let chunks = parse(&sample()).unwrap().response.wire_chunks("m\"1").unwrap();
    let start = r#"{"id":"msg_wireproof000000000000001","model":"m\"1","at":[1767225600,"2026-01-01T00:00:00Z"]}"#;
    assert_eq!(chunks[0], format!("event: start\ndata: {start}\n\n"));
    assert_eq!(chunks[1], "data: \"{\\\"$placeholder\\\":\\\"model\\\"} {model}\"\n\n");
    assert_eq!(chunks[2..], [&b"data: [DONE]\r\n"[..], b"\xff\n"]);
}

#[test]
fn a_written_file_says_what_was_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/one.json");
    parse(&sample()).unwrap().write(&path).unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&std::fs::read(&path).unwrap()).unwrap(), sample());
    assert_eq!(std::fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn a_bom_and_crlf_change_nothing() {
    let clean = parse(&sample()).unwrap();
    let windows = format!("\u{feff}{}", clean.to_json().replace('\n', "\r\n"));
    assert_eq!(Recording::parse(windows.as_bytes()), Ok(clean));
}

#[test]
fn null_usage_differs_from_absent_usage() {
    let usage = |expect: Value| {
        let mut file = sample();
        file["expect"] = expect;
        parse(&file).unwrap().expect.unwrap().usage
    };
    assert_eq!(usage(json!({})), None);
    assert_eq!(usage(json!({ "usage": null })), Some(None));
    assert_eq!(usage(json!({ "usage": { "input": 2, "output": 1 } })), Some(Some(ExpectedUsage::new(2, 1, 0))));
}

#[test]
fn a_misspelt_name_gets_its_line_and_the_nearest_one() {
    let error = Recording::parse(b"{\n\"format\": 1,\n\"expect\": {\"outcom\": 1}}").unwrap_err();
    assert_eq!((error.message.as_str(), error.line), ("unknown key `outcom`", 3));
    assert_eq!(error.remedy.unwrap(), "did you mean `outcome`?");
    assert_eq!(error_with("/origin", json!("Authord")).remedy.unwrap(), "did you mean `authored`?");
    let placeholder = error_with("/response/chunks/1/json", json!({ "$placeholder": "modle" }));
    assert_eq!(placeholder.remedy.unwrap(), "did you mean `model`?");
}

#[test]
fn mistakes_are_refused_in_words() {
    for (pointer, value, words) in [
        ("/response/status", json!(99), "99 is not the status"),
        ("/response/framing", Value::Null, "no `framing`"),
        ("/response/headers", json!({ "a": "b\r\nc: d" }), "control character"),
        ("/response/chunks/0", json!({ "text": "a", "json": 1 }), "exactly one of"),
        ("/response/chunks/0", json!({ "text": "a", "event": "b" }), "only with a `json` chunk"),
        ("/response/chunks/0", json!({ "base64": "!" }), "not base64"),
        ("/request", json!({ "method": "POST", "path": "/", "body": 1, "body_text": "" }), "more than one body"),
        ("/format", json!(0), "no recording format 0"),
    ] {
        let error = error_with(pointer, value);
        assert!(error.message.contains(words) && error.line > 0, "{error}");
    }
}

#[test]
fn a_newer_format_is_named_before_any_other_fault() {
    let error = Recording::parse(br#"{"novelty": true, "format": 3}"#).unwrap_err();
    assert_eq!(error.remedy.as_deref(), Some("upgrade wireproof"));
    assert_eq!(error_with("/format", json!(3)).message, error.message);
}

#[test]
fn any_request_body_can_be_read_back() {
    let deep = "[".repeat(127) + &"]".repeat(127);
    for body in [&b""[..], b"{\"a\":1}", b"null", b"a=1", b"\xff\x00", deep.as_bytes()] {
        let mut recording = parse(&sample()).unwrap();
        recording.request = Request::new("POST", "/");
        recording.request.set_body(body);
        assert_eq!(Recording::parse(recording.to_json().as_bytes()).unwrap().request.body_bytes(), body);
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn every_encoding_is_undone() {
    let zstd = b"\x28\xb5\x2f\xfd\x20\x01\x09\x00\x00a\x28\xb5\x2f\xfd\x20\x01\x09\x00\x00b";
    for (encoding, packed) in [
        ("identity", b"ab".to_vec()),
        ("GZIP", [gzip(b"a"), gzip(b"b")].concat()),
        ("deflate", b"\x78\x9c\x4b\x4c\x02\x00\x01\x26\x00\xc4".to_vec()),
        ("deflate", b"\x4b\x4c\x02\x00".to_vec()),
        ("br", b"\x8b\x00\x80ab\x03".to_vec()),
        ("zstd, gzip", gzip(zstd)),
    ] {
        assert_eq!(decompress(encoding, &packed), Ok(b"ab".to_vec()), "{encoding}");
    }
    assert!(decompress("gzip", b"plain text").unwrap_err().message.contains("not valid gzip"));
    assert!(decompress("lzma", b"a").unwrap_err().message.contains("unknown content-encoding"));
}

#[test]
fn a_body_that_swells_past_the_limit_is_refused() {
    let packed = gzip(&vec![0; 1 << 20]).repeat((MAX_BODY_BYTES >> 20) + 1);
    assert!(decompress("gzip", &packed).unwrap_err().message.contains("64 MiB"));
}
