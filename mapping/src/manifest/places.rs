//! One value or a list of them.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::SeqAccessDeserializer;
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

/// One place or a list of places, as written.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Places(Vec<String>);

impl std::ops::Deref for Places {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

// By hand, since `untagged` would lose the line and the cause.
impl<'de> Deserialize<'de> for Places {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct OneOrMany;
        impl<'de> Visitor<'de> for OneOrMany {
            type Value = Places;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a place such as \"$.text\", or a list of places")
            }

            fn visit_str<E>(self, place: &str) -> Result<Places, E> {
                Ok(Places(vec![place.to_owned()]))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, places: A) -> Result<Places, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(places)).map(Places)
            }
        }
        deserializer.deserialize_any(OneOrMany)
    }
}

impl JsonSchema for Places {
    fn schema_name() -> Cow<'static, str> {
        "Places".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "One JSONPath (RFC 9535), or a list of them.",
            "anyOf": [{ "type": "string" }, { "type": "array", "items": { "type": "string" } }],
        })
    }
}
