//! The scratch app: what `--keep-scratch` leaves, and that nothing is left without it.

use serde_json::json;
use wireproof::{App, Files, shelf};
use wireproof_stand_in::{Failure, Script};

use crate::copy::Copy;
use crate::live::provider;
use crate::support::{KEY, Run, Sandbox, files_below};

fn keep(sandbox: &Sandbox, package: &str, flags: &[&str]) -> Run {
    sandbox.run(&[&["package", "conform", package, "ai", "--keep-scratch", "kept"], flags].concat())
}

/// The input, output and cached tokens of all calls in the kept app's ledger.
fn tokens(sandbox: &Sandbox) -> [u64; 3] {
    let rows = App::open(sandbox.path("kept")).unwrap().spending(2).unwrap().rows;
    rows.iter().fold([0; 3], |sum, row| [sum[0] + row.input, sum[1] + row.output, sum[2] + row.cached])
}

#[track_caller]
fn assert_no_file_holds(sandbox: &Sandbox, key: &str) {
    for (path, bytes) in files_below(&sandbox.path("kept")) {
        assert!(!String::from_utf8_lossy(&bytes).contains(key), "{}", path.display());
    }
}

#[test]
fn a_kept_app_holds_the_copy_the_actions_and_the_counts_and_no_key() {
    let sandbox = Sandbox::new();
    let plain = sandbox.run(&["package", "conform", "openai", "ai", "--json"]).exits(0);
    assert!(sandbox.files().is_empty() && std::fs::read_dir(sandbox.temp_dir()).unwrap().next().is_none());
    let kept = keep(&sandbox, "openai", &["--json"]).exits(0).says("Kept the scratch app in kept");
    assert_eq!(kept.stdout, plain.stdout);

    let copy = Files::read(&sandbox.path("kept/packages/openai")).unwrap();
    assert_eq!(&copy, shelf().find("openai").unwrap().unwrap().files());
    assert!(sandbox.read("kept/wireproof.lock").contains(plain.json()["digest"].as_str().unwrap()));
    assert!(sandbox.read("kept/actions/conformance.toml").contains("[actions.typed_answer]"));
    let ledger = rusqlite::Connection::open(sandbox.path("kept/.wireproof/ledger.sqlite")).unwrap();
    let query = "SELECT operation FROM ai_usage WHERE input = 12 AND output = 7 AND cached = 3";
    assert_eq!(ledger.query_row(query, [], |row| row.get::<_, String>(0)).unwrap(), "generate");
    sandbox.run(&["--app", "kept", "ai", "usage"]).exits(0).says("provider");
    assert_no_file_holds(&sandbox, "c4n4ry");
}

#[test]
fn an_edit_to_the_copy_breaks_its_pin() {
    let sandbox = Sandbox::new();
    keep(&sandbox, "openai", &["--level", "minimum"]).exits(0);
    let conform = ["--app", "kept", "package", "conform", "openai", "ai", "--level", "minimum"];
    sandbox.run(&conform).exits(0);
    sandbox.edit("kept/packages/openai/package.toml", "1.0.0", "1.0.1");
    sandbox.run(&conform).exits(2).says("app.package_changed");
    sandbox.run(&["--app", "kept", "ai", "generate", "Hello"]).exits(2).says("app.package_changed");
}

#[test]
fn a_live_run_keeps_its_counts_and_no_key_even_without_a_verdict() {
    let server = provider("openai", |script, _| script);
    let sandbox = Sandbox::app("openai", &server.origin(), "");
    let spent = keep(&sandbox, "openai", &["--live", "--json"]).exits(0).json()["tokens"].clone();
    let [input, output, cached] = tokens(&sandbox);
    assert_eq!(spent, json!({ "input": input, "output": output, "cached": cached }));
    assert!(input > 0 && sandbox.read("kept/wireproof.toml").contains("some-model"));
    assert_no_file_holds(&sandbox, KEY);

    let server = provider("openai", |_, _| Script::error(Failure::new(401, format!("{KEY} is wrong"))));
    let sandbox = Sandbox::app("openai", &server.origin(), "");
    keep(&sandbox, "openai", &["--live"]).exits(2).says("the scratch app is in kept");
    assert_no_file_holds(&sandbox, KEY);
}

#[test]
fn a_key_in_the_package_or_a_models_name_is_never_kept() {
    const SHAPELESS: &str = "correct horse battery";
    let server = provider("openai", |script, _| script);
    let sandbox = Sandbox::app("openai", &server.origin(), "").env("TEST_KEY", SHAPELESS);
    sandbox.edit("wireproof.toml", "some-embedder", SHAPELESS);
    keep(&sandbox, "openai", &["--live"]).exits(2).says("a model's name is a key").never_says(SHAPELESS);
    sandbox.write("packages/openai/notes.txt", SHAPELESS);
    sandbox.run(&["package", "add", "packages/openai"]).exits(0);
    keep(&sandbox, "openai", &["--live"]).exits(2).says("notes.txt holds the connection's key").never_says(SHAPELESS);

    let shaped = format!("sk-proj-{}", "aB3xK9mQ7zL2".repeat(4));
    sandbox.copy_package("openai", "acme", &[]);
    sandbox.write("acme/run.sh", format!("ACME_API_KEY={shaped}"));
    keep(&sandbox, "./acme", &[]).exits(2).says("run.sh holds what looks like a secret").never_says(&shaped);
    sandbox.write("acme/.env", format!("ACME_API_KEY={SHAPELESS}"));
    keep(&sandbox, "./acme", &[]).exits(2).says("the kind of file that holds keys").never_says(SHAPELESS);
    assert!(!sandbox.path("kept").exists() && server.take_journal().is_empty());
}

