//! `package new`: a package to start from.

mod adapter;
mod copy;
mod name;

use std::path::{Path, PathBuf};

use wireproof_mapping::{Error, Files, Package, Result, Shelf, codes};

pub use adapter::Language;

use self::name::Name;

/// What a new package starts as.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Start {
    /// A mapping with an example of a request, and its reply half in comments.
    Blank,
    /// A renamed copy, whose recordings are marked `inherited`.
    From(Package),
    /// An adapter in this language that speaks this mapping's wire.
    Adapter(Language, Package),
}

/// Writes the package `name` as a new folder in `parent`, whole or not at all, and gives that folder.
pub fn create(name: &str, start: &Start, parent: &Path, shelf: &Shelf) -> Result<PathBuf> {
    let name = Name::parse(name)?;
    let files = match start {
        Start::Blank => Files::from_iter([
            ("package.toml", name.fill(include_str!("../../templates/mapping/package.toml"))),
            ("README.md", name.fill(include_str!("../../templates/mapping/README.md"))),
        ]),
        Start::From(source) => copy::files(&name, source, shelf)?,
        Start::Adapter(language, dialect) => adapter::files(&name, *language, dialect, &spelling(dialect, parent))?,
    };
    let dir = parent.join(name.plain);
    Package::from_files(name.plain, dir.display().to_string(), files.clone())?;
    refuse_taken(&name, parent)?;

    let failed = |error| Error::io("make", &dir, error);
    std::fs::create_dir_all(parent).map_err(failed)?;
    let staged = tempfile::Builder::new().prefix(".wireproof-").tempdir_in(parent).map_err(failed)?;
    let inner = staged.path().join(name.plain);
    files.write_to(&inner)?;
    std::fs::rename(inner, &dir).map_err(failed)?;
    Ok(dir)
}

/// How a package in `parent` names a dialect: a bundled one by its name, and any other by the way to its folder.
fn spelling(dialect: &Package, parent: &Path) -> String {
    let whole =
        |dir: &Path| dir.canonicalize().or_else(|_| std::path::absolute(dir)).unwrap_or_else(|_| dir.to_owned());
    let Some(dir) = dialect.dir().map(whole) else { return dialect.plain_name().to_owned() };
    let parent = whole(parent);
    let shared = parent.components().zip(dir.components()).take_while(|(own, other)| own == other).count();
    let up = std::iter::repeat_n("..".into(), parent.components().count() - shared + 1);
    let down = dir.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    Vec::from_iter(up.chain(down)).join("/")
}

/// Packages are found by name in any case, so a folder that differs only in case is in the way too.
fn refuse_taken(name: &Name, parent: &Path) -> Result<()> {
    let mut entries = std::fs::read_dir(parent).into_iter().flatten().flatten();
    match entries.find(|entry| entry.file_name().eq_ignore_ascii_case(name.plain)) {
        Some(entry) => Err(Error::new(codes::PACKAGE_EXISTS, format!("{} is there already", entry.path().display()))
            .remedy("choose another name, or move it away")),
        None => Ok(()),
    }
}
