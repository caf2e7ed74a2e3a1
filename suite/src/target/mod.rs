//! What every check calls: a driver, a host, and optionally a scripted upstream behind that host.
//!
//! | Run | Driver | Host | Scripted upstream |
//! |---|---|---|---|
//! | offline | the package | the fake | the same fake |
//! | live | the package | the provider | none |
//! | server | a dialect's mapping | the server | none |
//! | gateway | a dialect's mapping | the gateway | the fake, on any wire |
//!
//! Any call on any target gives an [`Observation`](crate::observation::Observation). `call` makes it, `scripted` says
//! what the upstream answers, and `replay` has it send a recording.

mod admission;
mod budget;
pub(crate) mod call;
mod diagnosis;
mod gateway;
mod greeting;
mod history;
pub(crate) mod real_host;
mod replay;
mod scripted;
mod sound_request;
mod tag;
#[cfg(test)]
mod tests;
pub(crate) mod upstream;
mod watch;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::{Map, Value};
use wireproof_fake_server::{FakeServer, Responder};
use wireproof_mapping::manifest::Rejects;
use wireproof_mapping::{Call, Endpoint, Lack, Level, Mapping, Operation, StandardCall, Usage};
use wireproof_runtime::{Ai, Connection, Notify};
use wireproof_secrets::{Keys, Secret};
use wireproof_stand_in::RecordedWire;

use self::history::History;
use self::tag::Tag;
use self::upstream::{CANARY, Upstream, start_fake};
use crate::Options;
use crate::finding::{Stop, Verdict, skip};
use crate::report::Against;
use crate::rounds::plan::Plan;
use crate::scratch::ScratchApp;
use crate::sdk::Sdk;
use crate::subject::Subject;

/// Clones share their app, their driver and their history.
#[derive(Clone)]
pub(crate) struct Target {
    pub subject: Arc<Subject>,
    pub app: Arc<ScratchApp>,
    /// The driver, connected to the host.
    pub ai: Ai,
    /// The level that is tested, and its generated rounds.
    pub level: Level,
    pub plan: Plan,
    pub against: Against,
    /// The most tokens to spend at a real host.
    pub budget: u64,
    /// What the vendor's SDKs require of the host, and whether only the package's dialect says so.
    pub sdk: Option<Arc<Sdk>>,
    pub is_sdk_borrowed: bool,
    upstream: Option<Upstream>,
    /// Answers every operation in place of the upstream's own wires.
    other_wire: Option<Arc<RecordedWire>>,
    /// Through a gateway: whether a call without a limit goes as it is, and the tag of every call, if they share one.
    sends_no_limit: bool,
    shared_tag: Option<Tag>,
    history: Arc<Mutex<History>>,
    notify: Option<Notify>,
}

impl Target {
    pub fn new(
        subject: Subject,
        app: ScratchApp,
        ai: Ai,
        upstream: Option<Upstream>,
        against: Against,
        options: &Options,
    ) -> Self {
        Self {
            plan: Plan::new(&subject.package, options, against),
            subject: Arc::new(subject),
            app: Arc::new(app),
            ai,
            level: Level::default(),
            against,
            budget: options.budget,
            sdk: None,
            is_sdk_borrowed: false,
            upstream,
            other_wire: None,
            history: Arc::default(),
            sends_no_limit: false,
            shared_tag: None,
            notify: options.notify.clone(),
        }
    }

    /// The same target, with its upstream answering from another wire.
    pub fn on_wire(&self, wire: &Arc<RecordedWire>) -> Self {
        Self { other_wire: self.upstream.as_ref().map(|_| wire.clone()), ..self.clone() }
    }

    /// Undoes [`Self::on_wire`].
    pub fn on_own_wires(&self) -> Self {
        Self { other_wire: None, ..self.clone() }
    }

    pub fn with_connection(&self, connection: Connection) -> Self {
        Self { ai: self.ai.with_connection(connection), ..self.clone() }
    }

    /// The same target, with these members merged into each request.
    pub fn with_members(&self, members: &Map<String, Value>) -> Self {
        let mut connection = self.ai.connection().clone();
        let mut all = Value::from(std::mem::take(&mut connection.extra_body));
        wireproof_mapping::merge(&mut all, members.clone().into());
        connection.extra_body = all.as_object().cloned().unwrap_or_default();
        self.with_connection(connection)
    }

    pub fn is_scripted(&self) -> bool {
        self.upstream.is_some()
    }

