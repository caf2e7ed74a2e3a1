//! Several packages in one server, and scripts ahead of recordings.

use serde_json::json;
use wireproof::Call;
use wireproof::serve::{Options, Server};

use crate::client::{answer, ask, chat, get, post, serving};
use crate::support::Sandbox;

#[tokio::test]
async fn each_package_has_a_host_with_its_own_part_of_the_queue_and_the_journal() {
    let server = serving(&["openai", "anthropic"]).start().unwrap();
    let (openai, anthropic) = (&server.hosts()["openai"], &server.hosts()["anthropic"]);
    assert_eq!(
        (&server.variables()["OPENAI_BASE_URL"], &server.variables()["ANTHROPIC_BASE_URL"]),
        (openai, anthropic)
    );
    assert_eq!(get(&format!("{anthropic}/_wireproof/server")).await["hosts"], json!(server.hosts()));
    post(&format!("{openai}/_wireproof/queue"), &json!({ "text": "Own" })).await;
    server.queue(json!([{ "text": "Any" }, { "text": "By its path" }])).unwrap();
    assert_eq!(answer("anthropic", anthropic, Call::stream("Hi")).await.text, "Any");
    assert_eq!(answer("anthropic", server.origin(), Call::stream("Hi")).await.text, "By its path");
    assert_eq!(answer("openai-responses", openai, Call::generate("Hi")).await.text, "Own");

    let own = get(&format!("{openai}/_wireproof/requests")).await["requests"].take();
    assert_eq!((own.as_array().unwrap().len(), &own[0]["package"], server.calls().len()), (1, &json!("openai"), 3));
    post(&format!("{anthropic}/_wireproof/reset"), &json!({})).await;
    assert_eq!(server.requests().len(), 1);
    assert_eq!(post(&format!("{}/_for/gemini/chat", server.origin()), &json!({})).await.0, 404);
}

#[tokio::test]
async fn each_package_is_recorded_from_its_own_upstream_and_replayed_apart() {
    let (sandbox, names) = (Sandbox::new(), ["openai", "openai-compatible"]);
    let upstreams = names.map(|name| serving(&[name]).reply(json!({ "text": name })).start().unwrap());
    let recording = |both: Options| {
        names
            .iter()
            .zip(&upstreams)
            .fold(both, |options, (name, upstream)| options.record_package(sandbox.dir(), *name, upstream.host()))
    };
    for options in [recording(serving(&names).replay(sandbox.dir())), serving(&names).replay(sandbox.dir())] {
        let server = options.start().unwrap();
        for name in [names[1], names[0], names[1]] {
            assert_eq!(
                post(&format!("{}/chat/completions", server.hosts()[name]), &chat("Hi")).await.1["choices"][0]["message"]
                    ["content"],
                name
            );
        }
        server.finish().unwrap();
    }
    let alone = serving(&names[1..]).replay(sandbox.dir()).start().unwrap();
    assert_eq!(
        post(&format!("{}/chat/completions", alone.host()), &chat("Hi")).await.1["choices"][0]["message"]["content"],
        names[1]
    );

    // A request that could be either's goes to neither.
    let server = recording(serving(&names)).start().unwrap();
    assert_eq!(post(&format!("{}/chat/completions", server.host()), &chat("Whose?")).await.0, 404);
    assert_eq!((upstreams.map(|upstream| upstream.requests().len()), server.finish().is_err()), ([1, 1], true));
}

#[tokio::test]
async fn a_queued_error_goes_ahead_of_a_recording_with_or_without_a_package() {
    let (sandbox, upstream) = (Sandbox::new(), serving(&["openai"]).reply(json!({ "text": "Real" })).start().unwrap());
    let recorder = serving(&["openai"]).record(sandbox.dir(), upstream.host()).start().unwrap();
    recorder.queue(json!({ "error": { "status": 503 } })).unwrap();
    ask("openai", recorder.host(), Call::stream("Hi")).await.0.unwrap_err();
    answer("openai", recorder.host(), Call::stream("Hi")).await;
    let journal = get(&format!("{}/_wireproof/requests", recorder.host())).await;
    let answers = [0, 1].map(|at| ["status", "answered_by"].map(|name| &journal["requests"][at][name]));
    assert_eq!(json!(answers), json!([[503, "queue"], [200, "upstream"]]));
    recorder.finish().unwrap();
    for server in
        [serving(&["openai"]).replay(sandbox.dir()).strict().start().unwrap(), Server::replay(sandbox.dir()).unwrap()]
    {
        server.queue(json!({ "error": { "status": 503 } })).unwrap();
        assert_eq!(ask("openai", server.host(), Call::stream("Hi")).await.0.unwrap_err().status(), Some(503));
        assert_eq!(answer("openai", server.host(), Call::stream("Hi")).await.text, "Real");
        assert_eq!(server.queue(json!({ "text": "a", "when": { "model": "b" } })).is_ok(), !server.hosts().is_empty());
        server.reset();
        assert_eq!(server.finish().unwrap().replayed, 1);
    }
}

#[test]
fn an_upstream_must_say_whose_it_is() {
    let url = "http://127.0.0.1:9";
    for (args, words) in [
        (format!("openai anthropic --record t --upstream {url}"), "--upstream openai=URL"),
        (format!("openai anthropic --record t --upstream gemini={url}"), "isn't served"),
        (format!("openai anthropic --record t --upstream openai={url} --upstream openai={url}"), "two upstreams"),
        (format!("openai --record t --upstream {url} --upstream {url}"), "PACKAGE=URL"),
        ("openai openai".to_owned(), "named twice"),
    ] {
        Sandbox::new().run(&Vec::from_iter(["serve"].into_iter().chain(args.split(' ')))).exits(2).says(words);
    }
}
