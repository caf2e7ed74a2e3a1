//! A manifest to edit by dotted keys, and a mistake made in it.

use serde::Serialize;
use serde_json::Value;
use wireproof_mapping::{Capability, Error, Package, Result, codes};

/// A kind of mistake.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MistakeKind {
    /// A place points at a sibling member.
    Sibling,
    /// Two things are swapped.
    Swap,
    /// A mark, a value, a summand, a place or a request member is left out.
    Drop,
    /// A value is another.
    Change,
    /// A request member has another name.
    Rename,
}

#[derive(Debug, Clone)]
pub(super) struct Mutant {
    pub kind: MistakeKind,
    /// The capability that its key belongs to.
    pub capability: Capability,
    pub key: String,
    pub description: String,
    pub would_kill: String,
    pub manifest: Manifest,
}

/// `package.toml` without its `dialect`, whose evidence isn't the author's own.
#[derive(Debug, Clone)]
pub(super) struct Manifest(Value);

fn pointer(key: &str) -> String {
    format!("/{}", key.replace('.', "/"))
}

impl Manifest {
    pub fn read(package: &Package) -> Result<Self> {
        let mut table: serde_json::Map<String, Value> = package.source().parse()?;
        table.shift_remove("dialect");
        Ok(Self(table.into()))
    }

    pub fn text(&self) -> Result<String> {
        toml::to_string(&self.0).map_err(|error| {
            Error::new(codes::PACKAGE_INVALID, format!("package.toml can't be written again: {error}"))
        })
    }

    pub fn put_in(&self, package: &Package) -> Result<Package> {
        let mut files = package.files().clone();
        files.insert("package.toml", self.text()?);
        package.with_files(files)
    }

    /// The key as it is written: a lone value stands for a list of one.
    pub fn written<'a>(&self, key: &'a str) -> Option<&'a str> {
        [Some(key), key.strip_suffix(".0")].into_iter().flatten().find(|key| self.get(key).is_some())
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.pointer(&pointer(key))
    }

    pub fn with(&self, key: &str, value: Value) -> Option<Self> {
        let mut edited = self.clone();
        *edited.0.pointer_mut(&pointer(self.written(key)?))? = value;
        Some(edited)
    }

    pub fn without(&self, key: &str) -> Option<Self> {
        self.renamed(key, None)
    }

    /// With a member or item taken out, and for a member, put back under another name.
    pub fn renamed(&self, key: &str, new_name: Option<&str>) -> Option<Self> {
        let (parent, name) = self.written(key)?.rsplit_once('.')?;
        let mut edited = self.clone();
        match edited.0.pointer_mut(&pointer(parent))? {
            Value::Array(items) => drop(items.remove(name.parse().ok().filter(|index| *index < items.len())?)),
            Value::Object(members) => {
                let value = members.shift_remove(name)?;
                members.extend(new_name.map(|name| (name.to_owned(), value)));
            }
            _ => return None,
        }
        Some(edited)
    }

    pub fn swapped(&self, left: &str, right: &str) -> Option<Self> {
        let value = |key: &str| self.get(self.written(key)?).cloned();
        self.with(left, value(right)?)?.with(right, value(left)?)
    }
}

/// Collects the mutants that one recording would kill.
pub(super) struct Maker<'a> {
    pub manifest: &'a Manifest,
    pub made: &'a mut Vec<Mutant>,
    pub capability: Capability,
    pub would_kill: String,
}

impl Maker<'_> {
    pub fn add(&mut self, kind: MistakeKind, key: &str, description: String, manifest: Option<Manifest>) {
        let key = self.manifest.written(key).unwrap_or(key).to_owned();
        let mutant = |manifest| Mutant {
            kind,
            capability: self.capability,
            key,
            description,
            would_kill: self.would_kill.clone(),
            manifest,
        };
        self.made.extend(manifest.map(mutant));
    }

    pub fn drop(&mut self, key: &str, what: &str) {
        self.add(MistakeKind::Drop, key, format!("drop {what}"), self.manifest.without(key));
    }

    pub fn change(&mut self, key: &str, value: Value) {
        let old = self.manifest.written(key).and_then(|key| self.manifest.get(key)).cloned().unwrap_or_default();
        self.add(MistakeKind::Change, key, format!("change {old} to {value}"), self.manifest.with(key, value));
    }

    pub fn swap(&mut self, left: &str, right: &str, what: &str) {
        self.add(MistakeKind::Swap, left, format!("swap {what}"), self.manifest.swapped(left, right));
    }
}

/// A near miss of a value.
pub(super) fn near_miss(value: &Value) -> Option<Value> {
    Some(match value {
        Value::Bool(flag) => (!flag).into(),
        Value::Number(number) => number.as_i64().map_or_else(|| 0.into(), |number| number.wrapping_add(1).into()),
        Value::String(word) => misspelt(word).into(),
        _ => return None,
    })
}

pub(super) fn misspelt(word: &str) -> String {
    word.strip_suffix('s').map_or_else(|| format!("{word}s"), str::to_owned)
}
