//! What has been seen at one point of some JSON documents, and the JSON Schema that says so.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Map, Value, json};

/// More strings than this at one point are text, not the words of an enum.
const MOST_WORDS: usize = 64;

#[derive(Debug, Default)]
pub(super) struct Tree {
    kinds: BTreeSet<&'static str>,
    /// How many values were seen here, and how many of them were objects.
    values: usize,
    objects: usize,
    /// How many of the values were in examples, which are too few to show that a member is required.
    in_examples: usize,
    /// In the order in which they were first seen.
    names: Vec<String>,
    members: HashMap<String, Tree>,
    items: Option<Box<Tree>>,
    words: Vec<String>,
    /// Whether its words are all that it may be.
    pub is_enum: bool,
    /// Whether it holds the caller's own schema or a tool's arguments, which may have any shape.
    pub is_opaque: bool,
}

/// How a tree is written.
#[derive(Clone, Copy)]
pub(super) struct Style<'a> {
    /// A request's objects are closed, so that a misspelt member fails. A reply may always grow.
    pub closed: bool,
    /// Field names by wire spelling.
    pub fields: &'a HashMap<String, String>,
}

impl Tree {
    /// Takes in a value that was really seen.
    pub fn add(&mut self, value: &Value) {
        self.values += 1;
        self.objects += usize::from(value.is_object());
        self.kinds.insert(kind(value));
        match value {
            Value::String(word) if self.words.len() < MOST_WORDS && word.len() <= 64 => self.add_word(word),
            Value::Array(items) => items.iter().for_each(|item| self.items_mut().add(item)),
            Value::Object(members) => members.iter().for_each(|(name, member)| self.member(name).add(member)),
            _ => {}
        }
    }

    /// Makes opaque the parts of `value` that pass `test`, once it has been taken in.
    pub fn make_opaque_where(&mut self, value: &Value, test: fn(&Value) -> bool) {
        match value {
            _ if test(value) => self.is_opaque = true,
            Value::Array(items) => items.iter().for_each(|item| self.items_mut().make_opaque_where(item, test)),
            Value::Object(members) => {
                members.iter().for_each(|(name, member)| self.member(name).make_opaque_where(member, test));
            }
            _ => {}
        }
    }

    /// Says that all that was taken in so far came from examples.
    pub fn count_as_examples(&mut self) {
        self.in_examples = self.values;
        self.members.values_mut().chain(self.items.as_deref_mut()).for_each(Tree::count_as_examples);
    }

    /// Makes room for the members of a `skeleton`, and calls `at_null` wherever that holds null.
    pub fn graft(&mut self, skeleton: &Value, at_null: &mut dyn FnMut(&mut Tree)) {
        match skeleton {
            Value::Null => return at_null(self),
            Value::String(word) => self.add_word(word),
            Value::Array(items) => items.iter().for_each(|item| self.items_mut().graft(item, at_null)),
            Value::Object(members) => {
                members.iter().for_each(|(name, member)| self.member(name).graft(member, at_null))
            }
            _ => {}
        }
        self.kinds.insert(kind(skeleton));
    }

    fn member(&mut self, name: &str) -> &mut Tree {
        self.members.entry(name.to_owned()).or_insert_with(|| {
            self.names.push(name.to_owned());
            Tree::default()
        })
    }

    pub fn add_word(&mut self, word: &str) {
        if !word.is_empty() && self.words.iter().all(|known| known != word) {
            self.words.push(word.to_owned());
        }
    }

    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// The items of the list that this is. A stream's tree is that of the list of its events.
    pub fn items(&self) -> Option<&Tree> {
        self.items.as_deref()
    }

    pub fn items_mut(&mut self) -> &mut Tree {
        self.items.get_or_insert_default()
    }

    pub fn schema(&self, style: Style) -> Value {
        let mut kinds = self.kinds.clone();
        kinds.extend(self.is_enum.then_some("string"));
        if kinds.contains("number") {
            kinds.remove("integer");
        }
        let nullable = kinds.remove("null");
        let mut schema = Map::new();
        if self.values == 0 {
            schema.insert("description".into(), "Named by the mapping, but in no recording.".into());
        } else if kinds.is_empty() {
            schema.insert("description".into(), "Seen only as null.".into());
        }
        let names: Vec<&str> = kinds.iter().copied().chain(nullable.then_some("null")).collect();
        match names.as_slice() {
            [] | ["null"] => return schema.into(),
            [only] => schema.insert("type".into(), json!(only)),
            several => schema.insert("type".into(), json!(several)),
        };
        if self.is_opaque {
            return schema.into();
        }
        if self.is_enum {
            let words = self.words.iter().map(|word| json!(word)).chain(nullable.then_some(Value::Null));
            schema.insert("enum".into(), words.collect());
        }
        if let Some(items) = &self.items {
            schema.insert("items".into(), items.schema(style));
        }
        if !self.names.is_empty() {
            self.describe_members(style, &mut schema);
        }
        schema.into()
    }

    fn describe_members(&self, style: Style, schema: &mut Map<String, Value>) {
        let members = || self.names.iter().filter_map(|name| Some((name, self.members.get(name)?)));
        if style.closed {
            let is_required = |member: &Tree| member.values == self.objects && member.values > member.in_examples;
            let always: Vec<_> = members().filter(|(_, member)| is_required(member)).map(|(name, _)| name).collect();
            schema.insert("additionalProperties".into(), false.into());
            schema.extend((!always.is_empty()).then(|| ("required".into(), json!(always))));
        }
        let property = |(name, member): (&String, &Tree)| {
            let mut property = member.schema(style);
            if let Some((property, field)) = property.as_object_mut().zip(style.fields.get(name)) {
                property.insert("x-field".into(), json!(field));
            }
            (name.clone(), property)
        };
        schema.insert("properties".into(), members().map(property).collect());
    }
}

fn kind(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}
