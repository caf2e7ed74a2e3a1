//! Keys in the OS keychain. Only on Linux can a test be kept away from the developer's own.

#![cfg(target_os = "linux")]

use crate::provider::{answer, connected, only_request};
use crate::support::KEY;

#[test]
fn without_a_keychain_the_environment_is_named() {
    let (app, server) = connected("", [answer("Paris")]);
    app.run(&["key", "status"]).exits(0).says("No OS keychain").says("the variable TEST_KEY  set").never_says(KEY);
    app.edit("wireproof.toml", "env = \"TEST_KEY\"", "keyring = \"work\"");
    for args in [&["key", "set"][..], &["key", "remove"], &["key", "status", "work"], &["ai", "generate", "x"]] {
        app.run_with_stdin(args, KEY)
            .exits(2)
            .says("error[key.no_keychain]")
            .says("credential = { env =")
            .never_says(KEY);
    }
    assert_eq!(app.run(&["key", "status", "--json"]).exits(1).json()["keychain"], false);
    assert!(server.take_journal().is_empty());
}

#[test]
#[ignore = "needs a throwaway Secret Service: run scripts/keychain-test.sh"]
fn a_key_is_stored_used_and_removed_in_a_real_secret_service() {
    let bus = std::env::var("WIREPROOF_TEST_BUS").unwrap_or_else(|_| panic!("run scripts/keychain-test.sh"));
    let (app, server) = connected("", [answer("Paris")]);
    let app = app.env("DBUS_SESSION_BUS_ADDRESS", bus).env("TEST_KEY", "");
    app.edit("wireproof.toml", "env = \"TEST_KEY\"", "keyring = \"work\"");
    app.run(&["ai", "generate", "x"]).exits(2).says("wireproof key set work");
    app.run_with_stdin(&["key", "set", "work"], "\n").exits(2).says("nothing was stored");
    app.run(&["key", "status", "work"]).exits(1).says("has no key");

    app.run_with_stdin(&["key", "set", "work"], "an-older-key").exits(0);
    app.run_with_stdin(&["key", "set", "-vv"], &format!("{KEY}\r\n")).exits(0).never_says(KEY);
    let status = app.run(&["key", "status", "--json"]).exits(0).never_says(KEY).json();
    assert!(status["keychain"] == true && status["keys"][0]["set"] == true, "{status}");
    app.run(&["ai", "generate", "x", "-vv"]).exits(0).never_says(KEY);
    assert_eq!(only_request(&server).header("authorization"), Some(&*format!("Bearer {KEY}")));
    assert!(app.files().values().all(|bytes| !String::from_utf8_lossy(bytes).contains(KEY)));

    app.run(&["key", "remove", "work"]).exits(0).says("Removed");
    app.run(&["key", "remove", "work"]).exits(0).says("There was no key");
    app.run(&["ai", "generate", "x"]).exits(2).says("there is no key");
}
