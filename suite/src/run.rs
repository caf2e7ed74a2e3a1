//! Runs the checks of a level, on any target.

use std::time::Duration;

use wireproof_mapping::{Capability, Error, Level, Package, Result, codes};

use crate::catalogue::checks_of;
use crate::check::Check;
use crate::finding::{Stop, finding};
use crate::flags::check_flags;
use crate::known_failures::{check_those_of, for_other_dialects};
use crate::not_loaded::not_loaded;
use crate::report::{self, Against, Report};
use crate::secrets::check_manifest_for_secrets;
use crate::subject::origins;
use crate::target::Target;
use crate::trust::{taken_on_trust, unlisted_in_wire};
use crate::verdict::{Ending, RunFacts, compose};
use crate::{Options, cost, dialect, set_up};

/// A check makes several calls, each with deadlines of its own.
const CHECK_DEADLINE: Duration = Duration::from_secs(300);

/// Runs the suite on a package. An error means that there is no verdict, or that the package won't load.
///
/// ```no_run
/// # use wireproof_mapping::{Files, Package, Result, Shelf};
/// # async fn example(shelf: Shelf, template: Files) -> Result<()> {
/// // The crate `wireproof` has both: `shelf()` and `scratch_app_template()`.
/// let options = wireproof_suite::Options::new(shelf, template);
/// let report = wireproof_suite::run(&Package::open("acme")?, &options).await?;
/// for check in report.failures() {
///     println!("{}: {}", check.id, check.detail);
/// }
/// # Ok(()) }
/// ```
pub async fn run(package: &Package, options: &Options) -> Result<Report> {
    check_manifest_for_secrets(package).map_err(not_loaded)?;
    require_capability(package, options.capability.name())?;
    let level = options.level.unwrap_or(package.manifest().level_of(options.capability));
    check_flags(options, level, if options.live { Against::Live } else { Against::Recordings })?;
    let options = &options.with_dialects_of_app();
    let dialect = dialect::chosen(package, &options.shelf, options.dialect.as_deref()).map_err(not_loaded)?;
    check_those_of(package).map_err(not_loaded)?;
    if let Some(dialect) = dialect.filter(|_| package.mapping().is_none() && !options.live) {
        require_sound_dialect(&dialect, options, level).await?;
    }
    let (mut target, models) =
        if options.live { set_up::live(package, options).await? } else { set_up::offline(package, options).await? };
    target.level = level;
    run_checks(&target, options, models, Duration::ZERO).await
}

/// Other code is graded on its dialect's word alone, so a wrong dialect would accuse right code, or excuse wrong code.
pub(crate) async fn require_sound_dialect(dialect: &Package, options: &Options, level: Level) -> Result<()> {
    if dialect.dir().is_none() || options.shelf.is_bundled(dialect) {
        return Ok(());
    }
    let mut own = Options::new(options.shelf.clone(), options.template.clone());
    (own.capability, own.level, own.stop_at_first_failure) = (options.capability, Some(level), true);
    let (name, capability) = (dialect.plain_name(), options.capability);
    let of_dialect = |error: Error| error.note(format!("that is about the dialect {name}, so there is no verdict"));
    let report = Box::pin(run(dialect, &own))
        .await
        .map_err(|error| of_dialect(error.with_code(codes::CLI_PACKAGE_ARGUMENTS)))?;
    let Some(check) = report.failures().find(|check| check.known_failure.is_none()) else { return Ok(()) };
    let lower = if check.level > Level::Minimum { ", or grade at a lower `--level`" } else { "" };
    let message = format!("the dialect {name} fails {} itself, so there is no verdict", check.id);
    Err(Error::new(codes::CLI_PACKAGE_ARGUMENTS, message).note(&check.detail).remedy(format!(
        "make it pass `wireproof package conform {} {capability} --level {level}`{lower}",
        dialect.label()
    )))
}

/// Runs the checks of the target's level. An endpoint has `start` in which to begin answering.
pub(crate) async fn run_checks(
    target: &Target,
    options: &Options,
    models: report::Models,
    start: Duration,
) -> Result<Report> {
    let checks = listed(target);
    if !target.is_scripted() {
        let running = Vec::from_iter(checks.iter().copied().filter(|check| check.runs_against(target.against)));
        let (calls, told) = cost::statement(target, &running, !start.is_zero());
        target.expect_calls(calls);
        target.tell(&told);
    }
    target.greet(start).await?;
    let endings = each_check(target, options, checks).await?;
    Ok(report(target, models, endings))
}

/// Whether the suite can test this capability of the package.
pub fn require_capability(package: &Package, capability: &str) -> Result<()> {
    let (name, fills) = (package.plain_name(), &package.manifest().fills);
    if !fills.iter().any(|own| own == capability) {
        return Err(Error::new(codes::CLI_PACKAGE_ARGUMENTS, format!("{name} doesn't fill `{capability}`"))
            .remedy(format!("name a capability that it fills: {}", fills.join(", "))));
    }
    if Capability::named(capability).is_none() {
        let known = Vec::from_iter(Capability::KNOWN.iter().map(|own| own.name())).join("`, `");
        return Err(Error::new(codes::TOOLCHAIN_NOT_BUILT_YET, format!("there is no suite for `{capability}`"))
            .remedy(format!("only `{known}` can be tested")));
    }
    Ok(())
}

