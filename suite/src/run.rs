//! Runs the checks of a level, offline or live.

use std::sync::Arc;
use std::time::Duration;

use wireproof_fake_server::{FakeServer, Reply};
use wireproof_mapping::{Error, Level, Operation, Package, Result, codes};
use wireproof_runtime::config::Models;
use wireproof_runtime::{Ai, Connection};

use crate::Options;
use crate::catalogue::{Check, catalogue, find_checks};
use crate::finding::{Stop, Verdict, finding};
use crate::live::{Session, connections_to, live_connection};
use crate::report::{self, Against, Report};
use crate::rig::{Bench, CANARY, Rig};
use crate::scratch::Scratch;
use crate::secrets::{check_manifest_for_secrets, masked};
use crate::subject::Subject;
use crate::verdict::{Ran, Setting, compose};

/// A check makes several calls, each with deadlines of its own.
const CHECK_DEADLINE: Duration = Duration::from_secs(300);

/// Runs the suite on a package. An error means that there is no verdict, or that the package won't load.
pub async fn run(package: &Package, options: &Options) -> Result<Report> {
    check_manifest_for_secrets(package).map_err(not_loaded)?;
    require_capability(package, "ai")?;
    let level = options.level.unwrap_or(package.manifest().level);
    check_patterns(options, level)?;
    check_dialect(package, options.dialect.as_deref())?;
    if options.live { live(package, options, level).await } else { offline(package, options, level).await }
}

/// Whether the suite can test this capability of the package.
pub fn require_capability(package: &Package, capability: &str) -> Result<()> {
    let (name, fills) = (package.plain_name(), &package.manifest().fills);
    if !fills.iter().any(|own| own == capability) {
        return Err(Error::new(codes::CLI_PACKAGE_ARGUMENTS, format!("{name} doesn't fill `{capability}`"))
            .remedy(format!("name a capability that it fills: {}", fills.join(", "))));
    }
    if capability != "ai" {
        return Err(Error::new(codes::TOOLCHAIN_NOT_BUILT_YET, format!("there is no suite for `{capability}`"))
            .remedy("only `ai` can be tested"));
    }
    Ok(())
}

/// The error of a package that won't load, as the suite reports it.
pub fn not_loaded(error: Error) -> Error {
    if error.is_about_package() { masked(error).with_code(codes::CONFORM_FAILED) } else { error }
}

fn check_patterns(options: &Options, level: Level) -> Result<()> {
    for pattern in &options.skip {
        find_checks(pattern)?;
    }
    for pattern in &options.only {
        let mut checks = find_checks(pattern)?;
        checks.retain(|check| if options.live { check.runs_live() } else { check.runs_offline() });
        let (problem, remedy) = match checks.iter().map(|check| check.level).min() {
            Some(lowest) if lowest <= level => continue,
            Some(lowest) => (format!("above the level {level}"), format!("add `--level {lowest}`")),
            None if options.live => ("that need the fake server".to_owned(), "leave out `--live`".to_owned()),
            None => ("that need the real provider".to_owned(), "add `--live`".to_owned()),
        };
        return Err(Error::new(codes::CLI_USAGE, format!("`{pattern}` names only checks {problem}")).remedy(remedy));
    }
    Ok(())
}

fn check_dialect(package: &Package, dialect: Option<&str>) -> Result<()> {
    let manifest = package.manifest();
    let offered: Vec<&str> =
        manifest.dialect.iter().chain(manifest.adapter.iter().flat_map(|a| &a.dialects)).map(String::as_str).collect();
    match dialect.filter(|dialect| !offered.contains(dialect)) {
        Some(other) => {
            let remedy = if offered.is_empty() {
                "leave out `--dialect`".to_owned()
            } else {
                format!("use {}", offered.join(" or "))
            };
            Err(Error::new(codes::CLI_PACKAGE_ARGUMENTS, format!("{} has no dialect `{other}`", package.plain_name()))
                .remedy(remedy))
        }
        None => Ok(()),
    }
}

/// The models to name offline, and how the report shows them.
fn offline_models(subject: &Subject, options: &Options) -> (Models, report::Models) {
    let app = options.app.as_ref().filter(|_| options.dialect.is_none());
    let uses_package =
        app.filter(|app| app.ai_connection().is_ok_and(|used| connections_to(app, &subject.package).contains(&used)));
    let mut models =
        uses_package.and_then(|app| app.config().ai.as_ref()).map(|ai| ai.models.clone()).unwrap_or_default();
    let tables = [&subject.package, &subject.primary.package];
    let owner = tables.into_iter().find(|package| !package.manifest().ai.models.is_empty()).unwrap_or(&subject.package);
    let table = &owner.manifest().ai.models;
    let fill = |own: &mut Option<String>, embedding: bool| {
        let row = table.iter().find(|row| row.embedding == embedding).or(table.first());
        let stand_in = row.map_or("unnamed-model", |row| &row.name);
        let shown = own.clone().unwrap_or_else(|| format!("{}/{stand_in}", owner.plain_name()));
        own.get_or_insert_with(|| stand_in.to_owned());
        shown
    };
    let (default, embedding) = (fill(&mut models.default, false), fill(&mut models.embedding, true));
    (models, report::Models { default, embedding: subject.package.offers(Operation::Embed).then_some(embedding) })
}

