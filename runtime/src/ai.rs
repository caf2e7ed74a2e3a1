//! The layer above all drivers: default models, limits, schema validation, the ledger and redaction.

use std::fmt;
use std::sync::{Arc, OnceLock};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use wireproof_mapping::{
    Call, Capability, Error, Operation, Outcome, Package, Reply, Result, UNNAMED_MODEL, Usage, codes,
};
use wireproof_plumbing::http::is_loopback;
use wireproof_secrets::Keys;

use crate::config::Models;
use crate::driver::adapter::AdapterDriver;
use crate::driver::batches::InBatches;
use crate::driver::http::MappingDriver;
use crate::driver::signed_in::SignedIn;
use crate::entry::Entry;
use crate::lock::Lock;
use crate::meter::Meter;
use crate::redact;
use crate::tools::{check_parameters, with_sound_calls};
use crate::typed::Expected;
use crate::{App, Connection, Driven, Driver, Library, Notice, Notify, OnPiece, Typed};

/// Parts of an app's `ai` to replace.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct AiOptions {
    /// A connection in place of the app's, whose host and key are then never read.
    pub connection: Option<Connection>,
    /// The connection's package, already loaded. It is still compared with the lock.
    pub package: Option<Package>,
    /// A driver in place of the package's own.
    pub driver: Option<Arc<dyn Driver>>,
    /// For a fake provider: only loopback is reached, an adapter gets no proxy or CA, and the ledger skips `fsync`.
    pub offline: bool,
    /// Takes in a whole reply even when the mapping can't read it, so that it can be recorded.
    pub keep_reading: bool,
    /// Takes messages about calls in progress.
    pub notify: Option<Notify>,
}

/// A call's result before and after the layer above the drivers.
#[derive(Debug)]
#[non_exhaustive]
pub struct Observed {
    /// As the driver gave it. It may hold the key: show nothing of it without [`Ai::redact`].
    pub driven: Driven,
    /// As a caller gets it.
    pub result: Result<Reply>,
}

/// An app's `ai` capability. Cheap to clone; clones share their driver and ledger.
#[derive(Clone)]
pub struct Ai {
    shared: Arc<Shared>,
    connection: Connection,
    /// Those that no answer may show.
    keys: Arc<Keys>,
    driver: Arc<dyn Driver>,
    dimensions: Option<u64>,
}

struct Shared {
    name: String,
    package: Package,
    models: Models,
    meter: Meter,
    offline: bool,
    notify: Option<Notify>,
}

impl fmt::Debug for Ai {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ai").field("connection", &self.shared.name).finish_non_exhaustive()
    }
}

impl App {
    /// The `ai` capability, as `wireproof.toml` sets it up.
    ///
    /// ```no_run
    /// // This reads files and the keychain, so do it once, and clone the result.
    /// let ai = wireproof_runtime::App::open("my-app")?.ai()?;
    /// println!("calls go to {}", ai.connection().host);
    /// # Ok::<(), wireproof_mapping::Error>(())
    /// ```
    pub fn ai(&self) -> Result<Ai> {
        self.ai_with(AiOptions::default())
    }

    /// The `ai` capability, with parts of it replaced.
    ///
    /// ```no_run
    /// # use wireproof_runtime::{AiOptions, App, Connection};
    /// # fn example(app: App, tenants_key: String) -> wireproof_mapping::Result<()> {
    /// let mut options = AiOptions::default();
    /// options.connection = Some(Connection::new("https://api.example.com/v1").key(tenants_key));
    /// let ai = app.ai_with(options)?;
    /// # Ok(()) }
    /// ```
    pub fn ai_with(&self, options: AiOptions) -> Result<Ai> {
        Ai::new(self, options)
    }
}

