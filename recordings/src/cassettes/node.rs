//! The tree that a cassette's YAML or JSON is read into. Unlike a JSON value, it can hold raw bytes.

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::{Number, Value};

/// A value costs far more memory than the two bytes that can spell it, so the file's size alone is no bound.
pub(super) const MAX_VALUES: usize = 16_000_000;

/// Children are shared, so that a YAML alias copies nothing.
#[derive(Clone, Debug)]
pub(super) enum Node {
    /// Unquoted text, which may spell null, a boolean or a number.
    Plain(Rc<str>),
    Text(Rc<str>),
    Bytes(Rc<[u8]>),
    List(Rc<[Node]>),
    Map(Rc<[(Node, Node)]>),
}

impl Node {
    pub fn is_null(&self) -> bool {
        matches!(self, Node::Plain(text) if matches!(&**text, "" | "~" | "null" | "Null" | "NULL"))
    }

    /// The member called `name`, unless it is null.
    pub fn get(&self, name: &str) -> Option<&Node> {
        let (_, value) = self.members().iter().find(|(key, _)| key.text() == Some(name))?;
        (!value.is_null()).then_some(value)
    }

    /// The first of `names` that is there.
    pub fn get_any(&self, names: &[&str]) -> Option<&Node> {
        names.iter().find_map(|name| self.get(name))
    }

    pub fn members(&self) -> &[(Node, Node)] {
        match self {
            Node::Map(members) => members,
            _ => &[],
        }
    }

    pub fn list(&self) -> Option<&[Node]> {
        match self {
            Node::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn bytes(&self) -> Option<&[u8]> {
        match self {
            Node::Plain(text) | Node::Text(text) => Some(text.as_bytes()),
            Node::Bytes(bytes) => Some(bytes),
            Node::List(_) | Node::Map(_) => None,
        }
    }

    /// A scalar's text. A list of one counts as its item: header values and pickled strings are written so.
    pub fn text(&self) -> Option<&str> {
        match self {
            Node::Plain(text) | Node::Text(text) => Some(text),
            Node::Bytes(bytes) => std::str::from_utf8(bytes).ok(),
            Node::List(items) if items.len() == 1 => items.first()?.text(),
            Node::List(_) | Node::Map(_) => None,
        }
    }

    /// The JSON that this tree was parsed from, for tools that store a body parsed.
    pub fn to_json(&self) -> Value {
        match self {
            _ if self.is_null() => Value::Null,
            Node::Plain(text) => resolve(text),
            Node::Text(text) => Value::from(&**text),
            Node::Bytes(bytes) => Value::from(String::from_utf8_lossy(bytes)),
            Node::List(items) => items.iter().map(Node::to_json).collect(),
            Node::Map(members) => {
                members.iter().map(|(key, value)| (key.text().unwrap_or_default(), value.to_json())).collect()
            }
        }
    }

    pub fn from_json(text: &str) -> serde_json::Result<Node> {
        let mut json = serde_json::Deserializer::from_str(text);
        let node = Counted(&Cell::new(0)).deserialize(&mut json)?;
        json.end()?;
        Ok(node)
    }
}

fn resolve(plain: &str) -> Value {
    // YAML 1.1 writers leave an id such as 12e34 unquoted, since there it is no number.
    let id_like = plain.contains(['e', 'E']) && !plain.contains(['.', '+', '-']);
    match plain {
        "true" | "True" | "TRUE" => Value::Bool(true),
        "false" | "False" | "FALSE" => Value::Bool(false),
        _ if id_like => Value::from(plain),
        _ => plain.parse::<Number>().map_or_else(|_| Value::from(plain), Value::Number),
    }
}

#[derive(Clone, Copy)]
struct Counted<'a>(&'a Cell<usize>);

impl<'de> DeserializeSeed<'de> for Counted<'_> {
    type Value = Node;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        self.0.set(self.0.get() + 1);
        if self.0.get() > MAX_VALUES {
            return Err(de::Error::custom(format!("more than the limit of {MAX_VALUES} values")));
        }
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Counted<'_> {
    type Value = Node;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Plain("null".into()))
    }

    fn visit_bool<E>(self, value: bool) -> Result<Node, E> {
        Ok(Node::Plain(value.to_string().into()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Node, E> {
        Ok(Node::Plain(value.to_string().into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Node, E> {
        Ok(Node::Plain(value.to_string().into()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Node, E> {
        Ok(Node::Plain(Value::from(value).to_string().into()))
    }

    fn visit_str<E>(self, value: &str) -> Result<Node, E> {
        Ok(Node::Text(value.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Node, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = seq.next_element_seed(self)? {
            items.push(item);
        }
        Ok(Node::List(items.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let mut members = Vec::new();
        while let Some(member) = map.next_entry_seed(self, self)? {
            members.push(member);
        }
        Ok(Node::Map(members.into()))
    }
}