async fn offline(package: &Package, options: &Options, level: Level) -> Result<Report> {
    // Compiling the types takes about as long as all the rest of the set-up.
    let typed = package.clone();
    let types_checked = tokio::task::spawn_blocking(move || crate::subject::check_request_types(&typed));
    let subject = Subject::load_but_for_types(package, &options.shelf, options.dialect.as_deref());
    let subject = Arc::new(subject.map_err(not_loaded)?);
    let (models, shown) = offline_models(&subject, options);
    let scratch = Scratch::lay_out(package, &models, options)?;
    let fake = FakeServer::start(Reply::complaint(503, "idle", "no check is running"))
        .map_err(|error| crate::rig::no_fake(&error))?;
    let address = fake.address().to_string();
    let mut connection =
        scratch.connection_to(&format!("{}{}", fake.origin(), subject.primary.base_path())).key(CANARY);
    connection.dialect = subject.dialect_name.clone().filter(|_| subject.own.is_none());
    let ai = scratch.ai(connection, options).await?;
    types_checked.await.unwrap_or_else(|_| crate::subject::check_request_types(package)).map_err(not_loaded)?;
    let bench = Bench::new(ai.clone(), fake, models);
    let rig = Rig::new(subject.clone(), bench, &options.shelf).await.map_err(not_loaded)?;
    let ran = each_check(&subject, options, level, CHECK_DEADLINE, |check| check.offline.map(|run| run(&rig))).await?;
    // Two runs print the same bytes, whichever port the fake got.
    let clean = |text: &str| text.replace(&address, "127.0.0.1").replace(CANARY, "[canary key]");
    let mut report = compose(&subject, setting(Against::Recordings, level, shown, &ai), ran, &clean);
    if report.failures().next().is_none() {
        report.notes.extend(subject.own.iter().flat_map(|own| crate::trust::taken_on_trust(own)));
    }
    Ok(report)
}

async fn live(package: &Package, options: &Options, level: Level) -> Result<Report> {
    let (connection, models) = live_connection(options.app.as_ref(), package)?;
    let dialect = connection.dialect.clone().or(package.manifest().dialect.clone());
    if options.dialect.is_some() && options.dialect != dialect {
        return Err(Error::new(codes::CONFORM_REFUSED, "the app's connection speaks another dialect than `--dialect`")
            .remedy("leave out `--dialect`, or set `dialect` on the connection"));
    }
    let subject = Arc::new(Subject::load(package, &options.shelf, dialect.as_deref()).map_err(not_loaded)?);
    let scratch = Scratch::lay_out(package, &models, options)?;
    let (host, deadline) = (host_of(&connection), connection.timeouts.total.saturating_add(CHECK_DEADLINE));
    let ai = scratch.ai(connection, options).await?;
    let session = Session::new(subject.clone(), ai.clone(), models.embedding.is_some(), options.notify.clone());
    let ran = each_check(&subject, options, level, deadline, |check| check.live.map(|run| run(&session))).await?;
    let shown = report::Models { default: models.default.unwrap_or_default(), embedding: models.embedding };
    let clean = |text: &str| ai.redact(text);
    let mut report = compose(&subject, setting(Against::Live, level, shown, &ai), ran, &clean);
    report.host = Some(clean(&host));
    report.ran_at = Some(jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string());
    report.tokens = Some(session.spent());
    report.notes.extend(session.notes().iter().map(|note| clean(note)));
    Ok(report)
}

fn host_of(connection: &Connection) -> String {
    connection.host.trim_end_matches('/').to_owned()
}

fn setting(against: Against, level: Level, models: report::Models, ai: &Ai) -> Setting {
    let library = ai.library().map(|library| report::Library { name: library.name, version: library.version });
    Setting { against, level, models, library }
}

/// Runs, level by level, each check that `start` has something for.
async fn each_check<F: Future<Output = Verdict>>(
    subject: &Subject,
    options: &Options,
    level: Level,
    deadline: Duration,
    start: impl Fn(&Check) -> Option<F>,
) -> Result<Vec<(&'static Check, Ran)>> {
    let mut checks: Vec<&'static Check> = catalogue().filter(|check| check.level <= level).collect();
    checks.sort_by_key(|check| check.level);
    let (mut ran, mut has_failed) = (vec![], false);
    for check in checks {
        let Some(running) = start(check) else { continue };
        let names = |patterns: &[String]| patterns.iter().any(|pattern| check.matches(pattern));
        let left_out = [
            ("left out by --only", !options.only.is_empty() && !names(&options.only)),
            ("left out by --skip", names(&options.skip)),
            ("left out after the first failure", has_failed && options.stop_at_first_failure),
        ];
        if let Some((why, _)) = left_out.into_iter().find(|(_, applies)| *applies) {
            ran.push((check, Ran::LeftOut(why)));
            continue;
        }
        let too_slow = |_| Err(finding(format!("the check took longer than {deadline:?}"), "a result", "none in time"));
        let outcome = match tokio::time::timeout(deadline, running).await.unwrap_or_else(too_slow) {
            Ok(detail) => Ran::Passed(detail),
            Err(Stop::Skip(reason)) => Ran::Skipped(reason),
            Err(Stop::Fail(finding)) => Ran::Failed(finding),
            Err(Stop::Abort(error)) => return Err(error),
        };
        has_failed |= matches!(outcome, Ran::Failed(_)) && subject.known_failure(check.id).is_none();
        ran.push((check, outcome));
    }
    Ok(ran)
}
