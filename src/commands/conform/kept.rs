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
        let adapters_dialect = report.dialect.as_deref().filter(|_| package.manifest().adapter.is_some());
        let served = adapters_dialect.map_or_else(|| "packages/*".to_owned(), shell_word);
        let dir = self.dir.display().to_string();
        for line in [
            format!("Kept the scratch app in {dir}. Its README.md repeats each case by hand, such as this one:"),
            format!("  cd {}", shell_word(&dir)),
            format!("  WIREPROOF_KEY=any wireproof serve {served} --case usage -- wireproof ai generate Hello --json"),
        ] {
            out.progress(&line);
        }
    }
}
