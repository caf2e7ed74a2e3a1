//! The `[wire.reads]` and `[wire.rejects]` tables of `package.toml`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Mark, Places};

/// How the provider reads a request, in every spelling that it accepts. It is written apart from the body template,
/// and so is evidence against it.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Reads {
    /// The model, unless the path names it.
    pub model: Places,
    /// Instructions that stand outside the turns.
    pub instructions: Places,
    /// A lone text that stands for one turn of the user.
    pub prompt: Places,
    /// Each turn.
    pub turns: Places,
    /// A turn's role. Starts with `@`.
    pub role: Places,
    /// The wire's words for each role.
    pub roles: RoleWords,
    /// The word that a turn without a role is read as having.
    pub default_role: Option<String>,
    /// Each text of a turn. Starts with `@`.
    pub text: Places,
    /// The schema of a typed answer: an object, or its JSON text.
    pub schema: Vec<SchemaPlace>,
    /// The limit on generated tokens.
    pub limit: Places,
    /// Each stop sequence.
    pub stop: Places,
    /// Each text to embed. An object is read by `text`, as a turn is.
    pub texts: Places,
    /// The size of each vector.
    pub dimensions: Places,
    /// The tools that are offered.
    pub tools: Option<Tools>,
    /// Which tools may be called.
    pub choice: Choice,
    /// The tool calls in a turn.
    pub calls: Option<Calls>,
    /// The tool results in a turn.
    pub results: Option<Results>,
    /// The images and files in a turn.
    pub media: Option<Media>,
    /// The strings in a turn that the provider needs back, such as signatures. Starts with `@`.
    pub state: Places,
    /// Whether those and media may come in either alphabet of base64.
    pub url_safe_base64: bool,
    /// The mark of a request that refers to turns which the provider has stored, and so need not repeat them.
    pub refers_to_stored: Option<Mark>,
}

/// The wire's words for each role.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RoleWords {
    /// A turn that gives instructions.
    pub system: Vec<String>,
    /// A turn of the one who asks.
    pub user: Vec<String>,
    /// An earlier turn of the model.
    pub assistant: Vec<String>,
}

/// Where a schema is read.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SchemaPlace {
    /// The schema.
    pub at: Places,
    /// A mark on the request, without which the provider doesn't read it.
    pub when: Option<Mark>,
}

/// Where the tools are. All but `at` start with `@`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Tools {
    /// Each tool.
    pub at: Places,
    /// Its name.
    pub name: Places,
    /// Its description.
    pub description: Places,
    /// The schema of its arguments.
    pub parameters: Places,
}

/// How a request says which tools may be called.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Choice {
    /// The mark of a request that forbids tools.
    pub none: Option<Mark>,
    /// The mark of a request that demands a call.
    pub required: Option<Mark>,
    /// The one tool that must be called.
    pub name: Places,
    /// The mark of a request that allows one call at most.
    pub one_call: Option<Mark>,
}

/// Where a turn's tool calls are. All start with `@`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Calls {
    /// A mark on the turn, without which it has none.
    pub when: Option<Mark>,
    /// Each call, within its turn.
    pub at: Places,
    /// Its id.
    pub id: Places,
    /// Its tool's name.
    pub name: Places,
    /// Its arguments: an object, or its JSON text.
    pub arguments: Places,
}

/// Where a turn's tool results are. All start with `@`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Results {
    /// A mark on the turn, without which it has none.
    pub when: Option<Mark>,
    /// Each result, within its turn.
    pub at: Places,
    /// The id of the call that it answers.
    pub id: Places,
    /// That call's tool, by which a result without an id is paired.
    pub name: Places,
    /// What the tool gave: text, or an object.
    pub content: Places,
    /// The mark of a tool that failed.
    pub failed: Option<Mark>,
}

/// Where a turn's images and files are. All start with `@`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Media {
    /// Each image or file, within its turn.
    pub at: Places,
    /// Its bytes in base64, or its URL, which may be a data URL.
    pub source: Places,
    /// Its media type.
    pub media_type: Places,
    /// Its file name.
    pub name: Places,
}

/// What the provider rejects, besides a body that breaks the request's type.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rejects {
    /// Whether the content type must be `application/json`.
    pub other_content_types: bool,
    /// Headers without which a request is rejected.
    pub missing_headers: Vec<String>,
    /// Whether a null member must fit its type. Otherwise it counts as absent.
    pub nulls: bool,
    /// Whether a turn's text that is empty is rejected.
    pub empty_turns: bool,
    /// Whether a turn's text that is empty or only white space is rejected.
    pub blank_turns: bool,
    /// Whether an empty text to embed is rejected.
    pub empty_texts: bool,
    /// The most texts that one request may embed.
    pub texts_over: Option<usize>,
    /// What a schema may not have.
    pub schema: Vec<SchemaRule>,
    /// Whether a call without its result, or a result without its call, is rejected.
    pub unpaired_calls: bool,
    /// Whether anything between calls and their results is rejected.
    pub late_results: bool,
    /// Whether one turn's results must be in one message.
    pub split_results: bool,
    /// Whether a result that is empty or only white space is rejected.
    pub blank_results: bool,
    /// Anything else that a request may not have.
    pub requests: Vec<RequestRule>,
}

impl Rejects {
    /// Whether a turn may not have this text.
    #[doc(hidden)]
    pub fn rejects_turn(&self, text: &str) -> bool {
        (self.empty_turns && text.is_empty()) || (self.blank_turns && text.trim().is_empty())
    }
}

/// What the schemas at a place may not have.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SchemaRule {
    /// The schemas: objects, or their JSON text.
    pub at: Places,
    /// A mark on the request, without which the rule doesn't apply.
    pub when: Option<Mark>,
    /// Whether an object without `additionalProperties: false` is rejected.
    #[serde(default)]
    pub open_objects: bool,
    /// Whether a member that isn't `required` is rejected.
    #[serde(default)]
    pub optional_members: bool,
    /// The keywords that are rejected.
    #[serde(default)]
    pub keywords: Vec<String>,
}

/// Something that a request may not have.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RequestRule {
    /// What is rejected.
    pub at: Places,
    /// A mark on the request, without which the rule doesn't apply.
    pub when: Option<Mark>,
    /// A mark on the request, with which the rule doesn't apply.
    pub unless: Option<Mark>,
    /// Parts of the names of the only models to which it applies.
    #[serde(default)]
    pub models: Vec<String>,
    /// The provider's reason.
    pub because: String,
}
