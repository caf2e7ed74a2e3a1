//! Runs the checks of a level, offline or live.

use std::time::Duration;

use wireproof_mapping::{Capability, Error, Level, Package, Result, codes};

use crate::catalogue::{checks_of, find_checks_of};
use crate::check::Check;
use crate::finding::{Stop, finding};
use crate::known_failures::check_known_failures;
use crate::not_loaded::not_loaded;
use crate::report::{self, Against, Report};
use crate::rounds::plan::Plan;
use crate::secrets::check_manifest_for_secrets;
use crate::target::Target;
use crate::trust::{taken_on_trust, unlisted_in_wire};
use crate::verdict::{Ending, RunFacts, compose};
use crate::{Options, set_up};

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
    check_patterns(options, level)?;
    check_rounds(options, level)?;
    check_dialect(package, options.dialect.as_deref())?;
    check_known_failures(package).map_err(not_loaded)?;
    let (mut target, models) =
        if options.live { set_up::live(package, options).await? } else { set_up::offline(package, options).await? };
    target.plan = Plan::new(package, options);
    target.level = level;
    let endings = each_check(&target, options, level).await?;
    Ok(report(&target, level, models, endings))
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

fn check_patterns(options: &Options, level: Level) -> Result<()> {
    for pattern in &options.skip {
        find_checks_of(options.capability, pattern)?;
    }
    for pattern in &options.only {
        let mut checks = find_checks_of(options.capability, pattern)?;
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

fn check_rounds(options: &Options, level: Level) -> Result<()> {
    let (problem, remedy) = match (options.live, level) {
        _ if options.rounds.is_none() && options.seed.is_none() => return Ok(()),
        (true, _) => ("a live run has none".to_owned(), "leave out `--live`"),
        (false, Level::Strict) => return Ok(()),
        (false, _) => (format!("the level {level} has none"), "add `--level strict`"),
    };
    Err(Error::new(codes::CLI_USAGE, format!("`--rounds` and `--seed` are for generated rounds, and {problem}"))
        .remedy(remedy))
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

/// Runs the checks, level by level.
async fn each_check(target: &Target, options: &Options, level: Level) -> Result<Vec<(&'static Check, Ending)>> {
    let is_scripted = target.is_scripted();
    // What only a real host can show is no gap in an offline verdict, so that doesn't list it.
    let is_listed = |check: &&Check| check.level <= level && (check.runs_offline() || !is_scripted);
    let mut checks: Vec<&'static Check> = checks_of(options.capability).filter(is_listed).collect();
    checks.sort_by_key(|check| check.level);
    let (mut endings, mut has_failed) = (vec![], false);
    for check in checks {
        let ending = if let Some(reason) = check.unmet_in(is_scripted) {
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
    let slow_host = if target.is_scripted() { Duration::ZERO } else { target.ai.connection().timeouts.total };
    // There may be any number of rounds, and the first call that hangs ends them.
    let deadline = if check.is_generated() { Duration::MAX } else { CHECK_DEADLINE.saturating_add(slow_host) };
    let too_slow = |_| Err(finding(format!("the check took longer than {deadline:?}"), "a result", "none in time"));
    let verdict = tokio::time::timeout(deadline, check.run(target)).await.unwrap_or_else(too_slow);
    target.remember(check.id, verdict.is_ok());
    match verdict {
        Ok(detail) => Ok(Ending::Passed(detail)),
        Err(Stop::Skip(reason)) => Ok(Ending::Skipped(reason)),
        Err(Stop::Fail(finding)) => Ok(Ending::Failed(finding)),
        Err(Stop::Abort(error)) => Err(error),
    }
}

fn report(target: &Target, level: Level, models: report::Models, endings: Vec<(&'static Check, Ending)>) -> Report {
    let (ai, subject) = (&target.ai, &target.subject);
    let clean = |text: &str| target.for_report(text);
    let against = if target.is_scripted() { Against::Recordings } else { Against::Live };
    let library = ai.library().map(|library| report::Library { name: library.name, version: library.version });
    let rounds = report::Rounds { count: target.plan.count, seed: target.plan.seed };
    let shortfall = target.plan.shortfall();
    let facts = RunFacts { against, level, models, library, rounds, has_too_few_rounds: shortfall.is_some() };
    let mut report = compose(subject, facts, endings, &clean);
    report.notes.extend(shortfall);
    report.notes.extend(subject.own.as_deref().and_then(unlisted_in_wire).map(|note| clean(&note)));
    report.notes.extend(target.notes().iter().map(|note| clean(note)));
    if against == Against::Live {
        report.host = Some(clean(ai.connection().host.trim_end_matches('/')));
        report.ran_at = Some(jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string());
        report.tokens = Some(target.spent());
    } else if report.failures().next().is_none() {
        report.notes.extend(subject.own.iter().flat_map(|own| taken_on_trust(own, subject.capability)));
    }
    report
}
