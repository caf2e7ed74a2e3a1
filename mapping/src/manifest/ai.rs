//! The `[ai]` tables of `package.toml`.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use wireproof_framing::Framing;

use super::{Block, Places, ReplyCalls, Schema, ToolOffer, Turns};
use crate::{Lack, Operation};

/// The mapping of the `ai` capability.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Ai {
    /// The context table.
    pub models: Vec<Model>,
    /// A whole answer at once.
    pub generate: Option<Endpoint>,
    /// An answer in pieces.
    pub stream: Option<Endpoint>,
    /// Vectors for texts.
    pub embed: Option<Endpoint>,
}

impl Ai {
    /// The table of each operation that is mapped.
    pub(crate) fn tables(&self) -> impl Iterator<Item = (Operation, &Endpoint)> {
        let tables = Operation::ALL.into_iter().zip([&self.generate, &self.stream, &self.embed]);
        tables.filter_map(|(operation, table)| Some((operation, table.as_ref()?)))
    }
}

/// A row of the context table.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Model {
    /// The provider's name for it.
    pub name: String,
    /// Its context size in tokens.
    pub context: u64,
    /// Whether it makes vectors.
    #[serde(default)]
    pub embedding: bool,
    /// Format 2: the size of its vectors, unless a request asks for another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dimensions: Option<u64>,
}

/// One operation's request and reply.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Endpoint {
    /// The path below the host. It may hold `{model}`.
    pub path: Option<String>,
    /// Names in the `$defs` of `types.json`.
    pub types: TypeNames,
    /// The request body, as a template.
    pub body: Option<Map<String, Value>>,
    /// Members merged into the body.
    pub with: Option<Map<String, Value>>,
    /// Format 2: fixed headers of this operation, over those of `[provider]`. A value may hold `{model}`.
    pub headers: Option<BTreeMap<String, String>>,
    /// The wire's names for the roles.
    pub roles: Option<Roles>,
    /// The limit to send when the caller gives none.
    pub default_max_output: Option<u64>,
    /// Where and how a caller's schema is sent.
    pub schema: Option<Schema>,
    /// Stream only: how events are framed.
    pub framing: Option<Framing>,
    /// Format 2, stream only: the data of the event that ends a stream, in place of `[DONE]`.
    pub end_line: Option<String>,
    /// Generate only: the answer's text.
    pub answer: Places,
    /// Stream only: the answer's pieces.
    pub pieces: Places,
    /// Format 2: a typed answer, where that isn't the whole text: a JSON value, or the parts of its text.
    pub typed_answer: Places,
    /// Reasoning text, which must stay out of the answer.
    pub thinking: Places,
    /// Members that repeat the whole answer, or in format 2 each vector.
    pub echoes: Places,
    /// Marks of a refusal.
    pub refused_when: Vec<Mark>,
    /// Why the wire has no mark of a refusal.
    pub no_refusal: Option<String>,
    /// Format 2: why a request names no model.
    pub no_model: Option<String>,
    /// Format 2: why the wire has no mark of a cut-off.
    pub no_cut_off: Option<String>,
    /// Format 2: why a reply has no token counts.
    pub no_usage: Option<String>,
    /// Format 2: why the wire has no finish words.
    pub no_finish: Option<String>,
    /// Format 2, embed only: why a vector's size can't be chosen.
    pub no_dimensions: Option<String>,
    /// Marks of an answer cut off at the limit.
    pub cut_off_when: Vec<Mark>,
    /// Marks of a failure inside a successful HTTP reply.
    pub failed_when: Vec<Mark>,
    /// Stream only: marks of a complete stream.
    pub done_when: Vec<Mark>,
    /// The word that says how the answer ended.
    pub finish: Option<Finish>,
    /// The token counts.
    pub usage: Option<Usage>,
    /// Embed only: each vector.
    pub vector: Option<String>,
    /// Embed only: each vector's position among the texts.
    pub index: Option<String>,
    /// Format 2, embed only: the most texts in one request. A larger batch is split.
    pub most_texts: Option<NonZeroUsize>,
    /// Format 2, generate only: how tools are offered. Streams use it too.
    pub tools: Option<ToolOffer>,
    /// Format 2, generate only: how messages with more than text are written. Streams use it too.
    pub turns: Option<Turns>,
    /// Format 2: the reply's tool calls.
    pub calls: Option<ReplyCalls>,
    /// Format 2: texts that are joined, and go back with the message, by name.
    pub keep: BTreeMap<String, Places>,
    /// Format 2: state that goes back whole and in its position.
    pub blocks: Vec<Block>,
}

impl Endpoint {
    /// The reason that this table gives for a lack.
    pub(crate) fn reason_for(&self, lack: Lack) -> Option<&String> {
        match lack {
            Lack::Model => self.no_model.as_ref(),
            Lack::Refusal => self.no_refusal.as_ref(),
            Lack::CutOff => self.no_cut_off.as_ref(),
            Lack::Usage => self.no_usage.as_ref(),
            Lack::Finish => self.no_finish.as_ref(),
            Lack::Dimensions => self.no_dimensions.as_ref(),
        }
    }
}

/// Names in the `$defs` of `types.json`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TypeNames {
    /// The request body's type.
    pub request: Option<String>,
    /// The reply body's type.
    pub reply: Option<String>,
    /// The type of each event of a stream.
    pub event: Option<String>,
}

/// The wire's names for the roles, where they differ.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Roles {
    /// The role of instructions sent as a first message.
    pub system: Option<String>,
    /// The role of the one who asks.
    pub user: Option<String>,
    /// The role of the model's earlier turns.
    pub assistant: Option<String>,
}

/// A place and a condition: either `holds`, or `at` with `equals`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Mark {
    /// A place that holds anything but null, false or empty.
    pub holds: Option<String>,
    /// A place to compare.
    pub at: Option<String>,
    /// One value or a list.
    pub equals: Option<Value>,
    /// What the suite makes when no recording has the member: a value, or a whole part or event.
    pub example: Option<Value>,
}

/// The word that says how an answer ended.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Finish {
    /// Its place.
    pub at: String,
    /// The words of a finished answer.
    pub normal: Vec<String>,
    /// The words known to mean failure.
    #[serde(default)]
    pub failed: Vec<String>,
}

/// Where the token counts are. Members start with `@`, which stands for `at`, or in format 2 with `header:`.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Usage {
    /// The object that holds the counts. The first that is there counts.
    #[serde(default)]
    pub at: Places,
    /// Summed: all prompt tokens, cached ones included.
    pub input: Places,
    /// Summed: all generated tokens, reasoning included.
    #[serde(default)]
    pub output: Places,
    /// Summed: prompt tokens read from a cache.
    #[serde(default)]
    pub cached: Places,
    /// In place of `cached`, for hosts that differ: the first of these that is there counts.
    #[serde(default)]
    pub cached_first: Places,
    /// The provider's own sum. Only for checking.
    pub total: Option<String>,
    /// Members that the provider leaves out until they are needed.
    #[serde(default)]
    pub omitted_when_zero: Places,
}
