//! A report as JUnit XML.

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use wireproof_mapping::{Capability, Error, Result, codes};
use wireproof_suite::{CheckResult, Report, State};

use crate::site::printable;

/// One test case for each check. A known failure is skipped, as it leaves the exit code 0.
pub fn junit(report: &Report) -> Result<String> {
    let mut suite = TestSuite::new(text(&format!("{} {}", report.package, report.capability)));
    let properties = [
        ("capability", Some(report.capability.as_str())),
        ("version", Some(report.version.as_str())),
        ("digest", Some(&report.digest)),
        ("suite_version", Some(&report.suite_version)),
        ("against", Some(report.against.name())),
        ("host", report.host.as_deref()),
        ("ran_at", report.ran_at.as_deref()),
        ("dialect", report.dialect.as_deref()),
        ("upstream", report.upstream.as_deref()),
        ("conforms", Some(if report.conforms { "true" } else { "false" })),
        ("tested_level", Some(report.tested_level.name())),
        ("verified_level", report.verified_level.map(|level| level.name())),
    ];
    suite.add_properties(
        properties.into_iter().filter_map(|(name, value)| Some(quick_junit::Property::new(name, text(value?)))),
    );
    // Every capability has checks outside its cases, and CI tools group by class across files.
    let is_ai = report.capability == Capability::Ai.name();
    let class = if is_ai { report.package.clone() } else { format!("{}.{}", report.package, report.capability) };
    for check in &report.checks {
        let mut case = TestCase::new(text(&check.id), status(check));
        let group = check.case.map_or("package", |case| case.name());
        case.set_classname(text(&format!("{class}.{group}")));
        case.add_property(("level", check.level.name()));
        if check.state == State::Passed {
            case.set_system_out(text(&check.detail));
        }
        suite.add_test_case(case);
    }
    document(suite)
}

/// One test case in error, for a run that gave no report. CI then shows the cause, and not an earlier run's file.
pub fn junit_error(package: &str, error: &Error) -> Result<String> {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    let lines: Vec<_> = error.notes.iter().chain(&error.remedy).map(String::as_str).collect();
    status.set_type(error.code).set_message(text(&error.to_string())).set_description(text(&lines.join("\n")));
    let mut case = TestCase::new("run", status);
    case.set_classname(text(package));
    let mut suite = TestSuite::new(text(package));
    suite.add_test_case(case);
    document(suite)
}

fn status(check: &CheckResult) -> TestCaseStatus {
    let (mut status, message) = match (check.state, &check.known_failure) {
        (State::Passed, _) => return TestCaseStatus::success(),
        (State::Skipped, _) => (TestCaseStatus::skipped(), check.detail.clone()),
        (_, Some(reason)) => (TestCaseStatus::skipped(), format!("known failure: {reason}")),
        (_, None) => (TestCaseStatus::non_success(NonSuccessKind::Failure), check.detail.clone()),
    };
    status.set_message(text(&message));
    if check.state == State::Failed {
        let lines: Vec<_> = crate::site::facts(check).iter().map(|(name, fact)| format!("{name}: {fact}")).collect();
        status.set_type(codes::CONFORM_FAILED).set_description(text(&format!(
            "{}\n{}",
            check.detail,
            lines.join("\n")
        )));
    }
    status
}

fn document(suite: TestSuite) -> Result<String> {
    let mut document = quick_junit::Report::new("wireproof");
    document.add_test_suite(suite);
    document.to_string().map_err(|error| Error::new(codes::IO_FAILED, format!("can't write JUnit XML: {error}")))
}

fn text(text: &str) -> String {
    text.chars().map(printable).collect()
}
