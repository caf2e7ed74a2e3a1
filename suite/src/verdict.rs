//! From what each check found to the report.

use wireproof_mapping::{Capability, Level, Location};

use crate::check::Check;
use crate::finding::{Finding, shown_within};
use crate::report::{
    Against, Case, CaseResult, CheckResult, Library, Models, REPORT_FORMAT, Report, Rounds, State, Summary, Transcript,
};
use crate::secrets::{masked_location, starred};
use crate::subject::Subject;

const LONGEST_NOTE: usize = 600;

/// How one check ended.
pub(crate) enum Ending {
    Passed(String),
    /// It can't apply.
    Skipped(String),
    /// A flag left it out.
    LeftOut(&'static str),
    Failed(Box<Finding>),
}

/// What a run was.
pub(crate) struct RunFacts {
    pub against: Against,
    pub level: Level,
    pub models: Models,
    pub library: Option<Library>,
    pub rounds: Rounds,
    /// Whether a flag asked for fewer rounds than a verdict needs.
    pub has_too_few_rounds: bool,
}

/// Takes out of a text what must not be in a report.
type Clean<'a> = &'a dyn Fn(&str) -> String;

pub(crate) fn compose(
    subject: &Subject,
    facts: RunFacts,
    endings: Vec<(&'static Check, Ending)>,
    clean: Clean<'_>,
) -> Report {
    let plays_rounds = facts.against.is_scripted() && facts.level == Level::Strict;
    let narrowed = facts.has_too_few_rounds || endings.iter().any(|(_, ending)| matches!(ending, Ending::LeftOut(_)));
    let running =
        Vec::from_iter(endings.iter().map(|(check, _)| *check).filter(|check| check.runs_against(facts.against)));
    let checks =
        Vec::from_iter(endings.into_iter().map(|(check, ending)| result(subject, facts.against, check, ending, clean)));
    let cases = Vec::from_iter(Case::of(subject.capability).iter().map(|case| case_result(*case, &checks, &running)));
    // A model that can't call tools, or see, leaves a live run with nothing shown.
    let is_basic_pass =
        |check: &CheckResult| check.case.is_some() && check.level == Level::Minimum && check.state == State::Passed;
    let is_shown = checks.iter().any(is_basic_pass) || cases.iter().any(|case| case.state == State::Passed);
    let failed = || checks.iter().filter(|check| check.state == State::Failed);
    // The levels above minimum are about replies that only the fake can be made to send.
    let highest = if facts.against == Against::Live { Level::Minimum } else { facts.level };
    let is_verified =
        |level: &Level| is_shown && !narrowed && *level <= highest && failed().all(|check| check.level > *level);
    let count_cases = |state| cases.iter().filter(|case| case.state == state).count();
    let count_checks = |state| checks.iter().filter(|check| check.state == state).count();
    let package = &subject.package;
    Report {
        format: REPORT_FORMAT,
        package: package.plain_name().to_owned(),
        version: package.manifest().version.clone(),
        digest: package.digest().to_owned(),
        capability: subject.capability.name().to_owned(),
        suite_version: env!("CARGO_PKG_VERSION").to_owned(),
        against: facts.against,
        host: None,
        ran_at: None,
        dialect: subject.dialect_name.clone(),
        dialect_digest: subject.dialect_digest.clone(),
        upstream: None,
        upstream_digest: None,
        lacks: if subject.capability == Capability::Ai { subject.lacks() } else { vec![] },
        library: facts.library.map(|own| Library { name: clean(&own.name), version: clean(&own.version) }),
        models: facts.models,
        conforms: is_shown && !narrowed && failed().next().is_none(),
        narrowed,
        declared_level: package.manifest().level_of(subject.capability),
        tested_level: facts.level,
        verified_level: Level::ALL.into_iter().rfind(is_verified),
        evidence: subject.evidence(),
        tokens: None,
        rounds: plays_rounds.then_some(facts.rounds),
        summary: Summary {
            passed: count_cases(State::Passed),
            failed: count_cases(State::Failed),
            skipped: count_cases(State::Skipped),
            checks_passed: count_checks(State::Passed),
            checks_failed: count_checks(State::Failed),
            checks_skipped: count_checks(State::Skipped),
            known_failures: failed().filter(|check| check.known_failure.is_some()).count(),
        },
        cases,
        checks,
        notes: vec![],
    }
}

fn result(subject: &Subject, against: Against, check: &Check, ending: Ending, clean: Clean<'_>) -> CheckResult {
    let plain = |state, detail: &str| CheckResult {
        id: check.id.to_owned(),
        case: check.case(),
        level: check.level,
        state,
        detail: clean(detail),
        expected: None,
        actual: None,
        remedy: None,
        notes: vec![],
        at: None,
        known_failure: None,
        transcript: None,
        smallest: None,
        location: None,
    };
    let known = subject.known_failure(check.id);
    let (mut finding, known) = match (ending, known) {
        (Ending::Passed(_), Some((index, _))) if check.is_generated() => (unseen_failure(*index), known),
        (Ending::Passed(_), Some((index, _))) => (unexpected_pass(*index), None),
        (Ending::Passed(detail), None) => return plain(State::Passed, &detail),
        (Ending::Skipped(reason), _) => return plain(State::Skipped, &reason),
        (Ending::LeftOut(why), _) => return plain(State::Skipped, why),
        (Ending::Failed(finding), known) => (*finding, known),
    };
    if let Some(smallest) = &finding.smallest {
        finding.notes.extend([
            format!("smallest call: {}", shown_within(&smallest.call, LONGEST_NOTE)),
            format!("its reply: {}", shown_within(&smallest.reply, LONGEST_NOTE)),
            format!("to repeat it: {}", smallest.command),
        ]);
    }
    // An adapter's manifest has none of a mapping's keys, and an endpoint's operator has only a list of known failures.
    let has_key = |key: &String| {
        key.starts_with("known_failures") || (!against.is_endpoint() && (subject.own.is_some() || key == "level"))
    };
    let location = finding
        .key
        .as_ref()
        .filter(|key| has_key(key))
        .map(|key| masked_location(subject.known_failures.source.locate(key)));
    let file =
        |location: &Location| if against.is_endpoint() { location.file.clone() } else { "package.toml".to_owned() };
    let remedy = remedy(subject, against, check, &finding);
    // A failure quotes requests and recordings, and with them any key that was written into the package.
    let clean = |text: &str| starred(&clean(text));
    let clean_all = |texts: &[String]| texts.iter().map(|text| clean(text)).collect();
    CheckResult {
        detail: clean(&finding.detail),
        expected: Some(clean(&finding.expected)),
        actual: Some(clean(&finding.actual)),
        remedy: Some(clean(&remedy)),
        notes: clean_all(&finding.notes),
        at: location.as_ref().map(|location| format!("{}:{}", file(location), location.line)),
        known_failure: known.map(|(_, reason)| reason.clone()),
        transcript: finding.transcript.map(|transcript| Transcript {
            sent: transcript.sent.as_deref().map(clean),
            came_back: transcript.came_back.as_deref().map(clean),
            request: transcript.request.as_deref().map(clean),
            reply: transcript.reply.as_deref().map(clean),
            result: clean(&transcript.result),
            log: clean_all(&transcript.log),
        }),
        smallest: finding.smallest,
        location,
        ..plain(State::Failed, "")
    }
}

fn remedy(subject: &Subject, against: Against, check: &Check, finding: &Finding) -> String {
    if against.is_endpoint() {
        return finding.endpoint_remedy.or(check.endpoint_remedy).unwrap_or(check.remedy).to_owned();
    }
    let usual = check.adapter_remedy.filter(|_| subject.own.is_none()).unwrap_or(check.remedy);
    let remedy = finding.remedy.as_deref().unwrap_or(usual);
    let may_be_misread = finding.rests_on_reading && subject.package.manifest().wire.reads.is_some();
    format!("{remedy}{}", if may_be_misread { "; if the request is right, mend [wire.reads]" } else { "" })
}

/// A known failure that passes fails the run, so that the list can't go stale.
fn unexpected_pass(index: usize) -> Finding {
    stale(index, "it passes, but is listed as a known failure", "remove it from `known_failures`")
}

/// Rounds that pass don't show that a rare fault has gone. Listing it changes the digest, and so the rounds.
fn unseen_failure(index: usize) -> Finding {
    stale(index, CheckResult::UNSEEN, "if it is mended, and more `--rounds` pass too, remove it from `known_failures`")
}

fn stale(index: usize, detail: &str, remedy: &'static str) -> Finding {
    Finding {
        detail: detail.to_owned(),
        expected: "a failure".to_owned(),
        actual: "a pass".to_owned(),
        remedy: Some(remedy.to_owned()),
        endpoint_remedy: Some(remedy),
        key: Some(format!("known_failures.{index}.id")),
        ..Finding::default()
    }
}

fn case_result(case: Case, checks: &[CheckResult], running: &[&Check]) -> CaseResult {
    let own = || checks.iter().filter(|check| check.case == Some(case));
    let failed = own().filter(|check| check.state == State::Failed).min_by_key(|check| check.known_failure.is_some());
    // Where no check of this kind of run decides the case, any of its own speaks for it.
    let rank = |result: &&CheckResult| {
        let check = running.iter().find(|check| check.id == result.id);
        (!check.is_some_and(|check| check.decides_case), result.state != State::Passed, check.is_none())
    };
    let speaker = || own().min_by_key(rank);
    match failed.or_else(speaker) {
        Some(check) => CaseResult { case, state: check.state, detail: check.detail.clone() },
        None => CaseResult { case, state: State::Skipped, detail: "it has no check in this run".to_owned() },
    }
}
