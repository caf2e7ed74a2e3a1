//! Requests from calls.

use serde_json::{Value, json};
use wireproof_mapping::{Call, Message, Operation, Role};

use crate::load;

const BODY: &str =
    r#"body = { limit = "{max_output}", turns = { each = "messages", as = { by = "{role}", text = "{content}" } } }"#;

fn body(template: &str, call: Call) -> Value {
    load(&[(BODY, template)]).unwrap().mapping().unwrap().request(&call.model("m")).unwrap().body
}

#[test]
fn instructions_go_first_unless_the_body_names_them_and_roles_are_renamed() {
    let mut call = Call::generate("Hi").instructions("Be brief");
    call.messages.push(Message::new(Role::Assistant, "Yes"));
    let turns =
        json!([{ "by": "boss", "text": "Be brief" }, { "by": "user", "text": "Hi" }, { "by": "model", "text": "Yes" }]);
    let renamed = format!("{BODY}\nroles = {{ system = \"boss\", assistant = \"model\" }}");
    assert_eq!(body(&renamed, call.clone()), json!({ "turns": turns }));
    assert_eq!(
        body(r#"body = { system = "{instructions}", prompt = "{prompt}" }"#, call),
        json!({ "system": "Be brief", "prompt": "Hi\n\nYes" })
    );
}

#[test]
fn what_is_absent_is_left_out_with_what_it_leaves_empty() {
    let template = r#"body = { a = { n = "{max_output}" }, b = { n = "{max_output}", fixed = 0 }, c = [{ kind = "text", text = "{instructions}" }], d = { when = "instructions", as = { fixed = 1 } }, e = [], f = {} }"#;
    assert_eq!(body(template, Call::generate("Hi")), json!({ "b": { "fixed": 0 }, "e": [], "f": {} }));
    let full = json!({ "a": { "n": 5 }, "b": { "n": 5, "fixed": 0 }, "c": [{ "kind": "text", "text": "Go" }], "d": { "fixed": 1 }, "e": [], "f": {} });
    assert_eq!(body(template, Call::generate("Hi").max_output(5).instructions("Go")), full);
}

#[test]
fn a_callers_text_is_never_a_template() {
    let template = r#"body = { a = "models/{model} {{model}} {\"x\":1}", b = "{prompt}" }"#;
    assert_eq!(body(template, Call::generate("{model}")), json!({ "a": "models/m {model} {\"x\":1}", "b": "{model}" }));
}

#[test]
fn a_model_stays_one_segment_of_the_path() {
    let package = load(&[]).unwrap();
    let path = |model: &str| {
        package.mapping().unwrap().request(&Call::generate("Hi").model(model)).map(|request| request.path)
    };
    assert_eq!(path("a/../b?c#d:0 é").unwrap(), "/models/a%2F..%2Fb%3Fc%23d%3A0%20%C3%A9/chat");
    assert_eq!(path("..").unwrap_err().code, "ai.bad_call");
}

#[test]
fn a_schema_is_sent_as_an_object_as_text_or_in_the_instructions() {
    let sent = |slot: &str| {
        let package = load(&[(r#"{ at = "$.format.schema", mode = "plain" }"#, slot)]).unwrap();
        package
            .mapping()
            .unwrap()
            .request(&Call::generate("Hi").model("m").schema(json!({ "$schema": "x", "type": "object" })))
            .unwrap()
            .body
    };
    let enveloped = sent(r#"{ at = "$.format.schema", with = { format = { kind = "json" } } }"#);
    assert_eq!(enveloped["format"], json!({ "kind": "json", "schema": { "type": "object" } }));
    assert_eq!(sent(r#"{ at = "$.format", as = "text" }"#)["format"], r#"{"type":"object"}"#);
    assert!(sent(r#"{ as = "instructions" }"#)["turns"][0]["text"].as_str().unwrap().ends_with(r#"{"type":"object"}"#));
}

#[test]
fn a_request_is_recognised_on_any_base() {
    let package = load(&[]).unwrap();
    let mapping = package.mapping().unwrap();
    assert_eq!(mapping.operation_of("/v9/models/a%2Fb/chat?x=1", &json!({})), Some(Operation::Generate));
    assert_eq!(mapping.operation_of("/models/m/chat", &json!({ "stream": true })), Some(Operation::Stream));
    assert_eq!(mapping.operation_of("/models/m/chat/more", &json!({})), None);
    assert_eq!(mapping.endpoints()[0].model_of("/v9/models/a%2Fb/chat", &json!({})).as_deref(), Some("a/b"));
}
