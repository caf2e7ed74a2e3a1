//! Reports for other readers: a registry's index, badges and site, and JUnit XML.
//!
//! [`build`] grades each folder in a process of its own, which calls [`inspect`]. So a stranger's package
//! that hangs or crashes the suite costs only its own listing.

mod archive;
mod build;
mod claims;
mod clip;
mod copies;
mod describe;
mod evidence;
mod folders;
mod index;
mod inspect;
mod inspection;
mod junit;
mod manual;
mod output;
mod require;
mod site;
mod verdict;
mod worker;

pub use build::{Options, build};
pub use claims::{Claim, SavedReport, Standing, saved_reports};
pub use evidence::{Basis, CaseBasis, Evidence};
pub use index::{DialectVerdicts, Entry, INDEX_FORMAT, Index, Kind};
pub use inspect::inspect;
pub use inspection::Inspection;
pub use junit::{junit, junit_error};
pub use require::Requirement;
pub use verdict::{CaseState, LevelState, Status, Verdict};
pub use worker::told_to_stop;
