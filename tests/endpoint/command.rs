//! Known failures, flags and files.

use serde_json::json;
use wireproof_fake_server::FakeServer;
use wireproof_suite::{Against, Report, catalogue};

use crate::runs::{check, conform, conform_in, rewritten, right_server, server};
use crate::support::{Run, Sandbox};

const LISTED: &str = "format = 1\n\n[[known_failures]]\nid = \"ai.wire.members\"\nreason = \"No clock yet.\"\n";

fn without_created() -> FakeServer {
    server("openai", |request, rightly| {
        rewritten(rightly(request, None), |text| text.replace("\"created\"", "\"made\""))
    })
}

fn with_list(server: &FakeServer, list: &str, flags: &[&str]) -> Run {
    let sandbox = Sandbox::new();
    sandbox.write("known.toml", list);
    conform_in(&sandbox, &server.origin(), &[&["openai", "--known-failures", "known.toml"], flags].concat())
}

#[test]
fn a_known_failure_exits_0_and_still_does_not_conform() {
    for list in [LISTED.to_owned(), LISTED.replace("format = 1", ""), format!("{LISTED}dialect = \"OpenAI\"\n")] {
        let report = with_list(&without_created(), &list, &["--json"]).exits(0).json();
        assert_eq!((&report["conforms"], &report["verified_level"]), (&json!(false), &json!("minimum")));
        assert_eq!(check(&report, "ai.wire.members")["known_failure"], "No clock yet.");
    }
    for other_wire in ["dialect = \"gemini\"", "upstream = \"openai\""] {
        with_list(&without_created(), &format!("{LISTED}{other_wire}"), &[]).exits(1);
    }
}

#[test]
fn a_known_failure_that_passes_fails_the_run_at_its_line() {
    let run = with_list(&right_server("openai"), LISTED, &[]).exits(1);
    run.says("is listed as a known failure").says("known.toml:4").says("remove it from `known_failures`");
}

#[test]
fn a_mistake_in_the_list_is_refused_before_any_call() {
    let server = right_server("openai");
    let mistakes = [
        ("ai.wire.members", "ai.wire.member", "did you mean `ai.wire.members`"),
        ("ai.wire.members", "ai.cut_off.marks", "level minimum"),
        ("No clock yet.", " ", "needs a reason"),
        ("reason", "dialect = \"opnai\"\nreason", "no dialect `opnai`"),
        ("[[known_failures]]", "[[known_failure]]", "unknown key"),
        ("[[known_failures]]", "[known_failures]", "double brackets"),
        ("reason", "format = 1\nreason", "top of the file"),
        ("ai.wire.members", "ai.wire.*", "by its whole id"),
        ("format = 1", "format = 2\nnewer = true", "upgrade wireproof"),
    ];
    for (from, to, says) in mistakes {
        with_list(&server, &LISTED.replace(from, to), &[]).exits(2).says("known.toml").says(says);
    }
    assert_eq!(server.take_journal().len(), 0);
}

#[test]
fn flags_that_cannot_apply_are_refused() {
    let mistakes: [(&[&str], &str); 9] = [
        (&["openai", "--extra-body", r#"{"seed":1,"max_tokens":9000}"#], "`max_tokens` in --extra-body"),
        (&["openai", "--extra-body", r#"{"stream":true}"#], "`stream` in --extra-body"),
        (&["opnai"], "did you mean `openai`"),
        (&["openai", "--upstream", "gemni", "--upstream-port", "9"], "did you mean `gemini`"),
        (&["openai", "--upstream", "gemini"], "--upstream-port"),
        (&["openai", "--rounds", "5"], "a server gets none"),
        (&["openai", "--only", "ai.stream.crlf"], "add `--upstream`"),
        (&["openai", "--only", "ai.key.hidden"], "judge a package"),
        (&["openai", "--extra-body", "[1]"], "isn't a JSON object"),
    ];
    for (words, says) in mistakes {
        conform("http://127.0.0.1:1", words).exits(2).says(says);
    }
    conform("127.0.0.1:1", &["openai"]).exits(2).says("plain base URL");
    Sandbox::new()
        .run(&["package", "conform", "openai", "ai", "--only", "ai.request.stop"])
        .exits(2)
        .says("endpoint conform");
}

#[test]
fn the_report_fits_its_schema_and_can_leave_out_the_host() {
    let (sandbox, server) = (Sandbox::new(), without_created());
    let run =
        conform_in(&sandbox, &server.origin(), &["openai", "--json", "--hide-host", "--junit", "out.xml"]).exits(1);
    let schema = serde_json::from_str(include_str!("../../schemas/report.schema.json")).unwrap();
    assert!(jsonschema::is_valid(&schema, &run.json()) && !run.stdout.contains("127.0.0.1"));
    assert_eq!(Report::parse("report", run.stdout.as_bytes()).unwrap().against, Against::Server);
    assert!(sandbox.read("out.xml").contains("name=\"against\" value=\"server\""));
    assert_eq!(Vec::from_iter(sandbox.files().into_keys()).len(), 1);
}

#[test]
fn every_remedy_for_an_endpoint_speaks_to_whoever_runs_it() {
    for check in catalogue().filter(|check| check.runs_against(Against::Server) || check.runs_against(Against::Gateway))
    {
        let remedy = check.endpoint_remedy.unwrap_or(check.remedy);
        let of_packages =
            ["map ", "mapping", "package", "adapter", "print ", "point `", "_when", "`{", "[ai.", "[wire."];
        assert!(!of_packages.iter().any(|word| remedy.contains(word)), "{}: {remedy}", check.id);
    }
    Sandbox::new().run(&["endpoint", "conform", "--explain", "ai.wire.order"]).exits(0).says("live, server, gateway");
}
