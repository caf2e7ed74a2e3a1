//! What a verdict rests on.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wireproof_mapping::{Capability, Operation, Package, Shelf, StandardCall};
use wireproof_recordings::{Origin, Recording};
use wireproof_stand_in::read_recordings;
use wireproof_suite::Case;

use crate::clip::clip;
use crate::copies::Originals;

const MOST_HOSTS: usize = 10;

/// The kind of a recording, weakest first. All but `copied` are the publisher's word.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Basis {
    /// It has the reply of a bundled package's recording, whatever origin it claims.
    Copied,
    /// Taken over from another package.
    Inherited,
    /// Written from the documented shape.
    Authored,
    /// Brought in from another tool's cassette.
    Imported,
    /// Taken from a real host.
    Recorded,
}

impl Basis {
    /// Every kind, strongest first.
    pub const ALL: [Self; 5] = [Self::Recorded, Self::Imported, Self::Authored, Self::Inherited, Self::Copied];

    /// Its name in JSON and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Copied => "copied",
            Self::Inherited => "inherited",
            Self::Authored => "authored",
            Self::Imported => "imported",
            Self::Recorded => "recorded",
        }
    }

    /// Whether it says anything about the package's own provider.
    pub fn is_own(self) -> bool {
        self >= Self::Authored
    }

    fn claimed_by(recording: &Recording) -> Self {
        match recording.origin {
            Origin::Recorded => Self::Recorded,
            Origin::Imported => Self::Imported,
            Origin::Authored => Self::Authored,
            _ => Self::Inherited,
        }
    }
}

/// The recordings behind a verdict. An adapter's are those of its dialect.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Evidence {
    /// The weakest kind among the recordings that the cases are staged from. Null when there are none.
    pub basis: Option<Basis>,
    /// How many recordings there are of each kind.
    pub recordings: BTreeMap<Basis, usize>,
    /// The bundled packages whose replies the `copied` recordings have.
    pub copied_from: BTreeSet<String>,
    /// The hosts that the `recorded` ones name.
    pub hosts: BTreeSet<String>,
    /// The kind that each case is staged from.
    #[serde(default)]
    pub cases: Vec<CaseBasis>,
}

/// What one case rests on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CaseBasis {
    /// Which case.
    pub case: Case,
    /// The weakest kind among the recordings that it is staged from.
    pub basis: Basis,
}

/// The recordings behind all of a package's verdicts, each with its kind.
pub(crate) struct Sifted<'a> {
    package: &'a Package,
    recordings: Vec<Judged>,
}

struct Judged {
    capability: Capability,
    operation: Operation,
    standard: Option<StandardCall>,
    basis: Basis,
    copied_from: Option<String>,
    host: Option<String>,
}

impl<'a> Sifted<'a> {
    /// `holder` has the recordings: it is the package itself, or an adapter's dialect.
    pub fn new(package: &'a Package, holder: &Package, shelf: &Shelf) -> Self {
        let originals = (!shelf.is_bundled(holder)).then(|| Originals::new(shelf, holder.files()));

        let mut recordings = Vec::new();
        // The suite reports a recording that can't be read.
        for file in read_recordings(holder).unwrap_or_default() {
            let source = originals.as_ref().and_then(|originals| originals.source_of(&file.recording));
            let basis = source.map_or_else(|| Basis::claimed_by(&file.recording), |_| Basis::Copied);
            recordings.push(Judged {
                capability: file.capability,
                operation: file.operation,
                standard: file.standard,
                basis,
                copied_from: source.map(str::to_owned),
                host: file.recording.host.as_deref().filter(|_| basis == Basis::Recorded).map(clip),
            });
        }
        Self { package, recordings }
    }

    pub fn of(&self, capability: Capability) -> Evidence {
        let own: Vec<&Judged> = self.recordings.iter().filter(|one| one.capability == capability).collect();
        let mut evidence = Evidence::default();
        for one in &own {
            *evidence.recordings.entry(one.basis).or_default() += 1;
            evidence.copied_from.extend(one.copied_from.clone());
            if evidence.hosts.len() < MOST_HOSTS {
                evidence.hosts.extend(one.host.clone());
            }
        }
        let offered = Operation::ALL.into_iter().filter(|operation| self.package.offers(*operation));
        evidence.basis = offered.filter_map(|operation| weakest(&own, capability, operation)).min();
        let of_case = |case: &Case| Some(CaseBasis { case: *case, basis: weakest_for(&own, *case)? });
        evidence.cases = Case::of(capability).iter().filter_map(of_case).collect();
        evidence
    }
}

/// The standard recordings speak for an operation when all of them are there. Otherwise any may be staged from.
fn weakest(judged: &[&Judged], capability: Capability, operation: Operation) -> Option<Basis> {
    let own = || judged.iter().filter(|one| one.operation == operation);
    // Not every wire takes files.
    let is_wanted = |standard: &&StandardCall| standard.operation() == operation && **standard != StandardCall::File;
    let is_there = |standard: &StandardCall| own().any(|one| one.standard == Some(*standard));
    let has_all = StandardCall::of(capability).iter().filter(is_wanted).all(is_there);
    own().filter(|one| one.standard.is_some() || !has_all).map(|one| one.basis).min()
}

/// A case is staged from its standard recordings. Without any of them, it may be staged from any other.
fn weakest_for(judged: &[&Judged], case: Case) -> Option<Basis> {
    let calls: &[StandardCall] = match case {
        Case::TypedAnswer | Case::Refusal => &[StandardCall::TypedAnswer],
        Case::CutOff => &[StandardCall::CutOff, StandardCall::StreamCutOff],
        Case::Stream => &[StandardCall::Stream],
        Case::Embedding => &[StandardCall::Embedding],
        Case::Usage => &[StandardCall::TypedAnswer, StandardCall::CutOff, StandardCall::Stream],
        Case::Streamed => &[StandardCall::StreamToolCall],
        Case::SecondTurn => &[StandardCall::SecondTurn],
        Case::Image => &[StandardCall::Image],
        Case::File => &[StandardCall::File],
        _ => &[StandardCall::ToolCall],
    };
    let standard = judged.iter().filter(|one| one.standard.is_some_and(|call| calls.contains(&call)));
    standard.map(|one| one.basis).min().or_else(|| judged.iter().map(|one| one.basis).min())
}
