//! Places: where a value sits in a JSON body.

pub(crate) mod make;
mod plain;
mod pointers;

use std::fmt;

use jsonpath_rust::parser::model::{JpQuery, Segment, Selector};
use jsonpath_rust::parser::parse_json_path;
use jsonpath_rust::query::js_path_process;
pub use pointers::{pointer_as_place, pointers_to};
use serde_json::Value;

use crate::kind::{Kind, Kinds};

const LONGEST: usize = 512;
/// The parser backtracks, so its time grows steeply with nesting.
const DEEPEST: usize = 5;
/// What starts a count that is in a response header.
pub(crate) const HEADER: &str = "header:";

/// A JSONPath, with its field names resolved to wire spellings.
#[derive(Debug, Clone)]
pub struct Place {
    text: String,
    key: String,
    pub(crate) query: JpQuery,
    pub(crate) typed: Typed,
}

/// What the package's types say of the member at a place.
#[derive(Debug, Clone, Default)]
pub(crate) struct Typed {
    pub kinds: Option<Kinds>,
    pub words: Vec<Value>,
    /// Whether `words` are all that it may be.
    pub closed: bool,
    /// Its last name as written, and the other members of the object that holds it.
    pub siblings: Option<(String, Vec<String>)>,
    /// Whether the object that holds it may have no second member.
    pub in_union: bool,
    /// Whether the object that holds it must have it.
    pub required: bool,
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        self.query == other.query
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl std::str::FromStr for Place {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::parse(text, '$', String::new())
    }
}

impl Place {
    /// `root` is the sign that the place must start with.
    #[doc(hidden)]
    pub fn parse(text: &str, root: char, key: String) -> Result<Self, String> {
        let rest = text.strip_prefix(root).ok_or_else(|| format!("this place must start with `{root}`"))?;
        if text.len() > LONGEST || nesting(text) > DEEPEST {
            return Err(format!("a place has at most {LONGEST} bytes and {DEEPEST} levels of brackets"));
        }
        wireproof_plumbing::check_place_cost(text)?;
        let query = parse_json_path(&format!("${rest}")).map_err(|_| format!("`{text}` isn't a JSONPath"))?;
        Ok(Self { text: text.to_owned(), key, query, typed: Typed::default() })
    }

    /// A count in a response header. It selects from [`UsagePlaces::in_headers`](crate::UsagePlaces::in_headers).
    pub(crate) fn in_header(name: &str, key: String) -> Self {
        let text = format!("{HEADER}{}", name.to_ascii_lowercase());
        let query = JpQuery::new(vec![Segment::Selector(Selector::Name(text.clone()))]);
        Self { text, key, query, typed: Typed::default() }
    }

    /// The response header that it stands for, if it isn't in a body.
    #[doc(hidden)]
    pub fn header(&self) -> Option<&str> {
        self.text.strip_prefix(HEADER)
    }

    /// The dotted key of `package.toml` at which it is written.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The words of its enum in the package's types. Empty without one.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.typed.words.iter().filter_map(Value::as_str)
    }

    /// Whether both end at the same member, if perhaps through other filters or indexes.
    pub fn reaches_same_member(&self, other: &Self) -> bool {
        self.names().eq(other.names())
    }

    /// The wire's name for the member that it ends at.
    pub fn member_name(&self) -> Option<&str> {
        self.names().last().map(String::as_str)
    }

    fn names(&self) -> impl Iterator<Item = &String> {
        self.query.segments.iter().filter_map(|segment| match segment {
            Segment::Selector(Selector::Name(name)) => Some(name),
            _ => None,
        })
    }

    /// Whether the package's types allow a value of this kind here.
    pub fn admits(&self, value: &Value) -> bool {
        self.typed.kinds.is_none_or(|kinds| kinds.admit(value))
    }

    /// Whether the package's types say that null may be here.
    #[doc(hidden)]
    pub fn is_nullable(&self) -> bool {
        self.typed.kinds.is_some_and(|kinds| kinds.has(Kind::Null))
    }

    /// Whether the package's types say that it is always there, as null when it has no value.
    #[doc(hidden)]
    pub fn is_null_when_unset(&self) -> bool {
        self.typed.required && self.is_nullable()
    }

    /// Whether the package's types make it the one member of a tagged union.
    #[doc(hidden)]
    pub fn is_in_union(&self) -> bool {
        self.typed.in_union
    }

    /// Pointers to the objects that would hold its member, if it ends in a name.
    #[doc(hidden)]
    pub fn holders(&self, root: &Value) -> Vec<String> {
        let Some((Segment::Selector(Selector::Name(_)), way)) = self.query.segments.split_last() else { return vec![] };
        let holder = Self { query: JpQuery::new(way.to_vec()), ..self.clone() };
        pointers_to(root, &Vec::from_iter(holder.select(root).into_iter().filter(|value| value.is_object())))
    }

    /// The other members that the package's types give the same object.
    pub fn sibling_names(&self) -> &[String] {
        self.typed.siblings.as_ref().map_or(&[], |(_, others)| others)
    }

    /// This place, pointed at each other member that the package's types give the same object.
    pub fn siblings(&self) -> Vec<String> {
        let Some((own, others)) = &self.typed.siblings else { return vec![] };
        let Some(stem) = self.text.strip_suffix(own.as_str()).filter(|stem| stem.ends_with('.')) else { return vec![] };
        others.iter().map(|name| format!("{stem}{name}")).collect()
    }

    /// The values that it matches.
    pub fn select<'a>(&self, root: &'a Value) -> Vec<&'a Value> {
        plain::select(&self.query.segments, root).unwrap_or_else(|| {
            js_path_process(&self.query, root).unwrap_or_default().into_iter().map(|found| found.val).collect()
        })
    }

    /// JSON pointers to the values that it matches, in document order.
    pub fn pointers(&self, root: &Value) -> Vec<String> {
        pointers_to(root, &self.select(root))
    }

    /// Whether it is only names and indexes from the front, and so names one member.
    pub(crate) fn is_singular(&self) -> bool {
        let singular =
            |segment: &Segment| matches!(segment, Segment::Selector(Selector::Name(_) | Selector::Index(0..)));
        self.query.segments.iter().all(singular)
    }

    /// Whether it can be read from a stream one event at a time.
    pub(crate) fn addresses_events(&self) -> bool {
        matches!(self.query.segments.first(), Some(Segment::Selector(Selector::Wildcard | Selector::Filter(_))))
    }

    /// The values that it matches, null aside, or how one breaks the package's types.
    pub(crate) fn read<'a>(&self, root: &'a Value) -> Result<Vec<&'a Value>, String> {
        let mut values = self.select(root);
        values.retain(|value| !value.is_null());
        let Some(kinds) = self.typed.kinds else { return Ok(values) };
        match values.iter().find(|value| !kinds.admit(value)) {
            Some(value) => Err(format!("{self} is {}, where the package's types say {kinds}", Kind::of(value))),
            None => Ok(values),
        }
    }
}

fn nesting(text: &str) -> usize {
    let depths = text.chars().scan(0_usize, |depth, c| {
        match c {
            '(' | '[' => *depth += 1,
            ')' | ']' => *depth = depth.saturating_sub(1),
            _ => {}
        }
        Some(*depth)
    });
    depths.max().unwrap_or_default()
}