impl Ai {
    fn new(app: &App, options: AiOptions) -> Result<Self> {
        let AiOptions { connection, package, driver, offline, keep_reading, notify } = options;
        let name = app.ai_connection()?;
        let package = match package {
            Some(package) => {
                app.check_pin(package.plain_name(), package.files(), package.digest(), &Lock::read(app.dir())?)?;
                package
            }
            None => app.package_of(name)?,
        };
        let connection = connection.map_or_else(|| app.connection_for(name, &package), Ok)?;
        let signed_in = |inner: Arc<dyn Driver>| SignedIn { inner, offline, notify: notify.clone() };
        let driver: Arc<dyn Driver> = match (driver, &package.manifest().adapter) {
            (Some(own), _) => Arc::new(signed_in(own)),
            (None, Some(_)) => Arc::new(signed_in(Arc::new(AdapterDriver::new(package.clone(), offline)))),
            // In this order, a token that expires during a batch repeats only one part of it.
            (None, None) => Arc::new(InBatches {
                inner: signed_in(Arc::new(MappingDriver::new(package.clone(), keep_reading, notify.clone()))),
                most_texts: package.mapping().and_then(|mapping| mapping.endpoint(Operation::Embed)?.most_texts),
            }),
        };
        let ai = app.config().ai.as_ref();
        let shared = Shared {
            name: name.to_owned(),
            models: ai.map(|ai| ai.models.clone()).unwrap_or_default(),
            meter: Meter::open(app, ai.and_then(|ai| ai.limits.daily_tokens), !offline)?,
            package,
            offline,
            notify,
        };
        let (keys, dimensions) = (Arc::new(connection.hidden_in_answers()), ai.and_then(|ai| ai.embedding_dimensions));
        Ok(Self { shared: Arc::new(shared), connection, keys, driver, dimensions })
    }

    /// The same capability, driver and adapter process on another connection.
    pub fn with_connection(&self, connection: Connection) -> Self {
        Self { keys: Arc::new(connection.hidden_in_answers()), connection, ..self.clone() }
    }

    /// The same capability, with its driver inside another.
    #[doc(hidden)]
    pub fn with_driver_inside(&self, outer: impl FnOnce(Arc<dyn Driver>) -> Arc<dyn Driver>) -> Self {
        Self { driver: outer(self.driver.clone()), ..self.clone() }
    }

    /// The same capability, as if the app had these `embedding_dimensions`.
    #[doc(hidden)]
    pub fn with_dimensions(&self, dimensions: Option<u64>) -> Self {
        Self { dimensions, ..self.clone() }
    }

    /// The connection that it uses.
    pub fn connection(&self) -> &Connection {
        &self.connection
    }

    /// The package that it uses.
    pub fn package(&self) -> &Package {
        &self.shared.package
    }

    /// Starts an adapter now, rather than at the first call.
    pub async fn start(&self) -> Result<()> {
        self.driver.start(&self.connection).await.map_err(|error| self.redact_error(error))
    }

    /// The library that an adapter said it uses.
    pub fn library(&self) -> Option<Library> {
        self.driver.library()
    }

    /// Whether the ledger has a call with these counts. `None` in a build without a ledger.
    #[doc(hidden)]
    pub async fn has_counted(&self, usage: Usage) -> Result<Option<bool>> {
        self.shared.meter.has_counted(usage).await
    }

    /// `text` without the connection's key, however that is escaped.
    pub fn redact(&self, text: &str) -> String {
        self.connection.redact(text)
    }

    /// `error` without the connection's key.
    pub fn redact_error(&self, error: Error) -> Error {
        redact::error(&self.connection.hidden_in_messages(), error)
    }

    /// Asks for an answer of the type `T`, whose schema goes with the call.
    ///
    /// ```no_run
    /// # use wireproof_mapping::{Call, Result};
    /// # async fn example(ai: wireproof_runtime::Ai) -> Result<()> {
    /// #[derive(serde::Deserialize, schemars::JsonSchema)]
    /// struct City { name: String }
    ///
    /// let typed = ai.generate::<City>(Call::generate("Name a city.")).await?;
    /// println!("{}: {:?}", typed.outcome, typed.value.map(|city| city.name));
    /// # Ok(()) }
    /// ```
    pub async fn generate<T: JsonSchema + DeserializeOwned>(&self, mut call: Call) -> Result<Typed<T>> {
        call.op = Operation::Generate;
        call.schema = Some(schemars::schema_for!(T).to_value());
        Typed::decode(self.call(&call, &mut |_| ()).await?)
    }

