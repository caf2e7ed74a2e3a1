//! What an app expects of a provider besides answers: its errors, embeddings, modes and other routes.

use std::io::Write;

use serde_json::{Value, json};
use wireproof::Call;
use wireproof::serve::Server;

use crate::client::{answer, chat, get, http, post};
use crate::support::Sandbox;

#[tokio::test]
async fn an_error_is_named_for_its_status_unless_the_test_names_it() {
    let (openai, anthropic) = (("openai", "/chat/completions"), ("anthropic", "/v1/messages"));
    let gemini = ("gemini", "/v1beta/models/m:generateContent");
    for ((name, path), error, expected) in [
        (openai, json!({ "status": 401 }), json!({ "code": "invalid_api_key" })),
        (openai, json!({ "status": 500 }), json!({ "code": null, "type": "server_error" })),
        (
            openai,
            json!({ "status": 429, "code": "insufficient_quota", "type": "billing" }),
            json!({ "code": "insufficient_quota", "type": "billing" }),
        ),
        (openai, json!({ "status": 200, "code": "mine" }), json!({ "code": "mine" })),
        (anthropic, json!({ "status": 529 }), json!({ "type": "overloaded_error" })),
        (anthropic, json!({ "status": 400, "code": "mine" }), json!({ "type": "mine" })),
        (gemini, json!({ "status": 503 }), json!({ "code": 503, "status": "UNAVAILABLE" })),
    ] {
        let server = Server::package(name).unwrap();
        server.queue(json!({ "error": error })).unwrap();
        let body = post(&format!("{}{path}", server.host()), &chat("Hi")).await.1;
        assert!(
            expected.as_object().unwrap().iter().all(|(key, value)| body["error"][key] == *value),
            "{error}: {body}"
        );
    }
    let server = Server::package("bedrock").unwrap();
    let reply =
        http().post(format!("{}/_case/rate_limit/model/m/converse", server.host())).body("{}").send().await.unwrap();
    assert_eq!(reply.headers()["x-amzn-errortype"], "ThrottlingException");
}

#[tokio::test]
async fn a_vector_has_length_one_its_models_size_and_depends_on_its_text_or_tokens() {
    let server = Server::package("openai").unwrap();
    let embed = async |model: &str, input: Value| {
        let body = post(&format!("{}/embeddings", server.host()), &json!({ "model": model, "input": input })).await.1;
        serde_json::from_value::<Vec<f64>>(body["data"].as_array().unwrap().last().unwrap()["embedding"].clone())
            .unwrap()
    };
    for (model, size) in [("text-embedding-3-small", 1536), ("text-embedding-3-large", 3072)] {
        let vector = embed(model, json!("a")).await;
        assert_eq!(vector.len(), size);
        assert!((vector.iter().map(|number| number * number).sum::<f64>() - 1.0).abs() < 1e-6);
    }
    for (one, other) in [(json!("a"), json!("b")), (json!([1, 2]), json!([1, 3]))] {
        assert_ne!(embed("m", one.clone()).await, embed("m", other.clone()).await);
        assert_eq!(embed("m", one.clone()).await, embed("m", json!([other, one])).await);
    }
    let too_large = json!({ "model": "m", "input": ["a", "b"], "dimensions": 1 << 23 });
    let (status, body) = post(&format!("{}/embeddings", server.host()), &too_large).await;
    assert!(status == 400 && body["message"].as_str().unwrap().contains("over the limit"), "{body}");
}

#[tokio::test]
async fn a_default_answer_obeys_its_schema_or_json_mode_and_the_format_is_repeated() {
    let server = Server::package("openai").unwrap();
    let properties = json!({
        "code": { "type": "string", "pattern": r"^[A-Z]{2}-\d+$", "minLength": 6 },
        "age": { "type": "integer", "minimum": 18, "multipleOf": 5 },
        "below": { "type": "number", "exclusiveMaximum": -2.5 },
        "tags": { "type": "array", "minItems": 3, "uniqueItems": true, "items": { "type": "string" } },
        "both": { "allOf": [{ "type": "object", "required": ["a"] }, { "type": "object", "required": ["b"] }] },
    });
    let schema = json!({ "type": "object", "required": Vec::from_iter(properties.as_object().unwrap().keys()), "properties": properties });
    let format = json!({ "type": "json_schema", "name": "mine", "schema": schema });
    let body = post(
        &format!("{}/responses", server.host()),
        &json!({ "model": "m", "input": "Hi", "text": { "format": format } }),
    )
    .await
    .1;
    let value = body["output"][0]["content"][0]["text"].as_str().unwrap().parse().unwrap();
    assert!(jsonschema::is_valid(&schema, &value), "{value}");
    assert_eq!(body["text"]["format"], format);

    let mut request = chat("Hi");
    request["response_format"] = json!({ "type": "json_object" });
    let body = post(&format!("{}/chat/completions", server.host()), &request).await.1;
    assert!(body["choices"][0]["message"]["content"].as_str().unwrap().parse::<Value>().unwrap().is_object());
}

