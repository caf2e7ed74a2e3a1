//! The package format, on a small provider of the tests' own.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod files;
mod loading;
mod reading;
mod schemas;
mod tools;
mod unlike_wires;
mod writing;

use serde_json::json;
use wireproof_mapping::{Files, Package, Result};

const MANIFEST: &str = r#"format = 1
name = "Acme"
version = "1.0.0"
fills = ["ai"]

[provider]
credential = { scheme = "bearer" }
error = { code = "$.error.code", message = ["$.error.message", "$.detail[*].msg"] }

[ai.generate]
path = "/models/{model}/chat"
types = { reply = "Reply" }
body = { limit = "{max_output}", turns = { each = "messages", as = { by = "{role}", text = "{content}" } } }
schema = { at = "$.format.schema", mode = "plain" }
answer = "$.parts[?@.kind=='text'].text"
refused_when = [{ holds = "$.declined" }]
cut_off_when = [{ at = "$.finish_reason", equals = "limit" }]
failed_when = [{ holds = "$.error" }]
finish = { at = "$.finish_reason", normal = ["done"], failed = ["tool"] }
usage = { at = "$.used", input = ["@.fresh", "@.cached"], output = "@.out", cached = "@.cached" }

[ai.stream]
framing = "sse"
with = { stream = true }
pieces = "$[*].text"
done_when = [{ holds = "$[*].end" }]
failed_when = [{ holds = "$[*].error" }]
usage = { at = ["$[*].used", "$[*].extra.used"], input = "@.fresh", output = "@.out" }

[ai.embed]
path = "/embed"
body = { model = "{model}", texts = "{texts}", size = "{dimensions}" }
vector = "$.items[*].numbers"
index = "$.items[*].index"
"#;

fn types() -> String {
    let part = |kind: &str| json!({ "properties": { "kind": { "const": kind }, "text": { "type": "string" } } });
    let count = json!({ "type": "integer" });
    json!({ "$defs": {
        "Part": { "oneOf": [part("text"), part("thought")] },
        "Reply": { "type": "object", "properties": {
            "parts": { "type": "array", "items": { "$ref": "#/$defs/Part" } },
            "FinishReason": { "x-field": "finish_reason", "enum": ["done", "limit", "tool"] },
            "declined": { "type": ["string", "null"] },
            "error": { "type": "object" },
            "used": { "properties": { "fresh": count, "cached": count, "out": count } },
        } },
    } })
    .to_string()
}

fn load(edits: &[(&str, &str)]) -> Result<Package> {
    let edit = |text: String, (from, to): &(&str, &str)| {
        assert!(text.contains(from), "the manifest has no {from}");
        text.replacen(from, to, 1)
    };
    let files = [("package.toml", edits.iter().fold(MANIFEST.to_owned(), edit)), ("types.json", types())];
    Package::from_files("acme", "acme", Files::from_iter(files))
}
