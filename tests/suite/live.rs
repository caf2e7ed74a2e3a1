//! `--live`, against a provider of the test's own.

use serde_json::{Value, json};
use wireproof::{Outcome, Usage, shelf};
use wireproof_fake_server::{End, FakeServer, HttpReply, Received, Step};
use wireproof_stand_in::{Failure, Script, Stage};

use crate::support::{KEY, Run, Sandbox, scripted};

/// Gives another script, given the right one and the request's body.
type Change = fn(Script, &str) -> Script;

/// A provider that answers the standard calls rightly, unless `change` gives it another script.
pub fn provider(package: &str, change: Change) -> FakeServer {
    provider_with(package, change, str::to_owned)
}

fn provider_with(package: &str, change: Change, rewrite: fn(&str) -> String) -> FakeServer {
    let stage = Stage::new(&shelf().find(package).unwrap().unwrap(), &shelf()).unwrap();
    let respond = move |request: &Received| {
        let body = String::from_utf8_lossy(&request.body);
        let script = match &body {
            body if body.contains("essay") => {
                Script::text("Long before").outcome(Outcome::OverBudget).usage(Usage::new(90, 16, 0))
            }
            body if body.contains("letters") => {
                Script::text(r#"{"city":"Oslo","letters":4}"#).usage(Usage::new(40, 10, 0))
            }
            _ => Script::pieces(["It is ", "Paris."]).usage(Usage::new(30, 4, 0)),
        };
        let mut reply = stage.reply(&change(script, &body), request).unwrap();
        for step in &mut reply.steps {
            if let Step::Send(bytes) = step {
                *bytes = rewrite(&String::from_utf8_lossy(bytes)).into();
            }
        }
        reply
    };
    FakeServer::start(respond).unwrap()
}

fn live(sandbox: &Sandbox, flags: &[&str]) -> Run {
    sandbox.run(&[&["package", "conform", "openai", "ai", "--live"], flags].concat())
}

fn report_from(server: &FakeServer, exit: i32) -> Value {
    live(&Sandbox::app("openai", &server.origin(), ""), &["--json"]).exits(exit).json()
}

fn check<'a>(report: &'a Value, id: &str) -> &'a Value {
    report["checks"].as_array().unwrap().iter().find(|check| check["id"] == id).unwrap()
}

#[test]
fn a_live_run_sends_what_the_app_sends_and_writes_nothing_to_it() {
    let server = provider("openai", |script, _| script);
    let sandbox =
        Sandbox::app("openai", &server.origin(), "query = { api-version = \"7\" }\nextra_body = { seed = 1 }");
    let before = sandbox.files();
    let run = live(&sandbox, &["--json"]).exits(0);
    assert!(before == sandbox.files());
    assert!(
        run.stderr.contains("typed answer: asking some-model")
            && run.stderr.contains("embedding: asking some-embedder")
    );
    let report = run.json();
    assert_eq!(
        [&report["against"], &report["host"], &report["verified_level"]],
        [&json!("live"), &json!(server.origin()), &json!("minimum")]
    );
    assert_eq!((&report["cases"][1]["state"], &report["summary"]["passed"]), (&json!("skipped"), &json!(5)));
    assert_eq!(report["tokens"], json!({ "input": 40 + 90 + 30 + 30 + 90, "output": 10 + 16 + 4 + 16, "cached": 0 }));
    assert!(report["ran_at"].as_str().unwrap().ends_with('Z'));
    let requests = server.take_journal();
    assert_eq!(requests.len(), 5);
    for request in requests {
        assert!(
            request.target.ends_with("?api-version=7") && String::from_utf8_lossy(&request.body).contains("\"seed\":1")
        );
        assert_eq!(request.header("authorization"), Some(format!("Bearer {KEY}").as_str()));
    }
}

