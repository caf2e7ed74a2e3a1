//! What must hold before a scratch app is laid out in a folder that outlives the run.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use wireproof_mapping::{Error, Files, Package, Result, codes};
use wireproof_runtime::Secret;

use crate::secrets::secrets_in;

/// Local servers take any word for a key, such as their own name, which their package is full of.
const SHORTEST_KEY: usize = 12;

/// The app gets no key from the run, but its copy of the package, or a model's name, might bring one.
pub(super) fn require_no_key(package: &Package, config: &str, secrets: &[Secret]) -> Result<()> {
    const WHY: &str = "a kept scratch app holds no key, so nothing was run or written";
    let keys: Vec<&str> = secrets.iter().map(Secret::expose).filter(|key| key.len() >= SHORTEST_KEY).collect();
    let holds_key = |bytes: &[u8]| {
        let text = String::from_utf8_lossy(bytes);
        keys.iter().any(|key| text.contains(key))
    };
    let refused = |message: String, remedy: &str| Err(Error::new(codes::CLI_USAGE, message).note(WHY).remedy(remedy));
    if let Some((file, _)) = package.files().iter().find(|(_, bytes)| holds_key(bytes)) {
        let message = format!("{}/{file} holds the connection's key", package.label());
        return refused(message, "remove it from the file and from version control, and revoke it");
    }
    if holds_key(config.as_bytes()) || !secrets_in("", &Files::from_iter([("config", config.to_owned())])).is_empty() {
        return refused("a model's name is a key".to_owned(), "mend `models` under [ai] in wireproof.toml");
    }
    secrets_in(package.label(), package.files()).into_iter().next().map_or(Ok(()), |error| Err(error.note(WHY)))
}

/// Makes `dir`, unless it is there and empty. Nothing of the user's is ever written over.
pub(super) fn make_folder(dir: &Path, package: &Package) -> Result<()> {
    if package.dir().is_some_and(|own| is_inside(dir, own)) {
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

/// `path` need not exist yet, so its nearest existing folder stands for it.
fn is_inside(path: &Path, folder: &Path) -> bool {
    let Ok((path, folder)) = std::path::absolute(path).and_then(|path| Ok((path, folder.canonicalize()?))) else {
        return false;
    };
    path.ancestors().find_map(|above| above.canonicalize().ok()).is_some_and(|real| real.starts_with(folder))
}
