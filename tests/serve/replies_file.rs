//! `--replies FILE`.

use serde_json::json;
use wireproof::Call;

use crate::client::{answer, answered, get, serving, with_tools};
use crate::support::Sandbox;

const JSON: &str = r#"[
	{"when": {"prompt": "Oslo"}, "tool_calls": [{"name": "weather", "arguments": {"city": "Oslo"}}]},
	{"when": {"result": "weather"}, "text": "No"}
]"#;
const YAML: &str = "\
- when: {prompt: Oslo}
  tool_calls:
    - name: weather
      arguments: {city: Oslo}
- when:
    result: weather
  text: No
";
const TOML: &str = r#"format = 1
[[replies]]
when.prompt = "Oslo"
tool_calls = [{ name = "weather", arguments = { city = "Oslo" } }]
[[replies]]
when = { result = "weather" }
text = "No"
"#;

#[tokio::test]
async fn a_file_in_any_syntax_runs_an_agent_again_and_again_behind_the_queue() {
    let sandbox = Sandbox::new();
    for (file, text) in [("r.json", JSON), ("r.yaml", YAML), ("r.TOML", TOML)] {
        sandbox.write(file, format!("\u{feff}{}", text.replace('\n', "\r\n")));
        let server = serving(&["anthropic"]).replies(sandbox.path(file)).start().unwrap();
        server.queue(json!({ "text": "Queued" })).unwrap();
        assert_eq!(answer("anthropic", server.host(), Call::generate("Oslo")).await.text, "Queued");
        for call in with_tools("Oslo?") {
            let called = answer("anthropic", server.host(), call.clone()).await;
            assert_eq!(called.tool_calls[0].arguments, json!({ "city": "Oslo" }), "{file}");
            // The first reply matches this turn too, and would call the tool for ever.
            assert_eq!(answer("anthropic", server.host(), answered(call, &called, "Rain")).await.text, "No", "{file}");
        }
        let last = get(&format!("{}/_wireproof/requests", server.host())).await["requests"][4].take();
        assert_eq!(last["answered_by"], format!("reply 2 of {}", sandbox.path(file).display()));
    }
}

#[test]
fn a_mistake_is_shown_on_its_line() {
    let sandbox = Sandbox::new();
    for (file, text, from, to, line, words) in [
        ("r.json", JSON, "\"result\"", "\"reslt\"", 3, "did you mean `result`?"),
        ("r.json", JSON, "\"No\"}", "\"No\",}", 3, "can't be read as JSON"),
        ("r.yaml", YAML, "name:", "nam:", 3, "did you mean `name`?"),
        ("r.yaml", YAML, "text: No", "text: 42", 7, "put the text in quotes"),
        ("r.yaml", YAML, "result: weather", "pattern: \"(\"", 6, "isn't a regular expression"),
        ("r.yaml", YAML, "{city: Oslo}", "[Oslo]", 4, "`arguments` is an object"),
        ("r.yaml", YAML, "  text: No", "  text: No\n  text: Yes", 8, "`text` is given twice"),
        ("r.json", JSON, "\"No\"}", "\"No\", \"text\": \"Yes\"}", 3, "`text` is given twice"),
        ("r.yaml", YAML, "text: No", "text: @No", 7, "can't be read as YAML"),
        ("r.yaml", YAML, "  text: No", "- text: No", 5, "has only a `when`"),
        ("r.yaml", YAML, "text: No", "text: # later", 7, "`text` is empty"),
        ("r.yaml", YAML, "result: weather", "prompt: []", 6, "`prompt` is empty"),
        ("r.yaml", YAML, "  text: No", "    text: No", 7, "put it beside `when`"),
        ("r.yaml", YAML, "  text: No", "  text: No\n  prompt: Oslo", 8, "put it inside `when`"),
        ("r.yaml", YAML, "{city: Oslo}", "{at: [{}], zip: 0150}", 4, "put it in quotes"),
        ("r.yaml", YAML, "{city: Oslo}", "{city: Oslo, Norway}", 4, "a text that holds a comma in quotes"),
        ("r.yaml", YAML, "{city: Oslo}", "{city:Oslo}", 4, "a space after each key's colon"),
        ("r.yaml", YAML, "text: No", "text: It is #1", 7, "cuts the text short"),
        ("r.yaml", YAML, "text: No", "text: Answer: No", 7, "holds `: ` in quotes"),
        ("r.json", JSON, "\"No\"}", "None}", 3, "true, false and null"),
        ("r.json", JSON, "\"No\"}", "“No”}", 3, "a curly quote"),
        ("r.toml", TOML, "\"Oslo\" }", "nan }", 4, "JSON has no number"),
        ("r.yaml", YAML, "  text: No", "  text: No\n  error: {status: 7}", 8, "both `text` and `error`"),
        ("r.toml", TOML, "text = \"No\"", "fault = \"abrt\"", 7, "did you mean `abort`?"),
        ("r.toml", TOML, "text = \"No\"", "text = No", 7, "mend the TOML syntax"),
        ("r.toml", TOML, "format = 1", "format = 2", 1, "upgrade wireproof"),
        ("r.toml", TOML, "replies]]", "reply]]", 1, "[[replies]]"),
    ] {
        sandbox.write(file, text.replace(from, to));
        sandbox.run(&["serve", "openai", "--replies", file]).exits(2).says(&format!("{file}:{line}:")).says(words);
    }
    sandbox.write("r.yaml", YAML.replace("result: weather", "package: antropic"));
    sandbox.run(&["serve", "openai", "--replies", "r.yaml"]).exits(2).says("no package `antropic` (reply 2 of r.yaml)");
    sandbox.run(&["serve", "openai", "--replies", "r.txt"]).exits(2).says("end it in .json, .yaml or .toml");
    sandbox.run(&["serve", "openai", "--replies", "none.json"]).exits(2).says("can't read none.json");
}

#[tokio::test]
async fn arguments_arrive_as_they_were_written() {
    let sandbox = Sandbox::new();
    let yaml = YAML.replace("{city: Oslo}", "{zip: '0150', day: 2024-01-02, at: 0, by: 0.5, n: 'a, b #1'} # a comment");
    let toml = TOML.replace("city = \"Oslo\"", "zip = '0150', day = 2024-01-02, at = 0, by = 0.5, n = 'a, b #1'");
    for (file, text) in [("r.yaml", yaml), ("r.toml", toml)] {
        sandbox.write(file, text);
        let server = serving(&["openai"]).replies(sandbox.path(file)).start().unwrap();
        let called = answer("openai", server.host(), with_tools("Oslo")[0].clone()).await;
        let written = r#"{"zip":"0150","day":"2024-01-02","at":0,"by":0.5,"n":"a, b #1"}"#;
        assert_eq!(called.tool_calls[0].arguments.to_string(), written, "{file}");
    }
}

#[tokio::test]
async fn a_prompt_matches_however_the_file_spells_its_accents() {
    let sandbox = Sandbox::new();
    sandbox.write("r.yaml", "- when: { prompt: cafe\u{301} }\n  text: Found\n");
    let server = serving(&["openai"]).replies(sandbox.path("r.yaml")).start().unwrap();
    for (prompt, is_found) in [("A caf\u{e9}", true), ("A cafe\u{301}", true), ("A cafe", false)] {
        let reply = answer("openai", server.host(), wireproof::Call::generate(prompt)).await;
        assert_eq!(reply.text == "Found", is_found, "{prompt}");
    }
}
