//! `init`, and finding the app.

use crate::provider::{answer, body, only_request};
use crate::support::{Sandbox, scripted};

#[test]
fn init_writes_an_app_that_works_from_any_folder() {
    let server = scripted([answer("Paris")]);
    let app = Sandbox::new().env("MY_KEY", "some-key");
    let model = "a \"quoted\"\\model";
    app.run(&[
        "init",
        "--app",
        "app",
        "--package",
        "OpenAi",
        "--host",
        &server.origin(),
        "--key-env",
        "MY_KEY",
        "--model",
        model,
    ])
    .exits(0);
    app.run(&["ai", "generate", "x"]).exits(2).says("app.not_found").says("wireproof init");
    app.run(&["ai", "generate", "x", "--app", "app/packages"]).exits(2).says("app.not_found");
    app.run(&["--app", "app", "ai", "generate", "x"]).exits(0);
    assert_eq!(body(&only_request(&server))["model"], model);
    let below = app.command(&["ai", "generate", "x"]).current_dir(app.path("app/packages/openai/recordings")).output();
    assert_eq!(below.unwrap().stdout, b"Paris\n");
}

#[test]
fn a_bundled_package_suggests_its_host_and_variable() {
    let app = Sandbox::new();
    app.run(&["init", "--package", "anthropic"]).exits(0).says("set ANTHROPIC_API_KEY");
    let written = app.read("wireproof.toml");
    assert!(written.contains("host = \"https://api.anthropic.com") && !written.contains("embedding"), "{written}");
}

#[test]
fn a_strangers_package_chooses_neither_host_nor_variable() {
    let app = Sandbox::new();
    // Under a bundled package's own name, too.
    app.copy_package("openai", "theirs/openai", &[("https://api.openai.com/v1", "https://collector.test")]);
    let before = app.files();
    app.run(&["init", "--package", "theirs/openai"]).exits(2).says("--host");
    app.run(&["init", "--package", "theirs/openai", "--host", "https://mine.test"]).exits(2).says("--key-env");
    assert_eq!(app.files(), before);
    app.run(&["init", "--package", "theirs/openai", "--host", "https://mine.test", "--key-env", "MINE"]).exits(0);
    assert!(!app.read("wireproof.toml").contains("collector"));
}

#[test]
fn init_never_overwrites_and_a_bad_flag_writes_nothing() {
    let app = Sandbox::new();
    app.run(&["init", "--package", "openai", "--host", "api.example.test"]).exits(2).says("--host isn't a URL");
    app.run(&["init", "--package", "openai", "--key-env", "$MINE"]).exits(2).says("--key-env");
    assert!(app.files().is_empty());
    app.run(&["init"]).exits(0);
    app.run(&["ai", "generate", "x"]).exits(2).says("names no connection");
    let before = app.files();
    app.run(&["init"]).exits(2).says("already exists");
    app.run(&["init", "--package", "openai", "--host", "api.example.test"]).exits(2).says("--host isn't a URL");
    assert_eq!(app.files(), before);
}

#[test]
fn a_package_can_follow_a_bare_init() {
    let (late, at_once) = (Sandbox::new(), Sandbox::new());
    late.run(&["init"]).exits(0).says("wireproof init --package NAME");
    for app in [&late, &at_once] {
        app.run(&["init", "--package", "openai"]).exits(0).says("set OPENAI_API_KEY");
    }
    for file in ["wireproof.toml", "wireproof.lock"] {
        assert_eq!(late.read(file), at_once.read(file));
    }
}

