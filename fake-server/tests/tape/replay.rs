//! Matching requests, and playing recordings back.

use serde_json::json;
use tempfile::{TempDir, tempdir};
use wireproof_fake_server::{End, FakeServer, HttpReply, Pace, Received, Step, Tape};

use crate::{Served, counting_upstream, files, replay};

/// A folder in which these requests were answered "1", "2" and so on.
fn recorded(requests: &[(&str, &str)]) -> TempDir {
    let (folder, upstream) = (tempdir().unwrap(), counting_upstream());
    let served = Served::recording(&folder, &upstream);
    requests.iter().for_each(|(target, body)| drop(served.post(target, body)));
    folder
}

#[test]
fn replay_keeps_the_bytes_the_chunks_and_the_ending() {
    let usage = &b"data: {\"choices\":[],  \"usage\":{\"total\":1e2}}\r\n\r\n"[..];
    let chunks = [&b": hello\n\ndata: \"\xe2\x82"[..], b"\xac\"\n\n", usage];
    for end in [End::Complete, End::Abort] {
        let reply = HttpReply::new(200).header("content-type", "text/event-stream").end(end);
        let upstream = FakeServer::start(chunks.into_iter().fold(reply, HttpReply::send)).unwrap();
        let folder = tempdir().unwrap();
        let live = Served::recording(&folder, &upstream).post("/chat", "{}");
        assert_eq!((&live.chunks, live.complete), (&chunks.map(<[u8]>::to_vec).to_vec(), end == End::Complete));
        drop(upstream);
        assert_eq!(Served::replaying(&folder).post("/chat", "{}"), live);
    }
}

#[test]
fn chunks_go_out_one_at_a_time_at_the_chosen_pace() {
    let folder = tempdir().unwrap();
    let chunks = json!([{ "after_ms": 30, "text": "a" }, { "after_ms": 7, "text": "b" }, { "text": "c" }]);
    let file = json!({ "format": 1, "origin": "authored", "request": { "method": "GET", "path": "/" },
        "response": { "status": 200, "chunks": chunks } });
    std::fs::write(folder.path().join("stub.json"), file.to_string()).unwrap();
    let every = Pace::Every(std::time::Duration::from_millis(5));
    for (pace, expected) in [(Pace::AtOnce, "a 0 b 0 c"), (Pace::Recorded, "30 a 7 b 0 c"), (every, "a 5 b 5 c")] {
        let mut session = Tape::open(replay(&folder).pace(pace)).unwrap().session("");
        let steps = session.respond(&Received::new("GET", "/", ""), None).steps.into_iter().map(|step| match step {
            Step::Send(bytes) => String::from_utf8(bytes.into()).unwrap(),
            Step::Pause(wait) => wait.as_millis().to_string(),
            other => format!("{other:?}"),
        });
        assert_eq!(Vec::from_iter(steps).join(" "), expected);
    }
}

