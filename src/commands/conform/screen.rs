//! A report as a screen: failures first, then the cases, then the verdict.

use wireproof_mapping::{Error, Lack, codes};
use wireproof_suite::{Against, CheckResult, Lacking, Report, State, Transcript};

use crate::output::style::{BAD, DIM, GOOD, WARNING, paint};
use crate::output::{Output, Row, render_error, safe, safe_line, shell_word, states};

/// More of a call than this is in the JSON report.
const MOST_TRANSCRIPT_LINES: usize = 40;
const LONGEST_TRANSCRIPT_LINE: usize = 1000;

pub fn print(report: &Report, is_adapter: bool, spelling: &str, out: Output) {
    // A mapping's fault is in the line that is shown. Other code's is in its messages.
    let shows_messages = is_adapter || report.against.is_endpoint() || out.verbose > 0;
    let unexpected: Vec<&CheckResult> = report.failures().filter(|check| check.known_failure.is_none()).collect();
    for (index, check) in unexpected.iter().enumerate() {
        // One fault, such as a missing recording, often fails many checks in the same words.
        let is_twin = |other: &&&CheckResult| other.detail == check.detail && other.at == check.at;
        if unexpected.iter().take(index).any(|other| is_twin(&other)) {
            continue;
        }
        let twins: Vec<&str> = unexpected.iter().filter(is_twin).map(|twin| twin.id.as_str()).collect();
        out.line(render_error(&as_error(check, &twins)));
        if let Some(transcript) = check.transcript.as_ref().filter(|_| shows_messages) {
            out.line(paint(DIM, transcribed(transcript, report.against == Against::Gateway)));
        }
        out.line("");
    }
    if !out.quiet {
        out.line(states(&heading(report), rows(report, out.verbose > 0)));
        for note in notes(report, out.verbose > 0) {
            out.line(format!("  {} {}", paint(WARNING, "note:"), safe_line(&note)));
        }
    }
    out.line(verdict(report));
    if report.conforms && report.against == Against::Recordings && !out.quiet {
        let command =
            format!("wireproof package conform {} {} --live", safe_line(&shell_word(spelling)), report.capability);
        out.line(paint(DIM, format!("hint: recordings go stale; to test the real API with your key, run `{command}`")));
    }
    let has_failed_live = report.against == Against::Live && !report.is_as_declared() && !out.quiet;
    if let Some(dialect) = report.dialect.as_ref().filter(|_| has_failed_live) {
        let command = format!("wireproof endpoint conform {dialect} {} --host URL --model MODEL", report.capability);
        out.line(paint(DIM, format!("hint: if you run this host, `{command}` says what to mend in it")));
    }
}

/// A healthy host differs from the recordings in many small ways, so only `-v` lists them.
fn notes(report: &Report, verbose: bool) -> Vec<String> {
    let (drift, mut notes): (Vec<_>, Vec<_>) =
        report.notes.iter().cloned().partition(|note| note.starts_with(Report::DRIFT));
    // The row of the case `refusal` gives that reason.
    notes.extend(report.lacks.iter().filter(|lacking| lacking.what != Lack::Refusal).map(|lacking| {
        let operations = Vec::from_iter(lacking.operations.iter().map(|operation| operation.name())).join(", ");
        format!("not checked, since the wire has no {} ({operations}): {}", lacking.what, lacking.reason)
    }));
    match &drift[..] {
        [first, others @ ..] if others.len() > 1 && !verbose => {
            notes.push(format!("{first}; -v lists {} more", others.len()))
        }
        _ => notes.extend(drift),
    }
    notes
}

fn area(check: &CheckResult) -> &str {
    check.id.split('.').nth(1).unwrap_or(&check.id)
}

