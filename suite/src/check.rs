//! A check: what it asserts, what it needs, and the code that runs it.

use wireproof_mapping::{Capability, Level, Operation};
use wireproof_runtime::BoxFuture;

use crate::finding::{Verdict, skip};
use crate::report::{Against, Case};
use crate::target::Target;

type Body = for<'a> fn(&'a Target) -> BoxFuture<'a, Verdict>;

/// What a check can't do without. Where that is missing, the check is skipped, and the report says why.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    /// A fake behind the host, whose replies the check scripts.
    Upstream,
    /// A run against the package's recordings, because the check judges them or a level that rests on them.
    Recordings,
    /// A host that writes its own replies.
    RealHost,
    /// A host that isn't the fake: the provider, a server or a gateway.
    Host,
    /// A server or a gateway, because the check asks for what no package sends.
    Endpoint,
    /// An endpoint that writes its own replies.
    Server,
    /// A package to judge, and no endpoint.
    Package,
    /// A mapping to read, which an adapter hasn't.
    Mapping,
    /// An operation that the package offers.
    Offers(Operation),
    /// Generate or stream, and not embed alone.
    Answers,
    /// A provider that takes a key.
    Key,
}

impl Need {
    fn require(self, target: &Target) -> Verdict<()> {
        match self {
            Self::Mapping => target.mapping().map(drop),
            Self::Offers(operation) => target.require(operation),
            Self::Answers => target.require(target.answering()),
            Self::Key if !target.subject.takes_key() => skip("the provider takes no key"),
            _ => self.lacking_in(target.against).map_or(Ok(()), skip),
        }
    }

    /// Why a kind of run can't meet it, whichever the package.
    fn lacking_in(self, against: Against) -> Option<&'static str> {
        let (is_met, reason) = match self {
            Self::Upstream if against == Against::Server => {
                (false, "it needs the fake behind the endpoint, as a gateway has")
            }
            Self::Upstream => (against.is_scripted(), "it needs the fake to script a reply, as in an offline run"),
            Self::Recordings => (against == Against::Recordings, "it needs a run against the recordings"),
            Self::RealHost => (!against.is_scripted(), "it needs the real provider"),
            Self::Host => (against != Against::Recordings, "it needs a host that isn't the fake"),
            Self::Endpoint => (against.is_endpoint(), "it judges a server or a gateway"),
            Self::Server => (against == Against::Server, "it judges a server"),
            Self::Package | Self::Mapping | Self::Key => (!against.is_endpoint(), "it judges a package"),
            Self::Offers(_) | Self::Answers => return None,
        };
        (!is_met).then_some(reason)
    }
}

/// One assertion with a stable id.
#[derive(Debug)]
#[non_exhaustive]
pub struct Check {
    /// `<capability>.<case or area>.<name>`. It never changes.
    pub id: &'static str,
    /// The lowest level that runs it.
    pub level: Level,
    /// What it asserts, and why that matters.
    pub reason: &'static str,
    /// What usually mends a failure.
    pub remedy: &'static str,
    /// What mends an adapter, where `remedy` speaks of a mapping's keys.
    pub adapter_remedy: Option<&'static str>,
    /// What mends a server or a gateway, where `remedy` speaks of a package.
    pub endpoint_remedy: Option<&'static str>,
    needs: &'static [Need],
    body: Body,
    /// What runs in its place where there is no upstream to script.
    unscripted: Option<Body>,
    /// Whether that runs only on a server, and not live.
    is_unscripted_for_servers: bool,
    /// The most calls that it makes to a real host, beyond the standard ones.
    pub(crate) own_calls: usize,
    /// Whether its pass is what makes its case pass.
    pub(crate) decides_case: bool,
    /// Whether it also runs on a dialect's replies.
    pub(crate) on_dialect: bool,
}

impl Check {
    pub(crate) const fn new(id: &'static str, level: Level) -> Self {
        Self {
            id,
            level,
            reason: "",
            remedy: "",
            adapter_remedy: None,
            endpoint_remedy: None,
            needs: &[],
            body: |_| Box::pin(async { skip("there is nothing to check") }),
            unscripted: None,
            is_unscripted_for_servers: false,
            own_calls: 0,
            decides_case: false,
            on_dialect: false,
        }
    }