#[tokio::test]
async fn models_token_counts_and_health_are_answered() {
    let (openai, anthropic) = (Server::package("openai").unwrap(), Server::package("anthropic").unwrap());
    assert_eq!(get(&format!("{}/models", openai.host())).await["data"][0]["id"], "gpt-5.4-mini");
    assert_eq!(get(&format!("{}/models/mine", openai.host())).await["id"], "mine");
    let count = async |prompt: &str| {
        post(&format!("{}/v1/messages/count_tokens", anthropic.host()), &chat(prompt)).await.1["input_tokens"]
            .as_u64()
            .unwrap()
    };
    assert!(count("Hi").await < count(&"word ".repeat(50)).await);
    let empty = Sandbox::new();
    let replaying = Server::replay(empty.dir()).unwrap();
    for url in [format!("{}/health", openai.origin()), openai.host().to_owned(), replaying.origin().to_owned()] {
        assert_eq!(get(&url).await, json!({ "status": "ok" }), "{url}");
    }
    replaying.finish().unwrap();
}

#[tokio::test]
async fn any_page_may_call_a_scripted_server_but_only_a_local_one_may_control_it() {
    let server = Server::package("openai").unwrap();
    for (origin, path, is_allowed) in [
        ("https://app.example", "/chat/completions", true),
        ("https://app.example", "/_wireproof/requests", false),
        ("http://localhost.example", "/_wireproof/requests", false),
        ("http://localhost:5173", "/_wireproof/requests", true),
    ] {
        let to = |method| http().request(method, format!("{}{path}", server.host())).header("origin", origin);
        let preflight = to(http::Method::OPTIONS)
            .header("access-control-request-method", "POST")
            .header("access-control-request-headers", "authorization");
        let (preflight, reply) =
            (preflight.send().await.unwrap(), to(http::Method::POST).body("{}").send().await.unwrap());
        assert_eq!(
            preflight.headers().get("access-control-allow-headers").is_some_and(|own| own == "authorization"),
            is_allowed
        );
        for reply in [preflight, reply] {
            assert_eq!(
                reply.headers().get("access-control-allow-origin").is_some_and(|own| own == origin),
                is_allowed,
                "{origin} {path}"
            );
        }
    }
}

#[tokio::test]
async fn a_compressed_request_is_read_and_a_damaged_one_is_told_so() {
    let server = Server::package("openai").unwrap();
    server.queue(json!({ "when": { "prompt": "Packed" }, "text": "Read" })).unwrap();
    let mut packer = flate2::write::GzEncoder::new(vec![], flate2::Compression::fast());
    packer.write_all(chat("Packed").to_string().as_bytes()).unwrap();
    for (body, words) in [(packer.finish().unwrap(), "Read"), (b"{}".to_vec(), "not valid gzip")] {
        let request = http().post(format!("{}/chat/completions", server.host())).header("content-encoding", "gzip");
        assert!(request.body(body).send().await.unwrap().text().await.unwrap().contains(words));
    }
}

#[tokio::test]
async fn a_tests_name_is_the_same_in_a_header_and_a_path_in_any_encoding() {
    let server = Server::package("openai").unwrap();
    for (name, text) in [(&b"t/a.py::\xe9"[..], "Acute"), ("t/a.py::è".as_bytes(), "Grave")] {
        let request = http().post(format!("{}/_wireproof/queue", server.host())).header("x-wireproof-test", name);
        request.body(json!({ "text": text }).to_string()).send().await.unwrap();
    }
    for (name, text) in [("t/a.py::è", "Grave"), ("t%2Fa.py%3A%3A%C3%A9", "Acute")] {
        assert_eq!(answer("openai", &format!("{}/_test/{name}", server.host()), Call::generate("Hi")).await.text, text);
    }
}

#[test]
fn a_live_run_against_serve_conforms() {
    for (name, capability) in crate::support::packages_and_capabilities().into_iter().filter(|(_, own)| *own != "media")
    {
        let server = Server::package(&name).unwrap();
        Sandbox::app(&name, server.host(), "")
            .run(&["package", "conform", &name, capability, "--live"])
            .exits(0)
            .says(&format!("{capability} conforms"));
    }
}

#[tokio::test]
async fn an_answer_is_staged_from_the_recording_that_its_package_calls_usual() {
    let server = Server::package("anthropic").unwrap();
    let body = json!({ "model": "m", "max_tokens": 9, "stream": true, "messages": [] }).to_string();
    for mut reply in [json!({}), json!({ "thinking": "Hm" }), json!({ "outcome": "over_budget" })] {
        reply["usage"] = json!({ "input": 12, "output": 7 });
        server.queue(reply).unwrap();
        let response = http().post(format!("{}/v1/messages", server.host())).body(body.clone()).send().await.unwrap();
        let stream = response.text().await.unwrap();
        let ending = stream.lines().find(|line| line.contains(r#""type":"message_delta""#)).unwrap();
        assert!(ending.contains(r#""input_tokens":12"#), "{ending}");
    }
}
