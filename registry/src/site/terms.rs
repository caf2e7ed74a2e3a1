//! The site's definitions of its own words, for a visitor who has read no manual.

use wireproof_mapping::{Capability, Level};

use crate::{Basis, Status};

pub(super) const DIALECT: &str = "The package that defines a wire, which is the format of a provider's requests and \
    replies. An adapter is graded on its dialect's replies, and a mapping must read them too.";
pub(super) const DIGEST: &str =
    "A hash of the package's files. The verdicts hold for exactly these files, and an app pins a package by it.";
pub(super) const KNOWN_FAILURE: &str = "A check that the package itself lists as failing, with the reason. It doesn't \
    count against the package in CI, but no level that includes that check is verified.";
pub(super) const LEVEL: &str = "How much a verdict covers. A package is tested at the level that it declares, unless \
    the registry chooses another, and verifies the highest level at which no check failed.";
pub(super) const LACK: &str =
    "Something that the package says its provider's wire doesn't have. The checks of it are not applicable.";
pub(super) const NOT_APPLICABLE: &str = "A check that can't apply, because the package or its wire doesn't offer what \
    it tests. It is neither a pass nor a failure. Reports call it skipped.";
pub(super) const ADAPTER: &str = "A program around a client library. It runs with your rights, so read it first.";
pub(super) const MAPPING: &str = "Data alone: it says where each value sits in the provider's requests and replies.";

/// The words that have no table of their own.
pub(super) const OTHERS: [(&str, &str); 7] = [
    ("mapping", MAPPING),
    ("adapter", ADAPTER),
    ("dialect", DIALECT),
    ("known failure", KNOWN_FAILURE),
    ("not applicable", NOT_APPLICABLE),
    ("its wire has no…", LACK),
    ("digest", DIGEST),
];

pub(super) fn level(level: &Level) -> &'static str {
    match level {
        Level::Minimum => "The basic cases work, and nothing in the recordings contradicts the package.",
        Level::Standard => "As minimum, and also streams, errors, batches and keys as they are in daily use.",
        _ => "As standard, and also generated calls, and replies that are broken, odd or newer than the package.",
    }
}

pub(super) fn capability(capability: &Capability) -> &'static str {
    match capability {
        Capability::Tools => "Tool calls: offering tools, reading the model's calls, and sending results back.",
        Capability::Media => "Images and PDFs in a prompt.",
        _ => "Text and typed answers, refusals, cut-off answers, streams, embeddings and token counts.",
    }
}

pub(super) fn status(status: &Status) -> &'static str {
    match status {
        Status::Conforms => "No check failed. The matrix shows the level that is verified.",
        Status::KnownFailures => {
            "Only checks that the package lists as known failures failed. A lower level may be verified."
        }
        Status::Fails => "A check failed that the package doesn't list as known.",
        Status::NotRun => "It has no verdict. Most often it is an adapter, and this registry starts no programs.",
        Status::Broken => "It can't be loaded, it holds a secret, or its run didn't end.",
    }
}

impl Basis {
    pub(super) fn meaning(self) -> &'static str {
        match self {
            Self::Recorded => "Taken from a real host by wireproof, its publisher says.",
            Self::Imported => "Brought in from another tool's cassettes, its publisher says.",
            Self::Authored => "Written from the provider's documented shape. No real host vouches for it.",
            Self::Inherited => "Taken over from another package. It says nothing about this package's provider.",
            Self::Copied => {
                "The same reply as a bundled recording, whatever origin it claims. It says nothing about this package's provider."
            }
        }
    }
}
