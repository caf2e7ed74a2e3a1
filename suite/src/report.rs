//! What a run of the suite found. Its JSON is a contract with other programs.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wireproof_mapping::{Capability, Error, Lack, Level, Location, Operation, Result, Usage, codes};
use wireproof_plumbing::text_of;

/// The newest report format that this release reads and the one that it writes.
pub const REPORT_FORMAT: u32 = 1;

/// The verdict on one package, or on one endpoint. An endpoint's names its dialect as the package.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Report {
    /// The report format's version.
    pub format: u32,
    /// The package's plain name.
    pub package: String,
    /// The package's version.
    pub version: String,
    /// The digest of the files that were tested.
    pub digest: String,
    /// The capability that was tested.
    pub capability: String,
    /// The release of wireproof that ran.
    pub suite_version: String,
    /// What answered the calls.
    pub against: Against,
    /// The provider's base URL. Null offline, and when it was left out.
    pub host: Option<String>,
    /// When a run against a host was made, in RFC 3339.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ran_at: Option<String>,
    /// The mapping that was the reference for the wire.
    pub dialect: Option<String>,
    /// That mapping's digest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dialect_digest: Option<String>,
    /// The wire of the fake behind a gateway.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub upstream: Option<String>,
    /// That wire's digest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub upstream_digest: Option<String>,
    /// The library behind an adapter, as the adapter named it.
    pub library: Option<Library>,
    /// The models that the calls named.
    pub models: Models,
    /// True only when no check failed and none was left out by a flag.
    pub conforms: bool,
    /// Whether a flag left checks or rounds out.
    pub narrowed: bool,
    /// The level that the package declares.
    pub declared_level: Level,
    /// The level that was run.
    pub tested_level: Level,
    /// The highest level at which every check ran without a failure.
    pub verified_level: Option<Level>,
    /// What the wire is said to lack. The checks of it were skipped, and the level says nothing of it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lacks: Vec<Lacking>,
    /// How many of the recordings have each origin. An adapter's are its dialect's too.
    pub evidence: BTreeMap<String, usize>,
    /// The tokens that a run against a provider or a server spent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tokens: Option<Usage>,
    /// The generated rounds, in a run that has any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rounds: Option<Rounds>,
    /// The counts of cases and checks.
    pub summary: Summary,
    /// Always all of the capability's cases, in their order.
    pub cases: Vec<CaseResult>,
    /// Every check of the tested level.
    pub checks: Vec<CheckResult>,
    /// Findings that fail nothing, such as drift in members that aren't mapped.
    pub notes: Vec<String>,
}

impl Report {
    /// How each of the `notes` on drift starts.
    pub const DRIFT: &str = "drift in ";

    /// Reads a saved report. `file` names it in errors.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self> {
        let unreadable = |error: serde_json::Error| {
            Error::new(codes::REPORT_INVALID, format!("{file} isn't a report: {error}"))
                .remedy("make it again with `wireproof package conform <package> <capability> --save`")
        };
        let value: Value = serde_json::from_str(&text_of(bytes).lossy).map_err(unreadable)?;
        if let Some(newer) = value.get("format").and_then(Value::as_u64).filter(|n| *n > REPORT_FORMAT.into()) {
            let message =
                format!("{file} has format {newer}, newer than this wireproof reads (format {REPORT_FORMAT})");
            return Err(Error::new(codes::REPORT_INVALID, message).remedy("upgrade wireproof"));
        }
        serde_json::from_value(value).map_err(unreadable)
    }

    /// Whether every failure, if there is any, is a listed known failure. This decides the exit code.
    pub fn is_as_declared(&self) -> bool {
        self.failures().all(|check| check.known_failure.is_some())
    }

    /// The checks that failed.
    pub fn failures(&self) -> impl Iterator<Item = &CheckResult> {
        self.checks.iter().filter(|check| check.state == State::Failed)
    }
}

/// What answered a run's calls.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Against {
    /// The fake server, from recordings.
    Recordings,
    /// The real provider.
    Live,
    /// A server, called with a dialect's mapping.
    Server,
    /// A gateway, called with a dialect's mapping, and with the fake behind it.
    Gateway,
}

impl Against {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Recordings => "recordings",
            Self::Live => "live",
            Self::Server => "server",
            Self::Gateway => "gateway",
        }
    }

    /// Whether it is an endpoint that is graded, and not a package.
    pub fn is_endpoint(self) -> bool {
        matches!(self, Self::Server | Self::Gateway)
    }

    /// Whether the fake writes the replies.
    pub(crate) fn is_scripted(self) -> bool {
        matches!(self, Self::Recordings | Self::Gateway)
    }
}

/// Something that a mapping says its wire doesn't have.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Lacking {
    /// What it lacks.
    pub what: Lack,
    /// In which operations.
    pub operations: Vec<Operation>,
    /// The mapping's reason.
    pub reason: String,
}

impl Lacking {
    /// All of them in a few words, such as `no usage, no finish words`. A refusal is left to its skipped case.
    #[doc(hidden)]
    pub fn in_short(all: &[Self]) -> Option<String> {
        let mut named = Vec::from_iter(all.iter().map(|own| own.what).filter(|what| *what != Lack::Refusal));
        named.dedup();
        (!named.is_empty()).then(|| Vec::from_iter(named.iter().map(|what| format!("no {what}"))).join(", "))
    }
}

/// The generated rounds of a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Rounds {
    /// How many each generated check plays.
    pub count: u32,
    /// What they are generated from.
    pub seed: u64,
}

