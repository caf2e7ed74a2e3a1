//! What an offline check works with: the scratch app, the fake, and the wires that replies are staged from.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use wireproof_fake_server::{End, FakeServer, Received, Reply, Responder};
use wireproof_mapping::{Call, Endpoint, Error, Mapping, Operation, Result, Shelf, codes};
use wireproof_runtime::Ai;
use wireproof_runtime::config::Models;

use crate::finding::{Stop, Verdict, described, finding, skip};
use crate::reference::{Reference, Sample};
use crate::seen::Seen;
use crate::stage::{Script, Staged, body_of, repeats_version};
use crate::subject::{Subject, bundled};

/// The key of every offline run. It opens nothing, and shows where a real one would go. It starts like no word,
/// since the start of a key is redacted too.
pub(crate) const CANARY: &str = "c4n4ry7f3a9c1e5b2d8046e0";
/// A driver that hangs on every call would otherwise cost a deadline for each check.
const MOST_HANGS_IN_A_ROW: usize = 3;

/// What all checks of a run share.
pub(crate) struct Bench {
    pub ai: Ai,
    fake: FakeServer,
    pub model: String,
    pub embedding_model: String,
    /// The failures of the latest calls, while each of them hung.
    hangs: Mutex<Vec<Stop>>,
    /// Several checks judge the same replay, by package and file.
    replays: Mutex<BTreeMap<String, Verdict<Arc<Seen>>>>,
}

impl Bench {
    pub fn new(ai: Ai, fake: FakeServer, models: Models) -> Self {
        let (model, embedding_model) = (models.default.unwrap_or_default(), models.embedding.unwrap_or_default());
        Self { ai, fake, model, embedding_model, hangs: Mutex::default(), replays: Mutex::default() }
    }
}

pub(crate) fn no_fake(error: &std::io::Error) -> Error {
    Error::new(codes::IO_FAILED, format!("the fake server can't listen on 127.0.0.1: {error}"))
        .remedy("allow this program to open a port on loopback")
}

#[derive(Clone)]
pub(crate) struct Rig {
    pub subject: Arc<Subject>,
    pub bench: Arc<Bench>,
    /// The wire of each operation, where it isn't the subject's primary one.
    wires: BTreeMap<Operation, Arc<Reference>>,
}

impl Rig {
    /// A library may speak any wire that its dialect's host does, so one call of each operation finds out which.
    pub async fn new(subject: Arc<Subject>, bench: Bench, shelf: &Shelf) -> Result<Self> {
        let mut rig = Self { subject: subject.clone(), bench: Arc::new(bench), wires: BTreeMap::new() };
        let dialect = &subject.primary.package;
        let names = if subject.own.is_none() { &dialect.manifest().wire.also[..] } else { &[] };
        for name in names {
            let other = Arc::new(Reference::new(&bundled(shelf, name, dialect, "wire.also")?)?);
            for call in [Call::generate("Hello"), Call::stream("Hello"), Call::embed(["Hello"])] {
                if !subject.package.offers(call.op) {
                    continue;
                }
                let seen = rig.observe(&rig.bench.ai, &call, Reply::complaint(400, "probe", "no"), &mut |_| ()).await;
                // The checks report a hang. Asking on would only wait out more of them.
                if seen.has_hung() {
                    return Ok(rig);
                }
                let speaks = |wire: &Reference| {
                    seen.requests.iter().any(|r| wire.mapping.operation_of(&r.target, &seen.body).is_some())
                };
                if speaks(&other) && !speaks(rig.wire(call.op)) {
                    rig.wires.insert(call.op, other.clone());
                }
            }
        }
        Ok(rig)
    }

    /// The same subject, answered from another wire.
    pub fn on(&self, wire: &Arc<Reference>) -> Self {
        Self { wires: Operation::ALL.into_iter().map(|operation| (operation, wire.clone())).collect(), ..self.clone() }
    }

    pub fn wire(&self, operation: Operation) -> &Arc<Reference> {
        self.wires.get(&operation).unwrap_or(&self.subject.primary)
    }

    /// Whether replies come from the subject's own mapping and recordings.
    pub fn is_own(&self, operation: Operation) -> bool {
        self.subject.own.as_ref().is_some_and(|own| Arc::ptr_eq(own, self.wire(operation)))
    }

    pub fn is_adapter(&self) -> bool {
        self.subject.own.is_none()
    }

    /// The subject's mapping, for a check that reads it.
    pub fn mapping(&self) -> Verdict<&Mapping> {
        self.subject.mapped()
    }

