//! Finds the mapping that a package or a flag names as a dialect.

use std::path::{Path, PathBuf};

use crate::{Error, Package, Result, Shelf, codes, nearest};

/// Whether a package's spelling is a path: it holds a separator, or is `.` or `..`.
pub fn is_path(spelling: &str) -> bool {
    spelling.contains(std::path::is_separator) || matches!(spelling, "." | "..")
}

/// What a dialect is called, however it is spelt: for a path, its folder's name.
pub fn dialect_name(spelling: &str) -> &str {
    Path::new(spelling).file_name().and_then(|name| name.to_str()).unwrap_or(spelling)
}

#[doc(hidden)]
impl Shelf {
    /// The dialect that a flag names. A path starts from the current folder.
    pub fn dialect(&self, spelling: &str) -> Result<Package> {
        self.dialect_from(Some(Path::new("")), spelling)
    }

    /// The dialect that `key` of a package's manifest names. A path starts from that package's folder.
    pub fn dialect_of(&self, package: &Package, key: &str, spelling: &str) -> Result<Package> {
        self.dialect_from(package.dir().map(|_| Path::new(package.label())), spelling).map_err(|error| {
            match error.code {
                codes::CLI_PACKAGE_ARGUMENTS => error.with_code(codes::PACKAGE_INVALID).at(package.locate(key)),
                _ => error,
            }
        })
    }

    /// A bundled name always means the bundled package, so that no copy in an app changes a verdict unseen.
    fn dialect_from(&self, folder: Option<&Path>, spelling: &str) -> Result<Package> {
        let found = match folder.filter(|_| is_path(spelling)) {
            Some(folder) => Some(open(folder.join(spelling).components().collect())?),
            None => self.find(spelling)?.map_or_else(|| self.held(spelling), |bundled| Ok(Some(bundled)))?,
        };
        let wrong = |message: String| Error::new(codes::CLI_PACKAGE_ARGUMENTS, message);
        match found {
            Some(dialect) if dialect.mapping().is_some() => Ok(dialect),
            Some(_) => Err(wrong(format!("`{spelling}` is no mapping, so it can't be a dialect"))
                .remedy("name a package that maps its wire under [ai]")),
            None => Err(wrong(format!("there is no dialect `{spelling}`: none is bundled, and no app here holds one"))
                .note(format!("the bundled ones are: {}", Vec::from_iter(self.names()).join(", ")))
                .remedy(match nearest(spelling, self.names()) {
                    Some(name) => format!("did you mean `{name}`? If not, give a mapping's path"),
                    None => format!("name one of those, or give a mapping's path, such as `../{spelling}`"),
                })),
        }
    }
}

fn open(dir: PathBuf) -> Result<Package> {
    if dir.join("package.toml").exists() {
        return Package::open(dir);
    }
    Err(Error::new(
        codes::CLI_PACKAGE_ARGUMENTS,
        format!("there is no dialect at {}: it has no package.toml", dir.display()),
    )
    .remedy("put the mapping there, or mend the path; in package.toml, it starts from the package's own folder"))
}
