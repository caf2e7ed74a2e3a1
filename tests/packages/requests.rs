//! What each package sends, spelled out from the providers' SDK types.

use serde_json::{Value, json};
use wireproof_mapping::{Call, Message, Operation, Role};

use crate::bundled::{NAMES, package};

fn conversation(operation: Operation) -> Call {
    let mut call = Call::generate("one").model("m:1").instructions("rules").max_output(50);
    call.messages.extend([Message::new(Role::Assistant, "two"), Message::new(Role::User, "three")]);
    call.op = operation;
    call
}

fn sent(name: &str, call: &Call) -> (String, Value) {
    let request = package(name).mapping().unwrap().request(call).unwrap();
    (request.path, request.body)
}

/// `streaming` is the stream's path, and the members by which its body differs.
#[track_caller]
fn assert_chat(name: &str, path: &str, mut body: Value, streaming: (&str, Value)) {
    assert_eq!(sent(name, &conversation(Operation::Generate)), (path.to_owned(), body.clone()));
    body.as_object_mut().unwrap().extend(streaming.1.as_object().unwrap().clone());
    assert_eq!(sent(name, &conversation(Operation::Stream)), (streaming.0.to_owned(), body));
}

#[track_caller]
fn assert_embed(name: &str, path: &str, body: Value) {
    assert_eq!(sent(name, &Call::embed(["a", "b"]).model("m:1").dimensions(32)), (path.to_owned(), body));
}

fn turns() -> Value {
    json!([
        { "role": "user", "content": "one" },
        { "role": "assistant", "content": "two" },
        { "role": "user", "content": "three" },
    ])
}

fn turns_after_system() -> Value {
    let mut turns = turns();
    turns.as_array_mut().unwrap().insert(0, json!({ "role": "system", "content": "rules" }));
    turns
}

#[test]
fn the_two_chat_completions_packages_differ_only_in_the_name_of_the_limit() {
    for (name, limit) in [("openai", "max_completion_tokens"), ("openai-compatible", "max_tokens")] {
        let body = json!({ "model": "m:1", "messages": turns_after_system(), limit: 50 });
        let streaming = json!({ "stream": true, "stream_options": { "include_usage": true } });
        assert_chat(name, "/chat/completions", body, ("/chat/completions", streaming));
        assert_embed(name, "/embeddings", json!({ "model": "m:1", "input": ["a", "b"], "dimensions": 32 }));
    }
}

#[test]
fn openai_responses_sends_instructions_apart_and_stores_nothing() {
    let mut input = turns();
    input.as_array_mut().unwrap().iter_mut().for_each(|turn| turn["type"] = json!("message"));
    let body =
        json!({ "model": "m:1", "instructions": "rules", "input": input, "max_output_tokens": 50, "store": false });
    assert_chat("openai-responses", "/responses", body, ("/responses", json!({ "stream": true })));
}

#[test]
fn anthropic_always_sends_a_limit_and_its_version() {
    let body = json!({ "model": "m:1", "system": "rules", "messages": turns(), "max_tokens": 50 });
    assert_chat("anthropic", "/v1/messages", body, ("/v1/messages", json!({ "stream": true })));
    let bare = package("anthropic").mapping().unwrap().request(&Call::generate("one").model("m")).unwrap();
    assert_eq!(bare.body["max_tokens"], 8192);
    assert_eq!(bare.headers["anthropic-version"], "2023-06-01");
}

#[test]
fn gemini_renames_the_assistant_and_names_the_model_in_the_path() {
    let turn = |role, text| json!({ "role": role, "parts": [{ "text": text }] });
    let body = json!({
        "systemInstruction": { "parts": [{ "text": "rules" }] },
        "contents": [turn("user", "one"), turn("model", "two"), turn("user", "three")],
        "generationConfig": { "maxOutputTokens": 50 },
    });
    let streaming = ("/v1beta/models/m%3A1:streamGenerateContent?alt=sse", json!({}));
    assert_chat("gemini", "/v1beta/models/m%3A1:generateContent", body, streaming);
    let one =
        |text| json!({ "model": "models/m:1", "content": { "parts": [{ "text": text }] }, "outputDimensionality": 32 });
    assert_embed("gemini", "/v1beta/models/m%3A1:batchEmbedContents", json!({ "requests": [one("a"), one("b")] }));
}