    /// The wire's side of an operation that the subject offers.
    pub fn endpoint(&self, operation: Operation) -> Verdict<&Endpoint> {
        if !self.subject.package.offers(operation) {
            let subject = if self.is_adapter() { "the adapter offers" } else { "the package maps" };
            return skip(format!("{subject} no {operation}"));
        }
        self.wire(operation).endpoint(operation).map_or_else(|| skip(format!("the dialect maps no {operation}")), Ok)
    }

    /// Those of `operations` that can be called.
    pub fn offered(&self, operations: &[Operation]) -> Vec<Operation> {
        operations.iter().copied().filter(|operation| self.endpoint(*operation).is_ok()).collect()
    }

    /// Randomness that is the same in every run of one package, and unknown until the package is written.
    pub fn random(&self) -> fastrand::Rng {
        let hex = self.subject.package.digest().rsplit(':').next().and_then(|hex| hex.get(..16));
        fastrand::Rng::with_seed(hex.and_then(|hex| u64::from_str_radix(hex, 16).ok()).unwrap_or_default())
    }

    /// Makes a call that the fake answers with `script`.
    pub async fn ask(&self, call: &Call, script: &Script) -> Verdict<Seen> {
        self.ask_watching(call, script, &mut |_| ()).await
    }

    pub async fn ask_watching(
        &self,
        call: &Call,
        script: &Script,
        on_piece: &mut (dyn FnMut(&str) + Send),
    ) -> Verdict<Seen> {
        self.endpoint(call.op)?;
        let staged = self.wire(call.op).stage(call.op, script)?;
        let placed = staged.text.clone();
        let seen = self.exchange(&self.bench.ai, call, self.responder(staged), on_piece).await?;
        Ok(Seen { placed, ..seen })
    }

    /// Answers with a staged reply. A library may stream where it was asked to generate, and is answered in kind.
    pub fn responder(&self, staged: Staged) -> impl Responder {
        let (wire, is_adapter) = (self.wire(staged.operation).clone(), self.is_adapter());
        move |request: &Received| {
            let body = body_of(request);
            let asked =
                if is_adapter { wire.mapping.operation_of(&request.target, &body) } else { Some(staged.operation) };
            match asked {
                Some(operation) if operation == staged.operation => wire.deliver(&staged, request, &body, is_adapter),
                Some(operation) => match wire.stage(operation, &staged.script) {
                    Ok(other) => wire.deliver(&other, request, &body, true),
                    Err(_) => {
                        Reply::complaint(400, codes::STAGE_UNSUPPORTED, "the fake can't answer this operation here")
                    }
                },
                None => Reply::complaint(404, codes::STAGE_UNKNOWN_PATH, "the dialect has no such path"),
            }
        }
    }

    /// Makes the call that a recording answers, and replays the recording unmarked.
    pub async fn replay(&self, wire: &Reference, sample: &Sample) -> Verdict<Arc<Seen>> {
        let name = format!("{}/{}", wire.package.digest(), sample.file);
        let replays = || self.bench.replays.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(seen) = replays().get(&name) {
            return seen.clone();
        }
        let seen = self.replay_once(wire, sample).await.map(Arc::new);
        replays().insert(name, seen.clone());
        seen
    }

    async fn replay_once(&self, wire: &Reference, sample: &Sample) -> Verdict<Seen> {
        let endpoint = self.endpoint(sample.operation)?;
        let mut call = wire.call_for(sample);
        let is_own = self.is_own(sample.operation);
        let response = &sample.recording.response;
        // Another driver's request may ask for another form of the same reply.
        if let Some(doc) =
            sample.doc(endpoint).filter(|_| !is_own && response.end == wireproof_recordings::End::Complete)
        {
            let (operation, status) = (sample.operation, response.status);
            let staged = Staged { operation, status, doc: doc.clone(), text: None, script: Script::default() };
            let seen = self.exchange(&self.bench.ai, &call, self.responder(staged), &mut |_| ()).await?;
            let asked = seen.requests.last().and_then(|request| wire.mapping.operation_of(&request.target, &seen.body));
            let is_other = self.is_adapter() && asked != Some(operation);
            return if is_other {
                skip(format!("the adapter doesn't use the wire's {operation} for this"))
            } else {
                Ok(seen)
            };
        }
        call.model = sample.call.as_ref().filter(|_| is_own).and_then(|call| call.model.clone());
        let chunks = response.wire_chunks(call.model.as_deref().unwrap_or(&self.bench.model));
        let chunks = chunks.map_err(|error| finding(format!("{} can't be sent", sample.file), "a reply", error))?;
        let headers = response.headers.iter().filter(|(name, _)| name.eq_ignore_ascii_case("content-type"));
        let reply = headers.fold(Reply::new(response.status), |reply, (name, value)| reply.header(name, value));
        let end = if response.end == wireproof_recordings::End::Complete { End::Complete } else { End::Abort };
        self.exchange(&self.bench.ai, &call, chunks.into_iter().fold(reply, Reply::send).end(end), &mut |_| ()).await
    }

