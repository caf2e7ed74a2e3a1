//! `package.toml` as it is written.

mod ai;
mod places;
mod reads;
mod schema;
mod serve;
mod tools;
pub(crate) mod validate;
mod wire;

use std::collections::BTreeMap;
use std::fmt;

pub use ai::{Ai, Endpoint, Finish, Mark, Model, Roles, TypeNames, Usage};
pub use places::Places;
pub use reads::{
    Calls, Choice, Media, Reads, Rejects, RequestRule, Results, RoleWords, SchemaPlace, SchemaRule, Tools,
};
pub use schema::{Schema, SchemaForm, SchemaMode, SchemaShape};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use serve::{ErrorName, ErrorNames, Repeats, Route, Serve};
pub use tools::{AssistantTurn, Block, CallEchoes, ReplyCalls, ResultsTurn, ToolOffer, Turns, UserTurn};
pub use wire::{CallStream, ForcedTool, Overwrite, Signature, Wire};

use crate::{Capability, Operation};

/// A package's `package.toml`.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Manifest {
    /// The file format's version: 1, or 2 for a package that uses a key of format 2.
    pub format: u32,
    /// Its name in code.
    pub name: String,
    /// Its semantic version.
    pub version: String,
    /// One line about it.
    pub description: Option<String>,
    /// Who publishes it.
    pub publisher: Option<String>,
    /// Its licence.
    pub licence: Option<String>,
    /// The capabilities that it fills.
    pub fills: Vec<String>,
    /// The conformance level that it declares.
    #[serde(default)]
    pub level: Level,
    /// Format 2: the levels of capabilities that have another than `level`.
    #[serde(default)]
    pub levels: BTreeMap<String, Level>,
    /// The mapping that is the reference for its wire: a bundled one, one that the app holds, or a path.
    pub dialect: Option<String>,
    /// Checks above `minimum` that are known to fail.
    #[serde(default)]
    pub known_failures: Vec<KnownFailure>,
    /// What all operations share.
    #[serde(default)]
    pub provider: Provider,
    /// The mapping of the `ai` capability.
    #[serde(default)]
    pub ai: Ai,
    /// The program that stands in for a mapping.
    pub adapter: Option<Adapter>,
    /// What else the provider accepts, for a fake that is fair to real libraries.
    #[serde(default)]
    pub wire: Wire,
}

impl Manifest {
    /// Whether it says that it fills a capability.
    pub fn is_filling(&self, capability: Capability) -> bool {
        self.fills.iter().any(|name| name == capability.name())
    }

    /// The capabilities that it fills and this release knows.
    pub fn capabilities(&self) -> impl Iterator<Item = Capability> {
        Capability::KNOWN.iter().copied().filter(|capability| self.is_filling(*capability))
    }

    /// The dialects that it names, as spelt, each with the key that names it. An adapter's usual one is first.
    #[doc(hidden)]
    pub fn dialects(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let further = self.adapter.iter().flat_map(|adapter| &adapter.dialects);
        let first = self.dialect.as_deref().map(|spelling| ("dialect", spelling));
        first.into_iter().chain(further.map(|spelling| ("adapter.dialects", spelling.as_str())))
    }

    /// The level that it declares for a capability.
    pub fn level_of(&self, capability: Capability) -> Level {
        self.levels.get(capability.name()).copied().unwrap_or(self.level)
    }

    /// What it declares, for a screen: one level, or each capability's where they differ.
    #[doc(hidden)]
    pub fn levels_in_words(&self) -> String {
        if self.capabilities().all(|capability| self.level_of(capability) == self.level) {
            return self.level.to_string();
        }
        let each = self.capabilities().map(|capability| format!("{capability} {}", self.level_of(capability)));
        each.collect::<Vec<_>>().join(", ")
    }
}

/// How much a verdict covers. Each level includes those below it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Level {
    /// The six cases, and no evidence against the package.
    #[default]
    Minimum,
    /// Streams, errors, batches and keys as they are in daily use.
    Standard,
    /// Replies that are broken, odd or newer than the package.
    Strict,
}

impl Level {
    /// All levels, lowest first.
    pub const ALL: [Self; 3] = [Self::Minimum, Self::Standard, Self::Strict];

    /// Its name in files and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Minimum => "minimum",
            Self::Standard => "standard",
            Self::Strict => "strict",
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl std::str::FromStr for Level {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|level| level.name() == name);
        found.ok_or_else(|| crate::nearest::suggest(name, &Self::ALL.map(Self::name)))
    }
}

/// A check that is known to fail.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct KnownFailure {
    /// The check's id.
    pub id: String,
    /// Why it fails.
    pub reason: String,
    /// The one dialect on which an adapter fails it.
    pub dialect: Option<String>,
}

/// What all of a provider's operations share.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Provider {
    /// How the key is sent.
    pub credential: Credential,
    /// The usual base URL.
    pub suggested_host: Option<String>,
    /// The only base URLs that a connection may use.
    pub hosts: Vec<String>,
    /// Fixed request headers.
    pub headers: BTreeMap<String, String>,
    /// Format 2: what the provider's own lists put before a model's name, and a request must not have.
    pub model_prefixes: Vec<String>,
    /// Where an error body or event explains itself.
    pub error: ErrorPlaces,
}

/// How a key is sent.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Credential {
    /// The way to send it.
    pub scheme: Scheme,
    /// The header, for the scheme `header`.
    pub header: Option<String>,
    /// The variable that usually holds it. Only a suggestion.
    pub env: Option<String>,
    /// Whether a connection may give no key.
    #[serde(default)]
    pub optional: bool,
}

impl Credential {
    /// The lower-case name and the value of the header that carries `key`, if the scheme has one.
    pub fn header_for(&self, key: &str) -> Option<(String, String)> {
        match self.scheme {
            Scheme::Bearer => Some(("authorization".to_owned(), format!("Bearer {key}"))),
            Scheme::Header => self.header.as_ref().map(|name| (name.to_ascii_lowercase(), key.to_owned())),
            Scheme::None => None,
        }
    }
}

/// A way to send a key.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Scheme {
    /// `Authorization: Bearer KEY`.
    Bearer,
    /// The bare key in a named header.
    Header,
    /// The provider takes no key.
    #[default]
    None,
}

/// Where an error body or event explains itself.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ErrorPlaces {
    /// The provider's own code.
    pub code: Places,
    /// The provider's own message.
    pub message: Places,
    /// Format 2: a response header that holds the code, where the body doesn't.
    pub code_header: Option<String>,
    /// Format 2: the seconds to wait, as a number or a text such as `3s`.
    pub retry_after: Places,
    /// The type to check these places against.
    #[serde(rename = "type")]
    pub type_name: Option<String>,
}

/// A program that speaks the adapter protocol.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Adapter {
    /// The program and its arguments. No shell is used.
    pub command: Vec<String>,
    /// The operations that it offers.
    pub operations: Vec<Operation>,
    /// Further dialects that it can be graded on.
    #[serde(default)]
    pub dialects: Vec<String>,
}
