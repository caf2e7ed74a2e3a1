//! A key that was written into a package reaches no screen, report or site.

use super::*;

fn pasted() -> String {
    ["sk-proj-", "Ab3dE5gH7jK9mN1pQ2sT4vW6yZ8bC0eF3hJ5kL7nP9rS1uV2"].concat()
}

fn files_with(sandbox: &Sandbox, key: &str) -> Vec<String> {
    let holding = sandbox.files().into_iter().filter(|(_, bytes)| String::from_utf8_lossy(bytes).contains(key));
    holding.map(|(path, _)| path.file_name().unwrap().display().to_string()).collect()
}

#[test]
fn a_failure_that_quotes_it_stars_it_out() {
    let (sandbox, key) = (Sandbox::new(), pasted());
    let header = format!("[provider]\nheaders = {{ x-gateway = \"{key}\" }}\n");
    sandbox.copy_package("openai", "acme", &[("[provider]\n", &header)]);
    for form in ["-vv", "--json"] {
        let run = sandbox.run(&["package", "conform", "./acme", "ai", "--save", "--junit", "out.xml", form]);
        run.exits(1).says("x-gateway").never_says(&key);
    }
    assert_eq!(files_with(&sandbox, &key), ["package.toml"]);

    sandbox.write("code/package.toml", adapter(&["run", "--key", &key]));
    sandbox.run(&["package", "show", "./code"]).exits(0).says("run --key ***").never_says(&key);
}

#[test]
fn a_registry_lists_its_package_as_broken() {
    let (sandbox, key) = (Sandbox::new(), pasted());
    sandbox.copy_package("openai", "all/described", &[("description = \"", &format!("description = \"{key} "))]);
    for (name, file) in [("noted", "README.md"), ("reported", "conformance/live.json")] {
        sandbox.copy_package("openai", &format!("all/{name}"), &[]);
        sandbox.write(&format!("all/{name}/{file}"), &key);
    }
    let before = files_with(&sandbox, &key);
    build(&sandbox, &["--require", "minimum"]).exits(1).never_says(&key);
    for name in ["described", "noted", "reported"] {
        let listed = entry(&sandbox, name);
        assert_eq!(listed["status"], "broken");
        assert!(listed["problem"].as_str().unwrap().contains("looks like a secret"), "{listed}");
    }
    assert_eq!(files_with(&sandbox, &key), before);
}