fn as_error(check: &CheckResult, ids: &[&str]) -> Error {
    let mut error = Error::new(codes::CONFORM_FAILED, format!("{}: {}", area(check), check.detail));
    error.location = check.location.clone();
    error.notes = check.notes.clone();
    if let Some((expected, actual)) = check.expected.as_ref().zip(check.actual.as_ref()) {
        let is_said = |part: &str| check.detail.contains(part) || part == "none";
        // A check's own notes say it better, but those of a round say something else.
        let is_needed = check.notes.is_empty() || check.smallest.is_some();
        let expected = (is_needed && actual != "none").then(|| format!("expected: {expected}"));
        let actual = (is_needed && !is_said(actual)).then(|| format!("actual: {actual}"));
        error.notes.splice(..0, expected.into_iter().chain(actual));
    }
    let others = match ids {
        [] | [_] => String::new(),
        [_, other] => format!(", and {other}"),
        [_, others @ ..] => format!(", and {} more", others.len()),
    };
    error.notes.push(format!("check: {} ({}){others}", check.id, check.level));
    error.remedy = check.remedy.clone();
    error
}

fn transcribed(transcript: &Transcript, is_gateway: bool) -> String {
    let log = (!transcript.log.is_empty()).then(|| transcript.log.join("\n"));
    let is_endpoint = transcript.sent.is_some();
    let nothing = "nothing".to_owned();
    let (to_fake, from_fake) = if is_endpoint { ("reached fake", "fake answered") } else { ("request", "reply") };
    let or_nothing = |part: &Option<String>, is_due: bool| part.as_ref().or(is_due.then_some(&nothing)).cloned();
    let parts = [
        ("sent", transcript.sent.clone()),
        (to_fake, or_nothing(&transcript.request, is_gateway)),
        (from_fake, or_nothing(&transcript.reply, is_gateway)),
        ("came back", or_nothing(&transcript.came_back, is_gateway)),
        ("result", (!is_endpoint).then(|| transcript.result.clone())),
        ("log", log),
    ];
    let width = from_fake.len().max(if is_endpoint { 0 } else { to_fake.len() });
    let mut lines = vec![];
    for (name, text) in parts.into_iter().filter_map(|(name, text)| Some((name, safe(&text?).to_string()))) {
        let own: Vec<&str> = text.lines().filter(|line| !line.is_empty()).collect();
        let label = |index: usize| if index == 0 { name } else { "" };
        // A stream's fault is as often at its end as at its start.
        let left_out = MOST_TRANSCRIPT_LINES / 2..own.len().saturating_sub(MOST_TRANSCRIPT_LINES / 2);
        for (index, line) in own.iter().enumerate() {
            if !left_out.contains(&index) {
                lines.push(format!("  {:>width$} | {}", label(index), shortened(line)));
            } else if index == left_out.start {
                lines.push(format!("  {:>width$} | … --json has the rest", ""));
            }
        }
    }
    lines.join("\n")
}

fn shortened(line: &str) -> String {
    match line.split_at(line.floor_char_boundary(LONGEST_TRANSCRIPT_LINE)) {
        (whole, "") => whole.to_owned(),
        (start, _) => format!("{start}… --json has more"),
    }
}

fn heading(report: &Report) -> String {
    let library = report.library.iter().map(|library| format!("{} {}", library.name, library.version));
    let dialect =
        report.dialect.iter().filter(|_| report.library.is_some()).map(|dialect| format!("dialect {dialect}"));
    let parts = ["Conformance suite".to_owned()]
        .into_iter()
        .chain(library)
        .chain(dialect)
        .chain(report.against.is_endpoint().then(|| report.against.name().to_owned()))
        .chain([format!("model {}", report.models.default)]);
    parts.collect::<Vec<_>>().join(" · ")
}

