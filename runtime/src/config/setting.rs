//! Values that may be kept outside the file.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use wireproof_secrets::Secret;

pub(super) const LITERAL_KEY: &str = "a key can't be written in wireproof.toml";

/// Text, or the environment variable that holds it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// The value itself.
    Text(String),
    /// `{ env = "NAME" }`.
    Env(String),
}

impl Setting {
    /// The value, unless its variable is unset or empty.
    pub fn value(&self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text.clone()),
            Self::Env(name) => variable(name).map(|value| value.expose().to_owned()),
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Env(name) => write!(f, "${name}"),
        }
    }
}

/// A variable's value, unless it is unset or empty.
pub(crate) fn variable(name: &str) -> Option<Secret> {
    let value = Secret::new(std::env::var_os(name)?.into_string().unwrap_or_else(|odd| odd.display().to_string()));
    (!value.expose().is_empty()).then_some(value)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FromEnv {
    env: String,
}

impl<'de> Deserialize<'de> for Setting {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TextOrTable;

        impl<'de> Visitor<'de> for TextOrTable {
            type Value = Setting;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("text in quotes, or { env = NAME }")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Setting, E> {
                Ok(Setting::Text(text.to_owned()))
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Setting, A::Error> {
                FromEnv::deserialize(MapAccessDeserializer::new(&mut map)).map(|table| Setting::Env(table.env))
            }
        }

        deserializer.deserialize_any(TextOrTable)
    }
}

impl JsonSchema for Setting {
    fn schema_name() -> Cow<'static, str> {
        "Setting".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "Text, or the environment variable that holds it.",
            "anyOf": [
                { "type": "string" },
                {
                    "type": "object",
                    "properties": { "env": { "type": "string" } },
                    "required": ["env"],
                    "additionalProperties": false
                }
            ]
        })
    }
}
