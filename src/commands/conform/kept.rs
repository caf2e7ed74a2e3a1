//! `--keep-scratch`: says where the app is, and how to use it.

use std::path::Path;

use wireproof_mapping::{Error, Package};
use wireproof_runtime::config::FILE;
use wireproof_suite::Report;

use crate::output::{Output, shell_word};

pub struct Folder<'a> {
    dir: &'a Path,
    had_an_app: bool,
}

impl<'a> Folder<'a> {
    pub fn before_run(dir: &'a Path) -> Self {
        Self { dir, had_an_app: dir.join(FILE).exists() }
    }

    /// A run without a verdict leaves its app too, if it got that far.
    pub fn noted_in(&self, error: Error) -> Error {
        let was_laid_out = !self.had_an_app && self.dir.join(FILE).exists();
        if was_laid_out { error.note(format!("the scratch app is in {}", self.dir.display())) } else { error }
    }

    pub fn tell(&self, report: &Report, package: &Package, out: Output) {
        let dir = self.dir.display().to_string();
        out.progress(&format!("Kept the scratch app in {dir}. Its README.md says how to repeat each case by hand."));
        // Such a package reaches only its provider, never `serve`.
        if !package.manifest().provider.hosts.is_empty() {
            return;
        }
        // `cd` would take a leading dash for an option.
        let folder = if dir.starts_with('-') { format!("./{dir}") } else { dir };
        out.progress(&format!("  cd {}", shell_word(&folder)));
        let mut served = "packages/*".to_owned();
        if let (Some(_), Some(dialect)) = (&package.manifest().adapter, &report.dialect) {
            out.progress("  # First install the adapter's dependencies, if it has any, in its copy in packages/.");
            served = shell_word(dialect);
        }
        out.progress(&format!(
            "  WIREPROOF_KEY=any wireproof serve {served} --case usage -- wireproof ai generate Hello --json"
        ));
    }
}
