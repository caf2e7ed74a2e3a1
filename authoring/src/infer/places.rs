//! Makes room in an inferred type for the places that a mapping has already, so that the two load together.

use serde_json::Value;
use wireproof_mapping::{Endpoint, Mapping, Mark, Place};

use super::tree::Tree;

/// The least document that has `value` at `place`.
pub(super) fn skeleton(place: &Place, value: Value) -> Option<Value> {
    let mut root = Value::Null;
    place.make(&mut root, value).map(|()| root)
}

/// Every place of a request where the provider is said to read a caller's schema.
pub(super) fn schema_places(mapping: &Mapping) -> impl Iterator<Item = &Place> {
    let read = mapping.wire.reads.iter().flat_map(|reads| &reads.schema);
    read.chain(mapping.wire.schema_rules.iter().map(|rule| &rule.schemas)).flat_map(|selection| &selection.at)
}

/// Lets `place` hold any shape, as a caller's own schema may have.
pub(super) fn make_opaque(place: &Place, tree: &mut Tree) {
    skeleton(place, Value::Null).iter().for_each(|made| tree.graft(made, &mut |leaf| leaf.is_opaque = true));
}

/// Adds every place of the endpoint's reply to `tree`, and gives those that none of `roots` has.
pub(super) fn graft(endpoint: &Endpoint, roots: &[Value], tree: &mut Tree) -> Vec<String> {
    let marks = [&endpoint.refused_when, &endpoint.cut_off_when, &endpoint.failed_when, &endpoint.done_when];
    let marks: Vec<&Mark> = marks.into_iter().flatten().collect();
    let places = [&endpoint.text, &endpoint.thinking, &endpoint.echoes, &endpoint.typed_answer].into_iter().flatten();
    let places = places
        .chain(marks.iter().map(|mark| &mark.at))
        .chain(endpoint.finish.iter().map(|finish| &finish.at))
        .chain(endpoint.usage.iter().flat_map(|usage| &usage.at))
        .chain(&endpoint.vector)
        .chain(&endpoint.index);

    let mut unseen = Vec::new();
    for place in places {
        let seen = roots.iter().any(|root| !place.select(root).is_empty());
        unseen.extend((!seen).then(|| place.to_string()));
        let needed = tested_members(&place.to_string()).into_iter().chain((!seen).then(|| place.clone()));
        needed.filter_map(|place| skeleton(&place, Value::Null)).for_each(|made| tree.graft(&made, &mut |_| ()));
    }
    endpoint.typed_answer.iter().for_each(|place| make_opaque(place, tree));
    for mark in marks {
        let Some(made) = skeleton(&mark.at, Value::Null) else { continue };
        let words = || mark.equals.iter().filter_map(Value::as_str);
        tree.graft(&made, &mut |leaf| words().for_each(|word| leaf.add_word(word)));
    }
    if let Some((usage, at)) = endpoint.usage.as_ref().and_then(|usage| Some((usage, usage.at.first()?))) {
        let holders: Vec<&Value> =
            roots.iter().flat_map(|root| usage.at.iter().flat_map(|at| at.select(root))).collect();
        for member in usage.members().chain(&usage.total).filter(|member| member.header().is_none()) {
            if holders.iter().all(|holder| member.select(holder).is_empty()) {
                unseen.push(format!("{at}{}", member.to_string().trim_start_matches('@')));
            }
            let made = skeleton(member, 0.into()).and_then(|holder| skeleton(at, holder));
            made.iter().for_each(|made| tree.graft(made, &mut |_| ()));
        }
    }
    unseen
}

/// The places of the members that a place's filters test: `$.a[?@.b!=1].c` tests `$.a[*].b`.
pub(super) fn tested_members(place: &str) -> Vec<Place> {
    let mut tested = Vec::new();
    for (start, _) in place.match_indices("[?") {
        let (list, rest) = place.split_at(start);
        for test in rest.split(']').next().unwrap_or_default().split('@').skip(1) {
            let member = test.split(|c: char| !c.is_alphanumeric() && !"._".contains(c)).next().unwrap_or_default();
            tested.extend(format!("{list}[*]{member}").parse().ok());
        }
    }
    tested
}
