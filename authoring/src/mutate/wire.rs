//! Mistakes in how a package says that its provider reads and rejects requests.

use serde_json::Value;
use wireproof_mapping::Capability;

use super::mutant::{Maker, Manifest, Mutant, near_miss};

/// The keys of the two tables that are about tools, and about media. The rest are of `ai`.
const OF_TOOLS: [&str; 12] = [
    "tools",
    "choice",
    "calls",
    "results",
    "state",
    "url_safe_base64",
    "refers_to_stored",
    "unpaired_calls",
    "late_results",
    "split_results",
    "blank_results",
    "requests",
];
const OF_MEDIA: [&str; 1] = ["media"];

pub(super) fn mutants(manifest: &Manifest) -> Vec<Mutant> {
    let mut made = vec![];
    for (table, would_kill) in [
        ("wire.reads", "a request in requests.json that uses this spelling, with its `call`"),
        ("wire.rejects", "a request in requests.json that only this rule decides, with `rejected` or its `call`"),
    ] {
        let would_kill = would_kill.to_owned();
        below(&mut Maker { manifest, made: &mut made, capability: Capability::Ai, would_kill }, table);
    }
    for mutant in &mut made {
        mutant.capability = match mutant.key.split('.').nth(2).unwrap_or_default() {
            name if OF_TOOLS.contains(&name) => Capability::Tools,
            name if OF_MEDIA.contains(&name) => Capability::Media,
            _ => Capability::Ai,
        };
    }
    made
}

/// Drops each member and item below `key`, and changes each value.
fn below(maker: &mut Maker<'_>, key: &str) {
    let parts: Vec<(String, String)> = match maker.manifest.get(key) {
        Some(Value::Object(table)) => table.keys().map(|name| (name.clone(), format!("`{key}.{name}`"))).collect(),
        Some(Value::Array(items)) => {
            let told = |item: &Value| if item.is_object() { "an entry".to_owned() } else { item.to_string() };
            (0..)
                .zip(items)
                .map(|(index, item): (usize, _)| (index.to_string(), format!("{} from `{key}`", told(item))))
                .collect()
        }
        Some(value) => return near_miss(value).into_iter().for_each(|other| maker.change(key, other)),
        None => return,
    };
    // Another wording of a reason is no mistake.
    for (name, what) in parts.into_iter().filter(|(name, _)| name != "because") {
        let part = format!("{key}.{name}");
        maker.drop(&part, &what);
        below(maker, &part);
    }
}
