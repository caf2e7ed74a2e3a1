//! The files that are built into the binary.

use std::sync::LazyLock;

use include_dir::{Dir, DirEntry, File, include_dir};
use wireproof_mapping::{Files, Shelf};

static PACKAGES: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/packages");
static TEMPLATE: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/scratch-app-template");
const RELEASED: &str = include_str!("released-packages.txt");

/// The bundled packages. Each is parsed when it is first asked for.
///
/// ```
/// let shelf = wireproof::shelf();
/// for name in shelf.names() {
///     let package = wireproof::find_package(name, None, &shelf)?;
///     assert!(package.manifest().is_filling(wireproof::Capability::Ai));
/// }
/// # Ok::<(), wireproof::Error>(())
/// ```
pub fn shelf() -> Shelf {
    static SHELF: LazyLock<Shelf> = LazyLock::new(|| {
        let current =
            Shelf::lazy(PACKAGES.dirs().map(|dir| (dir.path().to_string_lossy().into_owned(), || files(dir))));
        let earlier = RELEASED.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '));
        current.with_earlier(earlier.map(|(name, digest)| (name.to_owned(), digest.to_owned())).collect())
    });
    SHELF.clone()
}

/// The app that the suite lays out for each run.
pub fn scratch_app_template() -> Files {
    files(&TEMPLATE)
}

fn files(root: &'static Dir<'static>) -> Files {
    let prefix = root.path().to_string_lossy();
    let name = |file: &File| {
        let path = file.path().to_string_lossy();
        path.strip_prefix(&*prefix).unwrap_or(&path).trim_start_matches(['/', '\\']).replace('\\', "/")
    };
    let mut entries: Vec<_> = root.entries().iter().collect();
    let mut found = Vec::new();
    while let Some(entry) = entries.pop() {
        match entry {
            DirEntry::Dir(dir) => entries.extend(dir.entries()),
            DirEntry::File(file) => found.push((name(file), file.contents())),
        }
    }
    found.into_iter().collect()
}
