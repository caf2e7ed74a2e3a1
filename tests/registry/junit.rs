//! `package conform --junit`.

use super::*;

fn conform(sandbox: &Sandbox, package: &str, file: &str) -> Run {
    sandbox.run(&["package", "conform", package, "ai", "--level", "minimum", "--json", "--junit", file])
}

#[test]
fn the_file_has_every_check_in_the_report_s_state() {
    let sandbox = Sandbox::new();
    sandbox.copy_package("openai", "wrong", &[MISREADS_CUT_OFF, NO_DIALECT]);
    for (package, code) in [("anthropic", 0), ("./wrong", 1)] {
        let report = conform(&sandbox, package, "out/junit.xml").exits(code).json();
        let xml = sandbox.read("out/junit.xml");
        let (cases, checks) = (Vec::from_iter(xml.split("<testcase ").skip(1)), report["checks"].as_array().unwrap());
        assert_eq!(cases.len(), checks.len());
        for (case, check) in cases.iter().zip(checks) {
            assert!(case.starts_with(&format!("name={}", check["id"])), "{case}");
            assert_eq!(case.contains("<failure "), check["state"] == "failed", "{case}");
            assert_eq!(case.contains("remedy: "), check["state"] == "failed", "{case}");
            assert_eq!(case.contains("<skipped"), check["state"] == "skipped", "{case}");
        }
        assert!(xml.contains(&format!("failures=\"{}\"", report["summary"]["checks_failed"])));
    }
}

#[test]
fn text_stays_text_and_a_known_failure_is_skipped() {
    let mut report = conform(&Sandbox::new(), "openai", "junit.xml").json();
    report["package"] = json!("a\"<b>");
    report["checks"][0]["state"] = json!("failed");
    report["checks"][0]["detail"] = json!("]]></failure>\u{0}\u{1b}[2J\u{ffff}");
    report["checks"][1]["state"] = json!("failed");
    report["checks"][1]["known_failure"] = json!("not yet");
    let xml = wireproof_registry::junit(&serde_json::from_value(report).unwrap()).unwrap();
    assert_eq!(xml.matches("</failure>").count(), 1);
    assert!(!xml.contains("<b>") && !xml.contains(['\u{0}', '\u{1b}', '\u{ffff}']), "{xml}");
    assert!(xml.contains("<skipped message=\"known failure: not yet\""), "{xml}");
}

#[test]
fn a_run_without_a_report_replaces_an_earlier_pass_with_its_error() {
    let sandbox = Sandbox::new();
    conform(&sandbox, "openai", "junit.xml").exits(0);
    conform(&sandbox, "nowhere", "junit.xml").exits(2);
    let xml = sandbox.read("junit.xml");
    assert!(
        xml.contains("errors=\"1\"") && xml.contains("cli.package_arguments") && !xml.contains("ai.usage"),
        "{xml}"
    );
}

#[test]
fn a_file_that_cannot_be_written_fails_the_run_but_keeps_the_verdict() {
    let sandbox = Sandbox::new();
    sandbox.write("folder/file", "");
    assert_eq!(conform(&sandbox, "openai", "folder").exits(2).says("can't write folder").json()["conforms"], true);
}
