//! Replies that a test writes itself.

use serde_json::json;
use wireproof::serve::Server;
use wireproof::{Call, Outcome, Usage};

use crate::client::{ask, get, post};

#[tokio::test]
async fn queued_replies_come_in_order_on_every_wire() {
    let text = "a \"quoted\" {model} line\n\ndata: € 😀";
    for name in crate::support::chat_packages() {
        let server = Server::package(name).unwrap();
        for call in [Call::generate("Hi"), Call::stream("Hi")] {
            let replies = json!([
                { "text": text, "usage": { "input": 100, "output": 20 } },
                { "pieces": ["cut", " sho"], "outcome": "over_budget" },
                { "error": { "status": 402, "message": "Pay up" } },
                { "text": "" },
            ]);
            server.queue(replies).unwrap();
            let next = async || ask(name, server.host(), call.clone()).await.0;
            let first = next().await.unwrap();
            assert_eq!((first.text.as_str(), first.usage), (text, Some(Usage::new(100, 20, 0))), "{name}");
            let second = next().await.unwrap();
            assert_eq!((second.text.as_str(), second.outcome), ("cut sho", Outcome::OverBudget), "{name}");
            let third = next().await.unwrap_err();
            assert!(third.message.contains("Pay up") && third.details["status"] == 402, "{name}: {third}");
            assert_eq!(next().await.unwrap().text, "", "{name}");
            assert_eq!(next().await.unwrap().text, "Hello from wireproof.", "{name}");
        }
    }
}

#[tokio::test]
async fn values_refusals_and_vectors_can_be_queued() {
    let server = Server::package("openai").unwrap();
    server.queue(json!([{ "value": { "n": 1 } }, { "refusal": "No." }, { "vectors": [[0.5, -1]] }])).unwrap();
    // Neither of these uses up a reply.
    post(&format!("{}/models", server.host()), &json!({})).await;
    get(&format!("{}/chat/completions", server.host())).await;
    let next = async |call| ask("openai", server.host(), call).await.0.unwrap();
    // An embedding passes over the answers that are ahead of its own reply.
    assert_eq!(next(Call::embed(["Hi"])).await.vectors, Some(vec![vec![0.5, -1.0]]));
    assert_eq!(next(Call::generate("Hi")).await.text, r#"{"n":1}"#);
    assert_eq!(next(Call::stream("Hi")).await.refusal.as_deref(), Some("No."));
    assert_eq!(server.requests().len(), 5);
}

#[tokio::test]
async fn parallel_tests_do_not_mix() {
    let server = Server::package("openai").unwrap();
    let test = |name: String| {
        let base = format!("{}/_test/{name}", server.host());
        tokio::spawn(async move {
            assert_eq!(
                post(&format!("{base}/_wireproof/queue"), &json!([{ "text": name }, { "text": "stale" }])).await.0,
                200
            );
            assert_eq!(ask("openai", &base, Call::stream(&name)).await.0.unwrap().text, name);
            let requests = get(&format!("{base}/_wireproof/requests")).await["requests"].take();
            assert_eq!(
                (requests.as_array().unwrap().len(), &requests[0]["body"]["messages"][0]["content"]),
                (1, &json!(name))
            );

            post(&format!("{base}/_wireproof/reset"), &json!(null)).await;
            assert_eq!(get(&format!("{base}/_wireproof/requests")).await["requests"], json!([]));
            assert_ne!(ask("openai", &base, Call::stream("Hi")).await.0.unwrap().text, "stale");
        })
    };
    for running in Vec::from_iter((0..16).map(|number| test(format!("t{number}")))) {
        running.await.unwrap();
    }
    assert_eq!(server.requests(), []);
}

#[tokio::test]
async fn a_wrong_reply_is_refused_with_its_whole_list() {
    let server = Server::package("openai").unwrap();
    for (reply, words) in [
        (json!({ "txt": "a" }), "reply 2: a reply has no key `txt`; did you mean `text`?"),
        (json!("a"), "a reply is an object"),
        (json!({ "text": 1 }), "`text`: invalid type"),
        (json!({ "text": "a", "error": {} }), "both `text` and `error`"),
        (json!({ "outcome": "cut" }), "`over_budget`"),
        (json!({ "usage": { "input": 1, "cached": 2 } }), "a part of `input`"),
        (json!({ "usage": { "inputs": 1 } }), "did you mean `input`?"),
        (json!({ "error": { "status": 99 } }), "400 to 599"),
        (json!({ "tool_calls": [{ "arguments": {} }] }), "needs a `name`"),
        (json!({ "tool_calls": [] }), "a list of 1 to"),
        (json!({ "tool_calls": [{ "name": "a" }], "value": {} }), "both `tool_calls` and `value`"),
        (json!({ "when": { "promt": "a" } }), "did you mean `prompt`?"),
        (json!({ "fault": "abrt" }), "did you mean `abort`?"),
    ] {
        let error = server.queue(json!([{ "text": "first" }, reply])).unwrap_err();
        assert!(error.message.contains(words), "{error}");
    }
    assert_ne!(ask("openai", server.host(), Call::generate("Hi")).await.0.unwrap().text, "first");
}
