//! Commands, flags, codes, check ids and JSON members. More may come, and none may go.

use serde_json::Value;

use crate::frozen::{self, items, namesake};
use crate::support::Sandbox;

fn holds_command(released: &Value, now: &Value) {
    let command = &released["name"];
    for argument in items(&released["arguments"]) {
        let own = namesake(&now["arguments"], if argument["long"].is_null() { "name" } else { "long" }, argument);
        let what = format!("{command} {}", argument["name"]);
        assert!(argument["short"].is_null() || own["short"] == argument["short"], "{what} lost its short form");
        assert_eq!(own["value"].is_null(), argument["value"].is_null(), "{what}: whether it takes a value");
        assert_eq!((&own["global"], &own["default"]), (&argument["global"], &argument["default"]), "{what}");
        let is_offered = |choice| items(&own["choices"]).contains(choice);
        assert!(items(&argument["choices"]).iter().all(is_offered), "{what} lost a choice");
    }
    for argument in items(&now["arguments"]).iter().filter(|argument| argument["required"] == true) {
        let was_required = |old: &Value| old["name"] == argument["name"] && old["required"] == true;
        assert!(items(&released["arguments"]).iter().any(was_required), "{command} now requires {}", argument["name"]);
    }
    for subcommand in items(&released["commands"]) {
        holds_command(subcommand, namesake(&now["commands"], "name", subcommand));
    }
}

#[test]
fn every_command_flag_and_code_is_still_there() {
    let (released, now) = (frozen::json("help.json"), Sandbox::new().run(&["help", "--json"]).exits(0).json());
    holds_command(&released, &now);
    for code in items(&released["codes"]) {
        assert_eq!(namesake(&now["codes"], "code", code)["exit"], code["exit"], "{code}");
    }
}

#[test]
fn every_check_keeps_its_id_case_and_level_and_runs_where_it_did() {
    let now = Sandbox::new().run(&["package", "conform", "--explain", "*", "--json"]).exits(0).json();
    for check in items(&frozen::json("checks.json")["checks"]) {
        let own = namesake(&now["checks"], "id", check);
        assert_eq!((&own["case"], &own["level"]), (&check["case"], &check["level"]), "{}", check["id"]);
        for run in ["offline", "live"] {
            assert!(check[run] == false || own[run] == true, "{} no longer runs {run}", check["id"]);
        }
    }
}

/// Whether `now` has every member of `released`, of the same kind. A list may have grown, or be in another order.
fn has_members(now: &Value, released: &Value) -> bool {
    match (now, released) {
        (Value::Object(now), Value::Object(released)) => {
            released.iter().all(|(name, member)| now.get(name).is_some_and(|own| has_members(own, member)))
        }
        (Value::Array(now), Value::Array(released)) => {
            released.iter().all(|item| now.iter().any(|own| has_members(own, item)))
        }
        _ => std::mem::discriminant(now) == std::mem::discriminant(released),
    }
}

#[test]
fn printed_json_keeps_its_members() {
    let app = frozen::app();
    app.run(&["registry", "build", "packages", "--out", "site"]).exits(0);
    let printed = |args: &[&str]| app.run(&[args, &["--json"]].concat()).exits(0).json();
    let documents = [
        ("printed/list.json", printed(&["package", "list"])),
        ("printed/show.json", printed(&["package", "show", "acme"])),
        ("printed/check.json", printed(&["package", "check", "acme"])),
        ("printed/usage.json", printed(&["ai", "usage", "--days", "100000"])),
        ("printed/index.json", serde_json::from_str(&app.read("site/index.json")).unwrap()),
        ("app/packages/acme/conformance/offline.json", printed(&["package", "conform", "acme", "ai"])),
    ];
    for (file, now) in documents {
        assert!(has_members(&now, &frozen::json(file)), "a member of {file} is missing from {now:#}");
    }
}
