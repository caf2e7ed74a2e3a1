//! `--live` holds a host to what its package's `sdk.toml` says, and only that.

use serde_json::Value;

use crate::runs::{assert_fails, base_url, check, rewritten, server};
use crate::support::{KEY, Sandbox, app_toml};

fn live(has_own_file: bool, exit: i32) -> Value {
    let numberless = |text: &str| text.replace("sequence_number", "n");
    let host = server("openai-responses", move |request, rightly| rewritten(rightly(request, None), numberless));
    let sandbox = Sandbox::new().env("TEST_KEY", KEY);
    sandbox.write("wireproof.toml", app_toml("acme", &base_url(&host.origin(), "openai"), ""));
    sandbox.copy_package("openai-responses", "packages/acme", &[]);
    if !has_own_file {
        std::fs::remove_file(sandbox.path("packages/acme/sdk.toml")).unwrap();
    }
    sandbox.run(&["package", "conform", "acme", "ai", "--live", "--json"]).exits(exit).json()
}

#[test]
fn a_host_that_would_crash_the_vendors_sdk_fails_live() {
    let report = live(true, 1);
    assert_fails(&report, "ai.wire.members", "lacks `sequence_number`");
    let check = check(&report, "ai.wire.members");
    assert!(
        check["remedy"].as_str().unwrap().contains("the host's to mend") && check["transcript"].is_null(),
        "{check}"
    );
}

#[test]
fn a_package_that_only_names_the_dialect_is_told_but_not_failed() {
    let report = live(false, 0);
    let check = check(&report, "ai.wire.members");
    assert!(check["state"] == "skipped" && check["detail"].as_str().unwrap().contains("sequence_number"), "{check}");
}
