//! Scripted tool calls, on every bundled wire.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use wireproof::serve::Server;
use wireproof::{Call, Outcome, Reply, ToolChoice};

use crate::client::{answer, answered, ask, chat, http, post, serving, with_tools};

fn calls_of(reply: &Reply) -> Value {
    reply.tool_calls.iter().map(|call| json!({ "name": call.name, "arguments": call.arguments })).collect()
}

#[tokio::test]
async fn calls_come_alone_in_parallel_beside_text_and_after_thinking_and_their_next_turn_is_accepted() {
    let first = json!({ "name": "time", "arguments": { "zone": "Europe/Zürich \"😀\"", "id": "msg_1" } });
    let second = json!({ "name": "weather", "arguments": {} });
    let (text, thinking) = ("Let me look.", "Two tools would help.");
    for name in crate::support::chat_packages() {
        let server = serving(&[name]).validate().start().unwrap();
        let (mut ids, is_gemini) = (BTreeSet::new(), ["gemini", "vertex"].contains(&name));
        for (call, calls) in with_tools("Hi")
            .into_iter()
            .flat_map(|call| [(call.clone(), json!([first])), (call, json!([first, second, first]))])
        {
            for (text, thinking) in
                [(None, None), (Some(text), None), (None, Some(thinking)), (Some(text), Some(thinking))]
            {
                let about = format!("{name} {} {text:?} {thinking:?}", call.op);
                let call = call.clone().model(if is_gemini { "gemini-3.5-flash" } else { "m" });
                server.queue(json!({ "tool_calls": calls, "text": text, "thinking": thinking })).unwrap();
                let reply = answer(name, server.host(), call.clone()).await;
                assert_eq!((reply.outcome, calls_of(&reply)), (Outcome::ToolCalls, calls.clone()), "{about}");

                // All that goes back: the text, or the plan that stands for it, and the reasoning where it is needed.
                let message = json!(reply.message).to_string();
                assert_eq!(message.contains("Let me look."), text.is_some(), "{about}: {message}");
                assert!(name == "cohere" || reply.text == text.unwrap_or_default(), "{about}");
                if ["anthropic", "bedrock", "mistral", "openai-responses", "ollama", "openai-compatible"]
                    .contains(&name)
                {
                    assert_eq!(message.contains("Two tools would help."), thinking.is_some(), "{about}: {message}");
                }
                // Gemini's calls have no ids but those that its client makes.
                assert!(is_gemini || reply.tool_calls.iter().all(|call| ids.insert(call.id.clone())), "{about}");
                let next = ask(name, server.host(), answered(call, &reply, "Done")).await.0;
                assert_eq!(next.map(|reply| reply.outcome), Ok(Outcome::Answered), "{about}");
            }
        }
    }
}

#[tokio::test]
async fn a_call_may_have_its_own_id_and_leave_its_arguments_to_the_schema() {
    for name in crate::support::chat_packages() {
        let server = Server::package(name).unwrap();
        for call in with_tools("Hi") {
            server.queue(json!({ "tool_calls": [{ "name": "time", "id": "mine" }] })).unwrap();
            let made = answer(name, server.host(), call).await.tool_calls.remove(0);
            assert_eq!((made.id.as_str(), made.arguments), ("mine", json!({ "zone": "text" })), "{name}");
        }
    }
}

#[tokio::test]
async fn faults_apply_to_calls() {
    let calls = json!([{ "name": "weather", "arguments": { "city": "Zürich" } }]);
    for name in crate::support::chat_packages() {
        let server = Server::package(name).unwrap();
        let [whole, streamed] = with_tools("Hi");
        let with = async |fault: &str, call: &Call| {
            server.queue(json!({ "tool_calls": calls, "fault": fault })).unwrap();
            ask(name, server.host(), call.clone()).await.0
        };
        for harmless in ["split", "unknown_members", "empty_events"] {
            assert_eq!(calls_of(&with(harmless, &streamed).await.unwrap()), calls, "{name} {harmless}");
        }
        assert_eq!(with("stop_early", &streamed).await.unwrap_err().code, "ai.incomplete", "{name}");
        assert_eq!(with("abort", &streamed).await.unwrap_err().code, "test.broken", "{name}");
        assert_eq!(with("abort", &whole).await.unwrap_err().code, "test.broken", "{name}");
        assert_eq!(with("thinking", &whole).await.is_ok(), name != "openai", "{name}");
    }
}

