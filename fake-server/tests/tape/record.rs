//! The recording proxy.

use tempfile::tempdir;
use wireproof_fake_server::{End, FakeServer, Gate, HttpReply, Tape, TapeOptions};

use crate::{Served, counting_upstream, files, gzip, record, replay, text_of};

fn stream() -> HttpReply {
    HttpReply::new(200).header("content-type", "text/event-stream")
}

#[test]
fn the_upstream_gets_the_clients_request_under_its_own_path() {
    let (folder, upstream) = (tempdir().unwrap(), counting_upstream());
    let url = format!("{}/v1/?api-version=3", upstream.origin());
    let served = Served::new(TapeOptions::default().record(folder.path(), url));
    let headers = ["x-api-key: the-real-key", "accept-encoding: gzip", "x-wireproof-test: a"];
    served.send("PUT /_test/b/chat?alt=sse", &headers, "{ \"a\": 1.0 }").answer();
    let sent = &upstream.take_journal()[0];
    assert_eq!((&*sent.method, &*sent.target), ("PUT", "/v1/chat?alt=sse&api-version=3"));
    assert_eq!(sent.body, "{ \"a\": 1.0 }");
    let headers = ["x-api-key", "accept-encoding", "x-wireproof-test"].map(|name| sent.header(name));
    assert_eq!(headers, [Some("the-real-key"), Some("identity"), None]);
}

#[test]
fn a_base_path_is_sent_once_and_is_not_recorded() {
    for suffix in ["", "/v1"] {
        let (folder, upstream) = (tempdir().unwrap(), counting_upstream());
        let options = TapeOptions::default().record(folder.path(), upstream.origin() + suffix).base_path("/v1");
        Served::new(options).post("/v1/chat", "{}");
        assert_eq!(upstream.take_journal()[0].target, "/v1/chat");
        assert_eq!(Served::replaying(&folder).post("/chat", "{}").text(), "1");
    }
}

#[test]
fn keys_cookies_and_account_ids_reach_no_file() {
    let reply = stream()
        .header("set-cookie", "a=first-cookie-1")
        .header("set-cookie", "b=cookie-7Qx2Lm0Zr8Tb; Path=/")
        .header("acme-organization", "account-3333")
        .send("data: header-k")
        .send("ey-4444 query-key-5555 host-key-7777 cookie-7Qx2Lm0Zr8Tb\n\n");
    let (folder, upstream) = (tempdir().unwrap(), FakeServer::start(reply).unwrap());
    let options = TapeOptions::default().record(folder.path(), upstream.origin() + "?token=host-key-7777");
    let headers = ["authorization: Bearer header-key-4444", "cookie: c=sent-cookie-6666"];
    let live = Served::new(options).send("POST /chat?key=query-key-5555", &headers, "{}").answer();
    assert!(live.text().contains("header-key-4444"));

    let text = text_of(&folder);
    for secret in ["cookie", "account-3333", "header-k", "ey-4444", "query-key", "host-key"] {
        assert!(!text.contains(secret), "{secret} in {text}");
    }
    let replayed = Served::replaying(&folder).post("/chat?key=another", "{}");
    assert_eq!(replayed.text(), "data: {key} {key} {key} REDACTED\n\n");
}

#[test]
fn each_chunk_is_passed_on_as_it_comes() {
    let gate = Gate::new();
    let upstream = FakeServer::start(stream().send("a").hold(gate.clone()).send("b")).unwrap();
    let folder = tempdir().unwrap();
    let served = Served::recording(&folder, &upstream);
    let mut client = served.send("POST /chat", &[], "{}");
    assert_eq!(client.chunk().unwrap(), b"a");
    gate.open();
    assert_eq!(client.answer().text(), "b");
}

