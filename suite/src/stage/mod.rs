//! Staging: computes a reply from a recording, a script and the request. It touches no network.

mod answer;
mod delivery;
mod failure;
mod fair;
mod marks;
mod script;
mod text;
mod twists;
mod usage;
mod vectors;

use std::sync::{Arc, OnceLock};

pub(crate) use marks::choices;
pub(crate) use script::Unstaged;
pub use script::{Failure, Script, Twist};
use serde_json::Value;
pub(crate) use text::THOUGHT;
pub(crate) use twists::UNKNOWN_WORD;
pub(crate) use vectors::{batch_items, vector};
use wireproof_fake_server::{Received, Reply};
use wireproof_mapping::{
    Call, Endpoint, Error, Operation, Outcome, Package, Place, Result, Shelf, Standard, is_version,
};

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
        let mut doc = staged.doc.clone();
        fair::follow_request(&mut doc, &self.mapping.wire, endpoint, staged, request, body);
        if as_provider && staged.script.outcome == Outcome::Answered && staged.script.error.is_none() {
            fair::answer_forced_tool(&mut doc, &self.mapping.wire, endpoint, body);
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

    /// Where this request may have its schema.
    pub(crate) fn schema_places(&self, request: &Received) -> Vec<Place> {
        let Some((wire, _)) = self.route(request, &body_of(request)) else { return vec![] };
        let own = wire.mapping.endpoints().iter().filter_map(|endpoint| endpoint.schema.as_ref()?.at.as_ref());
        own.chain(&wire.mapping.wire.schema_at).cloned().collect()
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
        self.route(request, &body_of(request)).map(|(_, endpoint)| endpoint.operation)
    }

    fn route(&self, request: &Received, body: &Value) -> Option<(&Reference, &Endpoint)> {
        self.wires().find_map(|wire| Some((wire, wire.endpoint(wire.mapping.operation_of(&request.target, body)?)?)))
    }

    /// The reply that says `script` to this request. The same request always gets the same bytes.
    pub fn reply(&self, script: &Script, request: &Received) -> Result<Reply> {
        let body = body_of(request);
        let (wire, endpoint) = self.route(request, &body).ok_or_else(|| {
            Error::new("stage.unknown_path", format!("{} isn't a path that the package maps", request.path()))
                .remedy("send a generate, stream or embed request of the package's wire")
        })?;
        let mut script = script.clone();
        if endpoint.operation == Operation::Embed && script.vectors.is_none() {
            script.vectors = Some(vectors_for(wire, endpoint, &body));
        }
        let staged = wire.stage(endpoint.operation, &script).map_err(|unstaged| match unstaged {
            Unstaged::NotOnThisWire(reason) => Error::new("stage.unsupported", reason).remedy("ask for another reply"),
            Unstaged::Missing { message, .. } => {
                Error::new("stage.missing", message).remedy("run `wireproof package record`")
            }
        })?;
        Ok(wire.deliver(&staged, request, &body, true))
    }
}

/// Whether a path has one API version after another, as when both the host and the client add one.
pub(crate) fn repeats_version(path: &str) -> bool {
    path.split('/').zip(path.split('/').skip(1)).any(|(first, second)| is_version(first) && is_version(second))
}

pub(crate) fn body_of(request: &Received) -> Value {
    serde_json::from_slice(&request.body).unwrap_or_default()
}

/// Vectors of the count and size that a request asks for.
fn vectors_for(wire: &Reference, endpoint: &Endpoint, body: &Value) -> Vec<Vec<f32>> {
    const MOST_NUMBERS: usize = 1 << 22;
    let texts = endpoint.member_for("texts").and_then(|name| body.get(name)?.as_array());
    // A list of numbers is one text, given as tokens.
    let count = texts.filter(|texts| !texts.iter().any(Value::is_number)).map_or(1, Vec::len).clamp(1, 4096);
    let probe = Call::embed(["text"]).model("model").dimensions(Standard::DIMENSIONS);
    let own =
        wire.mapping.request(&probe).map(|request| pointers_to_value(&request.body, &Standard::DIMENSIONS.into()));
    let own = own.unwrap_or_default().into_iter().filter_map(|pointer| body.pointer(&pointer));
    let others = wire.mapping.wire.dimensions_at.iter().flat_map(|place| place.select(body));
    let size = own.chain(others).find_map(Value::as_u64).unwrap_or(Standard::DIMENSIONS);
    let size = usize::try_from(size).unwrap_or(usize::MAX).clamp(1, MOST_NUMBERS / count);
    (0..count).map(|index| vector(index as u64, size)).collect()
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
