//! `package check`.

use crate::support::Sandbox;

/// Made at run time, so that no scanner finds a key in this file.
fn key() -> String {
    format!("sk-proj-{}", "Zq7Lm2Xv9Tb4Rk8Wd3Hn6Yc1Gf5Js0Pa".repeat(2))
}

#[test]
fn every_bundled_package_is_sound() {
    for name in wireproof::shelf().names() {
        let report = Sandbox::new().run(&["package", "check", name, "--json"]).exits(0).json();
        assert!(report["checks"].as_array().unwrap().iter().all(|check| check["state"] == "passed"), "{report}");
    }
}

#[test]
fn a_secret_in_any_file_is_found_and_not_repeated() {
    for file in [".env", "README.md", "conformance/live.json", "package.toml"] {
        let sandbox = Sandbox::new();
        sandbox.copy_package("openai", "acme", &[]);
        // In package.toml this is a syntax error too, whose line is shown.
        sandbox.write(&format!("acme/{file}"), format!("\nOPENAI_API_KEY={}\n", key()));
        for flags in [&[][..], &["--json"]] {
            let run = sandbox.run(&[&["package", "check", "./acme"], flags].concat());
            run.exits(1).says(&format!("{file} holds what looks like a secret")).never_says(&key()[8..40]);
        }
    }
}

#[test]
fn no_command_shows_a_key_that_was_pasted_into_a_package() {
    for pasted in [format!("\"{}\"", key()), key(), "\"a-key-of-no-known-shape-1234567\"".to_owned()] {
        let sandbox = Sandbox::new();
        sandbox.copy_package("openai", "acme", &[("\"OPENAI_API_KEY\"", &pasted)]);
        for command in ["show", "check", "mutate", "infer"] {
            sandbox.run(&["package", command, "./acme"]).says("package.toml:").never_says(&pasted[9..28]);
        }
    }
}

#[test]
fn a_secret_split_over_a_recordings_chunks_is_found() {
    let sandbox = Sandbox::new();
    sandbox.copy_package("openai", "acme", &[]);
    let chunks: Vec<_> =
        key().as_bytes().chunks(9).map(|part| serde_json::json!({ "text": String::from_utf8_lossy(part) })).collect();
    let recording = serde_json::json!({
        "format": 1, "origin": "authored", "operation": "generate",
        "request": { "method": "POST", "path": "/chat/completions" }, "response": { "status": 401, "chunks": chunks },
    });
    sandbox.write("acme/recordings/split.json", recording.to_string());
    sandbox.run(&["package", "check", "./acme"]).exits(1).says("it is in the response body");
}

#[test]
fn each_capability_is_held_to_its_own_keys_recordings_and_level() {
    let check = |sandbox: &Sandbox| sandbox.run(&["package", "check", "./acme"]);
    let sandbox = Sandbox::new();
    sandbox.copy_package("openai", "acme", &[]);
    let report = sandbox.run(&["package", "check", "./acme", "--json"]).json();
    let names: Vec<_> =
        report["checks"].as_array().unwrap().iter().map(|part| part["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["manifest", "places", "recordings", "tools", "media", "secrets"]);

    for file in ["tools/second_turn", "media/file"] {
        std::fs::remove_file(sandbox.path(&format!("acme/recordings/{file}.json"))).unwrap();
    }
    check(&sandbox).exits(1).says("needs recordings/tools/second_turn.json").says("needs recordings/media/file.json");
    sandbox.edit(
        "acme/package.toml",
        "\nlevel = ",
        "\nlevels = { tools = \"standard\", media = \"minimum\" }\nlevel = ",
    );
    let declared = "ai strict, tools standard, media minimum";
    check(&sandbox).exits(0).says(declared);
    sandbox.run(&["package", "show", "./acme"]).says(declared);
    assert_eq!(sandbox.run(&["package", "show", "./acme", "--json"]).json()["levels"]["tools"], "standard");

    std::fs::remove_dir_all(sandbox.path("acme/recordings/tools")).unwrap();
    check(&sandbox).exits(1).says("there is no recording of a tool call from stream");

    let sandbox = Sandbox::new();
    sandbox.run(&["package", "new", "acme"]).exits(0);
    sandbox.edit("acme/package.toml", "\nfills = [\"ai\"]", "\nfills = [\"ai\", \"tools\", \"media\"]");
    check(&sandbox)
        .exits(1)
        .says("it fills `tools`, but")
        .says("it fills `media`, but")
        .says("[ai.stream] maps no `calls`");
}

#[test]
fn what_is_missing_or_wrong_is_named() {
    type Break = fn(&Sandbox);
    let breaks: [(Break, &str); 7] = [
        (
            |sandbox| sandbox.edit("acme/recordings/cut_off.json", "\"max_output\": 16", "\"max_output\": 16.5"),
            "\"max_output\": 16.5",
        ),
        (|sandbox| std::fs::remove_dir_all(sandbox.path("acme/recordings")).unwrap(), "wireproof package record"),
        (
            |sandbox| std::fs::remove_file(sandbox.path("acme/recordings/cut_off.json")).unwrap(),
            "needs recordings/cut_off.json",
        ),
        (|sandbox| sandbox.edit("acme/package.toml", "message.content", "message.contnet"), "did you mean `content`?"),
        (
            |sandbox| sandbox.edit("acme/package.toml", "dialect = \"openai\"", "dialect = \"opnai\""),
            "did you mean `openai`?",
        ),
        (|sandbox| sandbox.edit("acme/types.json", "\"required\": [", "\"required\": [7, "), "isn't a JSON Schema"),
        (|sandbox| sandbox.edit("acme/recordings/refusal.json", "\"outcome\"", "\"outcom\""), "outcome"),
    ];
    for (change, says) in breaks {
        let sandbox = Sandbox::new();
        sandbox.copy_package("openai", "acme", &[]);
        change(&sandbox);
        sandbox.run(&["package", "check", "./acme"]).exits(1).says(says).says("the package isn't sound");
    }
}
