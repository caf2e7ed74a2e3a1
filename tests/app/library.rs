//! The runtime as a library.

use serde_json::json;
use wireproof::{Ai, AiOptions, App, Call, Connection, Outcome, Usage};
use wireproof_fake_server::{End, FakeServer, HttpReply};

use crate::provider::*;
use crate::support::{KEY, Sandbox, scripted};

#[derive(Debug, PartialEq, serde::Deserialize, schemars::JsonSchema)]
struct City {
    name: String,
    people: Option<u32>,
}

fn ai(app: &Sandbox, server: &FakeServer) -> Ai {
    let mut options = AiOptions::default();
    options.connection = Some(Connection::new(server.origin()).key(KEY).retries(0));
    options.offline = true;
    App::open(app.dir()).unwrap().ai_with(options).unwrap()
}

#[tokio::test]
async fn generate_decodes_a_type_and_tells_a_refusal_apart() {
    let refusal = HttpReply::json(200, &completion(json!({ "refusal": "No." }), "stop"));
    let (app, server) = connected("", [answer(r#"{"name":"Oslo","people":null}"#), refusal, answer(r#"{"name":7}"#)]);
    let ai = ai(&app, &server);
    let ask = || ai.generate::<City>(Call::generate("Name a city."));
    let city = ask().await.unwrap();
    assert_eq!(
        (city.value, city.usage),
        (Some(City { name: "Oslo".into(), people: None }), Some(Usage::new(12, 7, 3)))
    );
    let schema = body(&only_request(&server))["response_format"]["json_schema"]["schema"].take();
    assert_eq!(schema["required"], json!(["name", "people"]));
    let refused = ask().await.unwrap();
    assert_eq!((refused.outcome, refused.value, refused.refusal), (Outcome::Refused, None, Some("No.".into())));
    assert_eq!(ask().await.unwrap_err().code, "ai.schema_mismatch");
}

#[tokio::test]
async fn stream_and_embed_run_in_a_task() {
    let (app, server) = connected("", [pieces(&["a", "b"]).send(END), vectors(&[(0, &[0.5])])]);
    let ai = ai(&app, &server);
    let task = tokio::spawn(async move {
        let mut seen = vec![];
        let reply = ai.stream(Call::stream("x"), |piece| seen.push(piece.to_owned())).await.unwrap();
        (seen.join("|"), reply.text, ai.embed(["x"]).await.unwrap())
    });
    assert_eq!(task.await.unwrap(), ("a|b".into(), "ab".into(), vec![vec![0.5]]));
}

#[tokio::test]
async fn a_call_after_a_broken_one_gets_a_sound_connection() {
    let turn = [pieces(&["a"]).end(End::Abort), pieces(&["a"]).send(END).end(End::Abort), pieces(&["a"]).send(END)];
    let (app, server) = connected("", turn.iter().cycle().take(90).cloned());
    let ai = ai(&app, &server);
    for expected in [Err("ai.incomplete"), Ok(()), Ok(())].into_iter().cycle().take(90) {
        assert_eq!(ai.stream(Call::stream("x"), |_| ()).await.map(drop).map_err(|error| error.code), expected);
    }
}

#[tokio::test]
async fn observe_keeps_what_the_driver_gave_and_debug_hides_the_key() {
    let (app, server) = connected("", [answer(KEY)]);
    let ai = ai(&app, &server);
    let observed = ai.observe(&Call::generate("x"), &mut |_| ()).await;
    assert_eq!((&*observed.driven.result.unwrap().text, &*observed.result.unwrap().text), (KEY, "[redacted]"));
    assert!(!format!("{:?}", observed.driven.exchange.unwrap().request).contains(KEY));
    assert!(!format!("{ai:?} {:?}", ai.connection()).contains(KEY));
}

#[tokio::test]
async fn a_scratch_app_calls_its_own_package_and_keeps_a_limit() {
    let (folder, server) = (tempfile::tempdir().unwrap(), scripted([answer("Paris")]));
    let config = r#"
        format = 1
        connections.provider.package = "openai"
        ai = { connection = "provider", models.default = "m", limits.daily_tokens = 19 }
    "#;
    let package = wireproof::shelf().find("openai").unwrap().unwrap();
    let mut options = AiOptions::default();
    options.connection = Some(Connection::new(server.origin()).key(KEY));
    let ai = App::scratch(folder.path(), config, &package).unwrap().ai_with(options).unwrap();
    let ask = async || ai.call(&Call::generate("Name a city."), &mut |_| ()).await;
    assert_eq!(ask().await.unwrap().usage, Some(Usage::new(12, 7, 3)));
    assert_eq!(ask().await.unwrap_err().code, "ai.limit");
}
