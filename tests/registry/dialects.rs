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
