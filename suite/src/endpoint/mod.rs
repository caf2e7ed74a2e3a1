//! Grades an endpoint: a server, or a gateway with the fake behind it. A dialect's mapping makes the calls.

mod known;

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Map, Value, json};
use wireproof_mapping::{Call, Error, Level, Operation, Package, Result, Shelf, StandardCall, codes, merge};
use wireproof_plumbing::http::is_loopback;
use wireproof_runtime::Connection;
use wireproof_runtime::config::Models;
use wireproof_stand_in::RecordedWire;

use crate::Options;
use crate::flags::check_flags;
use crate::report::{self, Against, Report};
use crate::run::{require_sound_dialect, run_checks};
use crate::scratch::ScratchApp;
use crate::sdk::Sdk;
use crate::subject::Subject;
use crate::target::Target;
use crate::target::upstream::Upstream;

/// A server or a gateway to grade.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Endpoint {
    /// The mapping whose wire it speaks: a bundled one, one that the app holds, or a path.
    pub dialect: String,
    /// Its host, with any key and headers.
    pub connection: Connection,
    /// The model that calls name.
    pub model: String,
    /// The model that embeddings name. Without one, they are skipped.
    pub embedding_model: Option<String>,
    /// For a gateway: the wire of the fake behind it, and the loopback port at which the gateway calls that.
    pub upstream: Option<(String, u16)>,
    /// A file that lists the checks which it is known to fail.
    pub known_failures: Option<PathBuf>,
    /// How long it may take to answer at all, if it is only just being started.
    pub start: Duration,
}

impl Endpoint {
    /// A server that is running already.
    pub fn new(dialect: impl Into<String>, connection: Connection, model: impl Into<String>) -> Self {
        let (embedding_model, upstream, known_failures, start) = Default::default();
        Self {
            dialect: dialect.into(),
            connection,
            model: model.into(),
            embedding_model,
            upstream,
            known_failures,
            start,
        }
    }

    /// Checks all that can be checked without it, and opens the fake. A gateway may be started after this.
    ///
    /// ```no_run
    /// # use wireproof_runtime::Connection;
    /// # use wireproof_suite::{Endpoint, Options};
    /// # async fn example(options: Options) -> wireproof_mapping::Result<()> {
    /// let endpoint = Endpoint::new("acme", Connection::new("http://127.0.0.1:8080/v1"), "my-model");
    /// let report = endpoint.prepare(&options).await?.conform().await?;
    /// println!("it verifies {:?}", report.verified_level);
    /// # Ok(()) }
    /// ```
    pub async fn prepare(self, options: &Options) -> Result<EndpointRun> {
        let options = &options.with_dialects_of_app();
        let against = if self.upstream.is_some() { Against::Gateway } else { Against::Server };
        let (shelf, level) = (&options.shelf, options.level.unwrap_or(Level::Strict));
        let front = dialect(shelf, &self.dialect)?;
        check_flags(options, level, against)?;
        let behind =
            self.upstream.map(|(name, port)| dialect(shelf, &name).map(|package| (package, port))).transpose()?;
        for wire in std::iter::once(&front).chain(behind.iter().map(|(package, _)| package)) {
            require_sound_dialect(wire, options, level).await?;
        }
        let mut subject = Subject::load(&front, options.capability, shelf, None)?;
        if let Some(path) = &self.known_failures {
            let upstream = behind.as_ref().map(|(package, _)| package.plain_name());
            subject.known_failures = known::read(path, front.plain_name(), upstream, shelf)?;
        }
        require_calls_unchanged(&subject.primary, &self.connection.extra_body)?;
        let is_local = is_loopback(&self.connection.url()?);
        let mut models = Models::default();
        models.default = Some(self.model.clone());
        let lone_model = (front.first_operation() == Operation::Embed).then(|| self.model.clone());
        models.embedding = self.embedding_model.or(lone_model).filter(|_| front.offers(Operation::Embed));
        let app = ScratchApp::lay_out(&subject, &models, &self.connection.keys(), options)?;
        let upstream = behind.map(|(package, port)| Upstream::behind_gateway(&package, port, shelf)).transpose()?;
        let mut options = options.clone();
        if let Some(upstream) = &upstream {
            options.notify = options.notify.map(|notify| notify.through(upstream.redactor()));
        }
        // A retry would hide the very failure that a check looks for.
        let ai = app.ai(self.connection.retries(0), &options, against, against.is_scripted() && is_local).await?;
        let mut target = Target::new(subject, app, ai, upstream, against, &options);
        (target.level, target.sdk) = (level, Sdk::of(&front, shelf)?.map(Into::into));
        let models = report::Models { default: self.model, embedding: models.embedding };
        Ok(EndpointRun { target, models, start: self.start, options })
    }
}

/// A run that is ready to begin. The fake listens until it is dropped.
pub struct EndpointRun {
    target: Target,
    models: report::Models,
    start: Duration,
    options: Options,
}

impl EndpointRun {
    /// Runs the suite. An error means that there is no verdict.
    pub async fn conform(&self) -> Result<Report> {
        run_checks(&self.target, &self.options, self.models.clone(), self.start).await
    }

    /// A text without the endpoint's keys, such as a line of its log.
    pub fn redact(&self, text: &str) -> String {
        crate::starred(&self.target.cleaner()(text))
    }
}

impl fmt::Debug for EndpointRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EndpointRun").field("against", &self.target.against).finish_non_exhaustive()
    }
}

/// Refuses members that would change what a check asks for, such as its limit.
fn require_calls_unchanged(wire: &RecordedWire, members: &Map<String, Value>) -> Result<()> {
    let plain = [
        Call::generate("Hello"),
        Call::stream("Hello"),
        StandardCall::TypedAnswer.call(),
        StandardCall::ToolCall.call(),
    ];
    for request in plain.iter().filter_map(|call| wire.mapping.request(&call.clone().model("any")).ok()) {
        let read = |body: &Value| {
            let endpoint = wire.endpoint(wire.mapping.operation_of(&request.path, body)?)?;
            wire.read_call(endpoint, &request.path, body).map(|read| read.to_json())
        };
        let unchanged = read(&request.body);
        let changes = |(name, value): &(&String, &Value)| {
            let mut body = request.body.clone();
            merge(&mut body, json!({ *name: value }));
            read(&body) != unchanged
        };
        if let Some((name, _)) = members.iter().find(changes) {
            return Err(Error::new(
                codes::CONFORM_REFUSED,
                format!("`{name}` in --extra-body sets what each check sets itself"),
            )
            .remedy("leave it out: only members beyond a call can be added, such as a temperature"));
        }
    }
    Ok(())
}

fn dialect(shelf: &Shelf, name: &str) -> Result<Package> {
    if name.contains("://") {
        return Err(Error::new(codes::CLI_USAGE, "a URL was given where a dialect is wanted")
            .remedy("give the name of a provider's API, such as one that `wireproof package list` shows; addresses go in --host and --upstream-port"));
    }
    shelf.dialect(name).map_err(|error| match error.code {
        codes::CLI_PACKAGE_ARGUMENTS => error.with_code(codes::CLI_USAGE),
        _ => error,
    })
}