#[tokio::test]
async fn arguments_may_be_broken_or_cut_off() {
    let server = Server::package("openai").unwrap();
    let broken = json!([{ "name": "weather", "arguments": "{\"city\":" }]);
    server.queue(json!([{ "tool_calls": broken }, { "tool_calls": broken, "outcome": "over_budget" }])).unwrap();
    for finish in ["tool_calls", "length"] {
        let choice = post(&format!("{}/chat/completions", server.host()), &chat("Hi")).await.1["choices"][0].take();
        assert_eq!(choice["message"]["tool_calls"][0]["function"]["arguments"], "{\"city\":");
        assert_eq!(choice["finish_reason"], finish);
    }
}

#[tokio::test]
async fn a_value_is_a_call_only_where_the_client_asked_for_it_so() {
    let (value, schema) =
        (json!({ "zone": "UTC" }), json!({ "type": "object", "properties": { "zone": { "type": "string" } } }));
    let as_call = json!([{ "name": "time", "arguments": value }]);
    for name in ["openai", "openai-responses", "anthropic", "gemini"] {
        let server = Server::package(name).unwrap();
        let [whole, streamed] = with_tools("Hi");
        for (call, is_call) in [
            (whole.clone(), true),
            (streamed.clone(), false),
            (streamed.tool_choice(ToolChoice::Required), true),
            (whole.clone().tool_choice(ToolChoice::None), false),
            (whole.clone().schema(schema.clone()), false),
        ] {
            server.queue(json!({ "value": value })).unwrap();
            let reply = answer(name, server.host(), call).await;
            let expected = if is_call { (as_call.clone(), String::new()) } else { (json!([]), value.to_string()) };
            assert_eq!((calls_of(&reply), reply.text), expected, "{name}");
        }
        server.queue(json!({ "value": { "fits": "no tool" } })).unwrap();
        assert_eq!(answer(name, server.host(), whole).await.tool_calls[0].name, "weather", "{name}");
    }
}

#[tokio::test]
async fn with_nothing_queued_a_forced_tool_is_called_and_each_required_one_in_turn() {
    for name in ["openai", "openai-responses", "anthropic", "gemini", "bedrock"] {
        let server = Server::package(name).unwrap();
        for call in with_tools("Hi") {
            assert_eq!(answer(name, server.host(), call.clone()).await.outcome, Outcome::Answered, "{name}");
            let time = json!([{ "name": "time", "arguments": { "zone": "text" } }]);
            let named = call.clone().tool_choice(ToolChoice::Named("time".into()));
            assert_eq!(calls_of(&answer(name, server.host(), named).await), time, "{name}");
            let required = call.tool_choice(ToolChoice::Required);
            let first = answer(name, server.host(), required.clone()).await;
            assert_eq!(first.tool_calls[0].name, "weather", "{name}");
            assert_eq!(calls_of(&answer(name, server.host(), answered(required, &first, "Sun")).await), time, "{name}");
        }
    }
}

#[tokio::test]
async fn ids_count_up_within_a_prefix_and_agree_within_a_stream() {
    let server = Server::package("openai").unwrap();
    let ids = async |test: &str| {
        let request = json!({ "model": "m", "input": "Hi", "stream": true }).to_string();
        let sent = http().post(format!("{}/_test/{test}/responses", server.host())).body(request).send().await;
        let text = sent.unwrap().text().await.unwrap();
        BTreeSet::from_iter(
            text.split('"').filter(|word| word.starts_with("msg_") || word.starts_with("resp_")).map(String::from),
        )
    };
    let (first, second) = (ids("a").await, ids("a").await);
    assert_eq!((first.len(), second.len(), first.is_disjoint(&second)), (2, 2, true), "{first:?} {second:?}");
    assert_eq!(ids("b").await, first);
}

#[tokio::test]
async fn a_package_from_before_tools_has_its_dialects_calls_and_its_own_forced_tool() {
    let server =
        Server::package(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/release/0.1.0/app/packages/openai")).unwrap();
    let [whole, streamed] = with_tools("Hi");
    let value = json!({ "value": { "city": "Oslo" } });
    server.queue(json!([{ "tool_calls": [{ "name": "time" }] }, value, value])).unwrap();
    assert_eq!(answer("openai", server.host(), streamed).await.tool_calls[0].name, "time");
    let first = answer("openai", server.host(), whole.clone()).await.tool_calls.remove(0);
    assert_eq!((first.name.as_str(), first.arguments), ("weather", json!({ "city": "Oslo" })));
    assert_ne!(answer("openai", server.host(), whole).await.tool_calls[0].id, first.id);
}
