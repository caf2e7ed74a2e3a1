//! Mistakes in how a mapping reads tool calls, and the state that goes back with them.

use serde_json::Value;
use wireproof_mapping::parts::{CallPlaces, Fragments, Kept};
use wireproof_mapping::{Endpoint, Place};

use super::mutant::{Maker, MistakeKind, misspelt, near_miss};
use super::places::Mutator;

/// `other_ids` and `echoes` are left alone: only staging reads them, so no caller could tell.
pub(super) fn mutate(mutator: &mut Mutator<'_>, endpoint: &Endpoint) {
    let operation = endpoint.operation;
    let with_state = |what: &str| format!("a recording of {operation} with a call and {what}, with `expect.state`");
    kept(mutator, &endpoint.keep, &with_state);
    if let Some(calls) = &endpoint.calls {
        self::calls(mutator, endpoint, calls, &with_state);
    }
    for (index, block) in endpoint.blocks.iter().enumerate() {
        let key = format!("ai.{operation}.blocks.{index}");
        let at = Vec::from_iter(block.fragments.at.iter().map(Place::to_string)).join(" or ");
        let would_kill = format!(
            "a recording of {operation} with a call and two blocks at {at}, each in several fragments if the wire has those, with `expect.blocks`"
        );
        let mut maker = mutator.killed_by(would_kill.clone());
        maker.drop(&key, &format!("the blocks at {at}"));
        maker.drop(&format!("{key}.as"), "the blocks' shape");
        shape(&mut maker, &format!("{key}.as"));
        let joined = maker.manifest.get(&format!("{key}.join")).and_then(Value::as_array).into_iter().flatten();
        for (index, name) in joined.enumerate() {
            maker.drop(&format!("{key}.join.{index}"), &format!("{name} from `join`"));
        }
        fragments(mutator, &block.fragments, &would_kill, |_| ());
    }
}

fn calls(mutator: &mut Mutator<'_>, endpoint: &Endpoint, calls: &CallPlaces, with_state: &dyn Fn(&str) -> String) {
    let (operation, table) = (endpoint.operation, format!("ai.{}.calls", endpoint.operation));
    let with_calls = |what: &str| format!("a recording of {operation} with {what}, with `expect.tool_calls`");
    let mut maker = mutator.killed_by(with_calls("a call that has an id"));
    maker.drop(&table, "`calls`");
    maker.swap(&format!("{table}.id"), &format!("{table}.name"), "a call's id and name");
    for (index, word) in calls.finish.iter().enumerate() {
        let mut maker = mutator.killed_by(with_calls(&format!("a call that ends with \"{word}\"")));
        maker.drop(&format!("{table}.finish.{index}"), &format!("the finish word \"{word}\" of a call"));
        maker.change(&format!("{table}.finish.{index}"), misspelt(word).into());
    }
    let several = with_calls("two calls among other parts, whose fragments take turns if the wire has that");
    fragments(mutator, &calls.fragments, &several, |mutator| {
        for place in [&calls.id, &calls.name, &calls.arguments].into_iter().flatten() {
            mutator.place(place, with_calls(&format!("a call whose {place} is unlike its other members")));
        }
        kept(mutator, &calls.keep, with_state);
    });
}

fn kept(mutator: &mut Mutator<'_>, kept: &Kept, with_state: &dyn Fn(&str) -> String) {
    for place in kept.iter().flat_map(|(_, places)| places) {
        mutator.place(place, with_state(&format!("a value at {place}")));
    }
}

/// Mutates where fragments are and what ties them together, then calls `inside` with the fragments as the roots.
fn fragments(
    mutator: &mut Mutator<'_>,
    fragments: &Fragments,
    would_kill: &str,
    inside: impl FnOnce(&mut Mutator<'_>),
) {
    let places = || fragments.at.iter().chain(&fragments.more);
    places().for_each(|place| mutator.place(place, would_kill.to_owned()));
    for place in &fragments.at {
        let mut maker = mutator.killed_by(would_kill.to_owned());
        reselected(&place.to_string()).into_iter().for_each(|other| maker.change(place.key(), other.into()));
    }
    let found = mutator.roots.iter().flat_map(|root| places().flat_map(|place| place.select(root))).cloned().collect();
    let roots = std::mem::replace(&mut mutator.roots, found);
    fragments.key.iter().for_each(|place| mutator.place(place, would_kill.to_owned()));
    inside(mutator);
    mutator.roots = roots;
}

/// The place without its filter, and with only the first item of the list that it ends in.
fn reselected(place: &str) -> Vec<String> {
    let Some(start) = place.find("[?").or_else(|| place.rfind("[*]")) else { return vec![] };
    let Some((list, (_, rest))) = place.get(..start).zip(place.rsplit_once(']')) else { return vec![] };
    // A stream is read one event at a time, so there every event is the first.
    let selectors: &[&str] = if list == "$" { &["[*]"] } else { &["[*]", "[0]"] };
    selectors.iter().map(|selector| format!("{list}{selector}{rest}")).collect()
}

/// Drops and renames each member of a block's shape, and changes each that is fixed.
fn shape(maker: &mut Maker<'_>, key: &str) {
    match maker.manifest.get(key) {
        Some(Value::Object(table)) => {
            for name in table.keys() {
                let (member, new_name) = (format!("{key}.{name}"), misspelt(name));
                maker.drop(&member, &format!("`{name}` from a block"));
                let renamed = maker.manifest.renamed(&member, Some(&new_name));
                maker.add(MistakeKind::Rename, &member, format!("rename a block's `{name}` to `{new_name}`"), renamed);
                shape(maker, &member);
            }
        }
        Some(Value::Array(items)) => (0..items.len()).for_each(|index| shape(maker, &format!("{key}.{index}"))),
        Some(value) => near_miss(value).into_iter().for_each(|other| maker.change(key, other)),
        None => {}
    }
}
