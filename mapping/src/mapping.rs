//! A mapping, ready to write requests and read replies.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;
use wireproof_framing::Framing;

use crate::manifest::{Provider, Roles, SchemaForm};
use crate::parts::{BlockPlaces, CallPlaces, Kept};
use crate::reads::{Reads, RequestRule, SchemaRule};
use crate::request::{Offer, PathTemplate, Rules, Template, Turns};
use crate::serving::Serving;
use crate::{Error, Lack, Mark, Operation, Place, Result, Types, codes};

/// How one provider's wire is written and read.
#[derive(Debug)]
#[non_exhaustive]
pub struct Mapping {
    /// What all operations share.
    pub provider: Provider,
    /// Where an error names the provider's code.
    pub error_code: Vec<Place>,
    /// Where an error holds the provider's message.
    pub error_message: Vec<Place>,
    /// Where an error holds the time to wait.
    #[doc(hidden)]
    pub error_wait: Vec<Place>,
    /// The package's types.
    pub types: Option<Types>,
    /// What else the provider accepts.
    pub wire: Wire,
    pub(crate) endpoints: Vec<Endpoint>,
    /// The package's name in code, which marks the state that it writes.
    pub(crate) name: String,
    pub(crate) offer: Option<Offer>,
    pub(crate) turns: Turns,
}

impl Mapping {
    /// One operation, if it is mapped.
    pub fn endpoint(&self, operation: Operation) -> Option<&Endpoint> {
        self.endpoints.iter().find(|endpoint| endpoint.operation == operation)
    }

    /// Every mapped operation.
    pub fn endpoints(&self) -> &[Endpoint] {
        &self.endpoints
    }

    /// Whether a response header, by its lower-case name, says something that is mapped.
    #[doc(hidden)]
    pub fn reads_header(&self, name: &str) -> bool {
        let usages = self.endpoints.iter().filter_map(|endpoint| endpoint.usage.as_ref());
        usages.flat_map(|usage| usage.members().chain(&usage.total)).any(|member| member.header() == Some(name))
            || self.provider.error.code_header.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(name))
    }

    pub(crate) fn require(&self, operation: Operation) -> Result<&Endpoint> {
        self.endpoint(operation).ok_or_else(|| {
            Error::new(codes::AI_UNSUPPORTED, format!("the package maps no {operation}"))
                .remedy(format!("use a package that does, or add [ai.{operation}] to its package.toml"))
        })
    }
}

/// One operation of a mapping.
#[derive(Debug)]
#[non_exhaustive]
pub struct Endpoint {
    /// Which one.
    pub operation: Operation,
    pub(crate) path: PathTemplate,
    /// The body, then what is merged into it.
    pub(crate) body: Vec<Template>,
    pub(crate) roles: Roles,
    pub(crate) default_max_output: Option<u64>,
    /// How a caller's schema is sent.
    pub schema: Option<SchemaSlot>,
    /// The name of the request's type.
    pub request_type: Option<String>,
    /// The name of the type of the reply, or of each event.
    pub reply_type: Option<String>,
    /// How a stream is framed.
    pub framing: Option<Framing>,
    /// `answer`, or a stream's `pieces`.
    pub text: Vec<Place>,
    /// Reasoning text.
    pub thinking: Vec<Place>,
    /// Members that repeat the whole answer.
    pub echoes: Vec<Place>,
    /// Marks of a refusal.
    pub refused_when: Vec<Mark>,
    /// Why there are none.
    pub no_refusal: Option<String>,
    /// Marks of a cut-off.
    pub cut_off_when: Vec<Mark>,
    /// Marks of a failure.
    pub failed_when: Vec<Mark>,
    /// Marks of a complete stream.
    pub done_when: Vec<Mark>,
    /// The finish word.
    pub finish: Option<Finish>,
    /// The token counts.
    pub usage: Option<UsagePlaces>,
    /// Each vector.
    pub vector: Option<Place>,
    /// Each vector's position.
    pub index: Option<Place>,
    #[doc(hidden)]
    pub calls: Option<Arc<CallPlaces>>,
    #[doc(hidden)]
    pub keep: Kept,
    #[doc(hidden)]
    pub blocks: Vec<BlockPlaces>,
    /// The most texts in one request.
    pub most_texts: Option<usize>,
    /// Its own fixed headers, by lower-case name.
    pub(crate) headers: BTreeMap<String, String>,
    #[doc(hidden)]
    pub end_line: String,
    #[doc(hidden)]
    pub typed_answer: Vec<Place>,
    pub(crate) lacks: BTreeMap<Lack, String>,
}

