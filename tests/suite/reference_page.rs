//! docs/checks.md is made from the catalogue. `WIREPROOF_BLESS=1` writes it again.

use wireproof::{Capability, Level};
use wireproof_suite::catalogue;

use crate::support::assert_current;

const HEAD: &str = "# Checks

<!-- Made from the catalogue in suite/src/checks/. CONTRIBUTING.md says how to write it again. -->

This page lists every [check](glossary.md#check) of [the suite](suite.md), by capability and level, with what it asserts and \
how to mend a failure. `wireproof package conform --explain ID` prints the same for one check.
";

fn page() -> String {
    let mut page = HEAD.to_owned();
    for (capability, level) in Capability::KNOWN.iter().flat_map(|own| Level::ALL.map(|level| (*own, level))) {
        page += &format!(
            "\n## `{capability}` at `{level}`\n\n| Id | Runs | What holds, and why | To mend it |\n|---|---|---|---|\n"
        );
        for check in catalogue().filter(|check| check.capability() == capability && check.level == level) {
            let in_adapter =
                check.adapter_remedy.map(|remedy| format!("; in an adapter, {remedy}")).unwrap_or_default();
            let in_endpoint =
                check.endpoint_remedy.map(|remedy| format!("; in an endpoint, {remedy}")).unwrap_or_default();
            page += &format!(
                "| `{}` | {} | {} | {}{in_adapter}{in_endpoint} |\n",
                check.id,
                check.kinds_of_run().join(", "),
                check.reason,
                check.remedy
            );
        }
    }
    page
}

#[test]
fn the_page_of_checks_is_current() {
    assert_current("docs/checks.md", &page());
}

#[test]
fn the_docs_name_only_checks_that_exist() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs")).unwrap() {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap_or_default();
        let areas: Vec<&str> =
            catalogue().filter_map(|check| check.id.rsplit_once('.')).map(|(area, _)| area).collect();
        let is_id =
            |code: &&str| code.rsplit_once('.').is_some_and(|(area, name)| areas.contains(&area) && name != "*");
        for id in text.split('`').filter(is_id) {
            assert!(catalogue().any(|check| check.id == id), "there is no check {id}");
        }
    }
}