/// The smallest round that was found to fail a generated check.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Smallest {
    /// The number of the round that first failed, from 1.
    pub round: u32,
    /// The call.
    pub call: Value,
    /// All in which the reply differed from a plain one.
    pub reply: Value,
    /// The command that repeats it.
    pub command: String,
}

/// The library behind an adapter.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Library {
    /// Its name.
    pub name: String,
    /// Its version.
    pub version: String,
}

/// The models that a run's calls named.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Models {
    /// For generate and stream. `<folder>/<model>` when the context table's top row stood in.
    pub default: String,
    /// For embed.
    pub embedding: Option<String>,
}

/// How many cases ended in each state, and the same for checks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Summary {
    /// Cases that passed.
    pub passed: usize,
    /// Cases that failed.
    pub failed: usize,
    /// Cases that were skipped.
    pub skipped: usize,
    /// Checks that passed.
    pub checks_passed: usize,
    /// Checks that failed, known failures included.
    pub checks_failed: usize,
    /// Checks that were skipped.
    pub checks_skipped: usize,
    /// Failed checks that the package lists as known.
    pub known_failures: usize,
}

/// One of a capability's cases.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Case {
    /// An answer that fits a schema.
    TypedAnswer,
    /// A refusal.
    Refusal,
    /// An answer cut off at the limit.
    CutOff,
    /// An answer in pieces.
    Stream,
    /// A text's vector.
    Embedding,
    /// The token counts.
    Usage,
    /// The tools that are offered.
    Definition,
    /// The choice among them.
    Choice,
    /// One call of a tool.
    Call,
    /// Several calls in one reply.
    Parallel,
    /// Calls in a stream.
    Streamed,
    /// A call that must not be delivered.
    BrokenCall,
    /// The request that brings the results.
    SecondTurn,
    /// An image in a message.
    Image,
    /// A file in a message.
    File,
}

impl Case {
    /// The six of `ai`, in a report's order.
    pub const ALL: [Self; 6] =
        [Self::TypedAnswer, Self::Refusal, Self::CutOff, Self::Stream, Self::Embedding, Self::Usage];

    /// Those of one capability, in a report's order.
    pub fn of(capability: Capability) -> &'static [Self] {
        match capability {
            Capability::Tools => &[
                Self::Definition,
                Self::Choice,
                Self::Call,
                Self::Parallel,
                Self::Streamed,
                Self::BrokenCall,
                Self::SecondTurn,
            ],
            Capability::Media => &[Self::Image, Self::File],
            _ => &Self::ALL,
        }
    }

    /// Its name in JSON and in ids.
    pub fn name(self) -> &'static str {
        match self {
            Self::TypedAnswer => "typed_answer",
            Self::Refusal => "refusal",
            Self::CutOff => "cut_off",
            Self::Stream => "stream",
            Self::Embedding => "embedding",
            Self::Usage => "usage",
            Self::Definition => "definition",
            Self::Choice => "choice",
            Self::Call => "call",
            Self::Parallel => "parallel",
            Self::Streamed => "streamed",
            Self::BrokenCall => "broken_call",
            Self::SecondTurn => "second_turn",
            Self::Image => "image",
            Self::File => "file",
        }
    }

    /// Its name for people.
    pub fn title(self) -> &'static str {
        match self {
            Self::TypedAnswer => "typed answer",
            Self::CutOff => "cut-off",
            Self::BrokenCall => "broken call",
            Self::SecondTurn => "second turn",
            other => other.name(),
        }
    }
}

/// How a case or a check ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum State {
    /// It held.
    Passed,
    /// It didn't hold.
    Failed,
    /// It couldn't apply, or was left out.
    Skipped,
}

impl State {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Skipped => "skipped",
        }
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// How one case ended.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CaseResult {
    /// Which case.
    pub case: Case,
    /// Failed when one of its checks failed.
    pub state: State,
    /// What was seen, in a line.
    pub detail: String,
}

/// How one check ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CheckResult {
    /// Its stable id.
    pub id: String,
    /// The case that it belongs to, if any.
    pub case: Option<Case>,
    /// The lowest level that runs it.
    pub level: Level,
    /// How it ended.
    pub state: State,
    /// What was seen, in a line.
    pub detail: String,
    /// On failure: what should have been seen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    /// On failure: what was seen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
    /// On failure: how to mend it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remedy: Option<String>,
    /// On failure: further facts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// On failure: the file and line at fault, within the package, such as `package.toml:31`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// The package's reason, when it lists this failure as known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub known_failure: Option<String>,
    /// On a failure in any but a live run: the call that showed it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transcript: Option<Transcript>,
    /// On the failure of a generated check: the round that shows it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub smallest: Option<Smallest>,
    /// The line at fault, for a screen. It isn't saved.
    #[serde(skip)]
    pub location: Option<Location>,
}

impl CheckResult {
    /// The `detail` of a known failure that a run's generated rounds missed.
    pub const UNSEEN: &str = "not seen in these rounds";
}

/// One call as the fake server and the driver saw it. Long parts are cut.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Transcript {
    /// The method, path and body that were sent to an endpoint.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sent: Option<String>,
    /// The method, path and body of the last request that reached the fake. Null if none did.
    pub request: Option<String>,
    /// The status and the bytes that the fake sent.
    pub reply: Option<String>,
    /// The status and the bytes that came back from an endpoint.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub came_back: Option<String>,
    /// The driver's result: an adapter's own line.
    pub result: String,
    /// An adapter's last log lines.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub log: Vec<String>,
}
