//! Staging: computes a reply from a recording, a script and the request. It touches no network.

mod answer;
mod delivery;
mod failure;
mod fair;
mod marks;
mod question;
mod script;
mod text;
mod twists;
mod usage;
mod vectors;

use std::sync::{Arc, OnceLock};

use fair::Wishes;
pub(crate) use marks::choices;
pub(crate) use question::Question;
pub(crate) use script::Unstaged;
pub use script::{Failure, Script, Twist};
use serde_json::Value;
pub(crate) use text::THOUGHT;
pub(crate) use twists::UNKNOWN_WORD;
pub(crate) use vectors::{batch_items, vector};
use wireproof_fake_server::{Received, Reply};
use wireproof_mapping::{Endpoint, Error, Operation, Outcome, Package, Result, Shelf, codes, is_version};

use crate::doc::Doc;
use crate::reference::Reference;

/// A reply that is staged but for what depends on the request.
#[derive(Debug, Clone)]
pub(crate) struct Staged {
    pub operation: Operation,
    pub status: u16,
    pub doc: Doc,
    /// The answer that was placed in it.
    pub text: Option<String>,
    pub script: Script,
}

impl Reference {
    pub fn stage(&self, operation: Operation, script: &Script) -> Result<Staged, Unstaged> {
        let endpoint =
            self.endpoint(operation).ok_or_else(|| Unstaged::not_here(&format!("the package maps no {operation}")))?;
        let mut staged = match (&script.error, operation) {
            (Some(failure), _) => return failure::stage(self, endpoint, script, failure),
            (None, Operation::Embed) => vectors::stage(self, endpoint, script)?,
            (None, _) => answer::stage(self, endpoint, script)?,
        };
        if let Some(counts) = script.usage {
            usage::place(&mut staged.doc, endpoint, counts, script.spread_usage)?;
        }
        if let Some(twist) = script.twist {
            twists::apply(&mut staged.doc, endpoint, twist)?;
        }
        Ok(staged)
    }

    /// The bytes for one request. `as_provider` also answers a forced tool, as only libraries send.
    pub fn deliver(&self, staged: &Staged, request: &Received, body: &Value, as_provider: bool) -> Reply {
        let Some(endpoint) = self.endpoint(staged.operation) else { return delivery::reply(&staged.doc, staged, None) };
        let mut wishes = Wishes::of(&self.mapping.wire, endpoint, request, body);
        wishes.tool = wishes.tool.filter(|_| as_provider);
        self.deliver_as_wished(staged, endpoint, &wishes)
    }

    fn deliver_as_wished(&self, staged: &Staged, endpoint: &Endpoint, wishes: &Wishes) -> Reply {
        let mut doc = staged.doc.clone();
        fair::follow_request(&mut doc, endpoint, staged, wishes);
        let is_answer = staged.script.outcome == Outcome::Answered && staged.script.error.is_none();
        if let Some(tool) = wishes.tool.as_ref().filter(|_| is_answer) {
            fair::answer_forced_tool(&mut doc, &self.mapping.wire, endpoint, tool);
        }
        delivery::reply(&doc, staged, Some(endpoint))
    }
}

/// Makes a package's replies, for a server that stands in for its provider.
#[derive(Debug, Clone)]
pub struct Stage {
    own: Arc<Reference>,
    /// The other wires that its host speaks. They are loaded when first needed, so that a server starts sooner.
    others: Arc<OnceLock<Vec<Reference>>>,
    shelf: Shelf,
}

impl Stage {
    /// The stage of a mapping, or of an adapter's dialect.
    pub fn new(package: &Package, shelf: &Shelf) -> Result<Self> {
        let own = match (package.mapping(), &package.manifest().dialect) {
            (None, Some(dialect)) => crate::subject::bundled(shelf, dialect, package, "dialect")?,
            _ => package.clone(),
        };
        for name in own.manifest().wire.also.iter().filter(|name| shelf.names().all(|bundled| bundled != *name)) {
            crate::subject::bundled(shelf, name, &own, "wire.also")?;
        }
        Ok(Self { own: Arc::new(Reference::new(&own)?), others: Arc::default(), shelf: shelf.clone() })
    }

    /// The package's own wire, then the others.
    fn wires(&self) -> impl Iterator<Item = &Reference> {
        let load = |name: &String| Reference::new(&self.shelf.find(name).ok()??).ok();
        let others =
            move || self.others.get_or_init(|| self.own.package.manifest().wire.also.iter().filter_map(load).collect());
        std::iter::once(&*self.own).chain(std::iter::once_with(others).flatten())
    }

    /// The package whose wire is spoken.
    pub fn package(&self) -> Option<&Package> {
        Some(&self.own.package)
    }

    /// The path of the provider's usual host, such as `/v1`, or nothing.
    pub fn base_path(&self) -> String {
        self.own.base_path()
    }

    /// The operation that a request asks for, if it is one of the wire's.
    pub fn operation_of(&self, request: &Received) -> Option<Operation> {
        self.question(request, &body_of(request)).map(|question| question.operation())
    }

    pub(crate) fn question(&self, request: &Received, body: &Value) -> Option<Question<'_>> {
        self.wires().enumerate().find_map(|(number, wire)| Question::on(number, wire, request, body))
    }

    /// The reply that says `script` to this request. The same request always gets the same bytes.
    pub fn reply(&self, script: &Script, request: &Received) -> Result<Reply> {
        let question = self.question(request, &body_of(request)).ok_or_else(|| {
            Error::new(codes::STAGE_UNKNOWN_PATH, format!("{} isn't a path that the package maps", request.path()))
                .remedy("send a generate, stream or embed request of the package's wire")
        })?;
        question.reply(script.clone())
    }
}

/// Whether a path has one API version after another, as when both the host and the client add one.
pub(crate) fn repeats_version(path: &str) -> bool {
    path.split('/').zip(path.split('/').skip(1)).any(|(first, second)| is_version(first) && is_version(second))
}

pub(crate) fn body_of(request: &Received) -> Value {
    serde_json::from_slice(&request.body).unwrap_or_default()
}

/// Every value of a document, itself included.
pub(crate) fn descendants(root: &Value) -> Vec<&Value> {
    let mut all = vec![];
    let mut pending = vec![root];
    while let Some(value) = pending.pop() {
        all.push(value);
        pending.extend(value.as_array().into_iter().flatten().rev());
        pending.extend(value.as_object().into_iter().flat_map(|members| members.values().rev()));
    }
    all
}

/// Pointers to every value of a document that equals `wanted`.
pub(crate) fn pointers_to_value(root: &Value, wanted: &Value) -> Vec<String> {
    let found: Vec<&Value> = descendants(root).into_iter().filter(|value| *value == wanted).collect();
    wireproof_mapping::pointers_to(root, &found)
}
