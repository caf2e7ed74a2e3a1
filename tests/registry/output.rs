//! The site is written whole, and over nothing but an earlier site.

use super::*;

fn registry() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_package("openai", "all/openai", &[]);
    sandbox
}

#[test]
fn a_rebuild_gives_the_same_bytes_and_drops_what_has_gone() {
    let sandbox = registry();
    build(&sandbox, &[]).exits(0);
    let first = sandbox.files();
    sandbox.write("all/passing-through/package.toml", "");
    build(&sandbox, &[]).exits(0);
    assert!(sandbox.path("site/packages/passing-through.html").exists());
    std::fs::remove_dir_all(sandbox.path("all/passing-through")).unwrap();
    build(&sandbox, &[]).exits(0);
    assert!(sandbox.files() == first);
}

#[test]
fn other_files_are_never_replaced() {
    for (has_site, file) in
        [(false, "site/index.html"), (false, "site"), (true, "site/CNAME"), (true, "site/badges/mine.svg")]
    {
        let sandbox = registry();
        if has_site {
            build(&sandbox, &[]).exits(0);
        }
        sandbox.write(file, "mine");
        let before = sandbox.files();
        assert_eq!(build(&sandbox, &["--json"]).exits(2).json()["error"]["code"], "registry.output_taken", "{file}");
        assert!(sandbox.files() == before, "{file}");
    }
    let sandbox = registry();
    for out in ["all", "all/openai", ".", ".."] {
        sandbox.run(&["registry", "build", "all", "--out", out]).exits(2);
    }
    assert!(sandbox.path("all/openai/package.toml").exists());
}

#[test]
fn a_site_within_the_registry_is_not_listed() {
    let sandbox = registry();
    for _ in 0..2 {
        let run = sandbox.run(&["registry", "build", "all", "--out", "all/site", "--level", "minimum", "--json"]);
        assert_eq!(run.exits(0).json()["packages"].as_array().unwrap().len(), 1);
    }
}

#[test]
fn a_folder_without_packages_is_an_error_and_no_site() {
    let sandbox = registry();
    sandbox.write("none/README.md", "");
    for (dir, says) in
        [("none", "holds no package folder"), ("all/openai", "is a package"), ("gone", "can't read gone")]
    {
        sandbox.run(&["registry", "build", dir, "--out", "site"]).exits(2).says(says);
        assert!(!sandbox.path("site").exists());
    }
}
