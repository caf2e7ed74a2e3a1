//! Tool calls on real engines: a conversation through `wireproof ai`, and `package conform … tools --live`.

use serde_json::{Value, json};

use crate::engines::{SKILL, app, live_cases, llama_chat, ollama, tool_apps};
use crate::support::Sandbox;

const LIVE_CASES: [&str; 4] = ["definition", "call", "streamed", "second_turn"];

/// The result of one turn, and the pieces of text printed before it.
fn turn(app: &Sandbox, verb: &str, messages: &Value) -> (Value, String) {
    app.write("messages.json", messages.to_string());
    let run = app.run(&["ai", verb, "--messages", "messages.json", "--tools", "tools.json", "--json"]);
    let mut lines = run.exits(0).json_lines();
    let result = lines.pop().unwrap();
    (result, lines.iter().map(|line| line["piece"].as_str().unwrap()).collect())
}

fn converse(package: &str, app: &Sandbox, verb: &str) {
    let city = json!({"type": "string", "description": "The city's name."});
    let parameters = json!({"type": "object", "properties": {"city": city}, "required": ["city"]});
    let description = "Gives the weather in a city right now.";
    let tools = json!([{"name": "get_weather", "description": description, "parameters": parameters}]);
    app.write("tools.json", tools.to_string());
    let question = json!({"role": "user", "content": "What is the weather in Paris?"});

    let (first, pieces) = turn(app, verb, &json!([question]));
    assert_eq!(first["outcome"], "tool_calls", "{package}: {first}");
    let id = first["tool_calls"][0]["id"].as_str().unwrap();
    assert_eq!(first["tool_calls"], json!([{"id": id, "name": "get_weather", "arguments": {"city": "Paris"}}]));
    assert_eq!(pieces, "", "{package}: the call's markup came as text");

    // No prompt has this number, so the answer can only have it from the result.
    let result = json!({"role": "tool", "id": id, "content": "Foggy, 13 degrees."});
    let (second, pieces) = turn(app, verb, &json!([question, first["message"], result]));
    assert_eq!((&second["outcome"], &second["tool_calls"]), (&json!("answered"), &json!([])), "{package}: {second}");
    let answer = second["text"].as_str().unwrap();
    assert!(answer.contains("13"), "{package}: {answer}");
    assert_eq!(pieces, if verb == "stream" { answer } else { "" }, "{package}");
}

#[test]
#[ignore = "needs scripts/engines.sh"]
fn both_engines_call_a_tool_and_use_its_result() {
    for (package, app) in tool_apps() {
        converse(package, &app, "generate");
    }
}

#[test]
#[ignore = "needs scripts/engines.sh"]
fn both_engines_do_the_same_in_a_stream() {
    for (package, app) in tool_apps() {
        converse(package, &app, "stream");
    }
}

#[test]
#[ignore = "needs scripts/engines.sh"]
fn both_engines_conform_on_tools() {
    for (package, app) in tool_apps() {
        let (level, cases) = live_cases(&app, package, "tools");
        for name in LIVE_CASES {
            assert_eq!(cases[name]["state"], "passed", "{package}: {}", cases[name]);
        }
        assert_eq!(level, "minimum", "{package}");
    }
}

#[test]
#[ignore = "needs scripts/engines.sh"]
fn a_model_without_tools_is_skipped_and_verifies_nothing() {
    for (package, host) in [("ollama", ollama()), ("openai-compatible", format!("{}/v1", llama_chat()))] {
        let (level, cases) = live_cases(&app(package, &host), package, "tools");
        for case in LIVE_CASES.map(|name| &cases[name]) {
            assert_eq!(case["state"], "skipped", "{package}: {case}");
            assert!(case["detail"].as_str().unwrap().starts_with(SKILL), "{package}: {case}");
        }
        assert_eq!(level, Value::Null, "{package}");
    }
}
