//! `--image`, `--file`, and media in `--messages`.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::json;

use crate::provider::*;
use crate::support::Sandbox;

const PNG: &[u8] = include_bytes!("../../mapping/samples/red.png");
const PDF: &[u8] = include_bytes!("../../mapping/samples/word.pdf");

#[test]
fn media_follow_the_prompt_and_are_typed_by_their_bytes() {
    let (app, server) = connected("", [answer("Red")]);
    app.write("misnamed.jpg", PNG);
    app.write("in/a report.pdf", PDF);
    app.run(&["ai", "generate", "Look", "--file", "in/a report.pdf", "--image", "misnamed.jpg"]).exits(0);
    let url = |media_type, bytes| format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(bytes));
    let parts = json!([
        { "type": "text", "text": "Look" },
        { "type": "image_url", "image_url": { "url": url("image/png", PNG) } },
        { "type": "file", "file": { "filename": "a report.pdf", "file_data": url("application/pdf", PDF) } },
    ]);
    assert_eq!(body(&only_request(&server))["messages"], json!([{ "role": "user", "content": parts }]));
}

#[test]
fn media_that_cannot_be_sent_are_refused_by_name_before_anything_is() {
    let (app, server) = connected("", [answer("x")]);
    app.write("notes.png", "only words");
    app.write("empty.png", "");
    app.write("a.pdf", PDF);
    app.write("huge.png", PNG);
    std::fs::File::options().write(true).open(app.path("huge.png")).unwrap().set_len((32 << 20) + 1).unwrap();
    let files = [
        ("notes.png", "is of an unknown type"),
        ("empty.png", "is of an unknown type"),
        ("huge.png", "is over the limit of 32 MiB"),
        ("a.pdf", "is application/pdf"),
    ];
    for (file, says) in files {
        app.run(&["ai", "generate", "x", "--image", file]).exits(2).says(&format!("{file} {says}"));
    }
    let media = [
        (json!({ "media_type": "image/tiff", "data": "AAAA" }), "has the type image/tiff"),
        (json!({ "media_type": "image/png", "data": "data:image/png;base64,AAAA" }), "isn't base64"),
        (json!({ "media_type": "image/png" }), "either `data` or `url`"),
        (json!({ "media_type": "image/png", "url": "photo.png" }), "without a host"),
    ];
    for (media, says) in media {
        app.write("messages.json", json!([{ "role": "user", "content": "x", "media": [media] }]).to_string());
        app.run(&["ai", "generate", "--messages", "messages.json"]).exits(2).says("media 1 of message 1").says(says);
    }
    let ollama = Sandbox::app("ollama", &server.origin(), "");
    ollama.write("a.pdf", PDF);
    ollama.run(&["ai", "generate", "x", "--file", "a.pdf"]).says("ai.unsupported").says("a.pdf");
    assert_eq!(server.take_journal().len(), 0);
}