    /// Makes a call, and requires a sound request in the journal.
    pub async fn exchange(
        &self,
        ai: &Ai,
        call: &Call,
        responder: impl Responder,
        on_piece: &mut (dyn FnMut(&str) + Send),
    ) -> Verdict<Seen> {
        let hangs = || self.bench.hangs.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(hang) = hangs().get(MOST_HANGS_IN_A_ROW - 1) {
            return Err(hang.clone().note(format!("this call wasn't made: the last {MOST_HANGS_IN_A_ROW} all hung")));
        }
        let seen = self.observe(ai, call, responder, on_piece).await;
        let breakdown = seen.breakdown();
        if seen.has_hung() {
            hangs().extend(breakdown.clone())
        } else {
            hangs().clear()
        }
        breakdown.map_or(Ok(()), Err)?;
        self.check_request(&seen)?;
        Ok(seen)
    }

    async fn observe(
        &self,
        ai: &Ai,
        call: &Call,
        responder: impl Responder,
        on_piece: &mut (dyn FnMut(&str) + Send),
    ) -> Seen {
        let sent = Arc::new(Mutex::new(None));
        let kept = sent.clone();
        self.bench.fake.set_responder(move |request: &Received| {
            let reply = responder.respond(request);
            *kept.lock().unwrap_or_else(PoisonError::into_inner) = Some(reply.clone());
            reply
        });
        self.bench.fake.take_journal();
        let mut pieces = vec![];
        let mut collect = |piece: &str| {
            pieces.push(piece.to_owned());
            on_piece(piece);
        };
        let observed = ai.observe(call, &mut collect).await;
        let driven = observed.driven;
        let requests = self.bench.fake.take_journal();
        let sent = sent.lock().unwrap_or_else(PoisonError::into_inner).take();
        Seen {
            operation: call.op,
            result: driven.result,
            checked: observed.result,
            pieces,
            body: requests.last().map(body_of).unwrap_or_default(),
            requests,
            sent,
            placed: None,
            raw: driven.raw,
            log: driven.log,
        }
    }

    fn check_request(&self, seen: &Seen) -> Verdict<()> {
        let operation = seen.operation;
        let Some(request) = seen.requests.last() else {
            let stop = seen.finding(
                format!("no request was sent, and the result is {}", described(&seen.result)),
                "a request",
                "none",
            );
            let own = seen.result.as_ref().err().and_then(|error| error.remedy.clone());
            return Err(stop
                .at(format!("ai.{operation}"))
                .remedy(own.unwrap_or("send every call to its `host`".to_owned())));
        };
        let wrong = |detail: String, expected: &str, actual: &str| Err(seen.finding(detail, expected, actual));
        if let Some((mapping, endpoint)) = self.subject.mapping().zip(self.subject.endpoint(operation)) {
            let Some((types, name)) = mapping.types.as_ref().zip(endpoint.request_type.as_ref()) else { return Ok(()) };
            let violation = types.violation(name, &seen.body).unwrap_or_else(|error| Some(error.message.clone()));
            let Some(violation) = violation else { return Ok(()) };
            return wrong(
                format!("the request doesn't fit the type `{name}`: {violation}"),
                &format!("a valid `{name}`"),
                &violation,
            )
            .map_err(|stop| {
                stop.at(format!("ai.{operation}.body")).remedy("mend the body, or the type in types.json")
            });
        }
        let mapping = &self.wire(operation).mapping;
        let asked = mapping.operation_of(&request.target, &seen.body).and_then(|asked| mapping.endpoint(asked));
        let is_in_kind = |asked: &&Endpoint| (asked.operation == Operation::Embed) == (operation == Operation::Embed);
        let Some(asked) =
            asked.filter(is_in_kind).filter(|_| !repeats_version(request.path()) && request.method == "POST")
        else {
            let actual = format!("{} {}", request.method, request.path());
            return wrong(format!("{actual} isn't the dialect's {operation}"), "a path of the dialect", &actual)
                .map_err(|stop| stop.remedy("join `host` and the path as the dialect does, or name another dialect"));
        };
        // A library may send more than the dialect's closed types list, but not less than they require.
        let required =
            mapping.types.as_ref().zip(asked.request_type.as_ref()).map(|(types, name)| types.required(name));
        match required.unwrap_or_default().into_iter().find(|member| seen.body.get(member).is_none()) {
            Some(member) => {
                wrong(format!("the request lacks `{member}`, which the dialect requires"), member, "absent")
                    .map_err(|stop| stop.remedy("send a whole request of the dialect's wire"))
            }
            None => Ok(()),
        }
    }
}