/// The cases, then the checks that they don't show: with `-v` all, or else the failures and a count.
fn rows<'a>(report: &'a Report, verbose: bool) -> Vec<Row> {
    let mut rows: Vec<Row> =
        report.cases.iter().map(|case| Row::new(case.state, case.case.title(), &case.detail)).collect();
    let is_listed = |check: &&CheckResult| {
        // A run of a few checks may have left out those that speak for their cases.
        let is_only_sign = check.state == State::Passed
            && report.cases.iter().any(|case| Some(case.case) == check.case && case.state == State::Skipped);
        verbose
            || (report.narrowed && is_only_sign)
            || check.known_failure.is_some()
            || (check.state == State::Failed && check.case.is_none())
    };
    if !verbose {
        let others = || report.checks.iter().filter(|check| check.case.is_none());
        let count = |state| others().filter(|check| check.state == state).count();
        let mut areas: Vec<&str> = vec![];
        others()
            .filter(|check| check.state == State::Passed)
            .map(area)
            .for_each(|area| areas.extend((!areas.contains(&area)).then_some(area)));
        if !areas.is_empty() {
            rows.push(Row::new(
                State::Passed,
                "other checks",
                &format!("{} in the areas {}", count(State::Passed), areas.join(", ")),
            ));
        }
    }
    let mut told: Vec<&str> = report.cases.iter().map(|case| case.detail.as_str()).collect();
    let is_news = |check: &&'a CheckResult| {
        let is_twin = !verbose && check.known_failure.is_none() && told.contains(&check.detail.as_str());
        told.push(&check.detail);
        !is_twin
    };
    rows.extend(report.checks.iter().filter(is_listed).filter(is_news).map(|check| match &check.known_failure {
        Some(reason) if check.detail == CheckResult::UNSEEN => {
            Row::known(&check.id, &format!("{reason} ({})", check.detail))
        }
        Some(reason) => Row::known(&check.id, reason),
        None => Row::new(check.state, &check.id, &check.detail),
    }));
    rows
}

fn verdict(report: &Report) -> String {
    let summary = report.summary;
    let (style, said) = match (report.conforms, report.failures().next()) {
        (true, _) => (GOOD.bold(), "conforms"),
        (false, None) => (WARNING, "wasn't tested whole"),
        (false, Some(_)) if report.is_as_declared() => (WARNING, "doesn't conform, as declared"),
        (false, Some(_)) => (BAD, "doesn't conform"),
    };
    let word = paint(style, format!("{} {said}", report.capability));
    let level = match report.verified_level {
        Some(verified) if verified != report.tested_level => format!("{} (verifies {verified})", report.tested_level),
        None if report.narrowed || report.failures().next().is_none() => {
            format!("{} (verifies no level)", report.tested_level)
        }
        _ => report.tested_level.to_string(),
    };
    let mut counts = format!("{} passed, {} failed, {} skipped", summary.passed, summary.failed, summary.skipped);
    match report.failures().filter(|check| check.case.is_none()).count() {
        0 => {}
        1 => counts.push_str("; 1 other check failed"),
        others => counts.push_str(&format!("; {others} other checks failed")),
    }
    let against = match (report.against, &report.host) {
        (Against::Live, Some(host)) => format!("live against {host}"),
        (Against::Live, None) => "live".to_owned(),
        (Against::Server | Against::Gateway, host) => {
            format!("{}{}", report.against.name(), host.as_ref().map(|host| format!(" at {host}")).unwrap_or_default())
        }
        _ if report.evidence.is_empty() => "against no recordings".to_owned(),
        _ => format!(
            "against recordings ({})",
            report.evidence.keys().map(String::as_str).collect::<Vec<_>>().join(", ")
        ),
    };
    let spent = report.tokens.map(|tokens| format!("spent {} input and {} output tokens", tokens.input, tokens.output));
    let subject = match &report.upstream {
        Some(upstream) => format!("{} to {upstream}", report.package),
        None if report.against.is_endpoint() => report.package.clone(),
        None => format!("{} {}", report.package, report.version),
    };
    let lacks = Lacking::in_short(&report.lacks).map(|lacks| format!("the wire has {lacks}"));
    let parts = [subject, level].into_iter().chain(lacks).chain([counts, against]).chain(spent);
    format!("{word} · {}", safe_line(&parts.collect::<Vec<_>>().join(" · ")))
}
