//! Captured provider traffic, which is kept outside the repository, through record and replay.

use std::path::{Path, PathBuf};

use base64::Engine;
use serde_json::{Value, json};
use wireproof_fake_server::{FakeServer, HttpReply};

use crate::client::{Serving, http};
use crate::support::{KEY, Sandbox};

/// Prime, so that cuts fall inside events, frames and characters.
const CHUNK_BYTES: usize = 211;

fn json_files(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let paths = entries.map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.flat_map(|path| if path.is_dir() { json_files(&path) } else { vec![path] }).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    paths.sort();
    paths
}

/// A file's exchanges. Where only the request was captured, its body stands in for the reply's, signatures and all.
fn exchanges_in(path: PathBuf) -> Vec<(Value, PathBuf)> {
    let file: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    let turns = if file.get("first").is_some() { vec![&file["first"], &file["second"]] } else { vec![&file] };
    let completed = |mut exchange: Value| {
        if ["body", "body_base64"].iter().all(|body| exchange["response"].get(body).is_none()) {
            exchange["response"] = json!({ "status": 200, "body": exchange["request"]["body"].to_string() });
        }
        (exchange, path.clone())
    };
    turns.into_iter().cloned().map(completed).collect()
}

#[derive(Debug, PartialEq)]
struct Seen {
    status: u16,
    content_type: String,
    body: Vec<u8>,
}

fn response_of(exchange: &Value) -> Seen {
    let response = &exchange["response"];
    let body = match response["body_base64"].as_str() {
        Some(packed) => base64::prelude::BASE64_STANDARD.decode(packed).unwrap(),
        None => response["body"].as_str().unwrap().into(),
    };
    let content_type = response["content_type"].as_str().unwrap_or("application/octet-stream").to_owned();
    Seen { status: response["status"].as_u64().unwrap() as u16, content_type, body }
}

/// Sends the exchange's request to `host`, in place of the host that it was captured from.
async fn send(host: &str, exchange: &Value) -> Seen {
    let request = &exchange["request"];
    let target = request["url"].as_str().unwrap().splitn(4, '/').nth(3).unwrap_or_default();
    let method = request["method"].as_str().unwrap().parse().unwrap();
    let body = if request["body"].is_null() { String::new() } else { request["body"].to_string() };
    let response = http().request(method, format!("{host}/{target}")).bearer_auth(KEY).body(body).send().await.unwrap();
    let content_type = response.headers()["content-type"].to_str().unwrap().to_owned();
    Seen { status: response.status().as_u16(), content_type, body: response.bytes().await.unwrap().into() }
}

/// Whether `scrubbed` is `original` with some ids, and nothing else, replaced.
fn differs_only_by_ids(original: &[u8], scrubbed: &[u8]) -> bool {
    let (original, scrubbed) = (String::from_utf8_lossy(original), String::from_utf8_lossy(scrubbed));
    let words = |text: &str| -> Vec<String> {
        text.split_inclusive(['"', '\'', ' ', ':', '/', '\\']).map(String::from).collect()
    };
    let (original, scrubbed) = (words(&original), words(&scrubbed));
    let same_or_scrubbed =
        |(old, new): (&String, &String)| old == new || new.contains("REDACTED") || new.contains("{key}");
    original.len() == scrubbed.len() && original.iter().zip(&scrubbed).all(same_or_scrubbed)
}

#[tokio::test]
#[ignore = "needs captured traffic in $WIREPROOF_SHARED or ../shared"]
async fn every_captured_exchange_survives_record_and_replay() {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared");
    let shared = std::env::var_os("WIREPROOF_SHARED").map_or_else(beside, PathBuf::from);
    let files = ["wire/exchanges", "wire/tools"].map(|folder| json_files(&shared.join(folder))).concat();
    let exchanges: Vec<_> = files.into_iter().flat_map(exchanges_in).collect();
    assert!(!exchanges.is_empty());

    let (sandbox, upstream) = (Sandbox::new(), FakeServer::start(HttpReply::new(500)).unwrap());
    let recording = Serving::start(&sandbox, &["--record", "tapes", "--upstream", &upstream.origin()]);
    for (exchange, path) in &exchanges {
        let sent = response_of(exchange);
        let head = HttpReply::new(sent.status).header("content-type", &sent.content_type);
        upstream.set_responder(sent.body.chunks(CHUNK_BYTES).map(<[u8]>::to_vec).fold(head, HttpReply::send));
        assert!(send(&recording.host, exchange).await == sent, "{} changed on its way through", path.display());
    }
    drop((recording, upstream));
    assert_eq!(sandbox.files().len(), exchanges.len());

    let replaying = Serving::start(&sandbox, &["--replay", "tapes"]);
    let mut scrubbed = 0;
    for (exchange, path) in &exchanges {
        let (sent, replayed) = (response_of(exchange), send(&replaying.host, exchange).await);
        assert_eq!((replayed.status, &replayed.content_type), (sent.status, &sent.content_type), "{}", path.display());
        if replayed.body != sent.body {
            let is_an_error = sent.status >= 400;
            assert!(is_an_error && differs_only_by_ids(&sent.body, &replayed.body), "{} changed", path.display());
            println!("scrubbed: {}", path.display());
            scrubbed += 1;
        }
    }
    println!(
        "{} exchanges: {} byte for byte, {scrubbed} with ids scrubbed",
        exchanges.len(),
        exchanges.len() - scrubbed
    );
}
