//! Grading every folder, and writing the site.

use std::ffi::OsStr;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use tempfile::TempDir;
use wireproof_mapping::{Error, Result};

use crate::folders::{self, Folder};
use crate::output::{self, Output};
use crate::{Entry, INDEX_FORMAT, Index, Inspection, Requirement, require, site, worker};

/// What to build, and how.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    /// The folder of package folders.
    pub dir: PathBuf,
    /// The site's folder.
    pub out: PathBuf,
    /// The site's heading.
    pub title: String,
    /// What every package must reach. The site is written either way.
    pub required: Vec<Requirement>,
    /// How many packages are graded at once.
    pub jobs: NonZeroUsize,
    /// How long one package may take.
    pub timeout: Duration,
}

impl Options {
    /// No requirement, a minute for each of a package's three capabilities, and a job for each core.
    pub fn new(dir: impl Into<PathBuf>, out: impl Into<PathBuf>) -> Self {
        // A run hardly waits, so more jobs than cores only take turns in the processor's caches.
        let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        Self {
            dir: dir.into(),
            out: out.into(),
            title: "Package registry".to_owned(),
            required: Vec::new(),
            jobs: cores,
            timeout: Duration::from_secs(180),
        }
    }
}

/// Grades every package folder and writes the site, whole or not at all.
///
/// `worker` gives the command for one folder's name. It is run in `options.dir`, and must print the JSON of
/// [`inspect`](crate::inspect). `on_entry` is told of each result as it comes, with the number of folders.
///
/// ```no_run
/// # async fn example() -> wireproof_mapping::Result<()> {
/// let options = wireproof_registry::Options::new("packages", "site");
/// let worker = |folder: &std::ffi::OsStr| {
///     // The program must be of the same release as this crate.
///     let mut command = std::process::Command::new("wireproof");
///     command.args(["registry", "inspect", "--"]).arg(folder);
///     command
/// };
/// let index = wireproof_registry::build(&options, worker, |entry, _| println!("graded {}", entry.name)).await?;
/// println!("{} packages are listed", index.packages.len());
/// # Ok(()) }
/// ```
pub async fn build(
    options: &Options,
    worker: impl Fn(&OsStr) -> Command,
    mut on_entry: impl FnMut(&Entry, usize),
) -> Result<Index> {
    let dir = options.dir.canonicalize().map_err(|error| Error::io("read", &options.dir, error))?;
    let target = output::resolve(&options.out)?;
    let folders = folders::list(&dir, &options.dir, &target)?;
    let mut output = Output::begin(&options.out, target)?;
    // Holds the workers' scratch apps, so that one that had to be killed leaves nothing.
    let temporary = std::env::temp_dir();
    let scratch =
        TempDir::with_prefix_in("wireproof-", &temporary).map_err(|error| Error::io("write in", &temporary, error))?;

    let (worker, scratch_dir) = (&worker, scratch.path());
    let graded = stream::iter(&folders)
        .map(|folder| async move { (folder, grade(folder, worker(&folder.name), options, scratch_dir).await) });
    let mut graded = graded.buffer_unordered(options.jobs.get());
    let mut packages = Vec::with_capacity(folders.len());
    while let Some((folder, inspection)) = graded.next().await {
        let mut inspection = inspection?;
        inspection.entry.name = folder.name.to_string_lossy().into_owned();
        inspection.entry.unmet = require::unmet(&options.required, &inspection.entry);
        let entry = site::write_package(&mut output, &options.title, &folders::slug(&folder.name), inspection)?;
        on_entry(&entry, folders.len());
        packages.push(entry);
    }

    packages.sort_unstable_by(|a, b| (&a.name, &a.page).cmp(&(&b.name, &b.page)));
    let required = options.required.iter().map(Requirement::to_string).collect();
    let index = Index { format: INDEX_FORMAT, suite_version: env!("CARGO_PKG_VERSION").to_owned(), required, packages };
    site::write_index(&mut output, &options.title, &index)?;
    output.finish()?;
    Ok(index)
}

async fn grade(folder: &Folder, mut command: Command, options: &Options, scratch: &Path) -> Result<Inspection> {
    if folder.is_stray_link {
        let problem = "it is a link that leaves the registry's folder, or leads nowhere";
        return Ok(Inspection::broken(problem, "put the package itself in the registry"));
    }
    // From within the registry, so that no message on the site names this machine's folders.
    command.current_dir(&options.dir).envs(["TMPDIR", "TMP"].map(|name| (name, scratch)));
    let program = PathBuf::from(command.get_program());
    worker::run(command, options.timeout).await.map_err(|error| {
        Error::io("run", &program, error).remedy("try fewer --jobs, and check that the program is still in place")
    })
}
