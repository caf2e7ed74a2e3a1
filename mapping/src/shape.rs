//! The shape of JSON bodies: which members they have, and of what kinds.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::kind::{Kind, Kinds};

/// The members of some JSON values, with list items taken together.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Shape {
    kinds: Kinds,
    members: BTreeMap<String, Shape>,
}

impl Shape {
    /// The shape of a body, or of a stream's events taken together.
    pub fn of<'a>(values: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut shape = Self::default();
        values.into_iter().for_each(|value| shape.add(value));
        shape
    }

    fn add(&mut self, value: &Value) {
        self.kinds.extend([Kind::of(value)]);
        for (name, member) in value.as_object().into_iter().flatten() {
            self.members.entry(format!(".{name}")).or_default().add(member);
        }
        if let Some(items) = value.as_array().filter(|items| !items.is_empty()) {
            let shape = self.members.entry("[*]".to_owned()).or_default();
            items.iter().for_each(|item| shape.add(item));
        }
    }

    /// One line for each member that is new, gone or of another kind. Members below such a one aren't listed.
    pub fn changes(old: &Self, new: &Self) -> Vec<String> {
        let mut lines = vec![];
        compare("$", old, new, &mut lines);
        lines
    }
}

fn compare(place: &str, old: &Shape, new: &Shape, lines: &mut Vec<String>) {
    if old.kinds != new.kinds {
        lines.push(format!("{place} was {}, and is now {}", old.kinds, new.kinds));
        if [Kind::Object, Kind::Array].iter().any(|kind| old.kinds.has(*kind) != new.kinds.has(*kind)) {
            return;
        }
    }
    for (step, before) in &old.members {
        match new.members.get(step) {
            Some(after) => compare(&format!("{place}{step}"), before, after, lines),
            None => lines.push(format!("{place}{step} is gone")),
        }
    }
    let added = new.members.iter().filter(|(step, _)| !old.members.contains_key(*step));
    lines.extend(added.map(|(step, shape)| format!("{place}{step} is new ({})", shape.kinds)));
}
