//! The named cases and faults, on every bundled wire.

use serde_json::json;
use wireproof::serve::Server;
use wireproof::{Call, Outcome, Usage};
use wireproof_mapping::Operation;

use crate::client::{ask, chat, http, post};

const HELLO: &str = "Hello from wireproof.";

fn servers(offering: Operation) -> Vec<(String, wireproof::Package, Server)> {
    let shelf = wireproof::shelf();
    let serve = |name: &str| (name.to_owned(), shelf.find(name).unwrap().unwrap(), Server::package(name).unwrap());
    shelf.names().map(serve).filter(|(_, package, _)| package.offers(offering)).collect()
}

#[tokio::test]
async fn every_wire_serves_the_cases_whole_and_streamed() {
    for (name, package, server) in servers(Operation::Generate) {
        for call in [Call::generate("Hi"), Call::stream("Hi")] {
            let about = format!("{name} {}", call.op);
            let case = async |case: &str| ask(&name, &format!("{}/_case/{case}", server.host()), call.clone()).await.0;
            let answer = case("answer").await.unwrap();
            assert_eq!((answer.outcome, answer.text.as_str()), (Outcome::Answered, HELLO), "{about}");
            assert_eq!(case("typed_answer").await.unwrap().text, r#"{"city":"Paris","letters":5}"#, "{about}");
            assert_eq!(case("cut_off").await.unwrap().outcome, Outcome::OverBudget, "{about}");

            let endpoint = package.mapping().unwrap().endpoint(call.op).unwrap();
            let cached = if endpoint.usage.as_ref().unwrap().cached.is_empty() { 0 } else { 3 };
            assert_eq!(case("usage").await.unwrap().usage, Some(Usage::new(12, 7, cached)), "{about}");
            match case("refusal").await {
                Ok(reply) => assert_eq!(reply.outcome, Outcome::Refused, "{about}"),
                Err(error) => {
                    assert!(endpoint.refused_when.is_empty() && error.details["status"] == 400, "{about}: {error}")
                }
            }
            for (failure, status) in [("rate_limit", 429), ("error_503", 503), ("error_200", 200)] {
                let error = case(failure).await.unwrap_err();
                if status == 200 && endpoint.failed_when.is_empty() {
                    // Such a wire has no way to say why.
                    continue;
                }
                assert_eq!(error.code, "ai.provider", "{about} {failure}: {error}");
                assert!(error.message.contains(&format!("A scripted failure ({status})")), "{about}: {error}");
            }
        }
    }
}

#[tokio::test]
async fn every_wire_streams_pieces_and_their_faults() {
    for (name, _, server) in servers(Operation::Generate) {
        let case = async |case: &str, call| ask(&name, &format!("{}/_case/{case}", server.host()), call).await;
        for whole in ["stream", "split", "stream+unknown_members"] {
            let (result, pieces) = case(whole, Call::stream("Hi")).await;
            assert_eq!(
                (result.unwrap().text, pieces),
                (HELLO.into(), HELLO.split_inclusive(' ').map(String::from).collect())
            );
        }
        for (fault, code) in [("abort", "test.broken"), ("stop_early", "ai.incomplete")] {
            let (result, pieces) = case(fault, Call::stream("Hi")).await;
            assert_eq!((result.unwrap_err().code, pieces.concat().as_str()), (code, "Hello from "), "{name}");
        }
        assert_eq!(case("abort", Call::generate("Hi")).await.0.unwrap_err().code, "test.broken", "{name}");
    }
}

#[tokio::test]
async fn a_stream_s_fault_is_refused_for_a_whole_reply() {
    let server = Server::package("openai").unwrap();
    for fault in ["no_done", "crlf", "comments"] {
        let (status, body) = post(&format!("{}/_case/{fault}/chat/completions", server.host()), &chat("Hi")).await;
        assert!(status == 400 && body.to_string().contains("only a stream can have this fault"), "{fault}: {body}");
    }
}

#[tokio::test]
async fn vectors_have_the_count_and_size_that_were_asked_for() {
    for (name, package, server) in servers(Operation::Embed) {
        let most = package.mapping().unwrap().endpoint(Operation::Embed).unwrap().most_texts.unwrap_or(3);
        let mut vectors = vec![];
        for texts in ["a", "b", "c"].chunks(most) {
            vectors.extend(
                ask(&name, server.host(), Call::embed(texts.to_vec()).dimensions(32)).await.0.unwrap().vectors.unwrap(),
            );
        }
        assert_eq!(Vec::from_iter(vectors.iter().map(Vec::len)), [32; 3], "{name}");
        assert_ne!(vectors[0], vectors[1], "{name}");
    }
}

#[tokio::test]
async fn the_default_answer_fits_the_requests_schema() {
    let schema = json!({ "type": "object", "required": ["tags"], "properties": {
        "tags": { "type": "array", "items": { "type": "string", "enum": ["new", "old"] } } } });
    for (name, _, server) in servers(Operation::Generate) {
        let reply = ask(&name, server.host(), Call::generate("Hi").schema(schema.clone())).await.0.unwrap();
        assert_eq!(reply.text, r#"{"tags":["new"]}"#, "{name}");
    }
}

#[tokio::test]
async fn a_header_overrides_the_base_url_which_overrides_the_default() {
    let package = wireproof::shelf().find("openai").unwrap().unwrap();
    let server = wireproof::serve::Options::default().package(package).case("error_500").start().unwrap();
    let send = |marker: &str| http().post(format!("{}{marker}/chat/completions", server.host())).body("{}");
    assert_eq!(send("").send().await.unwrap().status(), 500);
    assert_eq!(send("/_case/error_501").send().await.unwrap().status(), 501);
    let limited = send("/_case/error_501").header("x-wireproof-case", "rate_limit").send().await.unwrap();
    assert_eq!((limited.status().as_u16(), limited.headers()["retry-after"].to_str().unwrap()), (429, "1"));
}

#[tokio::test]
async fn a_request_that_cannot_be_answered_is_told_why() {
    let server = Server::package("openai").unwrap();
    for (path, status, words) in [
        ("/models", 404, "POST /v1/models is not a generate, stream or embed request of openai"),
        ("/_case/refusl/chat/completions", 400, "did you mean `refusal`?"),
        ("/_case/error_302/chat/completions", 400, "error_400 to error_599"),
        ("/_case/crlf/chat/completions", 400, "only a stream"),
    ] {
        let (got, body) = post(&format!("{}{path}", server.host()), &json!({ "model": "m" })).await;
        assert!(got == status && body["error"]["message"].as_str().unwrap().contains(words), "{path}: {got} {body}");
    }
}

#[tokio::test]
async fn a_request_that_no_provider_would_take_gets_no_answer() {
    let server = Server::package("openai").unwrap();
    let request = json!({ "model": "m", "messages": [] });
    assert_eq!(post(&format!("{}/v1/chat/completions", server.host()), &request).await.0, 404);
    let broken = http().post(format!("{}/chat/completions", server.host())).body("{bad").send().await.unwrap();
    assert_eq!(broken.status(), 400);
}
