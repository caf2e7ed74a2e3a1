//! The product's Rust files.

use std::path::{Path, PathBuf};

const NOT_PRODUCT: [&str; 4] = ["target", "tests", "benches", "node_modules"];

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn rust_sources(folder: &Path) -> Vec<PathBuf> {
    let mut found = vec![];
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.file_type().unwrap().is_dir() && !name.starts_with('.') && !NOT_PRODUCT.contains(&name.as_str()) {
            found.extend(rust_sources(&entry.path()));
        } else if name.ends_with(".rs") && name != "tests.rs" {
            found.push(entry.path());
        }
    }
    found
}
