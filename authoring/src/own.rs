//! Which packages an author may write to: not the bundled ones, and not an app's pinned copies.

use std::path::{Path, PathBuf};

use wireproof_mapping::{Error, Package, Result, Shelf, codes};
use wireproof_runtime::{App, find_package, is_path};

/// The folder of the package that `spelling` means, if that is the author's own. The package needn't load.
pub fn own_folder(spelling: &str, app: Option<&App>, shelf: &Shelf) -> Result<PathBuf> {
    let unloaded =
        if is_path(spelling) { Some(spelling.into()) } else { app.map(|app| app.packages_dir().join(spelling)) };
    let dir = match unloaded.filter(|dir| dir.join("package.toml").exists()) {
        Some(dir) => dir,
        None => folder(&find_package(spelling, app, shelf)?)?.to_owned(),
    };
    refuse_pinned(&dir)?;
    let here = std::env::current_dir().unwrap_or_default();
    let below_here = dir.strip_prefix(here).ok().filter(|rest| !rest.as_os_str().is_empty());
    Ok(below_here.unwrap_or(&dir).to_owned())
}

pub(crate) fn folder(package: &Package) -> Result<&Path> {
    let name = package.plain_name();
    let dir = package.dir().ok_or_else(|| {
        Error::new(codes::PACKAGE_READ_ONLY, format!("`{name}` is bundled with wireproof, and can't be changed"))
            .remedy(make_own(name))
    })?;
    refuse_pinned(dir).map(|()| dir)
}

/// Looks at the folder's own app, which a path may reach from anywhere.
pub(crate) fn refuse_pinned(dir: &Path) -> Result<()> {
    let real = dir.canonicalize().map_err(|error| Error::io("read", dir, error))?;
    let packages = real.parent().filter(|parent| parent.ends_with("packages"));
    let root = packages.and_then(Path::parent).filter(|root| root.join(wireproof_runtime::config::FILE).exists());
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    match root.map(|root| App::open(root)?.pin(&name)).transpose()?.flatten() {
        None => Ok(()),
        Some(_) => Err(Error::new(
            codes::PACKAGE_READ_ONLY,
            format!("packages/{name} is a pinned copy, which the app refuses once it changes"),
        )
        .note("if it is a copy of your own folder, name that folder, and then `wireproof package add` it again")
        .remedy(make_own(&name))),
    }
}

fn make_own(name: &str) -> String {
    format!("make one of your own with `wireproof package new my-{name} --from {name}`, and name that one")
}