#[test]
fn each_refusal_comes_before_anything_is_sent() {
    let server = scripted([HttpReply::new(500)]);
    let host = format!("host = \"{}\"\n", server.origin());
    let other =
        "[connections.other]\npackage = \"anthropic\"\nhost = \"http://127.0.0.1:1\"\n[ai]\nconnection = \"other\"";
    let edits = [
        ("package = \"openai\"", "package = \"anthropic\"", "no connection to this package"),
        ("[ai]\nconnection = \"provider\"", other, "uses the connection `other`"),
        ("connection = \"provider\"", "", "names no connection"),
        (&host, "", "has no host"),
        (&host, "host = { env = \"UNSET_HOST\" }\n", "UNSET_HOST"),
        ("TEST_KEY", "UNSET_KEY", "UNSET_KEY"),
        ("default = \"some-model\", ", "", "no default model"),
    ];
    for (from, to, says) in edits {
        let sandbox = Sandbox::app("openai", &server.origin(), "");
        sandbox.run(&["package", "add", "anthropic"]).exits(0);
        sandbox.edit("wireproof.toml", from, to);
        live(&sandbox, &[]).exits(2).says("error[conform.refused]").says(says);
    }
    live(&Sandbox::new(), &[]).exits(2).says("error[conform.refused]").says("wireproof init --package openai");
    let sandbox = Sandbox::app("openai", &server.origin(), "");
    sandbox.copy_package("openai", "other/openai", &[("1.0.0", "1.0.1")]);
    sandbox
        .run(&["package", "conform", "other/openai", "ai", "--live"])
        .exits(2)
        .says("conform.refused")
        .says("another copy");
    assert_eq!(server.take_journal().len(), 0);
}

#[test]
fn a_provider_that_cannot_be_used_gives_one_diagnosis_and_no_verdict() {
    let failures = [
        (401, "Incorrect key", "key"),
        (400, "API key not valid", "key"),
        (404, "The model `some-model` does not exist", "model"),
        (400, "Invalid model: some-model", "model"),
        (429, "Slow down", "rate_limit"),
        (503, "Overloaded", "provider"),
        (400, "Your credit balance is too low", "rate_limit"),
        (200, "Overloaded", "provider"),
        (498, "Invalid Token", "provider"),
    ];
    for (status, message, cause) in failures {
        let server = scripted([HttpReply::json(status, &json!({ "error": { "message": message } }))]);
        let error = report_from(&server, 2)["error"].clone();
        assert_eq!(
            (&error["code"], &error["details"]["cause"]),
            (&json!("conform.unreachable"), &json!(cause)),
            "{error}"
        );
        assert_eq!(server.take_journal().len(), 1);
    }
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    live(&Sandbox::app("openai", &format!("http://{closed}"), ""), &[])
        .exits(2)
        .says("conform.unreachable")
        .says("can't be reached");
}

#[test]
fn a_request_that_the_provider_rejects_is_the_packages_failure() {
    let rejects = |script, body: &str| {
        if body.contains("stream_options") {
            Script::error(Failure::new(400, "Unknown stream_options"))
        } else {
            script
        }
    };
    let report = report_from(&provider("openai", rejects), 1);
    assert!(report["cases"][3]["detail"].as_str().unwrap().contains("Unknown stream_options"));
}

#[test]
fn a_reasoning_model_that_spends_its_budget_thinking_passes_cut_off() {
    let thinks = |script: Script, body: &str| {
        if body.contains("essay") {
            Script::text("").outcome(Outcome::OverBudget).usage(Usage::new(90, 16, 0))
        } else {
            script
        }
    };
    assert_eq!(report_from(&provider("openai", thinks), 0)["cases"][2]["state"], "passed");
}

#[test]
fn what_a_provider_ignores_is_named() {
    let careless = |script: Script, body: &str| match body {
        _ if body.contains("essay") => Script::text("All of it.").usage(Usage::new(90, 700, 0)),
        _ if body.contains("letters") => Script::text("Oslo has four.").usage(Usage::new(40, 5, 0)),
        _ if body.contains("dimensions") => Script::vectors(vec![vec![0.5; 384]]),
        _ => script,
    };
    let report = report_from(&provider("openai", careless), 1);
    let said = [
        (0, "ignored the schema"),
        (2, "ignored the limit: it was sent 16 at $.max_completion_tokens"),
        (4, "ignored `dimensions`"),
    ];
    for (case, part) in said {
        assert!(report["cases"][case]["detail"].as_str().unwrap().contains(part), "{}", report["cases"][case]);
    }
}

