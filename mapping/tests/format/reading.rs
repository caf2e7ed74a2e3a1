//! Replies from bytes.

use serde_json::{Value, json};
use wireproof_mapping::{Call, Outcome, Reply, Result, Usage};

use crate::load;

fn read(call: Call, status: u16, body: impl AsRef<[u8]>) -> Result<Reply> {
    load(&[]).unwrap().mapping().unwrap().read(&call, status, body.as_ref())
}

fn whole(body: Value) -> Result<Reply> {
    read(Call::generate("Hi"), 200, body.to_string())
}

fn stream(events: &[Value], tail: &str) -> Result<Reply> {
    read(Call::stream("Hi"), 200, events.iter().map(|event| format!("data: {event}\n\n")).collect::<String>() + tail)
}

#[test]
fn the_outcome_is_the_first_that_applies() {
    assert_eq!(
        whole(json!({ "error": { "message": "No" }, "declined": "No", "FinishReason": "limit" })).unwrap_err().code,
        "ai.provider"
    );
    assert_eq!(whole(json!({ "declined": "No", "FinishReason": "limit" })).unwrap().refusal.as_deref(), Some("No"));
    assert_eq!(
        whole(json!({ "declined": "", "error": {}, "FinishReason": "limit" })).unwrap().outcome,
        Outcome::OverBudget
    );
    assert!(whole(json!({ "FinishReason": "tool" })).unwrap_err().message.contains("\"tool\""));
    assert!(whole(json!({ "FinishReason": "novel" })).unwrap_err().message.contains("doesn't know"));
    assert!(whole(json!({ "finish_reason": "done" })).unwrap_err().message.contains("no finish word"));
    assert_eq!(whole(json!({ "FinishReason": "done", "unknown": [1] })).unwrap().outcome, Outcome::Answered);
}

#[test]
fn text_from_several_places_is_joined_in_the_documents_order() {
    let places =
        ("\"$.parts[?@.kind=='text'].text\"", "[\"$.parts[*].cited.text\", \"$.parts[*].text\", \"$.parts[0].text\"]");
    let package = load(&[places, ("types = { reply = \"Reply\" }\n", "")]).unwrap();
    let body =
        json!({ "finish_reason": "done", "parts": [{ "text": "a" }, { "cited": { "text": "b" } }, { "text": "c" }] });
    assert_eq!(
        package.mapping().unwrap().read(&Call::generate("Hi"), 200, body.to_string().as_bytes()).unwrap().text,
        "abc"
    );
}

#[test]
fn a_mapped_member_of_the_wrong_type_is_an_error() {
    let wrong = [
        json!({ "parts": [{ "kind": "text", "text": 7 }] }),
        json!({ "used": { "out": "7" } }),
        json!({ "used": { "out": -1 } }),
    ];
    for mut body in wrong {
        body["FinishReason"] = "done".into();
        assert!(whole(body).unwrap_err().details.contains_key("wrong_type_at"));
    }
}

#[test]
fn usage_is_summed_and_null_when_unreported() {
    let usage = |used: Value| whole(json!({ "FinishReason": "done", "used": used })).unwrap().usage;
    assert_eq!(usage(json!({ "fresh": 7, "cached": 100, "out": 2.0 })), Some(Usage::new(107, 2, 100)));
    assert_eq!(usage(json!({ "fresh": u64::MAX, "cached": 1 })), Some(Usage::new(u64::MAX, 0, 1)));
    assert_eq!((usage(json!({})), usage(json!(null))), (None, None));
}

#[test]
fn across_events_each_member_keeps_its_last_value_even_after_the_end() {
    let events = [
        json!({ "text": "a", "used": { "fresh": 5, "out": 1 } }),
        json!({ "end": true }),
        json!({ "extra": { "used": { "out": 9 } } }),
    ];
    assert_eq!(stream(&events, "").unwrap().usage, Some(Usage::new(5, 9, 0)));
}

#[test]
fn a_stream_needs_its_end() {
    let piece = [json!({ "text": "a" })];
    assert_eq!(stream(&piece, "").unwrap_err().code, "ai.incomplete");
    assert_eq!(stream(&piece, "data: {\"end\":tr").unwrap_err().code, "ai.incomplete");
    assert_eq!(stream(&piece, "data: {broken}\n\ndata: [DONE]\n\n").unwrap_err().code, "ai.bad_reply");
    for end in ["data: [DONE]\n\n", "data: {\"end\":true}", "event: ping\ndata: still here\n\ndata: [DONE]"] {
        assert_eq!(stream(&piece, end).unwrap().text, "a", "{end}");
    }
}

#[test]
fn an_error_carries_the_status_and_the_providers_message_in_any_shape() {
    let bodies = [
        (r#"{"error":{"message":"No key","code":7}}"#, "No key"),
        (r#"[{"error":{"message":"In a list"}}]"#, "In a list"),
        (r#"{"detail":[{"msg":"One"},{"msg":"Two"}]}"#, "One; Two"),
        (r#"{"unmapped":"Shape"}"#, r#"{"unmapped":"Shape"}"#),
        (r#""Bare""#, "Bare"),
        ("<html><style>p{}</style><h1>Bad\n gateway</h1><SCRIPT>x()</SCRIPT></html>", "Bad gateway"),
        ("", ""),
    ];
    for (call, (body, message)) in
        [Call::generate("Hi"), Call::stream("Hi")].iter().flat_map(|call| bodies.map(|body| (call, body)))
    {
        let error = read(call.clone(), 502, body).unwrap_err();
        assert_eq!((&error.details["status"], &error.details["provider_message"]), (&json!(502), &json!(message)));
    }
    for body in ["event: error\ndata: Overloaded\n\n", r#"{"error":{"message":"Overloaded"}}"#] {
        assert_eq!(read(Call::stream("Hi"), 200, body).unwrap_err().details["provider_message"], "Overloaded");
    }
}

#[test]
fn vectors_are_ordered_by_index_and_a_wrong_count_or_size_is_refused() {
    let embed = |items: Value| read(Call::embed(["a", "b"]).dimensions(1), 200, json!({ "items": items }).to_string());
    let item = |index: u8, numbers: Value| json!({ "index": index, "numbers": numbers });
    let packed_one = json!("AACAPw==");
    assert_eq!(embed(json!([item(1, json!([0.5])), item(0, packed_one)])).unwrap().vectors.unwrap(), [[1.0], [0.5]]);
    let wrong = [
        (json!([item(0, json!([1]))]), "1 vectors"),
        (json!([item(0, json!([1])), item(0, json!([2]))]), "each once"),
        (json!([item(0, json!([1, 2])), item(1, json!([3, 4]))]), "asked for 1 dimensions and got 2"),
        (json!([item(0, json!("AAA=")), item(1, json!([1]))]), "float32"),
        (json!([item(0, json!([1e99])), item(1, json!([1]))]), "float32"),
    ];
    wrong.into_iter().for_each(|(items, says)| assert!(embed(items).unwrap_err().message.contains(says), "{says}"));
}

#[test]
fn each_limit_is_refused_by_name() {
    assert!(read(Call::generate("Hi"), 200, "[".repeat(200)).unwrap_err().message.contains("128"));
    assert!(read(Call::generate("Hi"), 200, vec![b' '; (64 << 20) + 1]).unwrap_err().message.contains("64 MiB"));
    assert!(
        read(Call::stream("Hi"), 200, format!("data: {}", "x".repeat(17 << 20)))
            .unwrap_err()
            .message
            .contains("16 MiB")
    );
}
