//! Mistakes in a place: left out, or pointed at a neighbour.

use std::collections::BTreeSet;

use serde_json::Value;
use wireproof_mapping::{Capability, Place};

use super::mutant::{Maker, Manifest, MistakeKind, Mutant};

pub(super) struct Mutator<'a> {
    pub manifest: &'a Manifest,
    pub made: Vec<Mutant>,
    /// The capability of the places at hand.
    pub capability: Capability,
    /// What they are read from in the recordings, for a package without types.
    pub roots: Vec<Value>,
}

impl Mutator<'_> {
    pub fn killed_by(&mut self, would_kill: String) -> Maker<'_> {
        Maker { manifest: self.manifest, made: &mut self.made, capability: self.capability, would_kill }
    }

    /// The place pointed at each other member of its object: by the types, or else by the recordings.
    fn siblings(&self, place: &Place) -> Vec<String> {
        let typed = place.siblings();
        let text = place.to_string();
        let Some((stem, own)) = text.rsplit_once('.').filter(|_| typed.is_empty()) else { return typed };
        let Ok(parent) = stem.replacen('@', "$", usize::from(stem.starts_with('@'))).parse::<Place>() else {
            return vec![];
        };
        let objects = self.roots.iter().flat_map(|root| parent.select(root)).filter_map(Value::as_object);
        let names: BTreeSet<&String> =
            objects.filter(|members| members.contains_key(own)).flat_map(|members| members.keys()).collect();
        names.into_iter().filter(|name| *name != own).map(|name| format!("{stem}.{name}")).collect()
    }

    pub fn point_elsewhere(&mut self, place: &Place, would_kill: String) -> Maker<'_> {
        let siblings = self.siblings(place);
        let mut maker = self.killed_by(would_kill);
        for sibling in siblings {
            let mutated = maker.manifest.with(place.key(), sibling.as_str().into());
            maker.add(MistakeKind::Sibling, place.key(), format!("point {place} at {sibling}"), mutated);
        }
        maker
    }

    pub fn place(&mut self, place: &Place, would_kill: String) {
        self.point_elsewhere(place, would_kill).drop(place.key(), &place.to_string());
    }
}