#[test]
fn the_whole_exchange_is_saved_when_the_client_leaves_early() {
    let gate = Gate::new();
    let upstream = FakeServer::start(stream().send("data: [DONE]\n\n").hold(gate.clone()).send(": bye\n\n")).unwrap();
    let folder = tempdir().unwrap();
    let served = Served::recording(&folder, &upstream);
    served.send("POST /chat", &[], "{}").chunk().unwrap();
    // A round trip, so that the server has seen the client go.
    served.send("GET /_wireproof/requests", &[], "").answer();
    gate.open();
    assert_eq!(served.tape.finish(true).saved, 1);
    let replayed = Served::replaying(&folder).post("/chat", "{}");
    assert_eq!((replayed.text().as_str(), replayed.complete), ("data: [DONE]\n\n: bye\n\n", true));
}

#[test]
fn a_stream_that_never_ends_is_saved_as_aborted() {
    let upstream = FakeServer::start(stream().send("data: 1\n\n").end(End::Hang)).unwrap();
    let folder = tempdir().unwrap();
    let served = Served::recording(&folder, &upstream);
    served.send("POST /chat", &[], "{}").chunk().unwrap();
    assert_eq!(served.tape.finish(true).saved, 1);
    assert!(text_of(&folder).contains("\"end\": \"aborted\""));
}

#[test]
fn compressed_bodies_are_kept_as_readable_text() {
    let packed = gzip("plain reply");
    let reply =
        HttpReply::new(200).header("content-encoding", "gzip").send(packed[..9].to_vec()).send(packed[9..].to_vec());
    let (folder, upstream) = (tempdir().unwrap(), FakeServer::start(reply).unwrap());
    for served in [|folder, upstream| Served::recording(folder, upstream), |folder, _| Served::replaying(folder)] {
        let served: Served = served(&folder, &upstream);
        let client = served.send("POST /chat", &["content-encoding: gzip"], gzip("\"plain request\""));
        assert!(!client.head.contains("content-encoding"));
        assert_eq!(client.answer().text(), "plain reply");
    }
    assert!(text_of(&folder).contains("plain reply") && text_of(&folder).contains("plain request"));
}

#[test]
fn held_recordings_are_written_only_if_kept() {
    let (folder, upstream) = (tempdir().unwrap(), counting_upstream());
    for (keep, counts) in [(true, (1, 0)), (false, (0, 1))] {
        let before = text_of(&folder);
        let served = Served::new(record(&folder, &upstream).hold(true));
        served.post("/chat", "{}");
        assert_eq!(text_of(&folder), before);
        let summary = served.tape.finish(keep);
        assert_eq!((summary.saved, summary.discarded), counts);
        assert_eq!(Served::replaying(&folder).post("/chat", "{}").text(), "1");
    }
}

#[test]
fn recording_again_replaces_that_requests_files_and_no_others() {
    let (folder, upstream) = (tempdir().unwrap(), counting_upstream());
    let served = Served::recording(&folder, &upstream);
    assert_eq!(["/a", "/a", "/b"].map(|path| served.post(path, "").text()), ["1", "2", "3"]);
    let before = files(&folder);
    Served::recording(&folder, &upstream).post("/a", "");
    assert_eq!(files(&folder), [before[0].clone(), before[2].clone()]);
    let served = Served::replaying(&folder);
    assert_eq!(["/a", "/a", "/b"].map(|path| served.post(path, "").text()), ["4", "4", "3"]);
}

#[test]
fn with_both_only_what_is_missing_is_recorded() {
    let (folder, upstream) = (tempdir().unwrap(), counting_upstream());
    let folder = folder.path().join("new");
    let both = || Served::new(record(&folder, &upstream).replay(&folder));
    both().post("/a", "");
    let served = both();
    assert_eq!(["/a", "/b", "/b", "/a"].map(|path| served.post(path, "").text()), ["1", "2", "2", "1"]);
    assert_eq!((upstream.take_journal().len(), files(&folder).len()), (2, 2));
}

#[test]
fn with_both_a_retry_after_a_failure_goes_upstream() {
    let (folder, upstream) = (tempdir().unwrap(), FakeServer::start(HttpReply::new(429)).unwrap());
    let served = Served::new(record(&folder, &upstream).replay(folder.path()));
    assert_eq!(served.post("/a", "").status, 429);
    upstream.set_responder(HttpReply::new(200));
    assert_eq!(served.post("/a", "").status, 200);
    let served = Served::replaying(&folder);
    assert_eq!([(); 2].map(|()| served.post("/a", "").status), [429, 200]);
}

