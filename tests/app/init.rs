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
    app.run(&["init", "--package", "openai"]).exits(2).says("already exists");
    assert_eq!(app.files(), before);
}
