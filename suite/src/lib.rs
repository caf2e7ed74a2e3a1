//! The conformance suite: scratch app, staging, checks and report.
//!
//! [`run`] lays out a scratch app around a package, and runs the [`catalogue`] of checks through it: against a fake
//! server whose replies a [`Stage`] makes from recordings, or against the real provider.

mod catalogue;
mod checks;
mod doc;
mod finding;
mod inspect;
mod live;
mod options;
mod reference;
mod report;
mod rig;
mod run;
mod scratch;
mod secrets;
mod seen;
mod serve;
mod stage;
mod subject;
mod trust;
mod verdict;

pub use catalogue::{Check, catalogue, find_checks};
pub use inspect::{Inspected, inspect};
pub use live::live_connection;
pub use options::Options;
pub use report::{
    Against, Case, CaseResult, CheckResult, Library, Models, REPORT_FORMAT, Report, State, Summary, Transcript,
};
pub use run::{not_loaded, require_capability, run};
pub use secrets::{check_manifest_for_secrets, files_to_publish, masked, secrets_in, starred};
pub use serve::StandIn;
pub use stage::{Failure, Script, Stage, Twist};
