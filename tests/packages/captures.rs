//! Real provider traffic. It is other people's data, so it lives outside the checkout.

use std::path::PathBuf;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::bundled::checkout;

/// One captured exchange, with the reading that it should get.
pub struct Capture {
    /// The folder of its wire, then its file's stem: `openai-chat/azure-generate-answered`.
    pub name: String,
    pub exchange: Value,
}

pub fn all() -> Vec<Capture> {
    let shared = std::env::var_os("WIREPROOF_SHARED").map_or_else(|| checkout().join("../shared"), PathBuf::from);
    let list = |folder: PathBuf| {
        let entries = std::fs::read_dir(&folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
        let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        paths
    };
    let files = list(shared.join("wire/exchanges")).into_iter().flat_map(list);
    let capture = |path: PathBuf| Capture {
        name: format!(
            "{}/{}",
            path.parent().unwrap().file_name().unwrap().display(),
            path.file_stem().unwrap().display()
        ),
        exchange: serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap(),
    };
    files.map(capture).collect()
}

impl Capture {
    /// The package that must read it as it expects. An ungraded capture has none.
    pub fn package(&self) -> Option<&str> {
        self.exchange["package"].as_str()
    }

    pub fn status(&self) -> u16 {
        serde_json::from_value(self.exchange["response"]["status"].clone()).unwrap()
    }

    pub fn body(&self) -> Vec<u8> {
        let response = &self.exchange["response"];
        match response["body_base64"].as_str() {
            Some(packed) => BASE64_STANDARD.decode(packed).unwrap(),
            None => response["body"].as_str().unwrap().into(),
        }
    }

    /// As a HAR file. `path` stands in where the capture kept no URL.
    pub fn har(&self, path: &str) -> String {
        let request = &self.exchange["request"];
        let url = request["url"].as_str().map_or_else(|| format!("https://example.com{path}"), str::to_owned);
        let sent = Some(&request["body"]).filter(|body| !body.is_null()).map(Value::to_string);
        let content = json!({
            "mimeType": self.exchange["response"]["content_type"],
            "encoding": "base64",
            "text": BASE64_STANDARD.encode(self.body()),
        });
        let entry = json!({
            "request": { "method": "POST", "url": url, "headers": [], "postData": { "text": sent } },
            "response": { "status": self.status(), "headers": [], "content": content },
        });
        json!({ "log": { "version": "1.2", "entries": [entry] } }).to_string()
    }

    /// Its own reading, as a recording's `expect`. A long text is kept only as a hash, and is left out.
    pub fn expect(&self) -> Value {
        let own = self.exchange["expect"].as_object().unwrap();
        let graded: &[&str] = match (own["outcome"].as_str(), own["kind"].as_str()) {
            (Some("error"), _) => &["outcome"],
            (_, Some("embed")) => &["outcome", "usage"],
            _ => &["outcome", "text", "usage"],
        };
        own.clone().into_iter().filter(|(member, _)| graded.contains(&member.as_str())).collect()
    }
}
