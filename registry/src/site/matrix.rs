//! `index.html`: a row for each package and dialect, and a group of columns for each capability.

use askama::Template;
use wireproof_mapping::{Capability, Level, Operation};
use wireproof_suite::Case;

use super::{terms, words};
use crate::{Basis, Entry, Index, Kind, Status, Verdict};

#[derive(Template)]
#[template(path = "index.html")]
pub(super) struct Matrix<'a> {
    pub title: &'a str,
    pub root: &'a str,
    pub index: &'a Index,
}

struct Row<'a> {
    other_dialect: Option<&'a str>,
    verdicts: &'a [Verdict],
}

impl Matrix<'_> {
    fn counts(&self) -> impl Iterator<Item = (Status, usize)> {
        let count =
            |status| (status, self.index.packages.iter().filter(|entry| entry.worst_status() == status).count());
        Status::ALL.into_iter().map(count).filter(|(_, count)| *count > 0)
    }

    fn below_requirements(&self) -> usize {
        self.index.packages.iter().filter(|entry| !entry.unmet.is_empty()).count()
    }

    /// Those of all capabilities: a verdict, and its cases.
    fn columns(&self) -> usize {
        Capability::KNOWN.iter().map(|capability| 1 + Case::of(*capability).len()).sum()
    }
}

impl<'a> Row<'a> {
    fn verdict(&self, capability: &Capability) -> Option<&'a Verdict> {
        self.verdicts.iter().find(|verdict| verdict.capability == *capability)
    }

    /// What its wire is said to lack, for people.
    fn lacks(&self) -> String {
        let mut named =
            Vec::from_iter(self.verdicts.iter().flat_map(|own| &own.lacks).map(|own| format!("no {}", own.what)));
        named.dedup();
        named.join(", ")
    }
}

impl Entry {
    fn matrix_rows(&self) -> Vec<Row<'_>> {
        self.rows().map(|(other_dialect, verdicts)| Row { other_dialect, verdicts }).collect()
    }

    fn worst_status(&self) -> Status {
        let has = |status: &Status| *status == self.status || self.verdicts().any(|(_, own)| own.status == *status);
        Status::ALL.into_iter().rfind(has).unwrap_or(self.status)
    }

    fn dialects(&self) -> Vec<&str> {
        let others = self.other_dialects.iter().map(|other| other.dialect.as_str());
        self.dialect.as_deref().into_iter().chain(others).collect()
    }

    /// The words that a search finds, beside those that its row shows.
    fn keywords(&self) -> String {
        let offered = self.operations.iter().map(|operation| match operation {
            Operation::Embed => "embeddings vectors",
            Operation::Stream => "streams streaming",
            _ => "generate chat",
        });
        let filled = self.capabilities.iter().map(|verdict| match verdict.capability {
            Capability::Tools => "tools tool calls calling",
            Capability::Media => "media images vision",
            other => other.name(),
        });
        let named = self.models.iter().chain(self.library.iter().map(|library| &library.name)).map(String::as_str);
        Vec::from_iter(offered.chain(filled).chain(named).chain(self.dialects())).join(" ")
    }
}
