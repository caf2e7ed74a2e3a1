//! What a worker learns of one folder, and hands to the build.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use wireproof_mapping::{Error, Location, codes};
use wireproof_secrets::names::is_credential;
use wireproof_suite::{Report, masked, render_plain_error};

use crate::clip::{clip, clip_at};
use crate::manual::Manual;
use crate::{Entry, Status, Verdict};

const LONGEST_SCREEN: usize = 4000;

/// All that is known of one folder. A worker prints it as JSON for [`build`](crate::build) of the same release.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Inspection {
    pub(crate) entry: Entry,
    /// One for each verdict that was reached.
    pub(crate) runs: Vec<Run>,
    pub(crate) remedy: Option<String>,
    /// The error that broke it, as the terminal shows it.
    pub(crate) screen: Option<String>,
    /// Saved reports that aren't shown, and why.
    pub(crate) ignored: Vec<(String, String)>,
    pub(crate) manual: Option<Manual>,
    /// Its `.tar.gz`, in base64.
    pub(crate) archive: Option<String>,
}

/// One run of the suite.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Run {
    /// The adapter's dialect, unless that is its first.
    pub other_dialect: Option<String>,
    pub report: Report,
    /// By check, the failure with its line underlined. A report's JSON has only the line's number.
    pub screens: BTreeMap<String, String>,
}

impl Inspection {
    pub(crate) fn broken(problem: &str, remedy: &str) -> Self {
        Self::default().ended(Status::Broken, problem, Some(remedy))
    }

    pub(crate) fn ended(mut self, status: Status, problem: &str, remedy: Option<&str>) -> Self {
        (self.entry.status, self.entry.problem, self.remedy) = (status, Some(clip(problem)), remedy.map(clip));
        self.entry.verdicts_mut().for_each(|(_, verdict)| verdict.end(status, problem));
        self
    }

    pub(crate) fn failed(self, error: &Error) -> Self {
        Self { screen: Some(screen(error)), ..self }.ended(Status::Broken, &error.to_string(), error.remedy.as_deref())
    }

    /// For an error about a secret. Its line isn't quoted, since that may hold a second one.
    pub(crate) fn leaking(error: &Error) -> Self {
        Self::default().failed(&without_line(error.clone()))
    }
}

impl Run {
    pub fn new(other_dialect: Option<&str>, report: Report) -> Self {
        let screens = report.failures().filter_map(|check| {
            let error = Error::new(codes::CONFORM_FAILED, &check.detail).at(check.location.clone()?);
            Some((check.id.clone(), screen(&error)))
        });
        Self { other_dialect: other_dialect.map(str::to_owned), screens: screens.collect(), report }
    }

    pub fn is_behind(&self, other_dialect: Option<&str>, verdict: &Verdict) -> bool {
        self.other_dialect.as_deref() == other_dialect && self.report.capability == verdict.capability.name()
    }
}

/// A site may be public where its packages' files aren't, so a line that may set a password is never quoted.
fn screen(error: &Error) -> String {
    let error = masked(error.clone());
    let error = if error.location.as_ref().is_some_and(sets_credential) { without_line(error) } else { error };
    clip_at(&render_plain_error(&error), LONGEST_SCREEN)
}

/// Whether a credential's name stands before an `=` or a `:`, with anything but a table after it.
fn sets_credential(location: &Location) -> bool {
    let parts = || location.text.split(['=', ':']);
    parts().zip(parts().skip(1)).any(|(before, after)| {
        let name = before.rsplit([',', '{']).next().unwrap_or_default().trim_matches([' ', '\t', '"', '\'']);
        is_credential(name) && !after.trim_start().starts_with('{')
    })
}

fn without_line(mut error: Error) -> Error {
    if let Some(location) = &mut error.location {
        (location.text, location.span) = ("(this line isn't shown, since it may hold a secret)".to_owned(), 0..0);
    }
    error
}