#[test]
fn a_wrong_mapping_that_the_provider_tolerates_fails_live() {
    let mistakes = [
        (("delta.content", "delta.role"), "ai.reply.well_known", "mapped as the answer"),
        (("$[*].choices[0].delta.content", "$[*].service_tier"), "ai.stream.pieces", "repeat each other"),
        (
            (
                "input = \"@.prompt_tokens\"\noutput = \"@.completion_tokens\"",
                "input = \"@.completion_tokens\"\noutput = \"@.prompt_tokens\"",
            ),
            "ai.usage.cut_off",
            "input 16, output 90",
        ),
    ];
    for ((from, to), id, says) in mistakes {
        let server = provider("openai", |script, _| script);
        let sandbox = Sandbox::new().env("TEST_KEY", KEY);
        sandbox.write("wireproof.toml", crate::support::app_toml("openai", &server.origin(), ""));
        sandbox.copy_package("openai", "packages/openai", &[(from, to)]);
        let report = live(&sandbox, &["--json"]).exits(1).json();
        assert!(check(&report, id)["detail"].as_str().unwrap().contains(says), "{}", check(&report, id));
        assert_eq!(report["cases"][2]["state"], "passed");
    }
}

#[test]
fn counts_that_cannot_be_the_essays_fail_live() {
    let scripts: [(Change, &str); 2] = [
        (|script, _| script.usage(Usage::new(9, 16, 0)), "the prompt didn't reach the model"),
        (|script, _| script.usage(Usage::new(2_787_853_037, 16, 0)), "about a hundred"),
    ];
    for (script, says) in scripts {
        assert!(check(&report_from(&provider("openai", script), 1), "ai.usage.cut_off").to_string().contains(says));
    }
}

#[test]
fn a_web_page_at_the_host_is_no_verdict() {
    let server = scripted([HttpReply::new(200).send("<html>Welcome</html>")]);
    assert_eq!(report_from(&server, 2)["error"]["details"]["cause"], "host");
}

#[test]
fn embedding_is_skipped_without_an_embedding_model() {
    let server = provider("openai", |script, _| script);
    let sandbox = Sandbox::app("openai", &server.origin(), "");
    sandbox.edit("wireproof.toml", ", embedding = \"some-embedder\"", "");
    live(&sandbox, &[]).exits(0).says("the app has no `embedding` model").says("spent 250 input and 46 output tokens");
}

#[test]
fn drift_is_a_note_unless_a_mapped_member_breaks_its_type() {
    let moved =
        provider_with("openai", |script, _| script, |body| body.replace("\"service_tier\":\"default\"", "\"tier\":7"));
    let report = report_from(&moved, 0);
    let notes = report["notes"].as_array().unwrap();
    for change in [": $.service_tier is gone", ": $.tier is new (a number)"] {
        let own = Vec::from_iter(notes.iter().filter_map(Value::as_str).filter(|note| note.ends_with(change)));
        assert!(matches!(own[..], [note] if note.starts_with("drift in typed_answer, cut_off")), "{notes:?}");
    }
    let much = provider_with(
        "openai",
        |script, _| script,
        |body| body.replace("\"usage\":{", "\"usage\":{\"a\":1,\"b\":1,\"c\":1,"),
    );
    let sandbox = Sandbox::app("openai", &much.origin(), "");
    assert_eq!(live(&sandbox, &[]).says("-v lists").stdout.matches("drift in").count(), 1);
    assert!(live(&sandbox, &["-v"]).stdout.matches("drift in").count() >= 3);
    let broken = provider_with(
        "openai",
        |script, _| script,
        |body| body.replace("\"prompt_tokens\":40", "\"prompt_tokens\":\"40\""),
    );
    let report = report_from(&broken, 1);
    let drift = check(&report, "ai.drift.types");
    assert!(
        drift["state"] == "failed" && drift["detail"].as_str().unwrap().contains("@.prompt_tokens is a string"),
        "{drift}"
    );
}

#[test]
fn a_saved_report_is_pinned_to_the_digest_and_can_leave_out_the_host() {
    let server = provider("openai", |script, _| script);
    let sandbox = Sandbox::app("openai", &server.origin(), "");
    let printed = live(&sandbox, &["--save", "--json"]).exits(0).json();
    let named = format!("packages/openai/conformance/live-127.0.0.1-{}.json", server.address().port());
    assert_eq!(serde_json::from_str::<Value>(&sandbox.read(&named)).unwrap(), printed);
    live(&sandbox, &["--save", "--hide-host"]).exits(0);
    let hidden = sandbox.read("packages/openai/conformance/live.json");
    let report = wireproof_suite::Report::parse("live.json", hidden.as_bytes()).unwrap();
    assert_eq!(
        (report.host, json!(report.digest), hidden.contains("127.0.0.1")),
        (None, printed["digest"].clone(), false)
    );

    sandbox.write("packages/openai/conformance/live.json", "{ \"format\": 2 }");
    live(&sandbox, &["--save", "--hide-host"]).exits(2).says("ai conforms").says("newer");
    assert_eq!(sandbox.read("packages/openai/conformance/live.json"), "{ \"format\": 2 }");
}

