//! The scratch app's `conformance` actions: the standard calls, as data.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::Deserialize;
use wireproof_mapping::{Call, Error, Operation, Result, StandardCall, TomlSource, codes};
use wireproof_plumbing::text_of;

#[derive(Deserialize)]
struct ActionsFile {
    actions: BTreeMap<String, Action>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Action {
    operation: Operation,
    /// A file beside this one, so that `wireproof ai generate --schema` can take it too.
    schema_file: Option<String>,
    call: Call,
}

/// Calls by their action's name.
#[derive(Default)]
pub(crate) struct Actions(BTreeMap<String, Call>);

impl Actions {
    pub fn read(app: &Path) -> Result<Self> {
        let folder = app.join("actions");
        let path = folder.join("conformance.toml");
        if !path.exists() {
            return Ok(Self::default());
        }
        let read = |path: &Path| fs::read(path).map_err(|error| Error::io("read", path, error));
        let file: ActionsFile =
            TomlSource::new(path.display().to_string(), &read(&path)?, codes::APP_INVALID)?.parse()?;
        let mut calls = BTreeMap::new();
        for (name, Action { operation, schema_file, mut call }) in file.actions {
            call.op = operation;
            if let Some(path) = schema_file.map(|name| folder.join(name)) {
                call.schema = serde_json::from_str(&text_of(&read(&path)?).lossy).map_err(|error| {
                    Error::new(codes::APP_INVALID, format!("{} isn't JSON: {error}", path.display()))
                        .remedy("use the bundled template")
                })?;
            }
            calls.insert(name, call);
        }
        Ok(Self(calls))
    }

    /// A caller's own template may have no actions, and then gets the calls that the bundled one spells out.
    pub fn call(&self, standard: StandardCall) -> Call {
        self.0.get(standard.name()).cloned().unwrap_or_else(|| standard.call())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bundled_actions_are_the_calls_that_recordings_answer() {
        let Actions(calls) =
            Actions::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../scratch-app-template")).unwrap();
        assert_eq!(calls.len(), StandardCall::ALL.len());
        let spelled = |call: &Call| (call.op, serde_json::to_string(call).unwrap());
        for standard in StandardCall::ALL {
            assert_eq!(spelled(&calls[standard.name()]), spelled(&standard.call()));
        }
    }
}
