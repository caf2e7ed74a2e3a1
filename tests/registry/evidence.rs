//! A copy of a bundled package doesn't look proven.

use wireproof_recordings::{Chunk, Origin, Recording};

use super::support::files_below;
use super::*;

/// Rewrites each recording as `package record` would have kept it: plain bytes, in other chunks.
fn disguise(sandbox: &Sandbox, package: &str, mut edit: impl FnMut(Vec<u8>) -> Vec<u8>) {
    for path in files_below(&sandbox.path(package).join("recordings")).into_keys() {
        let mut recording = Recording::parse(&std::fs::read(&path).unwrap()).unwrap();
        let model = recording.call.as_ref().and_then(|call| call["model"].as_str()).unwrap_or("acme-1");
        let body = edit(recording.response.body(model).unwrap());
        recording.response.chunks = body.chunks(97).map(Chunk::bytes).collect();
        recording.response.framing = None;
        (recording.origin, recording.host) = (Origin::Recorded, Some("acme.example".to_owned()));
        recording.date = Some("2026-03-04".to_owned());
        std::fs::write(&path, recording.to_json()).unwrap();
    }
}

fn replacing(from: &str, to: &str) -> impl FnMut(Vec<u8>) -> Vec<u8> {
    move |body| String::from_utf8(body).unwrap().replace(from, to).into_bytes()
}

#[test]
fn a_copy_of_any_bundled_package_is_called_one_whatever_it_claims() {
    let sandbox = Sandbox::new();
    let shelf = wireproof::shelf();
    for name in shelf.names() {
        sandbox.copy_package(name, &format!("all/my-{name}"), &[]);
        disguise(&sandbox, &format!("all/my-{name}"), |body| body);
    }
    build(&sandbox, &["--require", "authored"]).exits(1);
    for name in shelf.names() {
        let listed = entry(&sandbox, &format!("my-{name}"));
        assert_eq!((&listed["status"], &listed["evidence"]["basis"]), (&json!("conforms"), &json!("copied")), "{name}");
        assert_eq!(listed["evidence"]["recordings"].as_object().unwrap().len(), 1, "{listed}");
        assert!(listed["evidence"]["copied_from"].as_array().unwrap().contains(&json!(name)), "{listed}");
        let unmet = ["", "tools: ", "media: "]
            .map(|lead| format!("{lead}authored evidence is required, and its own is copied"));
        assert_eq!(listed["unmet"], json!(unmet[..listed["capabilities"].as_array().unwrap().len()]));
        let badge = sandbox.read(&format!("site/badges/my-{name}.svg"));
        assert!(badge.contains("copied from ") && !badge.contains("#1a7f37"), "{badge}");
    }
}

#[test]
fn only_the_bundled_package_itself_keeps_its_evidence() {
    let sandbox = Sandbox::new();
    sandbox.copy_package("anthropic", "all/anthropic", &[]);
    sandbox.copy_package("anthropic", "all/renamed", &[]);
    sandbox.copy_package("openai", "all/openai", &[AT_MINIMUM]);
    sandbox.copy_package("openai", "all/padded", &[]);
    disguise(&sandbox, "all/padded", |body| {
        replacing("chatcmpl-", "acme-")(replacing(r#"{"id""#, r#"{"x":1, "id""#)(body))
    });
    build(&sandbox, &[]).exits(0);
    for (name, basis) in [("anthropic", "authored"), ("renamed", "copied"), ("openai", "copied"), ("padded", "copied")]
    {
        let listed = entry(&sandbox, name);
        assert_eq!((&listed["evidence"]["basis"], &listed["bundled"]), (&json!(basis), &json!(name == "anthropic")));
    }
    assert!(sandbox.read("site/badges/openai.svg").contains("changed copy of the bundled openai"));
    assert!(sandbox.read("site/packages/openai.html").contains("a wireproof that bundles it"));
}

#[test]
fn other_replies_on_the_same_wire_are_no_copies_but_one_copy_among_the_five_shows() {
    let sandbox = Sandbox::new();
    sandbox.copy_package("anthropic", "all/acme", &[]);
    let original = sandbox.read("all/acme/recordings/cut_off.json");
    for path in files_below(&sandbox.path("all/acme/recordings")).into_keys() {
        edit_json(&sandbox, path.to_str().unwrap(), |recording| {
            // Calls are staged by their `expect`, so that of a recording with tools must stay.
            match recording["format"] == 1 {
                true => recording.as_object_mut().unwrap().remove("expect"),
                false => recording["expect"].as_object_mut().and_then(|expect| expect.remove("usage")),
            };
        });
    }
    disguise(&sandbox, "all/acme", replacing(r#""input_tokens":"#, r#""input_tokens":1"#));
    build(&sandbox, &["--require", "recorded"]).exits(0);
    assert_eq!(entry(&sandbox, "acme")["evidence"]["hosts"], json!(["acme.example"]));

    sandbox.write("all/acme/recordings/cut_off.json", original);
    build(&sandbox, &["--require", "recorded"]).exits(1).says("its own is copied").never_says("tools: recorded");

    let bundled = wireproof::shelf().find("anthropic").unwrap().unwrap();
    sandbox.write("all/acme/recordings/tools/call.json", bundled.files().get("recordings/tools/call.json").unwrap());
    build(&sandbox, &["--require", "recorded"]).exits(1).says("tools: recorded").never_says("media: recorded");
}
