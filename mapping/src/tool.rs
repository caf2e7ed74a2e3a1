//! Tools that a caller offers, and the model's calls of them.

use std::fmt;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Error, Result, codes, drop_empty_fractions};

/// A tool that the model may call.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a tool: an object with name, description and parameters")]
#[non_exhaustive]
pub struct Tool {
    /// The name by which it is called.
    pub name: String,
    /// What it does, for the model.
    #[serde(default)]
    pub description: String,
    /// The JSON Schema of its arguments, which are an object.
    #[serde(default = "no_parameters")]
    pub parameters: Value,
}

fn no_parameters() -> Value {
    json!({ "type": "object", "properties": {} })
}

impl Tool {
    /// A tool whose arguments fit a JSON Schema.
    pub fn new(name: impl Into<String>, description: impl Into<String>, parameters: Value) -> Self {
        Self { name: name.into(), description: description.into(), parameters }
    }

    /// A tool whose arguments are a `T`.
    ///
    /// ```
    /// #[derive(schemars::JsonSchema)]
    /// struct Place { city: String }
    ///
    /// let tool = wireproof_mapping::Tool::of::<Place>("get_weather", "Gives the weather in a city.");
    /// assert_eq!(tool.parameters["required"][0], "city");
    /// ```
    pub fn of<T: JsonSchema>(name: impl Into<String>, description: impl Into<String>) -> Self {
        let mut schema = schemars::schema_for!(T);
        // Some providers reject it, and none needs it.
        schema.remove("$schema");
        Self::new(name, description, schema.to_value())
    }
}

/// Which tools the model may call.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ToolChoice {
    /// Any, or none.
    Auto,
    /// None.
    None,
    /// At least one.
    Required,
    /// This one.
    #[serde(rename = "name")]
    Named(String),
}

impl fmt::Display for ToolChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => f.write_str("`auto`"),
            Self::None => f.write_str("`none`"),
            Self::Required => f.write_str("`required`"),
            Self::Named(name) => write!(f, "of the tool `{name}`"),
        }
    }
}

/// The model's call of a tool.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a tool call: an object with id, name and arguments")]
#[non_exhaustive]
pub struct ToolCall {
    /// What its result is given under.
    pub id: String,
    /// The tool's name.
    pub name: String,
    /// An object. It isn't checked against the tool's parameters.
    pub arguments: Value,
}

impl ToolCall {
    /// A call.
    pub fn new(id: impl Into<String>, name: impl Into<String>, arguments: Value) -> Self {
        Self { id: id.into(), name: name.into(), arguments }
    }

    /// Its arguments as a `T`.
    pub fn decode<T: DeserializeOwned>(&self) -> Result<T> {
        let mut arguments = self.arguments.clone();
        drop_empty_fractions(&mut arguments);
        serde_json::from_value(arguments).map_err(|error| {
            Error::new(codes::AI_SCHEMA_MISMATCH, format!("the arguments of `{}` don't decode: {error}", self.name))
                .remedy("give the model this as a failed result, so that it can call the tool again")
        })
    }
}
