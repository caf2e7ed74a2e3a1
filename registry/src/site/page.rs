//! A package's page.

use askama::Template;
use wireproof_mapping::Level;
use wireproof_plumbing::http::is_loopback;
use wireproof_suite::{Case, CheckResult, State};

use super::{terms, words};
use crate::inspection::Run;
use crate::{Basis, Entry, Inspection, Kind, Verdict};

#[derive(Template)]
#[template(path = "package.html")]
pub(super) struct Page<'a> {
    title: &'a str,
    root: &'a str,
    entry: &'a Entry,
    inspection: &'a Inspection,
    parts: Vec<Part<'a>>,
}

/// One verdict, with the run behind it if there was one.
struct Part<'a> {
    /// The capability, and an adapter's dialect.
    name: String,
    /// What ends the ids of its sections.
    anchor: String,
    verdict: &'a Verdict,
    run: Option<&'a Run>,
}

impl<'a> Page<'a> {
    pub fn new(title: &'a str, inspection: &'a Inspection) -> Self {
        let entry = &inspection.entry;
        let part = |(number, (other_dialect, verdict)): (usize, (Option<&str>, &'a Verdict))| {
            let (capability, dialect) = (verdict.capability, entry.dialect_of_adapter(other_dialect));
            Part {
                name: dialect.map_or_else(|| capability.to_string(), |dialect| format!("{capability} on {dialect}")),
                anchor: match other_dialect {
                    None if number == 0 => String::new(),
                    None => format!("-{capability}"),
                    Some(_) => format!("-{capability}-{number}"),
                },
                verdict,
                run: inspection.runs.iter().find(|run| run.is_behind(other_dialect, verdict)),
            }
        };
        Self { title, root: "../", entry, inspection, parts: entry.verdicts().enumerate().map(part).collect() }
    }

    fn was_run(&self) -> bool {
        !self.inspection.runs.is_empty()
    }

    /// Those that the package doesn't list as known come first.
    fn failures(&self) -> Vec<Failure<'_>> {
        let mut all = Vec::from_iter(self.parts.iter().flat_map(Part::failures));
        all.sort_by_key(|failure| failure.check.known_failure.is_some());
        all
    }

    fn has_known_failures(&self) -> bool {
        self.failures().iter().any(|failure| failure.check.known_failure.is_some())
    }

    fn has_claims(&self) -> bool {
        self.parts.iter().any(|part| !part.verdict.live_claims.is_empty())
    }
}

struct Failure<'a> {
    part: &'a str,
    check: &'a CheckResult,
    screen: Option<&'a String>,
}

impl Part<'_> {
    fn failures(&self) -> impl Iterator<Item = Failure<'_>> {
        self.run.into_iter().flat_map(|run| {
            run.report.failures().map(|check| Failure { part: &self.name, check, screen: run.screens.get(&check.id) })
        })
    }

    fn checks(&self, level: &Level) -> impl Iterator<Item = &CheckResult> {
        let level = *level;
        self.run.into_iter().flat_map(|run| &run.report.checks).filter(move |check| check.level == level)
    }

    fn basis_of(&self, case: &Case) -> Option<Basis> {
        self.verdict.evidence.cases.iter().find(|own| own.case == *case).map(|own| own.basis)
    }

    /// Whether some recordings came from the publisher's own machine.
    fn has_loopback_host(&self) -> bool {
        self.verdict.evidence.hosts.iter().any(|host| host.parse().is_ok_and(|url| is_loopback(&url)))
    }
}