#[test]
fn nothing_leads_past_the_upstream() {
    let elsewhere = counting_upstream();
    let upstream = FakeServer::start(HttpReply::new(307).header("location", elsewhere.origin())).unwrap();
    let folder = tempdir().unwrap();
    let served = Served::new(TapeOptions::default().record(folder.path(), upstream.origin() + "/v1"));
    let redirect = served.send("POST /chat", &[], "{}");
    assert!(redirect.head.starts_with("HTTP/1.1 307") && !redirect.head.contains("location"));

    for (line, status) in [
        (format!("POST {}/chat", elsewhere.origin()), 403),
        (format!("CONNECT {}", elsewhere.address()), 403),
        ("POST /../admin".to_owned(), 400),
        ("POST /%2e%2e/admin".to_owned(), 400),
    ] {
        assert_eq!(served.send(&line, &[], "").answer().status, status, "{line}");
    }
    assert_eq!((upstream.take_journal().len(), elsewhere.take_journal().len()), (1, 0));
    assert_eq!(served.tape.finish(true).faults, 4);
}

#[test]
fn an_upstream_that_gives_no_reply_is_a_fault_and_leaves_no_file() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let (folder, url) = (tempdir().unwrap(), format!("http://{}", listener.local_addr().unwrap()));
    std::thread::spawn(move || drop(listener.accept()));
    let served = Served::new(TapeOptions::default().record(folder.path(), url));
    let answer = served.post("/chat?key=query-key-1", "{}");
    assert_eq!(answer.status, 502);
    assert!(answer.text().contains("gave no reply") && !answer.text().contains("query-key-1"), "{}", answer.text());
    assert_eq!((served.tape.finish(true).faults, files(&folder).len()), (1, 0));
}

#[test]
fn bad_settings_are_refused_before_anything_is_made() {
    let folder = tempdir().unwrap();
    let new = folder.path().join("new");
    for (options, words) in [
        (TapeOptions::default().record(&new, "localhost:80"), "not an http:// or https:// URL"),
        (TapeOptions::default().record(&new, "http://me:secret@localhost"), "credential in its URL"),
        (replay(&new), "can't read the folder"),
        (replay(&folder).ignore("metadata.user"), "`metadata.user` is not a place"),
    ] {
        let error = Tape::open(options).unwrap_err().to_string();
        assert!(error.contains(words) && !error.contains("secret"), "{error}");
    }
    assert!(!new.exists());
}

#[test]
fn two_recorders_on_one_folder_lose_nothing() {
    let (folder, upstream) = (tempdir().unwrap(), counting_upstream());
    // The second time, both mean to replace the same files.
    for expected in [["1", "2"], ["3", "4"]] {
        let both = [(); 2].map(|()| Served::recording(&folder, &upstream));
        both.iter().for_each(|served| drop(served.post("/a", "")));
        let served = Served::replaying(&folder);
        assert_eq!(
            ([(); 2].map(|()| served.post("/a", "").text()), files(&folder).len()),
            (expected.map(String::from), 2)
        );
    }
}

#[test]
fn a_test_has_a_readable_folder_and_still_finds_the_one_that_it_had_in_the_first_release() {
    let (folder, upstream) = (tempdir().unwrap(), counting_upstream());
    let served = Served::recording(&folder, &upstream);
    for test in ["a", "t%C3%A9st", "tests/agents/test_the_weather_agent.py::TestForecasts::test_café[../x]"] {
        served.send("POST /chat", &[&format!("x-wireproof-test: {test}")], "").answer();
    }
    let text = text_of(&folder);
    assert!(text.contains("test-tests-agents-test_the_weather_agent-py-testforecasts-test_café-x-"), "{text}");
    let own = files(&folder).into_iter().find(|path| path.to_str().unwrap().contains("test-tést")).unwrap();
    std::fs::rename(own.parent().unwrap(), folder.path().join("test-t-c3-a9st-246b020e")).unwrap();
    assert_eq!(Served::replaying(&folder).post("/_test/t%C3%A9st/chat", "").text(), "2");
}