#[test]
fn nothing_of_the_users_is_written_over() {
    let sandbox = Sandbox::new();
    sandbox.copy_package("openai", "acme", &[]);
    sandbox.write("app/wireproof.toml", "format = 1");
    sandbox.write("file", "mine");
    let before = sandbox.files();
    let refusals = [
        ("app", "isn't an empty folder"),
        ("file", "isn't an empty folder"),
        ("acme/../app", "isn't an empty folder"),
        ("acme/a/b", "inside the package"),
        ("app/../acme/new", "inside the package"),
        ("new/..", "has `..` after"),
        ("new/../acme/new", "has `..` after"),
    ];
    for (dir, says) in refusals {
        let run = sandbox.run(&["package", "conform", "./acme", "ai", "--keep-scratch", dir]);
        run.exits(2).says(says).never_says("the scratch app is in");
    }
    assert!(before == sandbox.files() && !sandbox.path("new").exists());
    std::fs::create_dir(sandbox.path("kept")).unwrap();
    keep(&sandbox, "./acme", &["--level", "minimum"]).exits(0);
}

#[tokio::test]
async fn the_calls_are_those_of_the_templates_actions() {
    const ACTIONS: &str = "actions/conformance.toml";
    let copy = Copy::of("openai");
    let report = copy.run_with(|options| assert!(options.template.remove(ACTIONS))).await;
    assert!(report.conforms);
    let without_schema = |options: &mut wireproof_suite::Options| {
        let actions = String::from_utf8_lossy(options.template.get(ACTIONS).unwrap()).replace("schema_file", "# ");
        options.template.insert(ACTIONS, actions);
    };
    let report = copy.run_with(without_schema).await;
    assert_eq!(Vec::from_iter(report.failures().map(|check| &check.id)), ["ai.typed_answer.schema_sent"]);
}

#[cfg(unix)]
#[test]
fn the_commands_of_the_kept_readme_repeat_each_case() {
    let sandbox = Sandbox::new();
    let told = sandbox.run(&["package", "conform", "anthropic", "ai", "--keep-scratch=-it's here"]).exits(0).stderr;
    let shell = |script: &str| -> Run {
        let bin = std::path::Path::new(crate::support::BINARY).parent().unwrap();
        let mut shell = std::process::Command::new("/bin/sh");
        shell.args(["-c", script]).current_dir(sandbox.dir()).env_clear().env("PATH", bin).output().unwrap().into()
    };
    assert_eq!(
        shell(told.split_once('\n').unwrap().1).exits(0).json()["usage"],
        json!({ "input": 12, "output": 7, "cached": 3 })
    );

    keep(&sandbox, "openai", &["--level", "minimum"]).exits(0);
    let readme = sandbox.read("kept/README.md");
    let commands: Vec<&str> = readme.lines().filter(|line| line.starts_with("wireproof serve")).collect();
    let ends =
        [(0, "Paris"), (1, "refused"), (1, "limit"), (0, "Hello from wireproof."), (0, "[0."), (0, "\"cached\":3")];
    assert_eq!(commands.len(), ends.len());
    for (command, (exit, says)) in commands.into_iter().zip(ends) {
        shell(&format!("cd kept; export WIREPROOF_KEY=any; {command}")).exits(exit).says(says);
    }
}

#[cfg(unix)]
#[tokio::test]
async fn an_adapter_runs_beside_its_dependencies_which_are_not_copied() {
    let sandbox = Sandbox::new();
    let manifest = "format = 1\nname = \"Acme\"\nversion = \"1.0.0\"\nfills = [\"ai\"]\ndialect = \"openai\"\n\
                    [adapter]\ncommand = [\"sh\", \"node_modules/main.sh\"]\noperations = [\"generate\"]";
    sandbox.write("acme/package.toml", manifest);
    sandbox.write("acme/node_modules/main.sh", r#"echo '{"ready":1,"library":"found","version":"1"}'; read -r call"#);
    let report = keep(&sandbox, "./acme", &["--only", "ai.usage.counts", "--json"]).exits(1).json();
    assert_eq!(report["library"]["name"], "found");
    assert_eq!(files_below(&sandbox.path("kept/packages")).len(), 1);

    let config = "format = 1\nconnections.provider = { package = \"acme\", host = \"http://127.0.0.1:1\" }\nai.connection = \"provider\"";
    let package = wireproof::Package::open(sandbox.path("acme")).unwrap();
    let ai = App::scratch(sandbox.path("by-a-program"), config, &package).unwrap().ai().unwrap();
    ai.start().await.unwrap();
}
