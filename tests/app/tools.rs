//! `--tools`, `--tool-choice` and `--messages`, and tools in the library.

use serde_json::{Value, json};
use wireproof::{App, Call, Message, Outcome, Tool};
use wireproof_fake_server::HttpReply;

use crate::provider::*;
use crate::support::{KEY, Sandbox, scripted};

const TOOLS: &str = r#"[{"name":"weather","description":"Gives it.","parameters":{"type":"object","properties":{"city":{"type":"string"}}}}, {"name":"clock"}]"#;

fn calling(calls: &[(&str, &str, &str)], finish: &str) -> HttpReply {
    let call = |(id, name, arguments): &(&str, &str, &str)| json!({ "id": id, "type": "function", "function": { "name": name, "arguments": arguments } });
    HttpReply::json(
        200,
        &completion(json!({ "content": null, "tool_calls": Vec::from_iter(calls.iter().map(call)) }), finish),
    )
}

#[test]
fn a_conversation_takes_two_turns() {
    let (app, server) = connected(
        "",
        [calling(&[("b", "weather", r#"{"city":"Oslo"}"#), ("a", "clock", "")], "tool_calls"), answer("Cold")],
    );
    app.write("tools.json", format!("\u{feff}{TOOLS}\r\n"));
    let first =
        app.run(&["ai", "generate", "Hi", "--tools", "tools.json", "--tool-choice", "clock", "--json"]).exits(0).json();
    let calls = json!([{ "id": "b", "name": "weather", "arguments": { "city": "Oslo" } }, { "id": "a", "name": "clock", "arguments": {} }]);
    assert_eq!(
        [&first["outcome"], &first["tool_calls"], &first["message"]["tool_calls"]],
        [&json!("tool_calls"), &calls, &calls]
    );
    assert_eq!(body(&only_request(&server))["tool_choice"]["function"]["name"], "clock");

    let results = [
        json!({ "role": "tool", "id": "a", "content": "Noon" }),
        json!({ "role": "tool", "id": "b", "content": "No", "failed": true }),
    ];
    app.write(
        "messages.json",
        json!([{ "role": "user", "content": "Hi" }, first["message"], results[0], results[1]]).to_string(),
    );
    let second = app
        .run(&["ai", "generate", "Well?", "--messages", "messages.json", "--tools", "tools.json", "--json"])
        .exits(0)
        .json();
    assert_eq!(
        [&second["outcome"], &second["tool_calls"], &second["message"]["content"]],
        [&json!("answered"), &json!([]), &json!("Cold")]
    );
    let sent = body(&only_request(&server));
    let messages = sent["messages"].as_array().unwrap();
    assert_eq!(messages[1]["tool_calls"][1]["function"], json!({ "name": "clock", "arguments": "{}" }));
    assert_eq!(Vec::from_iter(messages[2..].iter().map(|message| &message["content"])), ["No", "Noon", "Well?"]);
}

#[test]
fn calls_are_shown_as_safe_text_and_never_with_the_key() {
    let arguments = json!({ "city": KEY }).to_string();
    let (app, _server) = connected("", [calling(&[("a", "weather\u{1b}[2J", &arguments)], "tool_calls")]);
    app.write("tools.json", TOOLS);
    app.run(&["ai", "generate", "Hi", "--tools", "tools.json"])
        .exits(0)
        .says("id: a")
        .never_says("\u{1b}")
        .never_says(KEY);
    app.run(&["ai", "generate", "Hi", "--tools", "tools.json", "--json"]).exits(0).never_says(KEY);
}

#[test]
fn a_broken_call_is_never_delivered() {
    let (app, _server) = connected(
        "",
        [calling(&[("a", "clock", "{}")], "length"), calling(&[("a", "clock", "{\"a\":1")], "tool_calls")],
    );
    app.write("tools.json", TOOLS);
    let ask = ["ai", "generate", "Hi", "--tools", "tools.json", "--json"];
    let cut = app.run(&ask).exits(1).json();
    assert_eq!(
        [&cut["outcome"], &cut["tool_calls"], &cut["message"]],
        [&json!("over_budget"), &json!([]), &Value::Null]
    );
    assert_eq!(app.run(&ask).exits(1).json()["error"]["code"], "ai.bad_reply");
}

#[test]
fn what_no_provider_would_take_is_refused_by_name_before_anything_is_sent() {
    let (app, server) = connected("", [answer("x")]);
    let said = r#"{"role":"assistant","content":null,"tool_calls":[{"id":"c1","name":"clock","arguments":{}}]}"#;
    let result = r#"{"role":"tool","id":"c1","content":"Noon"}"#;
    let conversations = [
        (format!("[{said}]"), "the call `c1` of `clock` in message 1 has no result"),
        (format!("[{result}]"), "a result for `c1`, but no such call"),
        (format!("[{said},{result},{result}]"), "`c1` has two results"),
        (format!(r#"[{said},{{"role":"user","content":"x"}},{result}]"#), "has no result"),
        (r#"[{"role":"user","content":"x","failed":true}]"#.to_owned(), "only the role `tool`"),
        (r#"[{"role":"system","content":"x"}]"#.to_owned(), "--instructions"),
        (r#"{"role":"user"}"#.to_owned(), "expected a list"),
    ];
    for (messages, says) in conversations {
        app.write("messages.json", messages);
        app.run(&["ai", "generate", "--messages", "messages.json"]).exits(2).says("ai.bad_call").says(says);
    }
    let tools = [
        (r#"[{"name":"a","parameters":{"city":{"type":"string"}}}]"#, "aren't the schema of an object"),
        (r#"[{"name":"a"},{"name":"a"}]"#, "two tools are named `a`"),
        (r#"[{"name":"a","parameters":{"type":"string"}}]"#, "aren't the schema of an object"),
        (
            r##"[{"name":"a","parameters":{"properties":{"b":{"$ref":"#/$defs/B"}}}}]"##,
            "the parameters of `a` aren't valid",
        ),
        (r#"[{"type":"function","function":{"name":"a"}}]"#, r#"write it as [{"name""#),
        (r#"[{"name":"a","input_schema":{}}]"#, "rename `input_schema` to `parameters`"),
        (r#"[{"name":"a","parameters":{"properties":{"b":{},"b":{"type":"string"}}}}]"#, "`b` is given twice"),
        (r#"[["a","Does it."]]"#, "expected an object"),
        ("```json\n[]\n```", "Markdown's fence"),
        ("[\n// none yet\n]", "JSON has no comments"),
        ("\n", "tools.json is empty"),
    ];
    for (tools, says) in tools {
        app.write("tools.json", tools);
        app.run(&["ai", "generate", "x", "--tools", "tools.json"]).exits(2).says(says);
    }
    app.write("tools.json", TOOLS);
    app.run(&["ai", "generate", "x", "--tools", "tools.json", "--tool-choice", "clok"])
        .exits(2)
        .says("did you mean `clock`?");
    let ollama = Sandbox::app("ollama", &server.origin(), "");
    ollama.write("tools.json", TOOLS);
    ollama
        .run(&["ai", "stream", "x", "--tools", "tools.json", "--tool-choice", "none"])
        .says("ai.unsupported")
        .says("choice `none`");
    assert_eq!(server.take_journal().len(), 0);
}

#[test]
fn state_goes_back_only_to_the_package_that_wrote_it() {
    let content = json!([{ "type": "thinking", "thinking": "Hm", "signature": "SIGNED" }, { "type": "tool_use", "id": "t1", "name": "clock", "input": {} }]);
    let server = scripted([HttpReply::json(200, &json!({ "content": content, "stop_reason": "tool_use" }))]);
    let apps = ["anthropic", "bedrock"].map(|package| Sandbox::app(package, &server.origin(), ""));
    apps.iter().for_each(|app| app.write("tools.json", TOOLS));
    let mut message =
        apps[0].run(&["ai", "generate", "Hi", "--tools", "tools.json", "--json"]).exits(0).json()["message"].take();
    let ask = |app: &Sandbox, message: &Value| {
        server.take_journal();
        app.write(
            "messages.json",
            json!([{ "role": "user", "content": "Hi" }, message, { "role": "tool", "id": "t1", "content": "Noon" }])
                .to_string(),
        );
        app.run(&["ai", "generate", "--messages", "messages.json", "--tools", "tools.json"])
    };
    ask(&apps[0], &message);
    assert_eq!(body(&only_request(&server))["messages"][1]["content"], content);
    ask(&apps[1], &message);
    assert_eq!(
        body(&only_request(&server))["messages"][1]["content"],
        json!([{ "toolUse": { "toolUseId": "t1", "name": "clock", "input": {} } }])
    );
    message["state"]["format"] = json!(2);
    ask(&apps[0], &message).exits(2).says("newer than this wireproof reads");
}

#[tokio::test]
async fn a_tools_parameters_and_arguments_can_be_a_type() {
    #[derive(serde::Deserialize, schemars::JsonSchema)]
    struct Place {
        city: String,
        days: u8,
    }
    let (app, server) =
        connected("", [calling(&[("", "weather", r#"{"city":"Oslo","days":2.0}"#)], "stop"), answer("Cold")]);
    let mut options = wireproof::AiOptions::default();
    options.connection = Some(wireproof::Connection::new(server.origin()));
    let ai = App::open(app.dir()).unwrap().ai_with(options).unwrap();
    let call = Call::generate("Hi").tool(Tool::of::<Place>("weather", "Gives it."));
    let reply = ai.call(&call, &mut |_| ()).await.unwrap();
    assert_eq!(body(&only_request(&server))["tools"][0]["function"]["parameters"]["required"], json!(["city", "days"]));
    let place: Place = reply.tool_calls[0].decode().unwrap();
    assert_eq!(
        (reply.outcome, &*reply.tool_calls[0].id, &*place.city, place.days),
        (Outcome::ToolCalls, "call00001", "Oslo", 2)
    );
    let next = call.message(reply.message.unwrap()).message(Message::result("call00001", "Snow"));
    assert_eq!(ai.call(&next, &mut |_| ()).await.unwrap().text, "Cold");
}
