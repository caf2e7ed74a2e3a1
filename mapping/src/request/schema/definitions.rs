//! The `$defs` of a rewritten schema. Providers follow a reference only to the root or to one of these, so whatever
//! else a caller refers to becomes one.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

/// The number of the root among the definitions.
pub(super) const ROOT: usize = 0;

#[derive(Clone)]
pub(super) struct Definition<'a> {
    pub name: String,
    /// As the caller wrote it, and where.
    pub schema: &'a Value,
    pub at: String,
}

/// A reference from within one definition to another.
pub(super) struct Link {
    pub to: usize,
    pub at: String,
    /// Whether no optional member, and no list that may be empty, lies on the way to it.
    pub is_required: bool,
}

pub(super) struct Definitions<'a> {
    all: Vec<(Definition<'a>, Vec<Link>)>,
    /// By address, since one part of a document can be spelt in several ways.
    numbers: HashMap<*const Value, usize>,
    names: HashSet<String>,
}

impl<'a> Definitions<'a> {
    pub fn new(document: &'a Value) -> Self {
        let root = Definition { name: String::new(), schema: document, at: "#".to_owned() };
        let numbers = HashMap::from([(std::ptr::from_ref(document), ROOT)]);
        Self { all: vec![(root, vec![])], numbers, names: HashSet::new() }
    }

    /// The number of the definition of `schema`. A new one is named after the last step of `at`.
    pub fn add(&mut self, schema: &'a Value, at: &str) -> usize {
        *self.numbers.entry(schema).or_insert_with(|| {
            let step = at.rsplit('/').next().unwrap_or_default();
            // A name that needs no escaping can't be read in two ways.
            let mut name = step.replace(|sign: char| !sign.is_ascii_alphanumeric() && !"_-.".contains(sign), "_");
            if name.chars().all(|sign| sign.is_ascii_digit()) {
                name.insert_str(0, "Part");
            }
            while !self.names.insert(name.clone()) {
                name = format!("{name}_{}", self.all.len());
            }
            self.all.push((Definition { name, schema, at: at.to_owned() }, vec![]));
            self.all.len() - 1
        })
    }

    pub fn get(&self, number: usize) -> Option<&Definition<'a>> {
        self.all.get(number).map(|(definition, _)| definition)
    }

    /// Notes a link, and gives the reference to send for it.
    pub fn link(&mut self, from: usize, link: Link) -> String {
        let target = self.get(link.to).filter(|_| link.to != ROOT);
        let reference = target.map_or_else(|| "#".to_owned(), |target| format!("#/$defs/{}", target.name));
        if let Some((_, links)) = self.all.get_mut(from) {
            links.push(link);
        }
        reference
    }

    /// A link that closes a cycle among the links that `count`.
    pub fn cycle(&self, counts: impl Fn(&Link) -> bool) -> Option<&Link> {
        let (mut seen, mut on_path) = (HashSet::new(), HashSet::new());
        for start in 0..self.all.len() {
            // A chain of references may be longer than the stack is deep.
            let mut path = Vec::from_iter(seen.insert(start).then_some((start, 0)));
            while let Some((number, next)) = path.pop() {
                on_path.insert(number);
                let Some(link) = self.all.get(number)?.1.get(next) else {
                    on_path.remove(&number);
                    continue;
                };
                path.push((number, next + 1));
                if counts(link) && on_path.contains(&link.to) {
                    return Some(link);
                }
                if counts(link) && seen.insert(link.to) {
                    path.push((link.to, 0));
                }
            }
        }
        None
    }
}