    pub(crate) const fn because(self, reason: &'static str) -> Self {
        Self { reason, ..self }
    }

    pub(crate) const fn mend(self, remedy: &'static str) -> Self {
        Self { remedy, ..self }
    }

    pub(crate) const fn mend_adapter(self, remedy: &'static str) -> Self {
        Self { adapter_remedy: Some(remedy), ..self }
    }

    pub(crate) const fn mend_endpoint(self, remedy: &'static str) -> Self {
        Self { endpoint_remedy: Some(remedy), ..self }
    }

    pub(crate) const fn needs(self, needs: &'static [Need]) -> Self {
        Self { needs, ..self }
    }

    pub(crate) const fn runs(self, body: Body) -> Self {
        Self { body, ..self }
    }

    pub(crate) const fn without_upstream(self, body: Body) -> Self {
        Self { unscripted: Some(body), ..self }
    }

    pub(crate) const fn on_server(self, body: Body) -> Self {
        Self { unscripted: Some(body), is_unscripted_for_servers: true, ..self }
    }

    pub(crate) const fn spends(self, own_calls: usize) -> Self {
        Self { own_calls, ..self }
    }

    pub(crate) const fn decides_case(self) -> Self {
        Self { decides_case: true, ..self }
    }

    pub(crate) const fn on_dialect(self) -> Self {
        Self { on_dialect: true, ..self }
    }

    /// The capability that it belongs to.
    pub fn capability(&self) -> Capability {
        self.id.split('.').next().and_then(Capability::named).unwrap_or_default()
    }

    /// The case that it belongs to, if any.
    pub fn case(&self) -> Option<Case> {
        Case::of(self.capability()).iter().copied().find(|case| self.id.split('.').nth(1) == Some(case.name()))
    }

    /// Whether it plays generated rounds.
    pub fn is_generated(&self) -> bool {
        self.id.ends_with(".generated")
    }

    /// Whether it runs against recordings.
    pub fn runs_offline(&self) -> bool {
        self.runs_against(Against::Recordings)
    }

    /// Whether it runs against a real provider.
    pub fn runs_live(&self) -> bool {
        self.runs_against(Against::Live)
    }

    /// Whether it is a part of this kind of run.
    pub fn runs_against(&self, against: Against) -> bool {
        self.unmet_in(against).is_none()
    }

    /// The kinds of run that it is a part of, in words.
    pub fn kinds_of_run(&self) -> Vec<&'static str> {
        let all = [Against::Recordings, Against::Live, Against::Server, Against::Gateway];
        let name = |against| if against == Against::Recordings { "offline" } else { Against::name(against) };
        all.into_iter().filter(|against| self.runs_against(*against)).map(name).collect()
    }

    /// Its needs and its body in a kind of run.
    fn form_for(&self, against: Against) -> (impl Iterator<Item = Need>, Body) {
        let is_unscripted = against == Against::Server || (against == Against::Live && !self.is_unscripted_for_servers);
        let unscripted = self.unscripted.filter(|_| is_unscripted);
        let applies = move |need: &Need| unscripted.is_none() || *need != Need::Upstream;
        (self.needs.iter().copied().filter(applies), unscripted.unwrap_or(self.body))
    }

    /// Why it can't be a part of a kind of run.
    pub(crate) fn unmet_in(&self, against: Against) -> Option<&'static str> {
        self.form_for(against).0.find_map(|need| need.lacking_in(against))
    }

    pub(crate) async fn run(&self, target: &Target) -> Verdict {
        let (mut needs, body) = self.form_for(target.against);
        needs.try_for_each(|need| need.require(target))?;
        body(target).await
    }

    /// Whether `pattern` is its id, its case or area, or the start of its id before a `*`. The capability may be left out.
    pub fn matches(&self, pattern: &str) -> bool {
        let capability = self.capability().name();
        let [own, pattern] = [self.id, pattern]
            .map(|id| id.strip_prefix(capability).and_then(|rest| rest.strip_prefix('.')).unwrap_or(id));
        match pattern.strip_suffix('*') {
            Some(start) => own.starts_with(start),
            None => own == pattern || own.split('.').next() == Some(pattern),
        }
    }
}