#[test]
fn a_key_that_the_provider_echoes_is_in_no_output_and_no_file() {
    let scripts: [Change; 3] = [
        |_, _| Script::pieces([format!("{} {}", "word ".repeat(28), &KEY[..9]), KEY[9..].to_owned()]),
        |_, _| Script::error(Failure::new(400, format!("Bad request from {KEY}"))),
        |_, _| Script::error(Failure::new(401, format!("Wrong key {KEY}"))),
    ];
    let echoes: [fn(&str) -> String; 2] =
        [str::to_owned, |body| body.replace("\"stop\"", &format!("\"{KEY}\"")).replace("service_tier", KEY)];
    for (script, echo) in scripts.into_iter().flat_map(|script| echoes.map(|echo| (script, echo))) {
        let server = provider_with("openai", script, echo);
        let sandbox = Sandbox::app("openai", &server.origin(), "");
        for flags in [&["-vv", "--save"][..], &["--json", "-vv"]] {
            live(&sandbox, flags).never_says(KEY).never_says(&KEY[12..]);
        }
        assert!(sandbox.files().values().all(|bytes| !String::from_utf8_lossy(bytes).contains(&KEY[12..])));
    }
}

#[test]
fn a_check_that_a_live_run_cannot_make_is_skipped_with_what_it_needs() {
    let server = provider("openai", |script, _| script);
    let report = live(&Sandbox::app("openai", &server.origin(), ""), &["--json", "--skip", "key"]).exits(0).json();
    for (id, need) in [("ai.key.redirect", "script a reply"), ("ai.usage.vouched", "against the recordings")] {
        let check = check(&report, id);
        assert!(check["state"] == "skipped" && check["detail"].as_str().unwrap().contains(need), "{check}");
    }
    assert_eq!((&report["conforms"], &report["narrowed"]), (&json!(true), &json!(false)));
}

#[test]
fn every_reply_is_judged_whichever_checks_run() {
    let of_streamed_essay = |text: &str| text.replace("\"completion_tokens\":17", "\"completion_tokens\":\"many\"");
    let change: Change = |script, body| {
        if body.contains("essay") && body.contains("\"stream\":true") {
            script.usage(Usage::new(90, 17, 0))
        } else {
            script
        }
    };
    let server = provider_with("openai", change, of_streamed_essay);
    let report = live(&Sandbox::app("openai", &server.origin(), ""), &["--only", "drift", "--json"]).exits(1).json();
    assert!(check(&report, "ai.drift.types")["detail"].as_str().unwrap().contains("completion_tokens"));
    assert_eq!(server.take_journal().len(), 5);
}

#[test]
fn an_integer_may_be_written_with_a_point() {
    let server = provider("openai", |script, body| {
        let mut script = script;
        script
            .pieces
            .iter_mut()
            .filter(|_| body.contains("letters"))
            .for_each(|pieces| *pieces = vec![r#"{"city":"Oslo","letters":4.0}"#.to_owned()]);
        script
    });
    assert_eq!(report_from(&server, 0)["cases"][0]["detail"], "decoded \"Oslo\" with 4 letters");
}

#[test]
fn a_limit_that_is_ignored_is_named_without_waiting_for_the_end() {
    let word = format!("data: {}\n\n", json!({ "choices": [{ "index": 0, "delta": { "content": "word " } }] }));
    let endless = FakeServer::start(move |request: &Received| {
        let is_stream = String::from_utf8_lossy(&request.body).contains("\"stream\":true");
        HttpReply::new(200).send(if is_stream { word.repeat(70) } else { " ".to_owned() }).end(End::Hang)
    });
    let sandbox = Sandbox::app("openai", &endless.as_ref().unwrap().origin(), "");
    let report = live(&sandbox, &["--only", "cut_off", "--json"]).exits(1).json();
    for id in ["ai.cut_off.marks", "ai.cut_off.streamed"] {
        let detail = check(&report, id)["detail"].as_str().unwrap();
        assert!(detail.contains("ignored the limit: it was sent 16 at $.max_completion_tokens"), "{detail}");
    }
}
