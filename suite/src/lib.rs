//! The side that judges: the scratch app, the checks and the report.
//!
//! [`run`] lays out a scratch app around a package, and runs the [`catalogue`] of checks through it: against a fake
//! server whose replies are staged from recordings, or against the real provider. An [`Endpoint`] gets the same
//! checks, with a dialect's mapping as the package.

mod answer;
mod catalogue;
mod check;
mod checks;
mod cost;
mod dialect;
mod endpoint;
mod error_screen;
mod finding;
mod flags;
mod inspect;
mod known_failures;
mod live;
mod not_loaded;
mod observation;
mod options;
mod report;
mod rounds;
mod run;
mod same_call;
mod scratch;
mod sdk;
mod secrets;
mod set_up;
mod subject;
mod target;
mod transcript;
mod trust;
mod verdict;

pub use catalogue::{catalogue, find_checks};
pub use check::Check;
#[doc(hidden)]
pub use checks::examples::accepted_requests;
pub use endpoint::{Endpoint, EndpointRun};
#[doc(hidden)]
pub use error_screen::{render_error, render_plain_error};
pub use inspect::{Inspected, inspect};
pub use live::live_connection;
pub use not_loaded::not_loaded;
pub use options::{OnRound, Options};
pub use report::{
    Against, Case, CaseResult, CheckResult, Lacking, Library, Models, REPORT_FORMAT, Report, Rounds, Smallest, State,
    Summary, Transcript,
};
pub use run::{require_capability, run};
pub use secrets::{check_manifest_for_secrets, files_to_publish, masked, secrets_in, starred};
// Where 0.1.0 had them.
#[doc(hidden)]
pub use wireproof_stand_in::{Failure, Fault as Twist, Script, Stage, StandIn};
