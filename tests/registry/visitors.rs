//! What a visitor finds on a package's page.

use super::*;

/// The text of the first element of a class, where the page has one.
fn text_of_class(sandbox: &Sandbox, page: &str, class: &str) -> String {
    let page = sandbox.read(&format!("site/packages/{page}.html"));
    let (_, rest) = page.split_once(&format!("class=\"{class}\"")).unwrap_or_else(|| panic!("no {class} in {page}"));
    let text = rest.split_once('>').unwrap().1.split('<').next().unwrap();
    text.replace("&#34;", "\"").replace("&#62;", ">").replace("&#39;", "'")
}

#[cfg(unix)]
#[test]
fn the_commands_on_a_page_lead_from_its_download_to_an_answer() {
    let sandbox = Sandbox::new().env("KEY", "not-a-real-key");
    sandbox.copy_package("openai", "all/My Wire's", &[ONLY_AI, AT_MINIMUM]);
    build(&sandbox, &[]).exits(0);
    let listed = entry(&sandbox, "My Wire's");
    let download = listed["download"].as_str().unwrap();
    let (file, server) =
        (download.strip_prefix("downloads/").unwrap(), wireproof::serve::Server::package("openai").unwrap());
    server.queue(json!({ "text": "It works" })).unwrap();
    sandbox.write(&format!("visitor/{file}"), std::fs::read(sandbox.path(&format!("site/{download}"))).unwrap());

    let commands = text_of_class(&sandbox, file.strip_suffix(".tar.gz").unwrap(), "commands");
    assert!(!commands.contains("openai.com"), "a stranger's host is in a command: {commands}");
    let commands = commands.replace("URL", server.host()).replace("NAME", "KEY");
    let script = format!("wireproof() {{ \"$0\" \"$@\"; }}\n{commands}");
    let mut shell = std::process::Command::new("sh");
    shell.args(["-ec", &script, env!("CARGO_BIN_EXE_wireproof")]).env("KEY", "not-a-real-key");
    Run::from(shell.current_dir(sandbox.path("visitor")).output().unwrap())
        .exits(0)
        .says("ai conforms")
        .says("It works");
    assert!(sandbox.read("visitor/wireproof.lock").contains(listed["digest"].as_str().unwrap()));
}

#[test]
fn a_bundled_package_needs_no_download_and_only_the_flags_that_it_can_t_suggest() {
    let sandbox = Sandbox::new();
    sandbox.copy_package("voyage", "all/voyage", &[]);
    sandbox.copy_package("vertex", "all/vertex", &[]);
    build(&sandbox, &[]).exits(0);
    let commands = "wireproof package conform voyage ai\nwireproof init --package voyage\nwireproof ai embed \"Hello\"";
    assert_eq!(text_of_class(&sandbox, "voyage", "commands"), commands);
    assert!(text_of_class(&sandbox, "vertex", "commands").contains("init --package vertex --host URL\n"));
    let listed = entry(&sandbox, "voyage");
    assert_eq!(listed["operations"], json!(["embed"]));
    assert!(sandbox.read("site/packages/voyage.html").contains(listed["models"][0].as_str().unwrap()));
}

#[test]
fn a_readme_is_text_however_it_was_saved() {
    let sandbox = Sandbox::new();
    sandbox.copy_package("voyage", "all/acme", &[]);
    let readme = "\u{feff}# Café\r\n</pre><script>x</script>";
    sandbox.write("all/acme/README.md", Vec::from_iter(readme.encode_utf16().flat_map(u16::to_le_bytes)));
    build(&sandbox, &[]).exits(0);
    assert_eq!(text_of_class(&sandbox, "acme", "readme"), "# Café\n&#60;/pre>&#60;script>x&#60;/script>");
}

#[test]
fn a_broken_package_s_page_has_the_terminal_s_error_but_never_a_password() {
    let sandbox = Sandbox::new();
    sandbox.copy_package("voyage", "all/garbled", &[("version =", "verison =")]);
    sandbox.copy_package("voyage", "all/careless", &[("[provider]", "[provider]\npassword = \"open sesame\"")]);
    build(&sandbox, &[]).exits(0);
    let terminal = sandbox.run(&["package", "conform", "all/garbled", "ai"]).exits(1).stderr.replace("all/", "");
    assert_eq!(text_of_class(&sandbox, "garbled", "screen"), terminal.trim_end());
    assert!(text_of_class(&sandbox, "careless", "screen").contains("careless/package.toml:"));
    let site = support::files_below(&sandbox.path("site"));
    assert!(site.values().all(|bytes| !String::from_utf8_lossy(bytes).contains("sesame")));
}

#[test]
fn each_case_names_the_kind_of_recording_that_it_rests_on() {
    let sandbox = Sandbox::new();
    sandbox.copy_package("quill", "all/quill", &[]);
    edit_json(&sandbox, "all/quill/recordings/stream.json", |recording| recording["origin"] = json!("imported"));
    build(&sandbox, &[]).exits(0);
    let cases = entry(&sandbox, "quill")["evidence"]["cases"].clone();
    let basis = |case: &str| cases.as_array().unwrap().iter().find(|own| own["case"] == case).unwrap()["basis"].clone();
    assert_eq!(["typed_answer", "stream", "usage"].map(basis), ["authored", "imported", "authored"]);
}

#[test]
fn a_page_explains_a_loopback_host_and_no_other() {
    for (host, is_loopback) in [("http://[::1]:8080/v1", true), ("https://localhost.example/[::1]", false)] {
        let sandbox = Sandbox::new();
        sandbox.copy_package("quill", "all/quill", &[]);
        edit_json(&sandbox, "all/quill/recordings/stream.json", |recording| {
            (recording["origin"], recording["host"]) = (json!("recorded"), json!(host));
            recording["date"] = json!("2026-03-04");
        });
        build(&sandbox, &[]).exits(0);
        assert_eq!(sandbox.read("site/packages/quill.html").contains("A loopback address is"), is_loopback, "{host}");
    }
}
