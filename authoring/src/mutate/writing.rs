//! Mistakes in how a mapping writes requests.

use serde_json::Value;
use wireproof_mapping::{Capability, Operation};

use super::mutant::{Maker, Manifest, MistakeKind, Mutant, misspelt, near_miss};

pub(super) fn mutants(manifest: &Manifest) -> Vec<Mutant> {
    let mut made = vec![];
    let mut maker = Maker {
        manifest,
        made: &mut made,
        capability: Capability::Ai,
        would_kill: "a recording with its `call` and its request's headers".to_owned(),
    };
    members(&mut maker, "provider.headers");
    maker.drop("provider.credential", "the credential");
    change_to_near_miss(&mut maker, "provider.credential.header");
    for operation in Operation::ALL {
        let table = format!("ai.{operation}");
        maker.would_kill = format!("a recording of {operation} with its `call`, whose request shows this part");
        change_to_near_miss(&mut maker, &format!("{table}.path"));
        let path = format!("{table}.path");
        if let Some(written) = manifest.get(&path).and_then(Value::as_str).filter(|path| path.contains("{+model}")) {
            maker.change(&path, written.replace("{+model}", "{model}").into());
        }
        for part in ["body", "with", "headers", "roles", "schema.with"] {
            members(&mut maker, &format!("{table}.{part}"));
        }
        maker.drop(&format!("{table}.schema"), "`schema`");
        change_to_near_miss(&mut maker, &format!("{table}.schema.at"));

        maker.would_kill = format!("a recording of {operation} whose `call` has no `max_output`");
        maker.drop(&format!("{table}.default_max_output"), "`default_max_output`");
        change_to_near_miss(&mut maker, &format!("{table}.default_max_output"));

        maker.would_kill =
            format!("a recording of {operation} whose `call` has a schema with an optional member and a `oneOf`");
        let mode = format!("{table}.schema.mode");
        ["plain", "open", "closed", "strict"].into_iter().for_each(|other| maker.change(&mode, other.into()));
    }
    maker.would_kill = "the provider's limit as `texts_over` in [wire.rejects]".to_owned();
    maker.drop("ai.embed.most_texts", "`most_texts`");
    change_to_near_miss(&mut maker, "ai.embed.most_texts");
    maker.would_kill = "a recording whose `call` names its model with this prefix".to_owned();
    maker.drop("provider.model_prefixes", "`model_prefixes`");
    made
}

fn change_to_near_miss(maker: &mut Maker<'_>, key: &str) {
    if let Some(other) = maker.manifest.get(key).and_then(near_miss) {
        maker.change(key, other);
    }
}

/// Drops and renames each member below `key`, changes each fixed value, and swaps neighbouring values of the call.
pub(super) fn members(maker: &mut Maker<'_>, key: &str) {
    let is_of_call = |value: &Value| value.as_str().is_some_and(|text| text.contains('{'));
    match maker.manifest.get(key) {
        Some(Value::Object(table)) if table.contains_key("as") && table.len() == 2 => {
            members(maker, &format!("{key}.as"))
        }
        Some(Value::Object(table)) => {
            for name in table.keys() {
                let member = format!("{key}.{name}");
                maker.drop(&member, &format!("the request member `{name}`"));
                let new_name = misspelt(name);
                let renamed = maker.manifest.renamed(&member, Some(&new_name));
                maker.add(MistakeKind::Rename, &member, format!("rename `{name}` to `{new_name}`"), renamed);
                members(maker, &member);
            }
            let of_call: Vec<&String> =
                table.iter().filter(|(_, value)| is_of_call(value)).map(|(name, _)| name).collect();
            for (left, right) in of_call.iter().zip(of_call.iter().skip(1)) {
                maker.swap(
                    &format!("{key}.{left}"),
                    &format!("{key}.{right}"),
                    &format!("the values of `{left}` and `{right}`"),
                );
            }
        }
        Some(Value::Array(items)) => (0..items.len()).for_each(|index| members(maker, &format!("{key}.{index}"))),
        Some(value) if !is_of_call(value) => change_to_near_miss(maker, key),
        _ => {}
    }
}