#[test]
fn requests_that_differ_anywhere_get_their_own_recordings() {
    let requests = [
        ("/chat", r#"{"prompt":"hi","model":"a"}"#),
        ("/chat", r#"{"prompt":"hi","model":"b"}"#),
        ("/chat", r#"{"prompt":"hi","model":"a","tools":[1,2]}"#),
        ("/chat", r#"{"prompt":"hi","model":"a","tools":[2,1]}"#),
        ("/chat?alt=sse", r#"{"prompt":"hi","model":"a"}"#),
        ("/chat", r#"{"seed":9007199254740992}"#),
        ("/chat", r#"{"seed":9007199254740993}"#),
        ("/chat", "not JSON"),
    ];
    let served = Served::replaying(recorded(&requests));
    for (index, (target, body)) in requests.iter().enumerate().rev() {
        assert_eq!(served.post(target, body).text(), (index + 1).to_string());
    }
    assert_eq!(served.send("PUT /chat", &[], "not JSON").answer().status, 404);
}

#[test]
fn spelling_is_not_a_difference() {
    let served = Served::replaying(recorded(&[("/m:chat?a=1&b=2", r#"{"heat":1.0,"text":"é"}"#)]));
    assert_eq!(served.post("/m%3Achat?b=2&a=1", r#"{ "text": "\u00e9", "heat": 1 }"#).text(), "1");
}

#[test]
fn a_multipart_boundary_is_not_a_difference() {
    let upload = |served: &Served, boundary: &str, text: &str| {
        let header = format!("content-type: multipart/form-data; boundary={boundary}");
        served.send("POST /files", &[&header], format!("--{boundary}\r\n\r\n{text}\r\n--{boundary}--")).answer().status
    };
    let (folder, upstream) = (tempdir().unwrap(), counting_upstream());
    upload(&Served::recording(&folder, &upstream), "first", "a");
    let served = Served::replaying(&folder);
    assert_eq!([upload(&served, "second", "a"), upload(&served, "second", "b")], [200, 404]);
}

#[test]
fn ignored_places_may_differ_or_be_absent() {
    let folder = recorded(&[("/chat?at=1", r#"{"user":"a","messages":[{"id":1,"text":"hi"}]}"#)]);
    let served = Served::new(replay(&folder).ignore("$.user").ignore("$.messages[*].id").ignore("?at"));
    assert_eq!(served.post("/chat?at=2", r#"{"messages":[{"id":2,"text":"hi"}]}"#).status, 200);
    assert_eq!(served.post("/chat?at=2", r#"{"messages":[{"id":2,"text":"ho"}]}"#).status, 404);
}

#[test]
fn repeats_replay_in_order_and_then_the_last_stays() {
    let served = Served::replaying(recorded(&[("/a", ""), ("/b", ""), ("/a", "")]));
    assert_eq!(["/a", "/a", "/_test/t/a", "/a"].map(|path| served.post(path, "").text()), ["1", "3", "1", "3"]);
    served.post("/_wireproof/reset", "");
    assert_eq!(["/a", "/_test/t/a"].map(|path| served.post(path, "").text()), ["1", "3"]);
}

#[test]
fn parallel_tests_each_get_what_they_recorded() {
    let folder = recorded(&[("/_test/x/a", ""), ("/_test/X/a", ""), ("/_test/../a", "")]);
    assert_eq!(files(&folder).len(), 3);
    let served = Served::replaying(&folder);
    assert_eq!(["..", "X", "x"].map(|test| served.post(&format!("/_test/{test}/a"), "").text()), ["3", "2", "1"]);
}

#[test]
fn a_changed_request_misses_and_is_shown_the_nearest_recording() {
    let body = |model: &str, word: &str| {
        let text = format!("{}{word}{}", "long ".repeat(500), " tail".repeat(500));
        json!({ "model": model, "messages": [{ "text": text }] }).to_string()
    };
    let folder = recorded(&[("/chat", &body("other", "cat")), ("/chat", &body("m", "cat")), ("/chat", "{}")]);
    let served = Served::replaying(&folder);
    let answer = served.post("/chat", &body("m", "dog"));
    let error = &answer.json()["error"];
    assert_eq!((answer.status, &error["code"]), (404, &json!("replay_miss")));
    assert_eq!(error["details"]["nearest"], files(&folder)[1].to_str().unwrap());
    assert_eq!(error["details"]["differences"].as_array().unwrap().len(), 1);

    let summary = served.tape.finish(true);
    let line = summary.first_faults[0].lines().nth(2).unwrap();
    assert!(line.starts_with("  $.messages[0].text: recorded …") && line.len() < 250, "{line}");
    assert!(line.contains("long cat tail") && line.contains("long dog tail"), "{line}");
    assert_eq!((summary.faults, summary.replayed), (1, 0));
}

#[test]
fn a_miss_shows_no_key() {
    let served = Served::replaying(recorded(&[("/chat", "{}")]));
    let headers = ["x-api-key: header-key-1"];
    let answer = served.send("POST /chat?key=query-key-2", &headers, r#"{"say":"header-key-1"}"#).answer();
    let message = answer.json()["message"].as_str().unwrap().to_owned();
    assert!(
        message.contains("/chat?key={key}") && message.contains("$.say: recorded nothing, sent \"{key}\""),
        "{message}"
    );
}

#[test]
fn a_broken_file_is_named() {
    let folder = recorded(&[("/a", "")]);
    std::fs::write(folder.path().join("broken.json"), "{\n\"format\": 1,").unwrap();
    let error = Tape::open(replay(&folder)).unwrap_err().to_string();
    assert!(error.contains("broken.json") && error.contains("line 2"), "{error}");
}

#[test]
fn a_pattern_inside_a_text_can_be_ignored() {
    let folder = recorded(&[("/chat", r#"{"messages":["Today is 2026-01-31. Hi"]}"#)]);
    let served = Served::new(replay(&folder).ignore_text(r"\d{4}-\d\d-\d\d"));
    let status = |text: &str| served.post("/chat", &json!({ "messages": [text] }).to_string()).status;
    assert_eq!(["Today is 2027-02-01. Hi", "Today is 2027-02-01. Ho", "Today is . Hi"].map(status), [200, 404, 404]);
    assert!(Tape::open(replay(&folder).ignore_text("(")).unwrap_err().to_string().contains("a pattern to ignore"));
}

#[test]
fn cassettes_are_replayed_under_any_base_and_never_count_as_unused() {
    let folder = tempdir().unwrap();
    std::fs::create_dir_all(folder.path().join("module/class")).unwrap();
    std::fs::write(folder.path().join("replies.yaml"), "- text: no cassette").unwrap();
    for (file, text) in [("module/class/test_a.yaml", "A"), ("test_b.json", "B"), ("test_c.yaml", "C")] {
        let request = json!({ "method": "POST", "uri": "https://acme.example/api/v1/chat?key=old-key-12345", "body": "{\"n\": 1}", "headers": {} });
        let response = json!({ "status": { "code": 200 }, "headers": {}, "body": { "string": format!("\"{text}\"") } });
        let cassette = json!({ "version": 1, "interactions": [{ "request": request, "response": response }] });
        std::fs::write(folder.path().join(file), cassette.to_string()).unwrap();
    }
    let served = Served::replaying(&folder);
    for (target, text) in [("/_test/test_a/chat", "A"), ("/_test/test_b/v1/chat", "B"), ("/api/v1/chat", "A")] {
        assert_eq!(served.post(&format!("{target}?key=new-key-67890"), r#"{"n":1}"#).json(), text, "{target}");
    }
    assert_eq!((served.tape.recordings(), served.tape.finish(true).unused), (3, vec![]));
}
