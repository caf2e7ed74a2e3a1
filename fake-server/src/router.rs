//! Hands each request to its prefix.

mod control;
mod prefixes;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use serde_json::Value;
use wireproof_recordings::{Request, Scrubber};

use self::control::Control;
use self::prefixes::{Entry, Prefixes};
use crate::lock::lock;
use crate::route::{Route, decoded};
use crate::{HttpReply, Listener, Notice, Received, Responder, Session, Visitors, cors};

type ChoosePackage = dyn Fn(&Received) -> Option<usize> + Send + Sync;

/// Gives each base-URL prefix a [`Session`] and a journal of its own.
///
/// A prefix is made of `/_test/NAME` and `/_case/NAME`. Under any of them, `POST /_wireproof/queue`,
/// `GET /_wireproof/requests` and `POST /_wireproof/reset` do what the methods of the same names do.
pub struct Router {
    control: Control,
    packages: Vec<Arc<str>>,
    choose_package: Box<ChoosePackage>,
    visitors: Visitors,
    scrubber: Option<Arc<Scrubber>>,
    log: Option<Listener>,
    answered: AtomicU64,
}

impl Router {
    /// A router for a host whose path is `base_path`. `open` makes the session of a new prefix from its test's name,
    /// which may be empty.
    pub fn new(base_path: &str, open: impl Fn(&str) -> Box<dyn Session> + Send + Sync + 'static) -> Self {
        let control = Control {
            prefixes: Mutex::new(Prefixes::new(Box::new(open))),
            base_paths: vec![base_path.to_owned()],
            read_call: Box::new(|_| None),
            description: OnceLock::new(),
        };
        let (packages, visitors, scrubber, log, answered) = Default::default();
        Self { control, packages, choose_package: Box::new(|_| None), visitors, scrubber, log, answered }
    }

    /// Shows beside each request of a journal the `call` that `read_call` finds in it.
    #[must_use]
    pub fn reading_calls(mut self, read_call: impl Fn(&Received) -> Option<Value> + Send + Sync + 'static) -> Self {
        self.control.read_call = Box::new(read_call);
        self
    }

    /// Queues `replies` under `/_test/{test}`, or under no prefix when `test` is empty.
    pub fn queue(&self, test: &str, replies: Value) -> Result<(), String> {
        lock(&self.control.prefixes).with(&decoded(test), test, |prefix| prefix.session.queue(replies))
    }

    /// The requests under that prefix, oldest first, with `{key}` for their credentials.
    pub fn requests(&self, test: &str) -> Vec<Request> {
        self.control.journal(&decoded(test)).0.iter().map(Entry::scrubbed).collect()
    }

    /// The calls that those requests make.
    pub fn calls(&self, test: &str) -> Vec<Value> {
        let (entries, _) = self.control.journal(&decoded(test));
        entries.iter().filter_map(|entry| self.control.call_in(entry, &entry.scrubbed())).collect()
    }

    /// Forgets that prefix's queue, journal and place among the recordings.
    pub fn reset(&self, test: &str) {
        lock(&self.control.prefixes).remove(&decoded(test));
    }

    fn route(&self, request: &Received, route: Route<'_>) -> HttpReply {
        let marked = route.package.map(|name| self.packages.iter().find(|own| ***own == *decoded(name)));
        if marked == Some(None) {
            let message = format!("after /_for/ comes a package of this server: {}", self.packages.join(", "));
            return HttpReply::complaint(404, "unknown_package", &message);
        }
        let (marked, test) = (marked.flatten(), decoded(&route.test));
        let with_case = (!route.case_in_url.is_empty()).then(|| format!("{test}/_case/{}", route.case_in_url));
        let name = with_case.as_deref().unwrap_or(&test);
        if route.control.is_some() {
            return self.control.respond(request, &route, name, marked.map(|package| &**package));
        }

        let mut request = request.detached(route.unmarked);
        request.scrubber.clone_from(&self.scrubber);
        request.package = marked.or_else(|| self.packages.get((self.choose_package)(&request)?)).cloned();
        // The query may hold a key.
        let line = self.log.as_ref().map(|_| format!("{} {}", request.method, request.path_for_messages()));
        let reply = lock(&self.control.prefixes).answer(name, &route.test, request, route.case);
        if reply.source.is_some() {
            self.answered.fetch_add(1, Ordering::Relaxed);
        }
        if let Some((log, line)) = self.log.as_ref().zip(line) {
            log(&Notice::Request(logged(line, &test, &reply)));
        }
        reply
    }
}

/// What only `wireproof serve` needs.
#[doc(hidden)]
impl Router {
    /// Serves packages, each with its name and its host's path. `/_for/NAME` in a request names one. Otherwise
    /// `choose` gives its position.
    #[must_use]
    pub fn for_packages(
        mut self,
        packages: Vec<(String, String)>,
        choose: impl Fn(&Received) -> Option<usize> + Send + Sync + 'static,
    ) -> Self {
        for (name, base_path) in packages {
            self.packages.push(name.into());
            self.control.base_paths.push(base_path);
        }
        Self { choose_package: Box::new(choose), ..self }
    }

    /// Sets who may call. Otherwise, of web pages only those from this machine may.
    #[must_use]
    pub fn visited_by(self, visitors: Visitors) -> Self {
        Self { visitors, ..self }
    }

    /// Keeps these keys out of recordings, journals and messages, whichever request holds one.
    #[must_use]
    pub fn hiding(self, keys: Vec<String>) -> Self {
        Self { scrubber: Some(Arc::new(Scrubber::new(keys))), ..self }
    }

    /// Tells `log` of each request.
    #[must_use]
    pub fn logging(self, log: Option<Listener>) -> Self {
        Self { log, ..self }
    }

    /// Sets the reply to `GET /_wireproof/server`, once.
    pub fn describe(&self, description: Value) {
        self.control.description.get_or_init(|| description);
    }

    /// How many requests got an answer: from a script, a recording or the upstream.
    pub fn answered(&self) -> u64 {
        self.answered.load(Ordering::Relaxed)
    }

    /// The queued replies of every prefix that no request has used, in words.
    pub fn unused(&self) -> Vec<String> {
        lock(&self.control.prefixes).unused()
    }
}

impl Responder for Router {
    fn respond(&self, request: &Received) -> HttpReply {
        let route = Route::of(request);
        if let Some(refusal) = self.visitors.refusal(request, route.control.is_some()) {
            return refusal;
        }
        let Some(origin) = request.header("origin") else { return self.route(request, route) };

        let reply = cors::preflight(request).unwrap_or_else(|| self.route(request, route));
        cors::mark(reply, origin)
    }
}

fn logged(request: String, test: &str, reply: &HttpReply) -> String {
    let status = reply.status_to_send().known().map(|status| format!(" {status}")).unwrap_or_default();
    let complaint = reply.headers.iter().find(|(name, _)| name == "x-wireproof-error").map(|(_, code)| code.as_str());
    let source = reply.source.as_deref().or(complaint).unwrap_or("the server");
    let test = if test.is_empty() { String::new() } else { format!(", in {test}") };
    format!("{request}{status} ({source}){test}")
}
