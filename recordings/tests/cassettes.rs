//! Each kind of cassette, and the ways in which one can be too much.
#![allow(clippy::unwrap_used)]

use std::io::Write;

use base64::Engine;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use wireproof_recordings::cassettes::{Cassette, Exchange, Tool};

const ASKED: &str = r#"{"q":"why?"}"#;
const SAID: &str = r#"{"a":"so 🦀"}"#;
const URL: &str = "https://acme.test/v1/chat?x=1";

fn b64(bytes: impl AsRef<[u8]>) -> String {
    base64::engine::general_purpose::STANDARD.encode(bytes)
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn zlib(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// The file's one exchange, which must be the usual question and answer.
#[track_caller]
fn usual(file: impl AsRef<[u8]>, tool: Tool) -> Exchange {
    let mut cassette = Cassette::parse(file.as_ref()).unwrap();
    assert_eq!((cassette.tool, cassette.entries.len()), (tool, 1));
    let exchange = cassette.entries.remove(0).unwrap();
    assert_eq!((exchange.method.as_str(), exchange.url.as_str(), exchange.status), ("POST", URL, 201));
    assert_eq!(String::from_utf8_lossy(&exchange.request_body), ASKED);
    assert_eq!(String::from_utf8_lossy(&exchange.chunks.concat()), SAID);
    assert_eq!(exchange.header("content-encoding"), None);
    exchange
}

#[track_caller]
fn refusal(file: impl AsRef<[u8]>) -> String {
    Cassette::parse(file.as_ref()).unwrap_err().message
}

fn vcrpy(request: &str, response: &str) -> String {
    let indent = |text: &str| text.replace('\n', "\n    ");
    format!(
        "interactions:\n- request:\n    method: POST\n    uri: {URL}\n    {}\n  response:\n    {}\nversion: 1\n",
        indent(request),
        indent(response)
    )
}

/// A Brotli stream of one stored block.
fn brotli(text: &str) -> Vec<u8> {
    let header = ((text.len() as u32 - 1) << 4 | 1 << 20).to_le_bytes();
    [&header[..3], text.as_bytes(), &[0b11]].concat()
}

fn plain_vcrpy() -> String {
    vcrpy(
        &format!("body: '{ASKED}'\nheaders:\n  X-Key:\n  - k1"),
        &format!(
            "body:\n  string: '{SAID}'\nstatus: {{code: 201, message: Created}}\nheaders:\n  \
             Content-Type: [application/json]\n  Date:\n  - Tue, 03 Feb 2026 10:00:00 GMT"
        ),
    )
}

fn har(content: Value, encoding: Option<&str>) -> String {
    let headers: Vec<_> = encoding.iter().map(|value| json!({"name": "Content-Encoding", "value": value})).collect();
    json!({"log": {"entries": [{
        "startedDateTime": "2026-03-04T05:06:07.000Z",
        "request": {"method": "POST", "url": URL, "headers": [], "postData": {"text": ASKED}},
        "response": {"status": 201, "headers": headers, "content": content},
    }]}})
    .to_string()
}

#[test]
fn vcrpy_keeps_headers_and_the_day() {
    let exchange = usual(plain_vcrpy(), Tool::Vcrpy);
    assert_eq!(exchange.request_headers, [("x-key".to_owned(), "k1".to_owned())]);
    assert_eq!(exchange.header("content-type"), Some("application/json"));
    assert_eq!(exchange.date.as_deref(), Some("2026-02-03"));
    assert!(!format!("{exchange:?}").contains("k1"));
}

#[test]
fn vcrpy_requests_in_every_spelling() {
    let response = format!("body: {{string: '{SAID}'}}\nstatus: {{code: 201}}");
    for request in [
        format!("body: !!binary |\n  {}", b64(ASKED)),
        format!("body: !!python/unicode '{ASKED}'"),
        format!("body: !!python/object/new:_io.BytesIO\n  state: !!python/tuple\n  - !!binary {}\n  - 0", b64(ASKED)),
        format!("body: !!binary {}", b64(gzip(ASKED))),
        "parsed_body:\n  q: why?".to_owned(),
        "body:\n  q: why?".to_owned(),
        "body:\n  type: json\n  content:\n    q: why?".to_owned(),
        format!("body: '{ASKED}'\nheaders:\n  ? !!python/object/apply:multidict._multidict.istr\n  - Accept\n  : - a"),
    ] {
        usual(vcrpy(&request, &response), Tool::Vcrpy);
    }
}

#[test]
fn vcrpy_responses_in_every_spelling() {
    let coded = |body: String| format!("status: {{code: 201}}\n{body}");
    for response in [
        format!("content: '{SAID}'\nhttp_version: HTTP/1.1\nstatus_code: 201"),
        format!("status: 201\nbody: {{type: text, content: '{SAID}'}}"),
        format!("status: 201\nbody: {{type: binary, content: {}}}", hex(SAID.as_bytes())),
        coded("body: \"{\\\"a\\\":\\\"so \\uD83E\\uDD80\\\"}\"".to_owned()),
        coded("parsed_body:\n  a: \"so \\U0001F980\"".to_owned()),
        coded(format!("body:\n  string: !!binary {}\nheaders: {{Content-Encoding: [gzip]}}", b64(gzip(SAID)))),
        coded(format!("body:\n  string: !!binary {}", b64(gzip(SAID)))),
        coded(format!("body:\n  string: !!binary {}\nheaders: {{content-encoding: deflate}}", b64(zlib(SAID)))),
        coded(format!("body:\n  string: !!binary {}\nheaders: {{Content-Encoding: [br]}}", b64(brotli(SAID)))),
        coded(format!("body:\n  string: '{SAID}'\nheaders: {{Content-Encoding: [br]}}")),
    ] {
        usual(vcrpy(&format!("body: '{ASKED}'"), &response), Tool::Vcrpy);
    }
}

#[test]
fn a_parsed_body_keeps_its_types() {
    let body = "parsed_body: {n: 3, f: 1.5e-05, s: '3', id: 12e34, t: true, z: null, 7: [], w: no}\nstatus: 200";
    let exchange = Cassette::parse(vcrpy("body: null", body).as_bytes()).unwrap().entries.remove(0).unwrap();
    let expected = json!({"n": 3, "f": 1.5e-5, "s": "3", "id": "12e34", "t": true, "z": null, "7": [], "w": "no"});
    assert_eq!(serde_json::from_slice::<Value>(&exchange.chunks.concat()).unwrap(), expected);
    assert!(exchange.request_body.is_empty());
}

#[test]
fn the_wrapping_of_a_file_makes_no_difference() {
    let file = plain_vcrpy();
    usual(gzip(&file), Tool::Vcrpy);
    usual(zlib(&file), Tool::Vcrpy);
    usual(b64(gzip(&file)), Tool::Vcrpy);
    usual(format!("\u{feff}{}", file.replace('\n', "\r\n")), Tool::Vcrpy);
    let request = json!({"method": "POST", "uri": URL, "body": ASKED});
    let response = json!({"status": {"code": 201}, "body": {"string": SAID}});
    usual(json!({"interactions": [{"request": request, "response": response}]}).to_string(), Tool::Vcrpy);
    usual(json!({"requests": [request], "responses": [response]}).to_string(), Tool::Vcrpy);
}

#[test]
fn aliases_and_merges_are_followed() {
    let file = format!(
        "shared: &reply {{status: 500, body: '{SAID}'}}\n{}",
        vcrpy(&format!("body: '{ASKED}'"), "<<: *reply\nstatus: 201")
    );
    usual(file, Tool::Vcrpy);
}

#[test]
fn ruby_vcr() {
    for body in [
        format!("string: '{SAID}'"),
        format!("string: !binary |-\n        {}", b64(SAID)),
        format!("string: ''\n      base64_string: |\n        {}", b64(gzip(SAID))),
    ] {
        let file = format!(
            "---\nhttp_interactions:\n- request:\n    method: post\n    uri: {URL}\n    body:\n      encoding: UTF-8\n      \
             string: '{ASKED}'\n  response:\n    status:\n      code: 201\n    body:\n      {body}\n  \
             recorded_at: Sun, 01 Nov 2026 04:58:44 GMT\n"
        );
        assert_eq!(usual(file, Tool::RubyVcr).date.as_deref(), Some("2026-11-01"));
    }
}

#[test]
fn go_vcr() {
    let file = format!(
        "version: 2\ninteractions:\n  - id: 0\n    request:\n      body: '{ASKED}'\n      url: {URL}\n      method: POST\n    \
         response:\n      body: |-\n        {SAID}\n      status: 201 Created\n      code: 201\n"
    );
    usual(file, Tool::GoVcr);
}

#[test]
fn httpmock() {
    let document = |then: &str| {
        format!(
            "when:\n  host: acme.test\n  path: /v1/chat\n  method: POST\n  query_param:\n  - {{name: x, value: '1'}}\n  \
             json_body: {{q: why?}}\nthen:\n  status: 201\n  {then}\n"
        )
    };
    usual(document(&format!("body: '{SAID}'")), Tool::Httpmock);
    usual(document(&format!("body_base64: {}", b64(SAID))), Tool::Httpmock);
    let two = [document("body: a"), document("body_from_file: b.json")].join("---\n");
    let entries = Cassette::parse(two.as_bytes()).unwrap().entries;
    assert_eq!(entries[0].as_ref().unwrap().chunks, [b"a"]);
    assert_eq!(entries[1].as_ref().unwrap_err(), "its body is in another file");
}

#[test]
fn har_bodies_in_every_spelling() {
    let packed = gzip(SAID);
    let (head, tail) = packed.split_at(7);
    let exchange = usual(har(json!({"text": SAID, "mimeType": "application/json"}), Some("gzip")), Tool::Har);
    assert_eq!(exchange.header("content-type"), Some("application/json"));
    assert_eq!(exchange.date.as_deref(), Some("2026-03-04"));
    for content in [
        json!({"text": b64(SAID), "encoding": "base64"}),
        json!({"text": json!([b64(head), b64(tail)]).to_string(), "encoding": "base64"}),
        json!({"text": json!([hex(head), hex(tail)]).to_string(), "_isBinary": true}),
        json!({"text": json!([hex(head), hex(tail)]).to_string()}),
    ] {
        usual(har(content, Some("gzip")), Tool::Har);
    }
    let (head, tail) = SAID.as_bytes().split_at(10);
    let chunked = json!({"text": json!([b64(head), b64(tail)]).to_string(), "encoding": "base64"});
    assert_eq!(usual(har(chunked, None), Tool::Har).chunks, [head, tail]);
}

#[test]
fn one_bad_exchange_spares_the_rest() {
    let good = json!({"request": {"method": "POST", "uri": URL}, "response": {"status": 200}});
    let cut = b64(&gzip(SAID)[..14]);
    let torn = json!({"request": good["request"], "response": {"status": 200, "body": {"base64_string": cut}}});
    let file = json!({"interactions": [{"request": good["request"]}, torn, good]});
    let entries = Cassette::parse(file.to_string().as_bytes()).unwrap().entries;
    assert_eq!(entries[0].as_ref().unwrap_err(), "it has no response");
    assert!(entries[1].as_ref().unwrap_err().contains("gzip"));
    assert!(entries[2].is_ok());
}

#[test]
fn other_files_are_refused_with_the_place() {
    assert_eq!(refusal(""), "it is no cassette of a known kind");
    assert_eq!(refusal("name: acme\n"), "it is no cassette of a known kind");
    assert_eq!(refusal([0xff, 0xfe, 0]), "it isn't UTF-8 text: see line 1");
    assert!(refusal(&gzip(plain_vcrpy())[..40]).contains("can't be decompressed"));
    assert_eq!(Cassette::parse(b"{\n\"log\": tru}").unwrap_err().position.unwrap().0, 2);
    assert_eq!(Cassette::parse(b"a: 1\nb: 2\nc: *d\n").unwrap_err().position.unwrap().0, 3);
}

#[test]
fn alias_bombs_and_deep_nesting_are_refused_by_name() {
    let layers = |first: &str, count: usize, width: usize| {
        let layer = |n: usize| format!("l{n}: &l{n} [{}]\n", vec![format!("*l{}", n - 1); width].join(","));
        format!("l0: &l0 {first}\n{}", (1..count).map(layer).collect::<String>())
    };
    assert!(refusal(layers("x", 30, 9)).contains("aliases expand past the limit of 1000000 values"));
    assert!(refusal(layers(&"x".repeat(100_000), 5, 9)).contains("256 MiB"));
    assert!(refusal(layers("x", 200, 1)).contains("deeper than the limit of 128"));
    assert!(refusal("a: &a [*a]").contains("refers to itself"));
    assert!(refusal(format!("a: {}x{}", "[".repeat(200), "]".repeat(200))).contains("limit of 128"));
    assert!(refusal("[".repeat(100_000)).contains("recursion limit"));
}

#[test]
fn sizes_past_the_limits_are_refused_by_name() {
    let mebibyte = gzip(vec![b' '; 1 << 20]);
    assert!(refusal(mebibyte.repeat(257)).contains("256 MiB"));

    let bodies = |mebibytes: usize, count: usize| {
        let response = json!({"status": 200, "body": {"base64_string": b64(mebibyte.repeat(mebibytes))}});
        let one = json!({"request": {"method": "POST", "uri": URL}, "response": response});
        json!({"interactions": vec![one; count]}).to_string()
    };
    let entry = Cassette::parse(bodies(65, 1).as_bytes()).unwrap().entries.remove(0);
    assert!(entry.unwrap_err().contains("64 MiB"));
    assert!(refusal(bodies(60, 5)).contains("256 MiB"));

    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((256 << 20) + 1).unwrap();
    assert!(Cassette::read(file.path()).unwrap_err().message.contains("256 MiB"));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_cassette_is_read_or_explained(at in any::<prop::sample::Index>(), byte: u8, cut: bool, json: bool) {
        let mut file = if json { har(json!({"text": SAID}), None) } else { plain_vcrpy() }.into_bytes();
        let at = at.index(file.len());
        if cut { file.truncate(at) } else { file[at] = byte }
        match Cassette::parse(&file) {
            Ok(cassette) => prop_assert!(cassette.entries.iter().flatten().all(|one| (200..600).contains(&one.status))),
            Err(error) => prop_assert!(!error.message.is_empty() && !error.remedy.is_empty()),
        }
    }
}
