//! The shape of `sdk.toml`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};
use wireproof_mapping::manifest::Places;
use wireproof_mapping::{Operation, Place};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Sdk {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    /// The bundled package whose file stands for this one.
    pub(super) like: Option<String>,
    /// Where a whole reply names the model that wrote it.
    pub model_at: At,
    /// The finish word of an answer that a stop sequence ended, where that has its own.
    pub stop_word: Option<String>,
    /// Whether a call's arguments are text that the SDKs parse as JSON.
    pub(super) parses_arguments: bool,
    pub options: RequestOptions,
    pub(super) order: Order,
    pub(super) types: Vec<Type>,
}

impl Sdk {
    pub fn has_types(&self) -> bool {
        !self.types.is_empty()
    }
}

/// The members of a request that ask for what a call has no word for.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct RequestOptions {
    /// The stop sequence "e".
    pub stop: Option<Map<String, Value>>,
    pub json_mode: Option<Map<String, Value>>,
    /// One tool call at most.
    pub one_call: Option<Map<String, Value>>,
    pub base64: Option<Map<String, Value>>,
    /// A stored turn that doesn't exist.
    pub unknown_reference: Option<Map<String, Value>>,
}

/// A class of the SDK: where its objects are, and the members that it declares.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Type {
    pub name: String,
    #[serde(default)]
    generate: At,
    #[serde(default)]
    stream: At,
    #[serde(default)]
    embed: At,
    pub needs: BTreeMap<String, Member>,
}

impl Type {
    pub fn places(&self, operation: Operation) -> &At {
        match operation {
            Operation::Stream => &self.stream,
            Operation::Embed => &self.embed,
            _ => &self.generate,
        }
    }
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub(super) enum Member {
    Kind(Kind),
    OneOf(Vec<String>),
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    String,
    Integer,
    Number,
    Boolean,
    Array,
    Object,
    /// Anything but null.
    Any,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Order {
    /// The member that an event's name must repeat.
    pub named_by: Option<String>,
    /// Events that may come anywhere.
    pub ignored: At,
    pub first: Option<Event>,
    pub somewhere: Vec<Event>,
    /// A value that every event which has it must repeat.
    pub same: At,
    pub parts: Vec<Part>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Event {
    pub at: At,
    pub what: String,
}

/// A part of an answer that is streamed in several events, and that the SDK finds again by its index.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Part {
    pub name: String,
    pub opens: At,
    pub continues: At,
    pub closes: Option<At>,
    /// From each match: the indexes of the parts around it, and then its own.
    pub key: At<'@'>,
}

/// One place or a list of them, each starting with `ROOT`.
#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "Places")]
pub(crate) struct At<const ROOT: char = '$'>(Vec<Place>);

impl<const ROOT: char> TryFrom<Places> for At<ROOT> {
    type Error = String;

    fn try_from(places: Places) -> Result<Self, String> {
        places.iter().map(|text| Place::parse(text, ROOT, String::new())).collect::<Result<_, _>>().map(Self)
    }
}

impl<const ROOT: char> At<ROOT> {
    pub fn select<'a>(&'a self, root: &'a Value) -> impl Iterator<Item = &'a Value> {
        self.0.iter().flat_map(move |place| place.select(root))
    }

    pub(super) fn is_in(&self, root: &Value) -> bool {
        self.select(root).next().is_some()
    }
}
