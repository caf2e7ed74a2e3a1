//! `tools` and `media` in the registry, the doctor and JUnit.

use super::*;

fn verdicts(entry: &Value, member: &str) -> Value {
    entry["capabilities"].as_array().unwrap().iter().map(|verdict| verdict[member].clone()).collect()
}

#[test]
fn each_capability_has_a_verdict_and_the_released_members_stay_those_of_ai() {
    let sandbox = Sandbox::new();
    sandbox.copy_package("openai", "all/wrong", &[SENDS_NO_RESULT_ID]);
    sandbox.copy_package("openai", "all/plain", &[ONLY_AI]);
    sandbox.write("all/code/package.toml", adapter(&["no-such-program"]).replace(r#"["ai"]"#, r#"["ai", "tools"]"#));
    build(&sandbox, &["--require", "minimum"]).exits(1).says("wrong: tools: it doesn't conform").says("wrong: tools.");

    let wrong = entry(&sandbox, "wrong");
    assert_eq!(verdicts(&wrong, "capability"), json!(["ai", "tools", "media"]));
    assert_eq!(verdicts(&wrong, "status"), json!(["conforms", "fails", "conforms"]));
    assert_eq!(verdicts(&wrong, "verified_level"), json!(["minimum", null, "minimum"]));
    assert_eq!(wrong["unmet"], json!(["tools: it doesn't conform"]));
    for (member, value) in
        wrong["capabilities"][0].as_object().unwrap().iter().filter(|(name, _)| *name != "capability")
    {
        assert_eq!(wrong[member], *value, "{member}");
    }
    let alone = sandbox.run(&["package", "conform", "all/wrong", "media", "--level", "minimum", "--json"]).json();
    assert_eq!(read_json(&sandbox, &format!("site/{}", wrong["capabilities"][2]["report"].as_str().unwrap())), alone);

    assert!(sandbox.read("site/index.html").contains(r#"data-capability="tools" data-status="fails""#));
    assert!(sandbox.read("site/badges/wrong.svg").contains("t conform; media minimum"));
    let page = sandbox.read("site/packages/wrong.html");
    assert!(page.contains("<summary><code>tools.") && page.contains("media.image.bytes"));

    assert_eq!(verdicts(&entry(&sandbox, "plain"), "capability"), json!(["ai"]));
    assert_eq!(verdicts(&entry(&sandbox, "code"), "status"), json!(["not_run", "not_run"]));
    assert_eq!(entry(&sandbox, "code")["unmet"], json!(["it was not run"]));
}

#[test]
fn each_capability_is_run_at_its_own_level_and_the_gate_asks_it_of_all() {
    let sandbox = Sandbox::new();
    let levels = "level = \"standard\"\nlevels = { media = \"minimum\" }";
    sandbox.copy_package("ollama", "all/acme", &[("level = \"strict\"", levels)]);
    sandbox.run(&["registry", "build", "all", "--out", "site", "--require", "standard"]).exits(1);
    let listed = entry(&sandbox, "acme");
    assert_eq!(verdicts(&listed, "verified_level"), json!(["standard", "standard", "minimum"]));
    assert_eq!(listed["unmet"], json!(["media: standard is required, and it was run at minimum"]));
}

#[test]
fn a_live_report_is_a_claim_for_its_own_capability_whatever_its_file_is_called() {
    let sandbox = Sandbox::new();
    sandbox.copy_package("ollama", "all/acme", &[]);
    save_live_claim_on(&sandbox, "all/acme", "tools", "live");
    save_live_claim_on(&sandbox, "all/acme", "media", "other");
    edit_json(&sandbox, "all/acme/conformance/other.json", |report| report["capability"] = json!("audio"));
    build(&sandbox, &[]).exits(0);
    let listed = entry(&sandbox, "acme");
    let claims = verdicts(&listed, "live_claims");
    let counts: Vec<_> = claims.as_array().unwrap().iter().map(|claims| claims.as_array().unwrap().len()).collect();
    assert_eq!((counts, &listed["live_claims"]), (vec![0, 1, 0], &json!([])));
    let page = sandbox.read("site/packages/acme.html");
    assert!(page.contains("tools conforms at minimum") && page.contains("a report on <code>audio</code>"), "{page}");
}

#[test]
fn the_doctor_runs_each_capability_and_names_it_in_its_advice() {
    let sandbox = Sandbox::new();
    sandbox.copy_package("openai", ".", &[SENDS_NO_RESULT_ID]);
    save_live_claim_on(&sandbox, ".", "media", "media-live");
    sandbox.write("README.md", "changed");
    sandbox
        .run(&["doctor"])
        .exits(1)
        .says("ai conforms at minimum")
        .says("media conforms at minimum")
        .says("doesn't conform to `tools` at minimum")
        .says("package conform . tools`")
        .says("package conform . media --live --save");
}

#[test]
fn junit_classes_name_the_capability() {
    let sandbox = Sandbox::new();
    let conform =
        |package| sandbox.run(&["package", "conform", package, "tools", "--level", "minimum", "--junit", "out.xml"]);
    conform("ollama").exits(0);
    let xml = sandbox.read("out.xml");
    assert!(
        xml.contains("<testsuite name=\"ollama tools\"") && xml.contains("classname=\"ollama.tools.call\""),
        "{xml}"
    );
    conform("nowhere").exits(2);
    assert!(sandbox.read("out.xml").contains("classname=\"nowhere.tools\""));
}