    /// Where the fake listens. No URL in a call may lead anywhere else, since a library might fetch it.
    pub fn fake_address(&self) -> Option<std::net::SocketAddr> {
        self.upstream.as_ref().map(|upstream| upstream.fake.address())
    }

    /// Starts a fake at another origin than the host's.
    pub fn other_fake(&self, responder: impl Responder) -> Verdict<FakeServer> {
        let fake = start_fake(responder).map_err(Stop::Abort)?;
        self.history().other_fakes.push(fake.address());
        Ok(fake)
    }

    /// Gives a text as a report may show it: without any key, and without the fakes' ports, which differ in every run.
    pub fn cleaner(&self) -> impl Fn(&str) -> String {
        let secrets = self.ai.connection().secrets();
        let of_gateway = self.upstream.iter().flat_map(Upstream::keys_seen).collect::<Vec<_>>();
        let keys = Keys::in_messages(secrets.iter().chain(&of_gateway).map(Secret::expose));
        move |text| {
            let upstream = match (&self.upstream, self.against) {
                (None, _) => return self.ai.redact(text),
                (_, Against::Gateway) => return keys.redact(text),
                (Some(upstream), _) => upstream,
            };
            let mut text = text.replace(&upstream.fake.address().to_string(), "127.0.0.1");
            for other in &self.history().other_fakes {
                text = text.replace(&other.to_string(), "127.0.0.1:[another port]");
            }
            text.replace(CANARY, "[canary key]")
        }
    }

    pub fn is_adapter(&self) -> bool {
        self.subject.own.is_none()
    }

    /// Whether someone else's code writes the requests that reach the fake: an adapter's library, or a gateway.
    pub fn has_foreign_code(&self) -> bool {
        self.is_adapter() || self.against == Against::Gateway
    }

    /// The wire on which an operation is answered.
    pub fn wire(&self, operation: Operation) -> &Arc<RecordedWire> {
        let own = self.upstream.as_ref().and_then(|upstream| upstream.wires.get(&operation));
        self.other_wire.as_ref().or(own).or(self.behind_gateway()).unwrap_or(&self.subject.primary)
    }

    /// The wire by which the subject's requests are read. A mapping's is its own, whichever wire answers it.
    pub fn reading_wire(&self, operation: Operation) -> &Arc<RecordedWire> {
        self.behind_gateway().or(self.subject.own.as_ref()).unwrap_or_else(|| self.wire(operation))
    }

    /// Whether a call must keep the wire's id. A library need not, where the provider can pair a result by its name.
    /// A gateway may give its client ids of its own.
    pub fn must_keep_ids(&self, operation: Operation) -> bool {
        let pairs_by_id = || self.wire(operation).reads().is_none_or(|reads| reads.results.name.is_empty());
        self.against != Against::Gateway && (!self.is_adapter() || pairs_by_id())
    }

    /// Whether every wire that a tool's result crosses can mark it as a failure.
    pub fn marks_failures(&self, operation: Operation) -> bool {
        let mut wires = self.front().into_iter().chain([&**self.reading_wire(operation)]);
        wires.all(|wire| wire.reads().is_some_and(|reads| reads.results.failed.is_some()))
    }

    /// What the provider is known to reject. A gateway may also reject the texts that its front wire's provider does.
    pub fn rejects(&self, operation: Operation) -> Rejects {
        let mut rejects = self.reading_wire(operation).rejects().cloned().unwrap_or_default();
        if let Some(front) = self.front().and_then(RecordedWire::rejects) {
            rejects.empty_turns |= front.empty_turns;
            rejects.blank_turns |= front.blank_turns;
            rejects.empty_texts |= front.empty_texts;
            rejects.blank_results |= front.blank_results;
            rejects.texts_over = rejects.texts_over.into_iter().chain(front.texts_over).min();
        }
        rejects
    }

    /// Whether replies come from the subject's own mapping and recordings.
    pub fn is_own(&self, operation: Operation) -> bool {
        self.subject.own.as_ref().is_some_and(|own| Arc::ptr_eq(own, self.wire(operation)))
    }

    /// The subject's mapping, for a check that reads it.
    pub fn mapping(&self) -> Verdict<&Mapping> {
        self.subject.mapping().map_or_else(|| skip("an adapter has no mapping"), Ok)
    }

