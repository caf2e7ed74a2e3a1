//! What a caller asks of a provider, and what comes back, on any wire.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Capability, Media, Message, Role, Tool, ToolCall, ToolChoice};

/// One of the three things that a package can do.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Operation {
    /// A whole answer at once.
    #[default]
    Generate,
    /// An answer in pieces.
    Stream,
    /// Vectors for texts.
    Embed,
}

impl Operation {
    /// All operations.
    pub const ALL: [Self; 3] = [Self::Generate, Self::Stream, Self::Embed];

    /// Its name in files and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Generate => "generate",
            Self::Stream => "stream",
            Self::Embed => "embed",
        }
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// One call to a provider. Serialised, it leaves out `op`, as a recording's `call` does.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Call {
    /// The operation.
    #[serde(skip)]
    pub op: Operation,
    /// The model. The app's own is used when this is absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// Standing instructions for the model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instructions: Option<String>,
    /// The conversation so far.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<Message>,
    /// The JSON Schema that the answer must fit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema: Option<Value>,
    /// The most tokens to generate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_output: Option<u64>,
    /// The texts to embed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub texts: Vec<String>,
    /// The size of each vector.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dimensions: Option<u64>,
    /// The tools that the model may call.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tools: Vec<Tool>,
    /// Which of them it may call. The provider's own default is `auto`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool_choice: Option<ToolChoice>,
}

impl Call {
    /// Asks for a whole answer.
    pub fn generate(prompt: impl Into<String>) -> Self {
        Self { messages: vec![Message::new(Role::User, prompt)], ..Self::default() }
    }

    /// Asks for an answer in pieces.
    pub fn stream(prompt: impl Into<String>) -> Self {
        Self { op: Operation::Stream, ..Self::generate(prompt) }
    }

    /// Asks for one vector a text.
    pub fn embed(texts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { op: Operation::Embed, texts: texts.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Names the model.
    pub fn model(self, model: impl Into<String>) -> Self {
        Self { model: Some(model.into()), ..self }
    }

    /// Gives standing instructions.
    pub fn instructions(self, instructions: impl Into<String>) -> Self {
        Self { instructions: Some(instructions.into()), ..self }
    }

    /// Asks for JSON that fits a schema.
    pub fn schema(self, schema: Value) -> Self {
        Self { schema: Some(schema), ..self }
    }

    /// Limits the tokens generated.
    pub fn max_output(self, tokens: u64) -> Self {
        Self { max_output: Some(tokens), ..self }
    }

    /// Sets the size of each vector.
    pub fn dimensions(self, dimensions: u64) -> Self {
        Self { dimensions: Some(dimensions), ..self }
    }

    /// Offers a tool.
    pub fn tool(mut self, tool: Tool) -> Self {
        self.tools.push(tool);
        self
    }

    /// Says which tools the model may call.
    pub fn tool_choice(self, choice: ToolChoice) -> Self {
        Self { tool_choice: Some(choice), ..self }
    }

    /// Adds a message to the conversation.
    pub fn message(mut self, message: Message) -> Self {
        self.messages.push(message);
        self
    }

    /// Adds an image or a file to the last message if that is the user's, or else in a new one.
    pub fn media(mut self, media: Media) -> Self {
        let last = self.messages.pop_if(|last| last.role == Role::User);
        self.message(last.unwrap_or_else(|| Message::new(Role::User, "")).media(media))
    }

    /// Whether only a package that fills `capability` can make it.
    pub fn needs(&self, capability: Capability) -> bool {
        let is_of_tools = |message: &Message| message.role == Role::Tool || !message.tool_calls.is_empty();
        match capability {
            Capability::Ai => true,
            Capability::Tools => !self.tools.is_empty() || self.messages.iter().any(is_of_tools),
            Capability::Media => self.messages.iter().any(|message| !message.media.is_empty()),
        }
    }
}

/// How a call that didn't fail ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// The model finished its answer.
    #[default]
    Answered,
    /// The model or a filter declined.
    Refused,
    /// The answer was cut off at the limit.
    OverBudget,
    /// The model called tools, and waits for their results.
    ToolCalls,
}

impl Outcome {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Answered => "answered",
            Self::Refused => "refused",
            Self::OverBudget => "over_budget",
            Self::ToolCalls => "tool_calls",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The tokens that a call spent.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Usage {
    /// All prompt tokens, cached ones included.
    pub input: u64,
    /// All generated tokens, reasoning included.
    pub output: u64,
    /// Prompt tokens read from a cache.
    #[serde(default)]
    pub cached: u64,
}

impl Usage {
    /// Usage with these counts.
    pub const fn new(input: u64, output: u64, cached: u64) -> Self {
        Self { input, output, cached }
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "input {}, output {}, cached {}", self.input, self.output, self.cached)
    }
}

/// What a provider answered.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Reply {
    /// How the call ended.
    pub outcome: Outcome,
    /// Whatever sat in the answer's place.
    pub text: String,
    /// The decoded answer, when the call had a schema and was answered.
    pub value: Option<Value>,
    /// The wording of a refusal, where the wire has one.
    pub refusal: Option<String>,
    /// One vector a text, in the texts' order.
    pub vectors: Option<Vec<Vec<f32>>>,
    /// The tokens spent, when the provider reported them.
    pub usage: Option<Usage>,
    /// The tools that the model called. There are some exactly when the outcome is `ToolCalls`.
    pub tool_calls: Vec<ToolCall>,
    /// The message to add to the conversation, when tools were offered and the model answered or called them.
    pub message: Option<Message>,
}

impl Reply {
    /// An empty reply with this outcome.
    pub fn new(outcome: Outcome) -> Self {
        Self { outcome, ..Self::default() }
    }
}
