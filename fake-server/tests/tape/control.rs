//! The control API, on a server that has recordings.

use serde_json::json;
use tempfile::tempdir;

use crate::Served;

#[test]
fn each_prefix_has_its_own_requests_without_their_keys() {
    let served = Served::replaying(tempdir().unwrap());
    served.send("POST /v1/_test/a/chat", &["authorization: Bearer real-key-1", "x-empty:"], "{\"n\":\n\n1}").answer();
    served.send("POST /chat", &["x-wireproof-test: b"], "text").answer();
    let requests = |prefix: &str| served.send(&format!("GET {prefix}/_wireproof/requests"), &[], "").answer().json();

    let headers =
        json!({ "authorization": "Bearer {key}", "connection": "close", "content-length": "9", "x-empty": "" });
    let expected = json!({
        "method": "POST", "path": "/v1/chat", "headers": headers, "body": { "n": 1 },
        "call": null, "package": null, "status": 404, "answered_by": null,
    });
    assert_eq!(requests("/_test/a"), json!({ "requests": [expected], "dropped": 0 }));
    assert_eq!(requests("")["requests"], json!([]));
    served.post("/_test/a/_wireproof/reset", "");
    assert_eq!(requests("/_test/a")["requests"], json!([]));
    assert_eq!(requests("/_test/b")["requests"][0]["body_text"], "text");
}

#[test]
fn misuse_is_explained() {
    let served = Served::replaying(tempdir().unwrap());
    for (line, body, status, words) in [
        ("POST /_wireproof/queue", "{}", 400, "only `serve <package>`"),
        ("POST /_wireproof/queue", "{", 400, "not JSON"),
        ("GET /_wireproof/reset", "", 405, "use POST"),
        ("GET /_wireproof/journal", "", 404, "GET requests"),
        ("POST /mine/_wireproof/reset", "", 404, "is written /_test/NAME"),
        ("POST /_case/refusal/chat", "", 400, "cases come from"),
        ("POST /chat", "", 404, "there are no recordings"),
    ] {
        let answer = served.send(line, &[], body).answer();
        assert!(answer.status == status && answer.text().contains(words), "{line}: {}", answer.text());
    }
}