impl Endpoint {
    /// The package's reason, if it says that the wire lacks this.
    pub fn lacks(&self, lack: Lack) -> Option<&str> {
        self.lacks.get(&lack).map(String::as_str)
    }

    /// Whether it maps the thing that a wire may lack.
    #[doc(hidden)]
    pub fn maps(&self, lack: Lack) -> bool {
        match lack {
            Lack::Model => self.path.has_model() || self.body.iter().any(|template| template.names("model")),
            Lack::Dimensions => self.body.iter().any(|template| template.names("dimensions")),
            Lack::Refusal => !self.refused_when.is_empty(),
            Lack::CutOff => !self.cut_off_when.is_empty(),
            Lack::Usage => self.usage.is_some(),
            Lack::Finish => self.finish.is_some(),
        }
    }
}

/// Where and how a caller's schema is sent.
#[derive(Debug)]
#[non_exhaustive]
pub struct SchemaSlot {
    /// The request member that gets it, unless it goes in the instructions.
    pub at: Option<Place>,
    /// The form in which it is sent.
    pub form: SchemaForm,
    pub(crate) with: Option<Template>,
    pub(crate) rules: Rules,
}

/// The word that says how an answer ended.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Finish {
    /// Its place.
    pub at: Place,
    /// The words of a finished answer. Never empty.
    pub normal: Vec<String>,
    /// The words known to mean failure.
    pub failed: Vec<String>,
}

/// Where the token counts are. The members' places start from the object at `at`.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct UsagePlaces {
    /// The object that holds the counts.
    pub at: Vec<Place>,
    /// Summed: all prompt tokens.
    pub input: Vec<Place>,
    /// Summed: all generated tokens.
    pub output: Vec<Place>,
    /// Summed: prompt tokens read from a cache.
    pub cached: Vec<Place>,
    /// Whether `cached` lists alternatives, of which the first that is there counts.
    pub cached_is_first: bool,
    /// The provider's own sum.
    pub total: Option<Place>,
    /// Members that the provider leaves out until they are needed.
    pub omitted_when_zero: Vec<Place>,
}

impl UsagePlaces {
    /// The object that counts in one body, or in a list of one event.
    pub fn holder<'a>(&self, root: &'a Value) -> Option<&'a Value> {
        self.at.iter().find_map(|place| place.select(root).into_iter().find(|value| value.is_object()))
    }

    /// The object that holds the counts which are in these response headers. What is no number stays text.
    #[doc(hidden)]
    pub fn in_headers<'h>(&self, headers: impl IntoIterator<Item = (&'h String, &'h String)>) -> Value {
        let count = |(name, text): (&String, &String)| {
            let is_named = |member: &&Place| member.header().is_some_and(|own| own.eq_ignore_ascii_case(name));
            let member = self.members().chain(&self.total).find(is_named)?;
            Some((member.to_string(), text.trim().parse().map_or_else(|_| text.as_str().into(), Value::Number)))
        };
        Value::Object(headers.into_iter().filter_map(count).collect())
    }

    /// Every member that is summed: those of `input`, `output` and `cached`, in that order.
    pub fn members(&self) -> impl Iterator<Item = &Place> {
        self.input.iter().chain(&self.output).chain(&self.cached)
    }
}

/// The places of [`manifest::Wire`](crate::manifest::Wire).
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Wire {
    /// Other places for the schema.
    pub schema_at: Vec<Place>,
    /// Other places for the limit.
    pub limit_at: Vec<Place>,
    /// Other places for the dimensions.
    pub dimensions_at: Vec<Place>,
    /// The mark of a request whose schema must be closed.
    pub closed_when: Option<Mark>,
    /// The mark of a request whose stream reports usage.
    pub stream_usage_when: Option<Mark>,
    /// The mark of a request for base64 vectors.
    pub base64_when: Option<Mark>,
    /// A forced tool's name in a request.
    pub tool_name: Vec<Place>,
    /// A forced tool's schema in a request.
    pub tool_schema: Vec<Place>,
    /// What to write into the reply to a forced tool.
    pub tool_reply: Vec<(Place, Value)>,
    #[doc(hidden)]
    pub reads: Option<Reads>,
    #[doc(hidden)]
    pub schema_rules: Vec<SchemaRule>,
    #[doc(hidden)]
    pub request_rules: Vec<RequestRule>,
    #[doc(hidden)]
    pub serving: Option<Serving>,
}
