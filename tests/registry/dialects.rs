//! Strangers' wires in a registry.

use super::*;

fn naming(sandbox: &Sandbox, folder: &str, dialect: &str) {
    sandbox.copy_package("quill", folder, &[("[provider]", &format!("dialect = \"{dialect}\"\n[provider]"))]);
}

#[test]
fn a_dialect_is_a_neighbour_and_never_a_folder_outside() {
    let sandbox = Sandbox::new();
    sandbox.copy_package("quill", "all/quill", &[]);
    sandbox.copy_package("quill", "private", &[]);
    naming(&sandbox, "all/by-name", "quill");
    naming(&sandbox, "all/by-path", "../quill");
    naming(&sandbox, "all/prying", "../../private");
    build(&sandbox, &[]);
    for name in ["by-name", "by-path"] {
        let listed = entry(&sandbox, name);
        assert_eq!((&listed["status"], &listed["dialect"]), (&json!("conforms"), &json!("quill")));
        assert_eq!(listed["dialect_digest"], entry(&sandbox, "quill")["digest"]);
    }
    let prying = entry(&sandbox, "prying");
    assert!(prying["status"] != "conforms" && prying.to_string().contains("within the registry's folder"), "{prying}");
}

#[test]
fn the_index_the_badge_and_the_page_say_what_a_wire_lacks() {
    let sandbox = Sandbox::new();
    sandbox.copy_package("drip", "all/drip", &[("Nothing is counted.", "Nothing <b>counts</b>.")]);
    build(&sandbox, &[]).exits(0);
    assert_eq!(entry(&sandbox, "drip")["capabilities"][0]["lacks"][3]["what"], "usage");
    assert!(sandbox.read("site/badges/drip.svg").contains("no cut-off mark, no usage"));
    let page = sandbox.read("site/packages/drip.html");
    assert!(page.contains("Nothing &") && !page.contains("<b>counts"));
}

#[test]
fn an_adapter_s_further_dialects_are_listed_and_held_to_the_same_rules() {
    let sandbox = Sandbox::new();
    sandbox.copy_package("quill", "private", &[]);
    let with = |dialects: &str| format!("{}dialects = {dialects}\n", adapter(&["no-such-program"]));
    sandbox.write("all/code/package.toml", with(r#"["gemini", "ollama"]"#));
    sandbox.write("all/prying/package.toml", with(r#"["../../private"]"#));
    build(&sandbox, &[]).exits(0);
    let others = entry(&sandbox, "code")["other_dialects"].clone();
    let said = |other: &Value| {
        json!([other["dialect"], other["capabilities"][0]["status"], other["capabilities"][0]["evidence"]["basis"]])
    };
    let said = Value::from_iter(others.as_array().unwrap().iter().map(said));
    assert_eq!(said, json!([["gemini", "not_run", "authored"], ["ollama", "not_run", "recorded"]]));
    assert!(entry(&sandbox, "prying")["problem"].as_str().unwrap().contains("within the registry's folder"));
}
