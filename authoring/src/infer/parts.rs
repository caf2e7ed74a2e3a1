//! Makes room in a reply's type for the places of `calls`, `keep` and `blocks`.

use serde_json::Value;
use wireproof_mapping::parts::Fragments;
use wireproof_mapping::{Endpoint, Operation, Package, Place};

use super::places::{skeleton, tested_members};
use super::tree::Tree;

/// Adds those places to `tree`, and gives the ones that none of `roots` has.
pub(super) fn graft(package: &Package, endpoint: &Endpoint, roots: &[Value], tree: &mut Tree) -> Vec<String> {
    let mut room = Room { roots, tree, unseen: Vec::new() };
    for place in endpoint.keep.iter().flat_map(|(_, places)| places) {
        room.make(&[place.to_string()]);
    }
    if let Some(calls) = &endpoint.calls {
        let kept = calls.keep.iter().flat_map(|(_, places)| places);
        let members = [&calls.id, &calls.name, &calls.arguments, &calls.other_ids].into_iter().flatten().chain(kept);
        room.make_inside(&calls.fragments, members.map(Place::to_string));
        calls.echoed_pieces.iter().chain(&calls.echo_key).for_each(|place| room.make(&[place.to_string()]));
        for arguments in calls.arguments.iter().flat_map(|member| inside(&calls.fragments, &member.to_string())) {
            if room.is_seen(&arguments) {
                room.graft(&arguments, &mut |leaf| leaf.is_opaque = true);
            }
        }
    }
    let tables = &package.manifest().ai;
    let written = if endpoint.operation == Operation::Stream { &tables.stream } else { &tables.generate };
    for (block, written) in endpoint.blocks.iter().zip(written.iter().flat_map(|table| &table.blocks)) {
        room.make_inside(&block.fragments, written.shape.iter().flat_map(places_in));
    }
    room.unseen
}

struct Room<'a> {
    roots: &'a [Value],
    tree: &'a mut Tree,
    unseen: Vec<String>,
}

impl Room<'_> {
    fn make_inside(&mut self, fragments: &Fragments, members: impl Iterator<Item = String>) {
        fragments.at.iter().chain(&fragments.more).for_each(|place| self.make(&[place.to_string()]));
        for member in fragments.key.iter().map(Place::to_string).chain(members) {
            self.make(&inside(fragments, &member));
        }
    }

    /// A member needs to be in only one kind of fragment, so `places` are alternatives.
    fn make(&mut self, places: &[String]) {
        let seen = places.iter().find(|place| self.is_seen(place));
        let Some(place) = seen.or(places.first()) else { return };
        tested_members(place).iter().for_each(|tested| self.graft(&tested.to_string(), &mut |_| ()));
        if seen.is_none() {
            self.graft(place, &mut |_| ());
            self.unseen.push(place.clone());
        }
    }

    fn is_seen(&self, place: &str) -> bool {
        place.parse::<Place>().is_ok_and(|place| self.roots.iter().any(|root| !place.select(root).is_empty()))
    }

    fn graft(&mut self, place: &str, at_leaf: &mut dyn FnMut(&mut Tree)) {
        if let Some(made) = unfiltered(place).parse().ok().and_then(|place| skeleton(&place, Value::Null)) {
            self.tree.graft(&made, at_leaf);
        }
    }
}

/// The places, from the root, of a member of each kind of fragment.
fn inside(fragments: &Fragments, member: &str) -> Vec<String> {
    let from_root = |fragment| format!("{fragment}{}", member.trim_start_matches('@'));
    fragments.at.iter().chain(&fragments.more).map(from_root).collect()
}

/// A tree keeps the items of a list as one, so every filter is as good as `[*]` there, which can always be made.
fn unfiltered(place: &str) -> String {
    let (mut plain, mut depth) = (String::new(), 0);
    for character in place.chars() {
        match character {
            '?' if depth == 0 && plain.ends_with('[') => depth = 1,
            '[' if depth > 0 => depth += 1,
            ']' if depth == 1 => (depth, plain) = (0, plain + "*]"),
            ']' if depth > 1 => depth -= 1,
            _ if depth == 0 => plain.push(character),
            _ => {}
        }
    }
    plain
}

/// The places in a block's `as`.
fn places_in(shape: &Value) -> Vec<String> {
    match shape {
        Value::String(place) if place.starts_with('@') => vec![place.clone()],
        Value::Array(items) => items.iter().flat_map(places_in).collect(),
        Value::Object(members) => members.values().flat_map(places_in).collect(),
        _ => vec![],
    }
}
