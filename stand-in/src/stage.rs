//! A package's wires, for a server that stands in for its provider.

use std::sync::{Arc, OnceLock};

use serde_json::Value;
use wireproof_fake_server::{HttpReply, Received};
use wireproof_mapping::{Error, Operation, Package, Result, Shelf, codes};

use crate::json::body_of;
use crate::{Question, RecordedWire, Script, bundled, is_call};

/// Makes a package's replies, for a server that stands in for its provider.
#[derive(Debug, Clone)]
pub struct Stage {
    own: Arc<RecordedWire>,
    /// The other wires that its host speaks. Few clients use them, so they are loaded when first needed.
    others: Arc<OnceLock<Vec<RecordedWire>>>,
    /// Its dialect's wire, which has the tool calls that its own may lack.
    dialect: Arc<OnceLock<Option<RecordedWire>>>,
    shelf: Shelf,
}

impl Stage {
    /// The stage of a mapping, or of an adapter's dialect.
    pub fn new(package: &Package, shelf: &Shelf) -> Result<Self> {
        let own = match (package.mapping(), &package.manifest().dialect) {
            (None, Some(dialect)) => shelf.dialect_of(package, "dialect", dialect)?,
            _ => package.clone(),
        };
        // A name that isn't on the shelf is refused now. Finding one that is would load it.
        for name in own.manifest().wire.also.iter().filter(|name| shelf.names().all(|bundled| bundled != *name)) {
            bundled(shelf, name, &own, "wire.also")?;
        }
        let mut wire = RecordedWire::new(&own)?;
        if let (None, Some(name)) = (wire.reads(), &own.manifest().dialect)
            && let Some(dialect) =
                shelf.dialect_of(&own, "dialect", name).ok().and_then(|dialect| dialect.shared_mapping())
        {
            wire = wire.or_read_as(&dialect);
        }
        Ok(Self { own: Arc::new(wire), others: Arc::default(), dialect: Arc::default(), shelf: shelf.clone() })
    }

    fn load(&self, name: &str) -> Option<RecordedWire> {
        RecordedWire::new(&self.shelf.find(name).ok()??).ok()
    }

    fn others(&self) -> &[RecordedWire] {
        self.others
            .get_or_init(|| self.own.package.manifest().wire.also.iter().filter_map(|name| self.load(name)).collect())
    }

    pub(crate) fn is_bundled(&self, package: &str) -> bool {
        self.shelf.names().any(|name| name == package)
    }

    /// Its own wire, and then the others of its host.
    pub(crate) fn wires(&self) -> impl Iterator<Item = &RecordedWire> {
        std::iter::once(&*self.own).chain(std::iter::once(self).flat_map(Self::others))
    }

    pub(crate) fn dialect(&self) -> Option<&RecordedWire> {
        let own = &self.own.package;
        let load =
            || RecordedWire::new(&self.shelf.dialect_of(own, "dialect", own.manifest().dialect.as_ref()?).ok()?).ok();
        self.dialect.get_or_init(load).as_ref()
    }

    /// Whether a request's path is that of a call or a route of its host.
    #[doc(hidden)]
    pub fn knows_path(&self, request: &Received) -> bool {
        self.wires().any(|wire| {
            let mut routes = wire.serving().into_iter().flat_map(|serving| &serving.routes);
            wire.mapping.operation_of(&request.target, &Value::Null).is_some()
                || routes.any(|route| route.recognise(&request.method, &request.target).is_some())
        })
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

    /// The call that a request makes, as JSON, if the package or its dialect says how a request is read.
    #[doc(hidden)]
    pub fn call_of(&self, request: &Received) -> Option<Value> {
        let body = body_of(request);
        let question = self.question(request, &body).filter(|_| is_call(request) && body.is_object())?;
        Some(question.wire.read_call(question.endpoint, &request.target, &body)?.to_json())
    }

    pub(crate) fn question(&self, request: &Received, body: &Value) -> Option<Question<'_>> {
        self.wires().find_map(|wire| Question::read(wire, request, body))
    }

    /// The reply that says `script` to this request. The same request always gets the same bytes.
    pub fn reply(&self, script: &Script, request: &Received) -> Result<HttpReply> {
        let question = self.question(request, &body_of(request)).ok_or_else(|| {
            Error::new(codes::STAGE_UNKNOWN_PATH, format!("{} isn't a path that the package maps", request.path()))
                .remedy("send a generate, stream or embed request of the package's wire")
        })?;
        Ok(question.reply(script.clone())?)
    }
}
