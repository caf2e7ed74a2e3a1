//! Replies that wait for a call that matches.

use serde_json::{Value, json};
use wireproof::serve::Server;
use wireproof::{Call, Message, Role};

use crate::client::{answer, answered, http, post, serving, with_tools};

#[tokio::test]
async fn each_call_gets_its_own_reply_on_every_wire_whatever_the_order() {
    for name in crate::support::chat_packages() {
        let server = Server::package(name).unwrap();
        let [call, _] = with_tools("Weather in Oslo?");
        server
            .queue(json!([
                { "when": { "result": "time" }, "text": "wrong tool" },
                { "when": { "result": "weather", "result_text": "Rain", "prompt": "Oslo" }, "text": "Wet" },
                { "when": { "prompt": "Rome" }, "text": "Hot" },
                { "when": { "model": "big" }, "text": "Big" },
                { "when": { "tool": "weather", "result": false }, "tool_calls": [{ "name": "weather" }] },
            ]))
            .unwrap();
        let text = async |call| answer(name, server.host(), call).await.text;
        // Only the last user turn counts.
        let later = Call::generate("Rome?")
            .message(Message::new(Role::Assistant, "Rome"))
            .message(Message::new(Role::User, "Bern?"));
        assert_eq!(text(later).await, "Hello from wireproof.", "{name}");
        let called = answer(name, server.host(), call.clone()).await;
        assert_eq!(text(Call::stream("And Rome?")).await, "Hot", "{name}");
        assert_eq!(text(answered(call.clone(), &called, "Sun")).await, "Hello from wireproof.", "{name}");
        assert_eq!(text(answered(call, &called, "Rain")).await, "Wet", "{name}");
        assert_eq!(text(Call::generate("Rome").model("big")).await, "Big", "{name}");
    }
}

#[tokio::test]
async fn every_condition_holds_for_one_call_and_not_for_another() {
    let plain = || Call::generate("Order 12 is late");
    for (when, fitting) in [
        (json!({ "prompt": ["late", "13"] }), Call::generate("Order 13 is late")),
        (json!({ "pattern": r"(?i)^order \d{3}" }), Call::generate("ORDER 123")),
        (json!({ "instructions": "pirate" }), plain().instructions("Talk like a pirate.")),
        (json!({ "schema": true }), plain().schema(crate::client::tool("a", "b").parameters)),
        (json!({ "op": "stream", "package": "openai" }), Call::stream("Hi")),
        (json!({ "op": "embed", "prompt": "two" }), Call::embed(["one", "two"])),
    ] {
        let server = Server::package("openai").unwrap();
        server.queue(json!({ "when": when, "error": { "status": 418 } })).unwrap();
        answer("openai", server.host(), plain()).await;
        assert_eq!(
            crate::client::ask("openai", server.host(), fitting).await.0.unwrap_err().status(),
            Some(418),
            "{when}"
        );
    }
}

#[tokio::test]
async fn a_result_is_matched_to_a_call_that_the_request_only_refers_to() {
    let server = Server::package("openai").unwrap();
    server
        .queue(json!([
            { "when": { "result": "weather", "prompt": "Oslo" }, "text": "Wet" },
            { "tool_calls": [{ "name": "weather" }] },
        ]))
        .unwrap();
    let url = format!("{}/responses", server.host());
    let first = post(&url, &json!({ "model": "m", "input": "Oslo?" })).await.1;
    let result = json!({ "type": "function_call_output", "call_id": first["output"][0]["call_id"], "output": "Rain" });
    let second = post(&url, &json!({ "model": "m", "previous_response_id": first["id"], "input": [result] })).await.1;
    assert_eq!(second["output"][0]["content"][0]["text"], "Wet");
}

#[tokio::test]
async fn a_result_without_its_call_is_valid_only_at_the_start_of_a_thread_s_turn() {
    let server = serving(&["anthropic"]).validate().start().unwrap();
    let replies =
        json!([{ "when": { "result": "tide" }, "text": "High" }, { "tool_calls": [{ "name": "tide", "id": "c1" }] }]);
    server.queue(replies).unwrap();
    let send = async |thread: Value, messages: Value| {
        let body = json!({ "model": "m", "max_tokens": 9, "thread": thread, "messages": messages });
        let request = http().post(format!("{}/v1/messages", server.host())).body(body.to_string());
        let request = request.header("content-type", "application/json").header("anthropic-version", "2023-06-01");
        request.send().await.unwrap().text().await.unwrap()
    };
    let (create, resume) = (json!({ "type": "create" }), json!({ "type": "continue", "previous_message_id": "m1" }));
    let result = json!({ "role": "user", "content": [{ "type": "tool_result", "tool_use_id": "c1", "content": "6" }] });
    let said = |role| json!({ "role": role, "content": "Hi" });

    assert!(send(create.clone(), json!([said("user")])).await.contains("c1"));
    assert!(send(create, json!([result])).await.contains("has no call"));
    assert!(send(resume.clone(), json!([said("user"), said("assistant"), result])).await.contains("has no call"));
    assert!(send(resume, json!([result])).await.contains("High"));
}
