//! `package add`, `list` and `show`, and the lock.

use crate::provider::{answer, connected};
use crate::support::{Run, Sandbox};

const MANIFEST: &str = "packages/openai/package.toml";

fn empty_app() -> Sandbox {
    let app = Sandbox::new();
    app.run(&["init"]).exits(0);
    app
}

#[test]
fn every_spelling_finds_the_package_in_an_app_and_outside_one() {
    let (outside, (inside, _server)) = (Sandbox::new(), connected("", [answer("Paris")]));
    let original = inside.read("wireproof.toml");
    for spelling in ["openai", "OpenAi", "OPENAI", "openai@1.0.0", "OpenAi@1.0.0"] {
        for (sandbox, source) in [(&outside, "bundled"), (&inside, "pinned")] {
            let shown = sandbox.run(&["package", "show", spelling, "--json"]).exits(0).json();
            assert_eq!((shown["package"].as_str(), shown["source"].as_str()), (Some("openai"), Some(source)));
        }
        assert_eq!(inside.run(&["package", "add", spelling, "--json"]).exits(0).json()["changed"], false);
        inside.write("wireproof.toml", original.replace("\"openai\"", &format!("\"{spelling}\"")));
        inside.run(&["ai", "generate", "x"]).exits(0);
    }
    let here = inside.command(&["package", "show", "."]).current_dir(inside.path("packages/openai")).output().unwrap();
    Run::from(here).exits(0).says("openai 1.0.0");
}

#[test]
fn a_name_in_code_may_differ_from_the_folders() {
    let app = empty_app();
    app.copy_package("openai", "elsewhere/my-wire", &[("\"OpenAi\"", "\"Acme\"")]);
    app.run(&["package", "add", "elsewhere/my-wire/"]).exits(0);
    app.run(&["package", "show", "ACME"]).exits(0).says("my-wire 1.0.0");
    app.write("packages/my-wire/README.md", "changed");
    app.run(&["package", "show", "ACME"]).exits(2).says("has changed");
    app.run(&["package", "show", "gemini"]).exits(0);
}

#[test]
fn a_wrong_name_gets_the_nearest_right_one() {
    let sandbox = Sandbox::new();
    sandbox.copy_package("openai", "acme", &[]);
    for (spelling, remedy) in [
        ("opnai", "did you mean `openai`?"),
        ("openai@9.0.0", "at version 1.0.0"),
        ("acme", "`./acme`"),
        ("./none", "no package.toml"),
    ] {
        sandbox.run(&["package", "show", spelling]).exits(2).says("error[cli.package_arguments]").says(remedy);
    }
}

#[test]
fn a_changed_copy_is_refused_and_restoring_it_loses_nothing() {
    let (app, server) = connected("", [answer("Paris")]);
    app.write("packages/openai/conformance/live.json", "{}");
    app.edit(MANIFEST, "[provider]", "[provider] my edit");
    app.run(&["ai", "generate", "x"]).exits(2).says("app.package_changed").says("`wireproof package add openai`");
    app.run(&["package", "list"]).exits(0).says("it has changed");
    assert!(server.take_journal().is_empty());

    let added = app.run(&["package", "add", "openai", "--json"]).exits(0).json();
    assert!(app.read(&format!("{}/package.toml", added["set_aside"].as_str().unwrap())).contains("my edit"));
    assert_eq!(app.read("packages/openai/conformance/live.json"), "{}");
    app.run(&["ai", "generate", "x"]).exits(0);
}

#[test]
fn a_change_is_kept_by_adding_its_path() {
    let (app, _server) = connected("", [answer("Paris")]);
    app.edit(MANIFEST, "[provider]", "[provider] # my edit");
    app.run(&["package", "add", "packages/openai"]).exits(0);
    app.run(&["ai", "generate", "x"]).exits(0);
    assert!(app.read(MANIFEST).contains("my edit"));
}

#[test]
fn an_authors_own_package_is_unpinned_and_never_replaced() {
    let app = empty_app();
    app.copy_package("openai", "packages/openai", &[("[provider]", "[provider] # mine")]);
    assert_eq!(app.run(&["package", "list", "--json"]).json()["packages"][0]["source"], "own");
    app.run(&["package", "add", "openai"]).exits(2).says("your own package");
    assert!(app.read(MANIFEST).contains("# mine"));
}

#[test]
fn a_broken_or_oversized_package_changes_nothing() {
    let app = empty_app();
    app.copy_package("openai", "broken", &[("fills", "filsl")]);
    app.copy_package("openai", "large", &[]);
    (0..2000).for_each(|number| app.write(&format!("large/{number}"), ""));
    let before = app.files();
    app.run(&["package", "add", "./broken"]).exits(2).says("did you mean `fills`?");
    app.run(&["package", "add", "./large"]).exits(2).says("000 files");
    assert!(app.files() == before);
}

#[test]
fn a_lock_that_cannot_be_read_is_never_rewritten() {
    let app = empty_app();
    let escaping = "format = 1\n[packages.\"../x\"]\nversion = \"1.0.0\"\ndigest = \"sha256:0\"\n";
    for (lock, said) in
        [("format = 3\n", "upgrade wireproof"), ("<<<<<<< HEAD\n", "version control"), (escaping, "`../x`")]
    {
        app.write("wireproof.lock", lock);
        app.run(&["package", "add", "openai"]).exits(2).says("error[app.lock]").says(said);
        assert_eq!(app.read("wireproof.lock"), lock);
    }
}

#[test]
fn a_pinned_package_that_is_gone_does_not_fall_back_to_the_bundled_one() {
    let (app, _server) = connected("", [answer("Paris")]);
    std::fs::remove_dir_all(app.path("packages/openai")).unwrap();
    app.run(&["package", "show", "openai"]).exits(2).says("its folder is gone");
    app.run(&["package", "add", "openai"]).exits(0);
    app.run(&["ai", "generate", "x"]).exits(0);
}

#[test]
fn commands_at_once_lose_no_pin() {
    let (app, shelf) = (empty_app(), wireproof::shelf());
    let names = || shelf.names().chain(shelf.names());
    let running: Vec<_> = names().map(|name| app.command(&["package", "add", name]).spawn().unwrap()).collect();
    running.into_iter().for_each(|child| drop(Run::from(child.wait_with_output().unwrap()).exits(0)));
    let listed = app.run(&["package", "list", "--json"]).exits(0).never_says("\"error\"").json();
    let pinned = listed["packages"].as_array().unwrap().iter().filter(|package| package["source"] == "pinned");
    assert_eq!(pinned.count(), shelf.names().count());
}

#[test]
fn a_place_that_multiplies_its_matches_is_refused_with_the_limit() {
    let (sandbox, place) = (Sandbox::new(), format!("${}", "[*,*,*,*]".repeat(4)));
    sandbox.copy_package("openai", "acme", &[("holds = \"$.error\"", &format!("holds = \"{place}\""))]);
    sandbox.run(&["package", "show", "./acme"]).exits(2).says("multiply to at most 64").says("package.toml:");
    sandbox.run(&["serve", "--replay", ".", "--ignore", &place]).exits(2).says("multiply to at most 64");
}
