//! Walks a JSON Schema by member names and list items, through references and unions.

use serde_json::Value;

use crate::kind::{Kind, Kinds};

const COMBINATORS: [&str; 3] = ["allOf", "anyOf", "oneOf"];
const DESCRIBING: [&str; 7] = ["type", "properties", "additionalProperties", "items", "prefixItems", "enum", "const"];
/// Bounds a chain of references, and with it the stack.
const DEEPEST: usize = 64;

/// All that a schema says may sit at one point of a document.
#[derive(Debug, Clone)]
pub(crate) struct Node<'a> {
    document: &'a Value,
    /// The alternatives, with references followed and unions flattened.
    pub variants: Vec<&'a Value>,
    /// Whether some alternative says nothing, so that anything may be here.
    pub open: bool,
}

impl<'a> Node<'a> {
    pub fn new(document: &'a Value, schemas: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut node = Self { document, variants: vec![], open: false };
        let mut seen = vec![];
        schemas.into_iter().for_each(|schema| node.flatten(schema, &mut seen, 0));
        node
    }

    fn flatten(&mut self, schema: &'a Value, seen: &mut Vec<*const Value>, depth: usize) {
        if *schema == false || seen.contains(&std::ptr::from_ref(schema)) {
            return;
        }
        seen.push(schema);
        let target = schema.get("$ref").and_then(Value::as_str).and_then(|name| resolve(self.document, name));
        let parts = COMBINATORS.iter().filter_map(|keyword| schema.get(keyword)?.as_array()).flatten();
        let parts: Vec<&Value> = target.into_iter().chain(parts).collect();
        if DESCRIBING.iter().any(|keyword| schema.get(keyword).is_some()) {
            self.variants.push(schema);
        } else if parts.is_empty() && schema.get("if").is_none() {
            // It says nothing, and is no condition on the schemas beside it either.
            self.open = true;
        }
        if depth < DEEPEST {
            parts.into_iter().for_each(|part| self.flatten(part, seen, depth + 1));
        }
    }

    fn child(&self, schemas: impl IntoIterator<Item = &'a Value>, open: bool) -> Self {
        let mut child = Self::new(self.document, schemas);
        child.open |= open || self.open;
        child
    }

    /// What may be at either point.
    pub fn or(mut self, other: Self) -> Self {
        self.variants.extend(other.variants);
        self.open |= other.open;
        self
    }

    /// Every declared property: its wire spelling and its schema.
    pub fn properties(&self) -> impl Iterator<Item = (&'a str, &'a Value)> {
        let declared = self.variants.iter().filter_map(|variant| variant.get("properties")?.as_object());
        declared.flatten().map(|(name, schema)| (name.as_str(), schema))
    }

