//! Edited copies of the bundled packages, and runs of the suite on them.

use serde_json::Value;
use wireproof::{Files, Level, Package, shelf};
use wireproof_suite::{CheckResult, Options, Report, State};

/// A bundled package's files under the name `acme`, without its dialect.
#[derive(Clone)]
pub struct Copy(pub Files);

impl Copy {
    pub fn of(bundled: &str) -> Self {
        Self::with_dialect(bundled).edit(&format!("dialect = \"{bundled}\"\n"), "")
    }

    /// A bundled package or a made-up wire, as it is.
    pub fn with_dialect(name: &str) -> Self {
        let mut files = crate::support::known_package(name).files().clone();
        files.insert("README.md", "A copy.");
        Self(files)
    }

    fn text(&self, file: &str) -> String {
        String::from_utf8(self.0.get(file).unwrap().to_vec()).unwrap()
    }

    /// Replaces every `from` in a file, which must have one.
    #[track_caller]
    pub fn edit_file(mut self, file: &str, from: &str, to: &str) -> Self {
        let text = self.text(file);
        assert!(text.contains(from), "{file} has no {from}");
        self.0.insert(file, text.replace(from, to));
        self
    }

    #[track_caller]
    pub fn edit(self, from: &str, to: &str) -> Self {
        self.edit_file("package.toml", from, to)
    }

    /// Sets a dotted key of `package.toml` to a TOML value, or removes it when that is empty.
    #[track_caller]
    pub fn set(mut self, key: &str, value: &str) -> Self {
        let mut manifest: toml::Table = self.text("package.toml").parse().unwrap();
        let mut names: Vec<&str> = key.split('.').collect();
        let last = names.pop().unwrap();
        let table = names.iter().fold(&mut manifest, |table, name| table[*name].as_table_mut().unwrap());
        match value {
            "" => drop(table.remove(last).unwrap_or_else(|| panic!("there is no {key}"))),
            _ => drop(table.insert(last.to_owned(), value.parse().unwrap())),
        }
        self.0.insert("package.toml", manifest.to_string());
        self
    }

    /// Edits each recording by its name, and drops those for which `keep` is false.
    pub fn recordings(mut self, keep: impl Fn(&str, &mut Value) -> bool) -> Self {
        for (file, bytes) in self.0.clone().iter() {
            let Some(name) = file.strip_prefix("recordings/").and_then(|name| name.strip_suffix(".json")) else {
                continue;
            };
            let mut recording = serde_json::from_slice(bytes).unwrap();
            self.0.remove(file);
            if keep(name, &mut recording) {
                self.0.insert(file, recording.to_string());
            }
        }
        self
    }

    pub fn without_types(mut self) -> Self {
        let manifest = self.text("package.toml");
        let lines = manifest.lines().filter(|line| !line.starts_with("types = ") && *line != "type = \"ErrorBody\"");
        self.0.insert("package.toml", lines.collect::<Vec<_>>().join("\n").replace("type = \"ErrorBody\", ", ""));
        // Some of its requests are rejected by their type.
        self.0.remove("requests.json");
        self.0.remove("types.json");
        self
    }

    /// In format 1, which doesn't say how a request is read.
    pub fn unread(self) -> Self {
        let keys = [
            "generate.tools",
            "generate.turns",
            "generate.calls",
            "stream.calls",
            "generate.schema.avoid",
            "embed.most_texts",
        ]
        .map(|key| format!("ai.{key}"));
        let copy =
            keys.iter().fold(self, |copy, key| copy.set(key, "")).set("fills", "[\"ai\"]").set("wire.call_streams", "");
        let mut copy = copy.set("wire.reads", "").set("wire.rejects", "").set("wire.serve", "");
        let mut manifest: toml::Table = copy.text("package.toml").parse().unwrap();
        for model in manifest["ai"]["models"].as_array_mut().unwrap() {
            model.as_table_mut().unwrap().remove("dimensions");
        }
        copy.0.insert("package.toml", manifest.to_string());
        copy.set("format", "1").recordings(|name, _| !name.contains('/'))
    }

    /// What an author has after `package record` alone: the standard five, and no `expect`.
    pub fn only_standard_recordings(self) -> Self {
        self.recordings(|name, recording| {
            recording.as_object_mut().unwrap().remove("expect");
            wireproof_mapping::StandardCall::ALL.iter().any(|standard| standard.name() == name)
        })
    }

    pub fn package(&self) -> Package {
        Package::from_files("acme", "acme", self.0.clone()).unwrap()
    }

    pub async fn run(&self, level: Level) -> Report {
        self.run_with(|options| options.level = Some(level)).await
    }

    /// Runs one check, of any capability.
    pub async fn run_only(&self, id: &str, driver: Option<std::sync::Arc<dyn wireproof_runtime::Driver>>) -> Report {
        let capability = wireproof_suite::find_checks(id).unwrap()[0].capability();
        self.run_with(|options| {
            (options.capability, options.only, options.driver) = (capability, vec![id.to_owned()], driver)
        })
        .await
    }

    pub async fn run_with(&self, set: impl FnOnce(&mut Options)) -> Report {
        let mut options = options();
        set(&mut options);
        wireproof_suite::run(&self.package(), &options).await.unwrap()
    }
}

pub fn options() -> Options {
    Options::new(shelf(), wireproof::scratch_app_template())
}

/// The result of a check that must have failed, saying `part`.
#[track_caller]
pub fn failure<'a>(report: &'a Report, id: &str, part: &str) -> &'a CheckResult {
    let check = report.checks.iter().find(|check| check.id == id).unwrap_or_else(|| panic!("{id} didn't run"));
    assert_eq!(check.state, State::Failed, "{id}: {}; failed: {:?}", check.detail, failed(report));
    assert!(check.detail.contains(part), "{id} says: {}", check.detail);
    assert!(!report.conforms);
    check
}

pub fn failed(report: &Report) -> Vec<(&str, &str)> {
    report.failures().map(|check| (check.id.as_str(), check.detail.as_str())).collect()
}
