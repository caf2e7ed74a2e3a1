//! What an adapter is sent of tools and media, and what is taken from it.

use serde_json::{Value, json};

use crate::support::{KEY, Run, Sandbox, app_toml};

/// An adapter that keeps its call, and prints `result`.
fn adapter(fills: &str, result: &Value) -> Sandbox {
    let app = Sandbox::new().env("TEST_KEY", KEY);
    app.write("wireproof.toml", app_toml("script", "http://localhost/v1", ""));
    let manifest = format!(
        "format = 2\nname = 'Script'\nversion = '1.0.0'\nfills = {fills}\ndialect = 'openai'\n[adapter]\ncommand = ['sh', 'adapter.sh']\noperations = ['generate']\n"
    );
    app.write("packages/script/package.toml", manifest);
    app.write("packages/script/result", format!("{result}\n"));
    app.write(
        "packages/script/adapter.sh",
        "echo '{\"ready\":1}'\nwhile read -r call; do printf '%s' \"$call\" > ../../call; cat result; done\n",
    );
    app.write("tools.json", r#"[{"name":"clock"}]"#);
    app
}

fn ask(app: &Sandbox, flags: &[&str]) -> Run {
    app.run(&[&["ai", "generate", "Hi", "--json"], flags].concat())
}

fn call_of(app: &Sandbox) -> Value {
    serde_json::from_str(&app.read("call")).unwrap()
}

const TOOLS: [&str; 2] = ["--tools", "tools.json"];

#[test]
fn an_adapter_is_sent_only_what_it_fills() {
    let app = adapter("['ai']", &json!({ "outcome": "answered", "text": "x", "message": "its own", "tool_calls": 3 }));
    ask(&app, &[]).exits(0);
    assert!(call_of(&app).get("tools").is_none());
    ask(&app, &TOOLS).says("doesn't fill `tools`");
    app.write("a.png", include_bytes!("../../mapping/samples/red.png"));
    ask(&app, &["--image", "a.png"]).says("doesn't fill `media`");
}

#[test]
fn an_adapter_gets_its_own_state_back_and_no_other() {
    let calls = json!([{ "id": "c1", "name": "clock", "arguments": {} }]);
    let app = adapter(
        "['ai', 'tools']",
        &json!({ "outcome": "tool_calls", "tool_calls": calls, "message": { "state": ["its own"] } }),
    );
    let message = ask(&app, &[&TOOLS[..], &["--tool-choice", "clock"]].concat()).exits(0).json()["message"].take();
    assert_eq!((&call_of(&app)["tool_choice"], &message["state"]), (&json!({ "name": "clock" }), &json!(["its own"])));
    let mut of_other_dialect = message.clone();
    of_other_dialect["written_by"] = json!("Script on anthropic");
    let of_mapping =
        json!({ "role": "assistant", "tool_calls": calls, "state": { "format": 1, "package": "OpenAi", "parts": [] } });
    for (message, state) in [(message, json!(["its own"])), (of_other_dialect, Value::Null), (of_mapping, Value::Null)]
    {
        app.write("messages.json", json!([message, { "role": "tool", "id": "c1", "content": "Noon" }]).to_string());
        ask(&app, &[&TOOLS[..], &["--messages", "messages.json"]].concat()).exits(0);
        let sent = &call_of(&app)["messages"][0];
        assert_eq!((&sent["state"], &sent["tool_calls"], sent.get("written_by")), (&state, &calls, None));
    }
}

#[test]
fn calls_that_a_caller_could_not_answer_are_an_error() {
    let call = json!({ "id": "c1", "name": "clock", "arguments": {} });
    let results = [
        ("tool_calls", json!([]), "there is no call"),
        ("answered", json!([call]), "the outcome is `answered`"),
        ("tool_calls", json!([call, call]), "two tool calls have the id"),
        ("tool_calls", json!([{ "name": "clock", "arguments": {} }]), "has no id"),
        ("tool_calls", json!([{ "id": "c1", "name": "clock", "arguments": "{}" }]), "aren't an object"),
    ];
    for (outcome, calls, says) in results {
        ask(&adapter("['ai', 'tools']", &json!({ "outcome": outcome, "tool_calls": calls })), &TOOLS)
            .exits(1)
            .says(says);
    }
    let cut_off = adapter("['ai', 'tools']", &json!({ "outcome": "over_budget", "tool_calls": [call] }));
    assert_eq!(ask(&cut_off, &TOOLS).exits(1).json()["tool_calls"], json!([]));
}

#[test]
fn an_adapter_may_refuse_only_the_media_that_its_wire_lacks() {
    let only =
        ["package", "conform", "script", "media", "--level", "standard", "--only", "media.package.complete", "-v"];
    let refusal = json!({ "ok": false, "error": { "code": "ai.unsupported", "message": "no" } });
    adapter("['ai', 'media']", &refusal)
        .run(&only)
        .exits(1)
        .says("the wire takes images, but a generate call with one is refused");
    let app = adapter("['ai', 'media']", &refusal);
    app.edit("packages/script/package.toml", "'openai'", "'ollama'");
    app.edit(
        "packages/script/adapter.sh",
        "cat result",
        "case $call in *application/pdf*) cat result;; *) echo '{\"outcome\":\"answered\"}';; esac",
    );
    app.run(&only).exits(0).says("all that the wire takes is sent");
}
