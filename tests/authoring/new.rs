use serde_json::{Value, json};
use wireproof_mapping::Package;

use crate::support::Sandbox;

#[test]
fn a_starter_loads_and_says_what_comes_next() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&["package", "new", "acme-ai"])
        .exits(0)
        .says("wireproof init --package")
        .says("wireproof package record");
    let package = Package::open(sandbox.path("acme-ai")).unwrap();
    assert_eq!(package.manifest().name, "AcmeAi");
    assert_eq!(package.manifest().provider.credential.env.as_deref(), Some("ACME_AI_API_KEY"));
    sandbox.run(&["package", "conform", "./acme-ai", "ai"]).exits(1).says("wireproof package record");
}

#[test]
fn inside_an_app_it_goes_to_packages_unpinned() {
    let sandbox = Sandbox::new();
    sandbox.run(&["init"]).exits(0);
    sandbox.write("deep/file", "");
    let output = sandbox.command(&["package", "new", "acme"]).current_dir(sandbox.path("deep")).output().unwrap();
    assert!(output.status.success());
    assert!(sandbox.path("packages/acme/package.toml").exists());
    assert!(!sandbox.path("wireproof.lock").exists());
}

#[test]
fn a_copy_is_renamed_keeps_its_dialect_and_claims_no_evidence() {
    for source in wireproof::shelf().names() {
        let sandbox = Sandbox::new();
        sandbox.run(&["package", "new", "acme", "--from", source]).exits(0);
        let package = Package::open(sandbox.path("acme")).unwrap();
        let manifest = package.manifest();
        assert_eq!((&*manifest.name, &*manifest.version, &manifest.publisher), ("Acme", "0.1.0", &None));
        assert_eq!(manifest.dialect.as_deref(), Some(source));

        let origin = |(_, bytes): (&str, &[u8])| serde_json::from_slice::<Value>(bytes).unwrap()["origin"].clone();
        let origins: Vec<Value> =
            package.files().iter().filter(|(path, _)| path.starts_with("recordings/")).map(origin).collect();
        assert!(!origins.is_empty() && origins.iter().all(|origin| *origin == json!("inherited")), "{source}");
        // The rounds of `strict` are played on the same mapping in tests/packages.
        for capability in manifest.capabilities() {
            sandbox
                .run(&["package", "conform", "./acme", capability.name(), "--level", "standard"])
                .exits(0)
                .says("inherited");
        }
    }
}

#[test]
fn a_copy_of_a_folder_keeps_its_comments_and_leaves_its_saved_reports() {
    let sandbox = Sandbox::new();
    sandbox.run(&["package", "new", "first"]).exits(0);
    sandbox.write("first/conformance/live.json", "{}");
    sandbox
        .write("first/package.toml", format!("\u{feff}{}", sandbox.read("first/package.toml").replace('\n', "\r\n")));
    sandbox.run(&["package", "new", "second", "--from", "./first"]).exits(0);
    assert!(sandbox.read("second/package.toml").contains("# The context table."));
    assert!(!sandbox.path("second/conformance").exists());
    let package = Package::open(sandbox.path("second")).unwrap();
    assert_eq!((&*package.manifest().name, &package.manifest().dialect), ("Second", &None));
}

#[test]
fn nothing_is_overwritten_and_a_refusal_leaves_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("acme/notes.txt", "mine");
    let before = sandbox.files();
    let refused =
        |args: &[&str], said: &str| drop(sandbox.run(&[&["package", "new"], args].concat()).exits(2).says(said));
    refused(&["acme"], "is there already");
    refused(&["ACME", "--from", "openai"], "is there already");
    for name in ["../up", "a/b", "a b", "", "9lives", "naïve", "a\"b", "NUL", "com1", &"x".repeat(65)] {
        refused(&[name], "can't name a package");
    }
    refused(&["x", "--from", "opnai"], "did you mean `openai`?");
    refused(&["x", "--adapter", "python", "--dialect", "antropic"], "did you mean `anthropic`?");
    refused(&["x", "--adapter", "python"], "--dialect");
    refused(&["x", "--adapter", "cobol", "--dialect", "openai"], "python");
    assert!(sandbox.files() == before);
    assert_eq!(std::fs::read_dir(sandbox.dir()).unwrap().count(), 1);
}
