//! The frozen files of a release.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Sandbox, files_below};

pub fn path(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release/0.1.0").join(file)
}

pub fn json(file: &str) -> Value {
    serde_json::from_slice(&std::fs::read(path(file)).unwrap()).unwrap()
}

/// A copy of the frozen app, to run commands in.
pub fn app() -> Sandbox {
    let sandbox = Sandbox::new().env("FROZEN_KEY", "frozen-dummy-key");
    for (file, bytes) in files_below(&path("app")) {
        sandbox.write(file.strip_prefix(path("app")).unwrap().to_str().unwrap(), bytes);
    }
    sandbox
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

/// The item of `list` that has the same `key` as `released`.
#[track_caller]
pub fn namesake<'a>(list: &'a Value, key: &str, released: &Value) -> &'a Value {
    let found = items(list).iter().find(|item| item[key] == released[key]);
    found.unwrap_or_else(|| panic!("the {key} {} is gone", released[key]))
}
