//! Connections that sign with AWS Signature Version 4. `tests/adapters/test_signatures.py` compares them with botocore.

use serde_json::json;
use wireproof_fake_server::{FakeServer, HttpReply, Received};

use crate::provider::{assert_in_no_file, only_request, sign_in_with};
use crate::support::{Sandbox, scripted};

const GENERATE: [&str; 3] = ["ai", "generate", "x"];
const ID: &str = "ID7Q2M9X4K1Z8V3B6N0W";
const SECRET: &str = "c4Vn8/Lq27Xz+Rb61Wd0Tm93Hs5Jk";
const SESSION: &str = "Fw0G9zXI3vYx//7dz5EaDP1k+Q2u8Lr6M=";

fn answer(text: &str) -> HttpReply {
    let message = json!({ "role": "assistant", "content": [{ "text": text }] });
    let usage = json!({ "inputTokens": 3, "outputTokens": 2, "totalTokens": 5 });
    HttpReply::json(200, &json!({ "output": { "message": message }, "stopReason": "end_turn", "usage": usage }))
}

fn signing(credential: &str, replies: impl IntoIterator<Item = HttpReply>) -> (Sandbox, FakeServer) {
    let server = scripted(replies);
    let app = Sandbox::app("bedrock", &server.origin(), "");
    sign_in_with(&app, credential);
    (app.env("AWS_ACCESS_KEY_ID", ID).env("AWS_SECRET_ACCESS_KEY", SECRET).env("AWS_SESSION_TOKEN", SESSION), server)
}

/// The key's id, the region and the service.
fn signed_for(request: &Received) -> [String; 3] {
    let credential = request.header("authorization").unwrap().strip_prefix("AWS4-HMAC-SHA256 Credential=").unwrap();
    [0, 2, 3].map(|index| credential.split('/').nth(index).unwrap().to_owned())
}

