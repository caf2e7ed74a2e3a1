//! `package mutate`.

use wireproof::Level;
use wireproof_authoring::{Fate, Mistake, MistakeKind, Mutation, mutate_capability};
use wireproof_mapping::Capability;

use crate::copy::{Copy, options};
use crate::support::Sandbox;

async fn mutated(copy: Copy) -> Mutation {
    let mut options = options();
    options.level = Some(Level::Minimum);
    mutate_capability(&copy.set("ai.stream", "").set("ai.embed", "").package(), &options, |_, _| ()).await.unwrap()
}

#[tokio::test]
async fn a_survivor_names_the_recording_that_then_kills_it() {
    let dropped = "drop the mark at $.choices[0].message.refusal";
    let find =
        |mutation: &Mutation| mutation.mutants.iter().find(|mistake| mistake.description == dropped).unwrap().clone();
    // The dialect would kill it, and is set aside.
    let unvouched = mutated(Copy::with_dialect("openai").recordings(|name, _| name != "refusal")).await;
    let survivor = find(&unvouched);
    assert_eq!(survivor.fate, Fate::Survived);
    assert!(survivor.would_kill.unwrap().contains("$.choices[0].message.refusal, with `expect.outcome` \"refused\""));

    let vouched = mutated(Copy::of("openai")).await;
    assert_eq!(find(&vouched).killed_by.as_deref(), Some("ai.recordings.expect"));
    for kind in [MistakeKind::Sibling, MistakeKind::Swap, MistakeKind::Drop, MistakeKind::Change, MistakeKind::Rename] {
        assert!(vouched.with_fate(Fate::Killed).any(|mistake| mistake.kind == kind), "{kind:?}");
    }
    let of_wire = |key: &str| vouched.mutants.iter().find(|mistake| mistake.key == key).unwrap().killed_by.clone();
    assert_eq!(of_wire("wire.reads.limit.1").as_deref(), Some("ai.request.examples"));
    assert_eq!(of_wire("wire.rejects.other_content_types").as_deref(), Some("ai.request.examples"));
    assert!(
        vouched.with_fate(Fate::RefusedAtLoad).any(|mistake| mistake.description == "change \"length\" to \"lengths\"")
    );
}

#[tokio::test]
async fn without_types_siblings_come_from_the_recordings() {
    let mutation = mutated(Copy::of("openai").without_types().only_standard_recordings()).await;
    let at_role = "point $.choices[0].message.content at $.choices[0].message.role";
    assert!(mutation.with_fate(Fate::Killed).any(|mistake| mistake.description == at_role));
}

#[tokio::test]
async fn a_lone_refusal_mark_that_no_recording_has_survives() {
    let made_up = Copy::of("ollama")
        .without_types()
        .set("ai.generate.no_refusal", "")
        .set("ai.generate.refused_when", "[{ holds = \"$.refusl\" }]");
    assert!(
        mutated(made_up).await.with_fate(Fate::Survived).any(|mistake| mistake.description.contains("no refusal mark"))
    );
}

#[tokio::test]
async fn a_mutant_of_tools_is_judged_by_their_checks_and_recordings() {
    let mut options = options();
    (options.level, options.capability) = (Some(Level::Minimum), Capability::Tools);
    let copy = Copy::of("ollama").set("ai.stream", "").set("ai.embed", "");
    let find = |mutation: &Mutation, key: &str| {
        let is_it = |mistake: &&Mistake| mistake.key == key && mistake.description.starts_with("drop");
        mutation.mutants.iter().find(is_it).unwrap_or_else(|| panic!("no mutant of {key}")).clone()
    };
    let vouched = mutate_capability(&copy.package(), &options, |_, _| ()).await.unwrap();
    assert!(vouched.mutants.iter().all(|mistake| mistake.capability == Capability::Tools));
    for key in ["calls.id", "tools.with.tools", "turns.results.result.tool_name"] {
        let killed_by = find(&vouched, &format!("ai.generate.{key}")).killed_by;
        assert!(killed_by.as_ref().is_some_and(|id| id.starts_with("tools.")), "{key}: {killed_by:?}");
    }
    assert_eq!(find(&vouched, "wire.reads.results.name").fate, Fate::Killed);

    // State is first checked at `standard`.
    let survivor = find(&vouched, "ai.generate.turns.assistant.as.thinking");
    assert!(survivor.would_kill.unwrap().contains("text, calls and state"));
}

#[test]
fn the_command_mutates_one_capability_when_asked() {
    let sandbox = Sandbox::new();
    let report = sandbox.run(&["package", "mutate", "ollama", "media", "--level", "minimum", "--json"]).json();
    assert_eq!(report["levels"], serde_json::json!({ "media": "minimum" }));
    let mutants = report["mutants"].as_array().unwrap();
    assert!(mutants.iter().all(|mutant| mutant["capability"] == "media"));
    assert!(mutants.iter().any(|mutant| mutant["killed_by"].as_str().is_some_and(|id| id.starts_with("media."))));
    sandbox.copy_package("ollama", "acme", &[(r#", "media"]"#, "]")]);
    sandbox.run(&["package", "mutate", "./acme", "media"]).exits(2).says("doesn't fill `media`");
}

#[test]
fn a_package_that_fails_anyway_is_not_mutated() {
    let sandbox = Sandbox::new();
    sandbox.copy_package("openai", "acme", &[("message.content", "message.role")]);
    sandbox.run(&["package", "mutate", "./acme"]).exits(1).says("before any mistake is made");
}
