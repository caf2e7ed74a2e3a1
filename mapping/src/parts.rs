//! Where a reply's tool calls and state are, ready to use. The [manifest](crate::manifest::ReplyCalls) says what each
//! member means.
#![allow(missing_docs)]

use serde_json::Value;

use crate::Place;

/// Lists of places by name.
pub type Kept = Vec<(String, Vec<Place>)>;

/// Where the fragments of one kind of part are.
#[derive(Debug)]
pub struct Fragments {
    pub at: Vec<Place>,
    pub more: Vec<Place>,
    pub key: Vec<Place>,
}

#[derive(Debug)]
pub struct CallPlaces {
    pub fragments: Fragments,
    pub id: Vec<Place>,
    pub name: Vec<Place>,
    pub arguments: Vec<Place>,
    pub keep: Kept,
    pub finish: Vec<String>,
    pub other_ids: Vec<Place>,
    pub echoed_pieces: Vec<Place>,
    pub echo_key: Vec<Place>,
}

#[derive(Debug)]
pub struct BlockPlaces {
    pub fragments: Fragments,
    pub(crate) shape: Option<BlockShape>,
    pub(crate) join: Vec<String>,
}

#[derive(Debug)]
pub(crate) enum BlockShape {
    Fixed(Value),
    At(Box<Place>),
    List(Vec<BlockShape>),
    Table(Vec<(String, BlockShape)>),
}

impl BlockShape {
    /// What a fragment gives it. What has no match is left out, and so is what that leaves empty.
    pub(crate) fn filled_from(&self, fragment: &Value) -> Option<Value> {
        match self {
            Self::Fixed(value) => Some(value.clone()),
            Self::At(place) => place.select(fragment).into_iter().find(|value| !value.is_null()).cloned(),
            Self::List(items) => {
                let made: Vec<Value> = items.iter().filter_map(|item| item.filled_from(fragment)).collect();
                (items.is_empty() || !made.is_empty()).then(|| made.into())
            }
            Self::Table(members) => {
                let member = |(name, shape): &(String, Self)| Some((name.clone(), shape.filled_from(fragment)?));
                let made: serde_json::Map<String, Value> = members.iter().filter_map(member).collect();
                (members.is_empty() || !made.is_empty()).then(|| made.into())
            }
        }
    }
}