    /// The wire spelling of a name, which may be a field name.
    pub fn spelling(&self, name: &str) -> Option<&'a str> {
        let by_field =
            || self.properties().find(|(_, schema)| schema.get("x-field").is_some_and(|field| field == name));
        self.properties().find(|(wire, _)| *wire == name).or_else(by_field).map(|(wire, _)| wire)
    }

    /// The member with this wire spelling, unless the schema knows of none.
    pub fn member(&self, name: &str) -> Option<Self> {
        let declared: Vec<&Value> = self.properties().filter(|(wire, _)| *wire == name).map(|(_, s)| s).collect();
        if !declared.is_empty() {
            return Some(self.child(declared, false));
        }
        let others: Vec<&Value> = self.other_members().collect();
        let is_free_form =
            self.properties().next().is_none() && self.kinds().is_none_or(|kinds| kinds.has(Kind::Object));
        let open = others.is_empty();
        (!open || is_free_form).then(|| self.child(others, open))
    }

    fn other_members(&self) -> impl Iterator<Item = &'a Value> {
        self.variants.iter().filter_map(|variant| variant.get("additionalProperties")).filter(|other| other.is_object())
    }

    /// A list's items, unless this is never a list.
    pub fn items(&self) -> Option<Self> {
        let prefixes = self.variants.iter().filter_map(|variant| variant.get("prefixItems")?.as_array()).flatten();
        let items: Vec<&Value> =
            self.variants.iter().filter_map(|variant| variant.get("items")).chain(prefixes).collect();
        let open = items.is_empty();
        (!open || self.kinds().is_none_or(|kinds| kinds.has(Kind::Array))).then(|| self.child(items, open))
    }

    /// What a wildcard or filter ranges over: a list's items, or an object's members.
    pub fn children(&self) -> Option<Self> {
        self.items().or_else(|| {
            let members: Vec<&Value> =
                self.properties().map(|(_, schema)| schema).chain(self.other_members()).collect();
            let open = members.is_empty();
            self.kinds().is_some_and(|kinds| kinds.has(Kind::Object)).then(|| self.child(members, open))
        })
    }

    /// Only the alternatives in which the member `name` can be `value`.
    pub fn narrow(&mut self, name: &str, value: &Value) {
        let document = self.document;
        self.variants.retain(|variant| {
            let tag = Self::new(document, variant.get("properties").and_then(|properties| properties.get(name)));
            !tag.is_closed() || tag.words().contains(value)
        });
    }

    /// The kinds of value that may be here. `None` if any may.
    pub fn kinds(&self) -> Option<Kinds> {
        let mut kinds = Kinds::default();
        for variant in &self.variants {
            match variant.get("type") {
                Some(Value::Array(names)) => kinds.extend(names.iter().filter_map(|name| Kind::named(name.as_str()?))),
                Some(name) => kinds.extend(name.as_str().and_then(Kind::named)),
                None if variant.get("items").or(variant.get("prefixItems")).is_some() => kinds.extend([Kind::Array]),
                None if words_of(variant).next().is_some() => kinds.extend(words_of(variant).map(Kind::of)),
                None => kinds.extend([Kind::Object]),
            }
        }
        (!self.open && !self.variants.is_empty()).then_some(kinds)
    }

    /// The values of every `enum` and `const` here.
    pub fn words(&self) -> Vec<Value> {
        let mut words: Vec<Value> = vec![];
        for word in self.variants.iter().flat_map(|variant| words_of(variant)) {
            if !words.contains(word) {
                words.push(word.clone());
            }
        }
        words
    }

    /// Whether [`words`](Self::words) are all that may be here, null aside.
    pub fn is_closed(&self) -> bool {
        let has_words = |variant: &&Value| words_of(variant).next().is_some();
        let adds_none = |variant: &&Value| {
            variant.get("type").is_some_and(|kind| kind == "null")
                || COMBINATORS.iter().chain(&["$ref"]).any(|keyword| variant.get(keyword).is_some())
        };
        !self.open && self.variants.iter().any(has_words) && self.variants.iter().all(|v| has_words(v) || adds_none(v))
    }

    /// Whether this is a tagged union: an object that has one member at most.
    pub fn is_union(&self) -> bool {
        self.variants.iter().any(|variant| variant.get("maxProperties").is_some_and(|most| *most == 1))
    }

    /// Whether some alternative demands the member with this wire spelling.
    pub fn requires(&self, name: &str) -> bool {
        let lists = self.variants.iter().filter_map(|variant| variant.get("required")?.as_array());
        lists.flatten().any(|required| required == name)
    }

    /// Whether null may be here.
    pub fn admits_null(&self) -> bool {
        let admits = |variant: &&'a Value| {
            let alone = Self { document: self.document, variants: vec![variant], open: false };
            alone.kinds().is_some_and(|kinds| kinds.has(Kind::Null))
                && (words_of(variant).next().is_none() || words_of(variant).any(Value::is_null))
        };
        self.open || self.variants.iter().any(admits)
    }
}

fn words_of(schema: &Value) -> impl Iterator<Item = &Value> {
    schema.get("enum").and_then(Value::as_array).into_iter().flatten().chain(schema.get("const"))
}

/// What a reference within the document points at.
pub(crate) fn resolve<'a>(document: &'a Value, reference: &str) -> Option<&'a Value> {
    document.pointer(&percent_encoding::percent_decode_str(reference.strip_prefix('#')?).decode_utf8().ok()?)
}