    /// Asks for an answer in pieces, and gives each to `on_piece` as it arrives.
    ///
    /// ```no_run
    /// # use wireproof_mapping::{Call, Result};
    /// # async fn example(ai: wireproof_runtime::Ai) -> Result<()> {
    /// let reply = ai.stream(Call::stream("Count to five."), |piece| print!("{piece}")).await?;
    /// println!("{:?}", reply.usage);
    /// # Ok(()) }
    /// ```
    pub async fn stream(&self, mut call: Call, mut on_piece: impl FnMut(&str) + Send) -> Result<Reply> {
        call.op = Operation::Stream;
        self.call(&call, &mut on_piece).await
    }

    /// One vector a text, in the texts' order.
    ///
    /// ```no_run
    /// # use wireproof_mapping::Result;
    /// # async fn example(ai: wireproof_runtime::Ai) -> Result<()> {
    /// let vectors = ai.embed(["one text", "another"]).await?;
    /// assert_eq!(vectors.len(), 2);
    /// # Ok(()) }
    /// ```
    pub async fn embed(&self, texts: impl IntoIterator<Item = impl Into<String>>) -> Result<Vec<Vec<f32>>> {
        let reply = self.call(&Call::embed(texts), &mut |_| ()).await?;
        reply
            .vectors
            .ok_or_else(|| Error::new(codes::AI_PROVIDER, format!("no vectors came: the call was {}", reply.outcome)))
    }

    /// Makes any call, such as one for plain text. A streamed call gives its pieces to `on_piece`.
    ///
    /// ```no_run
    /// # use wireproof_mapping::{Call, Outcome, Result};
    /// # async fn example(ai: wireproof_runtime::Ai) -> Result<()> {
    /// let reply = ai.call(&Call::generate("Name a city.").max_output(50), &mut |_| ()).await?;
    /// match reply.outcome {
    ///     Outcome::Answered => println!("{}", reply.text),
    ///     other => println!("no whole answer: {other}"),
    /// }
    /// # Ok(()) }
    /// ```
    pub async fn call(&self, call: &Call, on_piece: OnPiece<'_>) -> Result<Reply> {
        let keys = OnceLock::new();
        let keys_at_first_piece = || &**keys.get_or_init(|| self.keys());
        let stream = redact::Stream::new(&keys_at_first_piece, on_piece);
        let mut take = |piece: &str| stream.push(piece);
        let observed = tokio::select! {
            biased;
            observed = self.observe(call, &mut take) => observed,
            never = stream.mind_stalls() => match never {},
        };
        stream.finish();
        observed.result
    }

    /// Makes a call, and keeps what the driver gave too. The pieces are the driver's, unredacted.
    pub async fn observe(&self, call: &Call, on_piece: OnPiece<'_>) -> Observed {
        let (call, expected) = match self.admit(call).await {
            Ok(admitted) => admitted,
            Err(error) => return Observed { driven: Driven::new(Err(error.clone())), result: Err(error) },
        };
        let shared = &self.shared;
        let driven = self.driver.call(&self.connection, &call, on_piece).await;
        driven.log.iter().for_each(|line| self.tell(Notice::Trace, line));
        let result = driven.result.clone().and_then(|reply| checked(reply, &call, expected.as_ref()));
        let entry = Entry {
            connection: shared.name.clone(),
            package: shared.package.plain_name().to_owned(),
            model: call.model.unwrap_or_default(),
            operation: call.op.name(),
            outcome: result.as_ref().map_or("error", |reply| reply.outcome.name()),
            usage: driven.result.as_ref().ok().and_then(|reply| reply.usage).or(driven.spent_before),
        };
        // The answer is paid for, so a ledger that fails now mustn't lose it.
        if let Err(error) = shared.meter.count(entry).await {
            self.tell(Notice::Warning, &format!("this call wasn't counted: {error}"));
        }
        let result = match result {
            Ok(reply) => {
                let (reply, held_a_key) = redact::reply(&self.keys(), reply);
                if held_a_key {
                    self.tell(
                        Notice::Warning,
                        "the answer held a key of the connection, and has [redacted] in its place",
                    );
                }
                Ok(reply)
            }
            Err(error) => Err(self.redact_error(error)),
        };
        Observed { driven, result }
    }

