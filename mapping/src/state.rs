//! What a mapping keeps in an assistant's message, to write that message back as the provider sent it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Cause, Error, Message, Result, codes};

const FORMAT: u64 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct State {
    format: u64,
    /// The name of the package that read the message. No other may use this.
    package: String,
    pub parts: Vec<Part>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub keep: Map<String, Value>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Part {
    Text {
        text: String,
    },
    Call {
        id: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        wire_id: Option<String>,
        #[serde(default, skip_serializing_if = "Map::is_empty")]
        keep: Map<String, Value>,
    },
    Block {
        block: Value,
        /// The part of the answer that lies inside it.
        #[serde(default, skip_serializing_if = "String::is_empty")]
        text: String,
    },
}

impl Part {
    pub fn text(&self) -> &str {
        match self {
            Self::Text { text } | Self::Block { text, .. } => text,
            Self::Call { .. } => "",
        }
    }
}

impl State {
    pub fn new(package: &str, parts: Vec<Part>, keep: Map<String, Value>) -> Self {
        Self { format: FORMAT, package: package.to_owned(), parts, keep }
    }

    /// The state that `package` left in a message, if it did.
    pub fn of(message: &Message, package: &str) -> Result<Option<Self>> {
        let Some(state) = message.state.as_ref().filter(|_| message.mapping_state_owner() == Some(package)) else {
            return Ok(None);
        };
        if let Some(format) = state.get("format").and_then(Value::as_u64).filter(|format| *format > FORMAT) {
            let fault = format!("a message's `state` has format {format}, which is newer than this wireproof reads");
            return Err(Error::new(codes::AI_BAD_CALL, fault)
                .remedy("upgrade wireproof")
                .caused_by(Cause::NewerFormat));
        }
        Self::deserialize(state).map(Some).map_err(|error| {
            Error::new(codes::AI_BAD_CALL, format!("a message's `state` has been changed: {error}"))
                .remedy("pass it back as it came, or remove it")
        })
    }
}

impl Message {
    /// The blocks in a mapping's state.
    #[doc(hidden)]
    pub fn blocks(&self) -> Vec<&Value> {
        let parts = self.state.as_ref().and_then(|state| state.get("parts")?.as_array());
        parts.into_iter().flatten().filter_map(|part| part.get("block")).collect()
    }

    /// The name of the mapping that wrote its state, if one did.
    #[doc(hidden)]
    pub fn mapping_state_owner(&self) -> Option<&str> {
        let is_of_mapping = |state: &&Value| self.written_by.is_none() && state.get("parts").is_some();
        self.state.as_ref().filter(is_of_mapping)?.get("package")?.as_str()
    }
}
