//! The product's Rust files.

use std::path::{Path, PathBuf};

const NOT_PRODUCT: [&str; 4] = ["tests", "benches", "fuzz", "node_modules"];

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn rust_sources(folder: &Path) -> Vec<PathBuf> {
    let mut found = vec![];
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_left_out =
            name.starts_with('.') || NOT_PRODUCT.contains(&name.as_str()) || entry.path() == checkout().join("target");
        if entry.file_type().unwrap().is_dir() && !is_left_out {
            found.extend(rust_sources(&entry.path()));
        } else if name.ends_with(".rs") && name != "tests.rs" {
            found.push(entry.path());
        }
    }
    found
}

/// A file's text above its inline test module.
pub fn without_tests(source: &str) -> String {
    source.replace("\r\n", "\n").split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned()
}