#[test]
fn the_scope_comes_from_the_connection_or_else_the_variables_and_the_package() {
    let (app, server) = signing("{ sigv4 = {} }", [answer("Paris")]);
    app.run(&GENERATE).exits(2).says("no region").says("AWS_REGION");
    let app = app.env("AWS_DEFAULT_REGION", "eu-west-3");
    app.run(&GENERATE).exits(0);
    let request = only_request(&server);
    assert_eq!(signed_for(&request), [ID, "eu-west-3", "bedrock"]);
    assert_eq!(request.header("x-amz-security-token"), Some(SESSION));
    let app = app.env("AWS_REGION", "eu-west-1").env("AWS_SESSION_TOKEN", "");
    app.run(&GENERATE).exits(0);
    let request = only_request(&server);
    assert_eq!((&*signed_for(&request)[1], request.header("x-amz-security-token")), ("eu-west-1", None));
    app.edit("wireproof.toml", "sigv4 = {}", r#"sigv4 = { region = "us-east-2", service = "acme" }"#);
    app.run(&GENERATE).exits(0);
    assert_eq!(signed_for(&only_request(&server)), [ID, "us-east-2", "acme"]);
    app.run(&["key", "status"]).exits(0).says("AWS_SECRET_ACCESS_KEY");
    app.env("AWS_SECRET_ACCESS_KEY", "").run(&GENERATE).exits(2).says("AWS_SECRET_ACCESS_KEY is unset");
}

#[test]
fn a_retry_is_signed_afresh() {
    let busy = HttpReply::json(429, &json!({ "message": "busy" })).header("retry-after", "1");
    let (app, server) = signing(r#"{ sigv4 = { region = "us-east-1" } }"#, [busy, answer("Paris")]);
    app.edit("wireproof.toml", "retries = 0", "retries = 1");
    app.run(&GENERATE).exits(0);
    let journal = server.take_journal();
    for header in ["x-amz-date", "authorization"] {
        assert_ne!(journal[0].header(header), journal[1].header(header));
    }
}

#[test]
fn no_part_of_the_key_and_no_signature_is_shown_or_stored() {
    let all = format!("{ID} {SECRET} {SESSION}");
    let denied = HttpReply::json(403, &json!({ "message": all }));
    let (app, server) = signing(r#"{ sigv4 = { region = "us-east-1" } }"#, [denied, answer(&all)]);
    let never_shown = |run: crate::support::Run| run.never_says(ID).never_says(&SECRET[6..]).never_says(&SESSION[14..]);
    for code in [1, 0] {
        never_shown(app.run(&["ai", "generate", "x", "-vv"]).exits(code).says("[redacted] [redacted] [redacted]"));
    }
    app.copy_package("bedrock", "packages/acme", &[("name = \"Bedrock\"", "name = \"Acme\"")]);
    app.edit("wireproof.toml", "\"bedrock\"", "\"acme\"");
    never_shown(app.run(&[
        "package",
        "conform",
        "acme",
        "ai",
        "--live",
        "--level",
        "minimum",
        "--keep-scratch",
        "kept",
        "--save",
    ]));
    server.take_journal();
    server.set_responder(move |request: &Received| {
        let echo = request.header("authorization").unwrap();
        answer(&json!({ "city": format!("{all} {echo}") }).to_string()).header("x-echo", echo)
    });
    never_shown(app.run(&["package", "record", "acme", "--only", "typed_answer"]).exits(0));
    assert!(app.read("packages/acme/recordings/typed_answer.json").contains("\"recorded\""));
    let request = only_request(&server);
    let signature = request.header("authorization").unwrap().rsplit('=').next().unwrap();
    [ID, SECRET, SESSION, signature].into_iter().for_each(|secret| assert_in_no_file(&app, secret));
}

#[test]
fn a_connection_that_cannot_sign_is_refused() {
    let (app, server) = signing(r#"{ sigv4 = { region = "us-east-1" } }"#, [answer("Paris")]);
    app.run(&["package", "add", "openai"]).exits(0);
    let sound = app.read("wireproof.toml");
    for (from, to, said) in [
        ("\"bedrock\"", "\"openai\"", "the package `openai` takes no signature"),
        ("format = 2", "format = 1", "`credential.sigv4` is a key of format 2"),
        ("{ sigv4", "{ env = \"TEST_KEY\", sigv4", "`env` doesn't go with `sigv4`"),
        ("{ sigv4", "{ header = \"api-key\", sigv4", "`header` doesn't go with `sigv4`"),
        ("us-east-1", "us/east", "isn't the name of a region"),
        (&server.origin(), "http://provider.test", "app.plain_http"),
    ] {
        app.write("wireproof.toml", sound.replace(from, to));
        app.run(&GENERATE).exits(2).says(said);
    }
    assert!(server.take_journal().is_empty());
}

#[cfg(unix)]
#[tokio::test]
async fn a_commands_key_is_kept_until_it_nears_its_end_or_is_rejected() {
    let (app, server) =
        signing(r#"{ sigv4 = { region = "us-east-1" }, command = ["cat", "key.json"] }"#, [answer(SECRET)]);
    let print = |id: &str, seconds_left: Option<i64>| {
        let end = seconds_left.map(|left| jiff::Timestamp::now().as_second() + left);
        let end = end.map(|end| jiff::Timestamp::from_second(end).unwrap().to_string());
        app.write(
            "key.json",
            json!({ "Version": 1, "AccessKeyId": id, "SecretAccessKey": SECRET, "Expiration": end }).to_string(),
        );
    };
    let ai = wireproof::App::open(app.dir()).unwrap().ai().unwrap();
    let ids_used = async || {
        assert_eq!(ai.call(&wireproof::Call::generate("x"), &mut |_| ()).await.unwrap().text, "[redacted]");
        Vec::from_iter(server.take_journal().iter().map(|request| signed_for(request)[0].clone()))
    };
    for (id, seconds_left, used) in
        [("first", Some(200), "first"), ("second", Some(3600), "second"), ("third", None, "second")]
    {
        print(id, seconds_left);
        assert_eq!(ids_used().await, [used]);
    }
    server.set_responder(|request: &Received| match &*signed_for(request)[0] {
        "second" => HttpReply::json(403, &json!({ "message": "expired" })),
        _ => answer(SECRET),
    });
    assert_eq!(ids_used().await, ["second", "third"]);

    let key = format!(r#""Version": 1, "AccessKeyId": "{ID}", "SecretAccessKey": "{SECRET}""#);
    for (printed, fault) in [
        (SECRET.to_owned(), "other than JSON"),
        (format!(r#"["{SECRET}"]"#), "without `\"Version\": 1`"),
        (format!(r#"{{"Version": 1, "SecretAccessKey": "{SECRET}"}}"#), "without `AccessKeyId`"),
        (format!(r#"{{{key}, "Expiration": "soon"}}"#), "isn't a time"),
        (format!(r#"{{{key}, "Expiration": "2020-01-01T00:00:00+00:00"}}"#), "has expired"),
    ] {
        app.write("key.json", printed);
        app.run(&GENERATE).exits(2).says("key.command").says(fault).never_says(SECRET);
    }
}