    /// Skips unless the subject offers an operation, and any upstream can answer it.
    pub fn require(&self, operation: Operation) -> Verdict<()> {
        if self.is_scripted() { self.endpoint(operation).map(drop) } else { self.require_offer(operation) }
    }

    fn require_offer(&self, operation: Operation) -> Verdict<()> {
        if self.against.is_endpoint() && self.model(operation).is_none() {
            let name = self.subject.package.plain_name();
            let is_offered = self.subject.package.offers(operation);
            return skip(if is_offered {
                "there is no --embedding-model".to_owned()
            } else {
                format!("{name} has no {operation}")
            });
        }
        let subject = if self.is_adapter() { "the adapter offers" } else { "the package maps" };
        if self.subject.package.offers(operation) { Ok(()) } else { skip(format!("{subject} no {operation}")) }
    }

    /// The wire's side of an operation that the subject offers.
    pub fn endpoint(&self, operation: Operation) -> Verdict<&Endpoint> {
        self.require_offer(operation)?;
        let whose = if self.against == Against::Gateway { "the upstream's wire has" } else { "the dialect maps" };
        self.wire(operation).endpoint(operation).map_or_else(|| skip(format!("{whose} no {operation}")), Ok)
    }

    /// The operation by which an answer is checked: generate, unless the subject only streams.
    pub fn answering(&self) -> Operation {
        Some(self.subject.package.first_operation()).filter(|first| *first != Operation::Embed).unwrap_or_default()
    }

    /// The reason, if a wire that this operation crosses is said to lack something.
    pub fn lacks(&self, operation: Operation, lack: Lack) -> Option<&str> {
        // A mapping writes its own request, whichever wire answers it.
        let wire = if lack.is_of_request() { self.reading_wire(operation) } else { self.wire(operation) };
        self.front().into_iter().chain([&**wire]).find_map(|wire| wire.endpoint(operation)?.lacks(lack))
    }

    /// Skips unless the subject offers an operation, on a wire that has this.
    pub fn require_has(&self, operation: Operation, lack: Lack) -> Verdict<()> {
        self.require(operation)?;
        self.lacks(operation, lack).map_or(Ok(()), |reason| skip(format!("no {lack}: {reason}")))
    }

    /// Those of `operations` that can be called.
    pub fn offered(&self, operations: &[Operation]) -> Vec<Operation> {
        operations.iter().copied().filter(|operation| self.require(*operation).is_ok()).collect()
    }

    /// The call that the scratch app's action of this name makes.
    pub fn action(&self, standard: StandardCall) -> Call {
        let mut call = self.app.actions.call(standard);
        if call.op == Operation::Generate {
            call.op = self.answering();
        }
        call.dimensions.take_if(|_| self.lacks(Operation::Embed, Lack::Dimensions).is_some());
        call
    }

    /// The app's model for an operation, if it has one.
    pub fn model(&self, operation: Operation) -> Option<&str> {
        let models = self.app.models()?;
        if operation == Operation::Embed { models.embedding.as_deref() } else { models.default.as_deref() }
    }

    /// Randomness that is the same in every run of one package, and unknown until the package is written.
    pub fn random(&self) -> fastrand::Rng {
        let hex = self.subject.package.digest().rsplit(':').next().and_then(|hex| hex.get(..16));
        fastrand::Rng::with_seed(hex.and_then(|hex| u64::from_str_radix(hex, 16).ok()).unwrap_or_default())
    }

    /// Adds a finding to the report that fails nothing.
    pub fn note(&self, note: String) {
        self.history().notes.push(note);
    }

    pub fn notes(&self) -> Vec<String> {
        self.history().notes.clone()
    }

    pub fn remember(&self, id: &'static str, has_passed: bool) {
        self.history().passed.insert(id, has_passed);
    }

    /// Whether a check passed, if it has run.
    pub fn has_passed(&self, id: &str) -> Option<bool> {
        self.history().passed.get(id).copied()
    }

    /// The limit that was first sent for such a call when it had none. `sent` is the latest.
    pub fn first_default_limit(&self, call: &Call, sent: u64) -> u64 {
        *self.history().default_limits.entry((call.op, call.model.clone())).or_insert(sent)
    }

    /// Whether the latest call hung.
    pub fn is_hanging(&self) -> bool {
        !self.history().hangs.is_empty()
    }

    /// The tokens of all calls to a real host so far.
    pub fn spent(&self) -> Usage {
        self.history().spent
    }

    fn history(&self) -> MutexGuard<'_, History> {
        self.history.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
