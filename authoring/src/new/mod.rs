//! `package new`: a package to start from.

mod adapter;
mod copy;

use std::path::{Path, PathBuf};

use wireproof_mapping::{Error, Files, Package, Result, Shelf};

pub use adapter::Language;

/// What a new package starts as.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Start {
    /// A mapping with an example of a request, and its reply half in comments.
    Blank,
    /// A renamed copy, whose recordings are marked `inherited`.
    From(Package),
    /// An adapter in this language that speaks this bundled package's wire.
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
        Start::Adapter(language, dialect) => adapter::files(&name, *language, dialect)?,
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

/// Packages are found by name in any case, so a folder that differs only in case is in the way too.
fn refuse_taken(name: &Name, parent: &Path) -> Result<()> {
    let mut entries = std::fs::read_dir(parent).into_iter().flatten().flatten();
    match entries.find(|entry| entry.file_name().eq_ignore_ascii_case(name.plain)) {
        Some(entry) => Err(Error::new("package.exists", format!("{} is there already", entry.path().display()))
            .remedy("choose another name, or move it away")),
        None => Ok(()),
    }
}

/// A package's name: safe as a folder on every system, and as it stands in TOML.
struct Name<'a> {
    plain: &'a str,
}

impl<'a> Name<'a> {
    fn parse(plain: &'a str) -> Result<Self> {
        let lower = plain.to_ascii_lowercase();
        let is_device = ["con", "prn", "aux", "nul"].contains(&lower.as_str())
            || matches!(lower.as_bytes(), [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']);
        let is_plain = plain.starts_with(|c: char| c.is_ascii_alphabetic())
            && plain.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
            && plain.len() <= 64;
        let (problem, remedy) = match (is_plain, is_device) {
            (true, false) => return Ok(Self { plain }),
            (true, true) => ("Windows allows no folder of that name", "choose another"),
            (false, _) => (
                "a name starts with a letter, and has at most 64 ASCII letters, digits, - and _",
                "give a name such as `acme-ai`, and no path",
            ),
        };
        Err(Error::new("cli.package_arguments", format!("`{plain}` can't name a package: {problem}")).remedy(remedy))
    }

    /// `acme-ai` is `AcmeAi` in code.
    fn in_code(&self) -> String {
        let words = self.plain.split(['-', '_']).filter_map(|word| word.split_at_checked(1));
        words.map(|(first, rest)| first.to_ascii_uppercase() + rest).collect()
    }

    fn fill(&self, template: &str) -> String {
        let key_env = format!("{}_API_KEY", self.plain.to_ascii_uppercase().replace('-', "_"));
        template.replace("%NAME%", self.plain).replace("%CODE_NAME%", &self.in_code()).replace("%KEY_ENV%", &key_env)
    }
}