/// The checks of a report, level by level. What only a real host can show is no gap in a scripted run's verdict, so that
/// doesn't list it.
fn listed(target: &Target) -> Vec<&'static Check> {
    let scripted = if target.against.is_endpoint() { Against::Gateway } else { Against::Recordings };
    let is_listed = |check: &&Check| {
        check.level <= target.level && (check.runs_against(target.against) || check.runs_against(scripted))
    };
    let mut checks = Vec::from_iter(checks_of(target.subject.capability).filter(is_listed));
    checks.sort_by_key(|check| check.level);
    checks
}

async fn each_check(
    target: &Target,
    options: &Options,
    checks: Vec<&'static Check>,
) -> Result<Vec<(&'static Check, Ending)>> {
    let (mut endings, mut has_failed) = (vec![], false);
    for check in checks {
        let ending = if let Some(reason) = check.unmet_in(target.against) {
            Ending::Skipped(reason.to_owned())
        } else if let Some(reason) = left_out(check, options, has_failed) {
            Ending::LeftOut(reason)
        } else {
            run_check(check, target).await?
        };
        has_failed |= matches!(ending, Ending::Failed(_)) && target.subject.known_failure(check.id).is_none();
        endings.push((check, ending));
    }
    Ok(endings)
}

fn left_out(check: &Check, options: &Options, has_failed: bool) -> Option<&'static str> {
    let is_named_by = |patterns: &[String]| patterns.iter().any(|pattern| check.matches(pattern));
    if !options.only.is_empty() && !is_named_by(&options.only) {
        Some("left out by --only")
    } else if is_named_by(&options.skip) {
        Some("left out by --skip")
    } else if has_failed && options.stop_at_first_failure {
        Some("left out after the first failure")
    } else {
        None
    }
}

async fn run_check(check: &Check, target: &Target) -> Result<Ending> {
    // There may be any number of rounds, and the first call that hangs ends them. A host's calls have their own deadlines.
    let is_unbounded = check.is_generated() || target.against != Against::Recordings;
    let deadline = if is_unbounded { Duration::MAX } else { CHECK_DEADLINE };
    let too_slow = |_| Err(finding(format!("the check took longer than {deadline:?}"), "a result", "none in time"));
    let verdict = tokio::time::timeout(deadline, check.run(target)).await.unwrap_or_else(too_slow);
    target.remember(check.id, verdict.is_ok());
    match verdict {
        Ok(detail) => Ok(Ending::Passed(detail)),
        Err(Stop::Skip(reason)) => Ok(Ending::Skipped(reason)),
        Err(Stop::Fail(finding)) => Ok(Ending::Failed(finding)),
        Err(Stop::OverBudget) => Ok(Ending::LeftOut("left out by --budget")),
        Err(Stop::Abort(error)) if error.details.get("cause").is_some_and(|cause| cause == "timeout") => {
            Err(error.note(format!("that was in the check {0}; `--skip {0}` leaves it out", check.id)))
        }
        Err(Stop::Abort(error)) => Err(error),
    }
}

fn report(target: &Target, models: report::Models, endings: Vec<(&'static Check, Ending)>) -> Report {
    let (ai, subject, against, level) = (&target.ai, &target.subject, target.against, target.level);
    let clean = target.cleaner();
    let library = ai.library().map(|library| report::Library { name: library.name, version: library.version });
    let rounds = report::Rounds { count: target.plan.count, seed: target.plan.seed };
    let shortfall = target.plan.shortfall();
    let facts = RunFacts { against, level, models, library, rounds, has_too_few_rounds: shortfall.is_some() };
    let mut report = compose(subject, facts, endings, &clean);
    report.notes.extend(shortfall);
    report.notes.extend(subject.own.as_deref().and_then(unlisted_in_wire).map(|note| clean(&note)));
    report.notes.extend(target.notes().iter().map(|note| clean(note)));
    if !against.is_endpoint() {
        let strays = for_other_dialects(&subject.package, subject.dialect_name.as_deref());
        report.notes.extend(strays.iter().map(|note| clean(note)));
    }
    if against != Against::Recordings {
        report.host = Some(clean(ai.connection().host.trim_end_matches('/')));
        report.ran_at = Some(jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string());
        report.tokens = (!against.is_scripted()).then(|| target.spent());
        report.upstream = target.behind_gateway().map(|wire| wire.package.plain_name().to_owned());
        report.upstream_digest = target.behind_gateway().map(|wire| wire.package.digest().to_owned());
        if against.is_endpoint() {
            report.evidence =
                target.behind_gateway().map(|wire| origins(wire.recordings_of(subject.capability))).unwrap_or_default();
        }
    } else if report.failures().next().is_none() {
        report.notes.extend(subject.own.iter().flat_map(|own| taken_on_trust(own, subject.capability)));
    }
    report
}