#[test]
fn vertex_sends_geminis_body_to_its_own_paths_and_embeds_by_predict() {
    let models = "/publishers/google/models/m%3A1";
    let streaming = format!("{models}:streamGenerateContent?alt=sse");
    let (_, body) = sent("gemini", &conversation(Operation::Generate));
    assert_chat("vertex", &format!("{models}:generateContent"), body, (&streaming, json!({})));
    let body =
        json!({ "instances": [{ "content": "a" }, { "content": "b" }], "parameters": { "outputDimensionality": 32 } });
    assert_embed("vertex", &format!("{models}:predict"), body);
}

#[test]
fn a_model_may_be_named_as_googles_lists_name_it() {
    for name in ["gemini", "vertex"] {
        for call in [Call::generate("one"), Call::embed(["a"])] {
            assert_eq!(sent(name, &call.clone().model("models/m")), sent(name, &call.model("m")), "{name}");
        }
    }
}

#[test]
fn mistral_and_voyage_have_their_own_name_for_a_size() {
    let body = json!({ "model": "m:1", "messages": turns_after_system(), "max_tokens": 50 });
    assert_chat("mistral", "/v1/chat/completions", body, ("/v1/chat/completions", json!({ "stream": true })));
    for (name, path) in [("mistral", "/v1/embeddings"), ("voyage", "/embeddings")] {
        assert_embed(name, path, json!({ "model": "m:1", "input": ["a", "b"], "output_dimension": 32 }));
    }
}

#[test]
fn cohere_asks_for_float_vectors_of_documents() {
    let body = json!({ "model": "m:1", "messages": turns_after_system(), "max_tokens": 50 });
    assert_chat("cohere", "/v2/chat", body, ("/v2/chat", json!({ "stream": true })));
    let body = json!({
        "model": "m:1",
        "texts": ["a", "b"],
        "input_type": "search_document",
        "embedding_types": ["float"],
        "output_dimension": 32,
    });
    assert_embed("cohere", "/v2/embed", body);
}

#[test]
fn bedrock_sends_blocks_and_keeps_an_arn_in_one_path_segment() {
    let turn = |role, text| json!({ "role": role, "content": [{ "text": text }] });
    let body = json!({
        "system": [{ "text": "rules" }],
        "messages": [turn("user", "one"), turn("assistant", "two"), turn("user", "three")],
        "inferenceConfig": { "maxTokens": 50 },
    });
    assert_chat("bedrock", "/model/m%3A1/converse", body, ("/model/m%3A1/converse-stream", json!({})));
    let titan = sent("bedrock", &Call::embed(["a"]).model("m:1").dimensions(256));
    assert_eq!(titan, ("/model/m%3A1/invoke".to_owned(), json!({ "inputText": "a", "dimensions": 256 })));
    let (path, _) = sent("bedrock", &Call::generate("one").model("arn:aws:bedrock:r:1:inference-profile/m"));
    assert_eq!(path, "/model/arn%3Aaws%3Abedrock%3Ar%3A1%3Ainference-profile%2Fm/converse");
}

#[test]
fn ollama_turns_streaming_off_and_puts_the_limit_in_options() {
    let body =
        json!({ "model": "m:1", "messages": turns_after_system(), "options": { "num_predict": 50 }, "stream": false });
    assert_chat("ollama", "/api/chat", body, ("/api/chat", json!({ "stream": true })));
    assert_embed("ollama", "/api/embed", json!({ "model": "m:1", "input": ["a", "b"], "dimensions": 32 }));
}

#[test]
fn what_a_call_leaves_out_is_not_sent_as_null_or_empty() {
    for name in NAMES {
        let package = package(name);
        for call in [Call::generate("one"), Call::stream("one"), Call::embed(["a"])] {
            if package.offers(call.op) {
                let body = sent(name, &call.model("m")).1.to_string();
                assert!(!["null", "{}", "[]", "\"\""].iter().any(|empty| body.contains(empty)), "{name}: {body}");
            }
        }
    }
}