    /// The keys that no answer may show. A credential's command adds to them, even during a call.
    fn keys(&self) -> Arc<Keys> {
        if self.connection.issuer.is_some() { Arc::new(self.connection.hidden_in_answers()) } else { self.keys.clone() }
    }

    fn tell(&self, kind: Notice, text: &str) {
        if let Some(notify) = &self.shared.notify {
            notify.tell(&self.connection, kind, || text.to_owned());
        }
    }

    /// The call with the app's defaults filled in, as a driver gets it.
    pub fn complete(&self, call: &Call) -> Result<Call> {
        let (shared, mut call) = (&self.shared, call.clone());
        let embed = call.op == Operation::Embed;
        let (key, model) =
            if embed { ("embedding", &shared.models.embedding) } else { ("default", &shared.models.default) };
        call.model = call.model.or_else(|| model.clone());
        if !shared.package.needs_model(call.op) {
            call.model.get_or_insert_with(|| UNNAMED_MODEL.to_owned());
        }
        if embed {
            call.dimensions = call.dimensions.or(self.dimensions);
        }
        if call.model.is_none() {
            return Err(Error::new(codes::APP_UNSET, format!("the app has no {key} model"))
                .remedy(format!("add `{key} = \"MODEL\"` to `models` under [ai] in wireproof.toml")));
        }
        Ok(call)
    }

    /// Everything that can refuse a call before anything is sent.
    async fn admit(&self, call: &Call) -> Result<(Call, Option<Expected>)> {
        let (shared, package) = (&self.shared, &self.shared.package);
        if !package.offers(call.op) {
            return Err(Error::new(
                codes::AI_UNSUPPORTED,
                format!("the package `{}` has no {}", package.plain_name(), call.op),
            )
            .remedy("use a package that has it: `wireproof package show <package>` lists a package's operations"));
        }
        // A mapping says itself which key it lacks. An adapter would just ignore the members that it doesn't know.
        let manifest = package.manifest();
        let is_lacking = |capability: &&Capability| call.needs(**capability) && !manifest.is_filling(**capability);
        if let Some(lacking) = Capability::KNOWN.iter().find(is_lacking).filter(|_| manifest.adapter.is_some()) {
            return Err(Error::new(
                codes::AI_UNSUPPORTED,
                format!("the package `{}` doesn't fill `{lacking}`", package.plain_name()),
            )
            .remedy("use a package that does: `wireproof package show <package>` lists what one fills"));
        }
        let call = self.complete(call)?.made_sound()?;
        check_parameters(&call)?;
        let has_no_text = if call.op == Operation::Embed { call.texts.is_empty() } else { call.messages.is_empty() };
        if has_no_text {
            return Err(Error::new(codes::AI_BAD_CALL, "the call has no text to send")
                .remedy("give a prompt, or a text to embed"));
        }
        let url = self.connection.url()?;
        if shared.offline && !is_loopback(&url) {
            return Err(Error::new(codes::AI_BAD_CALL, "an offline call may reach only loopback"));
        }
        let expected = call.schema.as_ref().map(Expected::new).transpose()?;
        shared.meter.admit().await?;
        Ok((call, expected))
    }
}

/// What holds of every reply that a caller gets, whichever driver made it.
fn checked(reply: Reply, call: &Call, expected: Option<&Expected>) -> Result<Reply> {
    let mut reply = with_sound_calls(reply, call)?;
    let answered = reply.outcome == Outcome::Answered;
    reply.value = expected.filter(|_| answered).map(|expected| expected.value(&reply)).transpose()?;
    if answered && call.op == Operation::Embed {
        let vectors = reply.vectors.as_deref().unwrap_or_default();
        let bad = |fault: String| {
            Err(Error::new(codes::AI_BAD_REPLY, fault).remedy("check that the model and host support this"))
        };
        if vectors.len() != call.texts.len() {
            return bad(format!("{} vectors came for {} texts", vectors.len(), call.texts.len()));
        }
        let size = call.dimensions.or(vectors.first().map(|vector| vector.len() as u64)).unwrap_or(0);
        if let Some(odd) = vectors.iter().find(|vector| vector.len() as u64 != size) {
            return bad(format!("a vector has {} dimensions, not {size}", odd.len()));
        }
    }
    Ok(reply)
}
