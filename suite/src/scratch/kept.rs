//! What must hold before a scratch app is laid out in a folder that outlives the run.

use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use wireproof_mapping::{Error, Files, Package, Result, codes};
use wireproof_plumbing::text_of;
use wireproof_runtime::Secret;
use wireproof_secrets::Keys;

use crate::secrets::secrets_in;

/// The app gets no key from the run, but its copy of the package, or a model's name, might bring one.
pub(super) fn require_no_key(package: &Package, config: &str, secrets: &[Secret]) -> Result<()> {
    const WHY: &str = "a kept scratch app holds no key, so nothing was run or written";
    let keys = Keys::in_text(secrets.iter().map(Secret::expose));
    let holds_key = |bytes: &[u8]| keys.is_in(&text_of(bytes).lossy);
    let refused = |message: String, remedy: &str| Err(Error::new(codes::CLI_USAGE, message).note(WHY).remedy(remedy));
    if let Some((file, _)) = package.files().iter().find(|(_, bytes)| holds_key(bytes)) {
        let message = format!("{}/{file} holds the connection's key", package.label());
        return refused(message, "remove it from the file and from version control, and revoke it");
    }
    // An offline run reads no key, so it would not know one of an unusual shape.
    if let Some((file, _)) = package.files().iter().find(|(file, _)| file.rsplit('/').next() == Some(".env")) {
        let message = format!("{}/{file} is the kind of file that holds keys", package.label());
        return refused(message, "move it out of the package, which is copied whole wherever it is added");
    }
    if holds_key(config.as_bytes()) || !secrets_in("", &Files::from_iter([("config", config.to_owned())])).is_empty() {
        return refused("a model's name is a key".to_owned(), "mend `models` under [ai] in wireproof.toml");
    }
    secrets_in(package.label(), package.files()).into_iter().next().map_or(Ok(()), |error| Err(error.note(WHY)))
}

/// Makes `dir`, unless it is there and empty. Nothing of the user's is ever written over.
pub(super) fn make_folder(dir: &Path, package: &Package) -> Result<()> {
    let real = real_path(dir)?;
    if package.dir().and_then(|own| own.canonicalize().ok()).is_some_and(|own| real.starts_with(own)) {
        let message = format!("{} is inside the package, so a scratch app there would change it", dir.display());
        return Err(Error::new(codes::CLI_USAGE, message).remedy("give --keep-scratch a folder outside the package"));
    }
    let is_taken = match fs::read_dir(dir) {
        Ok(mut entries) => entries.next().is_some(),
        Err(error) if error.kind() == ErrorKind::NotFound => false,
        Err(_) if dir.is_file() => true,
        Err(error) => return Err(Error::io("read", dir, error)),
    };
    if is_taken {
        return Err(Error::new(
            codes::APP_EXISTS,
            format!("{} is there already, and isn't an empty folder", dir.display()),
        )
        .remedy("give --keep-scratch a new or empty folder, or remove this one"));
    }
    fs::create_dir_all(dir).map_err(|error| Error::io("make", dir, error))
}

/// Where `dir` is or will be, without links and `..`, so that what is checked is what is written to.
fn real_path(dir: &Path) -> Result<PathBuf> {
    let whole = std::path::absolute(dir).map_err(|error| Error::io("find", dir, error))?;
    let existing = whole.ancestors().find(|above| above.symlink_metadata().is_ok()).unwrap_or(&whole);
    let to_make = whole.strip_prefix(existing).unwrap_or(&whole);
    // Once `new` is made, `new/..` is a folder that may well be full.
    if to_make.components().any(|part| part == Component::ParentDir) {
        let message = format!("{} has `..` after a folder that isn't there", dir.display());
        return Err(Error::new(codes::CLI_USAGE, message).remedy("give --keep-scratch the path without `..`"));
    }
    Ok(existing.canonicalize().map_err(|error| Error::io("follow", existing, error))?.join(to_make))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_path_is_not_taken_for_the_current_folder() {
        let package = Package::open(Path::new(env!("CARGO_MANIFEST_DIR")).join("../packages/openai")).unwrap();
        assert_eq!(make_folder(Path::new(""), &package).unwrap_err().code, "io.failed");
    }
}
