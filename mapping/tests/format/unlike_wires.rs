//! The keys of format 2 for wires that are unlike most.

use std::collections::BTreeMap;

use serde_json::json;
use wireproof_mapping::{Call, Package, Usage};

use crate::load;

const FORMAT_2: (&str, &str) = ("format = 1", "format = 2");
const EMBED_PATH: &str = "path = \"/embed\"";

fn with(edit: (&str, &str)) -> Package {
    load(&[FORMAT_2, edit]).unwrap()
}

fn in_embed(line: &str) -> String {
    format!("{EMBED_PATH}\n{line}")
}

#[test]
fn a_mistake_names_its_cause_and_format_1_has_none_of_the_keys() {
    let mistakes = [
        ("no_dimensions = \"One size.\"", "has no choice of dimensions, and maps it too"),
        ("no_usage = \" \"", "needs a reason"),
        ("no_cut_off = \"None.\"", "takes no `no_cut_off`"),
        ("most_texts = 0", "above 0"),
        ("with = { one = \"{text}\" }", "no value `text`"),
        ("headers = { Host = \"elsewhere.test\" }", "header `Host`"),
        ("headers = { x-a = \"1\\r\\nx-b: 2\" }", "header `x-a`"),
        ("usage = { input = \"header:x tokens\" }", "isn't the name of a header"),
        ("end_line = \"END\"", "takes no `end_line`"),
    ];
    for (line, says) in mistakes {
        let error = load(&[FORMAT_2, (EMBED_PATH, &in_embed(line))]).unwrap_err();
        assert!(error.message.contains(says) && error.location.is_some(), "{line}: {error:?}");
    }
    for line in ["no_usage = \"None.\"", "most_texts = 1", "headers = {}", "usage = { input = \"header:x\" }"] {
        let error = load(&[(EMBED_PATH, &in_embed(line))]).unwrap_err();
        assert!(error.message.contains("format 2"), "{line}: {error:?}");
    }
}

#[test]
fn a_model_keeps_its_slashes_where_the_path_asks_and_never_leaves_that_path() {
    let package = with(("{model}/chat", "{+model}/chat"));
    let path = |model: &str| package.mapping().unwrap().request(&Call::generate("Hi").model(model)).map(|own| own.path);
    assert_eq!(path("@lab/big one?a#b").unwrap(), "/models/@lab/big%20one%3Fa%23b/chat");
    for model in ["../admin", "a/./b", "a/.."] {
        assert!(path(model).is_err(), "{model}");
    }
    assert_eq!(path("%2e%2e/admin").unwrap(), "/models/%252e%252e/admin/chat");
}

#[test]
fn a_count_in_a_header_is_read_in_any_case_and_must_be_a_number() {
    let package = with((EMBED_PATH, &in_embed("usage = { input = \"header:X-Tokens\" }")));
    let body = json!({ "items": [{ "index": 0, "numbers": [1] }] }).to_string();
    let read = |name: &str, count: &str| {
        let headers = BTreeMap::from([(name.to_owned(), count.to_owned())]);
        package.mapping().unwrap().read_with_headers(&Call::embed(["a"]), 200, &headers, body.as_bytes())
    };
    assert_eq!(read("x-TOKENS", "12").unwrap().usage, Some(Usage::new(12, 0, 0)));
    assert_eq!(read("x-other", "12").unwrap().usage, None);
    assert_eq!(read("x-tokens", "many").unwrap_err().code, "ai.bad_reply");
}

#[test]
fn only_the_mappings_own_line_ends_a_stream() {
    let package = with(("done_when = [{ holds = \"$[*].end\" }]", "end_line = \"<END>\""));
    let read = |last: &str| {
        let body = format!("data: {{\"text\":\"a\"}}\n\ndata: {last}\n\n");
        package.mapping().unwrap().read(&Call::stream("Hi"), 200, body.as_bytes())
    };
    assert_eq!(read("<END>").unwrap().text, "a");
    assert!(read("[DONE]").is_err());
}

#[test]
fn an_error_that_breaks_into_a_stream_as_bare_json_is_the_providers() {
    let body = "data: {\"text\":\"a\"}\n\n{\n  \"error\": {\n    \"message\": \"Overloaded\"\n  }\n}\n";
    let error = with(("", "")).mapping().unwrap().read(&Call::stream("Hi"), 200, body.as_bytes()).unwrap_err();
    assert!(error.code == "ai.provider" && error.message.contains("Overloaded"), "{error:?}");
}

#[test]
fn only_an_index_of_zero_may_be_left_out() {
    let read = |other: u64| {
        let body = json!({ "items": [{ "index": other, "numbers": [2] }, { "numbers": [1] }] }).to_string();
        with(("", "")).mapping().unwrap().read(&Call::embed(["a", "b"]), 200, body.as_bytes())
    };
    assert_eq!(read(1).unwrap().vectors.unwrap(), [[1.0], [2.0]]);
    assert!(read(0).is_err());
}
