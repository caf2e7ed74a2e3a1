//! Fits the inferred types of some operations in among those of the others.

use std::collections::BTreeSet;

use serde_json::{Map, Value};
use toml::Table;
use wireproof_mapping::{Error, Operation, Result, codes};

use super::existing::Existing;
use super::manifest::type_names;

/// What the new types must make room for.
pub(super) struct Others<'a> {
    existing: Option<&'a Existing>,
    /// Every type name that `package.toml` has.
    named: BTreeSet<String>,
    /// Those that the other operations and the error body have.
    named_by_others: BTreeSet<String>,
}

impl<'a> Others<'a> {
    pub fn new(existing: Option<&'a Existing>, manifest: &Table, inferred: &[Operation]) -> Self {
        let others = Vec::from_iter(Operation::ALL.into_iter().filter(|operation| !inferred.contains(operation)));
        Self { existing, named: type_names(manifest, &Operation::ALL), named_by_others: type_names(manifest, &others) }
    }

    /// Changes a made-up name that `package.toml` has for another type. Types of one name are inferred as one.
    pub fn avoid_named(&self, name: &mut String) {
        *name = numbered(name, |name| !self.named.contains(name));
    }

    /// Changes a made-up name that `types.json` has for another type. The very same type keeps it, so that a second
    /// run adds nothing.
    pub fn avoid_old_names(&self, name: &mut String, types: &mut Map<String, Value>) {
        let is_free =
            |new: &str| !self.named.contains(new) && self.old(new).is_none_or(|old| Some(old) == types.get(name));
        let free = numbered(name, is_free);
        let old = std::mem::replace(name, free);
        let renamed = |(own, schema)| (if own == old { name.clone() } else { own }, schema);
        *types = std::mem::take(types).into_iter().map(renamed).collect();
    }

    /// Takes out of `types` those that are there already and that others use, and gives their names.
    pub fn keep_shared(&self, types: &mut Map<String, Value>, force: bool) -> Result<Vec<String>> {
        let Some(existing) = self.existing else { return Ok(vec![]) };
        let shared = existing.reached_from(self.named_by_others.clone());
        let changed = types.iter().filter(|(name, schema)| self.old(name).is_some_and(|old| old != *schema));
        let (kept, replaced): (Vec<String>, Vec<String>) =
            changed.map(|(name, _)| name.clone()).partition(|name| shared.contains(name));
        types.retain(|name, _| !kept.contains(name));
        if types.is_empty() {
            let message = format!("other operations use {} too, so nothing can be replaced", kept.join(" and "));
            return Err(Error::new(codes::PACKAGE_EXISTS, message)
                .remedy("give --operation for those too, or remove this one's `types` line to get new types"));
        }
        if !replaced.is_empty() && !force {
            let message = format!("types.json has {} already", replaced.join(" and "));
            return Err(Error::new(codes::PACKAGE_EXISTS, message)
                .remedy("pass --force as well to replace only that, or remove the `types` line to get new types"));
        }
        Ok(kept)
    }

    fn old(&self, name: &str) -> Option<&Value> {
        self.existing?.get(name)
    }
}

/// `usual`, with a number after it if it isn't free.
fn numbered(usual: &str, is_free: impl Fn(&str) -> bool) -> String {
    let (mut name, mut number) = (usual.to_owned(), 1);
    while !is_free(&name) {
        number += 1;
        name = format!("{usual}{number}");
    }
    name
}