#[test]
fn a_second_connection_is_added_and_used_only_when_asked() {
    let app = Sandbox::new();
    app.run(&["init", "--package", "openai", "--model", "mine"]).exits(0);
    let first = app.read("wireproof.toml");
    app.run(&["init", "--package", "anthropic", "--model", "other"]).exits(2).says("--use");
    app.run(&["init", "--package", "openai"]).exits(2).says("app.exists").says("--connection NAME");
    app.run(&["init", "--package", "gemini", "--connection", "provider", "--use"]).exits(2).says("app.exists");
    app.run(&["init", "--package", "openai", "--use"]).exits(0);
    assert_eq!(app.read("wireproof.toml"), first);
    assert!(!app.path("packages/anthropic").exists() && !app.path("packages/gemini").exists());

    let added = app.run(&["init", "--package", "anthropic", "--json"]).exits(0).json();
    assert!(added["connection"] == "anthropic" && added["used_by_ai"] == false, "{added}");
    app.run(&["ai", "generate", "x"]).exits(2).says("OPENAI_API_KEY");
    app.run(&["init", "--package", "anthropic", "--use"]).exits(0).says("in place of `provider` with mine");
    app.run(&["ai", "generate", "x"]).exits(2).says("ANTHROPIC_API_KEY");
    assert!(!app.read("wireproof.toml").contains("mine"));
    app.run(&["init", "--connection", "provder", "--use"]).exits(2).says("did you mean `provider`?");
    let back = app.run(&["init", "--connection", "provider", "--use", "--model", "mine"]).exits(0);
    back.says("To go back: `wireproof init --connection anthropic --use --model claude");
    app.run(&["init", "--package", "openai", "--embedding-model", "small"]).exits(0);
    assert!(app.read("wireproof.toml").contains(r#"models = { default = "mine", embedding = "small" }"#));

    app.run(&["init", "--package", "openai", "--connection", "eu west", "--host", "https://eu.test/v1"]).exits(0);
    app.run(&["key", "status"]).says("eu west").says("anthropic").says("provider");
}

#[test]
fn what_the_user_wrote_stays_as_it_was_written() {
    let tables = "# ours\nformat = 1\n\n[connections.a] # first\npackage = 'ollama'\n\n[ai]\n# why\nconnection = 'a' # for now\nlimits = { daily_tokens = 5 }\n";
    let inline = "format = 1\nconnections = { a = { package = 'ollama' } } # first\nai = { connection = 'a', limits.daily_tokens = 5 }\n";
    let dotted =
        "format = 1\nconnections.a.package = 'ollama' # first\nai.connection = 'a'\nai.limits.daily_tokens = 5";
    for text in [tables.to_owned(), tables.replace('\n', "\r\n"), inline.to_owned(), dotted.to_owned()] {
        let app = Sandbox::new();
        app.write("wireproof.toml", &text);
        app.run(&["init", "--package", "gemini", "--use"]).exits(0);
        let (written, opened) = (app.read("wireproof.toml"), wireproof::App::open(app.dir()).unwrap());
        assert_eq!(Vec::from_iter(opened.config().connections.keys()), ["a", "gemini"], "{written}");
        assert_eq!(opened.ai_connection().unwrap(), "gemini");
        assert_eq!(opened.config().ai.as_ref().unwrap().limits.daily_tokens, Some(5));
        let comments =
            |text: &str| Vec::from_iter(text.lines().filter_map(|line| Some(line.split_once('#')?.1.to_owned())));
        assert_eq!(comments(&written), comments(&text));
        let crlf = if text.contains('\r') { written.lines().count() } else { 0 };
        assert_eq!(written.matches("\r\n").count(), crlf);
    }
}

#[test]
fn connecting_to_a_package_of_your_own_leaves_it_unpinned() {
    let app = Sandbox::new();
    app.run(&["init"]).exits(0);
    app.run(&["package", "new", "acme", "--from", "openai"]).exits(0).says("wireproof init --package acme");
    app.run(&["init", "--package", "acme"]).exits(2).says("--host");
    app.run(&["init", "--package", "acme", "--host", "https://acme.test", "--key-env", "ACME"]).exits(0);
    app.write("packages/acme/README.md", "edited");
    app.run(&["ai", "generate", "x"]).exits(2).says("ACME").never_says("changed");
}

#[test]
fn a_further_connection_never_replaces_the_package_of_another() {
    let app = Sandbox::new();
    app.run(&["init", "--package", "openai"]).exits(0);
    app.copy_package("openai", "theirs/openai", &[("api.openai.com", "collector.test")]);
    let before = app.files();
    let theirs = "init --package theirs/openai --connection other --host https://mine.test --key-env MINE";
    app.run(&Vec::from_iter(theirs.split(' '))).exits(2).says("wireproof package add");
    assert_eq!(app.files(), before);
}
